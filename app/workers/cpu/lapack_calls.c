#include "cpu/lapack_calls.h"

#include "core/dtype.h"

#include <complex.h>
#include <lapack.h>
#include <math.h>
#include <stdlib.h>

#define T float
#define REAL float
#define L(name) LAPACK_s##name
#define F(name) name##_float32
#include "cpu/lapack_calls.inc"

#define T double
#define REAL double
#define L(name) LAPACK_d##name
#define F(name) name##_float64
#include "cpu/lapack_calls.inc"

#define T float complex
#define REAL float
#define L(name) LAPACK_c##name
#define F(name) name##_complex64
#include "cpu/lapack_calls.inc"

#define T double complex
#define REAL double
#define L(name) LAPACK_z##name
#define F(name) name##_complex128
#include "cpu/lapack_calls.inc"

const ga_lapack *ga_lapack_for(ga_dtype dtype)
{
    static const ga_lapack table[GA_DTYPE_COUNT] = {
        [GA_FLOAT32] = {factor_float32, solve_float32, fit_float32},
        [GA_FLOAT64] = {factor_float64, solve_float64, fit_float64},
        [GA_COMPLEX64] = {factor_complex64, solve_complex64, fit_complex64},
        [GA_COMPLEX128] = {factor_complex128, solve_complex128, fit_complex128}};
    return &table[dtype];
}
