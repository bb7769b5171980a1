/* The inner loops of the CPU's own operations. loops.inc is compiled twice: with SIMD, and as the
 * plain scalar code of the naive variant. */
#ifndef GA_CPU_LOOPS_H
#define GA_CPU_LOOPS_H

#include "cpu/tiles.h"

enum {
    GA_VECTOR_CELLS = 16, /* of up to four bytes; half as many of any larger type */
    GA_SHORTEST_FOLD = GA_VECTOR_CELLS / 2
};

/* Each row is contiguous, but it may repeat a cell in one argument of an element-wise loop, and in
 * `b` for a fold of rows. */
typedef struct ga_arguments {
    const ga_view *a, *b;
    int64_t rows, cols;
    int64_t ahead; /* bytes from `a` to cells that are worth prefetching; else 0 */
} ga_arguments;

/* out = op(a, b), which overlaps neither. Returns whether an integer saturated. */
typedef bool ga_map_loop(char *out, int64_t out_stride, const ga_arguments *in);

/* Running results: values · 2^exponents. A complex one is two of each. */
typedef struct ga_totals {
    double *values;
    int64_t *exponents;
} ga_totals;

/* Folds real numbers into totals. */
typedef void ga_fold_loop(ga_totals totals, const ga_arguments *in);

typedef struct ga_folds {
    ga_fold_loop *columns; /* into a total each */
    ga_fold_loop *rows;    /* of at least GA_SHORTEST_FOLD, into a total each; may be NULL */
} ga_folds;

typedef struct ga_loops {
    ga_map_loop *map[GA_OP_COUNT][GA_DTYPE_COUNT]; /* by the type of the first argument */
    ga_map_loop *mixed[GA_OP_COUNT][2]; /* an int64 with a float64, and the other way round */
    ga_map_loop *cast[GA_DTYPE_COUNT][GA_DTYPE_COUNT]; /* from, to */
} ga_loops;

extern const ga_loops ga_simd_loops, ga_plain_loops;

/* loops_plain.c: the steps of ops/reduction_rows.h, for the columns of `a`. */
extern ga_fold_loop *const ga_plain_folds[GA_REDUCTION_COUNT][GA_DTYPE_COUNT];

/* folds.c: quicker ones. A minimum or a maximum must start from an infinity rather than NaN. A
 * product keeps its exponent apart, but may overflow or underflow within a few cells, which raises
 * the floating-point flag. */
extern const ga_folds ga_quick_folds[GA_REDUCTION_COUNT][GA_DTYPE_COUNT];
extern const ga_folds ga_folds_of_products[GA_DTYPE_COUNT];  /* sums of a .* b */
extern const ga_folds ga_folds_of_distances[GA_DTYPE_COUNT]; /* sums of (a - b).^2 */
/* Turns real products into plain values. */
void ga_apply_exponents(ga_totals totals, int count);

/* reduce_cells.c: a product of each column of `a`, which cannot overflow, or its least or greatest
 * complex cell. Takes one cell after another. */
void ga_fold_cells(ga_reduction reduction, ga_dtype dtype, ga_totals totals,
                   const ga_arguments *in);

#endif
