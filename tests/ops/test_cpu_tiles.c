/* The CPU's interpreter, at shapes on both sides of its vectors, tiles, parts and cached lines. */
#include "fixture.h"

#include <math.h>
#include <stdlib.h>

static const int64_t shapes[][2] = {{2, 70001}, {3, 8193},  {5, 2049}, {9, 1031},  {70, 300},
                                    {256, 129}, {513, 65},  {700, 17}, {2100, 16}, {3001, 9},
                                    {4099, 7},  {20011, 3}, {35000, 2}};

static ga_matrix *filled(ga_shape shape, double (*cell)(int64_t, int64_t))
{
    ga_matrix *matrix = NULL;
    assert_int_equal(ga_matrix_create(shape.rows, shape.cols, shape.dtype, NULL, &matrix, NULL),
                     GA_OK);
    const bool is_complex = ga_dtype_is_complex(shape.dtype);
    for (int64_t i = 0; i < shape.rows; i++)
        for (int64_t j = 0; j < shape.cols; j++)
            ga_matrix_set(&matrix, i, j, (ga_scalar){cell(i, j), is_complex ? cell(i + 1, j) : 0},
                          NULL);
    return matrix;
}

static void assert_as_naive(const char *expression, const ga_matrix *a)
{
    ga_job *job = job_of(expression, a, NULL);
    ga_run_record *plain = run_on("cpu@naive", 0, job);
    ga_run_record *tuned = run_on("cpu", 0, job);
    if (!same_bits(plain->result, tuned->result))
        fail_msg("%s, %lld×%lld %s", expression, (long long)ga_matrix_rows(a),
                 (long long)ga_matrix_cols(a), ga_dtype_name(ga_matrix_dtype(a)));
    ga_run_record_free(plain);
    ga_run_record_free(tuned);
    ga_job_free(job);
}

static double small_whole(int64_t row, int64_t col)
{
    return (double)((row * 7919 + col * col * 31 + row * col) % 1021 + 1);
}

/* Sums of whole numbers are exact in any order, so even their bits must agree. */
static void tiles_give_the_bits_of_separate_steps(void **state)
{
    static const char *const expressions[] = {
        "(A(:, 1) - A) ./ A(1, :) + 3 * A - A .* A(end, :)",
        "7 ./ (A(2:end, 2:end) + A(1:end-1, 1:end-1)) - A(1:end-1, 2:end)",
        "[A(:, 1) + A(1, :), A(:, end:-1:1)]",
        "A'",
        "A - (A(end:-1:1, :)' + 1)'",
        "sum(A(:, 2:end) .* A(:, 1:end-1), 'all')",
        "sum((A - A(1, :)) .^ 2, 2)",
        "sum((A - A(end:-1:1, :)) .^ 2)",
        "sum(A(:, 2:end), 1)",
        "sum(A(:, 1) .* A, 2)",
        "[min(A) max(A(:, 2:end) - 500, [], 2)']",
        "(A - max(A, [], 2)) ./ sum((A - min(A, [], 2)) .^ 2 + 1, 2)",
        "(A - min(A)) ./ sum(A - min(A) + 1)",
        "sum(A .* max(A, [], 2), 2)"};
    (void)state;
    for (size_t type = 0; ga_dtype_info_at(type); type++) {
        const ga_dtype_info *info = ga_dtype_info_at(type);
        const bool is_usual = !info->is_complex && !info->is_integer;
        for (size_t i = type % 3 * !is_usual; i < COUNT(shapes); i += is_usual ? 1 : 3) {
            ga_matrix *a = filled((ga_shape){shapes[i][0], shapes[i][1], info->dtype}, small_whole);
            for (size_t j = 0; j < COUNT(expressions); j++)
                assert_as_naive(expressions[j], a);
            ga_matrix_release(a);
        }
    }
}

static void operands_large_enough_to_prefetch_give_the_same(void **state)
{
    (void)state;
    ga_matrix *a = filled((ga_shape){1783, 1783, GA_FLOAT64}, small_whole);
    assert_as_naive("A + A'", a);
    assert_as_naive("sum(A) + (A - sum(A, 2)) * 2", a);
    ga_matrix_release(a);
}

static double with_gaps(int64_t row, int64_t col)
{
    if (row == 1 || col == 1 || (row + col) % 5 == 0)
        return NAN;
    return row == 2 || col == 2 ? -INFINITY : small_whole(row, col);
}

