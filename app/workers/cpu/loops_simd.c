/* Jamming an outer loop into a loop over one vector keeps that from being vectorised. */
#ifndef __clang__
#pragma GCC optimize("no-loop-unroll-and-jam")
#endif

#include "cpu/loops.h"

#include <math.h>

/* glibc has vector forms of these, good to 4 ulp, but declares them only under -ffast-math.
 * pow stays scalar, so that 3 .^ -1 and 10 .^ 3 come out as they do on paper. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define VECTORISED __attribute__((simd("notinbranch")))
VECTORISED float expf(float), logf(float), sinf(float), cosf(float);
VECTORISED double exp(double), log(double), sin(double), cos(double);
#if __GLIBC_PREREQ(2, 35)
VECTORISED float tanf(float), sinhf(float), coshf(float), tanhf(float);
VECTORISED double tan(double), sinh(double), cosh(double), tanh(double);
#endif
#endif

#define LOOPS ga_simd_loops
#define LOOP_ATTRIBUTES GA_FOR_EACH_ISA
#define VECTOR_CELLS(Out, X)                                                                       \
    (sizeof(Out) <= 4 || sizeof(X) <= 4 ? GA_VECTOR_CELLS : GA_VECTOR_CELLS / 2)
/* Unrolled first, the loop would not be vectorised. */
#define VECTORISE _Pragma("GCC ivdep") _Pragma("GCC unroll 1")
#include "cpu/loops.inc"
