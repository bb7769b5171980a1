/* The reference's matrices. */
#ifndef GA_REFERENCE_TABLE_H
#define GA_REFERENCE_TABLE_H

#include "core/dtype.h"
#include "reference/cell.h"

enum { GA_FEW_CELLS = 4096 }; /* not worth the threads */

/* Row-major planes of float64. A plane that is NULL is all zero. */
typedef enum ga_plane {
    GA_RE,
    GA_IM,
    GA_RE_LOW, /* what rounding to float64 lost */
    GA_IM_LOW,
    GA_ERROR,
    GA_NOISE,    /* the deviation of what the step itself adds, which `replicas` lack */
    GA_SPREAD,   /* of `replicas` */
    GA_EXPONENT, /* of a power of two that multiplies all the others */
    GA_PLANES
} ga_plane;

typedef struct ga_table {
    int64_t rows, cols;
    double *planes[GA_PLANES];
    float *replicas; /* for each cell, `lanes` real parts and then any imaginary ones */
    int lanes;
    size_t bytes;
} ga_table;

/* What a table has beyond its values in float64. */
enum {
    GA_WITH_LOW = 1, /* ignored in single precision */
    GA_WITH_ERRORS = 2,
    GA_WITH_NOISE = 4,
    GA_WITH_RANGE = 8 /* without it, a cell past the range of float64 loses its bound */
};

/* Zeros. `lanes` is 0 for a table without replicas. */
ga_status ga_table_create(ga_shape shape, int with, int lanes, ga_table *table, ga_error *error);
void ga_table_free(ga_table *table);
void ga_table_free_each(ga_table *const *tables); /* up to a NULL */
#define ga_tables_free(...) ga_table_free_each((ga_table *const[]){__VA_ARGS__, NULL})

static inline int64_t ga_table_cells(const ga_table *table)
{
    return table->rows * table->cols;
}

static inline float *ga_table_lanes(const ga_table *table, int64_t index)
{
    return table->replicas + index * table->lanes * (table->planes[GA_IM] ? 2 : 1);
}

static inline double ga_table_read(const ga_table *table, ga_plane plane, int64_t index)
{
    return table->planes[plane] ? table->planes[plane][index] : 0;
}

/* Adding a low part of zero would turn -0 into 0, and one beside an infinity is meaningless. */
static inline long double ga_table_join(const ga_table *table, ga_plane part, int64_t index)
{
    const double high = ga_table_read(table, part, index);
    const double low = ga_table_read(table, GA_RE_LOW + part, index);
    return low != 0 && isfinite(low) ? (long double)high + low : high;
}

static inline ga_bounded ga_table_get(const ga_table *table, int64_t index)
{
    const ga_bounded cell = {ga_table_join(table, GA_RE, index), ga_table_join(table, GA_IM, index),
                             ga_table_read(table, GA_ERROR, index)};
    const int exponent = (int)ga_table_read(table, GA_EXPONENT, index);
    if (exponent == 0)
        return cell;
    return (ga_bounded){ldexpl(cell.re, exponent), ldexpl(cell.im, exponent),
                        ldexpl(cell.error, exponent)};
}

/* A cell of a matrix as the reference holds it, and the other way. */
static inline ga_bounded ga_bounded_of(ga_dtype dtype, ga_scalar cell)
{
    return (ga_bounded){ga_real_part(dtype, cell), dtype == GA_INT64 ? 0 : cell.im, 0};
}

static inline ga_scalar ga_scalar_of(ga_dtype dtype, ga_bounded cell)
{
    return dtype == GA_INT64 ? ga_int64_scalar(ga_round_int64(cell.re))
                             : (ga_scalar){(double)cell.re, (double)cell.im};
}

/* For cells `first`, `first + step` and so on. */
void ga_table_set_all(const ga_table *table, int64_t first, int64_t step, const ga_bounded *cells,
                      int count);

static inline void ga_table_set(const ga_table *table, int64_t index, ga_bounded cell)
{
    ga_table_set_all(table, index, 0, &cell, 1);
}

void ga_table_get_replicas(const ga_table *table, int64_t index, ga_replicas *replicas);
/* In a table with GA_WITH_RANGE, the cell must have been set. */
void ga_table_set_replicas(const ga_table *table, int64_t index, const ga_replicas *replicas);

/* The magnitude of a cell of a table without GA_WITH_RANGE, to the precision of float64. */
static inline double ga_table_size(const ga_table *table, int64_t index)
{
    const double re = table->planes[GA_RE][index];
    const double im = ga_table_read(table, GA_IM, index);
    const double square = re * re + im * im; /* hypot takes several times as long */
    return im == 0                                 ? fabs(re)
           : square > 0x1p-900 && square < 0x1p900 ? sqrt(square)
                                                   : hypot(re, im);
}

/* Of the cells' magnitudes, and of their errors. A NaN counts as infinite. */
typedef struct ga_norms {
    double size, error;
} ga_norms;
typedef struct ga_line_norms {
    ga_norms sum, largest;
    double largest_finite;
    int64_t nonzeros; /* with those that may not be zero */
    bool has_fractions;
} ga_line_norms;
/* Of each column for GA_DOWN, of each row for GA_ACROSS. The caller frees `*norms`. */
ga_status ga_table_norms(const ga_table *table, int axis, ga_line_norms **norms, ga_error *error);
/* The largest sum: the 1-norm for GA_DOWN, the infinity norm for GA_ACROSS. */
ga_status ga_matrix_norm(const ga_table *table, int axis, ga_norms *norm, ga_error *error);

#endif
