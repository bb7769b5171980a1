#include "reference/table.h"

#include "core/error.h"
#include "ops/ops.h"
#include "platform/memory.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

enum {
    PAGED_BYTES = 1 << 20,
    GAP_CELLS = 72 /* between planes, so that the parts of a cell fall into different cache sets */
};

ga_status ga_table_create(ga_shape shape, int with, int lanes, ga_table *table, ga_error *error)
{
    const bool is_complex = ga_dtype_is_complex(shape.dtype);
    const bool has_low =
        (with & GA_WITH_LOW && !ga_computes_in_single(shape.dtype)) || shape.dtype == GA_INT64;
    const bool wanted[GA_PLANES] = {[GA_RE] = true,
                                    [GA_IM] = is_complex,
                                    [GA_RE_LOW] = has_low,
                                    [GA_IM_LOW] = has_low && is_complex,
                                    [GA_ERROR] = with & GA_WITH_ERRORS,
                                    [GA_NOISE] = with & GA_WITH_NOISE,
                                    [GA_SPREAD] = lanes > 0,
                                    [GA_EXPONENT] = with & GA_WITH_RANGE};
    const int64_t cells = shape.rows * shape.cols;
    double bytes = (double)cells * lanes * (is_complex ? 2 : 1) * sizeof(float);
    for (int plane = 0; plane < GA_PLANES; plane++)
        bytes += wanted[plane] ? (double)(cells + GAP_CELLS) * sizeof(double) : 0;
    *table = (ga_table){0};
    if (bytes >= PAGED_BYTES)
        GA_TRY(ga_require_memory(bytes, "The high-precision reference", error));
    double *next = bytes < PAGED_BYTES ? calloc(1, (size_t)bytes) : ga_pages_alloc((size_t)bytes);
    if (!next)
        return ga_fail_memory(error, bytes);
    *table = (ga_table){shape.rows, shape.cols, .lanes = lanes, .bytes = (size_t)bytes};
    for (int plane = 0; plane < GA_PLANES; plane++) {
        table->planes[plane] = wanted[plane] ? next : NULL;
        next += wanted[plane] ? cells + GAP_CELLS : 0;
    }
    table->replicas = lanes > 0 ? (float *)next : NULL;
    return GA_OK;
}

void ga_table_free(ga_table *table)
{
    if (table->bytes < PAGED_BYTES)
        free(table->planes[GA_RE]);
    else
        ga_pages_free(table->planes[GA_RE], table->bytes);
    *table = (ga_table){0};
}

void ga_table_free_each(ga_table *const *tables)
{
    for (; *tables; tables++)
        ga_table_free(*tables);
}

static inline void set_part(const ga_table *table, ga_plane part, int64_t index, long double value)
{
    const double high = table->planes[part][index] = (double)value;
    if (table->planes[GA_RE_LOW + part])
        table->planes[GA_RE_LOW + part][index] = isfinite(high) ? (double)(value - high) : 0;
}

/* For a cell that is zero, not finite, or near an end of float64's range. */
static ga_bounded fit_range(const ga_table *table, int64_t index, ga_bounded cell)
{
    const long double size = fabsl(cell.re) + fabsl(cell.im);
    const long double larger = size > cell.error || isinf(cell.error) ? size : cell.error;
    if (table->planes[GA_EXPONENT] && isnormal(larger)) {
        const int exponent = ilogbl(larger);
        table->planes[GA_EXPONENT][index] = exponent;
        return (ga_bounded){ldexpl(cell.re, -exponent), ldexpl(cell.im, -exponent),
                            ldexpl(cell.error, -exponent)};
    }
    if (isfinite(size) && (isinf((double)cell.re) || isinf((double)cell.im)))
        cell.error = INFINITY;
    else if (cell.error > 0 && cell.error < DBL_TRUE_MIN)
        cell.error = DBL_TRUE_MIN;
    return cell;
}

void ga_table_set_all(const ga_table *table, int64_t first, int64_t step, const ga_bounded *cells,
                      int count)
{
    for (int64_t i = 0, index = first; i < count; i++, index += step) {
        ga_bounded fitted;
        const ga_bounded *cell = &cells[i];
        const long double size = fabsl(cell->re) + fabsl(cell->im);
        if (!(size > 0x1p-900 && size < 0x1p900) && (size != 0 || cell->error != 0)) {
            fitted = fit_range(table, index, *cell);
            cell = &fitted;
        }
        set_part(table, GA_RE, index, cell->re);
        if (table->planes[GA_IM])
            set_part(table, GA_IM, index, cell->im);
        if (table->planes[GA_ERROR])
            table->planes[GA_ERROR][index] = (double)cell->error;
    }
}

