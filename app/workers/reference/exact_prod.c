/* The product of many cells. Relative errors add up in it, as absolute ones do in a sum. */
#include "reference/reference.h"

#include <stdlib.h>

/* A product beyond 2 to this power, or below its reciprocal, stands for "at least that far". */
enum { FARTHEST = 6000 };
enum { FEW_FACTORS = 1024 };
/* Beyond this share of a factor, its error no longer acts linearly. */
#define SMALL 0x1p-6
/* The mean error, in units of u, of a factor near 1. Calibrated on NumPy in test_hard_verdicts.py.
 */
#define DRIFT 0.1

/* value · 2^exponent */
typedef struct scaled {
    long double complex value;
    int64_t exponent;
} scaled;

typedef struct running_product {
    scaled exact;
    scaled upper;  /* of the magnitudes, each with its allowance added */
    scaled rising; /* of the magnitudes above 1: the most that any order meets on the way */
    long double lowest, highest; /* magnitudes of the running product, in order */
    double roundings;            /* factors that are no power of two */
    double near_one;             /* those of them within √u of 1, where roundings go one way */
    double repeats;              /* those of them that equal the factor before */
    ga_bounded latest;
    bool has_fractions, has_errors;
    bool is_rough;        /* some factor's error is not small */
    ga_replicas replicas; /* of the relative error */
} running_product;

static void multiply(scaled *s, long double re, long double im)
{
    s->value = im == 0 && cimagl(s->value) == 0 ? creall(s->value) * re : s->value * CMPLXL(re, im);
    const long double size = fabsl(creall(s->value)) + fabsl(cimagl(s->value));
    if ((size > 0x1p-900 && size < 0x1p900) || size == 0 || !isfinite(size))
        return;
    const int shift = ilogbl(size);
    s->value *= ldexpl(1, -shift);
    s->exponent += shift;
}

static ga_bounded unscale(scaled s)
{
    const long double unit = ldexpl(1, (int)ga_max(-FARTHEST, ga_min(s.exponent, FARTHEST)));
    ga_bounded x = {creall(s.value) * unit, cimagl(s.value) * unit, 0};
    x.error = llabs(s.exponent) > FARTHEST && ga_is_finite(x) ? 0.999L * ga_magnitude(x) : 0;
    return x;
}

static void take(running_product *p, double u, ga_bounded cell, const ga_replicas *replicas)
{
    const long double size = ga_magnitude(cell);
    multiply(&p->exact, cell.re, cell.im);
    multiply(&p->upper, size + cell.error, 0);
    multiply(&p->rising, size > 1 && isfinite(size) ? size : 1, 0);
    const bool rounds =
        cell.error > 0 || (cell.re != 0 && cell.im != 0) || frexp((double)size, &(int){0}) != 0.5;
    p->roundings += rounds;
    p->repeats += rounds && cell.re == p->latest.re && cell.im == p->latest.im;
    p->latest = cell;
    const long double running = fabsl(creall(p->exact.value)) + fabsl(cimagl(p->exact.value));
    const long double so_far = p->exact.exponent == 0 ? running : ga_magnitude(unscale(p->exact));
    p->lowest = fminl(p->lowest, so_far);
    p->highest = fmaxl(p->highest, so_far);
    p->near_one += size != 1 && (size - 1) * (size - 1) < u;
    p->has_fractions = p->has_fractions || cell.re != rintl(cell.re) || cell.im != rintl(cell.im);
    p->has_errors |= cell.error > 0;
    p->is_rough |= cell.error > SMALL * size || isinf(cell.error);
    if (replicas && cell.error > 0 && !p->is_rough)
        ga_replicas_add(&p->replicas, cell.re / size / size, -cell.im / size / size, replicas);
}

