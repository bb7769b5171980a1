#ifndef GA_DEVICES_SESSION_H
#define GA_DEVICES_SESSION_H

#include "devices/link.h"

struct ga_session {
    ga_link *links;
    char preferred[128]; /* empty until the devices have been listed */
    ga_route route;      /* its texts are NULL, or the next two */
    char worker[GA_ROUTE_SIZE], launcher[GA_ROUTE_SIZE];
    void *kept; /* see kept_reference.c; may be NULL */
    void (*free_kept)(void *kept);
};

/* The link to a device, made on first use. A variant is ignored. */
ga_status ga_session_link(ga_session *session, const char *device, ga_link **link, ga_error *error);
bool ga_session_is_connected(const ga_session *session, const char *id);
ga_status ga_session_compiler_link(ga_session *session, ga_link **link, ga_error *error);
/* A route's texts, checked. One that is NULL leaves its array as it is. */
ga_status ga_route_copy(const ga_route *route, char worker[GA_ROUTE_SIZE],
                        char launcher[GA_ROUTE_SIZE], ga_error *error);

/* saved_devices.c: the devices that the user has added, in devices.json among the user's settings.
 */
enum { GA_MOST_SAVED = 64 };

/* `devices` has room for GA_MOST_SAVED. With no file, there are none. */
ga_status ga_saved_devices_read(ga_device *devices, size_t *count, ga_error *error);
/* Leaves `device` as it is if none has that id. */
ga_status ga_saved_device_find(const char *id, ga_device *device, ga_error *error);
/* Takes the place of the one with that id; NULL removes it. The others stay as they are written. */
ga_status ga_saved_device_write(const char *id, const ga_device *device, ga_error *error);

#endif
