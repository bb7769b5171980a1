/* Device memory for a script, whose matrices come and go. A block that is given back serves the
 * next request of its size, in this job or a later one. Work on a device runs in order, so that
 * needs no wait. Sizes are rounded up by as much as an eighth, which also lets a vector grow in
 * place. */
#ifndef GA_RUNTIME_HEAP_H
#define GA_RUNTIME_HEAP_H

#include "runtime/pool.h"

enum { GA_IDLE_BLOCKS = 512 };

typedef struct ga_heap {
    const ga_backend *backend;
    ga_context *context;
    ga_block idle[GA_IDLE_BLOCKS]; /* the oldest first */
    int32_t idle_count;
    int64_t idle_bytes, used_bytes, peak_bytes;
    int64_t limit; /* of the used bytes; 0 for none */
    bool poisons;  /* the blocks that it gets from the device */
} ga_heap;

ga_status ga_heap_take(ga_heap *heap, int64_t bytes, ga_block *block, ga_error *error);
void ga_heap_give(ga_heap *heap, ga_block block);
void ga_heap_clear(ga_heap *heap); /* of its idle blocks */

#endif
