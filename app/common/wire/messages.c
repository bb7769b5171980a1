#include "wire/messages.h"

#include "core/dtype.h"
#include "core/matrix.h"
#include "wire/fields.h"

#include <stdlib.h>
#include <string.h>

static void field_size(ga_frame *frame, int64_t *size)
{
    *size = ga_field_integer(frame, *size, 0, INT64_MAX);
}

static void field_model(ga_frame *frame, ga_model *model)
{
    model->narrow = (ga_narrow)ga_field_integer(frame, model->narrow, 0, GA_NARROW_COUNT - 1);
    model->step = (int32_t)ga_field_integer(frame, model->step, 0, GA_MAX_EXPRESSION_BYTES);
    field_size(frame, &model->dropped_terms);
    model->run = (int32_t)ga_field_integer(frame, model->run, 0, INT32_MAX);
    model->half = (ga_dtype)ga_field_integer(frame, model->half, 0, GA_DTYPE_COUNT - 1);
    model->choice = (int32_t)ga_field_integer(frame, model->choice, 0, INT32_MAX);
    for (int i = 0; i < GA_PRINTED_LEAVES && model->traits & GA_PRINTED_INPUTS; i++) {
        ga_field_int32(frame, &model->printing[i].digits);
        ga_field_amount(frame, &model->printing[i].quantum);
    }
}

static void field_query(ga_frame *frame, ga_query *query)
{
    ga_sample *sample = &query->sample;
    query->kind = (ga_query_kind)ga_field_integer(frame, query->kind, 0, GA_QUERY_KIND_COUNT - 1);
    query->model.traits = (uint32_t)ga_field_integer(frame, query->model.traits, 0, UINT32_MAX);
    const bool may_sample = query->kind == GA_REFERENCE || query->kind == GA_TRACE;
    sample->count =
        (int32_t)ga_field_integer(frame, sample->count, 0, may_sample ? GA_SAMPLE_ROWS : 0);
    for (int32_t i = 0; i < sample->count; i++)
        field_size(frame, &sample->rows[i]);
    ga_field_double(frame, &query->relative_slack);
    ga_field_double(frame, &query->absolute_slack);
    if (query->kind != GA_COMPUTE) /* so only the CPU worker beside the library reads it */
        field_model(frame, &query->model);
    if (query->kind != GA_FACTOR_TEST)
        return;
    ga_field_int32(frame, &query->factorisation);
    for (ga_shape *shape = query->factors; shape < query->factors + GA_FACTORS; shape++) {
        ga_field_bool(frame, &query->is_turned[shape - query->factors]);
        field_size(frame, &shape->rows);
        field_size(frame, &shape->cols);
        shape->dtype = (ga_dtype)ga_field_integer(frame, shape->dtype, 0, GA_DTYPE_COUNT - 1);
        frame->is_broken |= shape->rows > 0 && ga_shape_check(*shape, NULL) != GA_OK;
    }
}

static void field_settings(ga_frame *frame, ga_settings *settings)
{
    field_query(frame, &settings->query);
    settings->variant =
        (ga_variant)ga_field_integer(frame, settings->variant, 0, GA_VARIANT_COUNT - 1);
    ga_field_int32(frame, &settings->block[0]);
    ga_field_int32(frame, &settings->block[1]);
    field_size(frame, &settings->memory);
    ga_field_double(frame, &settings->measure_ms);
    ga_field_bool(frame, &settings->poison);
    ga_field_integer(frame, 0, 0, 0); /* where the first release sent a user's kernel */
}

static void field_symbol(ga_frame *frame, ga_symbol *symbol)
{
    ga_shape *shape = &symbol->shape;
    ga_field_text(frame, symbol->name, sizeof symbol->name);
    field_size(frame, &shape->rows);
    field_size(frame, &shape->cols);
    shape->dtype = (ga_dtype)ga_field_integer(frame, shape->dtype, 1, GA_DTYPE_COUNT - 1);
    if (frame->type != GA_FRAME_SCRIPT) /* an expression reads no pages, and the client labels it */
        return;
    ga_field_pages(frame, &symbol->pages, shape->rows);
    for (int side = 0; side < 2; side++)
        ga_field_labels(frame, (ga_labels **)&symbol->labels[side]);
}

void ga_message_request(ga_frame *frame, ga_worker_request *request)
{
    ga_formula *source = &request->source;
    field_settings(frame, &request->settings);
    if (frame->type == GA_FRAME_GRAPH_JOB) {
        ga_message_graph(frame, &(ga_moment){0}, &request->graph);
        return;
    }
    if (frame->type == GA_FRAME_SCRIPT)
        ga_message_script(frame, source, &request->settings.script);
    source->dtype = (ga_dtype)ga_field_integer(frame, source->dtype, 0, GA_DTYPE_COUNT - 1);
    source->symbol_count =
        (int32_t)ga_field_integer(frame, source->symbol_count, 0, GA_MAX_EXPRESSION_BYTES);
    if (frame->is_received) {
        source->text = malloc(GA_MAX_EXPRESSION_BYTES + 1);
        source->symbols = calloc((size_t)source->symbol_count + 1, sizeof(ga_symbol));
        frame->is_broken |= !source->text || !source->symbols;
    }
    if (frame->is_broken)
        return;
    ga_field_text(frame, (char *)source->text, GA_MAX_EXPRESSION_BYTES + 1);
    for (int32_t i = 0; i < source->symbol_count; i++) {
        ga_symbol symbol = source->symbols[i]; /* a job may be sent by two threads at once */
        field_symbol(frame, &symbol);
        if (frame->is_received)
            ((ga_symbol *)source->symbols)[i] = symbol;
    }
}

