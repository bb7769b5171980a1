/* The reference: the graph evaluated in higher precision, with a running bound on how far correct
 * arithmetic in the graph's own types can stray from it. It works from the graph, not the plan, and
 * shares no arithmetic with the backends.
 *
 * Element-wise and rearranging nodes are evaluated on demand, a line of cells at a time. The others
 * are computed whole into tables. */
#ifndef GA_CPU_REFERENCE_REFERENCE_H
#define GA_CPU_REFERENCE_REFERENCE_H

#include "core/dtype.h"
#include "core/error.h"
#include "cpu/complex_math.h"
#include "expr/graph.h"

ga_status ga_reference_compute(const ga_graph *graph, ga_model model, void *const *leaves,
                               void *const *outputs, const ga_observer *observer, ga_error *error);

/* `error` is infinite where rounding could lead anywhere. */
typedef struct ga_bounded {
    long double re, im;
    double error;
} ga_bounded;

/* Leaves room for the reference's own rounding, and for that of the bounds. */
#define GA_MARGIN 1.01

static inline long double ga_magnitude(ga_bounded x)
{
    return x.im == 0 ? fabsl(x.re) : sqrtl(x.re * x.re + x.im * x.im);
}

static inline bool ga_is_finite(ga_bounded x)
{
    return isfinite(x.re) && isfinite(x.im);
}

/* A matrix as row-major planes of float64. A plane that is NULL is all zero. */
enum { GA_RE, GA_IM, GA_RE_LOW, GA_IM_LOW, GA_ERROR, GA_PLANES };
typedef struct ga_table {
    int64_t rows, cols;
    double *planes[GA_PLANES];
} ga_table;

typedef struct ga_evaluation {
    const ga_graph *graph;  /* with the types and grids that the model assumes */
    const ga_node *written; /* its nodes as the expression has them */
    ga_model model;
    void *const *leaves;
    ga_table *tables; /* per node; without planes for one that is evaluated on demand */
    bool *is_exact;   /* per node: it only rearranges inputs */
    const ga_observer *observer;
    ga_error *error;
} ga_evaluation;

enum { GA_LINE_CELLS = 128, GA_FEW_CELLS = 4096 /* not worth the threads */ };

/* Cells (row + i·row_step, col + i·col_step) for i below `count`, at most GA_LINE_CELLS. */
typedef struct ga_line {
    int64_t row, col, row_step, col_step;
    int count;
} ga_line;

/* lines.c */
void ga_evaluate_line(const ga_evaluation *e, int32_t id, ga_line line, ga_bounded *cells);
ga_bounded ga_evaluate_cell(const ga_evaluation *e, int32_t id, int64_t row, int64_t col);
/* Hands every cell of a node to `sink`, from several threads. */
typedef void ga_cell_sink(const void *context, int64_t index, const ga_bounded *cell);
void ga_evaluate_all(const ga_evaluation *e, int32_t id, ga_cell_sink *sink, const void *context);
/* The same into a new table. */
ga_status ga_tabulate(const ga_evaluation *e, int32_t id, ga_table *table);

/* table.c */
/* Zeros, with the planes that `shape`'s type needs: no low parts for single precision, and neither
 * those nor errors if it is exact. */
ga_status ga_table_create(ga_shape shape, bool is_exact, ga_table *table, ga_error *error);
void ga_table_free(ga_table *table);
ga_bounded ga_table_get(const ga_table *table, int64_t index);
void ga_table_set(const ga_table *table, int64_t index, ga_bounded cell);

/* cell.c */
double ga_largest_of(ga_dtype dtype);
double ga_smallest_of(ga_dtype dtype);
/* Accounts for storing `x` in `dtype` after `roundings` units of relative error: for underflow,
 * overflow, and int32's rounding and saturation. */
ga_bounded ga_settle(ga_bounded x, ga_dtype dtype, double roundings);
/* What summing `terms` numbers whose magnitudes add up to `reach` may lose. */
double ga_summing_error(ga_model model, double terms, double u, double reach, ga_bounded sum);
ga_bounded ga_extreme(ga_bounded x, ga_bounded y, ga_dtype dtype, bool larger_wins);

/* exact_elementwise.c: replaces each x by op(x, y). `from` is the type of x. */
void ga_apply(ga_op op, ga_dtype from, ga_dtype to, ga_bounded *x, const ga_bounded *y, int count);

/* exact_product.c */
/* c += sign · a·b, in double-double if `c` has low parts. Leaves the errors alone. */
void ga_table_multiply(const ga_evaluation *e, const ga_table *a, const ga_table *b, double sign,
                       const ga_table *c);

/* Each fills the table of its node. */
ga_status ga_reference_product(const ga_evaluation *e, const ga_node *node, const ga_table *out);
ga_status ga_reference_reduce(const ga_evaluation *e, const ga_node *node, const ga_table *out);
ga_status ga_reference_fft(const ga_evaluation *e, const ga_node *node, const ga_table *out);
ga_status ga_reference_solve(const ga_evaluation *e, const ga_node *node, const ga_table *out);
ga_status ga_reference_determinant(const ga_evaluation *e, const ga_node *node,
                                   const ga_table *out);

/* invert.c: the inverse or pseudo-inverse in float64. Without planes if `a` is singular. */
ga_status ga_table_invert(const ga_table *a, ga_table *inverse, ga_error *error);
/* The backward error that LU with pivoting or QR may have, relative to the matrix's norm. */
double ga_factorisation_error(const ga_table *a, ga_dtype dtype);

#endif
