/* Running sums, minima and maxima. A sum is allowed the errors of adding in order, and those of a
 * tree, which has other partial sums for each cell. */
#include "reference/elementwise.h"
#include "reference/sums.h"

/* The deviation of a tree's error, in roundings of the largest total so far. A cell is the end of
 * up to log2(n) additions, whose terms may be twice that total. */
#define TREE_ROUNDINGS 3
/* Terms that round one way may do so a little more in another order. */
#define DRIFT_MARGIN 1.25
enum { TREE_SEED = 4 << 20, DRIFT_SEED = 5 << 20 };

typedef struct running {
    ga_bounded total;    /* its error is the sum of the terms' */
    long double squares; /* of the totals that were rounded */
    long double largest; /* magnitude of a total */
    double replayed[2];  /* the total that adding in order gives */
    /* How far that has strayed. Like terms round one way within a binade, and perhaps the other way
     * in the next. A sum that starts later lacks what cancels so, hence each binade of `largest`
     * adds its own. */
    long double drift, drift_before, binade_end;
    ga_bounded off_before;
    int64_t terms;
    bool has_fractions;
    ga_replicas inherited, own;
} running;

static bool is_whole(long double x)
{
    return fabsl(x) < 0x1p62 && x == (long double)(int64_t)x;
}

/* Returns whether the new total may have been rounded. */
static bool add_term(running *r, ga_dtype dtype, ga_bounded term)
{
    r->total =
        (ga_bounded){r->total.re + term.re, r->total.im + term.im, r->total.error + term.error};
    for (int part = 0; part < (ga_dtype_is_complex(dtype) ? 2 : 1); part++) {
        const double x = (double)(part ? term.im : term.re);
        r->replayed[part] = ga_computes_in_single(dtype)
                                ? ga_round_to_24_bits(r->replayed[part] + ga_round_to_24_bits(x))
                                : r->replayed[part] + x;
    }
    const long double size = ga_magnitude(r->total);
    const ga_bounded off = {r->replayed[0] - r->total.re, r->replayed[1] - r->total.im, 0};
    const long double drift =
        r->drift_before +
        ga_magnitude((ga_bounded){off.re - r->off_before.re, off.im - r->off_before.im, 0});
    const bool counts = term.re != 0 || term.im != 0 || term.error > 0;
    r->largest = size > r->largest ? size : r->largest;
    r->drift = drift > r->drift && isfinite(drift) ? drift : r->drift;
    if (size > r->binade_end && isfinite(size)) {
        r->binade_end = ldexpl(2, ilogbl(size));
        r->drift_before = r->drift;
        r->off_before = off;
    }
    r->terms += counts;
    r->has_fractions =
        r->has_fractions || term.error > 0 || !is_whole(term.re) || !is_whole(term.im);
    const bool rounds =
        r->terms > 1 && (r->has_fractions || 2 * r->largest * ga_dtype_roundoff(dtype) > 1);
    r->squares += rounds && counts ? size * size : 0;
    return rounds;
}

