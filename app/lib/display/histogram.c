/* The histogram of both results' errors. Errors are first counted in steps of √2 over all of
 * float64, which needs no range and so only one pass; the steps in use are then joined into bins.
 */
#include "core/error.h"
#include "display/surface.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    STEPS = 4096,
    STEP_OF_ONE = 2046, /* the step whose lower edge is 1 */
    LEAST_STEPS = 14    /* on the axis: enough for two powers of ten */
};

typedef struct tally {
    int64_t steps[2][STEPS];
    int64_t exact[2], unbounded[2];
    double allowed;
} tally;

typedef struct counting {
    ga_surface errors[2];
    tally *pieces;
} counting;

/* Of a positive, finite value. A step includes its upper edge. */
static inline int step_of(double value)
{
    const uint64_t root_two = UINT64_C(0x6a09e667f3bcd); /* its mantissa */
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    bits--;
    return (int)(2 * (bits >> 52) + ((bits & ((UINT64_C(1) << 52) - 1)) >= root_two));
}

static void count_piece(void *context, int64_t piece, int64_t first, int64_t end)
{
    const counting *work = context;
    tally *sums = &work->pieces[piece];
    double values[GA_BATCH];
    double allowed = 0;
    for (; first < end; first += GA_BATCH) {
        const int count = ga_batch_size(first, end);
        for (int side = 0; side < 2; side++) {
            ga_surface_read(work->errors[side], first, count, values);
            for (int i = 0; i < count; i++) {
                if (!isfinite(values[i]))
                    sums->unbounded[side]++;
                else if (values[i] > 0)
                    sums->steps[side][step_of(values[i])]++;
                else if (values[i] == 0)
                    sums->exact[side]++;
            }
        }
        ga_surface_read_allowed(work->errors[1], first, count, values);
        for (int i = 0; i < count; i++)
            allowed = values[i] > allowed ? values[i] : allowed;
    }
    sums->allowed = allowed;
}

static void add(tally *total, const tally *part)
{
    for (int side = 0; side < 2; side++) {
        for (int step = 0; step < STEPS; step++)
            total->steps[side][step] += part->steps[side][step];
        total->exact[side] += part->exact[side];
        total->unbounded[side] += part->unbounded[side];
    }
    total->allowed = fmax(total->allowed, part->allowed);
}

/* The axis, in steps above 1. */
typedef struct range {
    int first, end, per_bin;
} range;

static double position_of(range axis, double value)
{
    return (2 * log2(value) - axis.first) / (axis.end - axis.first);
}

/* Bins begin at a multiple of their width, so that 1, which is all of an allowance, is an edge. */
static range whole_bins(int first, int end)
{
    const int slack = (int)ga_max(LEAST_STEPS - (end - first) + 1, 0) / 2;
    for (int width = 1;; width++) {
        const range axis = {(int)floor((double)(first - slack) / width) * width,
                            (int)ceil((double)(end + slack) / width) * width, width};
        if (axis.end - axis.first <= GA_MAX_BINS * width)
            return axis;
    }
}

static void add_ticks(ga_histogram *histogram, range axis)
{
    const double decades_per_step = log10(2) / 2;
    const int lowest = (int)fmax(ceil(axis.first * decades_per_step), DBL_MIN_10_EXP);
    const int highest = (int)fmin(floor(axis.end * decades_per_step), DBL_MAX_10_EXP);
    const int stride = (int)ga_max(highest - lowest, 0) / GA_MAX_TICKS + 1;
    for (int decade = lowest; decade <= highest; decade++) {
        if (decade % stride != 0)
            continue;
        histogram->tick_values[histogram->ticks] = pow(10, decade);
        histogram->tick_positions[histogram->ticks++] = position_of(axis, pow(10, decade));
    }
}

static void fill_bins(ga_histogram *histogram, const tally *total)
{
    int first = STEPS;
    int end = 0;
    for (int step = 0; step < STEPS; step++) {
        if (total->steps[0][step] + total->steps[1][step] > 0) {
            first = (int)ga_min(first, step);
            end = step + 1;
        }
    }
    if (first >= end)
        return;
    const bool is_marked = histogram->allowed > 0 && isfinite(histogram->allowed);
    const int marked = is_marked ? step_of(histogram->allowed) : first;
    const int margin = is_marked ? 3 + (end - first) / 16 : 0; /* keeps the mark off the ends */
    const range axis = whole_bins((int)ga_min(first, marked - margin) - STEP_OF_ONE,
                                  (int)ga_max(end, marked + margin) - STEP_OF_ONE);

    histogram->bins = (axis.end - axis.first) / axis.per_bin;
    for (int bin = 0; bin <= histogram->bins; bin++)
        histogram->edges[bin] = exp2((axis.first + bin * axis.per_bin) / 2.0);
    for (int side = 0; side < 2; side++) {
        for (int step = first; step < end; step++)
            histogram->counts[side][(step - STEP_OF_ONE - axis.first) / axis.per_bin] +=
                total->steps[side][step];
    }
    if (is_marked)
        histogram->allowed_position = position_of(axis, histogram->allowed);
    add_ticks(histogram, axis);
}

static ga_histogram histogram_of(const tally *total, ga_measure measure)
{
    ga_histogram histogram = {.allowed = measure == GA_MEASURE_SHARE ? 1 : total->allowed,
                              .allowed_position = NAN};
    fill_bins(&histogram, total);
    for (int side = 0; side < 2; side++) {
        histogram.exact[side] = total->exact[side];
        histogram.unbounded[side] = total->unbounded[side];
        histogram.tallest =
            ga_max(histogram.tallest, ga_max(total->exact[side], total->unbounded[side]));
        for (int bin = 0; bin < histogram.bins; bin++)
            histogram.tallest = ga_max(histogram.tallest, histogram.counts[side][bin]);
    }
    return histogram;
}

ga_status ga_histogram_create(const ga_comparison *comparison, ga_measure measure,
                              const ga_observer *observer, ga_histogram **histogram,
                              ga_error *error)
{
    *histogram = NULL;
    counting work = {.errors = {ga_comparison_surface(comparison, GA_FIRST_ERROR, measure),
                                ga_comparison_surface(comparison, GA_SECOND_ERROR, measure)}};
    GA_TRY(ga_surface_check(work.errors[0], error));
    GA_TRY(ga_surface_check(work.errors[1], error));
    const int64_t cells = ga_surface_cells(work.errors[0]);
    const size_t pieces = (size_t)ga_piece_count(cells);
    work.pieces = calloc(pieces, sizeof *work.pieces);
    ga_histogram *made = malloc(sizeof *made);
    const ga_status status = work.pieces && made
                                 ? ga_for_pieces(cells, ga_piece_size(cells), count_piece, &work,
                                                 "Counting", observer, error)
                                 : ga_fail_memory(error, pieces * sizeof *work.pieces);
    if (status == GA_OK) {
        for (size_t i = 1; i < pieces; i++)
            add(work.pieces, &work.pieces[i]);
        *made = histogram_of(work.pieces, measure);
        *histogram = made;
    } else {
        free(made);
    }
    free(work.pieces);
    return status;
}

void ga_histogram_free(ga_histogram *histogram)
{
    free(histogram);
}
