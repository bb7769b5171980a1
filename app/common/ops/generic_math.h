/* Type-generic C for the values in the tables of operations. */
#ifndef GA_OPS_GENERIC_MATH_H
#define GA_OPS_GENERIC_MATH_H

#include <tgmath.h>

/* Unlike re + I * im, this keeps infinities and the sign of zero. */
#define ga_complex(re, im) __builtin_complex((re), (im))

#endif
