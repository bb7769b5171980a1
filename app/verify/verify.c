#include "verify/verify.h"

#include "core/dtype.h"
#include "core/error.h"
#include "core/matrix.h"
#include "platform/threads.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { PIECE_CELLS = 1 << 16 };
/* One side is closer when its summed error is smaller by this factor. */
#define CLEARLY_CLOSER 1.05

/* One side's error in one cell. */
typedef struct lapse {
    int64_t index;
    int side;
    double error, share; /* `share` is of the cell's allowance */
} lapse;

typedef struct tally {
    int64_t differing, vague, wrong[2];
    double max_difference, max_error[2], summed_share[2];
    lapse worst;
} tally;

typedef struct survey {
    const ga_comparison *comparison;
    const ga_matrix *remainder;
    const ga_observer *observer;
    tally *tallies; /* one per piece, so that the totals do not depend on the threads */
    int64_t pieces;
} survey;

static bool is_finite(ga_scalar value)
{
    return isfinite(value.re) && isfinite(value.im);
}

static bool same_number(double a, double b)
{
    return a == b || (isnan(a) && isnan(b));
}

/* Libraries disagree on the parts of a complex infinity, so any two of those count as equal. */
static double distance(ga_scalar x, ga_scalar y, ga_scalar y_remainder, bool is_complex)
{
    if (is_finite(x) && is_finite(y)) {
        const double re = x.re - y.re - y_remainder.re;
        return is_complex ? hypot(re, x.im - y.im - y_remainder.im) : fabs(re);
    }
    const bool agree = is_complex ? !is_finite(x) && !is_finite(y) : same_number(x.re, y.re);
    return agree ? 0 : INFINITY;
}

/* The bits of a NaN mean nothing and differ between processors. */
static bool same_bits(ga_scalar x, ga_scalar y)
{
    return same_number(x.re, y.re) && same_number(x.im, y.im) &&
           (isnan(x.re) || !signbit(x.re) == !signbit(y.re)) &&
           (isnan(x.im) || !signbit(x.im) == !signbit(y.im));
}

static ga_scalar cell(const ga_matrix *matrix, int64_t index)
{
    return matrix ? ga_cell_load(matrix->cells, matrix->dtype, index) : (ga_scalar){0, 0};
}

/* Where nothing is allowed, as in int32, every share is infinite and the error decides. */
static void keep_worse(lapse *worst, lapse other)
{
    if (other.share > worst->share || (other.share == worst->share && other.error > worst->error))
        *worst = other;
}

static void judge_cell(const survey *s, int64_t index, tally *t)
{
    const ga_comparison *c = s->comparison;
    const bool is_complex = ga_dtype_is_complex(c->reference->dtype);
    const ga_scalar exact = cell(c->reference, index);
    const ga_scalar remainder = cell(s->remainder, index);
    const double allowed = cell(c->allowed, index).re;
    const ga_scalar values[2] = {cell(c->runs[0]->result, index), cell(c->runs[1]->result, index)};
    if (!same_bits(values[0], values[1])) {
        t->differing++;
        t->max_difference =
            fmax(t->max_difference, distance(values[0], values[1], (ga_scalar){0, 0}, is_complex));
    }
    for (int side = 0; side < 2; side++) {
        const double error = distance(values[side], exact, remainder, is_complex);
        if (error == 0)
            continue;
        t->max_error[side] = fmax(t->max_error[side], error);
        t->vague += isinf(allowed) != 0;
        t->wrong[side] += !(error <= allowed);
        const double share = isinf(allowed) ? 0 : error / allowed;
        t->summed_share[side] += share;
        keep_worse(&t->worst, (lapse){index, side, error, share});
    }
}

static void judge_piece(void *context, int64_t piece)
{
    const survey *s = context;
    const ga_matrix *reference = s->comparison->reference;
    const int64_t end = ga_min((piece + 1) * PIECE_CELLS, reference->rows * reference->cols);
    tally t = {0};
    for (int64_t i = piece * PIECE_CELLS; i < end; i++)
        judge_cell(s, i, &t);
    s->tallies[piece] = t;
}

static bool report(void *context, int64_t started)
{
    const survey *s = context;
    return ga_progress(s->observer, "Comparing", (double)started / (double)s->pieces);
}

static void merge(tally *total, const tally *part)
{
    total->differing += part->differing;
    total->vague += part->vague;
    total->max_difference = fmax(total->max_difference, part->max_difference);
    keep_worse(&total->worst, part->worst);
    for (int side = 0; side < 2; side++) {
        total->wrong[side] += part->wrong[side];
        total->max_error[side] = fmax(total->max_error[side], part->max_error[side]);
        total->summed_share[side] += part->summed_share[side];
    }
}

static void conclude(ga_comparison *c, const tally *total)
{
    if (total->wrong[0] > 0 || total->wrong[1] > 0)
        c->verdict = GA_WRONG;
    else if (total->vague > 0)
        c->verdict = GA_UNDECIDED;
    else
        c->verdict = total->differing == 0 ? GA_IDENTICAL : GA_ROUNDING;
    c->worst_row = total->worst.index / c->reference->cols;
    c->worst_col = total->worst.index % c->reference->cols;
    c->differing_cells = total->differing;
    c->max_difference = total->max_difference;
    c->closer = -1;
    for (int side = 0; side < 2; side++) {
        c->wrong_cells[side] = total->wrong[side];
        c->max_error[side] = total->max_error[side];
        if (total->summed_share[side] * CLEARLY_CLOSER < total->summed_share[1 - side])
            c->closer = side;
    }
    ga_describe_verdict(c, total->worst.side);
    ga_describe_speed(c);
}

ga_status ga_verify(ga_comparison *comparison, const ga_matrix *remainder,
                    const ga_observer *observer, ga_error *error)
{
    const ga_matrix *reference = comparison->reference;
    survey s = {comparison, remainder, observer, NULL,
                ga_ceil_div(reference->rows * reference->cols, PIECE_CELLS)};
    s.tallies = calloc((size_t)s.pieces, sizeof *s.tallies);
    if (!s.tallies)
        return ga_fail_memory(error, (size_t)s.pieces * sizeof *s.tallies);
    const bool is_complete = ga_parallel_for(s.pieces, judge_piece, report, &s);
    tally total = {0};
    for (int64_t piece = 0; piece < s.pieces; piece++)
        merge(&total, &s.tallies[piece]);
    free(s.tallies);
    if (!is_complete)
        return ga_fail_cancelled(error);
    conclude(comparison, &total);
    return GA_OK;
}

const char *ga_verdict_name(ga_verdict verdict)
{
    static const char *const names[] = {"identical", "rounding", "imprecise", "wrong", "undecided"};
    return (size_t)verdict < GA_COUNT(names) ? names[verdict] : "unknown";
}
