/* Element-wise operations: the exact value, what the arguments' errors do to it, and how many units
 * of rounding the operation itself may add. */
#include "cpu/reference/reference.h"

static long double real_value(ga_op op, long double x, long double y)
{
    static long double (*const functions[GA_OP_COUNT])(long double) = {
        [GA_OP_ABS] = fabsl, [GA_OP_SQRT] = sqrtl, [GA_OP_EXP] = expl, [GA_OP_LOG] = logl,
        [GA_OP_SIN] = sinl,  [GA_OP_COS] = cosl,   [GA_OP_TAN] = tanl, [GA_OP_TANH] = tanhl};
    switch (op) {
    case GA_OP_NEGATE:
        return -x;
    case GA_OP_IMAG:
        return 0;
    case GA_OP_ADD:
        return x + y;
    case GA_OP_SUBTRACT:
        return x - y;
    case GA_OP_MULTIPLY:
        return x * y;
    case GA_OP_DIVIDE:
        return x / y;
    case GA_OP_POWER:
        return powl(x, y);
    default:
        return functions[op] ? functions[op](x) : x;
    }
}

static long double complex complex_value(ga_op op, long double complex x, long double complex y)
{
    static long double complex (*const functions[GA_OP_COUNT])(long double complex) = {
        [GA_OP_SQRT] = csqrtl, [GA_OP_EXP] = cexpl, [GA_OP_LOG] = clogl,   [GA_OP_SIN] = csinl,
        [GA_OP_COS] = ccosl,   [GA_OP_TAN] = ctanl, [GA_OP_TANH] = ctanhl, [GA_OP_CONJ] = conjl};
    switch (op) {
    case GA_OP_NEGATE:
        return -x;
    case GA_OP_ABS:
        return cabsl(x);
    case GA_OP_REAL:
        return creall(x);
    case GA_OP_IMAG:
        return cimagl(x);
    case GA_OP_ADD:
        return x + y;
    case GA_OP_SUBTRACT:
        return x - y;
    case GA_OP_MULTIPLY:
        return x * y;
    case GA_OP_DIVIDE:
        return x / y;
    case GA_OP_SCALE:
        return x * creall(y);
    case GA_OP_UNSCALE:
        return x / creall(y);
    case GA_OP_POWER:
        return y == 0 ? 1 : x == 0 && creall(y) > 0 ? 0 : cpowl(x, y);
    default:
        return functions[op] ? functions[op](x) : x;
    }
}

/* In units of u. The real functions get the 4 ulp of glibc's vector forms and of CUDA's tan, and
 * pow the 8 ulp that CUDA has documented. */
static double own_roundings(ga_op op, bool is_complex)
{
    switch (op) {
    case GA_OP_CAST:
    case GA_OP_ADD:
    case GA_OP_SUBTRACT:
    case GA_OP_SCALE:
    case GA_OP_UNSCALE:
        return 1;
    case GA_OP_MULTIPLY:
        return is_complex ? 3 : 1;
    case GA_OP_DIVIDE:
    case GA_OP_SQRT:
        return is_complex ? 10 : 1;
    case GA_OP_ABS:
        return is_complex ? 6 : 0;
    case GA_OP_POWER:
        return 16;
    default:
        return op >= GA_OP_EXP && op <= GA_OP_TANH ? (is_complex ? 32 : 8) : 0;
    }
}

/* How far the logarithm moves when x moves by its error, jumps across the negative axis included.
 */
static long double logarithm_spread(ga_bounded x, bool is_complex)
{
    if (x.error == 0)
        return 0;
    if (x.error >= ga_magnitude(x))
        return INFINITY;
    const bool may_jump = is_complex && x.re < 0 && fabsl(x.im) <= x.error;
    return -log1pl(-x.error / ga_magnitude(x)) + (may_jump ? 2 * M_PI : 0);
}

static long double log_size(ga_bounded x)
{
    return fabsl(logl(ga_magnitude(x))) + M_PI;
}

/* The derivative of tan is 1 / cos². */
static long double tangent_spread(long double re, long double im, long double error)
{
    const long double least_cosine =
        cabsl(ccosl(CMPLXL(re, im))) - error * coshl(fabsl(im) + error);
    return least_cosine > 0 ? error / (least_cosine * least_cosine) : INFINITY;
}

static long double power_spread(ga_bounded x, ga_bounded y, long double size, bool is_complex)
{
    if (x.error >= ga_magnitude(x) || (!is_complex && x.re < 0 && y.error > 0))
        return x.error > 0 || fabsl(y.re) <= y.error || x.re < 0 ? INFINITY : 0;
    return size * expm1l((ga_magnitude(y) + y.error) * logarithm_spread(x, is_complex) +
                         log_size(x) * y.error);
}

