#include "runtime/heap.h"

#include "core/format.h"

#include <string.h>

enum { SMALLEST_BYTES = 256, SPARE_BYTES = 64 << 20, CHECKED_BYTES = 16 << 20 };

static int64_t rounded_up(int64_t bytes)
{
    int64_t unit = SMALLEST_BYTES;
    while (16 * unit < bytes)
        unit *= 2;
    return ga_ceil_div(bytes, unit) * unit;
}

static ga_block remove_idle(ga_heap *heap, int32_t index)
{
    const ga_block block = heap->idle[index];
    memmove(&heap->idle[index], &heap->idle[index + 1],
            (size_t)(--heap->idle_count - index) * sizeof block);
    heap->idle_bytes -= block.bytes;
    return block;
}

static void release_oldest(ga_heap *heap)
{
    const ga_block block = remove_idle(heap, 0);
    heap->backend->release(heap->context, block.data, block.bytes);
}

void ga_heap_clear(ga_heap *heap)
{
    while (heap->idle_count > 0)
        release_oldest(heap);
}

/* The host grants memory that it does not have. */
static void *allocate(const ga_heap *heap, int64_t bytes)
{
    const bool is_too_much = !heap->backend->is_gpu && bytes >= CHECKED_BYTES &&
                             ga_require_memory((double)bytes, "", NULL) != GA_OK;
    return is_too_much ? NULL : heap->backend->allocate(heap->context, bytes);
}

static ga_status take_new(ga_heap *heap, ga_block *block, ga_error *error)
{
    while (heap->idle_bytes > heap->peak_bytes + SPARE_BYTES ||
           (heap->limit > 0 && heap->idle_bytes > heap->limit - heap->used_bytes - block->bytes))
        release_oldest(heap);
    if (!(block->data = allocate(heap, block->bytes))) {
        ga_heap_clear(heap);
        block->data = allocate(heap, block->bytes);
    }
    if (!block->data)
        return ga_fail(
            error, GA_NO_MEMORY,
            "The device has no room for another %s, beside the %s that the script holds.",
            ga_bytes_text(block->bytes), ga_bytes_text(heap->used_bytes));
    if (heap->poisons)
        heap->backend->poison(heap->context, block->data, block->bytes);
    return GA_OK;
}

ga_status ga_heap_take(ga_heap *heap, int64_t bytes, ga_block *block, ga_error *error)
{
    *block = (ga_block){NULL, rounded_up(bytes)};
    if (heap->limit > 0 && heap->used_bytes + block->bytes > heap->limit)
        return ga_fail(error, GA_NO_MEMORY,
                       "This needs more than its budget of %s. Scripts, masks and logical results "
                       "are not streamed in tiles.",
                       ga_bytes_text(heap->limit));
    for (int32_t i = heap->idle_count - 1; i >= 0 && !block->data; i--)
        if (heap->idle[i].bytes == block->bytes)
            *block = remove_idle(heap, i);
    if (!block->data)
        GA_TRY(take_new(heap, block, error));
    heap->used_bytes += block->bytes;
    heap->peak_bytes = ga_max(heap->peak_bytes, heap->used_bytes);
    return GA_OK;
}

void ga_heap_give(ga_heap *heap, ga_block block)
{
    if (!block.data)
        return;
    if (heap->idle_count == GA_IDLE_BLOCKS)
        release_oldest(heap);
    heap->idle[heap->idle_count++] = block;
    heap->idle_bytes += block.bytes;
    heap->used_bytes -= block.bytes;
}
