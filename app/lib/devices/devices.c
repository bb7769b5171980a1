#include "core/error.h"
#include "devices/session.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_LISTED = 1 + GA_MAX_DEVICES + GA_MOST_SAVED };

/* The list and all that it points to, in one allocation. */
typedef struct listing {
    ga_device_list list;
    ga_device *pointers[MOST_LISTED];
    ga_device devices[MOST_LISTED];
    ga_device saved[GA_MOST_SAVED];
    ga_error no_gpu;
} listing;

static ga_status create_listing(listing **all, ga_error *error)
{
    GA_TRY(ga_allocate(*all, 1, error));
    (*all)->list.devices = (*all)->pointers;
    (*all)->list.pair[0] = "cpu";
    for (size_t i = 0; i < MOST_LISTED; i++)
        (*all)->pointers[i] = &(*all)->devices[i];
    return GA_OK;
}

/* Adds all that the link's worker sees. */
static ga_status add_devices(ga_link *link, int most, const ga_observer *observer, listing *all,
                             ga_error *error)
{
    GA_TRY(ga_link_connect(link, observer, error));
    GA_PRINT(link->stage, "Looking for devices");
    ga_frame_begin(&link->frame, GA_FRAME_DEVICES);
    GA_TRY(ga_link_check(link, ga_frame_send(&link->frame, &link->channel), error));
    GA_TRY(ga_link_await(link, GA_FRAME_DEVICES, error));
    const size_t first = all->list.count;
    const size_t end = first + (size_t)ga_field_integer(&link->frame, 0, 1, most);
    for (size_t i = first; i < end; i++)
        ga_message_device(&link->frame, &all->devices[i]);
    GA_TRY(ga_link_check_frame(link, error));
    all->list.count = end;
    return GA_OK;
}

/* One that is saved with a launcher is not asked, since that may mean a wait in a queue. */
static ga_status add_local_gpus(ga_session *session, const ga_observer *observer, listing *all)
{
    ga_link *link = NULL;
    GA_TRY(ga_session_link(session, "cuda:0", &link, &all->no_gpu));
    if (link->is_streamed && !session->route.launcher)
        return GA_OK;
    return add_devices(link, GA_MAX_DEVICES, observer, all, &all->no_gpu);
}

static void add_saved(const ga_session *session, const ga_observer *observer, listing *all)
{
    size_t count = 0;
    ga_error fault;
    if (ga_saved_devices_read(all->saved, &count, &fault) != GA_OK)
        ga_note(observer, "%s", fault.message);
    for (const ga_device *saved = all->saved; saved < all->saved + count; saved++) {
        size_t place = 0;
        while (place < all->list.count && strcmp(all->devices[place].id, saved->id) != 0)
            place++;
        if (place == 0) /* the local CPU takes no route */
            continue;
        all->devices[place] = *saved;
        all->devices[place].is_connected = ga_session_is_connected(session, saved->id);
        all->list.count += place == all->list.count;
    }
}

/* Data goes to another machine only when the user names it. */
static void choose_defaults(listing *all)
{
    ga_device_list *list = &all->list;
    const ga_device *gpu = NULL;
    for (size_t i = 0; i < list->count && !gpu; i++)
        gpu = all->devices[i].is_gpu && !all->devices[i].host[0] ? &all->devices[i] : NULL;
    list->no_gpu_reason = gpu ? NULL : all->no_gpu.message;
    list->preferred = gpu ? gpu->id : "cpu";
    list->pair[1] = gpu ? gpu->id : "cpu@naive";
}

static ga_status list_all(ga_session *session, const ga_observer *observer, listing *all,
                          ga_error *error)
{
    ga_link *cpu = NULL;
    ga_session_warm_up(session, NULL);
    GA_TRY(ga_session_link(session, "cpu", &cpu, error));
    GA_TRY(add_devices(cpu, 1, observer, all, error));
    if (add_local_gpus(session, observer, all) == GA_CANCELLED)
        return ga_fail_cancelled(error);
    add_saved(session, observer, all);
    choose_defaults(all);
    GA_PRINT(session->preferred, "%s", all->list.preferred);
    return GA_OK;
}

