/* Element-wise operations: the exact value, and how many units of rounding the operation itself may
 * add. */
#include "reference/elementwise.h"

#include <float.h>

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
    default:
        break;
    }
    double value = 0; /* long double also has the range that a step on the way may need */
    if (is_single && op == GA_OP_POWER && isnormal((double)x))
        value = pow((double)x, (double)y);
    else if (is_single && narrow[op] && isnormal((double)x))
        value = narrow[op]((double)x);
    if (isnormal(value))
        return value;
    return op == GA_OP_POWER ? powl(x, y) : wide[op] ? wide[op](x) : x;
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
static double roundings_of(ga_op op, bool is_complex)
{
    switch (op) {
    case GA_OP_CAST:
    case GA_OP_ADD:
    case GA_OP_SUBTRACT:
    case GA_OP_SCALE:
        return 1;
    case GA_OP_UNSCALE:
        return 2;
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

/* Libraries divide by way of a reciprocal where one serves many cells, or where they have one at
 * hand, as PyTorch does for 3 / A and everyone for 1 / sqrt(x). Each takes one more rounding. */
static bool may_use_reciprocal(const ga_evaluation *e, const ga_node *node)
{
    if (node->op == GA_OP_SQRT)
        return node != ga_graph_result(e->graph);
    bool has_expanded = false;
    for (int i = 0; node->op == GA_OP_DIVIDE && i < 2; i++) {
        const ga_node *arg = &e->graph->nodes[node->args[i]];
        has_expanded |= arg->shape.rows * arg->shape.cols < node->shape.rows * node->shape.cols ||
                        arg->kind == GA_NODE_CONSTANT;
    }
    return has_expanded;
}

ga_map ga_map_of(const ga_evaluation *e, const ga_node *node)
{
    const ga_dtype from = e->graph->nodes[node->args[0]].shape.dtype;
    const bool is_complex = ga_dtype_is_complex(from);
    const bool is_strict = node->shape.dtype == GA_INT32 || ga_state_of(e, node)->feeds_int32;
    double roundings = roundings_of(node->op, is_complex);
    roundings += !is_strict && may_use_reciprocal(e, node);
    roundings *= roundings > 1 ? ga_leniency(e) : 1;
    const ga_dtype to = node->shape.dtype;
    const bool is_ordinary = (from == GA_FLOAT32 || from == GA_FLOAT64) &&
                             (to == GA_FLOAT32 || to == GA_FLOAT64) && node->op != GA_OP_MIN &&
                             node->op != GA_OP_MAX && !ga_assumes(e, GA_NARROW_RESULTS);
    return (ga_map){e, node, node->op, from, is_complex, is_ordinary, roundings};
}

static bool may_be_zero(ga_bounded x)
{
    return x.error > 0 && x.error >= ga_magnitude(x);
}

/* Real arithmetic on infinities and NaN is exact. Complex libraries each have their own way with
 * infinities. */
static long double non_finite_error(const ga_map *map, ga_bounded x, ga_bounded y,
                                    ga_bounded result)
{
    const ga_op op = map->op;
    const bool adds = op == GA_OP_ADD || op == GA_OP_SUBTRACT || op == GA_OP_COMPLEX;
    if ((ga_is_nan(x) || ga_is_nan(y)) && ga_is_nan(result))
        return 0;
    if (map->is_complex && map->roundings > 0 && !adds && op != GA_OP_CAST)
        return INFINITY;
    if ((isinf(x.re) && x.error > 0) || (isinf(y.re) && y.error > 0)) /* of either sign */
        return op == GA_OP_ABS ? 0 : INFINITY;
    return !adds && (may_be_zero(x) || may_be_zero(y)) ? INFINITY : 0;
}

static bool is_representable(long double value, bool is_single)
{
    return value == (is_single ? (float)value : (double)value);
}

static ga_bounded value_of(const ga_map *map, ga_bounded x, ga_bounded y)
{
    if (map->op == GA_OP_COMPLEX)
        return (ga_bounded){x.re, y.re, 0};
    if (!map->is_complex)
        return (ga_bounded){real_value(map->op, map->from == GA_FLOAT32, x.re, y.re), 0, 0};
    const long double complex value =
        complex_value(map->op, CMPLXL(x.re, x.im), CMPLXL(y.re, y.im));
    return (ga_bounded){creall(value), cimagl(value), 0};
}

/* The root of a cell that may be zero is a finite problem, even where the reference's own rounding
 * has made that cell negative. */
static ga_bounded enter_domain(const ga_map *map, ga_bounded x, ga_bounded y)
{
    const bool is_root =
        map->op == GA_OP_SQRT || (map->op == GA_OP_POWER && y.re > 0 && y.re != rintl(y.re));
    if (!is_root || map->is_complex || !may_be_zero(x) || isinf(x.error))
        return x;
    ga_report_hazard(map->e, map->node, GA_MAY_LEAVE_DOMAIN);
    x.error = x.re < -x.error / 64 ? INFINITY : x.error;
    x.re = isinf(x.error) || x.re > 0 ? x.re : 0;
    return x;
}

static void find_inherited(const ga_map *map, ga_bounded x, ga_bounded y, ga_bounded result,
                           ga_effect *effect)
{
    const bool is_signless = map->op == GA_OP_DIVIDE && y.re == 0 && y.error <= DBL_TRUE_MIN &&
                             y.error > 0 && x.error < fabsl(x.re) && !map->is_complex;
    *effect = (ga_effect){0};
    if (isinf(x.error) || isinf(y.error))
        effect->inherited = INFINITY;
    else if (!ga_is_finite(x) || !ga_is_finite(y))
        effect->inherited = non_finite_error(map, x, y, result);
    else if (is_signless)
        effect->inherited = GA_EITHER_SIGN;
    else if (x.error > 0 || y.error > 0)
        ga_find_effect(map, x, y, result, effect);
}

/* Finite arguments gave no finite result: by a division by zero or outside the function's domain,
 * or else because even long double has overflowed. */
static long double judge_non_finite(const ga_map *map, ga_bounded x, ga_bounded y,
                                    ga_bounded result)
{
    const bool divides = map->op == GA_OP_DIVIDE || map->op == GA_OP_UNSCALE;
    const bool is_pole = ga_magnitude(divides ? y : x) == 0;
    if (ga_is_nan(result) && (is_pole || !map->is_complex))
        ga_report_hazard(map->e, map->node, GA_MAKES_NAN);
    else if (!is_pole && !ga_may_overflow(map->e, map->node, INFINITY))
        return INFINITY;
    return result.error;
}

/* The exponential of a large number stands at VAST, for "at least that". So 1 / (1 + exp(x)) is
 * still known to be zero, while a ratio or a logarithm of such cells is unknown. */
#define VAST 1e2000L

static bool is_vast(const ga_map *map, ga_bounded x)
{
    return map->op == GA_OP_EXP && !map->is_complex && isfinite(x.re) &&
           x.re - x.error > logl(VAST) && !ga_assumes(map->e, GA_OVERFLOWS);
}

static bool stands_for_vast(ga_bounded x)
{
    return x.error > VAST / 1e300L && fabsl(x.re) > VAST / 1e300L;
}

static ga_bounded apply(const ga_map *map, ga_bounded x, ga_bounded y, ga_effect *effect)
{
    if (map->op == GA_OP_MIN || map->op == GA_OP_MAX)
        return ga_extreme(x, y, map->is_complex, map->op == GA_OP_MAX, effect);
    const ga_dtype to = map->node->shape.dtype;
    if (is_vast(map, x)) {
        *effect = (ga_effect){0};
        return ga_store(map->e, map->node, (ga_bounded){VAST, 0, 0.999L * VAST}, 0);
    }
    const bool is_ratio = map->op == GA_OP_DIVIDE && stands_for_vast(y);
    if (stands_for_vast(x) && (is_ratio || map->op == GA_OP_LOG || map->op == GA_OP_POWER)) {
        *effect = (ga_effect){0};
        return (ga_bounded){NAN, 0, INFINITY};
    }
    x = enter_domain(map, x, y);
    ga_bounded result = value_of(map, x, y);
    find_inherited(map, x, y, result, effect);
    result.error = effect->inherited;
    if (!ga_is_finite(result) && ga_is_finite(x) && ga_is_finite(y))
        result.error = judge_non_finite(map, x, y, result);

    double roundings = map->roundings;
    const bool is_single = ga_computes_in_single(to);
    const bool stays_zero = ga_magnitude(result) == 0 && map->op != GA_OP_EXP &&
                            (map->op != GA_OP_POWER || ga_magnitude(x) == 0);
    if (result.error <= GA_EITHER_SIGN &&
        (stays_zero || (roundings == 1 && is_representable(result.re, is_single) &&
                        is_representable(result.im, is_single))))
        roundings = 0; /* correct rounding gives exactly this */
    else if (ga_magnitude(result) == 0 && to != GA_INT32)
        result.error += ga_underflow_of(map->e, to);
    if (map->is_complex && map->op == GA_OP_POWER && ga_magnitude(x) > 0)
        roundings += 12 * (double)(ga_magnitude(y) * (fabsl(logl(ga_magnitude(x))) + M_PI));
    if (map->is_complex && map->op == GA_OP_LOG) /* log |x| cancels near the unit circle */
        result.error += 6 * ga_dtype_roundoff(to);
    if (to == GA_INT32) /* rounding wipes out a small error, and makes a whole one of another */
        *effect = (ga_effect){0};
    return ga_store(map->e, map->node, result, roundings);
}

/* Most cells are real and of moderate size, with errors that are small beside the distance to any
 * kink or pole. They need none of the special cases, and only their value needs long double. */
static inline bool apply_ordinary(const ga_map *map, ga_bounded *x, const ga_bounded *y,
                                  ga_effect *effect)
{
    const ga_op op = map->op;
    const bool is_single = map->node->shape.dtype == GA_FLOAT32;
    const double a = (double)x->re;
    const double b = (double)y->re;
    const double a_error = (double)x->error;
    const double b_error = map->node->arg_count == 2 ? (double)y->error : 0;
    const double moderate = is_single ? 0x1p100 : 0x1p400;
    if (!(fabs(a) + fabs(b) + a_error + b_error < moderate))
        return false;
    const long double value = real_value(op, map->from == GA_FLOAT32, x->re, y->re);
    const double size = fabs((double)value);
    const ga_slopes slopes = a_error + b_error > 0
                                 ? ga_real_slopes(op, a, b, (double)value, a_error, b_error)
                                 : (ga_slopes){0, 0, 0};
    const double inherited =
        fabs(slopes.first) * a_error + fabs(slopes.second) * b_error + slopes.curved;
    if (!((size - inherited) * moderate > 1 && size + inherited < moderate))
        return false;
    const double unit = map->roundings * GA_MARGIN * (is_single ? 0x1p-24 : 0x1p-53);
    const bool is_exact =
        map->roundings == 1 && inherited == 0 && is_representable(value, is_single);
    x->re = value;
    x->error = is_exact ? 0 : inherited + unit * (size + inherited);
    if (effect) {
        effect->slopes[0] = slopes.first;
        effect->slopes[1] = slopes.second;
        effect->inherited = inherited;
        effect->curved = slopes.curved;
        effect->noise = GA_SECOND_ORDER_NOISE * slopes.curved;
    }
    return true;
}

void ga_apply(const ga_map *map, ga_bounded *x, const ga_bounded *y, ga_effect *effect)
{
    ga_effect unasked;
    if (!map->is_ordinary || !apply_ordinary(map, x, y, effect))
        *x = apply(map, *x, *y, effect ? effect : &unasked);
}
