/* The reductions that add or pick. */
#include "expr/variances.h"
#include "reference/halves.h"

enum { PARTS = 64 }; /* into which a single long reduction is cut, to use the threads */
/* A running mean is excused no more than this, so that no result in half precision passes for it.
 */
enum { MOST_MEAN_ROUNDINGS = 256 };

typedef struct reducer {
    const ga_evaluation *e;
    const ga_node *node;
    ga_shape from;
    int64_t count; /* of the cells that each output takes */
    bool picks, is_norm, is_complex, inherits;
} reducer;

/* Of some cells. The terms of a norm are the cells' squares. */
typedef struct partial {
    ga_bounded value; /* of a sum, `error` adds up the cells'; of a norm, their squares */
    long double squares;
    __int128 whole; /* the sum of int64 cells, which long double would round */
    double terms;
    bool has_fractions;
    int64_t picked;    /* which cell a minimum or maximum is */
    long double doubt; /* the deviation that near ties with it add */
    ga_replicas replicas;
} partial;

static void clear(const reducer *r, partial *t)
{
    *t = (partial){.value = {r->picks ? NAN : 0, 0, 0}};
    ga_replicas_clear(&t->replicas, r->is_complex && !r->is_norm);
}

static ga_line line_at(const reducer *r, int64_t output, int64_t first, int64_t end)
{
    return ga_reduced_line(r->node->axes, r->from.cols, output, first, end);
}

static void pick(const reducer *r, partial *t, ga_bounded cell, int64_t which, long double doubt)
{
    ga_effect effect;
    t->value =
        ga_extreme(t->value, cell, r->is_complex, r->node->reduce.kind == GA_REDUCE_MAX, &effect);
    if (effect.slopes[1] != 0) {
        t->picked = which;
        t->doubt = doubt;
    }
    t->doubt = effect.noise > t->doubt ? effect.noise : t->doubt;
}

static ga_bounded term_of(const reducer *r, ga_bounded cell)
{
    if (!r->is_norm)
        return cell;
    return (ga_bounded){cell.re * cell.re + cell.im * cell.im, 0, cell.error * cell.error};
}

static bool is_whole(long double x)
{
    return fabsl(x) < 0x1p62 && (double)x == rint((double)x) && (double)x == x;
}

static void add_cells(const reducer *r, partial *t, const ga_bounded *cells, int count)
{
    ga_bounded sum = {0, 0, 0};
    long double squares = 0;
    int terms = 0;
    for (int i = 0; i < count; i++) {
        const ga_bounded term = term_of(r, cells[i]);
        const long double square = term.re * term.re + term.im * term.im;
        sum = (ga_bounded){sum.re + term.re, sum.im + term.im, sum.error + term.error};
        squares += square;
        terms += square + term.error != 0;
    }
    for (int i = 0; i < count && !t->has_fractions; i++)
        t->has_fractions = !is_whole(cells[i].re) || !is_whole(cells[i].im);
    t->value = (ga_bounded){t->value.re + sum.re, t->value.im + sum.im, t->value.error + sum.error};
    for (int i = 0; i < count && r->from.dtype == GA_INT64; i++)
        t->whole += (int64_t)cells[i].re;
    t->squares += squares;
    t->terms += terms;
}

static void gather(const reducer *r, int64_t output, int64_t first, int64_t end, partial *t)
{
    const bool wants_replicas = r->inherits && !r->picks;
    clear(r, t);
    while (first < end) {
        ga_bounded cells[GA_LINE_CELLS];
        ga_replicas replicas[GA_LINE_CELLS];
        const ga_line line = line_at(r, output, first, end);
        ga_evaluate_line(r->e, r->node->args[0], line, cells, wants_replicas ? replicas : NULL);
        for (int i = 0; r->picks && i < line.count; i++)
            pick(r, t, cells[i], first + i, 0);
        if (!r->picks)
            add_cells(r, t, cells, line.count);
        if (wants_replicas) /* those of a norm are of half its square */
            ga_replicas_add_all(&t->replicas, replicas, r->is_norm ? cells : NULL, line.count);
        first += line.count;
    }
}

static void merge(const reducer *r, partial *t, const partial *next)
{
    if (r->picks) {
        pick(r, t, next->value, next->picked, next->doubt);
        return;
    }
    t->value.re += next->value.re;
    t->value.im += next->value.im;
    t->value.error += next->value.error;
    t->squares += next->squares;
    t->terms += next->terms;
    t->whole += next->whole;
    t->has_fractions |= next->has_fractions;
    ga_replicas_add(&t->replicas, 1, 0, &next->replicas);
}

static inline void add_rounded(bool is_single, long double exact, double *sum, long double *lost)
{
    const double term = is_single ? ga_round_to_24_bits((double)exact) : (double)exact;
    const double before = *sum;
    *sum = is_single ? ga_round_to_24_bits(before + term) : before + term;
    *lost += ((long double)before - *sum) + term;
}

