/* Single values with their error bounds. */
#include "cpu/reference/reference.h"

#include <float.h>

double ga_largest_of(ga_dtype dtype)
{
    return ga_dtype_is_single(dtype) ? FLT_MAX : DBL_MAX;
}

double ga_smallest_of(ga_dtype dtype)
{
    return ga_dtype_is_single(dtype) ? FLT_TRUE_MIN : DBL_TRUE_MIN;
}

static long double to_int32(long double x)
{
    return isnan(x) ? 0 : x > INT32_MAX ? INT32_MAX : x < INT32_MIN ? INT32_MIN : roundl(x) + 0;
}

static ga_bounded settle_int32(ga_bounded x)
{
    const long double value = to_int32(x.re);
    if (x.error == 0 || isinf(x.error))
        return (ga_bounded){value, 0, x.error};
    return (ga_bounded){
        value, 0,
        (double)fmaxl(to_int32(x.re + x.error) - value, value - to_int32(x.re - x.error))};
}

ga_bounded ga_settle(ga_bounded x, ga_dtype dtype, double roundings)
{
    if (dtype == GA_INT32)
        return settle_int32(x);
    if (!ga_is_finite(x))
        return x;
    const long double size = ga_magnitude(x);
    /* Arithmetic on subnormal numbers is slow, and beside a larger value the margin covers them. */
    const long double underflow = size < 0x1p-100 ? ga_smallest_of(dtype) : 0;
    const long double error =
        x.error + roundings * (GA_MARGIN * ga_dtype_roundoff(dtype) * (size + x.error) + underflow);
    const double largest = ga_largest_of(dtype);
    x.error = (double)error;
    if (size + error <= largest)
        return x;
    /* It overflows, or may. In complex arithmetic, which part does depends on the formula. */
    x.error = size - error > largest && !ga_dtype_is_complex(dtype) ? 0 : INFINITY;
    x.re = fabsl(x.re) > largest ? copysignl(INFINITY, x.re) : x.re;
    x.im = fabsl(x.im) > largest ? copysignl(INFINITY, x.im) : x.im;
    return x;
}

/* Summed in order, which is the least accurate of the usual ways, terms of one sign err by about
 * u·√n·|sum| / 4, and terms of random signs by about u·reach / 2 with a long tail. The usual bound
 * is eight times the first and forty times the second. */
double ga_summing_error(ga_model model, double terms, double u, double reach, ga_bounded sum)
{
    const double worst = terms * u * reach;
    if (model != GA_MODEL_USUAL)
        return worst;
    return fmin(worst,
                2 * sqrt(terms) * u * ((double)ga_magnitude(sum) + sum.error) + 20 * u * reach);
}

ga_bounded ga_extreme(ga_bounded x, ga_bounded y, ga_dtype dtype, bool larger_wins)
{
    const bool x_is_nan = isnan(x.re) || isnan(x.im);
    const bool y_is_nan = isnan(y.re) || isnan(y.im);
    const bool is_complex = ga_dtype_is_complex(dtype);
    const long double x_key = is_complex ? ga_magnitude(x) : x.re;
    const long double y_key = is_complex ? ga_magnitude(y) : y.re;
    const bool y_is_larger =
        x_key != y_key || !is_complex ? y_key > x_key : atan2l(y.im, y.re) > atan2l(x.im, x.re);
    ga_bounded best = x_is_nan || (!y_is_nan && y_is_larger == larger_wins) ? y : x;
    const long double doubt = x.error + y.error + (is_complex ? 8 * 0x1p-53 * x_key : 0);
    if (isinf(x.error) || isinf(y.error))
        best.error = INFINITY;
    else if (is_complex && fabsl(x_key - y_key) <= doubt) /* either may be chosen */
        best.error =
            x.error + y.error + (double)ga_magnitude((ga_bounded){x.re - y.re, x.im - y.im, 0});
    else if (fabsl(x_key - y_key) <= doubt)
        best.error = fmax(x.error, y.error);
    return best;
}
