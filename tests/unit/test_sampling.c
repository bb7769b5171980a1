/* Judging large products by a sample of their rows or a kept reference, and products of products.
 */
#include "judging.h"

#include "devices/session.h"
#include "run/job.h"
#include "verify/verify.h"

enum { SIZE = 700, INNER = 24, BAD_ROW = 333, BAD_COL = 77 };

static ga_matrix *random_matrix(int64_t rows, int64_t cols, ga_dtype dtype)
{
    ga_matrix *matrix = zeros(rows, cols, dtype);
    for (int64_t i = 0; i < rows * cols; i++) {
        const double re = normal() * (dtype == GA_INT32 ? 100 : 1);
        ga_cell_store(matrix->cells, dtype, i, (ga_scalar){re, normal()});
    }
    return matrix;
}

static problem pose(const char *expression, ga_dtype dtype, ga_check check)
{
    ga_matrix *a = random_matrix(SIZE, INNER, dtype);
    return problem_of(expression, a, random_matrix(INNER, SIZE, dtype), check);
}

/* The same bits as the CPU's run beside it, so that comparing the two finds nothing by chance. */
static ga_matrix *right_result(const problem *p)
{
    ga_run_options options = GA_RUN_OPTIONS_INIT;
    options.device = "cpu";
    ga_run_record *record = NULL;
    assert_int_equal(ga_run(session, p->job, &options, NULL, &record, NULL), GA_OK);
    ga_matrix *copy = NULL;
    const ga_matrix *result = record->result;
    assert_int_equal(
        ga_matrix_create(result->rows, result->cols, result->dtype, result->cells, &copy, NULL),
        GA_OK);
    ga_run_record_free(record);
    return copy;
}

static const struct {
    const char *expression;
    bool is_projected;
} sampled[] = {{"A * B", true},
               {"B' * A'", true},
               {"(A * B) * A", true},
               {"-(3 * (A * B) / 2) + A(:, 1) - B(1, :)", true},
               {"A * B - 2 * (A * B)", true},
               {"abs(A * B)", false},
               {"sum(A * B, 2) + A", false}};

static void right_results_pass_and_one_bad_cell_does_not(void **state)
{
    (void)state;
    for (size_t n = 0; n < GA_COUNT(sampled) * GA_COMPLEX128; n++) {
        const ga_dtype dtype = (ga_dtype)(GA_FLOAT32 + n % GA_COMPLEX128);
        problem p = pose(sampled[n / GA_COMPLEX128].expression, dtype, GA_CHECK_SAMPLE);
        ga_comparison r = judge(&p, right_result(&p));
        if (r.verdict != GA_ROUNDING || !r.is_sampled ||
            !strstr(r.coverage, "projection") == sampled[n / GA_COMPLEX128].is_projected)
            fail_msg("Case %zu: %s %s", n, r.sentence, r.coverage);
        ga_matrix *result = right_result(&p);
        const int64_t col = BAD_COL % result->cols;
        put(result, BAD_ROW, col, get(result, BAD_ROW, col) / 2 + 100);
        r = judge(&p, result);
        if (r.verdict != GA_WRONG || r.worst_row != BAD_ROW || r.worst_col != col ||
            !strstr(r.sentence, "checked cells"))
            fail_msg("Case %zu: %s", n, r.sentence);
        drop(&p);
    }
}

