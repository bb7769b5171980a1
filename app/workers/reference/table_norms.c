/* The sizes of a table's rows and columns. */
#include "core/dtype.h"
#include "core/error.h"
#include "ops/ops.h"
#include "reference/table.h"

#include <stdlib.h>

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
    ga_line_norms *lines = *norms = calloc((size_t)count, sizeof *lines);
    if (!lines)
        return ga_fail_memory(error, (size_t)count * sizeof *lines);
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
