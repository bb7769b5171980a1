/* The reference: the graph evaluated in higher precision, with an allowance for how far correct
 * arithmetic in the graph's own types can stray from it. It works from the graph, not the plan, and
 * shares no arithmetic with the backends.
 *
 * Each step has an analytic model of what it adds to the error. Through a few element-wise steps
 * the allowance travels as a bound. A step that mixes cells would multiply such a bound, so there
 * the inherited error is measured instead, on the replicas of cell.h.
 *
 * Element-wise and rearranging nodes are evaluated on demand, a line of cells at a time. The others
 * are computed whole into tables. */
#ifndef GA_REFERENCE_REFERENCE_H
#define GA_REFERENCE_REFERENCE_H

#include "core/dtype.h"
#include "core/error.h"
#include "expr/query.h"
#include "reference/table.h"

#include <stdatomic.h>

ga_status ga_reference_compute(const ga_graph *graph, const ga_query *query, void *const *leaves,
                               void *const *outputs, const ga_observer *observer, ga_error *error);
struct ga_script_job;
ga_status ga_reference_script(const struct ga_script_job *job);

/* A structure and, for GA_PLACES, the cells of GA_REFERENCE_RANKS, which it owns. */
typedef struct ga_known_structure {
    ga_structure of_cells;
    int64_t lines, length;
    int32_t (*ranks)[2];
} ga_known_structure;

/* How a node is evaluated, and what is kept of it. */
typedef struct ga_state {
    bool is_exact;       /* it only rearranges inputs */
    bool is_stored;      /* in `table`, when its turn has come */
    bool gives_replicas; /* a later step needs them */
    bool is_measured;    /* it is element-wise, and replicas may narrow its bound */
    bool feeds_integer, feeds_jump;
    bool is_inherited; /* a leaf whose table an earlier segment of a script has left */
    ga_dtype half;     /* that its result may be rounded to; else GA_DTYPE_AUTO. See halves.h. */
    int32_t last_use;  /* after this node has been stored, it is read no more */
    double known_multiple, measured_multiple; /* see cell.h */
    ga_table table;
    ga_known_structure structure; /* which the node's own step has found */
    struct ga_factor *factors[2]; /* it as the left and as the right factor of products */
} ga_state;

typedef struct ga_evaluation {
    const ga_graph *graph;  /* with the types, grids and conjugates that the model assumes */
    const ga_node *written; /* its nodes as the expression has them */
    const ga_model *model;
    const ga_sample *sample;
    void *const *leaves;
    ga_state *states;
    ga_lanes lanes;
    atomic_int *hazards; /* for each ga_hazard, the first node that has it */
    ga_facts *facts;
    const ga_observer *observer;
    ga_error *error;
    struct ga_loss *losses; /* of each node, for a trace; else NULL */
    struct ga_ledger *ledger;
    bool is_segment; /* of a script */

    ga_graph assumed;
    atomic_int first_hazards[GA_HAZARD_COUNT];
} ga_evaluation;

/* reference.c. Before the first, set `model`, `sample`, `leaves`, `facts`, `ledger`, `observer` and
 * `error`. Call the last whatever the outcome. `e` must not move meanwhile. */
ga_status ga_evaluation_open(ga_evaluation *e, const ga_graph *graph, bool is_traced);
ga_status ga_evaluation_run(ga_evaluation *e, ga_query_kind kind); /* stores what must be stored */
void ga_write_reference(const ga_evaluation *e, void *const *outputs); /* of the last node */
void ga_evaluation_close(ga_evaluation *e);

static inline bool ga_assumes(const ga_evaluation *e, uint32_t traits)
{
    return e->model->traits & traits;
}

static inline int32_t ga_id_of(const ga_evaluation *e, const ga_node *node)
{
    return (int32_t)(node - e->graph->nodes);
}

static inline ga_state *ga_state_of(const ga_evaluation *e, const ga_node *node)
{
    return &e->states[ga_id_of(e, node)];
}

