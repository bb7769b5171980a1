/* Products, and the minima and maxima of complex cells. Each result takes its cells in order. */
#include "cpu/complex_math.h"
#include "cpu/cpu.h"

enum { STRIP = 256 }; /* columns that are reduced together, so that rows are read along */

/* value · 2^exponent */
typedef struct total {
    ga_scalar value;
    int64_t exponent;
} total;

/* Afterwards, the product of two such values cannot leave the range of float64. */
static inline void rescale(ga_scalar *value, int64_t *exponent)
{
    const double size = fabs(value->re) > fabs(value->im) ? fabs(value->re) : fabs(value->im);
    if ((size > 0x1p-400 && size < 0x1p400) || size == 0 || !isfinite(size))
        return;
    const int shift = ilogb(size);
    *value = (ga_scalar){ldexp(value->re, -shift), ldexp(value->im, -shift)};
    *exponent += shift;
}

static inline void take(ga_reduction reduction, bool is_complex, total *t, ga_scalar cell)
{
    const double complex before = CMPLX(t->value.re, t->value.im);
    if (ga_reductions[reduction].kind == GA_PICKS) {
        if (ga_complex_beats(CMPLX(cell.re, cell.im), before, reduction == GA_REDUCE_MAX))
            t->value = cell;
        return;
    }
    rescale(&cell, &t->exponent);
    const double complex after =
        is_complex ? ga_multiply(before, CMPLX(cell.re, cell.im)) : t->value.re * cell.re;
    t->value = (ga_scalar){creal(after), cimag(after)};
    rescale(&t->value, &t->exponent);
}

static bool store(const ga_tensor *out, int64_t index, total t)
{
    const int exponent = (int)ga_max(-4096, ga_min(t.exponent, 4096));
    const ga_scalar value = {ldexp(t.value.re, exponent), ldexp(t.value.im, exponent)};
    ga_cell_store(out->data, out->dtype, index, value);
    return ga_dtype_is_integer(out->dtype) && ga_round_to_type(out->dtype, value).re != value.re;
}

bool ga_reduces_by_cells(const ga_step *step)
{
    switch (ga_reductions[step->reduction].kind) {
    case GA_PICKS:
        return ga_dtype_is_complex(step->in[0].dtype);
    case GA_MULTIPLIES:
        return true;
    case GA_ADDS:
        break;
    }
    return false;
}

bool ga_reduce_by_cells(const ga_step *step, int threads)
{
    const ga_tensor in = step->in[0];
    const bool is_complex = ga_dtype_is_complex(in.dtype);
    const int64_t outputs = step->out.rows * step->out.cols;
    const int64_t length = in.rows * in.cols / outputs;
    const bool is_down = step->axes == GA_DOWN;
    const int64_t strip = is_down ? ga_min(STRIP, ga_ceil_div(outputs, threads)) : 1;
    bool saturated = false;
#pragma omp parallel for schedule(static) num_threads(threads) reduction(|| : saturated)
    for (int64_t first = 0; first < outputs; first += strip) {
        const int64_t width = ga_min(strip, outputs - first);
        total totals[STRIP];
        for (int64_t j = 0; j < width; j++)
            totals[j] = (total){{ga_reductions[step->reduction].start, 0}, 0};
        for (int64_t i = 0; i < length; i++) {
            const int64_t start = is_down ? i * in.cols + first : first * length + i;
            for (int64_t j = 0; j < width; j++)
                take(step->reduction, is_complex, &totals[j],
                     ga_cell_load(in.data, in.dtype, start + j));
        }
        for (int64_t j = 0; j < width; j++)
            saturated |= store(&step->out, first + j, totals[j]);
    }
    return saturated;
}
