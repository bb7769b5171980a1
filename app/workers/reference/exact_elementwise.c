/* Element-wise operations: the cells that need more care than their error rule gives, such as
 * infinities, poles and values beyond any range. */
#include "reference/halves.h"

#include <float.h>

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

static bool is_real_float(ga_dtype dtype)
{
    return !ga_dtype_is_complex(dtype) && !ga_dtype_is_integer(dtype);
}

ga_map ga_map_of(const ga_evaluation *e, const ga_node *node)
{
    const ga_dtype from = e->graph->nodes[node->args[0]].shape.dtype;
    const bool is_complex = ga_dtype_is_complex(from);
    const bool is_strict =
        ga_dtype_is_integer(node->shape.dtype) || ga_state_of(e, node)->feeds_integer;
    const ga_error_rule *rule = &ga_error_rules[node->op];
    double roundings = rule->roundings[is_complex];
    roundings += !is_strict && may_use_reciprocal(e, node);
    roundings *= roundings > 1 ? ga_leniency(e) : 1;
    const ga_dtype to = node->shape.dtype;
    const ga_dtype half = ga_state_of(e, node)->half;
    const bool converts = half && node->op == GA_OP_CAST;
    const bool is_half = e->written[ga_id_of(e, node)].shape.dtype == half;
    const bool was_half = e->written[node->args[0]].shape.dtype == half;
    const bool makes_half = converts && is_half && !was_half && !ga_assumes(e, GA_LENIENT);
    roundings = converts && was_half ? 0 : roundings;
    const bool keeps_wholes = rule->is_exact_if_whole && ga_state_of(e, node)->feeds_jump &&
                              !is_complex && !ga_assumes(e, GA_LENIENT);
    const bool is_ordinary = !keeps_wholes && is_real_float(from) && is_real_float(to) &&
                             node->op != GA_OP_MIN && node->op != GA_OP_MAX &&
                             !ga_has_jumps(node->op) && !makes_half;
    const bool is_quick = ga_computes_in_single(from) && ga_op_has(node->op, GA_APPROXIMATED);
    const double moderate = fmin(0x1p-26 / ga_type(to)->least_normal, 0x1p400);
    return (ga_map){e,        node,         node->op,  rule,     from, is_complex, is_ordinary,
                    is_quick, keeps_wholes, roundings, moderate, half, makes_half};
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

/* A root, or an angle, of a cell that may lie at the end of the function's domain is a finite
 * problem, even where the reference's own rounding has put that cell outside. */
static ga_bounded enter_domain(const ga_map *map, ga_bounded x, ga_bounded y)
{
    const ga_op op = map->op;
    const bool is_root = op == GA_OP_SQRT || (op == GA_OP_POWER && y.re > 0 && y.re != rintl(y.re));
    if (map->is_complex || !(is_root || op == GA_OP_ASIN || op == GA_OP_ACOS || op == GA_OP_ACOSH))
        return x;
    const ga_domain domain = ga_op_domain(is_root ? GA_OP_SQRT : op);
    const long double inside = fminl(x.re - domain.low, domain.high - x.re);
    if (!(x.error > 0 && x.error >= fabsl(inside)) || isinf(x.error))
        return x;
    ga_report_hazard(map->e, map->node, GA_MAY_LEAVE_DOMAIN);
    x.error = inside < -x.error / 64 ? INFINITY : x.error;
    x.re = isinf(x.error) || inside > 0 ? x.re : x.re <= domain.low ? domain.low : domain.high;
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
    const bool is_pole = ga_magnitude(divides ? y : x) == map->rule->pole;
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
    return map->rule->is_exponential && !map->is_complex && isfinite(x.re) &&
           fabsl(x.re) - x.error > logl(VAST) && ga_magnitude(ga_map_value(map, x, x)) > 1 &&
           !ga_assumes(map->e, GA_OVERFLOWS);
}

static bool stands_for_vast(ga_bounded x)
{
    return x.error > VAST / 1e300L && fabsl(x.re) > VAST / 1e300L;
}

static ga_bounded apply(const ga_map *map, ga_bounded x, ga_bounded y, ga_effect *effect)
{
    if (map->op == GA_OP_MIN || map->op == GA_OP_MAX)
        return ga_extreme(x, y, map->is_complex, map->op == GA_OP_MAX, effect);
    if (ga_has_jumps(map->op))
        return ga_apply_jump(map, x, y, effect);
    if (map->makes_half && ga_convert_to_half(map, &x, effect))
        return x;
    const ga_dtype to = map->node->shape.dtype;
    if (is_vast(map, x)) {
        *effect = (ga_effect){0};
        const long double value = copysignl(VAST, ga_map_value(map, x, x).re);
        return ga_store(map->e, map->node, (ga_bounded){value, 0, 0.999L * VAST}, 0);
    }
    const bool is_ratio = map->op == GA_OP_DIVIDE && stands_for_vast(y);
    if (stands_for_vast(x) && (is_ratio || map->op == GA_OP_LOG || map->op == GA_OP_POWER)) {
        *effect = (ga_effect){0};
        return (ga_bounded){NAN, 0, INFINITY};
    }
    x = enter_domain(map, x, y);
    ga_bounded result = ga_map_value(map, x, y);
    find_inherited(map, x, y, result, effect);
    result.error = effect->inherited;
    if (!ga_is_finite(result) && ga_is_finite(x) && ga_is_finite(y))
        result.error = judge_non_finite(map, x, y, result);

    double roundings = map->roundings;
    const bool may_underflow = map->rule->is_exponential || map->op == GA_OP_POWER;
    const bool stays_zero = ga_magnitude(result) == 0 && (!may_underflow || ga_magnitude(x) == 0);
    const bool is_correctly_rounded =
        roundings == 1 || (map->keeps_wholes && result.re == rintl(result.re) &&
                           fabsl(result.re) < 0x1p12 && y.re == rintl(y.re) && x.re == rintl(x.re));
    if (result.error <= GA_EITHER_SIGN &&
        (stays_zero || (is_correctly_rounded && ga_is_representable(result.re, to) &&
                        ga_is_representable(result.im, to))))
        roundings = 0; /* correct rounding gives exactly this */
    else if (ga_magnitude(result) == 0 && !ga_dtype_is_integer(to))
        result.error += ga_underflow_of(map->e, to);
    if (map->is_complex && map->op == GA_OP_POWER && ga_magnitude(x) > 0)
        roundings += 12 * (double)(ga_magnitude(y) * (fabsl(logl(ga_magnitude(x))) + M_PI));
    if (map->is_complex)
        result.error += map->rule->by_log * ga_dtype_roundoff(to);
    if (to == GA_INT64)
        result = ga_refine_int64(map->op, x, y, result);
    if (ga_dtype_is_integer(
            to)) /* rounding wipes out a small error, and makes a whole one of another */
        *effect = (ga_effect){0};
    return ga_store(map->e, map->node, result, roundings);
}

void ga_apply(const ga_map *map, ga_bounded *x, const ga_bounded *y, ga_effect *effect)
{
    ga_effect unasked;
    if (!map->is_ordinary || !ga_apply_ordinary(map, x, y, effect))
        *x = apply(map, *x, *y, effect ? effect : &unasked);
}
