/* A script's round trip, in which the worker says what matrices there are. */
#include "core/array.h"
#include "core/error.h"
#include "core/matrix.h"
#include "core/samples.h"
#include "platform/threads.h"
#include "run/job_labels.h"
#include "run/run.h"

#include <math.h>
#include <string.h>

typedef struct taker {
    ga_link *link;
    const ga_job *job;
    const ga_settings *settings;
    ga_run_record *record;
    ga_script_reply *reply;
    bool has_trail;
    double labelling_ms; /* which is no part of the run */
} taker;

static ga_status send_handle(ga_link *link, ga_matrix *matrix, ga_error *error)
{
    ga_frame *frame = &link->frame;
    const bool has_handle = matrix->shared.data && ga_shared_hold(&matrix->shared) >= 0;
    ga_frame_begin(frame, GA_FRAME_VALUE);
    if (has_handle)
        frame->handles.items[frame->handles.count++] = matrix->shared.handle;
    const ga_transfer state = ga_frame_send(frame, &link->channel);
    if (has_handle)
        ga_shared_let_go(&matrix->shared);
    return ga_link_check(link, state, error);
}

static ga_status take_value(taker *t, ga_value_header header, ga_error *error)
{
    ga_link *link = t->link;
    ga_script_reply *reply = t->reply;
    link->frame.is_broken |= header.wants_handle && link->is_streamed;
    GA_TRY(ga_link_check_frame(link, error));
    while (reply->value_count <= header.number) {
        ga_run_variable *values =
            ga_array_grow(reply->values, (size_t)reply->value_count, sizeof *values);
        if (!values)
            return ga_fail_memory(error, sizeof *values);
        reply->values = values;
        values[reply->value_count++] = (ga_run_variable){0};
    }
    ga_run_variable *value = &reply->values[header.number];
    ga_matrix_release(value->matrix);
    *value = header.variable;
    if (header.wants_handle && header.variable.is_output)
        GA_TRY(ga_take_result(link, header.shape, t->settings->poison, &value->matrix, error));
    else
        GA_TRY(ga_matrix_create_any(header.shape, NULL, &value->matrix, error));
    value->matrix->pages = header.pages;
    const double start = ga_now_ms();
    GA_TRY(ga_job_label(t->job, header.labels, value->matrix, error));
    t->labelling_ms += ga_now_ms() - start;
    const size_t bytes = ga_matrix_bytes(value->matrix);
    if (header.wants_handle)
        return send_handle(link, value->matrix, error);
    return bytes > 0
               ? ga_link_check(
                     link, ga_channel_receive(&link->channel, value->matrix->cells, bytes, NULL),
                     error)
               : GA_OK;
}

static ga_status take_frame(void *context, ga_error *error)
{
    taker *t = context;
    ga_script_reply *reply = t->reply;
    ga_frame *frame = &t->link->frame;
    if (frame->type == GA_FRAME_VALUE) {
        ga_value_header header = {0};
        ga_message_value(frame, &header);
        const ga_status status = take_value(t, header, error);
        free(header.labels[0]);
        free(header.labels[1]);
        if (status != GA_OK) /* the rest of the reply is still in the channel */
            ga_link_end(t->link);
        return status;
    }
    if (frame->type == GA_FRAME_TRAIL && !t->has_trail) {
        t->has_trail = true;
        ga_message_trail(frame, &reply->trail);
        ga_message_lines(frame, t->record);
        return GA_OK;
    }
    ga_sent_graph *graphs =
        frame->type == GA_FRAME_GRAPH
            ? ga_array_grow(reply->graphs, (size_t)reply->graph_count, sizeof *graphs)
            : NULL;
    frame->is_broken |= !graphs;
    if (graphs) {
        ga_sent_graph *sent =
            memset(&(reply->graphs = graphs)[reply->graph_count++], 0, sizeof *sent);
        ga_message_graph(frame, &sent->at, &sent->graph);
    }
    return GA_OK;
}

/* What the worker has not timed: the messages, and any cells that go with them. It is measured only
 * once, so the repeats get it only where it outweighs its own noise: over a network. */
