/* The client's shared matrices that this worker has mapped. Mapping and pinning are slow, so both
 * last until the client frees the matrix. */
#ifndef GA_RUNTIME_MAPPINGS_H
#define GA_RUNTIME_MAPPINGS_H

#include "platform/channel.h"
#include "platform/memory.h"
#include "runtime/backend.h"

typedef struct ga_mapping {
    ga_shared shared; /* `data` is NULL in a free entry */
    int64_t first_job, last_job;
    bool is_pinned, cannot_pin;
} ga_mapping;

typedef struct ga_mappings {
    const ga_backend *backend;
    ga_context *context;
    int64_t job; /* counts the jobs */
    ga_mapping entries[2 * GA_MAX_HANDLES];
} ga_mappings;

/* Takes over `handle`. */
ga_status ga_mappings_open(ga_mappings *mappings, int handle, size_t bytes, void **cells,
                           ga_error *error);
/* Pins the current job's matrices: all, or those that an earlier job used too, since pinning costs
 * more than one staged transfer. True if all of them are pinned then. */
bool ga_mappings_pin(ga_mappings *mappings, bool all);
bool ga_mappings_is_new(const ga_mappings *mappings, const void *cells);
/* Drops those that the client has freed, or all. */
void ga_mappings_sweep(ga_mappings *mappings, bool all);

#endif
