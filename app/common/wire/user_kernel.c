#include "wire/user_kernel.h"

#include <stdlib.h>
#include <string.h>

/* A text that is too long for its field is cut short. */
static void field_long_text(ga_frame *frame, char **text, size_t most)
{
    if (frame->is_received) {
        *text = calloc(most + 1, 1);
        frame->is_broken |= !*text;
    } else if (*text && strnlen(*text, most + 1) > most) {
        (*text)[most] = '\0';
    }
    ga_field_text(frame, *text ? *text : (char[1]){0}, *text ? most + 1 : 1);
}

static void field_range(ga_frame *frame, int32_t *value, int32_t low, int32_t high)
{
    *value = (int32_t)ga_field_integer(frame, *value, low, high);
}

void ga_message_user_source(ga_frame *frame, ga_user_source *source)
{
    field_long_text(frame, &source->text, GA_MAX_SOURCE_BYTES);
    ga_field_bool(frame, &source->fast_math);
    field_range(frame, &source->architecture, 0, INT16_MAX);
}

void ga_message_compilation(ga_frame *frame, ga_compilation *compilation)
{
    ga_field_bool(frame, &compilation->has_succeeded);
    field_range(frame, &compilation->architecture, 0, INT16_MAX);
    field_long_text(frame, &compilation->log, GA_MAX_LOG_BYTES);
    field_long_text(frame, &compilation->ptx, GA_MAX_PTX_BYTES);
}

void ga_message_user_launch(ga_frame *frame, ga_user_launch *launch)
{
    ga_message_user_source(frame, &launch->source);
    ga_field_text(frame, launch->symbol, sizeof launch->symbol);
    for (int i = 0; i < 2; i++) {
        field_range(frame, &launch->grid[i], 1, INT32_MAX);
        field_range(frame, &launch->block[i], 1, INT32_MAX);
    }
    field_range(frame, &launch->shared_bytes, 0, INT32_MAX);
    field_range(frame, &launch->start, GA_START_ZEROED, INT32_MAX);
    ga_field_double(frame, &launch->limit_ms);
    field_range(frame, &launch->argument_count, 0, GA_MAX_PARAMETERS);
    for (int32_t i = 0; i < launch->argument_count; i++) {
        ga_user_argument *argument = &launch->arguments[i];
        field_range(frame, &argument->buffer, GA_NO_BUFFER, INT32_MAX);
        argument->bits = ga_field_integer(frame, argument->bits, INT64_MIN, INT64_MAX);
    }
}

static void field_damage(ga_frame *frame, ga_damage *damage)
{
    const int64_t far = INT64_MAX / 2;
    field_range(frame, &damage->buffer, 0, INT32_MAX);
    damage->count = ga_field_integer(frame, damage->count, 0, far);
    damage->first = ga_field_integer(frame, damage->first, -far, far);
}

void ga_message_inspection(ga_frame *frame, ga_inspection *inspection)
{
    field_damage(frame, &inspection->stray);
    field_damage(frame, &inspection->changed);
    field_long_text(frame, &inspection->printed, GA_MAX_PRINTED_BYTES);
}
