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

/* Appends `size` bytes of zeros to a list of pointers, and returns them; NULL if there is no
 * memory. `list` is the address of the list. */
static inline void *ga_list_add(void *list, size_t *count, size_t size)
{
    void **items = ga_array_grow(*(void **)list, *count, sizeof(void *));
    void *item = items ? calloc(1, size) : NULL;
    if (items)
        *(void **)list = items;
    if (item)
        items[(*count)++] = item;
    return item;
}

/* Frees a list of pointers, which may be NULL, and its items. */
static inline void ga_list_free(void *list, size_t count)
{
    for (size_t i = 0; list && i < count; i++)
        free(((void **)list)[i]);
    free(list);
}

#endif