/* The sum of the terms times `factor`, as adding them in order gives it. Its error is the deviation
 * that this shows. */
static ga_bounded replay(const reducer *r, int64_t output, double factor)
{
    const bool is_single = ga_computes_in_single(r->node->shape.dtype);
    const int64_t stretch = ga_max(ga_ceil_div(r->count, GA_REPLAY_STRETCHES), GA_REPLAY_STRETCHES);
    double sums[2] = {0, 0};
    long double squares = 0;
    for (int64_t first = 0; first < r->count;) {
        long double lost[2] = {0, 0};
        for (const int64_t end = ga_min(first + stretch, r->count); first < end;) {
            ga_bounded cells[GA_LINE_CELLS];
            const ga_line line = line_at(r, output, first, end);
            ga_evaluate_line(r->e, r->node->args[0], line, cells, NULL);
            for (int i = 0; i < line.count; i++) {
                const ga_bounded term = term_of(r, cells[i]);
                add_rounded(is_single, factor * term.re, &sums[0], &lost[0]);
                if (r->is_complex)
                    add_rounded(is_single, factor * term.im, &sums[1], &lost[1]);
            }
            first += line.count;
        }
        squares += lost[0] * lost[0] + lost[1] * lost[1];
    }
    return (ga_bounded){sums[0], sums[1], sqrtl(squares)};
}

static double replay_in_half(const reducer *r, int64_t output)
{
    double total = 0;
    double run = 0;
    for (int64_t first = 0; first < r->count;) {
        ga_bounded cells[GA_LINE_CELLS];
        const ga_line line = line_at(r, output, first, r->count);
        ga_evaluate_line(r->e, r->node->args[0], line, cells, NULL);
        for (int i = 0; i < line.count; i++) {
            run += (double)term_of(r, cells[i]).re;
            if (++first % ga_max(r->e->model->run, 1) != 0 && first < r->count)
                continue;
            total = ga_add_in_half(r->e, r->node, total, run);
            run = 0;
        }
    }
    return total;
}

/* The deviation that the additions bring. The model may also replace the sum. */
static long double noise_of(const reducer *r, int64_t output, partial *t)
{
    /* A norm or a mean may scale its terms first, and then they round otherwise. */
    const bool may_scale = r->is_norm || r->node->reduce.divisor > 1;
    const long double length = sqrtl(t->squares);
    const bool is_in_half = ga_sums_in_half(r->e, r->node);
    if (length == 0 || (t->terms <= 1 && !r->is_norm) ||
        (!t->has_fractions && t->value.error == 0 && !may_scale && !is_in_half &&
         ga_holds_whole_sum(r->node, t->terms, (double)length)))
        return 0;
    ga_sum sum = {t->terms, (double)(ga_magnitude(t->value) / length), 0};
    if (is_in_half && ga_assumes(r->e, GA_IN_ORDER))
        t->value.re = replay_in_half(r, output);
    const ga_bounded replayed = ga_is_replayed(r->e, r->node) && !is_in_half
                                    ? replay(r, output, 1)
                                    : (ga_bounded){NAN, 0, 0};
    if (ga_is_finite(replayed) && length > 0x1p-900) {
        sum.replayed = (double)(replayed.error / length);
        if (ga_assumes(r->e, GA_IN_ORDER))
            t->value = (ga_bounded){replayed.re, replayed.im, t->value.error};
        else if (may_scale)
            sum.replayed =
                fmax(sum.replayed, (double)(replay(r, output, M_LN2).error / M_LN2 / length));
    }
    return length * ga_sum_noise(r->e, r->node, sum);
}

/* Welford's method, as in PyTorch, takes each cell from the mean so far. After k cells that has the
 * error of √(k/3) roundings, and unlike the error of one mean for all, those do not cancel. */
static long double running_mean_noise(const reducer *r, int64_t output, const partial *t)
{
    const ga_evaluation *e = r->e;
    const int32_t id = ga_assumes(e, GA_THOROUGH) ? ga_mean_taken_off(e->graph, r->node) : -1;
    if (id < 0)
        return 0;
    const int64_t cols = r->node->shape.cols;
    const ga_bounded mean = ga_evaluate_cell(e, id, output / cols, output % cols, NULL);
    const double u = ga_dtype_roundoff(r->node->shape.dtype);
    const long double sum = ga_magnitude(t->value);
    const long double noise = 2 * GA_ROUNDING_NOISE * u * ga_magnitude(mean) *
                              sqrtl(sum * ((long double)r->count / 6 + 1));
    /* Nor may dividing by the wrong count pass for it. */
    const double most = fmin(MOST_MEAN_ROUNDINGS * u, 0.1 / (double)r->count);
    return ga_assumes(e, GA_LENIENT) ? noise : fminl(noise, most * sum);
}

