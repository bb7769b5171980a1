/* A comparison's errors: their measures, pictures, histogram and ranking. */
#include <float.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

#include <cmocka.h>

#include "display_helpers.h"

static ga_matrix *filled(int64_t rows, int64_t cols, ga_dtype dtype, double value)
{
    ga_matrix *matrix = make(rows, cols, dtype, NULL);
    void *cells = NULL;
    assert_int_equal(ga_matrix_edit(&matrix, &cells, NULL), GA_OK);
    for (int64_t i = 0; i < rows * cols; i++) {
        if (dtype == GA_FLOAT32)
            ((float *)cells)[i] = (float)value;
        else
            ((double *)cells)[i] = value;
    }
    return matrix;
}

/* Two flawless float32 results of all 4, each allowed an error of 1/1024. */
static ga_comparison *flawless(int64_t rows, int64_t cols)
{
    ga_comparison *c = calloc(1, sizeof *c);
    for (int side = 0; side < 2; side++) {
        c->runs[side] = calloc(1, sizeof *c->runs[side]);
        c->runs[side]->result = filled(rows, cols, GA_FLOAT32, 4);
    }
    c->reference = filled(rows, cols, GA_FLOAT64, 4);
    c->allowed = filled(rows, cols, GA_FLOAT64, 0x1p-10);
    return c;
}

static void leave_unchecked(ga_comparison *c, int64_t row)
{
    for (int64_t col = 0; col < ga_matrix_cols(c->allowed); col++) {
        set(&c->reference, row, col, NAN);
        set(&c->allowed, row, col, NAN);
    }
}

static double at(const ga_comparison *c, ga_subject subject, ga_measure measure, int64_t row,
                 int64_t col)
{
    return ga_surface_get(ga_comparison_surface(c, subject, measure), row, col);
}

static void each_measure_has_its_unit(void **state)
{
    (void)state;
    ga_comparison *c = flawless(2, 3);
    set(&c->runs[0]->result, 0, 0, 2);
    set(&c->runs[1]->result, 0, 0, 4.5);
    const double expected[3][4] = {
        {2.5, 1.25, 2.5 * 0x1p22, 2560}, {2, 0.5, 0x1p22, 2048}, {0.5, 0.125, 0x1p20, 512}};
    for (int i = 0; i < 3; i++) {
        for (ga_measure measure = GA_MEASURE_ABSOLUTE; measure <= GA_MEASURE_SHARE; measure++)
            assert_true(at(c, GA_DIFFERENCE + i, measure, 0, 0) == expected[i][measure]);
    }

    set(&c->runs[1]->result, 0, 1, NAN);
    set(&c->allowed, 0, 1, INFINITY);
    set(&c->allowed, 0, 2, 0);
    assert_true(isnan(at(c, GA_SECOND_ERROR, GA_MEASURE_ULP, 0, 1)));
    assert_true(at(c, GA_SECOND_ERROR, GA_MEASURE_SHARE, 0, 1) == 0);
    assert_true(at(c, GA_SECOND_ERROR, GA_MEASURE_SHARE, 0, 2) == 0);

    leave_unchecked(c, 1);
    assert_true(at(c, GA_FIRST_ERROR, GA_MEASURE_ABSOLUTE, 1, 0) == GA_UNCHECKED);
    assert_true(at(c, GA_DIFFERENCE, GA_MEASURE_SHARE, 1, 0) == GA_UNCHECKED);
    assert_true(at(c, GA_DIFFERENCE, GA_MEASURE_ULP, 1, 0) == 0);

    ga_surface lacking = ga_comparison_surface(c, GA_DIFFERENCE, GA_MEASURE_SHARE);
    lacking.allowed = NULL;
    ga_summary summary;
    assert_int_equal(ga_summarize(lacking, NULL, &summary, NULL), GA_BAD_INPUT);
    ga_comparison_free(c);
}

enum { SIDE = 343, PIXELS = SIDE * SIDE }; /* a pane in a small window */

