/* Type-generic C for the values in the tables of operations. */
#ifndef GA_OPS_GENERIC_MATH_H
#define GA_OPS_GENERIC_MATH_H

#include <tgmath.h>

/* Unlike re + I * im, this keeps infinities and the sign of zero. */
#define ga_complex(re, im) __builtin_complex((re), (im))

/* MATLAB's mod: the remainder with the sign of y, and x itself for a y of zero. */
#define ga_real_power(x, y) pow(x, y) /* cuda/scalar.cuh has more to do */
#define ga_modulo(x, y)                                                                            \
    __extension__({                                                                                \
        const __typeof__(x) rest = (y) == 0 ? (x) : isinf(y) ? NAN : fmod(x, y);                   \
        (y) == 0                  ? rest                                                           \
        : rest == 0               ? copysign(rest, y)                                              \
        : (rest < 0) == ((y) < 0) ? rest                                                           \
                                  : rest + (y);                                                    \
    })

#endif
