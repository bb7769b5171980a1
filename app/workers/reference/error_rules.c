/* What the error rules say of an element-wise operation: its value, and how errors in its arguments
 * move that. A small error is multiplied by the slope. One that is not small beside the distance
 * to a kink, a pole or a branch cut is bounded over its whole interval. */
#include "reference/error_rules.h"

#include "ops/generic_math.h"
#include "reference/halves.h"

/* The deviations that stand for what a kink and a jump may do, as shares of their bounds. */
#define KINK_NOISE (1.0L / 8)
#define JUMP_NOISE (1.0L / 4)

/* ---- Spreads: how far errors that are not small can move the result -------------------------- */

static bool may_cross_cut(const ga_arguments *p)
{
    return p->is_complex && p->x.error > 0 && p->x.re < 0 && fabsl(p->x.im) <= p->x.error;
}

static long double quotient_spread(const ga_arguments *p)
{
    const long double divisor = ga_magnitude(p->y);
    if (p->y.error == 0 && divisor == 0)
        return p->x.error < ga_magnitude(p->x) ? 0 : INFINITY;
    return p->y.error < divisor ? (p->x.error + p->size * p->y.error) / (divisor - p->y.error)
                                : INFINITY;
}

static long double exp_spread(const ga_arguments *p)
{
    return p->x.error < 1 ? p->size * expm1l(p->x.error) : expl(p->x.re + p->x.error);
}

static long double log_spread(const ga_arguments *p)
{
    const ga_bounded x = p->x;
    if (x.error == 0)
        return 0;
    if (x.error >= ga_magnitude(x))
        return INFINITY;
    return -log1pl(-x.error / ga_magnitude(x)) + (may_cross_cut(p) ? 2 * M_PI : 0);
}

static long double power_spread(const ga_arguments *p)
{
    const ga_bounded x = p->x;
    const ga_bounded y = p->y;
    const long double largest = ga_magnitude(x) + x.error;
    if (!p->is_complex && x.re < -x.error && y.error > 0) /* NaN, unless y may be whole */
        return fabsl(y.re - rintl(y.re)) > y.error ? 0 : INFINITY;
    if (x.error < ga_magnitude(x))
        return p->size * expm1l((ga_magnitude(y) + y.error) * log_spread(p) +
                                (fabsl(logl(ga_magnitude(x))) + M_PI) * y.error);
    if (y.im == 0 && y.re > y.error) /* the base may be zero, and then so is the power */
        return p->size + fmaxl(powl(largest, y.re - y.error), powl(largest, y.re + y.error));
    return ga_magnitude(y) + y.error == 0 || (largest == 0 && fabsl(y.re) > y.error) ? 0 : INFINITY;
}

static long double root_spread(const ga_arguments *p)
{
    const ga_bounded x = p->x;
    if (p->is_complex)
        return x.error >= ga_magnitude(x) ? 3 * sqrtl(x.error)
                                          : p->size * fminl(expm1l(log_spread(p) / 2), 3);
    return x.re < -x.error
               ? 0
               : fmaxl(sqrtl(x.re + x.error) - p->size, p->size - sqrtl(fmaxl(x.re - x.error, 0)));
}

static long double wave_spread(const ga_arguments *p)
{
    const ga_bounded x = p->x;
    return p->is_complex ? x.error * coshl(fabsl(x.im) + x.error) : fminl(x.error, 2);
}

/* No slope of sinh or cosh is steeper than cosh of the real part. */
static long double hyperbolic_spread(const ga_arguments *p)
{
    return sinhl(fabsl(p->x.re) + p->x.error) - sinhl(fabsl(p->x.re));
}

/* The derivative of tan is 1 / cos². */
static long double tan_spread(const ga_arguments *p)
{
    const ga_bounded x = p->x;
    const long double least_cosine =
        cabsl(ccosl(CMPLXL(x.re, x.im))) - x.error * coshl(fabsl(x.im) + x.error);
    return least_cosine > 0 ? x.error / (least_cosine * least_cosine) : INFINITY;
}

