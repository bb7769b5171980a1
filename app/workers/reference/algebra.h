/* Matrix algebra on tables, for formulas of many steps. The tables belong to a stack, and the first
 * failure sticks: from then on every new table has no cells, and nothing is done. So a loop is safe
 * if it goes over the newest table that it touches. */
#ifndef GA_REFERENCE_ALGEBRA_H
#define GA_REFERENCE_ALGEBRA_H

#include "reference/reference.h"
#include "runtime/dense.h"

typedef struct ga_algebra {
    const ga_evaluation *e;
    ga_dtype dtype; /* of new tables: float64 or complex128 */
    ga_status status;
    ga_table *tables;
    int count;
    uint64_t key; /* of the next noise */
} ga_algebra;

// NOLINTBEGIN(bugprone-macro-parentheses): the names are declared
#define GA_EACH_CELL(table, row, col)                                                              \
    for (int64_t row = 0; row < (table).rows; row++)                                               \
        for (int64_t col = 0; col < (table).cols; col++)
// NOLINTEND(bugprone-macro-parentheses)

/* These go by the high parts. */
static inline double complex ga_at(const ga_table *t, int64_t row, int64_t col)
{
    const int64_t index = row * t->cols + col;
    return CMPLX(ga_table_read(t, GA_RE, index), ga_table_read(t, GA_IM, index));
}

static inline void ga_put(const ga_table *t, int64_t row, int64_t col, double complex value)
{
    t->planes[GA_RE][row * t->cols + col] = creal(value);
    if (t->planes[GA_IM])
        t->planes[GA_IM][row * t->cols + col] = cimag(value);
}

static inline void ga_add_to(const ga_table *t, int64_t row, int64_t col, double complex value)
{
    ga_put(t, row, col, ga_at(t, row, col) + value);
}

static inline double ga_square(double complex z)
{
    return creal(z) * creal(z) + cimag(z) * cimag(z);
}

static inline bool ga_has_cells(const ga_table *t)
{
    return ga_table_cells(t) > 0;
}

/* Frees the tables that were made since the stack had that many. */
void ga_release_to(ga_algebra *al, int count);
void ga_algebra_close(ga_algebra *al);
/* Takes over a table, or its failure. */
ga_table ga_adopt(ga_algebra *al, ga_status status, ga_table table);

ga_table ga_zeros(ga_algebra *al, int64_t rows, int64_t cols);
ga_table ga_real_zeros(ga_algebra *al, int64_t rows, int64_t cols);
ga_table ga_identity(ga_algebra *al, int64_t n);
void *ga_memory(ga_algebra *al, int64_t doubles); /* zeros; NULL after a failure */
/* Zeros where it reaches past `a`. */
ga_table ga_block(ga_algebra *al, ga_table a, int64_t row, int64_t col, int64_t rows, int64_t cols);
ga_table ga_copy(ga_algebra *al, ga_table a);
ga_table ga_triangle_of(ga_algebra *al, ga_table a, int kept); /* GA_ON_DIAGONAL and its like */
ga_table ga_rows_of(ga_algebra *al, ga_table a, const int64_t *order);
ga_table ga_columns_of(ga_algebra *al, ga_table a, const int64_t *order);
ga_table ga_adjoint(ga_algebra *al, ga_table a);
ga_table ga_product(ga_algebra *al, ga_table a, ga_table b);
ga_table ga_inverse(ga_algebra *al, ga_table a); /* infinite if it is singular */
/* These change `sum`. A term that has no cells counts as zero. */
void ga_add_block(const ga_algebra *al, ga_table sum, int64_t row, int64_t col, ga_table term);
void ga_add_product(const ga_algebra *al, ga_table sum, double sign, ga_table a, ga_table b);

/* A copy with low parts, to which products are added in double-double. `ga_rounded` then makes its
 * high parts accurate. Only `ga_adjoint`, `ga_rows_of` and `ga_columns_of` keep low parts too. */
ga_table ga_precise(ga_algebra *al, ga_table a);
ga_table ga_rounded(ga_table precise);
/* These two give double-double results if their first argument has low parts. */
ga_table ga_lack_of_orthogonality(ga_algebra *al, ga_table q); /* I − QᴴQ */
ga_table ga_scaled_columns(ga_algebra *al, ga_table a, ga_table factors);

ga_table ga_column_lengths(ga_algebra *al, ga_table a); /* a real row; infinite for NaN */
double ga_longest_column(ga_algebra *al, ga_table a);
double ga_two_norm(ga_algebra *al, ga_table a); /* an estimate from below */
/* Independent, with a mean of 0. */
ga_table ga_noise(ga_algebra *al, int64_t rows, int64_t cols, double deviation);

/* LAPACK's call for a copy of `a`, with room for all that any routine gives. */
ga_dense_call ga_lapack_call(ga_algebra *al, ga_dense_routine routine, ga_table a, int64_t count);
void ga_lapack_try(ga_algebra *al, ga_dense_call *call);
/* A new table from a matrix of the call's, which has the parts of a cell together. */
ga_table ga_from_columns(ga_algebra *al, const ga_dense_call *call, const void *cells,
                         int64_t stride, int64_t rows, int64_t cols);

#endif
