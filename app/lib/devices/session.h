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

/* run.c */
/* Runs a job on a worker, and times it. */
ga_status ga_link_compute(ga_link *link, const ga_job *job, const ga_settings *settings,
                          const ga_observer *observer, ga_run_record **record, ga_error *error);
/* ga_run, optionally with buffers poisoned first. */
ga_status ga_session_run(ga_session *session, const ga_job *job, const ga_run_options *options,
                         bool poison, const ga_observer *observer, ga_run_record **record,
                         ga_error *error);

/* oracle.c: judges the two runs that `comparison` has. `given` is as in ga_oracle. */
ga_status ga_session_verify(ga_session *session, const ga_job *job, const ga_matrix *given,
                            const ga_observer *observer, ga_comparison *comparison,
                            ga_error *error);
/* The same, with a verdict that is about the second run alone. */
ga_status ga_session_verify_second(ga_session *session, const ga_job *job,
                                   const ga_observer *observer, ga_comparison *comparison,
                                   ga_error *error);

#endif
