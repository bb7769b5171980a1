/* Totals and counts by bins. A cell that rounding may put into another bin widens the allowance of
 * each bin that it may fall into. */
#include "core/matrix.h"
#include "reference/elementwise.h"
#include "reference/sums.h"

#include <float.h>
#include <stdlib.h>

/* Libraries find a bin by a difference, a product and a quotient, or compare with edges that they
 * have worked out and rounded. That errs by up to so many roundings of the largest edge. */
#define EDGE_ROUNDINGS 4
/* The deviation that stands for cells that may change bins, as a share of what that may change. */
#define MOVE_NOISE (1.0L / 4)
enum { MOVE_SEED = 6 << 20 };

typedef struct bin {
    ga_bounded total;
    long double squares;
    double terms, replayed; /* the total that adding in order gives */
    bool has_fractions;
    /* Of the cells that may come or go, as the difference from the bin before: their magnitudes,
     * and how many of those have no bound */
    long double moving;
    int64_t unbounded;
} bin;

typedef struct tally {
    const ga_evaluation *e;
    const ga_node *node;
    const ga_table *out;
    int64_t count;
    bin *bins;             /* from 1, with one more at each end for what falls outside */
    ga_replicas *replicas; /* of those; may be NULL */
    ga_table edges;
    long double edge_error, slack;
    /* Of the cells between edges: how many may fall outside them or not, and whether some has an
     * allowance that is not small beside its bin */
    int64_t straying;
    bool is_loose;
} tally;

static void mark_moving(const tally *t, int64_t first, int64_t last, long double size)
{
    for (int end = 0; end < 2; end++) {
        bin *own = &t->bins[end ? last + 1 : first];
        own->moving += isfinite(size) ? (end ? -size : size) : 0;
        own->unbounded += isfinite(size) ? 0 : 1 - 2 * end;
    }
}

static void set_cell(const tally *t, int64_t index, ga_bounded cell, long double noise,
                     long double moving, ga_replicas *replicas)
{
    const int32_t id = ga_id_of(t->e, t->node);
    cell.error += moving;
    ga_table_set(t->out, index, cell);
    if (!t->out->replicas)
        return;
    ga_replicas_add_noise(replicas, &t->e->lanes, (ga_seed){id, index, ga_group_of(cell)}, noise);
    ga_replicas_add_noise(replicas, &t->e->lanes, (ga_seed){MOVE_SEED + id, index, index},
                          isinf(cell.error) ? INFINITY : MOVE_NOISE * moving);
    ga_table_set_replicas(t->out, index, replicas);
}

/* ---- Between edges --------------------------------------------------------------------------- */

