#ifndef GA_DEVICES_SESSION_H
#define GA_DEVICES_SESSION_H

#include "devices/link.h"

struct ga_session {
    ga_link *links;
    char preferred[128]; /* empty until the devices have been listed */
    ga_route route;      /* its texts are NULL, or the next two */
    char worker[GA_ROUTE_SIZE], launcher[GA_ROUTE_SIZE];
};

/* The link to a device, made on first use. A variant is ignored. */
ga_status ga_session_link(ga_session *session, const char *device, ga_link **link, ga_error *error);
bool ga_session_is_connected(const ga_session *session, const char *id);
ga_status ga_session_compiler_link(ga_session *session, ga_link **link, ga_error *error);
/* A route's texts, checked. One that is NULL leaves its array as it is. */
ga_status ga_route_copy(const ga_route *route, char worker[GA_ROUTE_SIZE],
                        char launcher[GA_ROUTE_SIZE], ga_error *error);

#endif