static inline void copy_lanes(float *to, const float *from, int lanes)
{
    memcpy(to, from, sizeof(float) * GA_REPLICAS / 2);
    if (lanes == GA_REPLICAS)
        memcpy(to + GA_REPLICAS / 2, from + GA_REPLICAS / 2, sizeof(float) * GA_REPLICAS / 2);
}

void ga_table_get_replicas(const ga_table *table, int64_t index, ga_replicas *replicas)
{
    ga_replicas_clear(replicas, table->planes[GA_IM]);
    replicas->spread = ga_table_read(table, GA_SPREAD, index);
    if (replicas->spread == 0)
        return;
    if (ga_table_read(table, GA_EXPONENT, index) != 0)
        replicas->spread = ldexpl(replicas->spread, (int)table->planes[GA_EXPONENT][index]);
    memset(replicas->re, 0, sizeof replicas->re);
    memset(replicas->im, 0, sizeof replicas->im);
    const float *lanes = ga_table_lanes(table, index);
    copy_lanes(replicas->re, lanes, table->lanes);
    if (replicas->is_complex)
        copy_lanes(replicas->im, lanes + table->lanes, table->lanes);
}

void ga_table_set_replicas(const ga_table *table, int64_t index, const ga_replicas *replicas)
{
    const int exponent = (int)ga_table_read(table, GA_EXPONENT, index);
    table->planes[GA_SPREAD][index] =
        (double)(exponent == 0 ? replicas->spread : ldexpl(replicas->spread, -exponent));
    if (replicas->spread == 0 || isinf(replicas->spread))
        return;
    float *lanes = ga_table_lanes(table, index);
    copy_lanes(lanes, replicas->re, table->lanes);
    if (table->planes[GA_IM] && replicas->is_complex)
        copy_lanes(lanes + table->lanes, replicas->im, table->lanes);
    else if (table->planes[GA_IM])
        memset(lanes + table->lanes, 0, (size_t)table->lanes * sizeof *lanes);
}

enum { STRIP = 128 }; /* of columns, which one thread takes down the table */

static inline bool has_fraction(double x)
{
    return !(fabs(x) < 0x1p52) || x != (double)(int64_t)x;
}

static inline void count_cell(const ga_table *table, int64_t index, ga_line_norms *n)
{
    const double error = ga_table_read(table, GA_ERROR, index);
    double size = ga_table_size(table, index);
    size = isnan(size) ? INFINITY : size;
    n->sum.size += size;
    n->sum.error += error;
    n->largest.size = size > n->largest.size ? size : n->largest.size;
    n->largest.error = error > n->largest.error ? error : n->largest.error;
    n->largest_finite = size > n->largest_finite && size < INFINITY ? size : n->largest_finite;
    n->nonzeros += size + error > 0;
    n->has_fractions = n->has_fractions || has_fraction(table->planes[GA_RE][index]) ||
                       has_fraction(ga_table_read(table, GA_IM, index));
}

ga_status ga_table_norms(const ga_table *table, int axis, ga_line_norms **norms, ga_error *error)
{
    const ga_table t = *table;
    const int64_t count = axis == GA_DOWN ? t.cols : t.rows;
    GA_TRY(ga_allocate(*norms, count, error));
    ga_line_norms *lines = *norms;
    const int64_t step = axis == GA_DOWN ? STRIP : 1;
#pragma omp parallel for schedule(static) if (ga_table_cells(&t) > GA_FEW_CELLS)
    for (int64_t first = 0; first < count; first += step) {
        if (axis == GA_ACROSS) {
            ga_line_norms line = {0};
            for (int64_t col = 0; col < t.cols; col++)
                count_cell(&t, first * t.cols + col, &line);
            lines[first] = line;
            continue;
        }
        const int64_t end = ga_min(first + step, count);
        for (int64_t row = 0; row < t.rows; row++)
            for (int64_t col = first; col < end; col++)
                count_cell(&t, row * t.cols + col, &lines[col]);
    }
    return GA_OK;
}

ga_status ga_matrix_norm(const ga_table *table, int axis, ga_norms *norm, ga_error *error)
{
    ga_line_norms *lines = NULL;
    GA_TRY(ga_table_norms(table, axis, &lines, error));
    *norm = (ga_norms){0, 0};
    for (int64_t i = 0; i < (axis == GA_DOWN ? table->cols : table->rows); i++)
        *norm =
            (ga_norms){fmax(norm->size, lines[i].sum.size), fmax(norm->error, lines[i].sum.error)};
    free(lines);
    return GA_OK;
}