static void add_overhead(ga_run_record *record, double ms)
{
    record->first_ms += ms + (record->total.samples > 1 ? record->send_ms : 0);
    if (record->total.samples > 1 && record->network.samples == 0)
        return;
    for (int64_t i = 0; i < record->total.samples; i++)
        record->total_ms[i] += ms;
    record->total = (ga_time){record->total.median + ms, record->total.q1 + ms,
                              record->total.q3 + ms, record->total.samples};
}

ga_status ga_ask_script(ga_link *link, const ga_job *job, const ga_settings *settings,
                        ga_run_record *record, ga_script_reply *reply, ga_error *error)
{
    *reply = (ga_script_reply){0};
    if (link->language < GA_LANGUAGE_VERSION)
        return ga_fail(error, GA_BAD_INPUT,
                       "The %s worker is of an older release, which runs only plain expressions. "
                       "Install this release there.",
                       link->id);
    taker t = {link, job, settings, record, reply, false, 0};
    ga_exchange exchange = {.link = link, .job = job};
    const double start = ga_now_ms();
    ga_status status = ga_exchange_open(&exchange, error);
    link->take_frame = take_frame;
    link->taker = &t;
    if (status == GA_OK)
        status = ga_exchange_run(&exchange, settings, record, error);
    link->take_frame = NULL;
    ga_exchange_close(&exchange);
    const double untimed = ga_now_ms() - start - exchange.working_ms - t.labelling_ms;
    add_overhead(record, fmax(untimed - (record->total.samples > 1 ? record->send_ms : 0), 0));
    if (record->total.samples > 1 && record->network.samples > 0)
        record->network = ga_time_of_one(fmax(record->network.median - record->send_ms, 0));
    return status;
}

void ga_script_reply_free(ga_script_reply *reply)
{
    for (int32_t i = 0; i < reply->value_count; i++)
        ga_matrix_release(reply->values[i].matrix);
    for (int32_t i = 0; i < reply->graph_count; i++)
        ga_graph_free(&reply->graphs[i].graph);
    free(reply->values);
    free(reply->graphs);
    free(reply->trail.path.turns);
    free(reply->trail.printed);
    *reply = (ga_script_reply){0};
}

static ga_status keep_reply(ga_link *link, ga_script_reply *reply, ga_run_record *record,
                            ga_error *error)
{
    link->frame.is_broken |= reply->value_count == 0;
    for (int32_t i = 0; i < reply->value_count; i++)
        link->frame.is_broken |= !reply->values[i].matrix ||
                                 ga_name_check(reply->values[i].name, NULL) != GA_OK ||
                                 (i == 0 && !reply->values[i].is_output);
    GA_TRY(ga_link_check_frame(link, error));
    GA_TRY(ga_copy_items(&record->path, &reply->trail.path, sizeof(ga_path), error));
    record->variables = reply->values;
    record->variable_count = (size_t)reply->value_count;
    record->printed = reply->trail.printed;
    reply->values = NULL;
    reply->value_count = 0;
    reply->trail = (ga_script_trail){0};
    record->result = ga_matrix_retain(record->variables[0].matrix);
    GA_PRINT(record->result_name, "%s", record->variables[0].name);
    return GA_OK;
}

ga_status ga_run_script(ga_link *link, const ga_job *job, const ga_settings *settings,
                        ga_run_record *record, ga_error *error)
{
    ga_script_reply reply;
    ga_settings own = *settings;
    own.script.keeps_variables = job->inspects;
    ga_status status = ga_ask_script(link, job, &own, record, &reply, error);
    if (status == GA_OK)
        status = keep_reply(link, &reply, record, error);
    if (status == GA_OK)
        record->path->variant = settings->variant;
    if (status == GA_OK && record->is_gpu && strcmp(record->variant, GA_HOST_VARIANT) == 0)
        ga_note(
            link->observer,
            "The script has only scalars, which the host works out, so the GPU had nothing to do.");
    ga_script_reply_free(&reply);
    return status;
}
