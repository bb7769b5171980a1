/* Break-even sizes and sentences from made-up points, and the matrices that a sweep makes. */
#include "judging.h"
#include "scratch.h"

#include "core/error.h"
#include "run/job.h"
#include "sweep/sweep.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SIZES = 8 }; /* 16, 32, … 2048 */

typedef struct made_up {
    ga_series series;
    ga_break_even total, kernel;
    ga_point points[SIZES], *pointers[SIZES];
    ga_run_record records[SIZES];
} made_up;

static const double flat[SIZES] = {1, 1, 1, 1, 1, 1, 1, 1};

/* A time of 0 is a size that was left out. The kernel takes a quarter of the total. */
static void make_up(made_up *m, const char *device, const double ms[SIZES], double spread)
{
    *m = (made_up){.series = {.is_gpu = strncmp(device, "cuda", 4) == 0,
                              .points = m->pointers,
                              .total = &m->total,
                              .kernel = &m->kernel}};
    ga_print(m->series.device, sizeof m->series.device, "%s", device);
    for (int i = 0; i < SIZES; i++) {
        const ga_time total = {ms[i], ms[i] * (1 - spread), ms[i] * (1 + spread), 9};
        const double share = m->series.is_gpu ? 0.25 : 1;
        m->records[i] = (ga_run_record){
            .variant = "simd",
            .threads = 4,
            .total = total,
            .kernel = {total.median * share, total.q1 * share, total.q3 * share, 9}};
        m->points[i] = (ga_point){.n = 16 << i, .record = ms[i] > 0 ? &m->records[i] : NULL};
        m->pointers[i] = &m->points[i];
    }
}

static ga_break_even break_even(const double own[SIZES], const double base[SIZES], double spread)
{
    made_up pair[2];
    make_up(&pair[0], "cuda:0", own, spread);
    make_up(&pair[1], "cpu", base, spread);
    return ga_find_break_even(&pair[0].series, &pair[1].series, SIZES, false);
}

static void power_laws_cross_where_algebra_says(void **state)
{
    (void)state;
    double square[SIZES];
    double cube[SIZES];
    for (int i = 0; i < SIZES; i++) {
        square[i] = 347 * pow(16 << i, 2);
        cube[i] = pow(16 << i, 3);
    }
    const ga_break_even even = break_even(square, cube, 0);
    assert_float_equal(even.n, 347, 1e-3);
    assert_float_equal(even.ms / pow(347, 3), 1, 1e-6);
    assert_int_equal(even.about, 350);
    assert_int_equal(even.leader, 1);
    assert_float_equal(break_even(cube, square, 0).n, 347, 1e-3);
    assert_int_equal(break_even(cube, square, 0).leader, -1);
}

static void noise_and_gaps_do_not_move_the_crossing(void **state)
{
    (void)state;
    static const struct {
        double ms[SIZES], spread, n;
        int leader;
    } cases[] = {
        {{4, 4, 4, 4, 4, 4, 4, 4}, 0, 0, -1},
        {{1.02, .98, 1.03, .97, 1, 1.04, .99, .96}, 0, 0, 0},    /* level */
        {{4, .5, 4, 4, 4, 4, 4, 4}, 0, 0, -1},                   /* one lucky point */
        {{4, .5, 4, 4, 2, .5, .5, .5}, 0, 362.04, 1},            /* one, before the crossing */
        {{4, 2, .5, .5, .5, 3, .5, .5}, 0, 45.25, 1},            /* one hiccup after it */
        {{4, 2, .5, .5, 2, 2, .5, .5}, 0, 724.08, 1},            /* two are no hiccup */
        {{.5, .5, .5, .5, .5, .5, .5, 1.2}, .2, 0, 1},           /* the quartiles overlap */
        {{2, 2, 2, 2, 2, 2, 2, .5}, .2, 1448.15, 1},             /* at the very end */
        {{2, .99, 1.02, 1 / 1.02, .5, .5, .5, .5}, 0, 90.51, 1}, /* draws in between */
        {{0, 2, 0, .5, .5, 0, 0, 0}, 0, 64, 1},                  /* across a gap */
        {{0}, 0, 0, 0},
    };
    for (size_t i = 0; i < GA_COUNT(cases); i++) {
        const ga_break_even even = break_even(cases[i].ms, flat, cases[i].spread);
        if (even.leader != cases[i].leader || !(fabs(even.n - cases[i].n) < 0.01))
            fail_msg("Case %zu: leader %d, n = %g", i, even.leader, even.n);
    }
}

