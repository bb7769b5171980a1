/* Device memory, kept from one job to the next. Every block is an allocation of its own and of the
 * exact size, so that memory checkers see an overrun. */
#ifndef GA_RUNTIME_POOL_H
#define GA_RUNTIME_POOL_H

#include "runtime/backend.h"

typedef struct ga_block {
    void *data;
    int64_t bytes;
} ga_block;

typedef struct ga_pool {
    const ga_backend *backend;
    ga_context *context;
    ga_block *blocks;
    int32_t count;
} ga_pool;

/* Gives each block its `data`, and frees what the pool held besides. */
ga_status ga_pool_reserve(ga_pool *pool, ga_block *blocks, int32_t count, ga_error *error);
int64_t ga_pool_bytes(const ga_pool *pool);
void ga_pool_clear(ga_pool *pool);

#endif
