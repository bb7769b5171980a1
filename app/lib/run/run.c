#include "run/run.h"
#include "core/error.h"
#include "core/matrix.h"
#include "core/samples.h"
#include "platform/threads.h"
#include "run/job_labels.h"
#include "speed/speed.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { PROGRESS_MS = 50 };

/* A fresh buffer costs a page fault per page, and cannot be pinned in time to gain from it. Two
 * are kept, because a loop tends to hold one result while it computes the next. */
ga_status ga_take_result(ga_link *link, ga_shape shape, bool poison, ga_matrix **result,
                         ga_error *error)
{
    const size_t bytes = (size_t)ga_shape_bytes(shape);
    ga_matrix **kept = link->results;
    for (size_t i = 0; i < GA_COUNT(link->results); i++) {
        if (kept[i] && ga_matrix_bytes(kept[i]) != bytes) {
            ga_matrix_release(kept[i]);
            kept[i] = NULL;
        } else if (kept[i] && !ga_matrix_is_shared_with_others(kept[i])) {
            GA_TRY(ga_matrix_relabel(kept[i], NULL, NULL, error));
            *result = ga_matrix_retain(kept[i]);
            kept[i]->rows = shape.rows;
            kept[i]->cols = shape.cols;
            kept[i]->dtype = shape.dtype;
            kept[i]->pages = 1;
            kept[i]->version++;
            if (poison)
                memset(kept[i]->cells, 0xFF, bytes);
            return GA_OK;
        }
    }
    GA_TRY(ga_matrix_create(shape.rows, shape.cols, shape.dtype, NULL, result, error));
    ga_matrix_release(kept[1]);
    kept[1] = kept[0];
    kept[0] = ga_matrix_retain(*result);
    return GA_OK;
}

static ga_status read_settings(const ga_run_options *options, const char *variant,
                               ga_settings *settings, ga_error *error)
{
    *settings = (ga_settings){.variant = ga_variant_find(variant),
                              .block = {options->block_x, options->block_y},
                              .memory = options->memory,
                              .measure_ms = options->measure_ms};
    if (settings->variant == GA_VARIANT_COUNT) {
        char known[256];
        ga_variant_list(~0U, ", ", known, sizeof known);
        return ga_fail(error, GA_BAD_INPUT, "'%s' is not a variant. There are: %s.", variant,
                       known);
    }
    if (options->block_x < 0 || options->block_y < 0 || !options->block_x != !options->block_y)
        return ga_fail(error, GA_BAD_INPUT, "A block of %d×%d threads is not possible.",
                       options->block_x, options->block_y);
    if (options->memory < 0 || !(options->measure_ms >= 0))
        return ga_fail(error, GA_BAD_INPUT, "A budget of memory or time cannot be negative.");
    return GA_OK;
}

ga_status ga_choose_device(ga_session *session, const ga_run_options *options,
                           const ga_observer *observer, ga_link **link, ga_settings *settings,
                           ga_error *error)
{
    ga_device_list *list = NULL;
    if (!options->device && !session->preferred[0]) /* listing the devices sets it */
        GA_TRY(ga_devices(session, observer, &list, error));
    ga_device_list_free(list);
    const char *device = options->device ? options->device : session->preferred;
    const char *at = device + ga_device_id_length(device);
    const char *variant = *at ? at + 1 : options->variant ? options->variant : "auto";
    GA_TRY(ga_session_link(session, device, link, error));
    return read_settings(options, variant, settings, error);
}

/* Only the client can time what a caller waits for. The notes would repeat, so they are dropped. */
static ga_status time_round_trips(ga_exchange *exchange, ga_settings settings,
                                  ga_run_record *record, ga_error *error)
{
    ga_link *link = exchange->link;
    const ga_observer *observer = link->observer;
    ga_relay quiet;
    ga_samples samples;
    ga_samples network = {0};
    ga_samples_start(&samples, settings.measure_ms / 3);
    settings.measure_ms = 0;
    settings.poison = false;
    link->observer = ga_relay_start(&quiet, observer, GA_NO_NOTES);
    ga_status status = GA_OK;
    double asked_at = ga_now_ms();
    double overhead = INFINITY; /* of a round trip, beyond the worker's own pass */
    while (status == GA_OK && !ga_samples_suffice(&samples)) {
        ga_run_record repeat = {0};
        const double start = ga_now_ms();
        status = ga_exchange_run(exchange, &settings, &repeat, error);
        const double end = ga_now_ms();
        ga_samples_add(&samples, end - start);
        if (link->is_streamed)
            ga_samples_add(&network, repeat.network.median);
        overhead = fmin(overhead, end - start - repeat.first_ms);
        /* A quick round trip ends before the link asks the observer anything. */
        if (status == GA_OK && end - asked_at >= PROGRESS_MS) {
            asked_at = end;
            if (!ga_progress(observer, "Timing round trips", -1))
                status = ga_fail_cancelled(error);
        }
    }
    link->observer = observer;
    record->total = ga_samples_keep(&samples, record->total_ms);
    record->network = ga_samples_summary(&network);
    record->first_ms += overhead + record->send_ms;
    return status;
}

