/* Summaries, distances in ULPs, heat maps and command-line inputs. */
#include "gpuarith.h"
#include "gpuarith_display.h"

#include <float.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

static ga_matrix *make(int64_t rows, int64_t cols, ga_dtype dtype, const void *cells)
{
    ga_matrix *matrix = NULL;
    assert_int_equal(ga_matrix_create(rows, cols, dtype, cells, &matrix, NULL), GA_OK);
    return matrix;
}

static void set(ga_matrix **matrix, int64_t row, int64_t col, double value)
{
    assert_int_equal(ga_matrix_set(matrix, row, col, (ga_scalar){value, 0}, NULL), GA_OK);
}

static ga_summary summary_of(ga_surface surface)
{
    ga_summary summary = {0};
    assert_int_equal(ga_summarize(surface, NULL, &summary, NULL), GA_OK);
    return summary;
}

static ga_heat_map *map_of(ga_surface surface)
{
    ga_heat_map *map = NULL;
    assert_int_equal(ga_heat_map_create(surface, summary_of(surface), NULL, &map, NULL), GA_OK);
    return map;
}

static double ulps(double value, double reference, ga_dtype dtype)
{
    return ga_ulps((ga_scalar){value, 0}, (ga_scalar){reference, 0}, dtype);
}

static void summary_leaves_out_nan_and_infinity(void **state)
{
    (void)state;
    ga_matrix *matrix = make(2, 3, GA_FLOAT32, (float[]){4, NAN, -2, INFINITY, 1, -INFINITY});
    const ga_summary summary = summary_of((ga_surface){.matrix = matrix});
    assert_true(summary.min == -2 && summary.max == 4 && summary.mean == 1);
    assert_true(summary.finite == 3 && summary.nans == 1 && summary.infinities == 2);
    ga_matrix_release(matrix);

    matrix = make(1, 1, GA_FLOAT64, (double[]){NAN});
    const ga_summary none = summary_of((ga_surface){.matrix = matrix});
    assert_true(isnan(none.min) && isnan(none.max) && isnan(none.mean));
    const ga_summary merged = ga_summary_merge(none, summary);
    assert_true(merged.min == -2 && merged.mean == 1 && merged.nans == 2);
    ga_matrix_release(matrix);
}

static void summary_covers_every_piece_of_a_large_matrix(void **state)
{
    (void)state;
    enum { ROWS = 2097121 };
    ga_matrix *matrix = make(ROWS, 1, GA_INT32, NULL);
    set(&matrix, ROWS - 1, 0, ROWS);
    const ga_summary summary = summary_of((ga_surface){.matrix = matrix});
    assert_true(summary.min == 0 && summary.max == ROWS && summary.finite == ROWS);
    assert_true(fabs(summary.mean - 1) < 1e-12);
    ga_matrix_release(matrix);
}

static void complex_cells_count_by_magnitude(void **state)
{
    (void)state;
    ga_matrix *a = make(1, 2, GA_COMPLEX64, (float[]){3, -4, INFINITY, NAN});
    ga_matrix *b = make(1, 2, GA_COMPLEX64, (float[]){-2, 8, INFINITY, NAN});
    assert_true(ga_surface_get((ga_surface){.matrix = a}, 0, 0) == 5);
    assert_true(isnan(ga_surface_get((ga_surface){.matrix = a}, 0, 1)));
    assert_true(ga_surface_get((ga_surface){.matrix = a, .other = b}, 0, 0) == 13);
    assert_true(ga_surface_get((ga_surface){.matrix = a, .other = b}, 0, 1) == 0);
    ga_matrix_release(a);
    ga_matrix_release(b);
}

static void distance_sees_a_nan_on_one_side_only(void **state)
{
    (void)state;
    ga_matrix *a = make(1, 4, GA_FLOAT64, (double[]){1, NAN, NAN, INFINITY});
    ga_matrix *b = make(1, 4, GA_FLOAT64, (double[]){3, NAN, 0, INFINITY});
    const ga_summary summary = summary_of((ga_surface){.matrix = a, .other = b});
    assert_true(summary.max == 2 && summary.finite == 3 && summary.nans == 1);
    assert_true(isnan(ga_surface_get((ga_surface){.matrix = a, .other = b}, 0, 2)));
    ga_matrix_release(a);
    ga_matrix_release(b);
}

