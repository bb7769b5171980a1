/* Which checks are made, and in what order. */
#include "doctor/doctor.h"

#include "core/format.h"
#include "devices/session.h"
#include "platform/system.h"

#include <string.h>

static ga_status describe_cpu(ga_check_up *e, const ga_device *d)
{
    return ga_add_symptom(e, "Worker", GA_HEALTH_GOOD, NULL, "%s, %s; %s.", d->name,
                          ga_count_text(d->threads, "thread"), d->blas);
}

/* The worker lists a GPU only once it has found that the build has code for it. */
static ga_status describe_gpu(ga_check_up *e, const ga_device *d)
{
    GA_TRY(ga_add_symptom(e, "Toolkit", GA_HEALTH_GOOD, NULL,
                          "The CUDA worker starts, with the runtime of CUDA %s.",
                          d->runtime_version));
    GA_TRY(ga_add_symptom(e, "Driver", GA_HEALTH_GOOD, NULL,
                          "It supports CUDA %s, and finds the %s with %s of %s free.",
                          d->driver_version, d->name, ga_bytes_text(d->memory_free),
                          ga_bytes_text(d->memory_total)));
    return ga_add_symptom(e, "Architecture", GA_HEALTH_GOOD, NULL,
                          "This build has code for compute capability %d.%d.", d->capability_major,
                          d->capability_minor);
}

static ga_status describe(ga_check_up *e)
{
    ga_device_list *list = NULL;
    ga_error fault;
    if (ga_device_find(e->session, e->device, e->observer, &list, &fault) != GA_OK)
        return ga_diagnose(e, &fault);
    const ga_device *device = list->devices[0];
    const ga_status status = (device->is_gpu ? describe_gpu : describe_cpu)(e, device);
    ga_device_list_free(list);
    return status;
}

/* Of a worker that runs elsewhere, only its words can be had. Without a GPU, the compiler is all of
 * the toolkit that can be tried. */
static ga_status examine_unreachable(ga_check_up *e, bool is_asked_for, const ga_error *fault)
{
    if (e->is_streamed)
        return ga_diagnose(e, fault);
    const bool is_cuda = strcmp(e->device, "cpu") != 0;
    const bool is_expected = is_asked_for || !is_cuda || ga_system_has_nvidia_card();
    e->failure = is_expected ? GA_HEALTH_FAILED : GA_HEALTH_ABSENT;
    bool is_whole = true;
    GA_TRY(
        ga_inspect_worker(e, is_cuda ? "cuda" : "cpu", is_cuda ? "Toolkit" : "Worker", &is_whole));
    if (!is_whole)
        return GA_OK;
    const bool has_started = is_cuda && fault->status == GA_NO_DEVICE;
    if (has_started) {
        GA_TRY(ga_add_symptom(e, "Toolkit", GA_HEALTH_GOOD, NULL, "The CUDA worker starts."));
        GA_TRY(ga_try_compiler(e, NULL));
    }
    if (!ga_is_without_driver(fault)) /* a driver is a sign of a card */
        e->failure = GA_HEALTH_FAILED;
    return ga_diagnose(e, fault);
}

static ga_status examine(ga_check_up *e, const char *device, bool is_asked_for)
{
    ga_link *link = NULL;
    GA_TRY(ga_session_link(e->session, device, &link, e->error));
    GA_PRINT(e->device, "%s", link->id);
    e->is_streamed = link->is_streamed;
    e->failure = GA_HEALTH_FAILED;
    ga_error fault;
    const ga_status contact = ga_try_device(e, &fault);
    if (contact == GA_CANCELLED)
        return ga_fail_cancelled(e->error);
    if (contact != GA_OK)
        return examine_unreachable(e, is_asked_for, &fault);
    GA_TRY(describe(e));
    if (e->is_gpu)
        GA_TRY(ga_try_compiler(e, e->device));
    GA_TRY(ga_exercise(e));
    return e->is_gpu || e->is_streamed ? ga_measure_transfers(e) : GA_OK;
}

/* Any other failure to list the devices shows again when they are tried. */
static ga_status examine_this_computer(ga_check_up *e)
{
    GA_TRY(examine(e, "cpu", false));
    GA_TRY(ga_try_mat_worker(e));
    ga_device_list *list = NULL;
    if (ga_devices(e->session, e->observer, &list, NULL) == GA_CANCELLED)
        return ga_fail_cancelled(e->error);
    ga_status status = !list || list->no_gpu_reason ? examine(e, "cuda:0", false) : GA_OK;
    for (size_t i = 1; list && i < list->count && status == GA_OK; i++)
        if (!list->devices[i]->host[0])
            status = examine(e, list->devices[i]->id, false);
    ga_device_list_free(list);
    return status;
}

ga_status ga_doctor(ga_session *session, const char *device, const ga_observer *observer,
                    ga_checkup **checkup, ga_error *error)
{
    GA_TRY(ga_allocate(*checkup, 1, error));
    ga_relay quiet;
    ga_check_up e = {session, ga_relay_start(&quiet, observer, GA_NO_NOTES), *checkup,
                     .error = error};
    const ga_status status = device ? examine(&e, device, true) : examine_this_computer(&e);
    if (status == GA_OK) {
        ga_sum_up(*checkup, device != NULL);
    } else {
        ga_checkup_free(*checkup);
        *checkup = NULL;
    }
    return status;
}
