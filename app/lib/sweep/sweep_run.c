/* Goes through the sizes, smallest first, so that a sweep that is stopped has whole curves. */
#include "core/error.h"
#include "core/format.h"
#include "core/matrix.h"
#include "run/run.h"
#include "sweep/sweep.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct runner {
    ga_session *session;
    ga_sweep_store *store;
    ga_sweep_callback callback;
    void *user;
    ga_relay relay; /* tells the caller of the sweep's progress, and of each note once */
    bool has_gpu, has_measured;
    ga_job *job; /* shared by the series of one size and type */
    ga_sweep_case instance;
} runner;

const char *const ga_point_states[] = {
    [GA_POINT_PENDING] = "not reached", [GA_POINT_MEASURED] = "measured",
    [GA_POINT_REJECTED] = "rejected",   [GA_POINT_TOO_LARGE] = "too large",
    [GA_POINT_TOO_SLOW] = "too slow",   [GA_POINT_FAILED] = "failed"};

const char *ga_point_state_name(ga_point_state state)
{
    return (size_t)state < GA_COUNT(ga_point_states) ? ga_point_states[state] : NULL;
}

static void publish(const runner *r)
{
    ga_sweep_summarise(&r->store->sweep);
    ga_sweep_gather_remarks(&r->store->sweep);
    if (r->callback)
        r->callback(r->user, &r->store->sweep);
}

/* What was too large or too slow at one size is not tried at the next. */
static bool follows_from_smaller(const ga_sweep_store *store, const ga_series *series, size_t size)
{
    const ga_sweep_spec *spec = &store->spec;
    const char *name = store->sweep.size_name;
    ga_point *point = series->points[size];
    for (size_t i = 0; i < size; i++) {
        const ga_point *smaller = series->points[i];
        if (smaller->state == GA_POINT_TOO_LARGE) {
            point->state = GA_POINT_TOO_LARGE;
            GA_PRINT(point->remark, "Even %s = %" PRId64 " did not fit.", name, smaller->n);
            return true;
        }
        if (smaller->record && spec->limit_ms > 0 &&
            smaller->record->total.median > spec->limit_ms) {
            point->state = GA_POINT_TOO_SLOW;
            GA_PRINT(point->remark,
                     "A run at %s = %" PRId64 " took %s, which is over the limit of %s.", name,
                     smaller->n, ga_ms_text(smaller->record->total.median),
                     ga_ms_text(spec->limit_ms));
            return true;
        }
    }
    return false;
}

static ga_status make_job(runner *r, ga_sweep_case instance, ga_error *error)
{
    if (r->job && r->instance.n == instance.n && r->instance.dtype == instance.dtype)
        return GA_OK;
    ga_job_free(r->job);
    r->job = NULL;
    r->instance = instance;
    return ga_family_job(&r->store->family, instance, &r->relay.observer, &r->job, error);
}

static ga_status measure(runner *r, const ga_series *series, ga_point *point, ga_error *error)
{
    const ga_sweep_spec *spec = &r->store->spec;
    ga_run_options options = GA_RUN_OPTIONS_INIT;
    options.device = series->device;
    options.block_x = spec->block_x;
    options.block_y = spec->block_y;
    options.memory = series->is_gpu || !r->has_gpu ? spec->memory : 0;
    options.measure_ms = spec->measure_ms;
    GA_TRY(make_job(r, (ga_sweep_case){point->n, series->dtype}, error));
    GA_TRY(ga_run(r->session, r->job, &options, &r->relay.observer, &point->record, error));
    /* A GPU library loads other kernels at other sizes. That can make a first pass too long to be
     * repeated, and it would then end the series. */
    if (series->is_gpu && spec->measure_ms > 0 && point->record->kernel.samples == 1) {
        ga_run_record_free(point->record);
        point->record = NULL;
        GA_TRY(ga_run(r->session, r->job, &options, &r->relay.observer, &point->record, error));
    }
    point->shape = ga_matrix_shape(point->record->result);
    ga_run_record *whole = point->record;
    const ga_status status = ga_record_copy(whole, false, &point->record, error);
    ga_run_record_free(whole);
    GA_TRY(status);
    if (point->record->tiles > 1)
        GA_PRINT(point->remark, "The data did not fit at once, and went through in tiles.");
    r->has_measured = true;
    return GA_OK;
}

/* False when the observer has ended the sweep. */
static bool visit(runner *r, const ga_series *series, size_t size)
{
    ga_point *point = series->points[size];
    GA_PRINT(r->relay.stage, "%s at %s = %" PRId64, series->label, r->store->sweep.size_name,
             point->n);
    if (!ga_progress(&r->relay.observer, NULL, 0))
        return false;
    if (follows_from_smaller(r->store, series, size))
        return true;
    ga_error error;
    const ga_status status = measure(r, series, point, &error);
    if (status == GA_OK) {
        point->state = GA_POINT_MEASURED;
        return true;
    }
    /* Ctrl+C in a terminal ends the workers too, which is no fault of the device. */
    if (status == GA_CANCELLED || !ga_progress(&r->relay.observer, NULL, 0))
        return false;
    point->state = status == GA_NO_MEMORY   ? GA_POINT_TOO_LARGE
                   : status == GA_BAD_INPUT ? GA_POINT_REJECTED
                                            : GA_POINT_FAILED;
    GA_PRINT(point->remark, "%s", error.message);
    return true;
}

