/* Number formats with fewer digits than float32, in which other programs may have computed. */
#ifndef GA_CORE_NARROW_H
#define GA_CORE_NARROW_H

#include "gpuarith.h"

typedef enum ga_narrow {
    GA_TF32_ROUNDED,
    GA_TF32_CHOPPED, /* as tensor cores read a float32 that nobody has rounded for them */
    GA_NARROW_FLOAT16,
    GA_NARROW_BFLOAT16,
    GA_NARROW_COUNT
} ga_narrow;

/* Between the last two formats and their types. */
static inline ga_dtype ga_narrow_dtype(ga_narrow format)
{
    return format == GA_NARROW_BFLOAT16 ? GA_BFLOAT16 : GA_FLOAT16;
}

static inline ga_narrow ga_narrow_of(ga_dtype half)
{
    return half == GA_BFLOAT16 ? GA_NARROW_BFLOAT16 : GA_NARROW_FLOAT16;
}

/* The distance between the format's numbers around `value`. */
double ga_narrow_spacing(ga_narrow format, double value);
/* Ties go to even. The format's largest number is no limit. */
double ga_narrow_round(ga_narrow format, double value);

#endif
