#ifndef __clang__
#pragma GCC optimize("no-tree-vectorize", "no-loop-unroll-and-jam")
#endif

#include "cpu/product_plain.h"

#include "cpu/complex_math.h"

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

static bool exact_strip(const ga_step *step, int64_t i, int64_t first)
{
    const bool a_is_plain = step->orientation[0] == GA_PLAIN;
    const bool b_is_plain = step->orientation[1] == GA_PLAIN;
    const int32_t *a = step->in[0].data;
    const int32_t *b = step->in[1].data;
    const int64_t inner = ga_step_inner_size(step);
    const int64_t n = step->out.cols;
    const int64_t width = ga_min(STRIP, n - first);
    __int128 sums[STRIP];
    memset(sums, 0, (size_t)width * sizeof sums[0]);
    for (int64_t k = 0; k < inner; k++) {
        const int64_t x = a[a_is_plain ? i * inner + k : k * step->out.rows + i];
        for (int64_t j = 0; j < width; j++)
            sums[j] += (__int128)(x * b[b_is_plain ? k * n + first + j : (first + j) * inner + k]);
    }
    bool saturated = false;
    int32_t *out = (int32_t *)step->out.data + i * n + first;
    for (int64_t j = 0; j < width; j++) {
        out[j] = sums[j] > INT32_MAX   ? INT32_MAX
                 : sums[j] < INT32_MIN ? INT32_MIN
                                       : (int32_t)sums[j];
        saturated |= out[j] != sums[j];
    }
    return saturated;
}

bool ga_exact_product(const ga_step *step, int threads)
{
    bool saturated = false;
#pragma omp parallel for collapse(2) schedule(static) num_threads(threads) reduction(|| : saturated)
    for (int64_t first = 0; first < step->out.cols; first += STRIP)
        for (int64_t i = 0; i < step->out.rows; i++)
            saturated |= exact_strip(step, i, first);
    return saturated;
}
