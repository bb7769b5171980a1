#ifndef __clang__
#pragma GCC optimize("no-tree-vectorize", "no-loop-unroll-and-jam")
#endif

#include "cpu/product_plain.h"

#include "cpu/complex_math.h"
#include "ops/generic_math.h"

#include <string.h>

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type
#define PLAIN_PRODUCT(name, T, term)                                                               \
    static void name(T *c, const T *a, const T *b, int64_t m, int64_t n, int64_t inner)            \
    {                                                                                              \
        for (int64_t i = 0; i < m; i++)                                                            \
            for (int64_t k = 0; k < inner; k++) {                                                  \
                const T x = a[i * inner + k];                                                      \
                const T *y = b + k * n;                                                            \
                for (int64_t j = 0; j < n; j++)                                                    \
                    c[i * n + j] += (term);                                                        \
            }                                                                                      \
    }
// NOLINTEND(bugprone-macro-parentheses)

PLAIN_PRODUCT(float32_product, float, y[j] * x)
PLAIN_PRODUCT(float64_product, double, y[j] * x)
PLAIN_PRODUCT(complex64_product, float complex, ga_multiply(x, y[j]))
PLAIN_PRODUCT(complex128_product, double complex, ga_multiply(x, y[j]))

void ga_plain_product(const ga_step *step)
{
    const ga_tensor *out = &step->out;
    const void *a = step->in[0].data;
    const void *b = step->in[1].data;
    const int64_t inner = step->in[0].cols;
    if (!step->accumulate)
        memset(out->data, 0, (size_t)ga_tensor_bytes(out));
    if (out->dtype == GA_FLOAT32)
        float32_product(out->data, a, b, out->rows, out->cols, inner);
    else if (out->dtype == GA_FLOAT64)
        float64_product(out->data, a, b, out->rows, out->cols, inner);
    else if (out->dtype == GA_COMPLEX64)
        complex64_product(out->data, a, b, out->rows, out->cols, inner);
    else if (out->dtype == GA_COMPLEX128)
        complex128_product(out->data, a, b, out->rows, out->cols, inner);
}

enum { STRIP = 64 }; /* columns summed together, so that B is read along its rows */

static inline int64_t whole_at(const void *cells, int64_t index, ga_dtype dtype)
{
    return dtype == GA_UINT8   ? ((const uint8_t *)cells)[index]
           : dtype == GA_INT32 ? ((const int32_t *)cells)[index]
                               : ((const int64_t *)cells)[index];
}

static inline __attribute__((always_inline)) bool exact_strip(const ga_step *step, int64_t i,
                                                              int64_t first, ga_dtype dtype)
{
    const bool a_is_plain = step->orientation[0] == GA_PLAIN;
    const bool b_is_plain = step->orientation[1] == GA_PLAIN;
    const int64_t inner = ga_step_inner_size(step);
    const int64_t n = step->out.cols;
    const int64_t width = ga_min(STRIP, n - first);
    ga_long_sum sums[STRIP];
    memset(sums, 0, (size_t)width * sizeof sums[0]);
    for (int64_t k = 0; k < inner; k++) {
        const int64_t x =
            whole_at(step->in[0].data, a_is_plain ? i * inner + k : k * step->out.rows + i, dtype);
        for (int64_t j = 0; j < width; j++) {
            const int64_t y = whole_at(
                step->in[1].data, b_is_plain ? k * n + first + j : (first + j) * inner + k, dtype);
            if (dtype == GA_INT64)
                ga_long_sum_add(&sums[j], (ga_wide)x * y);
            else
                sums[j].low += (ga_wide)(x * y);
        }
    }
    bool saturated = false;
    for (int64_t j = 0; j < width; j++) {
        const long double sum = (long double)ga_long_sum_value(sums[j]);
        ga_cell_store(step->out.data, dtype, i * n + first + j,
                      ga_int64_scalar(ga_round_int64(sum)));
        saturated |= !ga_is_in_range(dtype, sum);
    }
    return saturated;
}

bool ga_exact_product(const ga_step *step, int threads)
{
    const ga_dtype dtype = step->out.dtype;
    bool saturated = false;
#pragma omp parallel for collapse(2) schedule(static) num_threads(threads) reduction(|| : saturated)
    for (int64_t first = 0; first < step->out.cols; first += STRIP)
        for (int64_t i = 0; i < step->out.rows; i++)
            saturated |= dtype == GA_UINT8   ? exact_strip(step, i, first, GA_UINT8)
                         : dtype == GA_INT32 ? exact_strip(step, i, first, GA_INT32)
                                             : exact_strip(step, i, first, GA_INT64);
    return saturated;
}