static void assert_summary(made_up *series, size_t count, const char *headline, const char *detail)
{
    ga_sweep_store store = {.sweep = {.size_count = SIZES,
                                      .series_count = count,
                                      .finished_sizes = SIZES,
                                      .sizes = store.sizes,
                                      .series = store.series,
                                      .curves = store.curve_pointers,
                                      .size_name = "n"}};
    for (size_t i = 0; i < SIZES; i++)
        store.sizes[i] = series[0].points[i].n;
    for (size_t i = 0; i < count; i++)
        store.series[i] = &series[i].series;
    ga_sweep_arrange(&store);
    ga_sweep_summarise(&store.sweep);
    assert_string_equal(store.sweep.headline, headline);
    assert_string_equal(store.sweep.detail, detail);
}

static void the_sentence_is_about_the_gpu_on_either_side(void **state)
{
    (void)state;
    made_up series[2];
    for (int gpu = 0; gpu < 2; gpu++) {
        make_up(&series[gpu], "cuda:0", (double[]){16, 8, 2, 2, 2, .5, .25, .125}, 0);
        make_up(&series[!gpu], "cpu", flat, 0);
        assert_summary(
            series, 2, "With transfers, the GPU beats the CPU from about n = 360.",
            "For the kernel alone, the GPU beats the CPU from about n = 45. At n = 2048, "
            "the GPU is 8× faster with transfers and 32× faster for the kernel alone. "
            "The baseline is the CPU (simd, 4 threads).");
    }
    make_up(&series[0], "cpu", (double[]){1, 1, 1, 1, 1, 1, 0, 0}, 0);
    make_up(&series[1], "cuda:0", (double[]){2, 2, 2, 2, 2, 2, 2, 2}, 0);
    assert_summary(
        series, 2, "With transfers, the GPU stays behind the CPU from n = 16 to 512.",
        "For the kernel alone, the GPU stays ahead of the CPU from n = 16 to 512. At "
        "n = 512, the GPU is 2× slower with transfers and 2× faster for the kernel alone. "
        "The baseline is the CPU (simd, 4 threads).");
}

static void variants_of_one_device_are_ranked_by_their_kernels(void **state)
{
    (void)state;
    made_up series[3];
    make_up(&series[0], "cuda:0@naive", (double[]){1, 1, 1, 1, 1, 1, 1, 40}, 0);
    make_up(&series[1], "cuda:0@tiled", (double[]){1, 1, 1, 1, 1, 1, 1, 12}, 0);
    make_up(&series[2], "cuda:0@cublas", (double[]){2, 2, 2, 2, 2, 2, 2, 8}, 0);
    assert_summary(series, 3, "At n = 2048, cublas is the fastest GPU kernel, at 2 ms.",
                   "By comparison, tiled takes 1.5× as long and naive 5×.");
}

static void a_tie_has_no_one_winner(void **state)
{
    (void)state;
    static const struct {
        const char *first;
        double ms;
        const char *headline, *detail;
    } cases[] = {
        {"cuda:0@naive", 40,
         "At n = 2048, cublas and tiled are the fastest GPU kernels, at about 2 ms.",
         "By comparison, naive takes 5× as long."},
        {"cuda:0@naive", 8.2, "At n = 2048, cublas, tiled and naive take about as long: 2 ms.", ""},
        {"cuda:0", 40,
         "At n = 2048, the cublas GPU kernel and the tiled GPU kernel are the fastest, at about 2 "
         "ms.",
         "By comparison, the GPU kernel takes 5× as long."}};
    for (size_t i = 0; i < GA_COUNT(cases); i++) {
        made_up series[3];
        make_up(&series[0], cases[i].first, (double[SIZES]){[SIZES - 1] = cases[i].ms}, 0);
        make_up(&series[1], "cuda:0@tiled", (double[SIZES]){[SIZES - 1] = 8.1}, 0);
        make_up(&series[2], "cuda:0@cublas", (double[SIZES]){[SIZES - 1] = 8}, 0);
        assert_summary(series, 3, cases[i].headline, cases[i].detail);
    }
}

static ga_job *job_of(const char *expression, ga_dtype dtype, uint64_t seed)
{
    ga_family family;
    ga_job *job = NULL;
    const ga_sweep_spec spec = {sizeof spec, expression, .seed = seed};
    assert_int_equal(ga_family_read(&spec, &family, NULL), GA_OK);
    assert_int_equal(ga_family_job(&family, (ga_sweep_case){64, dtype}, NULL, &job, NULL), GA_OK);
    ga_family_free(&family);
    return job;
}

static ga_scalar mean_of(const ga_matrix *matrix)
{
    ga_scalar mean = {0, 0};
    for (int i = 0; i < 64 * 64; i++) {
        mean.re += ga_matrix_get(matrix, i / 64, i % 64).re / (64 * 64);
        mean.im += ga_matrix_get(matrix, i / 64, i % 64).im / (64 * 64);
    }
    return mean;
}