static void the_sample_agrees_with_the_full_reference(void **state)
{
    (void)state;
    problem p = pose("A * B + 1", GA_FLOAT64, GA_CHECK_SAMPLE);
    problem full =
        problem_of("A * B + 1", ga_matrix_retain(p.a), ga_matrix_retain(p.b), GA_CHECK_FULL);
    ga_matrix *result = right_result(&p);
    ga_comparison *some = NULL;
    ga_comparison *all = NULL;
    assert_int_equal(ga_judge(session, p.job, result, NULL, &some, NULL), GA_OK);
    assert_int_equal(ga_judge(session, full.job, result, NULL, &all, NULL), GA_OK);
    assert_false(all->is_sampled);
    assert_string_equal(all->coverage, "Every cell was checked.");
    int64_t checked = 0;
    for (int64_t row = 0; row < SIZE; row++) {
        const bool is_checked = !isnan(get(some->allowed, row, 0));
        assert_true(is_checked || (row > 1 && row < SIZE - 2));
        checked += is_checked;
        for (int64_t col = 0; col < SIZE; col++)
            assert_true(is_checked ? get(some->reference, row, col) == get(all->reference, row, col)
                                   : isnan(get(some->reference, row, col)));
    }
    assert_int_equal(checked, 128);
    assert_non_null(strstr(some->coverage, "128 of 700 rows"));
    ga_comparison_free(some);
    ga_comparison_free(all);
    ga_matrix_release(result);
    drop(&full);
    drop(&p);
}

/* Both results have the same fault, so only the projection can lead to it. */
static void a_fault_that_both_share_is_found(void **state)
{
    (void)state;
    for (size_t n = 0; sampled[n].is_projected; n++) {
        problem p =
            pose(sampled[n].expression, n % 2 ? GA_COMPLEX128 : GA_FLOAT32, GA_CHECK_SAMPLE);
        ga_matrix *result = right_result(&p);
        put(result, BAD_ROW, 5, get(result, BAD_ROW, 5) + 1);
        ga_matrix *twin = right_result(&p);
        put(twin, BAD_ROW, 5, get(result, BAD_ROW, 5));
        ga_run_record runs[2] = {{.result = result, .label = "one"},
                                 {.result = twin, .label = "other"}};
        ga_comparison c = {.runs = {&runs[0], &runs[1]}};
        assert_int_equal(ga_session_verify(session, p.job, NULL, false, NULL, &c, NULL), GA_OK);
        assert_string_equal(c.headline, "Both results are wrong.");
        assert_int_equal(c.worst_row, BAD_ROW);
        ga_matrix_release(c.reference);
        ga_matrix_release(c.allowed);
        ga_matrix_release(result);
        ga_matrix_release(twin);
        drop(&p);
    }
}

static double spoiled(const ga_matrix *right, ga_cause cause, int64_t row, int64_t col)
{
    switch (cause) {
    case GA_CAUSE_TRANSPOSED:
        return get(right, col, row); // NOLINT(readability-suspicious-call-argument)
    case GA_CAUSE_SCALED:
        return get(right, row, col) / 4;
    case GA_CAUSE_UNWRITTEN:
        return row < SIZE / 32 * 32 ? get(right, row, col) : 0;
    case GA_CAUSE_SHIFTED:
        return row > 0 ? get(right, row - 1, col) : 0;
    case GA_CAUSE_NAN:
        return row == BAD_ROW && col == BAD_COL ? NAN : get(right, row, col);
    default:
        return (float)get(right, row, col);
    }
}

static void causes_are_named_from_a_sample(void **state)
{
    static const ga_cause causes[] = {GA_CAUSE_TRANSPOSED, GA_CAUSE_SCALED, GA_CAUSE_UNWRITTEN,
                                      GA_CAUSE_SHIFTED,    GA_CAUSE_NAN,    GA_CAUSE_FLOAT32};
    (void)state;
    problem p = pose("A * B", GA_FLOAT64, GA_CHECK_SAMPLE);
    ga_matrix *right = right_result(&p);
    for (size_t n = 0; n < GA_COUNT(causes); n++) {
        ga_matrix *result = zeros(SIZE, SIZE, GA_FLOAT64);
        for (int64_t i = 0; i < SIZE * SIZE; i++)
            put(result, 0, i, spoiled(right, causes[n], i / SIZE, i % SIZE));
        const ga_comparison r = judge(&p, result);
        if (!r.is_sampled || r.cause != causes[n])
            fail_msg("Not %s: %s", ga_cause_name(causes[n]), r.sentence);
    }
    ga_matrix_release(right);
    drop(&p);
}