/* 0 below the first edge, and count + 1 above the last. */
static int64_t bin_of(const tally *t, long double x)
{
    int64_t low = 0;
    for (int64_t high = t->count + 1; low < high;) {
        const int64_t middle = (low + high) / 2;
        const long double edge = ga_table_join(&t->edges, GA_RE, middle);
        if (middle == t->count ? edge < x : edge <= x)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void measure_edges(tally *t, ga_dtype dtype)
{
    double largest = 0;
    for (int64_t i = 0; i <= t->count; i++) {
        const double size = ga_table_size(&t->edges, i);
        largest = isfinite(size) ? fmax(largest, size) : largest;
        t->edge_error = fmaxl(t->edge_error, ga_table_read(&t->edges, GA_ERROR, i));
    }
    t->slack = EDGE_ROUNDINGS * ga_dtype_roundoff(dtype) * largest;
}

/* No method misplaces a whole number, a half or the like that is exactly on an edge. */
static bool is_plainly_on_edge(const tally *t, ga_bounded x, int64_t own)
{
    const int64_t edge = ga_max(own - 1, 0);
    const bool is_on = x.re == ga_table_join(&t->edges, GA_RE, edge) ||
                       x.re == ga_table_join(&t->edges, GA_RE, t->count);
    return is_on && x.error + t->edge_error <= DBL_TRUE_MIN && 16 * x.re == rintl(16 * x.re);
}

static void count_cell(tally *t, int64_t index, ga_bounded x)
{
    const int64_t own = isnan(x.re) ? 0 : bin_of(t, x.re);
    const long double doubt = x.error + t->edge_error + t->slack;
    int64_t first = isinf(doubt) ? 0 : own;
    int64_t last = isinf(doubt) ? t->count + 1 : own;
    if (isfinite(x.re) && isfinite(doubt) && !is_plainly_on_edge(t, x, own)) {
        if (own > 0 && x.re - doubt <= ga_table_join(&t->edges, GA_RE, own - 1))
            first = bin_of(t, x.re - doubt);
        if (own <= t->count && x.re + doubt >= ga_table_join(&t->edges, GA_RE, own))
            last = bin_of(t, x.re + doubt);
    }
    t->bins[own].total.re++;
    if (first < last) {
        const int64_t near = ga_max(1, ga_min(own, t->count));
        const long double width =
            ga_table_join(&t->edges, GA_RE, near) - ga_table_join(&t->edges, GA_RE, near - 1);
        mark_moving(t, first, last, 1);
        t->straying += first == 0 || last > t->count;
        t->is_loose |= !(x.error + t->edge_error <= GA_LOOSE_SHARE * width);
    }
    if (!t->node->statistic.gives_places)
        return;
    const int64_t reach = last > t->count ? t->count : ga_max(own - first, last - own);
    set_cell(t, index, (ga_bounded){own > t->count ? 0 : own, 0, 0}, 0, first < last ? reach : 0,
             &(ga_replicas){.spread = 0});
}

/* ---- By subscripts --------------------------------------------------------------------------- */

static int64_t within(const tally *t, long double place)
{
    return !(place >= 1) ? 0 : place > t->count ? t->count + 1 : (int64_t)roundl(place);
}

static void take_cell(const tally *t, ga_bounded place, ga_bounded x, const ga_replicas *replicas)
{
    const ga_reduction kind = (ga_reduction)t->node->statistic.reduction;
    const int64_t at = within(t, place.re);
    bin *own = &t->bins[at];
    if (place.error >= 0.5)
        mark_moving(t, within(t, place.re - place.error),
                    isinf(place.error) ? t->count : within(t, place.re + place.error),
                    kind == GA_REDUCE_SUM ? fabsl(x.re) + x.error : INFINITY);
    if (kind != GA_REDUCE_SUM) {
        ga_effect effect;
        own->total = ga_extreme(own->total, x, false, kind == GA_REDUCE_MAX, &effect);
        own->squares = fmaxl(own->squares, effect.noise * effect.noise);
        if (replicas && effect.slopes[1] != 0)
            t->replicas[at] = *replicas;
        return;
    }
    own->total = (ga_bounded){own->total.re + x.re, 0, own->total.error + x.error};
    own->squares += x.re * x.re;
    own->terms += x.re != 0 || x.error > 0;
    own->has_fractions = own->has_fractions || x.error > 0 || x.re != rintl(x.re);
    own->replayed += (double)x.re;
    if (ga_computes_in_single(t->node->shape.dtype))
        own->replayed = ga_round_to_24_bits(own->replayed);
    if (replicas)
        ga_replicas_add(&t->replicas[at], 1, 0, replicas);
}

/* Every library adds a bin's terms one by one, on a GPU in any order. */
static ga_bounded conclude_sum(const tally *t, const bin *own, ga_replicas *replicas,
                               long double *noise)
{
    const long double length = sqrtl(own->squares);
    ga_bounded cell = {own->total.re, 0, isinf(own->total.error) ? INFINITY : 0};
    if (!ga_is_finite(cell) || isinf(cell.error))
        return cell;
    if (own->terms > 1 &&
        (own->has_fractions || !ga_holds_whole_sum(t->node, own->terms, (double)length))) {
        const long double drift = fabsl(own->replayed - cell.re);
        *noise =
            ga_leniency(t->e) * GA_ROUNDING_NOISE * ga_dtype_roundoff(t->node->shape.dtype) *
                sqrtl(own->terms / 3 * cell.re * cell.re + (own->terms / 6 + 1) * own->squares) +
            (isfinite(drift) ? drift / 4 : 0);
    }
    if (own->terms > 1 && ga_may_overflow(t->e, t->node, sqrtl(own->terms) * length))
        cell.error = INFINITY;
    ga_replicas_normalise(replicas, &t->e->lanes);
    return ga_conclude(t->e, t->node, cell, noise, replicas->spread);
}

/* ---- Both ------------------------------------------------------------------------------------ */

static void take_all(tally *t)
{
    const ga_evaluation *e = t->e;
    const int32_t *args = t->node->args;
    const bool has_edges = t->node->statistic.has_edges;
    const ga_shape walked = e->graph->nodes[args[has_edges ? 0 : 1]].shape;
    for (int64_t first = 0; first < ga_shape_cells(walked);) {
        ga_bounded cells[GA_LINE_CELLS];
        ga_bounded places[GA_LINE_CELLS];
        ga_replicas replicas[GA_LINE_CELLS];
        const ga_line line =
            ga_reduced_line(GA_BOTH, walked.cols, 0, first, ga_shape_cells(walked));
        ga_evaluate_expanded(e, args[0], line, cells, t->replicas ? replicas : NULL);
        if (!has_edges)
            ga_evaluate_line(e, args[1], line, places, NULL);
        for (int i = 0; i < line.count; i++, first++) {
            if (has_edges)
                count_cell(t, first, cells[i]);
            else
                take_cell(t, places[i], cells[i], t->replicas ? &replicas[i] : NULL);
        }
    }
}

static void conclude_all(const tally *t)
{
    const ga_statistic how = t->node->statistic;
    long double moving = t->bins[0].moving;
    int64_t unbounded = t->bins[0].unbounded;
    for (int64_t at = 1; at <= t->count && !how.gives_places; at++) {
        const bin *own = &t->bins[at];
        ga_replicas replicas = t->replicas ? t->replicas[at] : (ga_replicas){.spread = 0};
        const bool adds = how.reduction == GA_REDUCE_SUM && !how.has_edges;
        long double noise = adds ? 0 : sqrtl(own->squares);
        const ga_bounded cell = adds ? conclude_sum(t, own, &replicas, &noise) : own->total;
        moving += own->moving;
        unbounded += own->unbounded;
        set_cell(t, at - 1, cell, noise, unbounded > 0 ? INFINITY : fmaxl(moving, 0), &replicas);
    }
}

static ga_status set_up(tally *t, ga_table *out)
{
    const ga_evaluation *e = t->e;
    const ga_node *node = t->node;
    GA_TRY(ga_table_create(node->shape, GA_WITH_LOW | GA_WITH_ERRORS | GA_WITH_RANGE,
                           ga_state_of(e, node)->gives_replicas ? e->lanes.count : 0, out,
                           e->error));
    t->count = ga_table_cells(out);
    if (node->statistic.has_edges) {
        GA_TRY(ga_tabulate(e, node->args[1], GA_WITH_ERRORS, false, &t->edges));
        t->count = ga_table_cells(&t->edges) - 1;
        measure_edges(t, e->graph->nodes[node->args[0]].shape.dtype);
    } else if (ga_passes_on_error(e, node->args[0])) {
        GA_TRY(ga_allocate(t->replicas, t->count + 2, e->error));
    }
    GA_TRY(ga_allocate(t->bins, t->count + 3, e->error));
    for (int64_t at = 0; at < t->count + 2; at++)
        t->bins[at].total.re = ga_reductions[node->statistic.reduction].start;
    return GA_OK;
}

ga_status ga_reference_tally(const ga_evaluation *e, const ga_node *node, ga_table *out)
{
    tally t = {.e = e, .node = node, .out = out};
    const ga_status status = set_up(&t, out);
    if (status == GA_OK) {
        take_all(&t);
        conclude_all(&t);
    }
    if (node->statistic.has_edges && !node->statistic.gives_places && !t.is_loose)
        ga_state_of(e, node)->structure.of_cells =
            (ga_structure){GA_COUNTS, GA_ACROSS, (double)t.straying};
    ga_table_free(&t.edges);
    free(t.replicas);
    free(t.bins);
    return status;
}
