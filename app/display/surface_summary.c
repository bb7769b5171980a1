/* The range, the mean and the odd cells of a surface. */
#include "core/error.h"
#include "display/surface.h"

#include <math.h>

ga_summary ga_summary_merge(ga_summary a, ga_summary b)
{
    const int64_t finite = a.finite + b.finite;
    double mean = a.finite > 0 ? a.mean : b.mean;
    if (a.finite > 0 && b.finite > 0)
        mean = (double)(((long double)a.mean * a.finite + (long double)b.mean * b.finite) / finite);
    return (ga_summary){.min = fmin(a.min, b.min),
                        .max = fmax(a.max, b.max),
                        .mean = mean,
                        .least = fmin(a.least, b.least),
                        .finite = finite,
                        .zeros = a.zeros + b.zeros,
                        .nans = a.nans + b.nans,
                        .infinities = a.infinities + b.infinities,
                        .unchecked = a.unchecked + b.unchecked};
}

typedef struct summary_work {
    ga_surface surface;
    ga_summary pieces[GA_MAX_PIECES];
} summary_work;

static void summarize_piece(void *context, int piece, int64_t first, int64_t end)
{
    summary_work *work = context;
    const bool is_distance = work->surface.other;
    ga_summary summary = {.min = INFINITY, .max = -INFINITY, .least = INFINITY};
    long double sum = 0; /* cannot overflow, whatever the cells hold */
    double values[GA_BATCH];
    for (; first < end; first += GA_BATCH) {
        const int count = ga_batch_size(first, end);
        ga_surface_read(work->surface, first, count, values);
        for (int i = 0; i < count; i++) {
            const double value = values[i];
            if (is_distance && value == GA_UNCHECKED) {
                summary.unchecked++;
            } else if (isfinite(value)) {
                summary.min = value < summary.min ? value : summary.min;
                summary.max = value > summary.max ? value : summary.max;
                if ((fabs(value) < summary.least) & (value != 0)) /* one branch, seldom taken */
                    summary.least = fabs(value);
                summary.zeros += value == 0;
                summary.finite++;
                sum += value;
            } else if (isnan(value)) {
                summary.nans++;
            } else {
                summary.infinities++;
            }
        }
    }
    if (summary.finite > 0)
        summary.mean = (double)(sum / summary.finite);
    else
        summary.min = summary.max = summary.mean = NAN;
    if (summary.finite == summary.zeros)
        summary.least = NAN;
    work->pieces[piece] = summary;
}

ga_status ga_summarize(ga_surface surface, const ga_observer *observer, ga_summary *summary,
                       ga_error *error)
{
    GA_TRY(ga_surface_check(surface, error));
    const int64_t cells = ga_surface_cells(surface);
    summary_work work = {.surface = surface};
    GA_TRY(ga_for_pieces(cells, summarize_piece, &work, "Summarizing", observer, error));
    *summary = work.pieces[0];
    for (int i = 1; i < ga_piece_count(cells); i++)
        *summary = ga_summary_merge(*summary, work.pieces[i]);
    return GA_OK;
}
