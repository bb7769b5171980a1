#ifndef GA_CORE_ARRAY_H
#define GA_CORE_ARRAY_H

#include <stddef.h>
#include <stdlib.h>

/* Makes room for one more item in an array that holds `count` and has only ever grown through this
 * function: the capacity is the next power of two. NULL leaves `items` as it was. */
static inline void *ga_array_grow(void *items, size_t count, size_t item_size)
{
    if (items && (count & (count - 1)) != 0)
        return items;
    return realloc(items, (count ? 2 * count : 1) * item_size);
}

#endif
