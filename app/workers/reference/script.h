/* The reference of a script: an executor whose matrices keep their allowances and replicas from one
 * segment to the next. */
#ifndef GA_REFERENCE_SCRIPT_H
#define GA_REFERENCE_SCRIPT_H

#include "reference/ledger.h"
#include "reference/reference.h"
#include "runtime/replies.h"

typedef struct ga_exact_array {
    ga_shape shape;
    int64_t capacity; /* in cells */
    /* It has `cells`, of its own type, while they have no error at all, and else a table. */
    void *cells;
    ga_table table;
    ga_loss loss; /* its `lost_at` is a step, as in ga_facts */
    int64_t lost_pass;
    ga_known_structure structure;
} ga_exact_array;

typedef struct ga_exact_run {
    const ga_script_job *job;
    const ga_query *query;
    ga_facts facts;
    ga_ledger ledger;
    uint64_t segments;
    ga_graph summary; /* a segment with each step that has run, for the client's tests of causes */
    uint8_t is_summarised[GA_MAX_EXPRESSION_BYTES + 1]; /* by the step's first byte */
} ga_exact_run;

/* script_segments.c */
ga_status ga_run_exact_segment(void *self, const ga_graph *segment, void *const *leaves,
                               ga_moment now, ga_error *error);
/* Opens an evaluation of a graph whose leaves are such arrays. `cells` has room for one each. */
ga_status ga_open_over_arrays(ga_exact_run *run, const ga_graph *graph, void *const *arrays,
                              void **cells, ga_evaluation *e);

#endif
