/* How errors in its arguments move the result of an element-wise operation. A small error is
 * multiplied by the slope. One that is not small beside the distance to a kink, a pole or a branch
 * cut is bounded over its whole interval. */
#include "reference/elementwise.h"

/* An error is small while it changes the slope by less than this share. */
#define SMALL 0x1p-6
/* The deviations that stand for what a kink and a jump may do, as shares of their bounds. */
#define KINK_NOISE (1.0L / 8)
#define JUMP_NOISE (1.0L / 4)

typedef long double complex number;

static number reciprocal(number x)
{
    return cimagl(x) == 0 ? 1 / creall(x)
                          : conjl(x) / (creall(x) * creall(x) + cimagl(x) * cimagl(x));
}

static long double size_of(number x)
{
    return ga_magnitude((ga_bounded){creall(x), cimagl(x), 0});
}

static number slope_of(const ga_map *map, number x, number y, number value)
{
    switch (map->op) {
    case GA_OP_NEGATE:
        return -1;
    case GA_OP_ABS:
        return value == 0 ? 1 : conjl(x) / creall(value);
    case GA_OP_IMAG:
        return map->is_complex ? CMPLXL(0, -1) : 0;
    case GA_OP_MULTIPLY:
    case GA_OP_SCALE:
        return y;
    case GA_OP_DIVIDE:
    case GA_OP_UNSCALE:
        return reciprocal(y);
    case GA_OP_SQRT:
        return reciprocal(value) / 2;
    case GA_OP_EXP:
        return value;
    case GA_OP_LOG:
        return reciprocal(x);
    case GA_OP_SIN:
        return map->is_complex ? ccosl(x) : cos((double)creall(x));
    case GA_OP_COS:
        return map->is_complex ? -csinl(x) : -sin((double)creall(x));
    case GA_OP_TAN:
        return 1 + value * value;
    case GA_OP_TANH:
        return 1 - value * value;
    case GA_OP_POWER:
        return x == 0 ? y == 1 : y * value * reciprocal(x);
    default:
        return 1;
    }
}

static number second_slope_of(const ga_map *map, number x, number y, number value)
{
    switch (map->op) {
    case GA_OP_SUBTRACT:
        return -1;
    case GA_OP_COMPLEX:
        return CMPLXL(0, 1);
    case GA_OP_MULTIPLY:
    case GA_OP_SCALE:
        return x;
    case GA_OP_DIVIDE:
    case GA_OP_UNSCALE:
        return -value * reciprocal(y);
    case GA_OP_POWER:
        return x == 0 ? 0 : value * (map->is_complex ? clogl(x) : logl(fabsl(creall(x))));
    default:
        return 1;
    }
}

static bool may_cross_cut(const ga_map *map, ga_bounded x)
{
    return map->is_complex && x.error > 0 && x.re < 0 && fabsl(x.im) <= x.error;
}

static long double log_size(ga_bounded x)
{
    return fabsl(logl(ga_magnitude(x))) + M_PI;
}

/* At most the share by which the errors change the slopes. */
static long double bending_of(const ga_map *map, ga_bounded x, ga_bounded y, long double size)
{
    const long double relative = x.error == 0            ? 0
                                 : may_cross_cut(map, x) ? INFINITY
                                                         : x.error / ga_magnitude(x);
    switch (map->op) {
    case GA_OP_DIVIDE:
    case GA_OP_UNSCALE:
        return 2 * y.error / ga_magnitude(y);
    case GA_OP_SQRT:
    case GA_OP_LOG:
        return relative;
    case GA_OP_POWER:
        return (1 + ga_magnitude(y)) * relative + (y.error > 0 ? y.error * log_size(x) : 0);
    case GA_OP_TAN:
    case GA_OP_TANH:
        return 2 * x.error * (size + x.error);
    default:
        return x.error;
    }
}

/* How far the logarithm moves when x moves by its error. */
static long double logarithm_spread(const ga_map *map, ga_bounded x)
{
    if (x.error == 0)
        return 0;
    if (x.error >= ga_magnitude(x))
        return INFINITY;
    return -log1pl(-x.error / ga_magnitude(x)) + (may_cross_cut(map, x) ? 2 * M_PI : 0);
}

/* The derivative of tan is 1 / cos². */
static long double tangent_spread(long double re, long double im, long double error)
{
    const long double least_cosine =
        cabsl(ccosl(CMPLXL(re, im))) - error * coshl(fabsl(im) + error);
    return least_cosine > 0 ? error / (least_cosine * least_cosine) : INFINITY;
}

