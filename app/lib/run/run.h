/* Running a job on a worker. */
#ifndef GA_RUN_RUN_H
#define GA_RUN_RUN_H

#include "devices/link.h"
#include "devices/session.h"
#include "run/job.h"

/* Runs a job on a worker, and times it. */
ga_status ga_link_compute(ga_link *link, const ga_job *job, const ga_settings *settings,
                          const ga_observer *observer, ga_run_record **record, ga_error *error);
/* ga_run, optionally with buffers poisoned first. */
ga_status ga_session_run(ga_session *session, const ga_job *job, const ga_run_options *options,
                         bool poison, const ga_observer *observer, ga_run_record **record,
                         ga_error *error);

/* exchange.c: one job's round trip to a worker. */
typedef struct ga_exchange {
    ga_link *link;
    const ga_job *job;
    ga_matrix *const *outputs; /* just the result, for a worker at the end of a stream */
    int output_count;
    ga_matrix_transfer *transfers; /* of the leaves, then of the outputs */
    int64_t kept_slots;
} ga_exchange;

/* Decides how each matrix travels. The first four fields are the caller's to fill. */
ga_status ga_exchange_open(ga_exchange *exchange, ga_error *error);
/* Sends the job and waits until the outputs are filled. It can be repeated. */
ga_status ga_exchange_run(ga_exchange *exchange, const ga_settings *settings, ga_run_record *record,
                          ga_error *error);
void ga_exchange_close(ga_exchange *exchange);

#endif
