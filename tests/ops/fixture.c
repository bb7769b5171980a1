#include "fixture.h"

#include <math.h>
#include <string.h>

static ga_session *session;
static ga_device_list *devices;

int open_session(void **state)
{
    (void)state;
    return ga_session_create(&session, NULL) != GA_OK ||
           ga_devices(session, NULL, &devices, NULL) != GA_OK;
}

int close_session(void **state)
{
    (void)state;
    ga_device_list_free(devices);
    ga_session_free(session);
    return 0;
}

ga_session *the_session(void)
{
    return session;
}

const char *gpu_or_skip(void)
{
    if (devices->no_gpu_reason)
        skip();
    return devices->preferred;
}

static double next_uniform(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (double)(*state >> 11) * 0x1p-53;
}

ga_matrix *random_matrix(ga_shape shape, double low, double high, uint64_t seed)
{
    ga_matrix *matrix = NULL;
    void *cells = NULL;
    assert_int_equal(ga_matrix_create(shape.rows, shape.cols, shape.dtype, NULL, &matrix, NULL),
                     GA_OK);
    assert_int_equal(ga_matrix_edit(&matrix, &cells, NULL), GA_OK);
    const int64_t count = shape.rows * shape.cols * (ga_dtype_is_complex(shape.dtype) ? 2 : 1);
    seed *= 0x9E3779B97F4A7C15U;
    for (int64_t i = 0; i < count; i++) {
        const double value = low + (high - low) * next_uniform(&seed);
        if (shape.dtype == GA_INT32)
            ((int32_t *)cells)[i] = (int32_t)(100 * value);
        else if (shape.dtype == GA_UINT8) /* some sums and products saturate, and some do not */
            ((uint8_t *)cells)[i] = (uint8_t)fmin(20 * value * value * fabs(value), UINT8_MAX);
        else if (shape.dtype == GA_INT64) /* a product of two is beyond 2^53 */
            ((int64_t *)cells)[i] = (int64_t)(1e8 * value);
        else if (shape.dtype == GA_FLOAT32 || shape.dtype == GA_COMPLEX64)
            ((float *)cells)[i] = (float)value;
        else if (ga_dtype_size(shape.dtype) == 2)
            ga_matrix_set(&matrix, i / shape.cols, i % shape.cols, (ga_scalar){value, 0}, NULL);
        else
            ((double *)cells)[i] = value;
    }
    return matrix;
}

ga_matrix *whole_numbers(int64_t rows, int64_t cols, uint64_t seed)
{
    ga_matrix *matrix = random_matrix((ga_shape){rows, cols, GA_FLOAT32}, -20, 20, seed);
    float *cells = NULL;
    assert_int_equal(ga_matrix_edit(&matrix, (void **)&cells, NULL), GA_OK);
    for (int64_t i = 0; i < rows * cols; i++)
        cells[i] = (float)(int)(cells[i] + (cells[i] < 0 ? -1.0F : 1.0F));
    return matrix;
}

ga_job_spec spec_of(const char *expression, const ga_matrix *a, const ga_matrix *b,
                    ga_input inputs[2])
{
    ga_job_spec spec = GA_JOB_SPEC_INIT;
    inputs[0] = (ga_input){"A", a};
    inputs[1] = (ga_input){"B", b};
    spec.expression = expression;
    spec.inputs = inputs;
    spec.input_count = !a ? 0 : !b ? 1 : 2;
    return spec;
}

ga_job *job_of(const char *expression, const ga_matrix *a, const ga_matrix *b)
{
    ga_input inputs[2];
    const ga_job_spec spec = spec_of(expression, a, b, inputs);
    ga_job *job = NULL;
    ga_error error;
    if (ga_job_create(&spec, NULL, &job, &error) != GA_OK)
        fail_msg("%s: %s", expression, error.message);
    return job;
}

ga_run_record *run_on(const char *device, int64_t memory, const ga_job *job)
{
    ga_run_options options = GA_RUN_OPTIONS_INIT;
    options.device = device;
    options.memory = memory;
    ga_run_record *record = NULL;
    ga_error error;
    if (ga_run(session, job, &options, NULL, &record, &error) != GA_OK)
        fail_msg("%s: %s", device, error.message);
    return record;
}

static double number_at(const void *cells, ga_dtype dtype, int64_t index)
{
    if (dtype == GA_FLOAT32 || dtype == GA_COMPLEX64)
        return ((const float *)cells)[index];
    if (dtype == GA_LOGICAL || dtype == GA_UINT8)
        return ((const uint8_t *)cells)[index];
    return dtype == GA_INT32 ? ((const int32_t *)cells)[index] : ((const double *)cells)[index];
}

double relative_error(const ga_matrix *result, const ga_matrix *reference)
{
    const ga_dtype dtype = ga_matrix_dtype(result);
    if (dtype == GA_INT64) /* whose reference is one too */
        return !same_bits(result, reference);
    const int64_t count =
        ga_matrix_rows(result) * ga_matrix_cols(result) * (ga_dtype_is_complex(dtype) ? 2 : 1);
    const int64_t cols = ga_matrix_cols(result);
    const void *cells = ga_matrix_cells(result);
    const double *exact = ga_matrix_cells(reference);
    long double errors = 0; /* the squares of a long product would overflow float64 */
    long double sizes = 0;
    for (int64_t i = 0; i < count; i++) {
        const double number = ga_dtype_size(dtype) == 2
                                  ? ga_matrix_get(result, i / cols, i % cols).re
                                  : number_at(cells, dtype, i);
        const long double error = number - exact[i];
        errors += isfinite(exact[i]) ? error * error : 0;
        sizes += isfinite(exact[i]) ? (long double)exact[i] * exact[i] : 0;
    }
    return errors == 0 ? 0
                       : (double)(sqrtl(errors) /
                                  fmaxl(sqrtl(sizes), ga_dtype_info_of(dtype)->least_normal));
}

bool same_bits(const ga_matrix *a, const ga_matrix *b)
{
    const size_t cells = (size_t)(ga_matrix_rows(a) * ga_matrix_cols(a));
    return memcmp(ga_matrix_cells(a), ga_matrix_cells(b),
                  cells * ga_dtype_size(ga_matrix_dtype(a))) == 0;
}