static ga_status run(runner *r, const ga_sweep_spec *spec, ga_error *error)
{
    ga_sweep *sweep = &r->store->sweep;
    GA_TRY(ga_sweep_plan(spec, &r->relay.observer, r->store, error));
    GA_TRY(ga_sweep_write_command(r->store, error));
    GA_TRY(ga_sweep_find_series(r->session, &r->relay.observer, r->store, error));
    ga_sweep_arrange(r->store);
    for (size_t i = 0; i < sweep->series_count; i++)
        r->has_gpu |= sweep->series[i]->is_gpu;
    publish(r);
    const size_t count = sweep->size_count * sweep->series_count;
    for (size_t i = 0; i < count && !sweep->is_stopped; i++) {
        r->relay.fraction = (double)i / (double)count;
        if (visit(r, sweep->series[i % sweep->series_count], i / sweep->series_count))
            sweep->finished_sizes = (i + 1) / sweep->series_count;
        else
            sweep->is_stopped = true;
        publish(r);
    }
    return sweep->is_stopped && !r->has_measured ? ga_fail_cancelled(error) : GA_OK;
}

ga_status ga_sweep_run(ga_session *session, const ga_sweep_spec *spec, const ga_observer *observer,
                       ga_sweep_callback callback, void *user, ga_sweep **sweep, ga_error *error)
{
    *sweep = NULL;
    runner r = {session, calloc(1, sizeof *r.store), callback, user, .job = NULL};
    if (!r.store)
        return ga_fail_memory(error, sizeof *r.store);
    ga_relay_start(&r.relay, observer, GA_EACH_NOTE_ONCE);
    const ga_status status = run(&r, spec, error);
    ga_job_free(r.job);
    if (status == GA_OK)
        *sweep = &r.store->sweep;
    else
        ga_sweep_free(&r.store->sweep);
    return status;
}

ga_status ga_sweep_check(const ga_sweep_spec *spec, ga_error *error)
{
    ga_sweep_store *store = NULL;
    GA_TRY(ga_allocate(store, 1, error));
    const ga_status status = ga_sweep_plan(spec, NULL, store, error);
    ga_sweep_free(&store->sweep);
    return status;
}

static bool copy_series(const ga_series *series, ga_sweep *into)
{
    ga_series_store *made = calloc(1, sizeof *made + into->size_count * sizeof(ga_point));
    if (!made)
        return false;
    made->series = *series;
    made->total = *series->total;
    made->kernel = *series->kernel;
    made->series.total = &made->total;
    made->series.kernel = &made->kernel;
    made->series.points = made->pointers;
    into->series[into->series_count++] = &made->series;

    bool is_whole = true;
    for (size_t i = 0; i < into->size_count; i++) {
        const ga_run_record *record = series->points[i]->record;
        ga_point *point = made->pointers[i] = &made->points[i];
        *point = *series->points[i];
        is_whole &= !record || ga_record_copy(record, false, &point->record, NULL) == GA_OK;
    }
    return is_whole;
}

ga_status ga_sweep_copy(const ga_sweep *sweep, ga_sweep **copy, ga_error *error)
{
    *copy = NULL;
    ga_sweep_store *store = calloc(1, sizeof *store);
    if (!store)
        return ga_fail_memory(error, sizeof *store);
    ga_sweep *made = &store->sweep;
    *made = *sweep;
    made->expression = strdup(sweep->expression);
    made->command = strdup(sweep->command);
    made->sizes = memcpy(store->sizes, sweep->sizes, sweep->size_count * sizeof *sweep->sizes);
    made->curves = store->curve_pointers;
    for (size_t i = 0; i < sweep->curve_count; i++) {
        store->curves[i] = *sweep->curves[i];
        made->curves[i] = &store->curves[i];
    }
    made->series = store->series;
    made->series_count = 0;
    bool is_whole = made->expression && made->command;
    for (size_t i = 0; is_whole && i < sweep->series_count; i++)
        is_whole = copy_series(sweep->series[i], made);
    if (!is_whole) {
        ga_sweep_free(made);
        return ga_fail_memory(error, sizeof(ga_series_store));
    }
    *copy = made;
    return GA_OK;
}

void ga_sweep_free(ga_sweep *sweep)
{
    if (!sweep)
        return;
    for (size_t i = 0; i < sweep->series_count; i++) {
        for (size_t size = 0; size < sweep->size_count; size++)
            ga_run_record_free(sweep->series[i]->points[size]->record);
        free(sweep->series[i]);
    }
    free((void *)sweep->expression);
    free((void *)sweep->command);
    ga_family_free(&((ga_sweep_store *)sweep)->family);
    free(sweep);
}
