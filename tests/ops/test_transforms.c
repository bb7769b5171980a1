/* Fourier transforms and resizing at the shapes that lead each backend down each of its ways. */
#include "fixture.h"

#include <math.h>
#include <stdio.h>

static void check(const char *device, const char *expression, ga_shape shape)
{
    ga_matrix *a = random_matrix(shape, -1, 1, 1);
    ga_job *job = job_of(expression, a, NULL);
    ga_run_options options = GA_RUN_OPTIONS_INIT;
    options.device = device;
    ga_comparison *c = NULL;
    ga_error error;
    if (ga_compare(the_session(), job, &options, &options, NULL, &c, &error) != GA_OK)
        fail_msg("%s: %s", expression, error.message);
    else if (c->verdicts[0] == GA_WRONG || !(relative_error(c->runs[0]->result, c->reference) <
                                             100 * ga_dtype_info_of(shape.dtype)->roundoff))
        fail_msg("%s, %lld×%lld %s: %s", expression, (long long)shape.rows, (long long)shape.cols,
                 ga_dtype_name(shape.dtype), c->sentence);
    ga_comparison_free(c);
    ga_job_free(job);
    ga_matrix_release(a);
}

static void check_transforms(const char *device, const int64_t (*sizes)[2], size_t count)
{
    static const char *const expressions[] = {"fft(A, [], 1)",
                                              "ifft(A, [], 1)",
                                              "fft(A, [], 2)",
                                              "ifft2(A)",
                                              "ifft(fft(A) .* fft(A(:, 1)))",
                                              "ifft2(fft2(A).^2)"};
    static const ga_dtype dtypes[] = {GA_FLOAT32, GA_FLOAT64, GA_COMPLEX64, GA_COMPLEX128};
    for (size_t i = 0; i < count; i++)
        for (size_t t = 0; t < COUNT(dtypes); t++)
            for (size_t e = 0; e < COUNT(expressions); e++)
                check(device, expressions[e], (ga_shape){sizes[i][0], sizes[i][1], dtypes[t]});
}

/* cuFFT's real transform of an odd length would mix two lines. */
static void check_that_nan_keeps_to_its_line(const char *device)
{
    static const char *const expressions[] = {"fft(A)", "ifft(fft(A))",
                                              "ifft(fft(A.', [], 2), [], 2).'"};
    ga_matrix *a = random_matrix((ga_shape){167, 40, GA_FLOAT32}, -1, 1, 1);
    assert_int_equal(ga_matrix_set(&a, 3, 0, (ga_scalar){NAN, 0}, NULL), GA_OK);
    for (size_t i = 0; i < COUNT(expressions); i++) {
        ga_job *job = job_of(expressions[i], a, NULL);
        ga_run_record *run = run_on(device, 0, job);
        const float *row = ga_matrix_cells(run->result);
        assert_true(isnan(row[0]));
        assert_false(isnan(row[ga_dtype_is_complex(ga_matrix_dtype(run->result)) ? 2 : 1]));
        ga_run_record_free(run);
        ga_job_free(job);
    }
    ga_matrix_release(a);
}

/* Every kind of butterfly; chirps of odd and even lengths; long lines that are folded. */
static void cpu_transforms_agree_with_the_reference(void **state)
{
    (void)state;
    static const int64_t sizes[][2] = {{120, 35}, {167, 26}, {173, 24},
                                       {12, 358}, {4095, 2}, {3, 2058}};
    check_transforms("cpu", sizes, COUNT(sizes));
    check_that_nan_keeps_to_its_line("cpu");
}

/* Columns that are transposed on one side or both; a pass of each radix, and several in turn. */
static void gpu_transforms_agree_with_the_reference(void **state)
{
    (void)state;
    static const int64_t sizes[][2] = {{167, 40},   {1009, 271}, {4099, 515}, {65539, 5},
                                       {17, 16001}, {3, 88209},  {8192, 3},   {2187, 37},
                                       {1500, 131}, {1260, 2},   {1296, 5},   {1134, 7},
                                       {1764, 3},   {1430, 4},   {100000, 3}, {625000, 2}};
    check_transforms(gpu_or_skip(), sizes, COUNT(sizes));
    check_that_nan_keeps_to_its_line(gpu_or_skip());
}

/* Bands of both heights, and short and long runs along rows and down narrow columns. */
static void check_resizing(const char *device, bool is_large)
{
    static const int64_t sizes[][4] = {
        {37, 53, 101, 1031},    {301, 3, 2001, 7},     {1, 5003, 2, 1201},   {301, 307, 1031, 1033},
        {1100, 90, 1027, 1029}, {2, 1001, 3, 2800001}, {1001, 2, 2800001, 3}};
    static const ga_dtype dtypes[] = {GA_FLOAT32, GA_FLOAT64, GA_COMPLEX128};
    for (size_t i = 0; i < (is_large ? COUNT(sizes) : 3) * COUNT(dtypes); i++) {
        const int64_t *size = sizes[i / COUNT(dtypes)];
        char expression[64];
        (void)snprintf(expression, sizeof expression, "resize(A, %lld, %lld%s)", (long long)size[2],
                       (long long)size[3], i % 2 ? ", 'corners'" : "");
        ga_matrix *a =
            random_matrix((ga_shape){size[0], size[1], dtypes[i % COUNT(dtypes)]}, -1, 2, 1);
        ga_job *job = job_of(expression, a, NULL);
        ga_run_record *tuned = run_on(device, 0, job);
        ga_run_record *plain = run_on("cpu@naive", 0, job);
        if (!same_bits(tuned->result, plain->result))
            fail_msg("%s differs in %s.", expression, ga_dtype_name(ga_matrix_dtype(a)));
        ga_run_record_free(tuned);
        ga_run_record_free(plain);
        ga_job_free(job);
        ga_matrix_release(a);
    }
}

static void cpu_resizing_gives_the_bits_of_the_plain_loop(void **state)
{
    (void)state;
    check_resizing("cpu", false);
}

static void gpu_resizing_gives_the_bits_of_the_plain_loop(void **state)
{
    (void)state;
    check_resizing(gpu_or_skip(), true);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cpu_transforms_agree_with_the_reference),
        cmocka_unit_test(gpu_transforms_agree_with_the_reference),
        cmocka_unit_test(cpu_resizing_gives_the_bits_of_the_plain_loop),
        cmocka_unit_test(gpu_resizing_gives_the_bits_of_the_plain_loop),
    };
    return cmocka_run_group_tests(tests, open_session, close_session);
}