static ga_status run_exchange(ga_exchange *exchange, const ga_settings *settings, double start,
                              ga_run_record *record, ga_error *error)
{
    GA_TRY(ga_exchange_run(exchange, settings, record, error));
    if (record->total.samples == 0) /* the worker has repeated its part */
        return time_round_trips(exchange, *settings, record, error);
    record->first_ms = fmax(ga_now_ms() - start - record->setup_ms, record->first_ms);
    record->total = ga_time_of_one(record->first_ms);
    record->total_ms[0] = record->first_ms;
    return GA_OK;
}

static ga_status run(ga_link *link, const ga_job *job, const ga_settings *settings,
                     const ga_observer *observer, ga_run_record *record, ga_error *error)
{
    const double start = ga_now_ms();
    GA_TRY(ga_link_connect(link, observer, error));
    const double connected = ga_now_ms();
    GA_PRINT(link->stage, "Computing on %s", link->id);
    if (job->script) {
        GA_TRY(ga_run_script(link, job, settings, record, error));
        record->setup_ms += connected - start;
        return GA_OK;
    }
    GA_PRINT(record->result_name, "%s", job->graph.result_name);
    GA_TRY(ga_take_result(link, ga_graph_result(&job->graph)->shape, settings->poison,
                          &record->result, error));
    ga_exchange exchange = {
        .link = link, .job = job, .outputs = &record->result, .output_count = 1};
    GA_TRY(ga_exchange_open(&exchange, error));
    const ga_status status = run_exchange(&exchange, settings, connected, record, error);
    ga_exchange_close(&exchange);
    record->setup_ms += connected - start;
    return status == GA_OK ? ga_job_label(job, NULL, record->result, error) : status;
}

static void name_run(const ga_link *link, ga_variant asked, ga_run_record *record)
{
    const bool is_named = asked != GA_AUTO && strstr(record->variant, ga_variant_name(asked));
    GA_PRINT(record->device, "%s", link->id);
    GA_PRINT(record->label, "%s%s%s%s", is_named ? ga_variant_name(asked) : "", is_named ? " " : "",
             link->address.host[0] ? "remote " : "", record->is_gpu ? "GPU" : "CPU");
}

ga_status ga_link_compute(ga_link *link, const ga_job *job, const ga_settings *settings,
                          const ga_observer *observer, ga_run_record **record, ga_error *error)
{
    ga_run_record *made = NULL;
    GA_TRY(ga_allocate(made, 1, error));
    const ga_status status = run(link, job, settings, observer, made, error);
    if (status != GA_OK) {
        ga_run_record_free(made);
        return status;
    }
    name_run(link, settings->variant, made);
    ga_mark_photos(job, made);
    ga_describe_share(made, settings->measure_ms > 0);
    if (job->script)
        GA_PRINT(made->share_sentence,
                 "A script has steps of many kinds, so it is not held against the peaks.");
    *record = made;
    return GA_OK;
}

ga_status ga_session_run(ga_session *session, const ga_job *job, const ga_run_options *options,
                         bool poison, const ga_observer *observer, ga_run_record **record,
                         ga_error *error)
{
    ga_run_options known = GA_RUN_OPTIONS_INIT;
    ga_options_copy(&known, options);
    ga_link *link = NULL;
    ga_settings settings;
    *record = NULL;
    GA_TRY(ga_choose_device(session, &known, observer, &link, &settings, error));
    settings.poison = poison;
    return ga_link_compute(link, job, &settings, observer, record, error);
}

ga_status ga_run(ga_session *session, const ga_job *job, const ga_run_options *options,
                 const ga_observer *observer, ga_run_record **record, ga_error *error)
{
    return ga_session_run(session, job, options, false, observer, record, error);
}
