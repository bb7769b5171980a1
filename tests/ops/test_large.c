/* What only large matrices reach: 64-bit indices, pinned and overlapped transfers, and reductions
 * that are spread over many threads. */
#include "fixture.h"

#include <stdio.h>

enum { SIDE = 46341, PERIOD = 1021 }; /* 46341² is just over 2^31 */

static void assert_same_on_every_run(const char *device)
{
    static const char *const expressions[] = {"sum(A, 'all')", "sum(A)", "mean(A, 2)",
                                              "norm(A, 'fro')"};
    ga_matrix *a = random_matrix((ga_shape){1500, 1400, GA_FLOAT64}, -1, 1, 1);
    for (size_t i = 0; i < COUNT(expressions); i++) {
        ga_job *job = job_of(expressions[i], a, NULL);
        ga_run_record *first = run_on(device, 0, job);
        for (int repeat = 0; repeat < 10; repeat++) {
            ga_run_record *again = run_on(device, 0, job);
            assert_true(same_bits(first->result, again->result));
            ga_run_record_free(again);
        }
        ga_run_record_free(first);
        ga_job_free(job);
    }
    ga_matrix_release(a);
}

static void cpu_reductions_repeat_their_bits(void **state)
{
    (void)state;
    assert_same_on_every_run("cpu");
}

static void gpu_reductions_repeat_their_bits(void **state)
{
    (void)state;
    assert_same_on_every_run(gpu_or_skip());
}

/* The first run is staged, and the later ones are pinned and overlapped. The input changes between
 * them, so a stale buffer would show. Releases the inputs. */
static void assert_sees_each_edit(const char *gpu, const char *expression, ga_matrix *a,
                                  ga_matrix *b)
{
    for (int round = 0; round < 4; round++) {
        float *cells = NULL;
        assert_int_equal(ga_matrix_edit(&a, (void **)&cells, NULL), GA_OK);
        for (int64_t i = 0; i < ga_matrix_rows(a) * ga_matrix_cols(a); i++)
            cells[i] += 1;
        ga_job *job = job_of(expression, a, b);
        ga_run_record *expected = run_on("cpu", 0, job);
        ga_run_record *got = run_on(gpu, 0, job);
        assert_true(same_bits(expected->result, got->result));
        assert_int_equal(got->tiles > 1, round > 0);
        ga_run_record_free(expected);
        ga_run_record_free(got);
        ga_job_free(job);
    }
    ga_matrix_release(a);
    ga_matrix_release(b);
}

static void repeated_runs_see_each_edit(void **state)
{
    (void)state;
    const char *gpu = gpu_or_skip();
    const ga_shape shape = {4099, 3001, GA_FLOAT32};
    assert_sees_each_edit(gpu, "A - B", random_matrix(shape, -1, 1, 1),
                          random_matrix(shape, -1, 1, 2));
    assert_sees_each_edit(gpu, "A * B", whole_numbers(6001, 1030, 1), whole_numbers(1030, 5803, 2));
    assert_sees_each_edit(gpu, "A' * B", whole_numbers(70, 1901, 1), whole_numbers(70, 9001, 2));
}

/* The second part starts off the alignment that such stores need, and ends in a partial block. */
static void results_that_bypass_the_cpu_cache_are_whole(void **state)
{
    (void)state;
    ga_matrix *a = random_matrix((ga_shape){4099, 4099, GA_FLOAT32}, -1, 1, 1);
    ga_job *job = job_of("[A + 1; 3 * A - 1]", a, NULL);
    ga_run_record *plain = run_on("cpu@naive", 0, job);
    ga_run_record *tuned = run_on("cpu", 0, job);
    assert_true(same_bits(plain->result, tuned->result));
    ga_run_record_free(plain);
    ga_run_record_free(tuned);
    ga_job_free(job);
    ga_matrix_release(a);
}

static double cell_at(int64_t row, int64_t col)
{
    return (double)((row * SIDE + col) % PERIOD);
}