static void small_or_mixing_expressions_are_checked_in_full(void **state)
{
    (void)state;
    for (int n = 0; n < 2; n++) {
        problem p =
            pose(n ? "A * B" : "fft(A * B)", GA_FLOAT32, n ? GA_CHECK_AUTO : GA_CHECK_SAMPLE);
        const ga_comparison r = judge(&p, right_result(&p));
        assert_false(r.is_sampled);
        assert_int_equal(r.verdict, GA_ROUNDING);
        drop(&p);
    }
}

/* In order, in float32. Releases `a`. */
static ga_matrix *times(ga_matrix *a, const ga_matrix *b, bool is_tf32)
{
    ga_matrix *c = zeros(a->rows, b->cols, GA_FLOAT32);
    float *sums = c->cells;
    for (int64_t i = 0; i < b->rows * b->cols; i++) {
        const double exact = get(b, i / b->cols, i % b->cols);
        const double y = is_tf32 ? round_to_tf32(exact) : exact;
        for (int64_t row = 0; row < a->rows; row++) {
            const double x = get(a, row, i / b->cols);
            sums[row * b->cols + i % b->cols] += (float)((is_tf32 ? round_to_tf32(x) : x) * y);
        }
    }
    ga_matrix_release(a);
    return c;
}

static void tf32_shows_through_a_chain_of_products(void **state)
{
    (void)state;
    ga_matrix *a = random_matrix(2, 1500, GA_FLOAT32);
    problem p = problem_of("A * B * B", a, random_matrix(1500, 1500, GA_FLOAT32), GA_CHECK_AUTO);
    for (int steps = 0; steps <= 2; steps++) {
        ga_matrix *first = times(ga_matrix_retain(p.a), p.b, steps > 0);
        const ga_comparison r = judge(&p, times(first, p.b, steps > 1));
        if (r.verdict != (steps > 0 ? GA_IMPRECISE : GA_ROUNDING))
            fail_msg("With %d steps in TF32: %s", steps, r.sentence);
        assert_true(steps < 2 || r.cause == GA_CAUSE_TF32);
    }
    drop(&p);
}

static void a_kept_reference_serves_only_the_same_work(void **state)
{
    (void)state;
    problem p = pose("A * B", GA_FLOAT32, GA_CHECK_FULL);
    problem others[] = {
        pose("A * B", GA_FLOAT32, GA_CHECK_FULL),
        problem_of("A * B + 1", ga_matrix_retain(p.a), ga_matrix_retain(p.b), GA_CHECK_FULL)};
    p.job->keeps_reference = true;
    for (size_t i = 0; i < GA_COUNT(others); i++) {
        others[i].job->keeps_reference = true;
        assert_int_equal(judge(&p, right_result(&p)).verdict, GA_ROUNDING);
        const void *kept = session->kept;
        assert_non_null(kept);
        assert_int_equal(judge(&p, right_result(&others[i])).verdict, GA_WRONG);
        assert_int_equal(judge(&p, right_result(&p)).verdict, GA_ROUNDING);
        assert_ptr_equal(session->kept, kept);
        assert_int_equal(judge(&others[i], right_result(&p)).verdict, GA_WRONG);
        drop(&others[i]);
    }
    drop(&p);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(right_results_pass_and_one_bad_cell_does_not),
        cmocka_unit_test(the_sample_agrees_with_the_full_reference),
        cmocka_unit_test(a_fault_that_both_share_is_found),
        cmocka_unit_test(a_kept_reference_serves_only_the_same_work),
        cmocka_unit_test(causes_are_named_from_a_sample),
        cmocka_unit_test(small_or_mixing_expressions_are_checked_in_full),
        cmocka_unit_test(tf32_shows_through_a_chain_of_products)};
    return cmocka_run_group_tests(tests, open_session, close_session);
}
