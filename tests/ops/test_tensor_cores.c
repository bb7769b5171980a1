/* Products on tensor cores. `auto` may take split only where it is as accurate as cuBLAS, and
 * tf32 must not pass for float32. */
#include "fixture.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 2048, DEPTH = 1024 }; /* large enough for `auto` to take it */

static ga_comparison *against_cublas(const char *expression, const ga_matrix *a, const ga_matrix *b)
{
    ga_run_options automatic = GA_RUN_OPTIONS_INIT;
    automatic.device = gpu_or_skip();
    ga_run_options cublas = automatic;
    cublas.variant = "cublas";
    ga_job *job = job_of(expression, a, b);
    ga_comparison *c = NULL;
    assert_int_equal(ga_compare(the_session(), job, &automatic, &cublas, NULL, &c, NULL), GA_OK);
    assert_int_not_equal(c->verdict, GA_WRONG);
    ga_job_free(job);
    return c;
}

static void split_errs_no_more_than_cublas(void **state)
{
    static const struct {
        const char *expression;
        double low, high;
    } cases[] = {{"A * B'", -1, 1},         {"A * B'", 0, 1},
                 {"A * B'", -1e-9, 1e-9},   {"A * B'", 1e9, 2e9},
                 {"[A A]' * [B B]", -1, 1}, {"(A .* 2 .^ ((1:2048)' / 64)) * B'", -1, 1}};
    (void)state;
    gpu_or_skip();
    for (size_t i = 0; i < COUNT(cases); i++) {
        ga_matrix *a =
            random_matrix((ga_shape){SIDE, DEPTH, GA_FLOAT32}, cases[i].low, cases[i].high, 1);
        ga_matrix *b =
            random_matrix((ga_shape){SIDE, DEPTH, GA_FLOAT32}, cases[i].low, cases[i].high, 2);
        ga_comparison *c = against_cublas(cases[i].expression, a, b);
        const double split = relative_error(c->runs[0]->result, c->reference);
        const double cublas = relative_error(c->runs[1]->result, c->reference);
        const bool took_split = strstr(c->runs[0]->variant, "split");
        print_message("%s: %s errs by %.2g, cublas by %.2g\n", cases[i].expression,
                      c->runs[0]->variant, split, cublas);
        ga_comparison_free(c);
        ga_matrix_release(a);
        ga_matrix_release(b);
        if (i == 0 && !took_split)
            skip(); /* this GPU gains nothing from it */
        assert_true(took_split);
        assert_true(split <= cublas);
    }
}

static void assert_hermitian(const ga_matrix *matrix, double sign)
{
    for (int64_t row = 0; row < ga_matrix_rows(matrix); row++) {
        for (int64_t col = 0; col <= row; col++) {
            const ga_scalar below = ga_matrix_get(matrix, row, col);
            // NOLINTNEXTLINE(readability-suspicious-call-argument)
            const ga_scalar above = ga_matrix_get(matrix, col, row);
            assert_true(below.re == above.re && below.im == sign * above.im);
        }
    }
}

/* Tiles of both sizes, whole and cut along the depth, with ragged edges, read in every direction,
 * and added to the result of an earlier stretch. */
static void split_is_right_at_every_shape(void **state)
{
    static const struct {
        const char *expression;
        int64_t a[2], b[2], memory;
        double symmetry; /* the sign that mirroring gives to an imaginary part */
    } cases[] = {{"A * B", {2301, 515}, {515, 2050}, 0, 0},
                 {"A' * B", {8197, 257}, {8197, 511}, 0, 0},
                 {"A * B'", {512, 4096}, {512, 4096}, 0, 0},
                 {"A.' * B.'", {777, 130}, {67, 777}, 0, 0},
                 {"A * B", {700, 3000}, {3000, 601}, 40 << 20, 0},
                 {"A' * A", {600, 2309}, {1, 1}, 0, -1},
                 {"A * A'", {515, 3001}, {1, 1}, 0, -1},
                 {"A.' * A", {300, 385}, {1, 1}, 0, 1}};
    (void)state;
    ga_run_options split = GA_RUN_OPTIONS_INIT;
    split.device = gpu_or_skip();
    split.variant = "split";
    for (size_t n = 0; n < 2 * COUNT(cases); n++) {
        const size_t i = n / 2;
        const ga_dtype dtype = n % 2 ? GA_COMPLEX64 : GA_FLOAT32;
        ga_matrix *a = random_matrix((ga_shape){cases[i].a[0], cases[i].a[1], dtype}, -1, 1, 1);
        ga_matrix *b = random_matrix((ga_shape){cases[i].b[0], cases[i].b[1], dtype}, -1, 1, 2);
        ga_job *job = job_of(cases[i].expression, a, b);
        ga_comparison *c = NULL;
        split.memory = cases[i].memory;
        assert_int_equal(ga_compare(the_session(), job, &split, &split, NULL, &c, NULL), GA_OK);
        const ga_run_record *run = c->runs[0];
        if (n == 0 && strcmp(run->variant, "split") != 0)
            skip(); /* this GPU, or this build, lacks it */
        assert_string_equal(run->variant, "split");
        assert_int_equal(run->tiles > 1, cases[i].memory > 0);
        assert_true(same_bits(run->result, c->runs[1]->result));
        if (c->verdicts[0] != GA_ROUNDING || relative_error(run->result, c->reference) > 3e-7)
            fail_msg("Case %zu errs by %.2g: %s", n, relative_error(run->result, c->reference),
                     c->sentence);
        if (cases[i].symmetry != 0)
            assert_hermitian(run->result, cases[i].symmetry);
        ga_comparison_free(c);
        ga_job_free(job);
        ga_matrix_release(a);
        ga_matrix_release(b);
    }
}