static long double tanh_spread(const ga_arguments *p)
{
    const ga_bounded x = p->x;
    return p->is_complex ? tan_spread(&(ga_arguments){.x = {x.im, x.re, x.error}})
                         : tanhl(fabsl(x.re)) - tanhl(fabsl(x.re) - x.error);
}

static long double log2_spread(const ga_arguments *p)
{
    return log_spread(p) / M_LN2l;
}

static long double log1p_spread(const ga_arguments *p)
{
    ga_arguments moved = *p;
    moved.x.re += 1;
    return log_spread(&moved);
}

static long double expm1_spread(const ga_arguments *p)
{
    ga_arguments whole = *p;
    whole.size = expl(p->x.re);
    return exp_spread(&whole);
}

/* Of a real function that only rises or only falls. Far outside its domain, it is NaN for sure. */
static long double monotone_spread(long double (*function)(long double), ga_bounded x, ga_op op)
{
    const long double low = fmaxl(x.re - x.error, ga_op_domain(op).low);
    const long double high = fminl(x.re + x.error, ga_op_domain(op).high);
    if (low > high)
        return 0;
    const long double own = function(fminl(fmaxl(x.re, low), high));
    const long double spread = fmaxl(fabsl(function(low) - own), fabsl(function(high) - own));
    return isnan(spread) ? INFINITY : spread;
}

/* For a slope of 1 / |1 − x²|^power, and a cut on the real axis. Across that, the value may change
 * its sign and move by π. At a branch point it moves as a root does, or without bound. */
static long double branch_spread(const ga_arguments *p, ga_bounded x, double power, bool has_cut)
{
    const long double near = hypotl(fabsl(x.re) - 1, x.im) - x.error;
    const long double far = hypotl(fabsl(x.re) + 1, x.im) - x.error;
    const long double jump = has_cut && fabsl(x.im) <= x.error ? 2 * (p->size + M_PI) : 0;
    if (near > x.error)
        return jump + x.error / powl(near * far, power);
    return power < 1 ? jump + 8 * sqrtl(x.error) : INFINITY;
}

static ga_bounded swapped(ga_bounded x)
{
    return (ga_bounded){x.im, x.re, x.error};
}

static long double asin_spread(const ga_arguments *p)
{
    return p->is_complex ? branch_spread(p, p->x, 0.5, fabsl(p->x.re) > 1 + p->x.error)
                         : monotone_spread(asinl, p->x, GA_OP_ASIN);
}

static long double atan_spread(const ga_arguments *p)
{
    return p->is_complex ? branch_spread(p, swapped(p->x), 1, fabsl(p->x.im) > 1)
                         : monotone_spread(atanl, p->x, GA_OP_ATAN);
}

static long double asinh_spread(const ga_arguments *p)
{
    return p->is_complex ? branch_spread(p, swapped(p->x), 0.5, fabsl(p->x.im) > 1 + p->x.error)
                         : monotone_spread(asinhl, p->x, GA_OP_ASINH);
}

static long double acosh_spread(const ga_arguments *p)
{
    return p->is_complex ? branch_spread(p, p->x, 0.5, p->x.re < 1 - p->x.error)
                         : monotone_spread(acoshl, p->x, GA_OP_ACOSH);
}

static long double atanh_spread(const ga_arguments *p)
{
    return p->is_complex ? branch_spread(p, p->x, 1, fabsl(p->x.re) > 1)
                         : monotone_spread(atanhl, p->x, GA_OP_ATANH);
}

/* The first argument is the height of the point. */
static long double atan2_spread(const ga_arguments *p)
{
    const long double error = p->x.error + p->y.error;
    const long double radius = hypotl(p->x.re, p->y.re);
    const bool may_cross = p->y.re < 0 && p->x.error > 0 && fabsl(p->x.re) <= p->x.error;
    return error >= radius || may_cross ? 2 * M_PI : asinl(error / radius);
}

/* The tail of erfc has the digits that erf lacks there. */
static long double erf_spread(const ga_arguments *p)
{
    return monotone_spread(erfcl, (ga_bounded){fabsl(p->x.re), 0, p->x.error}, GA_OP_ERFC);
}