static void add(const ga_evaluation *e, const ga_node *node, running *r, ga_bounded term,
                const ga_replicas *replicas, ga_seed seed, const ga_table *out)
{
    const long double before = r->squares;
    const double rounding = GA_ROUNDING_NOISE * ga_dtype_roundoff(node->shape.dtype) *
                            add_term(r, node->shape.dtype, term) * ga_leniency(e);
    const int64_t index = (int64_t)seed.cell;
    ga_bounded cell = {r->total.re, r->total.im, isinf(r->total.error) ? INFINITY : 0};
    if (!ga_is_finite(cell) || isinf(cell.error)) {
        ga_table_set(out, index, cell);
        if (out->replicas)
            ga_table_set_replicas(out, index, &(ga_replicas){.spread = cell.error});
        return;
    }
    if (replicas) {
        ga_replicas_add(&r->inherited, 1, 0, replicas);
        ga_replicas_normalise(&r->inherited, &e->lanes);
    }
    const long double tree = TREE_ROUNDINGS * r->largest;
    long double noise = rounding * sqrtl(r->squares + tree * tree);
    cell.error = rounding > 0 ? DRIFT_MARGIN * r->drift : 0;
    if (r->terms > 1 && ga_may_overflow(e, node, 2 * r->largest))
        cell.error = INFINITY; /* whether a partial sum overflows depends on the order */
    ga_table_set(out, index, ga_conclude(e, node, cell, &noise, r->inherited.spread));
    if (!out->replicas)
        return;
    /* Later cells keep the roundings of a running sum, but not those of a tree. */
    const uint64_t line = seed.group;
    seed.group = seed.cell;
    ga_replicas_add_noise(&r->own, &e->lanes, seed, rounding * sqrtl(r->squares - before));
    ga_replicas all = r->inherited;
    ga_replicas_add(&all, 1, 0, &r->own);
    ga_replicas_add_noise(&all, &e->lanes, (ga_seed){TREE_SEED + seed.step, seed.cell, seed.cell},
                          rounding * tree);
    ga_replicas_add_noise(&all, &e->lanes, (ga_seed){DRIFT_SEED + seed.step, line, 0},
                          isinf(cell.error) ? INFINITY : cell.error / 4);
    ga_table_set_replicas(out, index, &all);
}

static void pick(const ga_evaluation *e, const ga_node *node, running *r, ga_bounded cell,
                 const ga_replicas *replicas, ga_seed seed, const ga_table *out)
{
    ga_effect effect;
    r->total =
        ga_extreme(r->total, cell, false, node->statistic.reduction == GA_REDUCE_MAX, &effect);
    if (replicas && effect.slopes[1] != 0)
        r->inherited = *replicas;
    seed.group = seed.cell;
    ga_replicas_add_noise(&r->inherited, &e->lanes, seed,
                          isinf(r->total.error) ? INFINITY : effect.noise);
    ga_table_set(out, (int64_t)seed.cell, r->total);
    if (out->replicas)
        ga_table_set_replicas(out, (int64_t)seed.cell, &r->inherited);
}

ga_status ga_reference_scan(const ga_evaluation *e, const ga_node *node, ga_table *out)
{
    const ga_shape shape = node->shape;
    const int64_t length = node->axes == GA_DOWN ? shape.rows : shape.cols;
    const bool adds = node->statistic.reduction == GA_REDUCE_SUM;
    const bool inherits = ga_passes_on_error(e, node->args[0]);
    GA_TRY(ga_table_create(shape, GA_WITH_LOW | GA_WITH_ERRORS | GA_WITH_RANGE,
                           ga_state_of(e, node)->gives_replicas ? e->lanes.count : 0, out,
                           e->error));
    double slack = 0;
#pragma omp parallel for schedule(static)                                                          \
    reduction(max                                                                                  \
              : slack) if (ga_table_cells(out) > GA_FEW_CELLS)
    for (int64_t which = 0; which < ga_table_cells(out) / length; which++) {
        running r = {.total = {adds ? -0.0L : NAN, 0, 0}};
        ga_replicas_clear(&r.inherited, ga_dtype_is_complex(shape.dtype));
        r.own = r.inherited;
        for (int64_t first = 0; first < length;) {
            ga_bounded cells[GA_LINE_CELLS];
            ga_replicas replicas[GA_LINE_CELLS];
            const ga_line line = ga_reduced_line(node->axes, shape.cols, which, first, length);
            ga_evaluate_line(e, node->args[0], line, cells, inherits ? replicas : NULL);
            for (int i = 0; i < line.count; i++) {
                const ga_seed seed = {ga_id_of(e, node), ga_line_index(line, shape.cols, i), which};
                slack = cells[i].error > slack ? (double)cells[i].error : slack;
                (adds ? add : pick)(e, node, &r, cells[i], inherits ? &replicas[i] : NULL, seed,
                                    out);
            }
            first += line.count;
        }
    }
    if (adds)
        ga_state_of(e, node)->structure.of_cells =
            (ga_structure){GA_RUNNING_SUMS, node->axes, slack};
    return GA_OK;
}
