/* Products that take a way of their own: streamed, symmetric and thin ones. */
#include "fixture.h"

#include <string.h>

/* The budgets give tiles that share one factor, that change both, and that add up. */
static void assert_streams_products(const char *device)
{
    static const struct {
        const char *expression;
        int64_t a[2], b[2], memory;
    } cases[] = {{"A * B", {301, 9}, {9, 403}, 150000},
                 {"A' * B", {9, 1201}, {9, 101}, 200000},
                 {"A * B'", {301, 40}, {403, 40}, 99000},
                 {"A * B", {61, 2500}, {2500, 50}, 99000},
                 {"A' * A", {2100, 70}, {1, 1}, 30000}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        ga_matrix *a = whole_numbers(cases[i].a[0], cases[i].a[1], 1);
        ga_matrix *b = whole_numbers(cases[i].b[0], cases[i].b[1], 2);
        ga_job *job = job_of(cases[i].expression, a, b);
        ga_run_record *expected = run_on("cpu@naive", 0, job);
        for (int round = 0; round < 3; round++) { /* staged, then pinned */
            ga_run_record *got = run_on(device, cases[i].memory, job);
            assert_true(got->tiles > 4 && same_bits(expected->result, got->result));
            ga_run_record_free(got);
        }
        ga_run_record_free(expected);
        ga_job_free(job);
        ga_matrix_release(a);
        ga_matrix_release(b);
    }
}

static void cpu_streams_products(void **state)
{
    (void)state;
    assert_streams_products("cpu");
}

static void gpu_streams_products(void **state)
{
    (void)state;
    assert_streams_products(gpu_or_skip());
}

static void assert_mirrors_triangles(const char *device, const char *variant, int64_t side,
                                     int64_t inner)
{
    static const char *const expressions[] = {"A * A'", "A * A.'", "B' * B", "B.' * B"};
    static const ga_dtype dtypes[] = {GA_FLOAT32, GA_FLOAT64, GA_COMPLEX64, GA_COMPLEX128};
    for (size_t n = 0; n < COUNT(expressions) * COUNT(dtypes); n++) {
        const ga_dtype dtype = dtypes[n / COUNT(expressions)];
        ga_matrix *a = random_matrix((ga_shape){side, inner, dtype}, -1, 1, 1);
        ga_matrix *b = random_matrix((ga_shape){inner, side, dtype}, -1, 1, 2);
        ga_job *job = job_of(expressions[n % COUNT(expressions)], a, b);
        ga_run_options options[2] = {GA_RUN_OPTIONS_INIT, GA_RUN_OPTIONS_INIT};
        options[0].device = options[1].device = device;
        options[0].variant = variant;
        options[1].variant = "naive";
        ga_comparison *c = NULL;
        assert_int_equal(ga_compare(the_session(), job, &options[0], &options[1], NULL, &c, NULL),
                         GA_OK);
        /* Some BLAS kernels sum re² and im² apart, which is imprecise on the diagonal of A * A.'.
         */
        const double error = relative_error(c->runs[0]->result, c->reference);
        if (c->verdicts[0] == GA_WRONG || !(error < 40 * ga_dtype_info_of(dtype)->roundoff))
            fail_msg("Case %zu errs by %.2g: %s", n, error, c->sentence);
        ga_comparison_free(c);
        ga_job_free(job);
        ga_matrix_release(a);
        ga_matrix_release(b);
    }
}

/* Outer products and a few long sums have kernels of their own. */
static void gpu_thin_products_are_right(void **state)
{
    static const int64_t sizes[][3] = {{301, 1, 77},   {5, 1, 1031},   {1, 70001, 1},
                                       {1, 140001, 3}, {4, 140001, 1}, {2, 1500, 2},
                                       {3, 40001, 4},  {7, 5003, 6},   {1, 5, 1}};
    static const ga_dtype dtypes[] = {GA_FLOAT32, GA_FLOAT64, GA_COMPLEX64, GA_COMPLEX128};
    (void)state;
    ga_run_options options[2] = {GA_RUN_OPTIONS_INIT, GA_RUN_OPTIONS_INIT};
    options[0].device = options[1].device = gpu_or_skip();
    options[1].memory = 200000;
    for (size_t n = 0; n < 2 * COUNT(sizes) * COUNT(dtypes); n++) {
        const int64_t *size = sizes[n / 2 % COUNT(sizes)];
        const ga_dtype dtype = dtypes[n / 2 / COUNT(sizes)];
        const size_t turned = n % 2;
        ga_matrix *a = random_matrix((ga_shape){size[turned], size[1 - turned], dtype}, -1, 1, 1);
        ga_matrix *b =
            random_matrix((ga_shape){size[1 + turned], size[2 - turned], dtype}, -1, 1, 2);
        ga_job *job = job_of(turned ? "A' * B'" : "A * B", a, b);
        ga_comparison *c = NULL;
        assert_int_equal(ga_compare(the_session(), job, &options[0], &options[1], NULL, &c, NULL),
                         GA_OK);
        assert_true(strstr(c->runs[0]->variant, "vector") || (size[0] == 7 && dtype != GA_FLOAT32));
        assert_true(c->verdict == GA_ROUNDING || c->verdict == GA_IDENTICAL);
        ga_comparison_free(c);
        ga_job_free(job);
        ga_matrix_release(a);
        ga_matrix_release(b);
    }
}

static void cpu_mirrors_triangles(void **state)
{
    (void)state;
    assert_mirrors_triangles("cpu", "auto", 101, 67);
}

static void gpu_mirrors_triangles(void **state)
{
    (void)state;
    assert_mirrors_triangles(gpu_or_skip(), "cublas", 2053, 515);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cpu_streams_products), cmocka_unit_test(gpu_streams_products),
        cmocka_unit_test(cpu_mirrors_triangles), cmocka_unit_test(gpu_mirrors_triangles),
        cmocka_unit_test(gpu_thin_products_are_right)};
    return cmocka_run_group_tests(tests, open_session, close_session);
}
