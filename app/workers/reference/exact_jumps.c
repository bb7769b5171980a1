/* Tests, rounding to whole numbers, mod, and choices by a mask. Each may give whatever some value
 * within its arguments' allowances gives. Far from a jump, no error gets through. */
#include "reference/elementwise.h"

#include <float.h>

/* The deviation that stands for a jump that may happen, as a share of its height. */
#define JUMP_NOISE (1.0L / 4)
enum { CHOICE_SEED = 3 << 20 };

bool ga_has_jumps(ga_op op)
{
    return ga_op_has(op, GA_JUMPS) || op == GA_OP_MOD || op == GA_OP_REM || op == GA_OP_WHERE ||
           op == GA_OP_UNLESS;
}

/* A zero that may have either sign is no reason for doubt. */
static long double doubt_of(ga_bounded x)
{
    return x.error > DBL_TRUE_MIN ? x.error : 0;
}

static ga_bounded test(ga_op op, ga_bounded x, ga_bounded y)
{
    const bool holds = op == GA_OP_LESS      ? x.re < y.re
                       : op == GA_OP_AT_MOST ? x.re <= y.re
                       : op == GA_OP_EQUAL   ? x.re == y.re
                       : op == GA_OP_UNEQUAL ? x.re != y.re
                       : op == GA_OP_IS_NAN  ? isnan(x.re) != 0
                                             : isinf(x.re) != 0;
    const long double doubt = doubt_of(x) + doubt_of(y);
    const bool is_near =
        op != GA_OP_IS_NAN && op != GA_OP_IS_INF && doubt > 0 && fabsl(x.re - y.re) <= doubt;
    return (ga_bounded){holds, 0, is_near || isinf(doubt)};
}

static long double to_whole(ga_op op, long double x)
{
    if (op == GA_OP_SIGN)
        return x > 0 ? 1 : x < 0 ? -1 : fabsl(x);
    return op == GA_OP_FLOOR  ? floorl(x)
           : op == GA_OP_CEIL ? ceill(x)
           : op == GA_OP_FIX  ? truncl(x)
                              : roundl(x);
}

static long double whole_error(ga_op op, long double x, long double error)
{
    if (op == GA_OP_SIGN && isinf(x))
        return error > 0 ? 2 : 0;
    if (!isfinite(x) || isinf(error))
        return error;
    const long double own = to_whole(op, x);
    return fmaxl(to_whole(op, x + error) - own, own - to_whole(op, x - error));
}

static ga_bounded modulo(const ga_map *map, ga_bounded x, ga_bounded y, ga_effect *effect)
{
    const long double rest = y.re == 0 ? x.re : isinf(y.re) ? NAN : fmodl(x.re, y.re);
    const bool is_moved = y.re != 0 && rest != 0 && (rest < 0) != (y.re < 0);
    const long double value = is_moved                 ? rest + y.re
                              : y.re != 0 && rest == 0 ? copysignl(0, y.re)
                                                       : rest;
    const long double quotient = y.re == 0 || isnan(value) ? 0 : (x.re - value) / y.re;
    const long double linear = doubt_of(x) + (quotient != 0 ? fabsl(quotient) * doubt_of(y) : 0);
    const bool may_jump = y.re != 0 && linear + doubt_of(y) > 0 &&
                          fminl(fabsl(value), fabsl(y.re - value)) <= linear + doubt_of(y);
    const long double jump = isinf(y.error) ? INFINITY : may_jump ? fabsl(y.re) + y.error : 0;
    *effect = (ga_effect){{1, -quotient}, linear + jump, jump, JUMP_NOISE * jump};
    return ga_store(map->e, map->node, (ga_bounded){value, 0, effect->inherited},
                    is_moved && (linear > 0 || !ga_is_representable(value, map->from)));
}

/* It goes through zero without a jump, and rounds nothing. */
static ga_bounded remainder_of(const ga_map *map, ga_bounded x, ga_bounded y, ga_effect *effect)
{
    const long double value = isinf(y.re) ? NAN : fmodl(x.re, y.re);
    const long double quotient = isnan(value) ? 0 : (x.re - value) / y.re;
    const long double linear = doubt_of(x) + (quotient != 0 ? fabsl(quotient) * doubt_of(y) : 0);
    const long double doubt = linear + doubt_of(y);
    const bool may_jump = doubt > 0 && (fabsl(y.re) - fabsl(value) <= doubt ||
                                        (quotient != 0 && fabsl(value) <= doubt));
    const bool may_vanish = doubt_of(y) > 0 && doubt_of(y) >= fabsl(y.re);
    const long double jump = may_vanish ? INFINITY : may_jump ? fabsl(y.re) + y.error : 0;
    *effect = (ga_effect){{1, -quotient}, linear + jump, jump, JUMP_NOISE * jump};
    return ga_store(map->e, map->node, (ga_bounded){value, 0, effect->inherited}, 0);
}

static ga_bounded as_stored(const ga_map *map, ga_bounded cell, int argument)
{
    const ga_dtype written = map->e->written[map->node->args[argument]].shape.dtype;
    return ga_limit_range(cell, ga_dtype_is_half(written) ? written : map->from);
}

/* One float64 sum or product of exact numbers is the same in every program, so ceil(0.95 * 100) is
 * in no doubt. A quotient may come by way of a reciprocal, and float32 by way of float64. */
