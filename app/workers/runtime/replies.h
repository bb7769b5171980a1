/* Sending what a script has made, as wire/scripts.h describes. */
#ifndef GA_RUNTIME_REPLIES_H
#define GA_RUNTIME_REPLIES_H

#include "runtime/mappings.h"
#include "wire/messages.h"

typedef struct ga_replies {
    const ga_channel *channel;
    ga_frame *in, *out;
    ga_mappings *mappings; /* NULL if no memory is shared with the client */
} ga_replies;

/* A matrix on its way: open it, fill its cells, and close it. Several may be open. */
typedef struct ga_reply {
    ga_value_header header; /* with labels of its own */
    void *cells;
    bool is_shared;
} ga_reply;

ga_status ga_reply_open(const ga_replies *replies, ga_value_header header, ga_reply *reply,
                        ga_error *error);
/* Sends it if `status` is GA_OK, and returns the outcome. It may be all zeros. */
ga_status ga_reply_close(const ga_replies *replies, ga_reply *reply, ga_status status,
                         ga_error *error);
ga_status ga_reply_graph(const ga_replies *replies, const ga_graph *graph, ga_moment at,
                         ga_error *error);
ga_status ga_reply_trail(const ga_replies *replies, const ga_script_trail *trail,
                         const ga_run_record *record, ga_error *error);

/* A script with all that a worker has been told about it. */
typedef struct ga_script_job {
    const ga_script *script;
    const ga_graph *inputs;
    void *const *cells; /* of those */
    const ga_settings *settings;
    const ga_replies *replies;
    const ga_observer *observer;
    ga_error *error;
} ga_script_job;

#endif
