/* What the tests of the display functions have in common. Include after cmocka. */
#ifndef GA_TESTS_DISPLAY_HELPERS_H
#define GA_TESTS_DISPLAY_HELPERS_H

#include "gpuarith.h"

static inline ga_matrix *make(int64_t rows, int64_t cols, ga_dtype dtype, const void *cells)
{
    ga_matrix *matrix = NULL;
    assert_int_equal(ga_matrix_create(rows, cols, dtype, cells, &matrix, NULL), GA_OK);
    return matrix;
}

static inline void set(ga_matrix **matrix, int64_t row, int64_t col, double value)
{
    assert_int_equal(ga_matrix_set(matrix, row, col, (ga_scalar){value, 0}, NULL), GA_OK);
}

static inline ga_summary summary_of(ga_surface surface)
{
    ga_summary summary = {0};
    assert_int_equal(ga_summarize(surface, NULL, &summary, NULL), GA_OK);
    return summary;
}

static inline ga_heat_map *map_of(ga_surface surface)
{
    ga_heat_map *map = NULL;
    assert_int_equal(ga_heat_map_create(surface, summary_of(surface), NULL, &map, NULL), GA_OK);
    return map;
}

#endif