void ga_worker_request_free(ga_worker_request *request)
{
    free(request->settings.script.path.turns);
    ga_graph_free(&request->graph);
    free((void *)request->source.outputs);
    free((void *)request->source.text);
    for (int32_t i = 0; request->source.symbols && i < request->source.symbol_count; i++)
        for (int side = 0; side < 2; side++)
            free((void *)request->source.symbols[i].labels[side]);
    free((void *)request->source.symbols);
}

static void field_struct(ga_frame *frame, const ga_schema *schema, char *record);

static void field_value(ga_frame *frame, const ga_key *key, char *record, size_t index)
{
    void *at = record + key->offset + index * key->size;
    if (key->kind == GA_KEY_CHARS)
        ga_field_words(frame, at, key->size);
    else if (key->kind == GA_KEY_FLAG)
        ga_field_bool(frame, at);
    else if (key->kind == GA_KEY_AMOUNT)
        ga_field_amount(frame, at);
    else if (key->kind == GA_KEY_INTEGER)
        ga_key_set_integer(key, at,
                           ga_field_integer(frame, ga_key_integer(key, at), (int64_t)key->least,
                                            (int64_t)key->most));
    else if (key->kind == GA_KEY_STRUCT)
        field_struct(frame, key->schema, at);
    else /* no other kind can be sent */
        frame->is_broken = true;
}

static void field_struct(ga_frame *frame, const ga_schema *schema, char *record)
{
    for (const ga_key *key = schema->keys; key < schema->keys + schema->count; key++) {
        for (size_t i = 0; key->is_sent && i < ga_key_count(key, record); i++) {
            field_value(frame, key, record, i);
            if (key->is_paired)
                field_value(frame, key + 1, record, i);
        }
    }
}

void ga_message_record(ga_frame *frame, ga_run_record *record)
{
    field_struct(frame, &ga_record_schema, (char *)record);
}

void ga_message_device(ga_frame *frame, ga_device *device)
{
    ga_field_words(frame, device->id, sizeof device->id);
    ga_field_words(frame, device->name, sizeof device->name);
    ga_field_bool(frame, &device->is_gpu);
    ga_field_words(frame, device->variants, sizeof device->variants);
    field_size(frame, &device->memory_total);
    field_size(frame, &device->memory_free);
    ga_field_int32(frame, &device->threads);
    ga_field_words(frame, device->blas, sizeof device->blas);
    ga_field_int32(frame, &device->capability_major);
    ga_field_int32(frame, &device->capability_minor);
    ga_field_int32(frame, &device->multiprocessors);
    ga_field_int32(frame, &device->max_threads_per_block);
    for (int i = 0; i < 3; i++) {
        ga_field_int32(frame, &device->max_block[i]);
        ga_field_int32(frame, &device->max_grid[i]);
    }
    ga_field_words(frame, device->driver_version, sizeof device->driver_version);
    ga_field_words(frame, device->runtime_version, sizeof device->runtime_version);
}

void ga_message_error(ga_frame *frame, ga_error *error)
{
    error->status = (ga_status)ga_field_integer(frame, error->status, GA_BAD_INPUT, GA_CANCELLED);
    ga_field_words(frame, error->message, sizeof error->message);
    if (frame->is_received && !ga_frame_has_more(frame)) /* the first release sends no place */
        return;
    field_size(frame, &error->line);
    field_size(frame, &error->column);
    field_size(frame, &error->length);
}

void ga_message_progress(ga_frame *frame, char stage[GA_STAGE_SIZE], double *fraction)
{
    ga_field_words(frame, stage, GA_STAGE_SIZE);
    ga_field_double(frame, fraction);
    if (!(*fraction >= 0 && *fraction <= 1))
        *fraction = -1;
}

void ga_message_hello(ga_frame *frame, int64_t *keeps_bytes)
{
    field_size(frame, keeps_bytes);
}

void ga_message_transfer(ga_frame *frame, ga_matrix_transfer *transfer)
{
    transfer->mode =
        (ga_transfer_mode)ga_field_integer(frame, transfer->mode, GA_BY_COPY, GA_IN_SLOT);
    if (transfer->mode >= GA_INTO_SLOT)
        transfer->slot = (int32_t)ga_field_integer(frame, transfer->slot, 0, GA_SLOTS - 1);
}

void ga_message_service(ga_frame *frame, ga_service *service)
{
    ga_field_amount(frame, &service->receiving_ms);
    ga_field_amount(frame, &service->working_ms);
}