/* The type that limits the node's precision and range. */
static inline ga_dtype ga_stored_dtype(const ga_evaluation *e, const ga_node *node)
{
    const ga_dtype half = ga_state_of(e, node)->half;
    return half && !ga_dtype_is_complex(node->shape.dtype) ? half : node->shape.dtype;
}

/* Whether a mixing step must measure what it inherits from this argument. */
static inline bool ga_passes_on_error(const ga_evaluation *e, int32_t id)
{
    return !e->states[id].is_exact && !ga_assumes(e, GA_VALUES_ONLY);
}

static inline double ga_leniency(const ga_evaluation *e)
{
    return ga_assumes(e, GA_LENIENT) ? GA_LENIENCY : 1;
}

/* schedule.c: fills in the states and the lanes. */
ga_status ga_schedule(ga_evaluation *e, ga_query_kind kind);
/* Fills the table of a node that is computed whole. NULL for any other. */
typedef ga_status ga_whole_step(const ga_evaluation *e, const ga_node *node, ga_table *out);
ga_whole_step *ga_whole_step_of(const ga_node *node);
ga_whole_step ga_reference_product, ga_reference_reduce, ga_reference_prod, ga_reference_fft,
    ga_reference_solve, ga_reference_determinant, ga_reference_find;
ga_whole_step ga_reference_scan, ga_reference_sort, ga_reference_tally;
ga_whole_step ga_reference_convolution, ga_reference_zoom;
/* exact_factors.c. It also takes a solve that is wide, or that may be rank deficient. If that has
 * only one solution after all, `out` stays without cells. */
ga_whole_step ga_reference_factor;

ga_whole_step ga_reference_pages; /* exact_pages.c */

/* lines.c */
enum { GA_LINE_CELLS = 64 };
/* Cells (row + i·row_step, col + i·col_step) for i below `count`, at most GA_LINE_CELLS. */
typedef struct ga_line {
    int64_t row, col, row_step, col_step;
    int count;
} ga_line;

static inline int64_t ga_line_index(ga_line line, int64_t cols, int i)
{
    return (line.row + i * line.row_step) * cols + line.col + i * line.col_step;
}

/* The next cells from `first` of a reduction's result `output`: down a column, along a row, or all
 * in order. `cols` is of its argument. */
static inline ga_line ga_reduced_line(int axes, int64_t cols, int64_t output, int64_t first,
                                      int64_t end)
{
    if (axes == GA_DOWN || (axes == GA_BOTH && cols == 1))
        return (ga_line){first, output, 1, 0, (int)ga_min(GA_LINE_CELLS, end - first)};
    const int count = (int)ga_min(GA_LINE_CELLS, ga_min(end - first, cols - first % cols));
    return (ga_line){output + first / cols, first % cols, 0, 1, count};
}

/* `replicas` may be NULL, and must be for a node that neither gives them nor is exact. */
void ga_evaluate_line(const ga_evaluation *e, int32_t id, ga_line line, ga_bounded *cells,
                      ga_replicas *replicas);
/* The same, where a node of one row or one column repeats. */
void ga_evaluate_expanded(const ga_evaluation *e, int32_t id, ga_line line, ga_bounded *cells,
                          ga_replicas *replicas);
ga_bounded ga_evaluate_cell(const ga_evaluation *e, int32_t id, int64_t row, int64_t col,
                            ga_replicas *replicas);
/* Cuts a shape into lines, and visits them from several threads. `first` is the index of the
 * line's first cell, and `step` leads to the next. */
typedef void ga_line_visitor(const void *context, ga_line line, int64_t first, int64_t step);
void ga_for_each_line(ga_shape shape, ga_line_visitor *visit, const void *context);
/* Fills a table of zeros, of the node's size, with its cells. */
void ga_fill_table(const ga_evaluation *e, int32_t id, const ga_table *table);
/* A new table of the node's cells, with what `with` asks for unless the node is exact. */
ga_status ga_tabulate(const ga_evaluation *e, int32_t id, int with, bool with_replicas,
                      ga_table *table);

