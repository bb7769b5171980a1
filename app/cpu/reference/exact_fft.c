/* Fourier transforms: FFTW's complex ones, in float64 for single precision, else in long double. */
#include "cpu/reference/reference.h"
#include "platform/memory.h"

#include <fftw3.h>
#include <omp.h>

/* Every output is a sum over all inputs through log2(n) stages. A stage can err by about 4 u, but
 * not along every path at once. The constant is for the three transforms of a prime length. */
static double roundings_for(int64_t length)
{
    return 2 * log2((double)length) + 24;
}

/* The same for the error's norm, relative to the result's. The worst case is three times Higham's
 * bound for radix 2, and leaves room for a plain sum of `length` terms. */
static double norm_roundings_for(int64_t length, ga_model model)
{
    const double stages = log2((double)length);
    return model == GA_MODEL_USUAL ? stages + 16 : 20 * stages + 16 + sqrt((double)length);
}

typedef struct transform {
    const ga_node *node;
    const ga_table *out;
    double complex *narrow; /* one of these two holds the cells */
    long double complex *wide;
    int64_t length, count; /* of the independent transforms */
    double roundings;
    ga_model model;
    double norm_error; /* bounds the error of all outputs together, and so of each */
} transform;

/* Parks the cell's error in the result's table, and, at worst, its share of the rounding. */
static void load(const void *context, int64_t index, const ga_bounded *cell)
{
    const transform *t = context;
    const ga_dtype dtype = t->node->shape.dtype;
    const double size = (double)ga_magnitude(*cell) + cell->error;
    if (t->narrow)
        t->narrow[index] = CMPLX(cell->re, cell->im);
    else
        t->wide[index] = CMPLXL(cell->re, cell->im);
    const bool may_overflow = !(size * (double)t->length * 4 < ga_largest_of(dtype));
    const double rounded = t->model == GA_MODEL_USUAL ? cell->error : size;
    const double rounding = rounded * ga_dtype_roundoff(dtype) + ga_smallest_of(dtype);
    t->out->planes[GA_ERROR][index] =
        may_overflow ? INFINITY : cell->error + t->roundings * rounding;
}

static bool execute(const transform *t)
{
    const fftw_iodim64 down = {t->out->rows, t->out->cols, t->out->cols};
    const fftw_iodim64 across = {t->out->cols, 1, 1};
    const fftw_iodim64 dims[2] = {t->node->axes == GA_ACROSS ? across : down,
                                  t->node->axes == GA_ACROSS ? down : across};
    const int rank = t->node->axes == GA_BOTH ? 2 : 1;
    const int sign = t->node->inverse ? FFTW_BACKWARD : FFTW_FORWARD;
    const int threads = t->length * t->count > 1 << 16 ? omp_get_max_threads() : 1;
    if (t->narrow && fftw_init_threads()) {
        fftw_plan_with_nthreads(threads);
        fftw_plan plan = fftw_plan_guru64_dft(rank, dims, 2 - rank, dims + 1, t->narrow, t->narrow,
                                              sign, FFTW_ESTIMATE);
        if (plan)
            fftw_execute(plan);
        fftw_destroy_plan(plan);
        return plan != NULL;
    }
    if (!t->wide || !fftwl_init_threads())
        return false;
    fftwl_plan_with_nthreads(threads);
    fftwl_plan plan = fftwl_plan_guru64_dft(rank, dims, 2 - rank, dims + 1, t->wide, t->wide, sign,
                                            FFTW_ESTIMATE);
    if (plan)
        fftwl_execute(plan);
    fftwl_destroy_plan(plan);
    return plan != NULL;
}

static ga_bounded output_of(const transform *t, int64_t index)
{
    const long double complex value = t->narrow ? t->narrow[index] : t->wide[index];
    const long double divisor = t->node->inverse ? t->length : 1;
    return (ga_bounded){creall(value) / divisor, cimagl(value) / divisor, 0};
}

/* Rounding usually scatters, and then no output errs by more than its share of the largest one. */
static void store(const transform *t, int64_t which)
{
    const ga_dtype dtype = t->node->shape.dtype;
    const int64_t step = t->node->axes == GA_DOWN ? t->count : 1;
    const int64_t first = t->node->axes == GA_DOWN ? which : which * t->length;
    const int64_t end = first + t->length * step;
    const bool is_alone = t->count == 1 && t->length > GA_FEW_CELLS;
    double error = 0;
    double largest = 0;
#pragma omp parallel for reduction(+ : error) reduction(max : largest) if (is_alone)
    for (int64_t i = first; i < end; i += step) {
        error += t->out->planes[GA_ERROR][i];
        largest = fmax(largest, (double)ga_magnitude(output_of(t, i)));
    }
    error /= t->node->inverse ? (double)t->length : 1;
    if (t->model == GA_MODEL_USUAL)
        error += t->roundings * ga_dtype_roundoff(dtype) * largest;
#pragma omp parallel for schedule(static) if (is_alone)
    for (int64_t i = first; i < end; i += step) {
        ga_bounded cell = output_of(t, i);
        cell.error = isinf(error) ? error : fmin(error, t->norm_error);
        ga_table_set(t->out, i, ga_settle(cell, dtype, 2));
    }
}

/* A transform multiplies every norm by the root of its length, or divides by it. */
static double bound_norm(const ga_evaluation *e, const transform *t)
{
    const ga_shape shape = t->node->shape;
    const ga_extent from = ga_extent_of(e, t->node->args[0]);
    if (!(from.largest * (double)t->length * 4 < ga_largest_of(shape.dtype)))
        return INFINITY;
    const double root = sqrt((double)t->length);
    const double gain = t->node->inverse ? 1 / root : root;
    const double underflows = ga_norm_after_rounding(0, 0, shape, t->roundings * root);
    return ga_norm_after_rounding(gain * from.error + underflows, gain * from.size, shape,
                                  norm_roundings_for(t->length, t->model));
}

ga_status ga_reference_fft(const ga_evaluation *e, const ga_node *node, const ga_table *out)
{
    const bool is_single = ga_dtype_is_single(node->shape.dtype);
    const int64_t cells = out->rows * out->cols;
    const size_t bytes =
        (size_t)cells * (is_single ? sizeof(double complex) : sizeof(long double complex));
    GA_TRY(ga_require_memory(2.0 * (double)bytes, "The high-precision reference", e->error));
    void *buffer = ga_pages_alloc(bytes);
    if (!buffer)
        return ga_fail_memory(e->error, bytes);
    transform t = {node, out, is_single ? buffer : NULL, is_single ? NULL : buffer,
                   .model = e->model};
    t.length = (node->axes & GA_DOWN ? out->rows : 1) * (node->axes & GA_ACROSS ? out->cols : 1);
    t.count = cells / t.length;
    t.roundings = roundings_for(t.length);
    t.norm_error = e->norm_errors[node - e->graph->nodes] = bound_norm(e, &t);
    ga_evaluate_all(e, node->args[0], load, &t);
    const bool is_done = execute(&t);
#pragma omp parallel for schedule(static) if (t.count > 1 && cells > GA_FEW_CELLS)
    for (int64_t which = 0; which < t.count; which++)
        store(&t, which);
    ga_pages_free(buffer, bytes);
    return is_done ? GA_OK : ga_fail_memory(e->error, bytes);
}
