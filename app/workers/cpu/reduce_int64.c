/* Reductions of int64, whose totals float64 would not hold. They are exact in any order. */
#include "cpu/reduce.h"

static ga_wide start_of(ga_reduction reduction)
{
    return reduction == GA_REDUCE_MIN   ? INT64_MAX
           : reduction == GA_REDUCE_MAX ? INT64_MIN
                                        : reduction == GA_REDUCE_PROD;
}

GA_INLINED ga_wide merged(ga_reduction reduction, ga_wide x, ga_wide y)
{
    return reduction == GA_REDUCE_SUM                ? x + y
           : reduction == GA_REDUCE_PROD             ? ga_wide_times(x, y)
           : (x < y) == (reduction == GA_REDUCE_MIN) ? x
                                                     : y;
}

GA_INLINED void fold_tile(ga_reduction reduction, int axes, ga_view cells, const ga_tile *tile,
                          ga_wide *totals)
{
    for (int64_t row = 0; row < tile->rows; row++) {
        const int64_t *line = (const int64_t *)ga_view_from(cells, row, 0).data;
        if (axes == GA_DOWN) {
            for (int64_t col = 0; col < tile->cols; col++)
                totals[col] = merged(reduction, totals[col], line[col]);
            continue;
        }
        ga_wide total = totals[axes == GA_ACROSS ? row : 0];
        for (int64_t col = 0; col < tile->cols; col++)
            total = merged(reduction, total, line[col]);
        totals[axes == GA_ACROSS ? row : 0] = total;
    }
}

void ga_fold_int64(ga_interpreter *in, const ga_value *value, const ga_tile *region,
                   ga_wide *totals)
{
    const ga_tile_program *p = in->program;
    for (int i = 0; i < ga_lines_of(p, region); i++)
        totals[i] = start_of(value->reduction);
    for (int64_t row = 0; row < region->rows; row += p->tile_rows)
        for (int64_t col = 0; col < region->cols; col += p->tile_cols) {
            const ga_tile tile = {region->row + row, region->col + col,
                                  ga_min(p->tile_rows, region->rows - row),
                                  ga_min(p->tile_cols, region->cols - col)};
            const ga_view cells = *ga_evaluate(in, value->a, &tile);
            if (value->reduction == GA_REDUCE_SUM)
                fold_tile(GA_REDUCE_SUM, p->axes, cells, &tile, totals);
            else
                fold_tile(value->reduction, p->axes, cells, &tile, totals);
        }
}

bool ga_store_int64(const ga_value *value, const ga_wide *totals, int64_t parts, int64_t lines,
                    void *results)
{
    bool saturated = false;
    for (int64_t line = 0; line < lines; line++) {
        ga_wide total = totals[line];
        for (int64_t part = 1; part < parts; part++)
            total = merged(value->reduction, total, totals[part * lines + line]);
        if (value->dtype == GA_FLOAT64) {
            ((double *)results)[line] = (double)total / value->divisor;
            continue;
        }
        saturated |= total > INT64_MAX || total < INT64_MIN;
        ((int64_t *)results)[line] = total > INT64_MAX   ? INT64_MAX
                                     : total < INT64_MIN ? INT64_MIN
                                                         : (int64_t)total;
    }
    return saturated;
}
