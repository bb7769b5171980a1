#include "core/narrow.h"

#include <math.h>

static const struct {
    int bits, least_exponent;
} formats[GA_NARROW_COUNT] = {[GA_TF32_ROUNDED] = {11, -126},
                              [GA_TF32_CHOPPED] = {11, -126},
                              [GA_NARROW_FLOAT16] = {11, -14},
                              [GA_NARROW_BFLOAT16] = {8, -126}};

double ga_narrow_spacing(ga_narrow format, double value)
{
    const int least = formats[format].least_exponent;
    const int exponent = isnormal(value) ? ilogb(value) : least;
    return ldexp(1, (exponent > least ? exponent : least) + 1 - formats[format].bits);
}

double ga_narrow_round(ga_narrow format, double value)
{
    const double spacing = ga_narrow_spacing(format, value);
    const double units = value / spacing;
    return (format == GA_TF32_CHOPPED ? trunc(units) : rint(units)) * spacing;
}