static double cell_plus_one(int64_t row, int64_t col)
{
    return cell_at(row, col) + 1;
}

static double cell_transposed(int64_t row, int64_t col)
{
    return cell_at(col, row); // NOLINT(readability-suspicious-call-argument)
}

static double line_sum(int64_t row, int64_t col, bool is_down)
{
    double sum = 0;
    for (int64_t i = 0; i < SIDE; i++)
        sum += is_down ? cell_at(i, col) : cell_at(row, i);
    return sum;
}

static double row_sum(int64_t row, int64_t col)
{
    return line_sum(row, col, false);
}

static double column_sum(int64_t row, int64_t col)
{
    return line_sum(row, col, true);
}

static void check_sample(const ga_matrix *result, double (*expected)(int64_t, int64_t))
{
    const int64_t rows = ga_matrix_rows(result);
    const int64_t cols = ga_matrix_cols(result);
    for (int64_t row = rows - 1; row >= 0; row -= 331)
        for (int64_t col = cols - 1; col >= 0; col -= 331)
            assert_true(ga_matrix_get(result, row, col).re == expected(row, col));
}

static void more_cells_than_an_int_counts(void **state)
{
    static const struct {
        const char *expression, *variant;
        int64_t memory;
        double (*expected)(int64_t, int64_t);
    } cases[] = {{"A + 1", "auto", 0, cell_plus_one},
                 {"A'", "auto", 0, cell_transposed},
                 {"A + 1", "naive", 0, cell_plus_one},
                 {"A'", "naive", 0, cell_transposed},
                 {"abs(A) + ones(1, 46341, 'int32')", "auto", 0, cell_plus_one},
                 {"A'", "auto", 1 << 30, cell_transposed},
                 {"sum(A, 2)", "auto", 0, row_sum},
                 {"sum(A)", "auto", 0, column_sum},
                 {"sum(A)", "auto", 1 << 26, column_sum},
                 {"A * ones(46341, 1, 'int32')", "auto", 0, row_sum},
                 {"A * ones(46341, 1)", "auto", 0, row_sum}};
    (void)state;
    const char *gpu = gpu_or_skip();
    ga_device_list *devices = NULL;
    assert_int_equal(ga_devices(the_session(), NULL, &devices, NULL), GA_OK);
    const bool has_room = devices->devices[0]->memory_free > (int64_t)48 << 30;
    ga_device_list_free(devices);
    if (!has_room)
        skip();
    ga_matrix *a = NULL;
    int32_t *cells = NULL;
    assert_int_equal(ga_matrix_create(SIDE, SIDE, GA_INT32, NULL, &a, NULL), GA_OK);
    assert_int_equal(ga_matrix_edit(&a, (void **)&cells, NULL), GA_OK);
    for (int64_t i = 0, value = 0; i < (int64_t)SIDE * SIDE;
         i++, value = value + 1 < PERIOD ? value + 1 : 0)
        cells[i] = (int32_t)value;
    for (size_t i = 0; i < COUNT(cases); i++) {
        char device[64];
        (void)snprintf(device, sizeof device, "%s@%s", gpu, cases[i].variant);
        ga_job *job = job_of(cases[i].expression, a, NULL);
        ga_run_record *record = run_on(device, cases[i].memory, job);
        check_sample(record->result, cases[i].expected);
        ga_run_record_free(record);
        ga_job_free(job);
    }
    ga_matrix_release(a);
}

int main(int count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cpu_reductions_repeat_their_bits),
        cmocka_unit_test(gpu_reductions_repeat_their_bits),
        cmocka_unit_test(repeated_runs_see_each_edit),
        cmocka_unit_test(results_that_bypass_the_cpu_cache_are_whole),
        cmocka_unit_test(more_cells_than_an_int_counts)};
    if (count > 1)
        cmocka_set_test_filter(arguments[1]);
    return cmocka_run_group_tests(tests, open_session, close_session);
}
