/* A line of an element-wise node: its values, its running bounds and its replicas. */
#include "reference/halves.h"

/* A library function's bound is reached in rare cells. Its deviation is about a fifth of that. */
#define FUNCTION_NOISE 0.2

/* Keeps apart the noises that one node draws. */
enum { CURVE_SEED = 1 << 20, ORDER_SEED = 2 << 20 };

static bool is_sum(const ga_evaluation *e, int32_t id)
{
    const ga_node *node = &e->graph->nodes[id];
    return node->kind == GA_NODE_MAP && (node->op == GA_OP_ADD || node->op == GA_OP_SUBTRACT) &&
           !ga_dtype_is_integer(node->shape.dtype) && !e->states[id].table.planes[GA_RE];
}

static bool is_half_quotient(const ga_map *map)
{
    return map->half && map->op == GA_OP_DIVIDE && map->roundings > 1;
}

/* The deviation of an operation's own error, as a share of its bound. */
static double noise_share(const ga_map *map)
{
    if (map->half) /* a quotient's bound is that of two independent roundings */
        return is_half_quotient(map) ? GA_HALF_NOISE * M_SQRT1_2 : GA_HALF_NOISE;
    return map->roundings > 3 ? FUNCTION_NOISE : GA_ROUNDING_NOISE;
}

/* Replaces the replicas of `x` by the result's. `second` is NULL if that argument has none. */
static void propagate(const ga_map *map, int64_t index, const ga_effect *effect, ga_bounded *cell,
                      ga_replicas *x, const ga_replicas *second)
{
    const ga_evaluation *e = map->e;
    const int32_t id = ga_id_of(e, map->node);
    const ga_state *state = &e->states[id];
    ga_replicas out;
    ga_replicas_clear(&out, ga_dtype_is_complex(map->node->shape.dtype));
    if (isinf(cell->error) || !ga_is_finite(*cell)) {
        ga_replicas_clear(x, out.is_complex);
        x->spread = isinf(cell->error) ? INFINITY : 0;
        return;
    }
    if (map->op == GA_OP_CONJ)
        ga_replicas_conjugate(x);
    if (x->spread > 0)
        ga_replicas_add(&out, creall(effect->slopes[0]), cimagl(effect->slopes[0]), x);
    if (second && second->spread > 0)
        ga_replicas_add(&out, creall(effect->slopes[1]), cimagl(effect->slopes[1]), second);
    ga_replicas_normalise(&out, &e->lanes);
    const long double own = cell->error - effect->inherited;
    const long double measured = own + effect->curved + state->measured_multiple * out.spread;
    if (state->is_measured && measured < cell->error)
        cell->error = measured;
    /* What a curve adds has one sign in every cell, so all cells are one group. */
    const uint64_t group = ga_op_has(map->op, GA_JUMPS) ? (uint64_t)index : 0; /* but not a jump */
    if (effect->curved > own / 4)
        ga_replicas_add_noise(&out, &e->lanes, (ga_seed){CURVE_SEED + id, index, group},
                              effect->noise);
    if (own > 0)
        ga_replicas_add_noise(&out, &e->lanes, (ga_seed){id, index, ga_group_of(*cell)},
                              own * noise_share(map));
    *x = out;
}

/* A stable softmax subtracts the largest exponent from each, and rounds that difference. It is
 * about the logarithm of the quotient. */
static bool may_shift_exponents(const ga_evaluation *e, const ga_node *node)
{
    const ga_node *numerator = &e->graph->nodes[node->args[0]];
    return node->op == GA_OP_DIVIDE && numerator->kind == GA_NODE_MAP && numerator->op == GA_OP_EXP;
}

/* In half precision a program may round a reciprocal, and a shifted exponent, to that type. */
static double half_quotient_error(const ga_map *map, ga_bounded x, ga_bounded y)
{
    const ga_node *nodes = map->e->graph->nodes;
    const ga_node *exponent = &nodes[nodes[map->node->args[0]].args[0]];
    const bool is_shifted = exponent->kind == GA_NODE_MAP && exponent->op == GA_OP_SUBTRACT;
    const double size = (double)(ga_magnitude(x) / ga_magnitude(y));
    if (y.error == 0 && fabsl(frexpl(y.re, &(int){0})) == 0.5L)
        return 0;
    const bool shifts = size > 0 && may_shift_exponents(map->e, map->node) && !is_shifted;
    return ga_dtype_roundoff(map->half) * size * (1 + (shifts ? fabs(log(size)) : 0));
}

/* What other ways to compute the step may add: that one, and those of a less careful program, such
 * as fast math, a factor taken out of a sum, or tanh by way of exp. */
static long double shortcut_error(const ga_map *map, ga_bounded x, ga_bounded y)
{
    const double u = ga_dtype_roundoff(map->from);
    const bool is_lenient = ga_assumes(map->e, GA_LENIENT);
    const bool adds = map->op == GA_OP_ADD || map->op == GA_OP_SUBTRACT;
    long double error = 0;
    if (may_shift_exponents(map->e, map->node)) {
        const double size = (double)(ga_magnitude(x) / ga_magnitude(y));
        error = size > 0 ? GA_MARGIN * u * fabs(log(size)) * size : 0;
    } else if (map->op == GA_OP_ERFC && x.re > 1) { /* SciPy rounds x² on the way to exp(−x²) */
        error = u * (x.re * x.re * erfcl(x.re) + (is_lenient ? map->rule->by_exp : 0));
    } else if (is_lenient && adds && x.error + y.error > 2 * GA_EITHER_SIGN) {
        error = 2 * u * (ga_magnitude(x) + ga_magnitude(y));
    } else if (is_lenient) {
        error = map->rule->by_exp * u;
    }
    return error + (ga_assumes(map->e, GA_FAST_MATH) ? ga_fast_math_error(map, x, y) : 0);
}

