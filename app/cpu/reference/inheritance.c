/* What a product usually makes of its factors' errors. At worst they all add up, which after one
 * large product allows more than TF32 loses. Usually only these parts of them do:
 *  - one error shared by a whole row, as far as the other factor's column has one sign;
 *  - one relative error shared by a whole row, as far as the terms do not cancel;
 *  - unrelated errors, by their Euclidean length times the other factor's largest cell. */
#include "cpu/reference/reference.h"

#include <stdlib.h>

ga_status ga_inheritance_create(const ga_table *a, const ga_table *b, ga_inheritance *inheritance,
                                ga_error *error)
{
    const int64_t count = a->rows + b->cols;
    ga_line_norms *lines = calloc((size_t)count, sizeof *lines);
    if (!lines)
        return ga_fail_memory(error, (size_t)count * sizeof *lines);
#pragma omp parallel for schedule(dynamic, 8) if (count * a->cols > GA_FEW_CELLS)
    for (int64_t i = 0; i < count; i++)
        lines[i] = i < a->rows ? ga_line_norms_of(a, GA_ACROSS, i)
                               : ga_line_norms_of(b, GA_DOWN, i - a->rows);
    *inheritance = (ga_inheritance){lines, lines + a->rows};
    return GA_OK;
}

double ga_usually_inherited(const ga_inheritance *inheritance, int64_t row, int64_t col,
                            ga_bounded cell, double reach)
{
    const ga_line_norms *a = &inheritance->rows[row];
    const ga_line_norms *b = &inheritance->cols[col];
    const double one_sided = (a->sum.error > 0 ? b->net / b->sum.size : 0) +
                             (b->sum.error > 0 ? a->net / a->sum.size : 0);
    const double uncancelled = (double)ga_magnitude(cell) / reach;
    const double unrelated =
        a->length.error * (b->largest.size + b->largest.error) + b->length.error * a->largest.size;
    const double usual = cell.error * (one_sided + uncancelled) + unrelated;
    return usual < cell.error ? usual : cell.error; /* NaN leaves it */
}
