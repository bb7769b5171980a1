/* What a variable or a place on the machine's stack holds. */
#ifndef GA_SCRIPT_ITEM_H
#define GA_SCRIPT_ITEM_H

#include "script/code.h"

typedef enum ga_item_kind {
    GA_ITEM_NOTHING,
    GA_ITEM_MATRIX,
    GA_ITEM_BRACKETS, /* [] as written, which also deletes, or stands for a missing argument */
    GA_ITEM_COLON,
    GA_ITEM_TEXT,
    GA_ITEM_FUNCTION,
    GA_ITEM_OBJECT, /* what gpuDevice or rng returns */
    GA_ITEM_RANGES, /* in arrayfun, a range for each cell: its first value, step and last pass */
    GA_ITEM_COUNTER,
    GA_ITEM_ROW_END
} ga_item_kind;

typedef struct ga_item {
    uint8_t kind;
    bool is_logical;    /* its cells are 0 or 1, in whichever real type they were computed */
    bool is_clock;      /* it depends on toc */
    bool is_string;     /* a text in double quotes, to which + appends */
    uint8_t symmetric;  /* of an array: a bit for each dimension of a real array's transform */
    int32_t more_pages; /* than one; see pages.h */
    ga_id node;
    /* Unless this is 0, the item is node(mask), and has not been counted yet. Element-wise steps
     * can work on all the cells, and an assignment by the same mask then picks from them. */
    ga_id mask;
    union {
        const char *text;
        const ga_callee *callee;
        int64_t count; /* of passes; or the rows of an array without pages */
    };
    struct ga_object *object; /* a text, a closure's variables or the like; may be NULL */
} ga_item;

typedef struct ga_object {
    struct ga_object *next;
    int64_t visit; /* the last that reached it */
    int32_t count;
    ga_item items[]; /* or the text */
} ga_object;

#endif
