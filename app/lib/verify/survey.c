/* Going through a result's cells. */
#include "core/dtype.h"
#include "core/error.h"
#include "core/matrix.h"
#include "core/pieces.h"
#include "verify/findings.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Relative allowances are counted in classes: four for each power of two from 1 downwards. */
enum { PIECE_CELLS = 1 << 16, CLASSES = 4 * 56 };

static inline bool same_number(double a, double b)
{
    return a == b || (isnan(a) && isnan(b));
}

/* hypot takes several times as long. */
static inline double magnitude(double re, double im)
{
    const double square = re * re + im * im;
    return im == 0                                 ? fabs(re)
           : square > 0x1p-900 && square < 0x1p900 ? sqrt(square)
                                                   : hypot(re, im);
}

/* Libraries disagree on the parts of a complex infinity, so any two of those count as equal. */
static inline double distance(ga_scalar x, ga_scalar y, ga_scalar y_remainder, bool is_complex)
{
    if (ga_cell_is_finite(x) && ga_cell_is_finite(y) && !is_complex) /* an int64 has two parts */
        return fabs(x.re - y.re - y_remainder.re + (x.im - y.im));
    if (ga_cell_is_finite(x) && ga_cell_is_finite(y))
        return magnitude(x.re - y.re - y_remainder.re, x.im - y.im - y_remainder.im);
    const bool agree =
        is_complex ? !ga_cell_is_finite(x) && !ga_cell_is_finite(y) : same_number(x.re, y.re);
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

inline ga_scalar ga_cell_of(const ga_matrix *matrix, int64_t index)
{
    return matrix ? ga_cell_load(matrix->cells, matrix->dtype, index) : (ga_scalar){0, 0};
}

double ga_allowance_of(const ga_reference *reference, int64_t index)
{
    return ((const double *)reference->allowed->cells)[index];
}

/* An infinity with a finite allowance above zero may have either sign. */
inline double ga_error_of(ga_scalar value, const ga_reference *reference, int64_t index)
{
    const ga_scalar exact = ga_cell_of(reference->value, index);
    const double error = distance(value, exact, ga_cell_of(reference->remainder, index),
                                  reference->value->dtype == GA_COMPLEX128);
    const bool is_either = isinf(error) && isinf(exact.re) && isinf(value.re) &&
                           ga_allowance_of(reference, index) > 0 &&
                           isfinite(ga_allowance_of(reference, index));
    return is_either ? 0 : error;
}

bool ga_is_allowed(ga_scalar value, const ga_reference *reference, int64_t index)
{
    return ga_error_of(value, reference, index) <= ga_allowance_of(reference, index);
}

/* Where nothing is allowed, as with integers, every share is infinite and the error decides. */
bool ga_tally_is_worse(const ga_tally *a, const ga_tally *b)
{
    return a->worst_share > b->worst_share ||
           (a->worst_share == b->worst_share && a->worst_error > b->worst_error);
}

/* Each piece of a survey has its own, so that the totals do not depend on the threads. */
typedef struct part {
    ga_tally tally;
    int64_t loose, rough; /* the second have a loose allowance, and more than a slight error */
    int32_t classes[CLASSES];
    double widest; /* relative allowance of the cells that are their own scale, and not loose */
    long double
        squares; /* of the cells that are not loose by themselves; `loose` counts the others */
} part;

typedef struct survey {
    const ga_matrix *result;
    const ga_reference *reference;
    const ga_observer *observer;
    part *parts;
    int64_t pieces;
} survey;

/* The caller frees the parts. */
static ga_status run(survey *s, ga_piece_task *task, ga_error *error)
{
    s->pieces = ga_ceil_div(ga_checked_cells(s->reference), PIECE_CELLS);
    GA_TRY(ga_allocate(s->parts, s->pieces, error));
    return ga_for_pieces(ga_checked_cells(s->reference), PIECE_CELLS, task, s, "Comparing",
                         s->observer, error);
}

static void scale_piece(void *context, int64_t piece, int64_t first, int64_t end)
{
    const survey *s = context;
    long double squares = 0;
    int64_t others = 0;
    for (int64_t i = first; i < end; i++) {
        const ga_scalar exact = ga_cell_of(s->reference->value, i);
        const double size = magnitude(exact.re, exact.im);
        if (size > 0 && size < INFINITY &&
            ga_allowance_of(s->reference, i) <= s->reference->loose * size)
            squares += (long double)size * size;
        else
            others++;
    }
    s->parts[piece].squares = squares;
    s->parts[piece].loose = others;
}

ga_status ga_find_scale(ga_reference *reference, ga_dtype dtype, ga_error *error)
{
    survey s = {.reference = reference};
    const ga_status status = run(&s, scale_piece, error);
    long double squares = 0;
    int64_t count = ga_checked_cells(reference);
    for (int64_t piece = 0; status == GA_OK && piece < s.pieces; piece++) {
        squares += s.parts[piece].squares;
        count -= s.parts[piece].loose;
    }
    free(s.parts);
    reference->scale = fmax(count > 0 ? (double)sqrtl(squares / count) : 0, ga_least_scale(dtype));
    return status;
}

static inline double larger(double a, double b)
{
    return a > b ? a : b;
}

static inline int class_of(double relative)
{
    uint64_t bits = 0;
    memcpy(&bits, &relative, sizeof bits);
    return (int)ga_max(0, ga_min(4 * 1023 - (int64_t)(bits >> 50), CLASSES - 1));
}

/* The largest relative allowance in a class. The first has all from 1 upwards. */
static double limit_of(int rank)
{
    const uint64_t bits = (uint64_t)(4 * 1023 - rank + 1) << 50;
    double limit = 0;
    memcpy(&limit, &bits, sizeof limit);
    return limit;
}

static inline void count_error(part *p, int64_t cell, double error, double allowed, double relative)
{
    ga_tally *t = &p->tally;
    const double share = isinf(allowed) ? 0 : error / allowed;
    t->erring++;
    t->max_error = larger(t->max_error, error);
    t->summed_error += isinf(allowed) && isinf(error) ? 0 : error;
    t->summed_share += share;
    t->relative_error = larger(t->relative_error, relative);
    if (!(error <= allowed)) {
        t->beyond++;
        t->relative_fault = larger(t->relative_fault, relative);
    }
    if (share > t->worst_share || (share == t->worst_share && error > t->worst_error)) {
        t->worst = cell;
        t->worst_error = error;
        t->worst_share = share;
    }
}

static void survey_piece(void *context, int64_t piece, int64_t first, int64_t end)
{
    const survey *s = context;
    const ga_reference *reference = s->reference;
    const double slight = reference->slight;
    part p = {0};
    for (int64_t i = first; i < end; i++) {
        const int64_t cell = ga_result_index(reference, i);
        const ga_scalar value = ga_cell_of(s->result, cell);
        const ga_scalar exact = ga_cell_of(reference->value, i);
        const double error = ga_error_of(value, reference, i);
        const double allowed = ga_allowance_of(reference, i);
        const double size = ga_cell_is_finite(exact) ? magnitude(exact.re, exact.im) : 0;
        const double inverse = 1 / larger(size, reference->scale);
        const bool is_signless = isinf(exact.re) && isfinite(allowed);
        const double width = is_signless ? 0 : allowed * inverse;
        double relative = error * inverse;
        p.tally.largest = larger(p.tally.largest, size);
        p.tally.largest_allowance = larger(p.tally.largest_allowance, isinf(allowed) ? 0 : allowed);
        p.classes[class_of(width)]++;
        if (size >= reference->scale && width <= reference->loose)
            p.widest = larger(p.widest, width);
        if (error > 0)
            count_error(&p, cell, error, allowed, relative);
        if (!ga_cell_is_finite(value)) {
            p.tally.nans += ga_cell_is_nan(value) && error == 0;
            p.tally.infinities += !ga_cell_is_nan(value) && error == 0;
            p.tally.lost += error > 0;
            relative =
                ga_cell_is_nan(value) ? INFINITY : relative; /* an uncertain NaN is not checked */
        }
        if (width <= reference->loose || relative <= slight)
            p.tally.settled_error = larger(p.tally.settled_error, relative);
        if (width > reference->loose) {
            p.loose++;
            p.rough += relative > slight;
            p.tally.undecided += relative > reference->loose;
        }
    }
    s->parts[piece] = p;
}

static void merge(ga_tally *total, const ga_tally *next)
{
    total->erring += next->erring;
    total->beyond += next->beyond;
    total->undecided += next->undecided;
    total->nans += next->nans;
    total->infinities += next->infinities;
    total->lost += next->lost;
    total->summed_error += next->summed_error;
    total->summed_share += next->summed_share;
    total->max_error = larger(total->max_error, next->max_error);
    total->relative_error = larger(total->relative_error, next->relative_error);
    total->settled_error = larger(total->settled_error, next->settled_error);
    total->relative_fault = larger(total->relative_fault, next->relative_fault);
    total->largest_allowance = larger(total->largest_allowance, next->largest_allowance);
    total->largest = larger(total->largest, next->largest);
    if (ga_tally_is_worse(next, total)) {
        total->worst = next->worst;
        total->worst_error = next->worst_error;
        total->worst_share = next->worst_share;
    }
}

/* A loose allowance excuses nothing. A few such cells pass if they are within that share of the
 * reference. Where there are many, the problem has lost its digits, and they pass only if they are
 * right to nearly all that the type has. */
ga_status ga_survey(const ga_matrix *result, const ga_reference *reference,
                    const ga_observer *observer, ga_tally *tally, ga_error *error)
{
    survey s = {result, reference, observer, NULL, 0};
    const ga_status status = run(&s, survey_piece, error);
    const double few = GA_FEW_SHARE * (double)ga_checked_cells(reference);
    int64_t loose = 0;
    int64_t rough = 0;
    double widest = 0;
    *tally = (ga_tally){0};
    for (int64_t piece = 0; status == GA_OK && piece < s.pieces; piece++) {
        merge(tally, &s.parts[piece].tally);
        loose += s.parts[piece].loose;
        rough += s.parts[piece].rough;
        widest = larger(widest, s.parts[piece].widest);
    }
    int64_t wider = 0;
    int rank = -1;
    while (status == GA_OK && rank < CLASSES - 1 && (double)wider <= few) {
        rank++;
        for (int64_t piece = 0; piece < s.pieces; piece++)
            wider += s.parts[piece].classes[rank];
    }
    free(s.parts);
    /* An int64 has more digits than the finest class stands for. */
    const bool is_exact = result->dtype == GA_INT64 && rank == CLASSES - 1;
    tally->relative_allowance = larger(is_exact ? 0 : limit_of(rank), widest);
    if ((double)loose > few)
        tally->undecided = rough;
    else
        tally->relative_allowance = fmin(tally->relative_allowance, reference->loose);
    return status;
}

/* The bits of a NaN mean nothing and differ between processors. */
static inline bool same_bits(ga_scalar x, ga_scalar y)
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

static void difference_piece(void *context, int64_t piece, int64_t first, int64_t end)
{
    (void)piece;
    difference *d = context;
    const bool is_complex = ga_dtype_is_complex(d->first->dtype);
    int64_t cells = 0;
    double largest = 0;
    for (int64_t i = first; i < end; i++) {
        const ga_scalar x = ga_cell_of(d->first, i);
        const ga_scalar y = ga_cell_of(d->second, i);
        if (same_bits(x, y))
            continue;
        const double gap = distance(x, y, (ga_scalar){0, 0}, is_complex);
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
    ga_for_pieces(d.first->rows * d.first->cols, PIECE_CELLS, difference_piece, &d, NULL, NULL,
                  NULL);
    comparison->differing_cells = d.cells;
    comparison->max_difference = d.largest;
}