/* leaves.c */
bool ga_leaf_is_exact(const ga_evaluation *e, const ga_node *node);
/* A shortcut: fills a new table and says so, if the node is a leaf that the model leaves as it is.
 */
bool ga_copy_leaf(const ga_evaluation *e, int32_t id, const ga_table *table);
void ga_evaluate_leaf(const ga_evaluation *e, const ga_node *node, ga_line line, ga_bounded *cells,
                      ga_replicas *replicas);

/* map_lines.c */
void ga_evaluate_map(const ga_evaluation *e, const ga_node *node, ga_line line, ga_bounded *cells,
                     ga_replicas *replicas);

/* exact_jumps.c: for a node of GA_OP_MERGE. */
void ga_evaluate_choice(const ga_evaluation *e, const ga_node *node, ga_line line,
                        ga_bounded *cells, ga_replicas *replicas);
/* Before a test such as v == max(v): the extreme and its own cell have one and the same error. */
void ga_settle_extremes(const ga_evaluation *e, const ga_node *node, ga_line line, ga_bounded *x,
                        ga_bounded *y);
/* exact_lists.c: -1 if the offset is past `count`. It sets `*is_open` then, and also if rounding
 * may make the cell another offset. */
int64_t ga_offset_at(const ga_evaluation *e, int32_t id, int64_t index, int64_t count,
                     bool *is_open);

/* structure.c: that of a node, which may only rearrange the one that has it. The copy has ranks of
 * its own, for the caller to free. */
ga_status ga_copy_structure(const ga_evaluation *e, int32_t id, ga_known_structure *copy);

/* exact_resize.c */
ga_bounded ga_resized_cell(const ga_evaluation *e, const ga_node *node, int64_t row, int64_t col,
                           ga_replicas *replicas);

/* storing.c */
double ga_largest_of(ga_dtype dtype);
/* What a number near zero may lose in the type: more if the model flushes. */
double ga_underflow_of(const ga_evaluation *e, ga_dtype dtype);
void ga_report_hazard(const ga_evaluation *e, const ga_node *node, ga_hazard hazard);
/* Accounts for storing `x` in the node's type after `roundings` units of relative error: for
 * underflow, for int32's rounding and saturation, and for overflow if the model has it. */
ga_bounded ga_store(const ga_evaluation *e, const ga_node *node, ga_bounded x, double roundings);
/* What the type's largest number makes of a cell. */
ga_bounded ga_limit_range(ga_bounded x, ga_dtype dtype);
/* For a step in which a number as large as `size` may come up. Whether that leaves its result
 * without a bound. */
bool ga_may_overflow(const ga_evaluation *e, const ga_node *node, long double size);
/* Gives a cell of a mixing step its allowance. `x.error` is a bound on rare errors that no replica
 * carries, `*noise` the deviation that the step adds, and `inherited` the replicas' spread. */
ga_bounded ga_conclude(const ga_evaluation *e, const ga_node *node, ga_bounded x,
                       long double *noise, long double inherited);
/* The same for a cell of a table that has the value and the inherited replicas. */
void ga_conclude_cell(const ga_evaluation *e, const ga_node *node, const ga_table *out,
                      int64_t index, double bound, double noise);
/* For such a step: the table, with replicas if it has any to inherit. */
ga_status ga_result_table(const ga_evaluation *e, const ga_node *node, bool inherits,
                          ga_table *out);

/* projection.c, residual.c: the answers to GA_PROJECTION and GA_RESIDUAL. */
ga_status ga_reference_projection(const ga_evaluation *e, void *output);
ga_status ga_reference_residual(const ga_evaluation *e, const ga_query *query,
                                const void *solution);

/* trace.c: the answer to GA_TRACE, from what is seen of each node in its turn. */
typedef struct ga_loss {
    double share;       /* of its scale, the allowance that nearly all cells stay within */
    int32_t lost_at;    /* the node to blame if it has a loose allowance; else -1 */
    double terms_share; /* if it is meant to be zero; else 0 */
} ga_loss;
void ga_trace_node(const ga_evaluation *e, int32_t id, ga_loss *losses);

#endif
