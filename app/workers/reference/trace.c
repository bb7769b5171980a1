/* Where a result loses its digits, and whether it is meant to: A*x - b is, and a variance that is
 * computed as the difference of two large means is not. */
#include "reference/elementwise.h"

enum { BITS = 64 };
/* A step cancels if its allowance, beside its scale, is this many times its terms'. */
#define CANCELLING 30
/* Terms with a wider relative allowance than this are no measure for what is left of them. */
#define SOUND_TERMS 1e-3
#define FEW_ALLOWANCES 4
/* Below this share of its allowance a value is zero, but for the reference's own rounding. */
#define IDENTICALLY_ZERO 1e-3

typedef struct counts {
    long double squares; /* of the cells that are not loose by themselves */
    double counted, cells, unbounded;
    double by_bits[BITS];              /* cells whose allowance is 2^-bits of their scale or less */
    double cubes, cube_sizes, largest; /* of the values over their allowances */
} counts;

typedef struct node_scan {
    const ga_evaluation *e;
    int32_t id;
    long double scale; /* NaN until the first pass has found it */
    counts *all;
} node_scan;

static void count_cell(const node_scan *s, ga_bounded cell, counts *c)
{
    const long double size = ga_magnitude(cell);
    if (isnan(s->scale)) {
        const bool is_sound =
            isfinite(size) && size > 0 && cell.error <= ga_loose_share(s->e->model->half) * size;
        c->squares += is_sound ? size * size : 0;
        c->counted += is_sound;
        return;
    }
    c->cells++;
    c->unbounded += isinf(cell.error) != 0;
    const bool is_certain = cell.error <= GA_EITHER_SIGN;
    const double share = is_certain ? 0 : (double)(cell.error / fmaxl(size, s->scale));
    c->by_bits[share < 0x1p-63 ? BITS - 1 : share < 1 ? -ilogb(share) - 1 : 0]++;
    const double ratio = is_certain || !isfinite(size) ? 0 : (double)(cell.re / cell.error);
    c->cubes += ratio * ratio * ratio;
    c->cube_sizes += fabs(ratio * ratio * ratio);
    c->largest = fmax(c->largest, is_certain ? 0 : (double)(size / cell.error));
}

static void count_line(const void *context, ga_line line, int64_t first, int64_t step)
{
    (void)first, (void)step;
    const node_scan *s = context;
    ga_bounded cells[GA_LINE_CELLS];
    counts own = {0};
    ga_evaluate_line(s->e, s->id, line, cells, NULL);
    for (int i = 0; i < line.count; i++)
        count_cell(s, cells[i], &own);
#pragma omp critical
    {
        counts *all = s->all;
        all->squares += own.squares;
        all->counted += own.counted;
        all->cells += own.cells;
        all->unbounded += own.unbounded;
        all->cubes += own.cubes;
        all->cube_sizes += own.cube_sizes;
        all->largest = fmax(all->largest, own.largest);
        for (int bits = 0; bits < BITS; bits++)
            all->by_bits[bits] += own.by_bits[bits];
    }
}

static counts counts_of(const ga_evaluation *e, int32_t id)
{
    counts all = {0};
    node_scan s = {e, id, NAN, &all};
    ga_for_each_line(e->graph->nodes[id].shape, count_line, &s);
    s.scale = all.counted > 0 ? sqrtl(all.squares / all.counted) : 0;
    if (id == e->graph->count - 1) /* as the client has it */
        s.scale = fmaxl(s.scale, ga_least_scale(e->states[id].half ? e->states[id].half
                                                                   : e->written[id].shape.dtype));
    ga_for_each_line(e->graph->nodes[id].shape, count_line, &s);
    return all;
}

static double share_of(const counts *c)
{
    double looser = 0;
    int bits = 0;
    while (bits < BITS - 1 && (looser += c->by_bits[bits]) <= GA_FEW_SHARE * c->cells)
        bits++;
    return ldexp(1, -bits);
}

static bool adds(const ga_evaluation *e, const ga_node *node)
{
    if (node->kind == GA_NODE_MAP)
        return node->op == GA_OP_ADD || node->op == GA_OP_SUBTRACT;
    return node->kind == GA_NODE_CONVOLVE ||
           (node->arg_count > 0 && ga_node_terms(e->graph, node) > 0);
}

/* It is so if it holds something against an input, or if what is left of it is zero or, like noise
 * and unlike a variance, has both signs alike. */
static bool is_meant_to_cancel(const ga_evaluation *e, const ga_node *node, const counts *c,
                               double share, double terms_share)
{
    if (!adds(e, node))
        return false;
    if (c->largest < IDENTICALLY_ZERO)
        return true;
    const bool has_input = node->kind == GA_NODE_MAP &&
                           (e->states[node->args[0]].is_exact || e->states[node->args[1]].is_exact);
    /* Half precision leaves too few digits to tell a remainder from a result that is only loose. */
    if (e->model->half && terms_share >= ga_dtype_roundoff(GA_FLOAT16))
        return share > 2 * terms_share && c->largest < FEW_ALLOWANCES;
    return share > CANCELLING * terms_share && (has_input || fabs(c->cubes) < 0.8 * c->cube_sizes);
}

/* Whether the node is zero, or close to it, whenever that argument is. */
static bool keeps_zero(const ga_node *node, int arg, const ga_loss *losses)
{
    const bool other_is_zero = node->arg_count == 1 || losses[node->args[!arg]].terms_share > 0;
    if (node->kind != GA_NODE_MAP)
        return node->kind == GA_NODE_SOLVE ? arg == 1
               : node->kind == GA_NODE_FACTOR
                   ? node->factoring.method == GA_SVD && !node->factoring.has_all
                   : node->kind != GA_NODE_INVERSE;
    const ga_zero_rule rule =
        ga_op_has(node->op, GA_JUMPS) ? GA_ZERO_NEVER : ga_error_rules[node->op].zero;
    return rule == GA_ZERO_IF_EITHER || (rule == GA_ZERO_IF_FIRST && arg == 0) ||
           (rule == GA_ZERO_IF_BOTH && other_is_zero);
}

void ga_trace_node(const ga_evaluation *e, int32_t id, ga_loss *losses)
{
    const ga_node *node = &e->graph->nodes[id];
    ga_loss *own = &losses[id];
    *own = (ga_loss){0, -1, 0};
    if (e->states[id].is_exact)
        return;
    const double loose = ga_loose_share(e->model->half);
    const counts c = counts_of(e, id);
    own->share = share_of(&c);
    if (own->share <= loose && c.by_bits[0] == 0)
        return;
    double terms_share = ga_dtype_roundoff(ga_stored_dtype(e, node));
    bool stays_zero = true;
    for (int i = 0; i < node->arg_count; i++) {
        const ga_loss *arg = &losses[node->args[i]];
        const bool is_lost =
            arg->lost_at >= 0 && (arg->share > loose || own->share <= loose || c.unbounded > 0);
        terms_share = fmax(terms_share, arg->terms_share > 0 ? arg->terms_share : arg->share);
        if (is_lost && own->lost_at < 0)
            own->lost_at = arg->lost_at;
        stays_zero &= !is_lost || (arg->terms_share > 0 && keeps_zero(node, i, losses));
    }
    if (own->lost_at < 0) {
        own->lost_at = id;
        stays_zero = is_meant_to_cancel(e, node, &c, own->share, terms_share);
    }
    if (stays_zero && c.unbounded == 0 && own->share > loose &&
        terms_share <= (e->model->half ? loose : SOUND_TERMS))
        own->terms_share = terms_share;
}
