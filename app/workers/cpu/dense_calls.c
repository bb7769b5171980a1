/* The routines of runtime/dense.h, by LAPACK. */
#include "cpu/lapack_calls.h"
#include "runtime/dense.h"

#include <complex.h>
#include <lapack.h>
#include <math.h>
#include <stdlib.h>

typedef struct scratch {
    void *reals;
    int *integers;
    int real_count, integer_count;
} scratch;

static ga_status fail_too_large(ga_error *error)
{
    return ga_fail(error, GA_BAD_INPUT,
                   "The matrix is too large for LAPACK, which counts its workspace in 32 bits.");
}

#define IF_REAL(...) __VA_ARGS__
#define IF_COMPLEX(...)

#define T float
#define REAL float
#define L(name) LAPACK_s##name
#define ORTHOGONAL(name) LAPACK_sor##name
#define SYMMETRIC(name) LAPACK_ssy##name
#define F(name) name##_float32
#include "cpu/dense_calls.inc"

#define T double
#define REAL double
#define L(name) LAPACK_d##name
#define ORTHOGONAL(name) LAPACK_dor##name
#define SYMMETRIC(name) LAPACK_dsy##name
#define F(name) name##_float64
#include "cpu/dense_calls.inc"

#undef IF_REAL
#undef IF_COMPLEX
#define IF_REAL(...)
#define IF_COMPLEX(...) __VA_ARGS__

#define T float complex
#define REAL float
#define L(name) LAPACK_c##name
#define ORTHOGONAL(name) LAPACK_cun##name
#define SYMMETRIC(name) LAPACK_che##name
#define F(name) name##_complex64
#include "cpu/dense_calls.inc"

#define T double complex
#define REAL double
#define L(name) LAPACK_z##name
#define ORTHOGONAL(name) LAPACK_zun##name
#define SYMMETRIC(name) LAPACK_zhe##name
#define F(name) name##_complex128
#include "cpu/dense_calls.inc"

/* As LAPACK's documentation asks of heevd and gesdd. No other routine needs more than 2n. */
static double count_reals(const ga_dense_call *call)
{
    const double n = call->cols;
    const bool has_squares = call->has_vectors && ga_dtype_is_complex(call->dtype);
    if (has_squares && call->routine == GA_GESVD)
        return n * fmax(5 * n + 7, 2 * (call->rows + n) + 1);
    return 7 * n + 1 + (has_squares && call->routine == GA_SYEVD ? 2 * n * n : 0);
}

ga_status ga_lapack_run(ga_dense_call *call, ga_error *error)
{
    static ga_status (*const runs[GA_DTYPE_COUNT])(ga_dense_call *, scratch *,
                                                   ga_error *) = {[GA_FLOAT32] = run_float32,
                                                                  [GA_FLOAT64] = run_float64,
                                                                  [GA_COMPLEX64] = run_complex64,
                                                                  [GA_COMPLEX128] = run_complex128};
    const double reals = count_reals(call);
    const double integers = 8.0 * call->cols + 8;
    const bool is_spectral = call->routine == GA_SYEVD || call->routine == GA_GESVD;
    if (fmax(reals, integers) > INT32_MAX ||
        (is_spectral && call->has_vectors && 4.1 * call->cols * call->cols > INT32_MAX))
        return fail_too_large(error);
    scratch more = {malloc((size_t)reals * sizeof(double)), calloc((size_t)integers, sizeof(int)),
                    (int)reals, (int)integers};
    const ga_status status = more.reals && more.integers
                                 ? runs[call->dtype](call, &more, error)
                                 : ga_fail_memory(error, reals * sizeof(double));
    const int64_t pivots = call->routine == GA_GETRF   ? ga_min(call->rows, call->cols)
                           : call->routine == GA_GEQP3 ? call->cols
                                                       : 0;
    for (int64_t i = 0; status == GA_OK && i < pivots; i++)
        call->pivots[i] = more.integers[i];
    free(more.reals);
    free(more.integers);
    return status;
}