static ga_bounded as_every_program_has(const ga_map *map, ga_bounded x)
{
    const ga_evaluation *e = map->e;
    const ga_node *step = &e->graph->nodes[map->node->args[0]];
    if (step->kind != GA_NODE_MAP || step->shape.dtype != GA_FLOAT64 ||
        (step->op != GA_OP_ADD && step->op != GA_OP_SUBTRACT && step->op != GA_OP_MULTIPLY) ||
        !e->states[step->args[0]].is_exact || !e->states[step->args[1]].is_exact ||
        ga_state_of(e, step)->half)
        return x;
    /* At a tie, long double's own rounding may have decided the way. */
    const double rounded = (double)x.re;
    const long double mirrored = 2 * x.re - rounded;
    const bool is_tie = mirrored != rounded && mirrored == (double)mirrored;
    return isnormal(rounded) && !is_tie ? (ga_bounded){rounded, 0, 0} : x;
}

ga_bounded ga_apply_jump(const ga_map *map, ga_bounded x, ga_bounded y, ga_effect *effect)
{
    const ga_op op = map->op;
    ga_bounded result = {0};
    if (op == GA_OP_MOD)
        return modulo(map, x, y, effect);
    if (op == GA_OP_REM)
        return remainder_of(map, x, y, effect);
    if (ga_op_has(op, GA_KEEPS_WHOLES))
        x = as_every_program_has(map, x);
    if (op == GA_OP_SIGN && fabsl(x.re) < ga_type(map->from)->least) /* it has been stored */
        x.error += fabsl(x.re);
    if (op == GA_OP_WHERE || op == GA_OP_UNLESS) /* only a trace looks at half of a choice */
        result = (y.re != 0) == (op == GA_OP_WHERE) ? x : result;
    else if (ga_op_has(op, GA_KEEPS_WHOLES) || op == GA_OP_SIGN)
        result = (ga_bounded){to_whole(op, x.re), to_whole(op, x.im),
                              whole_error(op, x.re, doubt_of(x)) +
                                  (map->is_complex ? whole_error(op, x.im, doubt_of(x)) : 0)};
    else /* what is tested has been stored, so it has overflowed if it ever does */
        result = test(op, as_stored(map, x, 0), as_stored(map, y, map->node->arg_count - 1));
    *effect = (ga_effect){{0, 0}, result.error, result.error, JUMP_NOISE * result.error};
    return result;
}

/* Whether no other cell of its line may be as large, or as small, as the one at that place. */
static bool stands_alone(const ga_evaluation *e, const ga_node *extreme, int64_t row, int64_t col,
                         ga_bounded own)
{
    const ga_shape shape = e->graph->nodes[extreme->args[0]].shape;
    const int axes = extreme->axes;
    const int64_t output = axes == GA_DOWN ? col : axes == GA_ACROSS ? row : 0;
    const int64_t end = (axes & GA_DOWN ? shape.rows : 1) * (axes & GA_ACROSS ? shape.cols : 1);
    int64_t near = 0;
    for (int64_t first = 0; first < end && near < 2;) {
        const ga_line line = ga_reduced_line(axes, shape.cols, output, first, end);
        ga_bounded cells[GA_LINE_CELLS];
        ga_evaluate_line(e, extreme->args[0], line, cells, NULL);
        for (int i = 0; i < line.count; i++)
            near += fabsl(cells[i].re - own.re) <= cells[i].error + own.error;
        first += line.count;
    }
    return near < 2;
}

void ga_settle_extremes(const ga_evaluation *e, const ga_node *node, ga_line line, ga_bounded *x,
                        ga_bounded *y)
{
    const ga_node *nodes = e->graph->nodes;
    if (node->arg_count != 2 || !ga_op_has(node->op, GA_JUMPS))
        return;
    const int side = ga_node_reduces(&nodes[node->args[1]], GA_PICKS);
    const ga_node *extreme = &nodes[node->args[side]];
    if (!ga_node_reduces(extreme, GA_PICKS) || extreme->args[0] != node->args[!side])
        return;
    for (int i = 0; i < line.count; i++)
        if (x[i].re == y[i].re && x[i].error > 0 && isfinite(x[i].error) &&
            stands_alone(e, extreme, line.row + i * line.row_step, line.col + i * line.col_step,
                         x[i]))
            x[i].error = y[i].error = 0;
}

void ga_evaluate_choice(const ga_evaluation *e, const ga_node *node, ga_line line,
                        ga_bounded *cells, ga_replicas *replicas)
{
    const int32_t *where = e->graph->nodes[node->args[0]].args;
    const int32_t otherwise = e->graph->nodes[node->args[1]].args[0];
    ga_bounded masks[GA_LINE_CELLS];
    ga_bounded others[GA_LINE_CELLS];
    ga_replicas other_replicas[GA_LINE_CELLS];
    ga_evaluate_expanded(e, where[1], line, masks, NULL);
    ga_evaluate_expanded(e, where[0], line, cells, replicas);
    ga_evaluate_expanded(e, otherwise, line, others, replicas ? other_replicas : NULL);
    for (int i = 0; i < line.count; i++) {
        const ga_bounded x = cells[i];
        const ga_bounded y = others[i];
        cells[i] = masks[i].re != 0 ? x : y;
        if (replicas && masks[i].re == 0)
            replicas[i] = other_replicas[i];
        if (masks[i].error < 0.5)
            continue;
        const long double gap = ga_magnitude((ga_bounded){x.re - y.re, x.im - y.im, 0});
        const long double jump = isnan(gap) ? INFINITY : gap + fmaxl(x.error, y.error);
        const int64_t index = ga_line_index(line, node->shape.cols, i);
        cells[i].error = jump;
        if (replicas)
            ga_replicas_add_noise(&replicas[i], &e->lanes,
                                  (ga_seed){CHOICE_SEED + ga_id_of(e, node), index, index},
                                  JUMP_NOISE * jump);
    }
}