/* Exactly one pixel must have the colour of the scale's top, near the cell's place. */
static void expect_one_pixel(ga_surface surface, int64_t row, int64_t col)
{
    static uint32_t pixels[PIXELS];
    const int64_t size = ga_matrix_rows(surface.matrix);
    ga_heat_map *map = map_of(surface);
    ga_heat_map_draw(map, (ga_region){0, 0, (double)size, (double)size}, SIDE, SIDE, pixels);
    const uint32_t top = ga_heat_map_colour(map, 1);
    int found = 0;
    for (int i = 0; i < PIXELS; i++) {
        if (pixels[i] != top)
            continue;
        found++;
        assert_true(llabs(i / SIDE - row * SIDE / size) <= 1);
        assert_true(llabs(i % SIDE - col * SIDE / size) <= 1);
    }
    assert_int_equal(found, 1);
    ga_heat_map_free(map);
}

static void one_bad_cell_shows_in_every_mode(void **state)
{
    (void)state;
    enum { SIZE = 1401, ROW = 1400, COL = 777 };
    ga_comparison *c = flawless(SIZE, SIZE);
    for (int64_t i = 0; i < SIZE; i++) /* lesser errors, all around it */
        set(&c->runs[1]->result, ROW - i % 2, i, 4.0001);
    set(&c->runs[1]->result, ROW, COL, 4.5);
    leave_unchecked(c, ROW - 2);
    for (int mode = 0; mode < 16; mode++) {
        ga_surface surface = ga_comparison_surface(c, mode & 8 ? GA_SECOND_ERROR : GA_DIFFERENCE,
                                                   (ga_measure)(mode & 3));
        surface.is_log = mode & 4;
        expect_one_pixel(surface, ROW, COL);
    }
    ga_comparison_free(c);
}

static void one_bad_cell_shows_among_16384_squared(void **state)
{
    (void)state;
    enum { SIZE = 16384, ROW = 12345, COL = 16383 };
    ga_matrix *right = make(SIZE, SIZE, GA_FLOAT32, NULL);
    ga_matrix *wrong = make(SIZE, SIZE, GA_FLOAT32, NULL);
    set(&wrong, ROW, COL, FLT_TRUE_MIN);
    expect_one_pixel((ga_surface){.matrix = wrong, .other = right}, ROW, COL);
    ga_matrix_release(right);
    ga_matrix_release(wrong);
}

static void a_checked_cell_wins_its_pixel(void **state)
{
    (void)state;
    enum { ROWS = 1200, CHECKED = 601 };
    ga_comparison *c = flawless(ROWS, 2);
    for (int64_t row = 0; row < ROWS; row++) {
        if (row != CHECKED)
            leave_unchecked(c, row);
    }
    const ga_surface surface = ga_comparison_surface(c, GA_FIRST_ERROR, GA_MEASURE_ABSOLUTE);
    const ga_summary summary = summary_of(surface);
    assert_true(summary.zeros == 2 && summary.nans == 0 && summary.unchecked == 2398);
    ga_heat_map *map = map_of(surface);
    uint32_t pixels[3];
    ga_heat_map_draw(map, (ga_region){0, 0, ROWS, 2}, 1, 3, pixels);
    const uint32_t expected[] = {GA_UNCHECKED_COLOUR, ga_heat_map_colour(map, 0),
                                 GA_UNCHECKED_COLOUR};
    assert_memory_equal(pixels, expected, sizeof expected);
    ga_heat_map_free(map);
    ga_comparison_free(c);
}

/* Errors of 1 to 5000 units of 2^-21 in the second result, scattered, and one NaN in the first. */
enum { SCATTERED_ROWS = 600, SCATTERED_COLS = 500, ERRORS = 5000 };

static int64_t place_of(int64_t units)
{
    return units * 7919 % ((int64_t)(SCATTERED_ROWS - 1) * SCATTERED_COLS);
}

static ga_comparison *scattered(void)
{
    ga_comparison *c = flawless(SCATTERED_ROWS, SCATTERED_COLS);
    for (int units = 1; units <= ERRORS; units++)
        set(&c->runs[1]->result, place_of(units) / SCATTERED_COLS, place_of(units) % SCATTERED_COLS,
            4 + units * 0x1p-21);
    set(&c->runs[0]->result, 0, 0, NAN);
    c->max_error[0] = INFINITY;
    set(&c->runs[1]->result, SCATTERED_ROWS - 1, 3, 1e9);
    leave_unchecked(c, SCATTERED_ROWS - 1);
    return c;
}

