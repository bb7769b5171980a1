/* Fourier transforms, and the model of their errors.
 *
 * Each of the log₂n stages rounds every cell, and a transform keeps the energy of such errors. So
 * most of the error is spread evenly, in proportion to the root mean square of the outputs. But the
 * partial sums that make one large output are large themselves. A stage that merges m parts hands
 * their errors to m bins only: those at multiples of n/m from the peak, each with a variance of
 * about (u·peak)²/m. The bin at distance d is reached by m = n / gcd(d, n). */
#include "reference/reference.h"
#include "reference/transform.h"

#include <float.h>
#include <stdlib.h>

/* These three are calibrated by tests/bench/calibration.py, in units of u. */
#define PEAK_NOISE 0.6
#define AWKWARD_LENGTH 1.6 /* one with a large prime factor takes three longer transforms */
#define OTHER_PEAKS 0.75   /* the bound, beside the largest peak, on what lesser ones hand on */

/* Libraries take a larger prime factor by Bluestein's or Rader's method, whose errors may gather
 * in any bin. They come to about u times the peak. */
#define LARGEST_DIRECT_FACTOR 127
#define CHIRP_SPURS 1.5

typedef struct transform {
    const ga_evaluation *e;
    const ga_node *node;
    const ga_table *out;
    int64_t length;
    double even_noise; /* in units of u times the outputs' root mean square */
    bool has_chirp;
    ga_spectrum *spectra;
    int64_t peak_row;    /* of a transform along both axes */
    float *closeness[2]; /* gcd(d, n) / n for each distance d, down and across */
} transform;

static void find_closeness(float *closeness, int64_t n)
{
    for (int64_t divisor = 1; divisor <= n; divisor++)
        for (int64_t d = 0; n % divisor == 0 && d < n; d += divisor)
            closeness[d] = (float)((double)divisor / (double)n);
}

static bool has_prime_above(int64_t n, int64_t largest)
{
    for (int64_t factor = 2; factor <= largest; factor++)
        while (n % factor == 0)
            n /= factor;
    return n > 1;
}

/* To the peak itself for `mirror` = 1. A real input has another at the opposite frequency. */
static inline double closeness_to(const float *closeness, int64_t n, int64_t bin, int64_t peak,
                                  int mirror)
{
    const int64_t distance = bin - mirror * peak;
    return closeness[distance < 0 ? distance + n : distance >= n ? distance - n : distance];
}

static double peak_share(const transform *t, const ga_spectrum *s, int64_t row, int64_t col)
{
    const int axes = t->node->axes;
    double sum = 0;
    for (int mirror = -1; mirror <= 1; mirror += 2) {
        const int64_t peak_row = axes == GA_BOTH ? t->peak_row : s->peak_at;
        sum +=
            (axes & GA_DOWN ? closeness_to(t->closeness[0], t->out->rows, row, peak_row, mirror)
                            : 1) *
            (axes & GA_ACROSS ? closeness_to(t->closeness[1], t->out->cols, col, s->peak_at, mirror)
                              : 1);
    }
    return sum;
}

/* What all cells of one transform have in common. Squares are relative to the peak's. */
typedef struct level {
    const ga_spectrum *spectrum;
    double peak, unit, bound, floor, even_square, over_peak;
} level;

/* A library may transform two real lines as one complex line, as cuFFT does at odd lengths. Each
 * then has the errors of the other too. Returns the larger neighbour's root mean square. */
static double neighbour_of(const transform *t, const ga_spectrum *s)
{
    const int64_t count = ga_table_cells(t->out) / t->length;
    const long double before = s > t->spectra ? s[-1].squares : 0;
    const long double after = s + 1 < t->spectra + count ? s[1].squares : 0;
    return ga_assumes(t->e, GA_LENIENT) ? (double)sqrtl(fmaxl(before, after) / t->length) : 0;
}

static level level_of(const transform *t, const ga_spectrum *s)
{
    const ga_dtype dtype = t->node->shape.dtype;
    const long double length = t->length;
    const long double gain = t->node->inverse ? 1 / sqrtl(length) : sqrtl(length);
    level l = {.spectrum = s, .peak = (double)sqrtl(s->peak_square)};
    l.unit = ga_dtype_roundoff(dtype) * l.peak *
             (ga_assumes(t->e, GA_LENIENT)    ? 2 * GA_LENIENCY
              : ga_assumes(t->e, GA_THOROUGH) ? M_SQRT2
                                              : 1);
    l.over_peak = l.peak > DBL_MIN ? 1 / l.peak : 0;
    l.even_square =
        l.peak > 0 ? t->even_noise * t->even_noise * (double)(s->squares / length / s->peak_square)
                   : 0;
    const double rest = l.peak > 0 ? (double)sqrtl(fmaxl(s->squares / s->peak_square - 1, 0)) : 0;
    const double spurs = t->has_chirp ? CHIRP_SPURS : OTHER_PEAKS * fmin(rest, 1);
    l.bound = ga_assumes(t->e, GA_THOROUGH) ? spurs * l.unit : 0;
    /* The inverse of a symmetric spectrum may divide its inputs first, and they may underflow. */
    const bool divides_first =
        t->node->inverse && t->e->graph->nodes[t->node->args[0]].symmetric_axes == t->node->axes;
    const long double underflows = t->even_noise * gain + 1 + (divides_first ? sqrtl(length) : 0);
    l.floor = l.peak > 0 ? (double)underflows * ga_underflow_of(t->e, dtype) : 0;
    l.floor = l.floor > 0x1p-30 * l.unit ? l.floor : 0; /* subnormal numbers are slow */
    l.floor += t->even_noise * ga_dtype_roundoff(dtype) * neighbour_of(t, s);
    /* An inverse transform may scale its sums last. No input exceeds gain · √squares. */
    const long double largest_sum = 4 * sqrtl(s->squares) * (t->node->inverse ? length : 1);
    if (!(sqrtl(s->squares) < DBL_MAX / 4) || ga_may_overflow(t->e, t->node, largest_sum))
        l.bound = INFINITY;
    return l;
}

