/* Exact arithmetic on int64, for the host and the GPU alike. NVRTC compiles this file too, so it
 * includes nothing, and takes <math.h> for granted.
 *
 * Results are in 128 bits, rounded to nearest with halves away from zero. The caller saturates
 * them, so one that is out of range only has to stay so. NaN gives 0. */
#ifndef GA_OPS_WHOLES_H
#define GA_OPS_WHOLES_H

#ifdef __CUDACC__
#define GA_WHOLES __device__ inline
#else
#define GA_WHOLES static inline
#endif

typedef __int128 ga_wide;

/* Just out of range on either side, so that the product of two still fits. */
#define GA_BEYOND (((ga_wide)1 << 63) + 1)

GA_WHOLES ga_wide ga_wide_size(ga_wide x)
{
    return x < 0 ? -x : x;
}

GA_WHOLES ga_wide ga_wide_nearest(double x)
{
    if (fabs(x) < 0x1p63)
        return (long long)round(x);
    return x != x         ? 0
           : x == -0x1p63 ? 1 - GA_BEYOND
           : x == 0x1p63  ? GA_BEYOND - 1
           : x < 0        ? -GA_BEYOND
                          : GA_BEYOND;
}

/* A step of a long product. */
GA_WHOLES ga_wide ga_wide_times(ga_wide x, ga_wide y)
{
    const ga_wide product = x * y;
    return product > GA_BEYOND ? GA_BEYOND : product < -GA_BEYOND ? -GA_BEYOND : product;
}

GA_WHOLES ga_wide ga_wide_quotient(ga_wide x, ga_wide y)
{
    if (y == 0)
        return x == 0 ? 0 : x < 0 ? -GA_BEYOND : GA_BEYOND;
    const ga_wide size = (ga_wide_size(x) + ga_wide_size(y) / 2) / ga_wide_size(y);
    return (x < 0) == (y < 0) ? size : -size;
}

GA_WHOLES long long ga_whole_remainder(long long x, long long y)
{
    return y == 0 || y == -1 ? 0 : x % y;
}

/* MATLAB's mod. */
GA_WHOLES long long ga_whole_modulo(long long x, long long y)
{
    const long long rest = y == 0 ? x : ga_whole_remainder(x, y);
    return y != 0 && rest != 0 && (rest < 0) != (y < 0) ? rest + y : rest;
}

/* A sum of products of int64, which even 128 bits would not hold: high · 2^64 + low. */
typedef struct ga_long_sum {
    ga_wide high, low;
} ga_long_sum;

GA_WHOLES void ga_long_sum_add(ga_long_sum *sum, ga_wide term)
{
    sum->high += term >> 64;
    sum->low += (unsigned long long)term;
}

GA_WHOLES ga_wide ga_long_sum_value(ga_long_sum sum)
{
    const ga_wide high = sum.high + (sum.low >> 64);
    return high > 0    ? GA_BEYOND
           : high < -1 ? -GA_BEYOND
                       : high * ((ga_wide)1 << 64) + (unsigned long long)sum.low;
}

/* ---- An int64 with a float64 ----------------------------------------------------------------- */

/* float64 would lose an int64's last digits, so these operations take one of each. ga_mixed_NAME(x,
 * y, turned) is op(x, y), or op(y, x) if it is turned.
 *
 * ROW(id in function_rows.h, NAME) */
#define GA_MIXED_ROWS(ROW)                                                                         \
    ROW(ADD, add)                                                                                  \
    ROW(SUBTRACT, subtract)                                                                        \
    ROW(MULTIPLY, multiply)                                                                        \
    ROW(DIVIDE, divide)                                                                            \
    ROW(POWER, power)                                                                              \
    ROW(MOD, mod)                                                                                  \
    ROW(REM, rem)                                                                                  \
    ROW(MIN, min)                                                                                  \
    ROW(MAX, max) ROW(LESS, less) ROW(AT_MOST, at_most) ROW(EQUAL, equal) ROW(UNEQUAL, unequal)

GA_WHOLES bool ga_fits_int64(double x)
{
    return x == trunc(x) && x >= -0x1p63 && x < 0x1p63;
}

/* A finite x is its digits times 2^exponent. */
GA_WHOLES ga_wide ga_binary_digits(double x, int *exponent)
{
    const long long digits = (long long)(frexp(x, exponent) * 0x1p53);
    *exponent -= 53;
    return digits;
}

GA_WHOLES ga_wide ga_wide_plus(ga_wide x, double y)
{
    if (!(fabs(y) < 0x1p65))
        return ga_wide_nearest(y);
    const double eighths = trunc(y / 8);
    const double rest = y - 8 * eighths;
    const ga_wide sum = x + (ga_wide)(long long)eighths * 8 + (long long)rest;
    const double fraction = rest - trunc(rest);
    return sum + (fraction > 0.5 || (fraction == 0.5 && sum >= 0)) -
           (fraction < -0.5 || (fraction == -0.5 && sum <= 0));
}

GA_WHOLES ga_wide ga_mixed_add(long long x, double y, bool turned)
{
    (void)turned;
    return ga_wide_plus(x, y);
}

GA_WHOLES ga_wide ga_mixed_subtract(long long x, double y, bool turned)
{
    return turned ? ga_wide_plus(-(ga_wide)x, y) : ga_wide_plus(x, -y);
}