typedef struct operand {
    ga_bounded *cells;
    ga_replicas *replicas; /* may be NULL */
} operand;

static void apply_to_line(const ga_evaluation *e, const ga_node *node, ga_line line, operand x,
                          operand y)
{
    const ga_map map = ga_map_of(e, node);
    const bool has_shortcuts = ga_assumes(e, GA_FAST_MATH | GA_LENIENT) ||
                               may_shift_exponents(e, node) || node->op == GA_OP_ERFC;
    ga_settle_extremes(e, node, line, x.cells, y.cells);
    for (int i = 0; i < line.count; i++) {
        ga_effect effect;
        const long double shortcut =
            (has_shortcuts ? shortcut_error(&map, x.cells[i], y.cells[i]) : 0) +
            (is_half_quotient(&map) ? half_quotient_error(&map, x.cells[i], y.cells[i]) : 0);
        ga_apply(&map, &x.cells[i], &y.cells[i], x.replicas ? &effect : NULL);
        if (shortcut > 0 && ga_is_finite(x.cells[i]) && isfinite(shortcut))
            x.cells[i].error += shortcut;
        if (x.replicas)
            propagate(&map, ga_line_index(line, node->shape.cols, i), &effect, &x.cells[i],
                      &x.replicas[i], y.replicas ? &y.replicas[i] : NULL);
    }
}

/* Of the terms of one cell's sum. */
typedef struct term_totals {
    long double magnitude;
    bool may_round; /* some term is not exactly a whole number */
} term_totals;

/* Evaluates an argument. With `totals`, it is a term of a sum, or a sum itself: its terms are
 * added there, and their number is returned. */
static int evaluate_argument(const ga_evaluation *e, int32_t id, ga_line line, operand out,
                             term_totals *totals);

static int evaluate_step(const ga_evaluation *e, const ga_node *node, ga_line line, operand out,
                         term_totals *totals)
{
    ga_bounded cells[GA_LINE_CELLS];
    ga_replicas replicas[GA_LINE_CELLS];
    const int32_t *args = node->args;
    operand second = {out.cells, node->arg_count == 2 ? out.replicas : NULL};
    int terms = evaluate_argument(e, args[0], line, out, totals);
    if (node->arg_count == 2 && (args[1] != args[0] || totals)) {
        second = (operand){cells, out.replicas && !e->states[args[1]].is_exact ? replicas : NULL};
        terms += evaluate_argument(e, args[1], line, second, totals);
    }
    apply_to_line(e, node, line, out, second);
    return terms;
}

static int evaluate_argument(const ga_evaluation *e, int32_t id, ga_line line, operand out,
                             term_totals *totals)
{
    if (totals && is_sum(e, id)) /* one that expands is stored, so this one does not */
        return evaluate_step(e, &e->graph->nodes[id], line, out, totals);
    ga_evaluate_expanded(e, id, line, out.cells, out.replicas);
    for (int i = 0; totals && i < line.count; i++) {
        const ga_bounded term = out.cells[i];
        totals[i].magnitude += ga_magnitude(term);
        totals[i].may_round = totals[i].may_round || term.error > GA_EITHER_SIGN ||
                              term.re != rintl(term.re) || term.im != rintl(term.im);
    }
    return 1;
}

/* Three or more terms may be added in any order, with other partial sums than the written ones.
 * None of those is more than the sum of the magnitudes, so small whole numbers add up exactly. */
static void evaluate_sum(const ga_evaluation *e, const ga_node *node, ga_line line, operand out)
{
    term_totals totals[GA_LINE_CELLS] = {0};
    const double others = evaluate_step(e, node, line, out, totals) - 1;
    const double u = GA_MARGIN * ga_dtype_roundoff(ga_stored_dtype(e, node));
    const double bound = fmin(others, 3 * sqrt(others)) * u;
    const double noise = GA_ROUNDING_NOISE / 2 * sqrt(others - 1) * u;
    for (int i = 0; i < line.count; i++) {
        const long double magnitude = totals[i].magnitude;
        if (!ga_is_finite(out.cells[i]) || !isfinite(magnitude) ||
            (!totals[i].may_round && magnitude * u < 1))
            continue;
        const ga_seed seed = {ORDER_SEED + ga_id_of(e, node),
                              ga_line_index(line, node->shape.cols, i), ga_group_of(out.cells[i])};
        out.cells[i].error += bound * magnitude;
        if (out.replicas)
            ga_replicas_add_noise(&out.replicas[i], &e->lanes, seed, noise * magnitude);
    }
}

void ga_evaluate_map(const ga_evaluation *e, const ga_node *node, ga_line line, ga_bounded *cells,
                     ga_replicas *replicas)
{
    ga_replicas own[GA_LINE_CELLS];
    /* A cell must be the same whether its replicas are asked for or not. */
    const operand out = {cells, replicas                            ? replicas
                                : ga_state_of(e, node)->is_measured ? own
                                                                    : NULL};
    if (is_sum(e, ga_id_of(e, node)) && (is_sum(e, node->args[0]) || is_sum(e, node->args[1])))
        evaluate_sum(e, node, line, out);
    else
        evaluate_step(e, node, line, out, NULL);
}
