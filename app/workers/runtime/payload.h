/* A job's matrices on the worker's side: taking them in, keeping them, and sending them back. */
#ifndef GA_RUNTIME_PAYLOAD_H
#define GA_RUNTIME_PAYLOAD_H

#include "runtime/mappings.h"
#include "wire/messages.h"

typedef struct ga_payload {
    const ga_channel *channel;
    ga_mappings *mappings;
    ga_matrix *slots[GA_SLOTS];

    /* The current job's leaves, then its outputs */
    int32_t count, first_output;
    void **cells;
    struct ga_payload_item *items;
} ga_payload;

/* Reads the rest of `frame`, which holds `request`, and the cells that follow it. */
ga_status ga_payload_receive(ga_payload *payload, ga_frame *frame, const ga_worker_request *request,
                             const ga_graph *graph, ga_error *error);
ga_status ga_payload_receive_for_launch(ga_payload *payload, ga_frame *frame,
                                        const ga_user_launch *launch, ga_error *error);
bool ga_payload_send_outputs(const ga_payload *payload);
void ga_payload_end_job(ga_payload *payload); /* also after a failure */

#endif