/* Gives the cell its allowance, and turns the replicas into its own. */
static ga_bounded conclude(const ga_evaluation *e, const ga_node *node, running_product *p,
                           long double *noise)
{
    const bool is_complex = ga_dtype_is_complex(node->shape.dtype);
    ga_bounded cell = unscale(p->exact);
    const long double size = ga_magnitude(cell);
    const long double upper = unscale(p->upper).re;
    ga_replicas relative = p->replicas;
    ga_replicas_clear(&p->replicas, is_complex);
    if (!ga_is_finite(cell)) { /* complex libraries each have their own way with infinities */
        cell.error = p->is_rough || (is_complex && !isnan(upper)) ? INFINITY : 0;
        return cell;
    }
    const double u = ga_dtype_roundoff(node->shape.dtype) * (is_complex ? 3 : 1);
    const bool is_whole = !p->has_fractions && !p->has_errors && size * u <= 1;
    const double roundings = is_whole ? 0 : fmax(p->roundings - 1, 0);
    *noise =
        u * (GA_ROUNDING_NOISE * sqrt(roundings) + DRIFT * fmin(p->near_one, roundings)) * size;
    if (ga_assumes(e, GA_LENIENT)) /* a tree of equal factors repeats each rounding */
        *noise = GA_ROUNDING_NOISE * u * roundings * size;
    else if (node->kind == GA_NODE_SCAN) /* and a tree is one of a scan's usual methods */
        cell.error += u * fmin(p->repeats, roundings) * size;
    /* A running product that has become subnormal may stay where it is. */
    if (node->kind == GA_NODE_SCAN && size > 0 && size < ga_least_scale(node->shape.dtype))
        cell.error += fmin(roundings, 1 / sqrt(u)) * ga_underflow_of(e, node->shape.dtype);
    ga_replicas_normalise(&relative, &e->lanes);
    const long double linear = ga_state_of(e, node)->measured_multiple * relative.spread;
    if (p->is_rough || linear > SMALL) {
        cell.error += fabsl(upper - size);
        *noise += fabsl(upper - size) / 16;
    } else {
        cell.error += linear * linear * size;
        ga_replicas_add(&p->replicas, cell.re, cell.im, &relative);
        ga_replicas_normalise(&p->replicas, &e->lanes);
    }
    const long double least = ga_least_scale(node->shape.dtype);
    const bool vanishes =
        p->lowest < least && size > 2 * p->lowest && !ga_dtype_is_integer(node->shape.dtype);
    if (vanishes)
        ga_report_hazard(e, node, GA_MAY_VANISH);
    /* Many factors meet only in their own order, or in a tree that stays close to it. */
    const long double highest = p->roundings < FEW_FACTORS ? unscale(p->rising).re : p->highest;
    if (ga_may_overflow(e, node, vanishes ? INFINITY : highest))
        cell.error = INFINITY;
    return ga_conclude(e, node, cell, noise, p->replicas.spread);
}

static void finish(const ga_evaluation *e, const ga_node *node, running_product p, int64_t index,
                   const ga_table *out)
{
    long double noise = 0;
    const ga_bounded cell = conclude(e, node, &p, &noise);
    ga_table_set(out, index, cell);
    if (!out->replicas)
        return;
    const ga_seed seed = {ga_id_of(e, node), index, ga_group_of(cell)};
    ga_replicas_add_noise(&p.replicas, &e->lanes, seed, noise);
    ga_table_set_replicas(out, index, &p.replicas);
}

/* Of a reduction, or of a scan, which has the product so far for each cell. */
ga_status ga_reference_prod(const ga_evaluation *e, const ga_node *node, ga_table *out)
{
    const ga_shape from = e->graph->nodes[node->args[0]].shape;
    const int64_t lines =
        (node->axes & GA_DOWN ? 1 : from.rows) * (node->axes & GA_ACROSS ? 1 : from.cols);
    const int64_t count = from.rows * from.cols / lines;
    const bool inherits = ga_passes_on_error(e, node->args[0]);
    GA_TRY(ga_table_create(node->shape, GA_WITH_LOW | GA_WITH_ERRORS | GA_WITH_RANGE,
                           ga_state_of(e, node)->gives_replicas ? e->lanes.count : 0, out,
                           e->error));
#pragma omp parallel for schedule(static) if (from.rows * from.cols > GA_FEW_CELLS)
    for (int64_t output = 0; output < lines; output++) {
        running_product p = {.exact = {1, 0}, .upper = {1, 0}, .rising = {1, 0}, .lowest = 1};
        ga_replicas_clear(&p.replicas, ga_dtype_is_complex(from.dtype));
        for (int64_t first = 0; first < count;) {
            ga_bounded cells[GA_LINE_CELLS];
            ga_replicas replicas[GA_LINE_CELLS];
            const ga_line line = ga_reduced_line(node->axes, from.cols, output, first, count);
            ga_evaluate_line(e, node->args[0], line, cells, inherits ? replicas : NULL);
            for (int i = 0; i < line.count; i++) {
                take(&p, ga_dtype_roundoff(from.dtype), cells[i], inherits ? &replicas[i] : NULL);
                if (node->kind == GA_NODE_SCAN)
                    finish(e, node, p, ga_line_index(line, from.cols, i), out);
            }
            first += line.count;
        }
        if (node->kind != GA_NODE_SCAN)
            finish(e, node, p, output, out);
    }
    return GA_OK;
}
