/* A job's matrices on the worker's side: taking them in, keeping them, and sending them back. */
#ifndef GA_RUNTIME_CARGO_H
#define GA_RUNTIME_CARGO_H

#include "runtime/mappings.h"
#include "wire/messages.h"

typedef struct ga_cargo {
    const ga_channel *channel;
    ga_mappings *mappings;
    ga_matrix *slots[GA_SLOTS];

    /* The current job's leaves, then its outputs */
    int32_t count, first_output;
    void **cells;
    struct ga_parcel *parcels;
} ga_cargo;

/* Reads the rest of `frame`, which holds `request`, and the cells that follow it. */
ga_status ga_cargo_receive(ga_cargo *cargo, ga_frame *frame, const ga_request *request,
                           const ga_graph *graph, ga_error *error);
bool ga_cargo_send_outputs(const ga_cargo *cargo);
void ga_cargo_end_job(ga_cargo *cargo); /* also after a failure */

#endif
