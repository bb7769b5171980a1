#include "runtime/pool.h"

#include <stdlib.h>
#include <string.h>

static void *take(ga_pool *pool, int64_t bytes)
{
    for (int32_t i = pool->count - 1; i >= 0; i--) {
        if (pool->blocks[i].bytes == bytes) {
            void *data = pool->blocks[i].data;
            pool->blocks[i] = pool->blocks[--pool->count];
            return data;
        }
    }
    return NULL;
}

ga_status ga_pool_reserve(ga_pool *pool, ga_block *blocks, int32_t count, ga_error *error)
{
    ga_block *kept = calloc((size_t)count + 1, sizeof *kept);
    if (!kept)
        return ga_fail_memory(error, (size_t)count * sizeof *kept);
    for (int32_t i = count - 1; i >= 0; i--)
        blocks[i].data = take(pool, blocks[i].bytes);
    ga_pool_clear(pool);
    pool->blocks = kept;

    double needed = 0;
    bool is_complete = true;
    for (int32_t i = 0; i < count; i++) {
        needed += (double)blocks[i].bytes;
        if (!blocks[i].data && blocks[i].bytes > 0 && is_complete) {
            blocks[i].data = pool->backend->allocate(pool->context, blocks[i].bytes);
            is_complete = blocks[i].data != NULL;
        }
        if (blocks[i].data)
            kept[pool->count++] = blocks[i];
    }
    if (is_complete)
        return GA_OK;
    ga_pool_clear(pool);
    char text[GA_TEXT_SIZE];
    return ga_fail(error, GA_NO_MEMORY, "The device could not allocate the %s that the job needs.",
                   ga_format_bytes(needed, text));
}

int64_t ga_pool_bytes(const ga_pool *pool)
{
    int64_t bytes = 0;
    for (int32_t i = 0; i < pool->count; i++)
        bytes += pool->blocks[i].bytes;
    return bytes;
}

void ga_pool_clear(ga_pool *pool)
{
    for (int32_t i = 0; i < pool->count; i++)
        pool->backend->release(pool->context, pool->blocks[i].data, pool->blocks[i].bytes);
    free(pool->blocks);
    pool->blocks = NULL;
    pool->count = 0;
}