static ga_status hand_over(listing *all, ga_status status, ga_device_list **list)
{
    *list = status == GA_OK ? &all->list : NULL;
    if (status != GA_OK)
        free(all);
    return status;
}

ga_status ga_devices(ga_session *session, const ga_observer *observer, ga_device_list **list,
                     ga_error *error)
{
    listing *all = NULL;
    *list = NULL;
    GA_TRY(create_listing(&all, error));
    return hand_over(all, list_all(session, observer, all, error), list);
}

static ga_status list_one(ga_link *link, const ga_observer *observer, listing *all, ga_error *error)
{
    const ga_address *address = &link->address;
    GA_TRY(add_devices(link, GA_MAX_DEVICES, observer, all, error));
    const char *slash = strrchr(address->id, '/');
    const char *own_id = slash ? slash + 1 : address->id;
    size_t index = 0;
    while (index < all->list.count && strcmp(all->devices[index].id, own_id) != 0)
        index++;
    if (index == all->list.count)
        return ga_fail(error, GA_NO_DEVICE, "There is no %s: the last usable device there is %s.",
                       address->id, all->devices[index - 1].id);
    ga_device *device = all->pointers[0] = &all->devices[index];
    memcpy(device->id, address->id, sizeof device->id);
    memcpy(device->host, address->host, sizeof device->host);
    memcpy(device->worker, link->stream.worker, sizeof device->worker);
    memcpy(device->launcher, link->stream.launcher, sizeof device->launcher);
    all->list.count = 1;
    all->list.preferred = all->list.pair[1] = device->id;
    return GA_OK;
}

ga_status ga_device_find(ga_session *session, const char *device, const ga_observer *observer,
                         ga_device_list **list, ga_error *error)
{
    ga_link *link = NULL;
    listing *all = NULL;
    *list = NULL;
    GA_TRY(ga_session_link(session, device ? device : "", &link, error));
    GA_TRY(create_listing(&all, error));
    return hand_over(all, list_one(link, observer, all, error), list);
}

void ga_device_list_free(ga_device_list *list)
{
    free(list);
}

ga_status ga_device_add(ga_session *session, const char *device, const ga_route *route,
                        const ga_observer *observer, ga_error *error)
{
    ga_route known = GA_ROUTE_INIT;
    ga_device saved = {0};
    ga_link *link = NULL;
    ga_options_copy(&known, route);
    GA_TRY(ga_session_link(session, device ? device : "", &link, error));
    GA_TRY(ga_saved_device_find(link->id, &saved, error));
    GA_TRY(ga_route_copy(&known, saved.worker, saved.launcher, error));
    if (strcmp(link->id, "cpu") == 0 || (!link->address.host[0] && !saved.launcher[0]))
        return ga_fail(error, GA_BAD_INPUT,
                       "Only a remote device, or a GPU behind a launcher, needs to be added.");
    ga_link_route(link, saved.worker, saved.launcher, known.may_prompt);
    ga_device_list *list = NULL;
    ga_status status = ga_device_find(session, device, observer, &list, error);
    if (status == GA_OK)
        status = ga_saved_device_write(link->id, list->devices[0], error);
    ga_device_list_free(list);
    link->has_route = false;
    session->preferred[0] = '\0';
    return status;
}

ga_status ga_device_remove(ga_session *session, const char *device, ga_error *error)
{
    ga_address address;
    GA_TRY(ga_address_parse(device ? device : "", &address, error));
    GA_TRY(ga_saved_device_write(address.id, NULL, error));
    ga_session_disconnect(session, address.id);
    session->preferred[0] = '\0';
    return GA_OK;
}