/* Whether a rough result already tells the rounded one: it is small, out of range or NaN. */
GA_WHOLES bool ga_is_decisive(double rough)
{
    return !(fabs(rough) > 0.25 && fabs(rough) < 0x1.1p63);
}

GA_WHOLES ga_wide ga_mixed_multiply(long long x, double y, bool turned)
{
    (void)turned;
    if (ga_is_decisive((double)x * y))
        return ga_wide_nearest((double)x * y);
    int exponent = 0;
    const ga_wide product = x * ga_binary_digits(y, &exponent);
    if (exponent >= 0)
        return product * ((ga_wide)1 << exponent);
    const ga_wide size = ((ga_wide_size(product) >> (-exponent - 1)) + 1) >> 1;
    return product < 0 ? -size : size;
}

GA_WHOLES ga_wide ga_mixed_divide(long long x, double y, bool turned)
{
    const double rough = turned ? y / (double)x : (double)x / y;
    if (ga_is_decisive(rough))
        return ga_wide_nearest(rough);
    int exponent = 0;
    const ga_wide digits = ga_binary_digits(y, &exponent);
    const ga_wide of_y = digits * ((ga_wide)1 << (exponent > 0 ? exponent : 0));
    const ga_wide of_x = x * ((ga_wide)1 << (exponent > 0 ? 0 : -exponent));
    return turned ? ga_wide_quotient(of_y, of_x) : ga_wide_quotient(of_x, of_y);
}

/* Exact for a whole number to a whole power. Any other is as good as float64 gives it. */
GA_WHOLES ga_wide ga_mixed_power(long long x, double y, bool turned)
{
    if (!ga_fits_int64(y) || (turned ? x < 0 : y < 0))
        return ga_wide_nearest(turned ? pow(y, (double)x) : pow((double)x, y));
    ga_wide power = 1;
    ga_wide base = turned ? (long long)y : x;
    for (long long bits = turned ? x : (long long)y; bits > 0; bits /= 2) {
        power = bits % 2 ? ga_wide_times(power, base) : power;
        base = ga_wide_times(base, base);
    }
    return power;
}

GA_WHOLES ga_wide ga_mixed_mod(long long x, double y, bool turned)
{
    if (ga_fits_int64(y))
        return turned ? ga_whole_modulo((long long)y, x) : ga_whole_modulo(x, (long long)y);
    if (turned && x == 0)
        return ga_wide_nearest(y);
    if (!(fabs(y) < 1 / 0.0F))
        return 0;
    if (turned) {
        int exponent = 0;
        ga_wide rest = ga_binary_digits(y, &exponent) % x;
        for (int i = 0; i < exponent; i++)
            rest = 2 * rest % x;
        const double part = exponent >= 0 ? 0 : fmod(y, (double)x);
        const bool is_moved = (rest != 0 && exponent >= 0) || part != 0;
        return ga_wide_plus((exponent >= 0 ? rest : 0) + (is_moved && (y < 0) != (x < 0) ? x : 0),
                            part);
    }
    if (fabs(y) >= 0x1p63)
        return x == 0 || (x < 0) == (y < 0) ? (ga_wide)x : ga_wide_plus(x, y);
    /* y has a fraction: it is its digits over a power of two. */
    int exponent = 0;
    const long long digits = (long long)ga_binary_digits(y, &exponent);
    const long long rest = exponent < -62 ? 0 : (long long)(x * ((ga_wide)1 << -exponent) % digits);
    return ga_wide_nearest(ldexp((double)ga_whole_modulo(rest, digits), exponent));
}

/* Of two numbers with one sign, rem is mod. */
GA_WHOLES ga_wide ga_mixed_rem(long long x, double y, bool turned)
{
    const bool are_opposite = (x < 0) != (y < 0);
    const ga_wide rest = x == 0 || y == 0 ? 0 : ga_mixed_mod(x, are_opposite ? -y : y, turned);
    return turned && are_opposite ? -rest : rest;
}

/* A number with the sign of the first argument less the second. */
GA_WHOLES double ga_mixed_order(long long x, double y, bool turned)
{
    const double rough =
        (double)x == y ? (double)(long long)(x - ga_wide_nearest(y)) : (double)x - y;
    return turned ? -rough : rough;
}

GA_WHOLES ga_wide ga_mixed_min(long long x, double y, bool turned)
{
    (void)turned;
    return ga_mixed_order(x, y, false) > 0 ? ga_wide_nearest(y) : (ga_wide)x;
}

GA_WHOLES ga_wide ga_mixed_max(long long x, double y, bool turned)
{
    (void)turned;
    return ga_mixed_order(x, y, false) < 0 ? ga_wide_nearest(y) : (ga_wide)x;
}

GA_WHOLES ga_wide ga_mixed_less(long long x, double y, bool turned)
{
    return ga_mixed_order(x, y, turned) < 0;
}

GA_WHOLES ga_wide ga_mixed_at_most(long long x, double y, bool turned)
{
    return ga_mixed_order(x, y, turned) <= 0;
}

GA_WHOLES ga_wide ga_mixed_equal(long long x, double y, bool turned)
{
    return ga_mixed_order(x, y, turned) == 0;
}

GA_WHOLES ga_wide ga_mixed_unequal(long long x, double y, bool turned)
{
    return ga_mixed_order(x, y, turned) != 0;
}

#undef GA_WHOLES
#endif