static long double power_spread(const ga_map *map, ga_bounded x, ga_bounded y, long double size)
{
    const long double largest = ga_magnitude(x) + x.error;
    if (!map->is_complex && x.re < -x.error && y.error > 0) /* NaN, unless y may be whole */
        return fabsl(y.re - rintl(y.re)) > y.error ? 0 : INFINITY;
    if (x.error < ga_magnitude(x))
        return size * expm1l((ga_magnitude(y) + y.error) * logarithm_spread(map, x) +
                             log_size(x) * y.error);
    if (y.im == 0 && y.re > y.error) /* the base may be zero, and then so is the power */
        return size + fmaxl(powl(largest, y.re - y.error), powl(largest, y.re + y.error));
    return ga_magnitude(y) + y.error == 0 || (largest == 0 && fabsl(y.re) > y.error) ? 0 : INFINITY;
}

static long double root_spread(const ga_map *map, ga_bounded x, long double size)
{
    if (map->is_complex)
        return x.error >= ga_magnitude(x) ? 3 * sqrtl(x.error)
                                          : size * fminl(expm1l(logarithm_spread(map, x) / 2), 3);
    return x.re < -x.error
               ? 0
               : fmaxl(sqrtl(x.re + x.error) - size, size - sqrtl(fmaxl(x.re - x.error, 0)));
}

/* For an error that is not small. `size` is the result's magnitude. */
static long double spread_of(const ga_map *map, ga_bounded x, ga_bounded y, long double size)
{
    switch (map->op) {
    case GA_OP_DIVIDE:
    case GA_OP_UNSCALE:
        if (y.error == 0 && ga_magnitude(y) == 0)
            return x.error < ga_magnitude(x) ? 0 : INFINITY;
        return y.error < ga_magnitude(y) ? (x.error + size * y.error) / (ga_magnitude(y) - y.error)
                                         : INFINITY;
    case GA_OP_SQRT:
        return root_spread(map, x, size);
    case GA_OP_EXP:
        return x.error < 1 ? size * expm1l(x.error) : expl(x.re + x.error);
    case GA_OP_LOG:
        return logarithm_spread(map, x);
    case GA_OP_TAN:
        return tangent_spread(x.re, x.im, x.error);
    case GA_OP_TANH:
        return map->is_complex ? tangent_spread(x.im, x.re, x.error)
                               : tanhl(fabsl(x.re)) - tanhl(fabsl(x.re) - x.error);
    case GA_OP_POWER:
        return power_spread(map, x, y, size);
    default: /* sin and cos */
        return map->is_complex ? x.error * coshl(fabsl(x.im) + x.error) : fminl(x.error, 2);
    }
}

static void set_curve(ga_effect *effect, long double linear, long double curved, long double noise)
{
    effect->inherited = linear + curved;
    effect->curved = curved;
    effect->noise = noise * curved;
}

static void bound_function(const ga_map *map, ga_bounded x, ga_bounded y, ga_bounded result,
                           long double linear, ga_effect *effect)
{
    const bool is_finite = ga_is_finite(result);
    const long double size = is_finite ? ga_magnitude(result) : 1;
    const long double bending = bending_of(map, x, y, size);
    if (is_finite && bending < SMALL && linear < INFINITY) {
        const bool waves = map->op == GA_OP_SIN || map->op == GA_OP_COS;
        set_curve(effect, linear, bending * (linear + (waves ? size * x.error : 0)),
                  GA_SECOND_ORDER_NOISE);
        return;
    }
    const long double spread = spread_of(map, x, y, size);
    if (!is_finite || !(spread < INFINITY)) {
        /* A result that is not finite is either certain or not at all. */
        *effect = (ga_effect){.inherited = spread < INFINITY ? 0 : INFINITY};
    } else if (linear < spread) {
        set_curve(effect, linear, spread - linear, JUMP_NOISE);
    } else { /* the function levels off within the interval */
        *effect = (ga_effect){0};
        set_curve(effect, 0, spread, JUMP_NOISE);
    }
}

