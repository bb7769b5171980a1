/* The labels along one side of a matrix. Their texts stay with the client, which numbers them from
 * 1, and the numbers are kept as runs, so that a slice of a million rows costs what one of two
 * does.
 */
#ifndef GA_EXPR_LABEL_LISTS_H
#define GA_EXPR_LABEL_LISTS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A line is a row or a column. One that has no label takes that of any line it is combined with.
 * One that has lost its label mixes several, as a sorted row does, and so never gets one. */
enum { GA_LOST_LABEL = -1, GA_NO_LABEL = 0 };
enum { GA_MOST_LABEL_RUNS = 1 << 17 /* of a side, so that both fit in a frame */ };

/* The lines from the end of the run before, up to `end`, have the numbers first, first + step, and
 * so on. Only labels have a step. */
typedef struct ga_label_run {
    int32_t end, first, step;
} ga_label_run;

/* It never changes, and NULL stands for a side without labels. Lines past its end have none. */
typedef struct ga_labels {
    struct ga_labels *next; /* in its pool */
    bool is_reached;
    int32_t count;
    ga_label_run runs[];
} ga_labels;

/* Owns the lists that are made with it. Where that would take too much time or memory, a list's
 * labels are lost. */
typedef struct ga_label_pool {
    ga_labels *lists;
    ga_labels *lost;    /* for a side of any length */
    ga_label_run *runs; /* of the list that is being made */
    int32_t count;
    bool is_full;
    int64_t work;
} ga_label_pool;

/* Positions along a side, from 0: those in `list` or, if that is NULL, first, first + step, ... */
typedef struct ga_positions {
    int64_t count, first, step;
    const int32_t *list;
} ga_positions;

static inline size_t ga_labels_bytes(int32_t runs)
{
    return sizeof(ga_labels) + (size_t)runs * sizeof(ga_label_run);
}

bool ga_label_pool_open(ga_label_pool *pool); /* false without memory; close it in any case */
void ga_label_pool_close(ga_label_pool *pool);
void ga_label_pool_sweep(ga_label_pool *pool); /* frees the lists that are not marked as reached */

/* A list is made by adding runs, and then finishing it. */
void ga_labels_add(ga_label_pool *pool, int64_t first, int64_t step, int64_t count);
const ga_labels *ga_labels_finish(ga_label_pool *pool);

/* Leaves a list that no pool owns in `*copy`, for the caller to free. False without memory. */
bool ga_labels_copy(const ga_labels *labels, ga_labels **copy);

int32_t ga_label_at(const ga_labels *labels, int64_t line);
bool ga_labels_name_any(const ga_labels *labels);
const ga_labels *ga_labels_pick(ga_label_pool *pool, const ga_labels *labels, ga_positions at);
const ga_labels *ga_labels_join(ga_label_pool *pool, const ga_labels *first, int64_t first_length,
                                const ga_labels *second, int64_t second_length);
/* Of lines that are combined in pairs. If any pair has two different labels, all are lost. */
const ga_labels *ga_labels_combine(ga_label_pool *pool, const ga_labels *a, const ga_labels *b,
                                   int64_t length);
/* Those of `fresh`, and of `old` for the lines that have none. */
const ga_labels *ga_labels_replace(ga_label_pool *pool, const ga_labels *old,
                                   const ga_labels *fresh, int64_t length);
/* The `length` lines of `labels`, with those of `part` at these positions. */
const ga_labels *ga_labels_place(ga_label_pool *pool, const ga_labels *labels, int64_t length,
                                 ga_positions at, const ga_labels *part);

#endif
