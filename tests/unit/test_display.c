/* Summaries, single cells, heat maps, traces and command-line inputs. */
#include "gpuarith.h"

#include <float.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

#include "display_helpers.h"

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

static void complex_cells_have_four_parts(void **state)
{
    (void)state;
    ga_matrix *matrix = make(1, 3, GA_COMPLEX128, (double[]){3e200, -4e200, -1, 1e-9, -1, -1e-9});
    const double expected[] = {5e200, -0.9272952180016122, 3e200, -4e200};
    for (ga_part part = GA_PART_MAGNITUDE; part <= GA_PART_IMAGINARY; part++) {
        const double value = ga_surface_get((ga_surface){.matrix = matrix, .part = part}, 0, 0);
        assert_true(fabs(value / expected[part] - 1) < 1e-15);
    }
    /* Either side of the cut at ±π, the colours meet. */
    ga_heat_map *map = map_of((ga_surface){.matrix = matrix, .part = GA_PART_PHASE});
    uint32_t pixels[3];
    ga_heat_map_draw(map, (ga_region){0, 0, 1, 3}, 3, 1, pixels);
    assert_true(abs((int)(pixels[1] & 0xff) - (int)(pixels[2] & 0xff)) < 8);
    assert_true(abs((int)(pixels[0] & 0xff) - (int)(pixels[1] & 0xff)) > 50);
    ga_heat_map_free(map);
    ga_matrix_release(matrix);
}

static void a_log_scale_spaces_powers_evenly(void **state)
{
    (void)state;
    ga_matrix *matrix = make(4, 1, GA_FLOAT64, (double[]){1e-6, -1e-2, 1e2, 1});
    char text[GA_TEXT_SIZE];
    ga_trace at[4];
    ga_heat_map *map = map_of((ga_surface){.matrix = matrix, .is_log = true});
    ga_heat_map_trace(map, 0, 4, 4, at);
    assert_true(at[0].low == 0 && at[1].low == 0.5F && at[2].low == 1 && at[3].low == 0.75F);
    assert_string_equal(ga_heat_map_label(map, 0.5, text), "0.01");
    ga_heat_map_free(map);

    set(&matrix, 3, 0, 0);
    map = map_of((ga_surface){.matrix = matrix, .is_log = true});
    ga_heat_map_trace(map, 0, 4, 4, at);
    assert_true(at[3].low == 0 && at[0].low > 0);
    assert_string_equal(ga_heat_map_label(map, 0, text), "0, ≤ 1e-06");
    ga_heat_map_free(map);
    ga_matrix_release(matrix);
}

static void expect_scale_start(ga_surface surface, const char *label)
{
    char text[GA_TEXT_SIZE];
    ga_heat_map *map = map_of(surface);
    assert_string_equal(ga_heat_map_label(map, 0, text), label);
    ga_heat_map_free(map);
}

static void a_log_scale_leaves_out_a_stray_cell_but_not_a_floor(void **state)
{
    (void)state;
    enum { SIDE = 100 };
    static double cells[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++)
        cells[i] = (i - 5000) * 0.04 + 1e-9; /* evenly from -200 to 200 */
    ga_matrix *noise = make(SIDE, SIDE, GA_FLOAT64, cells);
    expect_scale_start((ga_surface){.matrix = noise, .is_log = true}, "≤ 1");

    for (int i = 0; i < SIDE * SIDE; i++)
        cells[i] = i == 7 ? 5000 : 3e-13;
    ga_matrix *spectrum = make(SIDE, SIDE, GA_FLOAT64, cells);
    expect_scale_start((ga_surface){.matrix = spectrum, .is_log = true}, "≤ 3e-13");
    ga_matrix_release(noise);
    ga_matrix_release(spectrum);
}

