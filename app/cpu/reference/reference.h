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
#include "expr/question.h"

ga_status ga_reference_compute(const ga_graph *graph, const ga_question *question,
                               void *const *leaves, void *const *outputs,
                               const ga_observer *observer, ga_error *error);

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
    const ga_sample *sample;
    void *const *leaves;
    ga_table *tables;    /* per node; without planes for one that is evaluated on demand */
    bool *is_exact;      /* per node: it only rearranges inputs */
    double *norm_errors; /* per node: see norms.c; infinite where there is no such bound */
    ga_facts *facts;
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
/* The same, where a node of one row or one column repeats. */
void ga_evaluate_expanded(const ga_evaluation *e, int32_t id, ga_line line, ga_bounded *cells);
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

/* table_norms.c: of the cells' magnitudes, and of their errors. */
typedef struct ga_norms {
    double size, error;
} ga_norms;
typedef struct ga_line_norms {
    ga_norms sum, length, largest;
    double net; /* the magnitude of the cells' sum */
} ga_line_norms;
/* Of a column for GA_DOWN, of a row for GA_ACROSS. */
ga_line_norms ga_line_norms_of(const ga_table *table, int axis, int64_t line);
/* The 1-norm for GA_DOWN, the infinity norm for GA_ACROSS. */
ga_norms ga_matrix_norm(const ga_table *table, int axis);

/* norms.c */
typedef struct ga_extent {
    double size, error;       /* Frobenius norms; the second is a bound */
    double largest, smallest; /* of the magnitudes that the cells may have */
} ga_extent;
ga_extent ga_extent_of(const ga_evaluation *e, int32_t id);
/* ga_settle for a norm. */
double ga_norm_after_rounding(double inherited, double size, ga_shape shape, double roundings);
/* Fills in `norm_errors` for a node that is evaluated on demand. */
void ga_bound_norm(const ga_evaluation *e, int32_t id);

/* inheritance.c */
typedef struct ga_inheritance {
    ga_line_norms *rows, *cols; /* of the two factors; one allocation, for free(rows) */
} ga_inheritance;
ga_status ga_inheritance_create(const ga_table *a, const ga_table *b, ga_inheritance *inheritance,
                                ga_error *error);
/* `cell.error` is what the product's cell inherits at worst. */
double ga_usually_inherited(const ga_inheritance *inheritance, int64_t row, int64_t col,
                            ga_bounded cell, double reach);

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
double ga_own_roundings(ga_op op, bool is_complex);

/* fast_math.c: what a shortcut may add to the error of op(x, y). */
double ga_fast_math_error(ga_op op, ga_dtype dtype, ga_bounded x, ga_bounded y);

/* exact_resize.c */
ga_bounded ga_resized_cell(const ga_evaluation *e, const ga_node *node, int64_t row, int64_t col);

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

/* A and B of a solve; for an inverse, B is the identity. */
ga_status ga_tabulate_system(const ga_evaluation *e, const ga_node *node, ga_table *a, ga_table *b);

/* projection.c, residual.c: the answers to GA_PROJECTION and GA_RESIDUAL. */
ga_status ga_reference_projection(const ga_evaluation *e, void *output);
ga_status ga_reference_residual(const ga_evaluation *e, const ga_question *question,
                                const void *solution);

/* invert.c: the inverse or pseudo-inverse in float64. Without planes if `a` is singular. */
ga_status ga_table_invert(const ga_table *a, ga_table *inverse, ga_error *error);
/* The backward error that LU with pivoting or QR may have, relative to the matrix's norm. */
double ga_factorisation_error(const ga_table *a, ga_dtype dtype);

#endif