/* For finite arguments, at least one of which has an error. `size` is the result's magnitude. */
static long double spread(ga_op op, bool is_complex, ga_bounded x, ga_bounded y, long double size)
{
    switch (op) {
    case GA_OP_ADD:
    case GA_OP_SUBTRACT:
    case GA_OP_COMPLEX:
        return (long double)x.error + y.error;
    case GA_OP_MULTIPLY:
    case GA_OP_SCALE:
        return ga_magnitude(x) * y.error + (ga_magnitude(y) + y.error) * x.error;
    case GA_OP_DIVIDE:
    case GA_OP_UNSCALE:
        if (y.error == 0 && ga_magnitude(y) == 0)
            return x.error < ga_magnitude(x) ? 0 : INFINITY;
        return y.error < ga_magnitude(y) ? (x.error + size * y.error) / (ga_magnitude(y) - y.error)
                                         : INFINITY;
    case GA_OP_SQRT:
        if (is_complex && x.error >= ga_magnitude(x))
            return 3 * sqrtl(x.error);
        return sqrtl(ga_magnitude(x)) *
               fminl(expm1l(logarithm_spread(x, is_complex) / 2), is_complex ? 3 : INFINITY);
    case GA_OP_EXP:
        return size * expm1l(x.error);
    case GA_OP_LOG:
        return logarithm_spread(x, is_complex);
    case GA_OP_SIN:
    case GA_OP_COS:
        return is_complex ? x.error * coshl(fabsl(x.im) + x.error) : fmin(x.error, 2);
    case GA_OP_TAN:
        return tangent_spread(x.re, x.im, x.error);
    case GA_OP_TANH:
        return is_complex ? tangent_spread(x.im, x.re, x.error) : fmin(x.error, 2);
    case GA_OP_POWER:
        return power_spread(x, y, size, is_complex);
    default:
        return x.error;
    }
}

static bool may_be_zero(ga_bounded x)
{
    return x.error > 0 && x.error >= ga_magnitude(x);
}

/* Real arithmetic on infinities and NaN is exact. Complex libraries each have their own way. */
static double non_finite_error(ga_op op, bool is_complex, ga_bounded x, ga_bounded y)
{
    const bool moves_only = own_roundings(op, is_complex) == 0;
    if (is_complex && !moves_only && op != GA_OP_ADD && op != GA_OP_SUBTRACT && op != GA_OP_CAST)
        return INFINITY;
    const bool adds = op == GA_OP_ADD || op == GA_OP_SUBTRACT || op == GA_OP_COMPLEX;
    return !adds && (may_be_zero(x) || may_be_zero(y)) ? INFINITY : 0;
}

static bool is_representable(long double value, ga_dtype dtype)
{
    return value == (ga_dtype_is_single(dtype) ? (float)value : (double)value);
}

static double inherited_error(ga_op op, bool is_complex, ga_bounded x, ga_bounded y,
                              ga_bounded result)
{
    if (isinf(x.error) || isinf(y.error))
        return INFINITY;
    if (!ga_is_finite(x) || !ga_is_finite(y))
        return non_finite_error(op, is_complex, x, y);
    if (x.error == 0 && y.error == 0)
        return 0;
    /* A result that is not finite is either certain or not at all. */
    const bool is_finite = ga_is_finite(result);
    const long double error = spread(op, is_complex, x, y, is_finite ? ga_magnitude(result) : 1);
    if (!is_finite)
        return isfinite(error) ? 0 : INFINITY;
    return isnan(error) ? INFINITY : (double)fmaxl(error, 0);
}

ga_bounded ga_apply(ga_op op, ga_dtype from, ga_dtype to, ga_bounded x, ga_bounded y)
{
    if (op == GA_OP_MIN || op == GA_OP_MAX)
        return ga_extreme(x, y, to, op == GA_OP_MAX);
    const bool is_complex = ga_dtype_is_complex(from);
    ga_bounded result = {x.re, y.re, 0};
    if (is_complex) {
        const long double complex value = complex_value(op, CMPLXL(x.re, x.im), CMPLXL(y.re, y.im));
        result = (ga_bounded){creall(value), cimagl(value), 0};
    } else if (op != GA_OP_COMPLEX) {
        result = (ga_bounded){real_value(op, x.re, y.re), 0, 0};
    }
    result.error = inherited_error(op, is_complex, x, y, result);

    double roundings = own_roundings(op, is_complex);
    if (roundings == 1 && result.error == 0 && is_representable(result.re, to) &&
        is_representable(result.im, to))
        roundings = 0; /* correct rounding gives exactly this */
    if (is_complex && op == GA_OP_POWER && ga_magnitude(x) > 0)
        roundings += 12 * (double)(ga_magnitude(y) * log_size(x));
    if (is_complex &&
        op == GA_OP_LOG) /* log |x| loses its relative accuracy near the unit circle */
        result.error += 6 * ga_dtype_roundoff(to);
    return ga_settle(result, to, roundings);
}