static void only_a_line_of_nan_has_nan_as_its_maximum(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT(shapes); i++) {
        ga_matrix *a = filled((ga_shape){shapes[i][0], shapes[i][1], GA_FLOAT32}, with_gaps);
        assert_as_naive("[max(A) min(-A, [], 2)']", a);
        assert_as_naive("max(A, max(A, [], 2))", a);
        ga_matrix_release(a);
    }
}

static void assert_all_near(const char *expression, const ga_matrix *a, double expected)
{
    ga_job *job = job_of(expression, a, NULL);
    ga_run_record *run = run_on("cpu", 0, job);
    for (int64_t i = 0; i < ga_matrix_rows(run->result); i++)
        for (int64_t j = 0; j < ga_matrix_cols(run->result); j++)
            if (!(fabs(ga_matrix_get(run->result, i, j).re / expected - 1) < 1e-11))
                fail_msg("%s, %lld×%lld: %g", expression, (long long)ga_matrix_rows(a),
                         (long long)ga_matrix_cols(a), ga_matrix_get(run->result, i, j).re);
    ga_run_record_free(run);
    ga_job_free(job);
}

static double one(int64_t row, int64_t col)
{
    (void)row, (void)col;
    return 1;
}

static void no_reduction_overflows_on_the_way(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT(shapes); i += 2) {
        ga_matrix *a = filled((ga_shape){shapes[i][0], shapes[i][1], GA_FLOAT64}, one);
        const double root = sqrt((double)(shapes[i][0] * shapes[i][1]));
        assert_all_near("mean(A * 1e308)", a, 1e308);
        assert_all_near("mean(A * 1e308, 'all')", a, 1e308);
        assert_all_near("A .* mean(A * 1e308, 2)", a, 1e308);
        assert_all_near("norm(A * 1e200, 'fro')", a, 1e200 * root);
        assert_all_near("norm(A * 1e-200, 'fro')", a, 1e-200 * root);
        assert_all_near("prod([A * 2^900; A * 2^-900])", a, 1);
        assert_all_near("prod([A * 2^-900, A * 2^900], 2)", a, 1);
        assert_all_near("prod([A * 2^50; A * 2^-50], 'all')", a, 1);
        ga_matrix_release(a);
    }
}

static void the_number_of_threads_changes_no_bit(void **state)
{
    static const char *const expressions[] = {"sum(A .* A, 'all')", "mean(exp(A))", "prod(A + 1)",
                                              "exp(A) ./ sum(exp(A), 2)"};
    static const char *const threads[] = {"1", "5"};
    (void)state;
    ga_matrix *a = random_matrix((ga_shape){1100, 301, GA_FLOAT64}, -0.5, 0.5, 1);
    ga_run_record *runs[COUNT(threads)][COUNT(expressions)];
    ga_run_options options = GA_RUN_OPTIONS_INIT;
    options.device = "cpu";
    for (size_t i = 0; i < COUNT(threads); i++) {
        ga_session *session = NULL;
        setenv("OMP_NUM_THREADS", threads[i], 1);
        assert_int_equal(ga_session_create(&session, NULL), GA_OK);
        for (size_t j = 0; j < COUNT(expressions); j++) {
            ga_job *job = job_of(expressions[j], a, NULL);
            assert_int_equal(ga_run(session, job, &options, NULL, &runs[i][j], NULL), GA_OK);
            assert_int_equal(runs[i][j]->threads, threads[i][0] - '0');
            ga_job_free(job);
        }
        ga_session_free(session);
    }
    unsetenv("OMP_NUM_THREADS");
    for (size_t j = 0; j < COUNT(expressions); j++) {
        assert_true(same_bits(runs[0][j]->result, runs[1][j]->result));
        ga_run_record_free(runs[0][j]);
        ga_run_record_free(runs[1][j]);
    }
    ga_matrix_release(a);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tiles_give_the_bits_of_separate_steps),
        cmocka_unit_test(operands_large_enough_to_prefetch_give_the_same),
        cmocka_unit_test(only_a_line_of_nan_has_nan_as_its_maximum),
        cmocka_unit_test(no_reduction_overflows_on_the_way),
        cmocka_unit_test(the_number_of_threads_changes_no_bit)};
    return cmocka_run_group_tests(tests, open_session, close_session);
}
