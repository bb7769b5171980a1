/* Single cells of a surface, and summaries of all of them. */
#include "display/surface.h"

#include "core/error.h"
#include "platform/threads.h"

#include <float.h>
#include <inttypes.h>
#include <stdlib.h>

enum { PIECE_CELLS = 1 << 20 };

ga_status ga_surface_check(ga_surface surface, ga_error *error)
{
    const ga_matrix *a = surface.matrix;
    const ga_matrix *b = surface.other;
    if (!b || (a->rows == b->rows && a->cols == b->cols))
        return GA_OK;
    return ga_fail(error, GA_BAD_INPUT,
                   "A %" PRId64 "×%" PRId64 " matrix cannot be compared with a %" PRId64 "×%" PRId64
                   " one.",
                   a->rows, a->cols, b->rows, b->cols);
}

double ga_surface_get(ga_surface surface, int64_t row, int64_t col)
{
    const ga_matrix *matrix = surface.matrix;
    const bool inside = row >= 0 && row < matrix->rows && col >= 0 && col < matrix->cols;
    if (!inside || ga_surface_check(surface, NULL) != GA_OK)
        return NAN;
    return ga_surface_at(surface, row * matrix->cols + col);
}

double ga_ulps(ga_scalar value, ga_scalar reference, ga_dtype dtype)
{
    const double distance = ga_distance(value, reference);
    if (!isfinite(distance))
        return INFINITY;
    if (distance == 0 || dtype == GA_INT32)
        return distance;
    const bool single = ga_dtype_is_single(dtype);
    const double size = fmax(fabs(reference.re), fabs(reference.im));
    const int exponent = ilogb(fmin(fmax(size, single ? FLT_MIN : DBL_MIN), DBL_MAX));
    return distance / ldexp(single ? FLT_EPSILON : DBL_EPSILON, exponent);
}

ga_summary ga_summary_merge(ga_summary a, ga_summary b)
{
    const int64_t finite = a.finite + b.finite;
    double mean = a.finite > 0 ? a.mean : b.mean;
    if (a.finite > 0 && b.finite > 0)
        mean = (double)(((long double)a.mean * a.finite + (long double)b.mean * b.finite) / finite);
    return (ga_summary){.min = fmin(a.min, b.min),
                        .max = fmax(a.max, b.max),
                        .mean = mean,
                        .finite = finite,
                        .nans = a.nans + b.nans,
                        .infinities = a.infinities + b.infinities};
}

typedef struct summary_work {
    ga_surface surface;
    const ga_observer *observer;
    int64_t cells, piece_count;
    ga_summary *pieces;
} summary_work;

static void summarize_piece(void *context, int64_t piece)
{
    const summary_work *work = context;
    const int64_t end = ga_min((piece + 1) * PIECE_CELLS, work->cells);
    ga_summary summary = {.min = INFINITY, .max = -INFINITY};
    long double sum = 0; /* cannot overflow, whatever the cells hold */
    for (int64_t i = piece * PIECE_CELLS; i < end; i++) {
        const double value = ga_surface_at(work->surface, i);
        if (isfinite(value)) {
            summary.min = value < summary.min ? value : summary.min;
            summary.max = value > summary.max ? value : summary.max;
            summary.finite++;
            sum += value;
        } else if (isnan(value)) {
            summary.nans++;
        } else {
            summary.infinities++;
        }
    }
    if (summary.finite > 0)
        summary.mean = (double)(sum / summary.finite);
    else
        summary.min = summary.max = summary.mean = NAN;
    work->pieces[piece] = summary;
}

static bool report_pieces(void *context, int64_t started)
{
    const summary_work *work = context;
    return ga_progress(work->observer, "Summarizing", (double)started / (double)work->piece_count);
}

ga_status ga_summarize(ga_surface surface, const ga_observer *observer, ga_summary *summary,
                       ga_error *error)
{
    GA_TRY(ga_surface_check(surface, error));
    const int64_t cells = surface.matrix->rows * surface.matrix->cols;
    const int64_t count = ga_ceil_div(cells, PIECE_CELLS);
    summary_work work = {surface, observer, cells, count,
                         calloc((size_t)count, sizeof(ga_summary))};
    if (!work.pieces)
        return ga_fail_memory(error, (size_t)count * sizeof(ga_summary));

    const bool finished = ga_parallel_for(count, summarize_piece, report_pieces, &work);
    if (finished) {
        *summary = work.pieces[0];
        for (int64_t i = 1; i < count; i++)
            *summary = ga_summary_merge(*summary, work.pieces[i]);
    }
    free(work.pieces);
    return finished ? GA_OK : ga_fail_cancelled(error);
}
