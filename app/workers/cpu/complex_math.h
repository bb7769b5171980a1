/* Complex arithmetic with the formulas that the GPU uses, where C's own would differ. */
#ifndef GA_CPU_COMPLEX_MATH_H
#define GA_CPU_COMPLEX_MATH_H

#include <complex.h>
#include <math.h>
#include <stdbool.h>

#ifndef CMPLX /* glibc defines these for GCC only */
#define CMPLX(re, im) __builtin_complex((double)(re), (double)(im))
#define CMPLXF(re, im) __builtin_complex((float)(re), (float)(im))
#define CMPLXL(re, im) __builtin_complex((long double)(re), (long double)(im))
#endif

#define REAL float
#define F(name) name##f
#define OWN(name) ga_##name##_single
#include "cpu/complex_math.inc"

#define REAL double
#define F(name) name
#define OWN(name) ga_##name##_double
#include "cpu/complex_math.inc"

#define GA_BY_PRECISION(name, x, y)                                                                \
    _Generic((x), float complex : ga_##name##_single, double complex : ga_##name##_double)(x, y)
#define ga_multiply(x, y) GA_BY_PRECISION(multiply, x, y)
#define ga_divide(x, y) GA_BY_PRECISION(divide, x, y)
#define ga_power(x, y) GA_BY_PRECISION(power, x, y)

/* MATLAB orders complex numbers by magnitude, then by angle; NaN loses to everything. */
static inline bool ga_complex_beats(double complex x, double complex y, bool larger_wins)
{
    if (isnan(creal(y)) || isnan(cimag(y)))
        return true;
    if (isnan(creal(x)) || isnan(cimag(x)))
        return false;
    const double x_size = cabs(x);
    const double y_size = cabs(y);
    if (x_size != y_size)
        return (x_size > y_size) == larger_wins;
    return (carg(x) > carg(y)) == larger_wins;
}

#endif