static void distance_needs_equal_sizes(void **state)
{
    (void)state;
    ga_matrix *a = make(2, 3, GA_FLOAT64, NULL);
    ga_matrix *b = make(3, 2, GA_FLOAT64, NULL);
    ga_summary summary = {0};
    ga_heat_map *map = NULL;
    assert_int_equal(ga_summarize((ga_surface){.matrix = a, .other = b}, NULL, &summary, NULL),
                     GA_BAD_INPUT);
    assert_int_equal(
        ga_heat_map_create((ga_surface){.matrix = a, .other = b}, summary, NULL, &map, NULL),
        GA_BAD_INPUT);
    ga_matrix_release(a);
    ga_matrix_release(b);
}

static void ulps_follow_the_type(void **state)
{
    (void)state;
    assert_true(ulps(nextafterf(1000, 2000), 1000, GA_FLOAT32) == 1);
    assert_true(ulps(nextafter(-1000, -2000), -1000, GA_FLOAT64) == 1);
    assert_true(ulps(1, 1 + FLT_EPSILON / 4.0, GA_FLOAT32) == 0.25);
    assert_true(ulps(3 * FLT_TRUE_MIN, 0, GA_FLOAT32) == 3);
    assert_true(ulps(7, 10, GA_INT32) == 3);
    assert_true(ulps(NAN, NAN, GA_FLOAT32) == 0);
    assert_true(ulps(INFINITY, INFINITY, GA_FLOAT64) == 0);
    assert_true(isinf(ulps(NAN, 1, GA_FLOAT32)));
    assert_true(isinf(ulps(1, INFINITY, GA_FLOAT64)));
}

static void cells_become_blocks_of_their_colour(void **state)
{
    (void)state;
    ga_matrix *matrix = make(2, 2, GA_FLOAT64, (double[]){-DBL_MAX, DBL_MAX, NAN, -INFINITY});
    ga_heat_map *map = map_of((ga_surface){.matrix = matrix});
    ga_matrix_release(matrix); /* the map holds it */

    const uint32_t low = ga_heat_map_colour(map, 0);
    const uint32_t high = ga_heat_map_colour(map, 1);
    const uint32_t expected[2][4] = {
        {low, low, high, high},
        {GA_NAN_COLOUR, GA_NAN_COLOUR, GA_INFINITY_COLOUR, GA_INFINITY_COLOUR}};
    uint32_t pixels[8];
    ga_heat_map_draw(map, (ga_region){0, 0, 2, 2}, 4, 2, pixels);
    assert_memory_equal(pixels, expected, sizeof expected);
    assert_int_not_equal(low, high);

    ga_heat_map_draw(map, (ga_region){0, 0, 2, 2}, 1, 1, pixels);
    assert_int_equal(pixels[0], GA_NAN_COLOUR);
    ga_heat_map_free(map);
}

static void expect_labels(double low, double high, const char *first, const char *last)
{
    ga_matrix *matrix = make(1, 2, GA_FLOAT64, (double[]){low, high});
    ga_heat_map *map = map_of((ga_surface){.matrix = matrix});
    char text[GA_TEXT_SIZE];
    assert_string_equal(ga_heat_map_label(map, 0, text), first);
    assert_string_equal(ga_heat_map_label(map, 1, text), last);
    ga_heat_map_free(map);
    ga_matrix_release(matrix);
}

static void labels_tell_the_ends_of_the_scale_apart(void **state)
{
    (void)state;
    expect_labels(-0.123456, 296994.4, "-0.123", "296994");
    expect_labels(1000.001, 1000.002, "1000.001", "1000.002");
    expect_labels(0, 0, "0", "0");
}

static void the_smallest_difference_has_a_colour_of_its_own(void **state)
{
    (void)state;
    ga_matrix *a = make(1, 3, GA_FLOAT64, (double[]){0, 1e-30, 1e30});
    ga_matrix *zeros = make(1, 3, GA_FLOAT64, NULL);
    ga_heat_map *map = map_of((ga_surface){.matrix = a, .other = zeros});
    uint32_t pixels[3];
    ga_heat_map_draw(map, (ga_region){0, 0, 1, 3}, 3, 1, pixels);
    assert_int_equal(pixels[0], ga_heat_map_colour(map, 0));
    assert_int_not_equal(pixels[1], pixels[0]);
    ga_heat_map_free(map);
    ga_matrix_release(a);
    ga_matrix_release(zeros);
}