static void every_type_has_seeded_content_of_its_own(void **state)
{
    (void)state;
    for (ga_dtype dtype = GA_FLOAT32; dtype <= GA_COMPLEX128; dtype++) {
        ga_job *jobs[] = {job_of("A + B", dtype, 1), job_of("A + B", dtype, 1),
                          job_of("A + B", dtype, 2)};
        const ga_scalar mean = mean_of(jobs[0]->leaves[0]);
        assert_int_equal(ga_matrix_dtype(jobs[0]->leaves[0]), dtype);
        assert_float_equal(mean.re / (dtype == GA_INT32 ? 10 : 1), 0.5, 0.03);
        assert_float_equal(mean.im, ga_dtype_is_complex(dtype) ? 0.5 : 0, 0.03);
        assert_true(mean_of(jobs[0]->leaves[1]).re != mean.re);
        assert_true(mean_of(jobs[1]->leaves[0]).re == mean.re);
        assert_true(mean_of(jobs[2]->leaves[0]).re != mean.re);
        for (size_t i = 0; i < GA_COUNT(jobs); i++)
            ga_job_free(jobs[i]);
    }
}

/* The Frobenius norm of random noise is about √n / 2 times its largest singular value. */
static void a_matrix_to_invert_is_near_the_identity(void **state)
{
    (void)state;
    ga_job *job = job_of("det(A)", GA_COMPLEX64, 0);
    double squares = 0;
    for (int i = 0; i < 64 * 64; i++) {
        const ga_scalar cell = ga_matrix_get(job->leaves[0], i / 64, i % 64);
        squares += pow(cell.re - (i / 64 == i % 64), 2) + pow(cell.im, 2);
    }
    assert_float_equal(2 * sqrt(squares / 64), 0.8, 0.05);
    ga_job_free(job);
}

static void a_fault_is_placed_in_the_text_as_written(void **state)
{
    (void)state;
    static const struct {
        const char *expression;
        int64_t column, length;
    } cases[] = {{"rand(n,n) * rand(n+1,n)", 11, 1},
                 {"resize(A, n, n/0)", 14, 3},
                 {"rand(n) + flour(n/2)", 11, 5},
                 {"rand(n, 2n)", 10, 1},
                 {"rand(n) n", 9, 1},
                 {"sum(rand(n),'none')", 13, 6}};
    for (size_t i = 0; i < GA_COUNT(cases); i++) {
        ga_sweep_spec spec = GA_SWEEP_SPEC_INIT;
        spec.expression = cases[i].expression;
        ga_error error = {0};
        assert_int_equal(ga_sweep_check(&spec, &error), GA_BAD_INPUT);
        if (error.column != cases[i].column || error.length != cases[i].length ||
            strtol(error.message + strlen("Character"), NULL, 10) != cases[i].column)
            fail_msg("%s: %d long, %s", cases[i].expression, (int)error.length, error.message);
    }
}

static void keep_first(void *kept, const ga_sweep *sweep)
{
    if (!*(ga_sweep **)kept)
        assert_int_equal(ga_sweep_copy(sweep, kept, NULL), GA_OK);
}

static void a_copy_stays_as_it_was_and_outlives_its_sweep(void **state)
{
    (void)state;
    const char *const devices[] = {"cpu", "cpu@naive"};
    ga_sweep_spec spec = GA_SWEEP_SPEC_INIT;
    spec.expression = "B = A * A; disp(n)"; /* whose records own lines and text */
    spec.from = 2;
    spec.to = 4;
    spec.devices = devices;
    spec.device_count = GA_COUNT(devices);
    spec.measure_ms = 1;
    ga_sweep *sweep = NULL;
    ga_sweep *first = NULL;
    ga_sweep *last = NULL;
    char *texts[2] = {NULL, NULL};
    assert_int_equal(ga_sweep_run(session, &spec, NULL, keep_first, &first, &sweep, NULL), GA_OK);
    assert_int_equal(ga_sweep_json(sweep, &texts[0], NULL), GA_OK);
    assert_int_equal(ga_sweep_copy(sweep, &last, NULL), GA_OK);
    ga_sweep_free(sweep);

    assert_int_equal(first->series[1]->points[0]->state, GA_POINT_PENDING);
    assert_int_equal(ga_sweep_json(last, &texts[1], NULL), GA_OK);
    assert_string_equal(texts[1], texts[0]);
    ga_sweep_free(first);
    ga_sweep_free(last);
    free(texts[0]);
    free(texts[1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(power_laws_cross_where_algebra_says),
        cmocka_unit_test(noise_and_gaps_do_not_move_the_crossing),
        cmocka_unit_test(the_sentence_is_about_the_gpu_on_either_side),
        cmocka_unit_test(variants_of_one_device_are_ranked_by_their_kernels),
        cmocka_unit_test(a_tie_has_no_one_winner),
        cmocka_unit_test_setup_teardown(a_copy_stays_as_it_was_and_outlives_its_sweep, open_session,
                                        close_session),
        cmocka_unit_test(every_type_has_seeded_content_of_its_own),
        cmocka_unit_test(a_matrix_to_invert_is_near_the_identity),
        cmocka_unit_test(a_fault_is_placed_in_the_text_as_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
