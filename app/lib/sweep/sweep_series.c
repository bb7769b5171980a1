/* Which series a sweep has. Only a worker knows whether a variant applies to an expression, so each
 * is tried once at a small size. That also finds an absent device before any time is spent. */
#include "core/error.h"
#include "sweep/sweep.h"

#include <stdlib.h>
#include <string.h>

typedef struct trial {
    ga_session *session;
    const ga_observer *observer;
    ga_sweep_store *store;
    ga_device_list *list; /* NULL until it is needed */
    ga_job *job;
    ga_dtype dtype;
    ga_error *error;
} trial;

static ga_status add_series(const trial *t, const char *device, bool is_gpu)
{
    ga_sweep *sweep = &t->store->sweep;
    for (size_t i = 0; i < sweep->series_count; i++)
        if (sweep->series[i]->dtype == t->dtype && strcmp(sweep->series[i]->device, device) == 0)
            return GA_OK;
    if (sweep->series_count == GA_MAX_SERIES)
        return ga_fail(t->error, GA_BAD_INPUT,
                       "A sweep has at most %d series: devices times variants times types.",
                       GA_MAX_SERIES);
    const size_t bytes = sizeof(ga_series_store) + sweep->size_count * sizeof(ga_point);
    ga_series_store *made = calloc(1, bytes);
    if (!made)
        return ga_fail_memory(t->error, bytes);
    made->series = (ga_series){.dtype = t->dtype,
                               .is_gpu = is_gpu,
                               .points = made->pointers,
                               .baseline = -1,
                               .total = &made->total,
                               .kernel = &made->kernel,
                               .point_count = sweep->size_count};
    GA_PRINT(made->series.device, "%s", device);
    for (size_t i = 0; i < sweep->size_count; i++) {
        made->points[i].n = sweep->sizes[i];
        made->pointers[i] = &made->points[i];
    }
    sweep->series[sweep->series_count++] = &made->series;
    return GA_OK;
}

/* Adds the variant if it applies, and else the device's own choice. Among `all`, it does neither
 * and says nothing, unless the variant applies. */
static ga_status try_variant(const trial *t, const char *id, const char *variant, bool is_of_all)
{
    ga_run_options options = GA_RUN_OPTIONS_INIT;
    options.device = id;
    options.variant = variant;
    options.block_x = t->store->spec.block_x;
    options.block_y = t->store->spec.block_y;
    ga_observer observer = *t->observer;
    observer.note = is_of_all ? NULL : observer.note;
    ga_run_record *record = NULL;
    GA_TRY(ga_run(t->session, t->job, &options, &observer, &record, t->error));
    const bool applies = strstr(record->variant, variant) != NULL;
    char device[sizeof record->device];
    GA_PRINT(device, "%s%s%s", record->device, applies ? "@" : "", applies ? variant : "");
    const bool is_gpu = record->is_gpu;
    ga_run_record_free(record);
    return applies || !is_of_all ? add_series(t, device, is_gpu) : GA_OK;
}

static ga_status try_all_variants(trial *t, const char *id)
{
    ga_device_list *list = NULL;
    GA_TRY(ga_device_find(t->session, id, t->observer, &list, t->error));
    ga_status status = GA_OK;
    char *rest = NULL;
    for (char *word = strtok_r(list->devices[0]->variants, " ", &rest); word && status == GA_OK;
         word = strtok_r(NULL, " ", &rest))
        status = try_variant(t, id, word, true);
    ga_device_list_free(list);
    return status;
}

static ga_status try_device(trial *t, const char *entry)
{
    char id[128];
    const size_t length = ga_device_id_length(entry);
    GA_PRINT(id, "%.*s", (int)length, entry);
    const char *variant = entry[length] ? entry + length + 1 : "auto";
    return strcmp(variant, "all") == 0 ? try_all_variants(t, id)
                                       : try_variant(t, id, variant, false);
}

static ga_status try_devices(trial *t)
{
    const ga_sweep_spec *spec = &t->store->spec;
    for (size_t i = 0; i < spec->device_count; i++)
        GA_TRY(try_device(t, spec->devices[i]));
    if (spec->device_count > 0)
        return GA_OK;
    if (!t->list)
        GA_TRY(ga_devices(t->session, t->observer, &t->list, t->error));
    if (t->list->no_gpu_reason)
        ga_note(t->observer, "Comparing %s with %s. %s", t->list->pair[0], t->list->pair[1],
                t->list->no_gpu_reason);
    GA_TRY(try_device(t, t->list->pair[0]));
    return try_device(t, t->list->pair[1]);
}

ga_status ga_sweep_find_series(ga_session *session, const ga_observer *observer,
                               ga_sweep_store *store, ga_error *error)
{
    trial t = {session, observer, store, .error = error};
    ga_status status = GA_OK;
    for (size_t i = 0; i < store->dtype_count && status == GA_OK; i++) {
        t.dtype = store->dtypes[i];
        t.job = NULL;
        const ga_sweep_case instance = {ga_sweep_trial_size(store, t.dtype), t.dtype};
        status = ga_family_job(&store->family, instance, observer, &t.job, error);
        if (status == GA_OK)
            status = try_devices(&t);
        ga_job_free(t.job);
    }
    ga_device_list_free(t.list);
    return status;
}