/* ---- What fast math loses in float32, in units of u ------------------------------------------ */

/* These are twice the errors that the CUDA Programming Guide gives for its intrinsic functions. */

static double exp_loss(const ga_arguments *p)
{
    return (double)((8 + 5 * fabsl(p->x.re)) * p->size);
}

static double log_loss(const ga_arguments *p)
{
    return (double)(16 + 12 * p->size);
}

static double power_loss(const ga_arguments *p)
{
    return (double)((8 + fabsl(p->y.re) * (16 + 20 * fabs(log(fabs((double)p->x.re))))) * p->size);
}

static double angle_loss(const ga_arguments *p)
{
    return (double)(16 + 8 * fabsl(p->x.re));
}

static double tan_loss(const ga_arguments *p)
{
    return (double)(2 * angle_loss(p) * (1 + p->size * p->size));
}

/* The guide gives 2⁻¹¹, which would excuse real faults. A Hopper card errs by at most 183 u. */
static double tanh_loss(const ga_arguments *p)
{
    return (double)(512 * p->size);
}

/* ---- Applying the rules ---------------------------------------------------------------------- */

#define FIELDS(id, value, slope, second_slope, curve, ...) [GA_OP_##id] = {__VA_ARGS__},
const ga_error_rule ga_error_rules[GA_OP_COUNT] = {GA_ERROR_RULES(FIELDS)};

/* These are faster than C's own, which guard against an overflow that long double cannot have. */
static long double complex_magnitude(long double complex x)
{
    return ga_magnitude((ga_bounded){creall(x), cimagl(x), 0});
}

static long double complex complex_reciprocal(long double complex x)
{
    return cimagl(x) == 0 ? 1 / creall(x)
                          : conjl(x) / (creall(x) * creall(x) + cimagl(x) * cimagl(x));
}

/* Kahan's way: the rounding of 1 + x cancels in the quotient. */
static long double complex complex_log1p(long double complex x)
{
    const long double complex sum = 1 + x;
    return sum == 1 ? x : complex_magnitude(x) < 0.5 ? clogl(sum) * (x / (sum - 1)) : clogl(sum);
}

static long double complex complex_expm1(long double complex x)
{
    return fabsl(creall(x)) < 1 ? 2 * cexpl(x / 2) * csinhl(x / 2) : cexpl(x) - 1;
}

/* The side of their cut that MATLAB's asin and acos take, beyond 1. */
static long double complex from_below(long double complex x)
{
    return cimagl(x) == 0 && creall(x) > 1 ? CMPLXL(creall(x), -0.0L) : x;
}

#define magnitude(x) _Generic((x), long double complex : complex_magnitude(x), default : fabs(x))
#define reciprocal(x) _Generic((x), long double complex : complex_reciprocal(x), default : 1 / (x))

#define NUMBER double
#define SIZE double
#define WIDE double
#define F(name) name##_in_double
#include "reference/error_rules.inc"

#define NUMBER long double
#define SIZE long double
#define WIDE long double complex
#define F(name) name##_of_real
#include "reference/error_rules.inc"

#define NUMBER long double complex
#define SIZE long double
#define WIDE long double complex
#define F(name) name##_of_complex
#include "reference/error_rules.inc"

/* float64 is precision enough for a float32 result, and its functions are several times faster.
 * But long double also has the range that a step on the way may need. */
static inline long double complex real_value(const ga_map *map, long double x, long double y)
{
    const double quick =
        map->is_quick && isnormal((double)x) ? value_in_double(map->op, (double)x, (double)y) : 0;
    return isnormal(quick) ? quick : value_of_real(map->op, x, y);
}

ga_bounded ga_map_value(const ga_map *map, ga_bounded x, ga_bounded y)
{
    const long double complex value =
        map->is_complex ? value_of_complex(map->op, CMPLXL(x.re, x.im), CMPLXL(y.re, y.im))
                        : real_value(map, x.re, y.re);
    return (ga_bounded){creall(value), cimagl(value), 0};
}