static void a_trace_keeps_the_extremes_of_each_pixel(void **state)
{
    (void)state;
    enum { CELLS = 300007, WIDTH = 50, NAN_AT = 123457, INFINITY_AT = CELLS - 1 };
    static float cells[CELLS];
    for (int64_t i = 0; i < CELLS; i++)
        cells[i] = (float)(i * i % 65537) / 65536;
    cells[1] = 1; /* with cells[0], makes the scale run from 0 to 1 */
    cells[NAN_AT] = NAN;
    cells[INFINITY_AT] = -INFINITY;
    ga_matrix *matrix = make(CELLS, 1, GA_FLOAT32, cells);
    ga_heat_map *map = map_of((ga_surface){.matrix = matrix});
    for (int per_pixel = 1; per_pixel * WIDTH < CELLS; per_pixel = per_pixel * 3 + 1) {
        const int first = per_pixel % 2 ? CELLS - per_pixel * WIDTH : NAN_AT - per_pixel;
        ga_trace extents[WIDTH];
        ga_heat_map_trace(map, first, per_pixel * WIDTH, WIDTH, extents);
        for (int x = 0; x < WIDTH; x++) {
            ga_trace expected = {.low = 1, .high = 0};
            for (int i = first + x * per_pixel; i < first + (x + 1) * per_pixel; i++) {
                expected.has_nan |= i == NAN_AT;
                expected.has_infinity |= i == INFINITY_AT;
                expected.low = isfinite(cells[i]) ? fminf(expected.low, cells[i]) : expected.low;
                expected.high = fmaxf(expected.high, cells[i]);
            }
            assert_true(extents[x].low == expected.low && extents[x].high == expected.high);
            assert_true(extents[x].has_nan == expected.has_nan);
            assert_true(extents[x].has_infinity == expected.has_infinity);
        }
    }
    ga_heat_map_free(map);
    ga_matrix_release(matrix);
}

/* `marks` has a ^ below each character that must be marked. */
static void expect_marks(const char *text, uint64_t mask, const char *wanted, const char *marks)
{
    assert_string_equal(text, wanted);
    uint64_t expected = 0;
    for (int i = 0; marks[i]; i++)
        expected |= (uint64_t)(marks[i] == '^') << i;
    assert_int_equal(mask, expected);
}

static void expect_digits(double value, double other, ga_dtype dtype, const char *text,
                          const char *marks)
{
    const ga_spelling spelling = ga_spell(value, other, dtype);
    expect_marks(spelling.digits, spelling.differing_digits, text, marks);
}

static void digits_differ_by_decimal_place(void **state)
{
    (void)state;
    expect_digits(-16.4345, -16.4395, GA_FLOAT64, "-16.4345", "      ^^");
    expect_digits(1.0000001, 1, GA_FLOAT32, "1.0000001", "        ^");
    expect_digits(1, 1.0000001, GA_FLOAT32, "1", "");
    expect_digits(0.1F, 0.1, GA_COMPLEX64, "0.1", "");
    expect_digits(100, 1000, GA_INT32, "100", "^^^");
    expect_digits(2147483647, 2147483646, GA_INT32, "2147483647", "         ^");
    expect_digits(1.25e-30, 1.26e-30, GA_FLOAT64, "1.25e-30", "   ^");
    expect_digits(1.25e-30, 1.25e-31, GA_FLOAT64, "1.25e-30", "^^^^^^^^");
    expect_digits(0.00012345, 1e-4, GA_FLOAT64, "0.00012345", "      ^^^^");
    expect_digits(2.5, -2.5, GA_FLOAT64, "2.5", "^^^");
    expect_digits(NAN, 1, GA_FLOAT64, "NaN", "^^^");
    expect_digits(NAN, -NAN, GA_FLOAT64, "NaN", "");
}

static void bits_follow_ieee_754(void **state)
{
    (void)state;
    ga_spelling s = ga_spell(-0.15625, nextafterf(0.15625F, 1), GA_FLOAT32);
    expect_marks(s.bits, s.differing_bits, "10111110001000000000000000000000",
                 "^                              ^");
    assert_int_equal(s.exponent_bits, 8);
    s = ga_spell(1, nextafter(1, 2), GA_COMPLEX128);
    assert_string_equal(s.bits, "001111111111"
                                "0000000000000000000000000000000000000000000000000000");
    assert_true(s.differing_bits == UINT64_C(1) << 63 && s.exponent_bits == 11);
    s = ga_spell(-2, -1, GA_INT32);
    assert_string_equal(s.bits, "11111111111111111111111111111110");
    assert_true(s.differing_bits == UINT64_C(1) << 31 && s.exponent_bits == 0);
    assert_int_equal(ga_spell(NAN, -NAN, GA_FLOAT32).differing_bits, 0);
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
        cmocka_unit_test(complex_cells_have_four_parts),
        cmocka_unit_test(a_log_scale_spaces_powers_evenly),
        cmocka_unit_test(a_log_scale_leaves_out_a_stray_cell_but_not_a_floor),
        cmocka_unit_test(a_trace_keeps_the_extremes_of_each_pixel),
        cmocka_unit_test(digits_differ_by_decimal_place),
        cmocka_unit_test(bits_follow_ieee_754),
        cmocka_unit_test(slow_calls_can_be_stopped),
        cmocka_unit_test(inputs_split_at_a_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