static void unsuitable_data_goes_to_cublas(void **state)
{
    static const double planted[] = {NAN, INFINITY, 1e30, 1e5};
    static const char *const expressions[] = {"(A * 1e-30) * B'", "(A * 1e20) * (B * 1e20)'",
                                              "A * single(eye(1024, 2048))",
                                              "max(A + 0.2, 0) * B'"};
    (void)state;
    gpu_or_skip();
    ga_matrix *b = random_matrix((ga_shape){SIDE, DEPTH, GA_FLOAT32}, -1, 1, 2);
    for (size_t i = 0; i < COUNT(planted) + COUNT(expressions); i++) {
        ga_matrix *a = random_matrix((ga_shape){SIDE, DEPTH, GA_FLOAT32}, -1, 1, 1);
        if (i < COUNT(planted))
            ga_matrix_set(&a, SIDE - 1, DEPTH - 1, (ga_scalar){planted[i], 0}, NULL);
        ga_comparison *c =
            against_cublas(i < COUNT(planted) ? "B * A'" : expressions[i - COUNT(planted)], a, b);
        assert_null(strstr(c->runs[0]->variant, "split"));
        assert_int_equal(c->differing_cells, 0);
        ga_comparison_free(c);
        ga_matrix_release(a);
    }
    ga_matrix_release(b);
}

static void tf32_is_caught_and_its_neighbours_are_not(void **state)
{
    static const char *const variants[] = {"tf32", "cublas", "split", "register"};
    static const int64_t depths[] = {16, 256, 8192};
    (void)state;
    ga_run_options cpu = GA_RUN_OPTIONS_INIT;
    ga_run_options gpu = GA_RUN_OPTIONS_INIT;
    cpu.device = "cpu";
    gpu.device = gpu_or_skip();
    for (size_t n = 0; n < 2 * COUNT(depths) * COUNT(variants); n++) {
        const ga_shape shape = {512, depths[n / 2 % COUNT(depths)], GA_FLOAT32};
        ga_matrix *a = random_matrix(shape, n % 2 ? 0 : -1, 1, 1);
        ga_matrix *b = random_matrix(shape, n % 2 ? 0 : -1, 1, 2);
        ga_job *job = job_of("A * B'", a, b);
        ga_comparison *c = NULL;
        gpu.variant = variants[n / 2 / COUNT(depths)];
        assert_int_equal(ga_compare(the_session(), job, &cpu, &gpu, NULL, &c, NULL), GA_OK);
        const bool is_tf32 = strcmp(c->runs[1]->variant, "tf32") == 0;
        if (c->verdicts[1] != (is_tf32 ? GA_IMPRECISE : GA_ROUNDING) ||
            c->cause != (is_tf32 ? GA_CAUSE_TF32 : GA_CAUSE_NONE))
            fail_msg("Case %zu, %s: %s", n, gpu.variant, c->sentence);
        ga_comparison_free(c);
        ga_job_free(job);
        ga_matrix_release(a);
        ga_matrix_release(b);
    }
}

/* A worker takes its environment from the session that starts it. */
static int open_portable_session(void **state)
{
    return setenv("GPUARITH_PORTABLE", "1", 1) != 0 || open_session(state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(split_errs_no_more_than_cublas),
                                       cmocka_unit_test(split_is_right_at_every_shape),
                                       cmocka_unit_test(unsuitable_data_goes_to_cublas),
                                       cmocka_unit_test(tf32_is_caught_and_its_neighbours_are_not)};
    const int failures = cmocka_run_group_tests(tests, open_session, close_session);
    return failures +
           cmocka_run_group_tests_name("portable", tests, open_portable_session, close_session);
}