static ga_bounded conclude_sum(const reducer *r, partial *t, long double *noise)
{
    const long double divisor = r->node->reduce.divisor;
    ga_bounded cell = {t->value.re / divisor, t->value.im / divisor, 0};
    *noise /= divisor;
    t->replicas.spread /= divisor;
    /* A mean may multiply by 1/n. One of integers is exact before that. */
    const long double rounding = ga_dtype_roundoff(r->node->shape.dtype) * ga_magnitude(cell);
    *noise += divisor > 1 ? GA_ROUNDING_NOISE * rounding : 0;
    if (r->from.dtype == GA_INT64 && t->squares > 0x1p106L) /* its terms may be rounded first */
        *noise += GA_ROUNDING_NOISE * ga_dtype_roundoff(r->node->shape.dtype) * sqrtl(t->squares) /
                  divisor;
    if (t->terms > 1 && ga_may_overflow(r->e, r->node, sqrtl(t->terms * t->squares)))
        cell.error = INFINITY; /* whether a partial sum overflows depends on the order */
    return cell;
}

/* The errors' own squares lengthen a norm, which no replica shows. */
static ga_bounded conclude_norm(const reducer *r, partial *t, long double *noise)
{
    const long double norm = sqrtl(t->value.re);
    const long double curve = t->value.error / (sqrtl(t->value.re + t->value.error) + norm);
    const long double rounding = ga_dtype_roundoff(r->node->shape.dtype) * norm;
    *noise = (norm > 0 ? *noise / (2 * norm) + rounding : 0) + (curve > 0 ? curve / 16 : 0);
    t->replicas.spread = norm > 0 ? t->replicas.spread / norm : 0;
    return (ga_bounded){norm, 0, 0};
}

static void conclude(const reducer *r, int64_t output, partial *t, const ga_table *out)
{
    const ga_evaluation *e = r->e;
    if (r->from.dtype == GA_INT64 && !r->picks)
        t->value.re = (long double)t->whole;
    ga_bounded cell = t->value;
    long double noise = t->doubt;
    if (r->picks && out->replicas) {
        const ga_line line = line_at(r, output, t->picked, t->picked + 1);
        ga_evaluate_cell(e, r->node->args[0], line.row, line.col, &t->replicas);
    } else if (!r->picks && (!ga_is_finite(cell) || isinf(cell.error))) {
        cell.re = r->is_norm ? sqrtl(cell.re) : cell.re / r->node->reduce.divisor;
        cell.error = isinf(cell.error) ? INFINITY : 0;
    } else if (!r->picks) {
        noise = noise_of(r, output, t) + running_mean_noise(r, output, t);
        cell = r->is_norm ? conclude_norm(r, t, &noise) : conclude_sum(r, t, &noise);
        ga_replicas_normalise(&t->replicas, &e->lanes);
        cell = ga_conclude(e, r->node, cell, &noise, t->replicas.spread);
    }
    ga_table_set(out, output, cell);
    if (!out->replicas)
        return;
    const ga_seed seed = {ga_id_of(e, r->node), output, ga_group_of(cell)};
    ga_replicas_add_noise(&t->replicas, &e->lanes, seed, noise);
    ga_table_set_replicas(out, output, &t->replicas);
}

ga_status ga_reference_reduce(const ga_evaluation *e, const ga_node *node, ga_table *out)
{
    const ga_shape from = e->graph->nodes[node->args[0]].shape;
    const bool is_large = from.rows * from.cols > GA_FEW_CELLS;
    const int64_t outputs = node->shape.rows * node->shape.cols;
    const bool picks = ga_node_reduces(node, GA_PICKS);
    const reducer r = {e,
                       node,
                       from,
                       .count = picks ? from.rows * from.cols / outputs : ga_added_terms(e, node),
                       .picks = picks,
                       .is_norm = node->reduce.kind == GA_REDUCE_NORM,
                       .is_complex = ga_dtype_is_complex(from.dtype),
                       .inherits = ga_passes_on_error(e, node->args[0])};
    GA_TRY(ga_table_create(node->shape, GA_WITH_LOW | GA_WITH_ERRORS | GA_WITH_RANGE,
                           ga_state_of(e, node)->gives_replicas ? e->lanes.count : 0, out,
                           e->error));
    if (outputs > 1) {
#pragma omp parallel for schedule(static) if (is_large)
        for (int64_t output = 0; output < outputs; output++) {
            partial t;
            gather(&r, output, 0, r.count, &t);
            conclude(&r, output, &t, out);
        }
        return GA_OK;
    }
    partial parts[PARTS];
#pragma omp parallel for schedule(static) if (is_large)
    for (int i = 0; i < PARTS; i++)
        gather(&r, 0, r.count * i / PARTS, r.count * (i + 1) / PARTS, &parts[i]);
    for (int i = 1; i < PARTS; i++)
        merge(&r, &parts[0], &parts[i]);
    conclude(&r, 0, &parts[0], out);
    return GA_OK;
}
