/* Which checks are made, and in what order. */
#include "doctor/doctor.h"

#include "platform/system.h"

#include <stdlib.h>
#include <string.h>

static bool forward_progress(void *observer, const char *stage, double fraction)
{
    return ga_progress(observer, stage, fraction);
}

static ga_status describe_cpu(ga_examination *e, const ga_device *d)
{
    return ga_add_symptom(e, "Worker", GA_HEALTH_GOOD, NULL, "%s, %d thread%s; %s.", d->name,
                          d->threads, d->threads == 1 ? "" : "s", d->blas);
}

/* The worker lists a GPU only once it has found that the build has code for it. */
static ga_status describe_gpu(ga_examination *e, const ga_device *d)
{
    char memory[2][GA_TEXT_SIZE];
    GA_TRY(ga_add_symptom(e, "Toolkit", GA_HEALTH_GOOD, NULL,
                          "The CUDA worker starts, with the runtime of CUDA %s.",
                          d->runtime_version));
    GA_TRY(ga_add_symptom(e, "Driver", GA_HEALTH_GOOD, NULL,
                          "It supports CUDA %s, and finds the %s with %s of %s free.",
                          d->driver_version, d->name,
                          ga_format_bytes((double)d->memory_free, memory[0]),
                          ga_format_bytes((double)d->memory_total, memory[1])));
    return ga_add_symptom(e, "Architecture", GA_HEALTH_GOOD, NULL,
                          "This build has code for compute capability %d.%d.", d->capability_major,
                          d->capability_minor);
}

static ga_status describe(ga_examination *e, const ga_device_list *list,
                          const ga_run_record *contact)
{
    for (size_t i = 0; list && i < list->count; i++)
        if (strcmp(list->devices[i]->id, e->device) == 0)
            return (contact->is_gpu ? describe_gpu : describe_cpu)(e, list->devices[i]);
    return ga_add_symptom(e, "Worker", GA_HEALTH_GOOD, NULL, "It answers, on the %s.",
                          contact->device_name);
}

/* Without a GPU, the compiler is all of the toolkit that can be tried. */
static ga_status examine_unreachable(ga_examination *e, bool is_asked_for, const ga_error *fault)
{
    const bool is_local = !strstr(e->device, "://");
    const bool is_cuda = strncmp(e->device, "cuda:", 5) == 0;
    const bool is_expected = is_asked_for || !is_cuda || ga_system_has_nvidia_card();
    e->failure = is_expected ? GA_HEALTH_FAILED : GA_HEALTH_ABSENT;
    bool is_whole = true;
    if (is_local)
        GA_TRY(ga_inspect_worker(e, is_cuda ? "cuda" : "cpu", is_cuda ? "Toolkit" : "Worker",
                                 &is_whole));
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

static ga_status examine_reached(ga_examination *e, const ga_device_list *list,
                                 const ga_run_record *contact)
{
    ga_print(e->device, sizeof e->device, "%s", contact->device); /* without its variant */
    GA_TRY(describe(e, list, contact));
    if (contact->is_gpu)
        GA_TRY(ga_try_compiler(e, e->device));
    GA_TRY(ga_exercise(e, contact->is_gpu));
    return contact->is_gpu ? ga_measure_transfers(e) : GA_OK;
}

static ga_status examine(ga_examination *e, const ga_device_list *list, const char *device,
                         bool is_asked_for)
{
    ga_print(e->device, sizeof e->device, "%s", device);
    e->failure = GA_HEALTH_FAILED;
    ga_run_record *contact = NULL;
    ga_error fault;
    GA_TRY(ga_make_contact(e, &contact, &fault));
    const ga_status status =
        contact ? examine_reached(e, list, contact) : examine_unreachable(e, is_asked_for, &fault);
    ga_run_record_free(contact);
    return status;
}

static ga_status examine_all(ga_examination *e, const ga_device_list *list)
{
    GA_TRY(examine(e, list, "cpu", false));
    GA_TRY(ga_try_mat_worker(e));
    if (!list || list->no_gpu_reason)
        GA_TRY(examine(e, list, "cuda:0", false));
    for (size_t i = 1; list && i < list->count; i++)
        GA_TRY(examine(e, list, list->devices[i]->id, false));
    return GA_OK;
}

ga_status ga_doctor(ga_session *session, const char *device, const ga_observer *observer,
                    ga_checkup **checkup, ga_error *error)
{
    *checkup = calloc(1, sizeof **checkup);
    if (!*checkup)
        return ga_fail_memory(error, sizeof **checkup);
    ga_examination e = {
        session, {forward_progress, NULL, (void *)observer}, *checkup, .error = error};
    /* Any other failure to list the devices shows again when they are tried. */
    ga_device_list *list = NULL;
    ga_status status = ga_devices(session, &e.observer, &list, NULL) == GA_CANCELLED
                           ? ga_fail_cancelled(error)
                           : GA_OK;
    if (status == GA_OK)
        status = device ? examine(&e, list, device, true) : examine_all(&e, list);
    if (status == GA_OK) {
        ga_sum_up(*checkup, device != NULL);
    } else {
        ga_checkup_free(*checkup);
        *checkup = NULL;
    }
    ga_device_list_free(list);
    return status;
}