/* Draws zeros with one odd cell, which must colour its own pixel and no distant one. */
static void expect_visible(int64_t rows, int64_t cols, int64_t row, int64_t col, double value)
{
    enum { WIDTH = 97, HEIGHT = 61 };
    ga_matrix *matrix = make(rows, cols, GA_FLOAT32, NULL);
    set(&matrix, row, col, value);
    ga_heat_map *map = map_of((ga_surface){.matrix = matrix});
    static uint32_t pixels[WIDTH * HEIGHT];
    ga_heat_map_draw(map, (ga_region){0, 0, (double)rows, (double)cols}, WIDTH, HEIGHT, pixels);

    const uint32_t colour = isnan(value) ? GA_NAN_COLOUR : ga_heat_map_colour(map, value > 0);
    int found = 0;
    for (int64_t i = 0; i < WIDTH * HEIGHT; i++) {
        if (pixels[i] != colour)
            continue;
        found++;
        assert_true(rows == 1 || llabs(i / WIDTH - row * HEIGHT / rows) <= 1);
        assert_true(cols == 1 || llabs(i % WIDTH - col * WIDTH / cols) <= 1);
    }
    assert_int_equal(found, (rows == 1 ? HEIGHT : 1) * (cols == 1 ? WIDTH : 1));
    ga_heat_map_free(map);
    ga_matrix_release(matrix);
}

static void one_odd_cell_survives_zooming_out(void **state)
{
    (void)state;
    expect_visible(300, 500, 123, 456, 1);
    expect_visible(2051, 2053, 0, 0, -1);
    expect_visible(2051, 2053, 2050, 2052, NAN);
    expect_visible(2097121, 1, 2097120, 0, 1);
    expect_visible(1, 2097121, 0, 1000001, -1);
    expect_visible(9001, 300, 4567, 299, NAN);
}

static bool refuse(void *user, const char *stage, double fraction)
{
    (void)user;
    (void)stage;
    (void)fraction;
    return false;
}

static void slow_calls_can_be_stopped(void **state)
{
    (void)state;
    /* One piece of work, so that it is the calling thread that does it and asks the observer. */
    ga_matrix *matrix = make(2000, 1, GA_FLOAT32, NULL);
    const ga_surface surface = {.matrix = matrix};
    const ga_observer stopping = {.progress = refuse};
    ga_summary summary = summary_of(surface);
    ga_heat_map *map = NULL;
    assert_int_equal(ga_summarize(surface, &stopping, &summary, NULL), GA_CANCELLED);
    assert_int_equal(ga_heat_map_create(surface, summary, &stopping, &map, NULL), GA_CANCELLED);
    assert_null(map);
    ga_matrix_release(matrix);
}

static void inputs_split_at_a_name(void **state)
{
    (void)state;
    char name[GA_NAME_SIZE];
    const char *path = NULL;
    assert_int_equal(ga_input_split("W2=data/a=b.csv", name, &path, NULL), GA_OK);
    assert_string_equal(name, "W2");
    assert_string_equal(path, "data/a=b.csv");
    assert_int_equal(ga_input_split("./a=b.csv", name, &path, NULL), GA_OK);
    assert_string_equal(name, "");
    assert_string_equal(path, "./a=b.csv");
    assert_int_equal(ga_input_split("2x=a.csv", name, &path, NULL), GA_BAD_INPUT);
    assert_int_equal(ga_input_split("A=", name, &path, NULL), GA_BAD_INPUT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(summary_leaves_out_nan_and_infinity),
        cmocka_unit_test(summary_covers_every_piece_of_a_large_matrix),
        cmocka_unit_test(complex_cells_count_by_magnitude),
        cmocka_unit_test(distance_sees_a_nan_on_one_side_only),
        cmocka_unit_test(distance_needs_equal_sizes),
        cmocka_unit_test(ulps_follow_the_type),
        cmocka_unit_test(cells_become_blocks_of_their_colour),
        cmocka_unit_test(labels_tell_the_ends_of_the_scale_apart),
        cmocka_unit_test(the_smallest_difference_has_a_colour_of_its_own),
        cmocka_unit_test(one_odd_cell_survives_zooming_out),
        cmocka_unit_test(slow_calls_can_be_stopped),
        cmocka_unit_test(inputs_split_at_a_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
