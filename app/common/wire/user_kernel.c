#include "wire/user_kernel.h"

#include "core/dtype.h"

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

static void field_bits(ga_frame *frame, uint64_t *bits)
{
    *bits = (uint64_t)ga_field_integer(frame, (int64_t)*bits, INT64_MIN, INT64_MAX);
}

void ga_message_user_source(ga_frame *frame, ga_user_source *source)
{
    source->kind = (ga_build_kind)ga_field_integer(frame, source->kind, 0, GA_BUILD_ALL);
    field_long_text(frame, &source->text, GA_MAX_SOURCE_BYTES);
    field_long_text(frame, &source->files, GA_MAX_FILES_BYTES);
    field_long_text(frame, &source->options, GA_MAX_OPTIONS_BYTES);
    ga_field_bool(frame, &source->fast_math);
    ga_field_bool(frame, &source->has_lines);
    field_range(frame, &source->architecture, 0, INT16_MAX);
}

void ga_user_source_free(ga_user_source *source)
{
    free(source->text);
    free(source->files);
    free(source->options);
    source->text = source->files = source->options = NULL;
}

void ga_message_compilation(ga_frame *frame, ga_compilation *compilation)
{
    ga_field_bool(frame, &compilation->has_succeeded);
    field_range(frame, &compilation->architecture, 0, INT16_MAX);
    field_long_text(frame, &compilation->log, GA_MAX_LOG_BYTES);
    field_long_text(frame, &compilation->ptx, GA_MAX_PTX_BYTES);
}

int64_t ga_user_buffer_bytes(const ga_user_buffer *buffer)
{
    return buffer->cells * (int64_t)ga_dtype_size(buffer->dtype);
}

static void field_buffer(ga_frame *frame, ga_user_buffer *buffer)
{
    buffer->cells = ga_field_integer(frame, buffer->cells, 1, INT64_C(1) << 48);
    buffer->dtype = (ga_dtype)ga_field_integer(frame, buffer->dtype, 1, GA_DTYPE_COUNT - 1);
    ga_field_bool(frame, &buffer->is_input);
    ga_field_bool(frame, &buffer->is_result);
    ga_field_bool(frame, &buffer->is_unset);
    field_bits(frame, &buffer->unset);
    field_bits(frame, &buffer->guard);
    buffer->variation = (ga_variation)ga_field_integer(frame, buffer->variation, 0, GA_RESAMPLED);
    field_range(frame, &buffer->varies_as, -1, INT32_MAX);
}

static void field_argument(ga_frame *frame, const ga_user_launch *launch,
                           ga_user_argument *argument)
{
    field_range(frame, &argument->buffer, GA_NO_BUFFER, launch->buffer_count - 1);
    argument->bits = ga_field_integer(frame, argument->bits, INT64_MIN, INT64_MAX);
    ga_field_text(frame, argument->symbol, sizeof argument->symbol);
    const int64_t held = argument->buffer < 0 || frame->is_broken
                             ? (int64_t)sizeof argument->bits
                             : ga_user_buffer_bytes(&launch->buffers[argument->buffer]);
    argument->bytes = ga_field_integer(frame, argument->bytes, 0, held);
}

void ga_message_user_launch(ga_frame *frame, ga_user_launch *launch)
{
    ga_message_user_source(frame, &launch->source);
    launch->purpose =
        (ga_launch_purpose)ga_field_integer(frame, launch->purpose, 0, GA_TO_RUN_MAIN);
    ga_field_text(frame, launch->symbol, sizeof launch->symbol);
    ga_field_text(frame, launch->main_arguments, sizeof launch->main_arguments);
    for (int i = 0; i < 3; i++) {
        field_range(frame, &launch->grid[i], 0, INT32_MAX);
        field_range(frame, &launch->block[i], 0, INT32_MAX);
    }
    field_range(frame, &launch->shared_bytes, 0, INT32_MAX);
    ga_field_bool(frame, &launch->is_cooperative);
    ga_field_bool(frame, &launch->is_in_host_memory);
    ga_field_bool(frame, &launch->starts_afresh);
    field_bits(frame, &launch->shared_pattern);
    field_bits(frame, &launch->seed);
    ga_field_amount(frame, &launch->limit_ms);
    ga_field_amount(frame, &launch->measure_ms);
    field_range(frame, &launch->buffer_count, 0, GA_MAX_PARAMETERS);
    for (int32_t i = 0; i < launch->buffer_count; i++)
        field_buffer(frame, &launch->buffers[i]);
    field_range(frame, &launch->argument_count, 0, GA_MAX_PARAMETERS);
    for (int32_t i = 0; i < launch->argument_count; i++)
        field_argument(frame, launch, &launch->arguments[i]);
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
    inspection->round = ga_field_integer(frame, inspection->round, 0, INT64_MAX);
    inspection->cache_bytes = ga_field_integer(frame, inspection->cache_bytes, 0, INT64_MAX);
    field_long_text(frame, &inspection->printed, GA_MAX_PRINTED_BYTES);
    field_long_text(frame, &inspection->log, GA_MAX_LOG_BYTES);
}