void ga_find_effect(const ga_map *map, ga_bounded x, ga_bounded y, ga_bounded result,
                    ga_effect *effect)
{
    const number a = CMPLXL(x.re, x.im);
    const number b = CMPLXL(y.re, y.im);
    const number value = CMPLXL(result.re, result.im);
    const bool has_second = map->node->arg_count == 2 && y.error > 0;
    effect->slopes[0] = x.error > 0 ? slope_of(map, a, b, value) : 0;
    effect->slopes[1] = has_second ? second_slope_of(map, a, b, value) : 0;
    const long double linear =
        size_of(effect->slopes[0]) * x.error + size_of(effect->slopes[1]) * y.error;
    switch (map->op) {
    case GA_OP_MULTIPLY:
    case GA_OP_SCALE:
        set_curve(effect, linear, x.error * y.error, GA_SECOND_ORDER_NOISE);
        break;
    case GA_OP_ABS: /* near zero it turns errors of both signs into errors of one */
        set_curve(effect, linear,
                  map->is_complex ? x.error * fminl(1, x.error / result.re)
                                  : fmaxl(0, x.error - result.re),
                  KINK_NOISE);
        effect->inherited = x.error;
        break;
    case GA_OP_CAST:
    case GA_OP_NEGATE:
    case GA_OP_REAL:
    case GA_OP_IMAG:
    case GA_OP_CONJ:
    case GA_OP_ADD:
    case GA_OP_SUBTRACT:
    case GA_OP_COMPLEX:
        set_curve(effect, linear, 0, 0);
        break;
    default:
        bound_function(map, x, y, result, linear, effect);
    }
}

static ga_slopes smooth(double slope, double error, double bending)
{
    return (ga_slopes){slope, 0, bending < SMALL ? bending * fabs(slope) * error : NAN};
}

ga_slopes ga_real_slopes(ga_op op, double x, double y, double value, double x_error, double y_error)
{
    switch (op) {
    case GA_OP_CAST:
    case GA_OP_ADD:
        return (ga_slopes){1, 1, 0};
    case GA_OP_SUBTRACT:
        return (ga_slopes){1, -1, 0};
    case GA_OP_NEGATE:
        return (ga_slopes){-1, 0, 0};
    case GA_OP_MULTIPLY:
        return (ga_slopes){y, x, x_error * y_error};
    case GA_OP_DIVIDE: {
        const double linear = (x_error + fabs(value) * y_error) / fabs(y);
        const double bending = 2 * y_error / fabs(y);
        return (ga_slopes){1 / y, -value / y, bending < SMALL ? bending * linear : NAN};
    }
    case GA_OP_ABS:
        return (ga_slopes){x < 0 ? -1 : 1, 0, x_error < value ? 0 : NAN};
    case GA_OP_SQRT:
        return smooth(0.5 / value, x_error, x_error / x);
    case GA_OP_EXP:
        return smooth(value, x_error, x_error);
    case GA_OP_LOG:
        return smooth(1 / x, x_error, x_error / x);
    case GA_OP_TANH:
        return smooth(1 - value * value, x_error, 2 * x_error);
    default:
        return (ga_slopes){0, 0, NAN};
    }
}

ga_bounded ga_extreme(ga_bounded x, ga_bounded y, bool is_complex, bool larger_wins,
                      ga_effect *effect)
{
    const long double x_key = is_complex ? ga_magnitude(x) : x.re;
    const long double y_key = is_complex ? ga_magnitude(y) : y.re;
    const bool y_is_larger =
        x_key != y_key || !is_complex ? y_key > x_key : atan2l(y.im, y.re) > atan2l(x.im, x.re);
    const bool y_wins = ga_is_nan(x) || (!ga_is_nan(y) && y_is_larger == larger_wins);
    ga_bounded best = y_wins ? y : x;
    const long double doubt = x.error + y.error + (is_complex ? 8 * 0x1p-53 * x_key : 0);
    const long double overlap = doubt - fabsl(x_key - y_key);
    effect->slopes[y_wins] = 1;
    effect->slopes[!y_wins] = 0;
    set_curve(effect, best.error, 0, 0);
    if (isinf(doubt) && isinf(x.error + y.error)) {
        best.error = INFINITY;
    } else if (overlap >= 0 && is_complex) {
        best.error = x.error + y.error + ga_magnitude((ga_bounded){x.re - y.re, x.im - y.im, 0});
        set_curve(effect, 0, best.error, JUMP_NOISE);
    } else if (overlap > 0) {
        best.error = fmaxl(x.error, y.error);
        set_curve(effect, 0, fminl(overlap, best.error), KINK_NOISE);
    } else if (overlap == 0 && x.re == 0 && y.re == 0 && !signbit(x.re) != !signbit(y.re)) {
        best.error = GA_EITHER_SIGN;
    }
    effect->inherited = best.error;
    return best;
}