static void the_histogram_counts_every_checked_cell(void **state)
{
    (void)state;
    const int64_t checked = (int64_t)(SCATTERED_ROWS - 1) * SCATTERED_COLS;
    const double units_per[] = {0x1p21, 0x1p23, 1, 2048};
    ga_comparison *c = scattered();
    for (ga_measure measure = GA_MEASURE_ABSOLUTE; measure <= GA_MEASURE_SHARE; measure++) {
        ga_histogram *h = NULL;
        assert_int_equal(ga_histogram_create(c, measure, NULL, &h, NULL), GA_OK);
        assert_true(h->exact[0] == checked - 1 && h->unbounded[0] == 1 &&
                    h->tallest == checked - 1);
        assert_true(h->exact[1] == checked - ERRORS && h->unbounded[1] == 0);
        int64_t counted = 0;
        for (int bin = 0; bin < h->bins; bin++) {
            counted += h->counts[1][bin];
            assert_int_equal(counted, fmin(floor(h->edges[bin + 1] * units_per[measure]), ERRORS));
            assert_int_equal(h->counts[0][bin], 0);
        }
        assert_int_equal(counted, ERRORS);
        assert_true(h->allowed * units_per[measure] == 2048);
        const double span = h->edges[h->bins] / h->edges[0];
        assert_true(fabs(h->edges[0] * pow(span, h->allowed_position) / h->allowed - 1) < 1e-9);
        assert_in_range(h->ticks, 2, GA_MAX_TICKS);
        assert_true(fabs(h->edges[0] * pow(span, h->tick_positions[1]) / h->tick_values[1] - 1) <
                    1e-9);
        ga_histogram_free(h);
    }
    ga_comparison_free(c);
}

static void the_histogram_spans_all_of_float64(void **state)
{
    (void)state;
    ga_comparison *c = flawless(1, 2);
    set(&c->reference, 0, 0, -DBL_MAX);
    set(&c->reference, 0, 1, DBL_TRUE_MIN);
    set(&c->runs[0]->result, 0, 1, 0);
    ga_histogram *h = NULL;
    assert_int_equal(ga_histogram_create(c, GA_MEASURE_ABSOLUTE, NULL, &h, NULL), GA_OK);
    assert_in_range(h->bins, 2, GA_MAX_BINS);
    assert_in_range(h->ticks, 1, GA_MAX_TICKS);
    assert_true(h->counts[0][0] == 1 && h->counts[0][h->bins - 1] == 1);
    ga_histogram_free(h);
    ga_comparison_free(c);
}

static void worst_cells_come_in_order(void **state)
{
    (void)state;
    int64_t cells[100];
    size_t count = 0;
    ga_comparison *c = scattered();
    set(&c->allowed, place_of(1) / SCATTERED_COLS, place_of(1) % SCATTERED_COLS, 1e-20);
    assert_int_equal(ga_worst_cells(c, NULL, 100, cells, &count, NULL), GA_OK);
    assert_true(count == 100 && cells[0] == 0 && cells[1] == place_of(1));
    for (int rank = 2; rank < 100; rank++)
        assert_int_equal(cells[rank], place_of(ERRORS + 2 - rank));
    ga_comparison_free(c);

    c = flawless(3, 3);
    assert_int_equal(ga_worst_cells(c, NULL, 100, cells, &count, NULL), GA_OK);
    assert_int_equal(count, 0);
    ga_comparison_free(c);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_measure_has_its_unit),
        cmocka_unit_test(one_bad_cell_shows_in_every_mode),
        cmocka_unit_test(one_bad_cell_shows_among_16384_squared),
        cmocka_unit_test(a_checked_cell_wins_its_pixel),
        cmocka_unit_test(the_histogram_counts_every_checked_cell),
        cmocka_unit_test(the_histogram_spans_all_of_float64),
        cmocka_unit_test(worst_cells_come_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
