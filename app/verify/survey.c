/* Going through a result's cells. */
#include "core/dtype.h"
#include "core/error.h"
#include "core/matrix.h"
#include "platform/threads.h"
#include "verify/findings.h"

#include <math.h>
#include <stdlib.h>

enum { PIECE_CELLS = 1 << 16 };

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

double ga_gap(ga_scalar x, ga_scalar y, bool is_complex)
{
    return distance(x, y, (ga_scalar){0, 0}, is_complex);
}

int64_t ga_checked_cells(const ga_reference *reference)
{
    return reference->value->rows * reference->value->cols;
}

int64_t ga_result_index(const ga_reference *reference, int64_t index)
{
    const int64_t cols = reference->value->cols;
    return reference->sample.count > 0 ? reference->sample.rows[index / cols] * cols + index % cols
                                       : index;
}

ga_scalar ga_cell_of(const ga_matrix *matrix, int64_t index)
{
    return matrix ? ga_cell_load(matrix->cells, matrix->dtype, index) : (ga_scalar){0, 0};
}

static double error_of(ga_scalar value, const ga_reference *reference, int64_t index)
{
    return distance(value, ga_cell_of(reference->value, index),
                    ga_cell_of(reference->remainder, index),
                    reference->value->dtype == GA_COMPLEX128);
}

static double allowance_of(const ga_reference *reference, int64_t index)
{
    return ((const double *)reference->allowed->cells)[index];
}

bool ga_is_allowed(ga_scalar value, const ga_reference *reference, int64_t index)
{
    return error_of(value, reference, index) <= allowance_of(reference, index);
}

/* Where nothing is allowed, as in int32, every share is infinite and the error decides. */
bool ga_tally_is_worse(const ga_tally *a, const ga_tally *b)
{
    return a->worst_share > b->worst_share ||
           (a->worst_share == b->worst_share && a->worst_error > b->worst_error);
}

static inline void merge(ga_tally *total, const ga_tally *part)
{
    total->beyond += part->beyond;
    total->vague += part->vague;
    total->max_error = part->max_error > total->max_error ? part->max_error : total->max_error;
    total->summed_error += part->summed_error;
    total->summed_share += part->summed_share;
    total->squared_error += part->squared_error;
    total->largest = part->largest > total->largest ? part->largest : total->largest;
    if (ga_tally_is_worse(part, total)) {
        total->worst = part->worst;
        total->worst_error = part->worst_error;
        total->worst_share = part->worst_share;
    }
}

typedef struct survey {
    const ga_matrix *result;
    const ga_reference *reference;
    const ga_observer *observer;
    ga_tally *tallies; /* one per piece, so that the totals do not depend on the threads */
    int64_t pieces;
} survey;

static void survey_piece(void *context, int64_t piece)
{
    const survey *s = context;
    const int64_t end = ga_min((piece + 1) * PIECE_CELLS, ga_checked_cells(s->reference));
    ga_tally tally = {0};
    for (int64_t i = piece * PIECE_CELLS; i < end; i++) {
        const int64_t cell = ga_result_index(s->reference, i);
        const double error = error_of(ga_cell_of(s->result, cell), s->reference, i);
        const ga_scalar exact = ga_cell_of(s->reference->value, i);
        const double size = fabs(exact.re) + fabs(exact.im);
        tally.largest = size > tally.largest ? size : tally.largest;
        if (error == 0)
            continue;
        const double allowed = allowance_of(s->reference, i);
        const bool is_vague = isinf(allowed);
        const double share = is_vague ? 0 : error / allowed;
        merge(&tally, &(ga_tally){!(error <= allowed), is_vague, error, is_vague ? 0 : error, share,
                                  cell, error, share, .squared_error = (long double)error * error});
    }
    s->tallies[piece] = tally;
}

static bool report(void *context, int64_t started)
{
    const survey *s = context;
    return ga_progress(s->observer, "Comparing", (double)started / (double)s->pieces);
}

ga_status ga_survey(const ga_matrix *result, const ga_reference *reference,
                    const ga_observer *observer, ga_tally *tally, ga_error *error)
{
    survey s = {result, reference, observer, NULL,
                ga_ceil_div(ga_checked_cells(reference), PIECE_CELLS)};
    s.tallies = calloc((size_t)s.pieces, sizeof *s.tallies);
    if (!s.tallies)
        return ga_fail_memory(error, (size_t)s.pieces * sizeof *s.tallies);
    const bool is_complete = ga_parallel_for(s.pieces, survey_piece, report, &s);
    *tally = (ga_tally){0};
    for (int64_t piece = 0; piece < s.pieces; piece++)
        merge(tally, &s.tallies[piece]);
    free(s.tallies);
    return is_complete ? GA_OK : ga_fail_cancelled(error);
}

/* The bits of a NaN mean nothing and differ between processors. */
static bool same_bits(ga_scalar x, ga_scalar y)
{
    return same_number(x.re, y.re) && same_number(x.im, y.im) &&
           (isnan(x.re) || !signbit(x.re) == !signbit(y.re)) &&
           (isnan(x.im) || !signbit(x.im) == !signbit(y.im));
}

typedef struct difference {
    const ga_matrix *first, *second;
    atomic_int_fast64_t cells;
    _Atomic double largest;
} difference;

static void difference_piece(void *context, int64_t piece)
{
    difference *d = context;
    const int64_t end = ga_min((piece + 1) * PIECE_CELLS, d->first->rows * d->first->cols);
    const bool is_complex = ga_dtype_is_complex(d->first->dtype);
    int64_t cells = 0;
    double largest = 0;
    for (int64_t i = piece * PIECE_CELLS; i < end; i++) {
        const ga_scalar x = ga_cell_of(d->first, i);
        const ga_scalar y = ga_cell_of(d->second, i);
        if (same_bits(x, y))
            continue;
        const double gap = ga_gap(x, y, is_complex);
        cells++;
        largest = gap > largest ? gap : largest;
    }
    d->cells += cells;
    double known = d->largest;
    while (largest > known && !atomic_compare_exchange_weak(&d->largest, &known, largest)) {
    }
}

void ga_survey_difference(ga_comparison *comparison)
{
    difference d = {comparison->runs[0]->result, comparison->runs[1]->result, 0, 0};
    ga_parallel_for(ga_ceil_div(d.first->rows * d.first->cols, PIECE_CELLS), difference_piece, NULL,
                    &d);
    comparison->differing_cells = d.cells;
    comparison->max_difference = d.largest;
}