static void set_curve(ga_effect *effect, long double linear, long double curved, long double noise)
{
    effect->inherited = linear + curved;
    effect->curved = curved;
    effect->noise = noise * curved;
}

void ga_find_effect(const ga_map *map, ga_bounded x, ga_bounded y, ga_bounded result,
                    ga_effect *effect)
{
    const bool is_finite = ga_is_finite(result);
    const ga_arguments p = {x, y, is_finite ? ga_magnitude(result) : 1, map->is_complex};
    const long double at[] = {x.error, map->node->arg_count == 2 ? y.error : 0,
                              x.error == 0        ? 0
                              : may_cross_cut(&p) ? INFINITY
                                                  : x.error / ga_magnitude(x)};
    long double linear = 0;
    const long double curved =
        map->is_complex
            ? linearise_of_complex(map->op, CMPLXL(x.re, x.im), CMPLXL(y.re, y.im),
                                   CMPLXL(result.re, result.im), at, effect->slopes, &linear)
            : linearise_of_real(map->op, x.re, y.re, result.re, at, effect->slopes, &linear);
    if (map->rule->has_kink) {
        set_curve(effect, linear, curved, KINK_NOISE);
        effect->inherited = at[0] + at[1];
        return;
    }
    if (!map->rule->spread || (is_finite && !isnan(curved) && linear < INFINITY)) {
        set_curve(effect, linear, curved, GA_SECOND_ORDER_NOISE);
        return;
    }
    const long double spread = map->rule->spread(&p);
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

bool ga_apply_ordinary(const ga_map *map, ga_bounded *x, const ga_bounded *y, ga_effect *effect)
{
    const double a = (double)x->re;
    const double b = (double)y->re;
    const double a_error = (double)x->error;
    const double b_error = map->node->arg_count == 2 ? (double)y->error : 0;
    if (!(fabs(a) + fabs(b) + a_error + b_error < map->moderate))
        return false;
    const long double value = creall(real_value(map, x->re, y->re));
    const double size = fabs((double)value);
    double slopes[2] = {0, 0};
    double linear = 0;
    double curved = 0;
    if (a_error + b_error > 0) {
        const double at[] = {a_error, b_error,
                             map->rule->spread && a_error > 0 ? a_error / fabs(a) : 0};
        curved = linearise_in_double(map->op, a, b, (double)value, at, slopes, &linear);
    }
    const double inherited = linear + curved;
    if (!((size - inherited) * map->moderate > 1 && size + inherited < map->moderate) ||
        (map->half && 2 * (size + inherited) > ga_type(map->half)->largest))
        return false;
    const ga_dtype to = map->node->shape.dtype;
    const double unit = map->roundings * GA_MARGIN * ga_dtype_roundoff(to);
    const bool is_exact = inherited == 0 && (map->roundings == 1 || ga_moves_point(map, *x, *y)) &&
                          ga_is_representable(value, to);
    x->re = value;
    x->error = is_exact ? 0 : inherited + unit * (size + inherited);
    if (map->half && map->roundings > 0)
        x->error += ga_half_error(map->e, map->half, (double)value, (double)x->error);
    if (effect)
        *effect =
            (ga_effect){{slopes[0], slopes[1]}, inherited, curved, GA_SECOND_ORDER_NOISE * curved};
    return true;
}

double ga_fast_math_error(const ga_map *map, ga_bounded x, ga_bounded y)
{
    if (map->is_complex || ga_dtype_is_integer(map->from))
        return 0;
    const ga_arguments p = {x, y, ga_magnitude(ga_map_value(map, x, y)), false};
    double loss =
        map->rule->fast_math && ga_computes_in_single(map->from) ? map->rule->fast_math(&p) : 0;
    if (map->op == GA_OP_DIVIDE || map->op == GA_OP_SQRT) /* by way of a reciprocal */
        loss = (double)(4 * p.size);
    const double error = loss * ga_dtype_roundoff(map->from);
    return isfinite(error) ? error : 0;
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
