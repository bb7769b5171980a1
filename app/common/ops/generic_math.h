/* Type-generic C for the values in the tables of operations. */
#ifndef GA_OPS_GENERIC_MATH_H
#define GA_OPS_GENERIC_MATH_H

#include <stdbool.h>
#include <tgmath.h>

#include "ops/wholes.h"

/* Unlike re + I * im, this keeps infinities and the sign of zero. */
#define ga_complex(re, im) __builtin_complex((re), (im))

/* fmod, which takes ten times as long for a divisor with many digits. A rounded quotient is at most
 * 1 too large, and the fused product leaves an exact remainder. */
static inline double ga_exact_rest(double x, double y)
{
    const double quotient = trunc(x / y);
    if (!(fabs(quotient) < 0x1p52))
        return fmod(x, y);
    const double rest = fma(-fabs(quotient), fabs(y), fabs(x));
    return copysign(rest < 0 ? rest + fabs(y) : rest, x);
}

/* MATLAB's rem. An infinite y gives NaN. */
#define ga_remainder(x, y) ((__typeof__(x))ga_exact_rest(x, y))

/* MATLAB's mod: the remainder with the sign of y, and x itself for a y of zero. */
#define ga_real_power(x, y) pow(x, y) /* cuda/scalar.cuh has more to do */
#define ga_modulo(x, y)                                                                            \
    __extension__({                                                                                \
        const __typeof__(x) rest = (y) == 0 ? (x) : ga_remainder(x, y);                            \
        (y) == 0                  ? rest                                                           \
        : rest == 0               ? copysign(rest, y)                                              \
        : (rest < 0) == ((y) < 0) ? rest                                                           \
                                  : rest + (y);                                                    \
    })

/* Unlike a library's hypot, this is exact for a triangle with whole sides, and has the same bits on
 * every device. A power of two keeps the squares in range. */
#define ga_hypot(x, y)                                                                             \
    __extension__({                                                                                \
        typedef __typeof__(x) real;                                                                \
        const real limit = (real)(sizeof(real) == 4 ? 0x1p50 : 0x1p500);                           \
        const real shift = (real)(sizeof(real) == 4 ? 0x1p90 : 0x1p600);                           \
        const real larger = fabs(x) > fabs(y) ? fabs(x) : fabs(y);                                 \
        const real scale = larger > limit ? 1 / shift : larger < 1 / limit ? shift : 1;            \
        const real back = larger > limit ? shift : larger < 1 / limit ? 1 / shift : 1;             \
        const real size = sqrt((x)*scale * ((x)*scale) + (y)*scale * ((y)*scale)) * back;          \
        fabs(x) == INFINITY ? fabs(x) : fabs(y) == INFINITY ? fabs(y) : size;                      \
    })

/* Unlike CUDA's, these are exact at whole powers as they are. */
#define ga_log2(x) log2(x)
#define ga_log10(x) log10(x)

/* MATLAB's asin and acos of a real number above 1 are the limits from below the real axis. */
#define ga_below_cut(x)                                                                            \
    (cimag(x) == 0 && creal(x) > 1 ? ga_complex(creal(x), -fabs(cimag(x))) : (x))

/* These three work in float64, whatever the type of their cells. */
static inline double complex ga_rebased(double complex logarithm, double factor)
{
    return ga_complex(creal(logarithm) * factor, cimag(logarithm) * factor);
}

static inline double complex ga_complex_log1p(double complex z)
{
    const double a = creal(z);
    const double b = cimag(z);
    return fabs(a) < 0.5 && fabs(b) < 0.5
               ? ga_complex(log1p(a * (2 + a) + b * b) / 2, atan2(b, 1 + a))
               : log(ga_complex(1 + a, b));
}

static inline double complex ga_complex_expm1(double complex z)
{
    const double a = creal(z);
    const double b = cimag(z);
    const double half = sin(b / 2);
    return fabs(a) < 1 ? ga_complex(expm1(a) * cos(b) - 2 * half * half, exp(a) * sin(b))
                       : exp(z) - 1;
}

/* The nearest integer to x / y. float64 is exact enough for 32 bits, and vectorises. */
#define ga_whole_quotient(x, y)                                                                    \
    __builtin_choose_expr(sizeof(x) == sizeof(ga_wide), ga_wide_quotient(x, y),                    \
                          (x) == 0 ? 0.0 : round((double)(x) / (double)(y)))

#endif
