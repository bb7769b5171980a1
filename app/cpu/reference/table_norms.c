/* The sizes of a table's rows and columns. */
#include "cpu/reference/reference.h"

ga_line_norms ga_line_norms_of(const ga_table *table, int axis, int64_t line)
{
    const int64_t count = axis == GA_DOWN ? table->rows : table->cols;
    ga_line_norms n = {0};
    ga_bounded total = {0, 0, 0};
    long double squares = 0;
    long double squared_errors = 0;
    for (int64_t i = 0; i < count; i++) {
        const ga_bounded cell =
            ga_table_get(table, axis == GA_DOWN ? i * table->cols + line : line * table->cols + i);
        const double size = ga_is_finite(cell) ? (double)ga_magnitude(cell) : INFINITY;
        n.sum.size += size;
        n.sum.error += cell.error;
        n.largest.size = size > n.largest.size ? size : n.largest.size;
        n.largest.error = cell.error > n.largest.error ? cell.error : n.largest.error;
        squares += (long double)size * size;
        squared_errors += (long double)cell.error * cell.error;
        total.re += cell.re;
        total.im += cell.im;
    }
    n.length = (ga_norms){(double)sqrtl(squares), (double)sqrtl(squared_errors)};
    n.net = (double)ga_magnitude(total);
    return n;
}

ga_norms ga_matrix_norm(const ga_table *table, int axis)
{
    const int64_t lines = axis == GA_DOWN ? table->cols : table->rows;
    double size = 0;
    double error = 0;
#pragma omp parallel for reduction(max : size, error) if (table->rows * table->cols > GA_FEW_CELLS)
    for (int64_t line = 0; line < lines; line++) {
        const ga_norms sum = ga_line_norms_of(table, axis, line).sum;
        size = fmax(size, sum.size);
        error = fmax(error, sum.error);
    }
    return (ga_norms){size, error};
}
