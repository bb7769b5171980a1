/* Running a job on a worker. */
#ifndef GA_RUN_RUN_H
#define GA_RUN_RUN_H

#include "devices/link.h"
#include "devices/session.h"
#include "run/job.h"

/* Runs a job on a worker, and times it. */
ga_status ga_link_compute(ga_link *link, const ga_job *job, const ga_settings *settings,
                          const ga_observer *observer, ga_run_record **record, ga_error *error);
ga_status ga_choose_device(ga_session *session, const ga_run_options *options,
                           const ga_observer *observer, ga_link **link, ga_settings *settings,
                           ga_error *error);
/* ga_run, optionally with buffers poisoned first. */
ga_status ga_session_run(ga_session *session, const ga_job *job, const ga_run_options *options,
                         bool poison, const ga_observer *observer, ga_run_record **record,
                         ga_error *error);

/* exchange.c: one job's round trip to a worker. */
typedef struct ga_exchange {
    ga_link *link;
    const ga_job *job; /* NULL for a user's code, with the last three fields */
    ga_matrix *const *outputs;
    int output_count;
    ga_matrix_transfer *transfers; /* of the leaves, then of the outputs */
    int64_t kept_slots;
    double working_ms; /* the worker's, in the latest round trip */
    ga_user_launch *launch;
    ga_matrix *const *inputs;
    int32_t input_count;
} ga_exchange;

/* Decides how each matrix travels. The first four fields are the caller's to fill. */
ga_status ga_exchange_open(ga_exchange *exchange, ga_error *error);
/* Sends the job and waits until the outputs are filled. It can be repeated. */
ga_status ga_exchange_run(ga_exchange *exchange, const ga_settings *settings, ga_run_record *record,
                          ga_error *error);
void ga_exchange_close(ga_exchange *exchange);

/* A matrix for a result. One that nobody holds any more is used again. */
ga_status ga_take_result(ga_link *link, ga_shape shape, bool poison, ga_matrix **result,
                         ga_error *error);

/* script_reply.c: all that a worker has sent about a script. */
typedef struct ga_sent_graph {
    ga_graph graph;
    ga_moment at;
} ga_sent_graph;

typedef struct ga_script_reply {
    ga_run_variable *values; /* by their numbers; one that was not sent has no matrix */
    int32_t value_count, graph_count;
    ga_sent_graph *graphs;
    ga_script_trail trail;
} ga_script_reply;

/* `record` gets the times and the lines. Free the reply whatever the outcome. */
ga_status ga_ask_script(ga_link *link, const ga_job *job, const ga_settings *settings,
                        ga_run_record *record, ga_script_reply *reply, ga_error *error);
void ga_script_reply_free(ga_script_reply *reply);
/* Runs a script, and gives the record its variables, its path and what it printed. */
ga_status ga_run_script(ga_link *link, const ga_job *job, const ga_settings *settings,
                        ga_run_record *record, ga_error *error);

/* record.c. A copy without matrices keeps its variables' names. */
ga_status ga_record_copy(const ga_run_record *record, bool with_matrices, ga_run_record **copy,
                         ga_error *error);
/* Leaves `*copy` NULL for no items. */
ga_status ga_copy_items(void *copy, const void *items, size_t bytes, ga_error *error);

/* Gives the results of a job on a picture its `photo_bits`, if they are of a picture's size. */
void ga_mark_photos(const ga_job *job, ga_run_record *record);

#endif
