#ifndef GA_RUN_RUN_H
#define GA_RUN_RUN_H

#include "devices/session.h"

/* Runs a job on a worker, and times it. */
ga_status ga_link_compute(ga_link *link, const ga_job *job, const ga_settings *settings,
                          const ga_observer *observer, ga_run_record **record, ga_error *error);
/* ga_run, optionally with buffers poisoned first. */
ga_status ga_session_run(ga_session *session, const ga_job *job, const ga_run_options *options,
                         bool poison, const ga_observer *observer, ga_run_record **record,
                         ga_error *error);

#endif
