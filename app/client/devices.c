#include "client/session.h"
#include "core/error.h"

#include <stdlib.h>

/* The list and all that it points to, in one allocation. */
typedef struct listing {
    ga_device_list list;
    ga_device *pointers[GA_MAX_DEVICES + 1];
    ga_device devices[GA_MAX_DEVICES + 1];
    ga_error no_gpu;
} listing;

static ga_status add_devices(ga_session *session, const char *id, int most,
                             const ga_observer *observer, listing *all, ga_error *error)
{
    ga_link *link = NULL;
    GA_TRY(ga_session_link(session, id, &link, error));
    GA_TRY(ga_link_connect(link, observer, error));
    ga_print(link->stage, sizeof link->stage, "Looking for devices");
    ga_frame_begin(&link->frame, GA_FRAME_DEVICES);
    GA_TRY(ga_link_check(link, ga_frame_send(&link->frame, &link->channel), error));
    GA_TRY(ga_link_await(link, GA_FRAME_DEVICES, error));
    const size_t first = all->list.count;
    const size_t end = first + (size_t)ga_field_integer(&link->frame, 0, 1, most);
    for (size_t i = first; i < end; i++) {
        all->pointers[i] = &all->devices[i];
        ga_message_device(&link->frame, &all->devices[i]);
    }
    GA_TRY(ga_link_check_frame(link, error));
    all->list.count = end;
    return GA_OK;
}

ga_status ga_devices(ga_session *session, const ga_observer *observer, ga_device_list **list,
                     ga_error *error)
{
    *list = NULL;
    listing *all = calloc(1, sizeof *all);
    if (!all)
        return ga_fail_memory(error, sizeof *all);
    ga_session_warm_up(session, NULL);
    ga_status status = add_devices(session, "cpu", 1, observer, all, error);
    if (status == GA_OK &&
        add_devices(session, "cuda:0", GA_MAX_DEVICES, observer, all, &all->no_gpu) == GA_CANCELLED)
        status = ga_fail_cancelled(error);
    if (status != GA_OK) {
        free(all);
        return status;
    }
    const bool has_gpu = all->list.count > 1;
    all->list.devices = all->pointers;
    all->list.no_gpu_reason = has_gpu ? NULL : all->no_gpu.message;
    all->list.preferred = all->devices[has_gpu ? 1 : 0].id;
    all->list.pair[0] = "cpu";
    all->list.pair[1] = has_gpu ? all->list.preferred : "cpu@naive";
    ga_print(session->preferred, sizeof session->preferred, "%s", all->list.preferred);
    *list = &all->list;
    return GA_OK;
}

void ga_device_list_free(ga_device_list *list)
{
    free(list);
}
