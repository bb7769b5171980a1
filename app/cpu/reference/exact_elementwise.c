/* Element-wise operations: the exact value, what the arguments' errors do to it, and how many units
 * of rounding the operation itself may add. */
#include "cpu/reference/reference.h"

/* float64 is precision enough for a float32 result, and its functions are several times faster. */
static inline long double real_value(ga_op op, bool is_single, long double x, long double y)
{
    static long double (*const wide[GA_OP_COUNT])(long double) = {
        [GA_OP_ABS] = fabsl, [GA_OP_SQRT] = sqrtl, [GA_OP_EXP] = expl, [GA_OP_LOG] = logl,
        [GA_OP_SIN] = sinl,  [GA_OP_COS] = cosl,   [GA_OP_TAN] = tanl, [GA_OP_TANH] = tanhl};
    static double (*const narrow[GA_OP_COUNT])(double) = {
        [GA_OP_EXP] = exp, [GA_OP_LOG] = log, [GA_OP_SIN] = sin,
        [GA_OP_COS] = cos, [GA_OP_TAN] = tan, [GA_OP_TANH] = tanh};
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
        return is_single ? pow((double)x, (double)y) : powl(x, y);
    default:
        if (is_single && narrow[op])
            return narrow[op]((double)x);
        return wide[op] ? wide[op](x) : x;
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
double ga_own_roundings(ga_op op, bool is_complex)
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
    const bool moves_only = ga_own_roundings(op, is_complex) == 0;
    if (is_complex && !moves_only && op != GA_OP_ADD && op != GA_OP_SUBTRACT && op != GA_OP_CAST)
        return INFINITY;
    const bool adds = op == GA_OP_ADD || op == GA_OP_SUBTRACT || op == GA_OP_COMPLEX;
    return !adds && (may_be_zero(x) || may_be_zero(y)) ? INFINITY : 0;
}

static bool is_representable(long double value, bool is_single)
{
    return value == (is_single ? (float)value : (double)value);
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

static ga_bounded apply(ga_op op, ga_dtype from, ga_dtype to, ga_bounded x, ga_bounded y)
{
    if (op == GA_OP_MIN || op == GA_OP_MAX)
        return ga_extreme(x, y, to, op == GA_OP_MAX);
    const bool is_complex = ga_dtype_is_complex(from);
    ga_bounded result = {x.re, y.re, 0};
    if (is_complex) {
        const long double complex value = complex_value(op, CMPLXL(x.re, x.im), CMPLXL(y.re, y.im));
        result = (ga_bounded){creall(value), cimagl(value), 0};
    } else if (op != GA_OP_COMPLEX) {
        result = (ga_bounded){real_value(op, from == GA_FLOAT32, x.re, y.re), 0, 0};
    }
    result.error = inherited_error(op, is_complex, x, y, result);

    double roundings = ga_own_roundings(op, is_complex);
    if (roundings == 1 && result.error == 0 &&
        is_representable(result.re, ga_dtype_is_single(to)) &&
        is_representable(result.im, ga_dtype_is_single(to)))
        roundings = 0; /* correct rounding gives exactly this */
    if (is_complex && op == GA_OP_POWER && ga_magnitude(x) > 0)
        roundings += 12 * (double)(ga_magnitude(y) * log_size(x));
    if (is_complex &&
        op == GA_OP_LOG) /* log |x| loses its relative accuracy near the unit circle */
        result.error += 6 * ga_dtype_roundoff(to);
    return ga_settle(result, to, roundings);
}

/* Most cells are real, of moderate size, and either exact or part of a sum or a product. Their
 * bound needs none of the special cases, and no long double. NaN for any other cell. */
static inline double ordinary_inherited_error(ga_op op, const ga_bounded *x, const ga_bounded *y)
{
    const double x_size = fabs((double)x->re);
    const double y_size = fabs((double)y->re);
    if (!isfinite(x_size + y_size))
        return NAN;
    if (op == GA_OP_CAST || op == GA_OP_NEGATE || op == GA_OP_ABS)
        return x->error;
    if (op == GA_OP_ADD || op == GA_OP_SUBTRACT || (x->error == 0 && y->error == 0))
        return x->error + y->error;
    return op == GA_OP_MULTIPLY ? x_size * y->error + (y_size + y->error) * x->error : NAN;
}

void ga_apply(ga_op op, ga_dtype from, ga_dtype to, ga_bounded *x, const ga_bounded *y, int count)
{
    const bool is_plain = (from == GA_FLOAT32 || from == GA_FLOAT64) &&
                          (to == GA_FLOAT32 || to == GA_FLOAT64) && op < GA_OP_MIN;
    const bool is_single = to == GA_FLOAT32;
    const double roundings = ga_own_roundings(op, false);
    const double unit = roundings * GA_MARGIN * ga_dtype_roundoff(to);
    const double moderate = is_single ? 0x1p100 : 0x1p900;
    for (int i = 0; i < count; i++) {
        const double error = is_plain ? ordinary_inherited_error(op, &x[i], &y[i]) : NAN;
        const long double value = isnan(error) ? 0 : real_value(op, is_single, x[i].re, y[i].re);
        const double size = fabs((double)value);
        if (size * moderate > 1 && size + error < moderate) {
            const bool is_exact =
                roundings == 1 && error == 0 && is_representable(value, is_single);
            x[i].re = value;
            x[i].error = is_exact ? 0 : error + unit * (size + error);
        } else {
            x[i] = apply(op, from, to, x[i], y[i]);
        }
    }
}
