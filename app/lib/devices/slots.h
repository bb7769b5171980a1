/* What a worker at the end of a stream keeps from job to job, so that an unchanged input is sent
 * once. Inputs are known by their content: one that is converted or generated afresh counts too. */
#ifndef GA_DEVICES_SLOTS_H
#define GA_DEVICES_SLOTS_H

#include "wire/messages.h"

typedef struct ga_slot {
    uint64_t digest[2]; /* 0 for a result's */
    size_t bytes;       /* 0 in an empty slot */
    int64_t last_job;
} ga_slot;

/* All zero for a new worker, but for `budget`. */
typedef struct ga_slots {
    ga_slot items[GA_SLOTS];
    int64_t budget; /* bytes, which the current job's own matrices may exceed */
    int64_t job;
} ga_slots;

/* Decides how each of `count` inputs travels, and then the result, if any; `transfers` start as
 * GA_BY_COPY. Returns a bit for each slot whose content the worker must keep. */
int64_t ga_slots_assign(ga_slots *slots, ga_matrix *const *inputs, int32_t count,
                        const ga_matrix *result, ga_matrix_transfer *transfers);

#endif