static void conclude_line(const void *context, ga_line line, int64_t first, int64_t step)
{
    const transform *t = context;
    const int axes = t->node->axes;
    level l = {0};
    for (int64_t i = 0, index = first; i < line.count; i++, index += step) {
        const int64_t row = line.row + i * line.row_step;
        const int64_t col = line.col + i * line.col_step;
        const ga_spectrum *s = &t->spectra[axes == GA_DOWN ? col : axes == GA_ACROSS ? row : 0];
        if (i == 0 || s != l.spectrum)
            l = level_of(t, s);
        const double re = t->out->planes[GA_RE][index] * l.over_peak;
        const double im = t->out->planes[GA_IM][index] * l.over_peak;
        const double square = l.even_square + re * re + im * im +
                              PEAK_NOISE * PEAK_NOISE * peak_share(t, s, row, col);
        if (isfinite(square))
            ga_conclude_cell(t->e, t->node, t->out, index, l.bound,
                             l.unit * sqrt(square) + l.floor);
        else
            t->out->planes[GA_ERROR][index] = INFINITY;
    }
}

/* A transform along both axes is one, whose last pass has left a spectrum for each row. */
static void merge_rows(transform *t)
{
    ga_spectrum *all = &t->spectra[0];
    for (int64_t row = 1; row < t->out->rows; row++) {
        const ga_spectrum own = t->spectra[row];
        all->squares += own.squares;
        if (own.peak_square > all->peak_square) {
            *all = (ga_spectrum){all->squares, own.peak_square, own.peak_at};
            t->peak_row = row;
        }
    }
}

static ga_status compute(transform *t, ga_table *out)
{
    const ga_evaluation *e = t->e;
    const ga_node *node = t->node;
    const bool is_mistaken = ga_assumes(e, GA_OTHER_SIGN) && ga_model_covers(e->model, node);
    const int sign = node->inverse != is_mistaken ? 1 : -1;
    GA_TRY(ga_result_table(e, node, ga_passes_on_error(e, node->args[0]), out));
    ga_table values = *out;
    values.planes[GA_ERROR] = NULL; /* the replicas carry what it inherits */
    ga_fill_table(e, node->args[0], &values);
    bool has_awkward_length = false;
    for (int axis = GA_DOWN; axis <= GA_ACROSS; axis++) {
        const int64_t n = axis == GA_DOWN ? out->rows : out->cols;
        if (!(node->axes & axis))
            continue;
        GA_TRY(ga_transform_values(out, axis, sign, node->inverse ? 1.0L / n : 1, t->spectra,
                                   e->error));
        find_closeness(t->closeness[axis == GA_ACROSS], n);
        has_awkward_length |= has_prime_above(n, 7);
        t->has_chirp |= has_prime_above(n, LARGEST_DIRECT_FACTOR);
        t->length *= n;
    }
    if (node->axes == GA_BOTH)
        merge_rows(t);
    if (out->replicas)
        GA_TRY(ga_transform_replicas(
            out, node->axes, sign, node->inverse ? 1 / (double)t->length : 1, &e->lanes, e->error));
    t->even_noise = (1 + sqrt(log2((double)t->length))) * (has_awkward_length ? AWKWARD_LENGTH : 1);
    ga_for_each_line(node->shape, conclude_line, t);
    return GA_OK;
}

ga_status ga_reference_fft(const ga_evaluation *e, const ga_node *node, ga_table *out)
{
    const ga_shape shape = node->shape;
    const size_t count = (size_t)ga_max(node->axes & GA_DOWN ? shape.cols : 1,
                                        node->axes & GA_ACROSS ? shape.rows : 1);
    transform t = {e, node, out, .length = 1, .spectra = calloc(count, sizeof(ga_spectrum))};
    t.closeness[0] = calloc((size_t)(shape.rows + shape.cols), sizeof(float));
    t.closeness[1] = t.closeness[0] ? t.closeness[0] + shape.rows : NULL;
    const ga_status status = t.spectra && t.closeness[0]
                                 ? compute(&t, out)
                                 : ga_fail_memory(e->error, count * sizeof(ga_spectrum));
    free(t.spectra);
    free(t.closeness[0]);
    return status;
}
