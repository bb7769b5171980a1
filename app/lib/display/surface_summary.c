/* The range, the mean and the odd cells of a surface. */
#include "core/error.h"
#include "display/surface.h"

#include <math.h>
#include <stdlib.h>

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
    ga_area block;
    ga_summary pieces[GA_MAX_PIECES];
} summary_work;

/* As ga_surface_read, with the cells counted within the block. */
static void read_block(const summary_work *work, int64_t first, int count, double *values)
{
    const ga_area block = work->block;
    const int64_t stride = work->surface.matrix->cols;
    for (int done = 0, run = 0; done < count; done += run) {
        const int64_t row = (first + done) / block.cols;
        const int64_t col = (first + done) % block.cols;
        run = block.cols == stride ? count : (int)ga_min(count - done, block.cols - col);
        ga_surface_read(work->surface, (block.row + row) * stride + block.col + col, run,
                        values + done);
    }
}

static void summarize_piece(void *context, int64_t piece, int64_t first, int64_t end)
{
    summary_work *work = context;
    const bool is_distance = work->surface.other;
    ga_summary summary = {.min = INFINITY, .max = -INFINITY, .least = INFINITY};
    long double sum = 0; /* cannot overflow, whatever the cells hold */
    double values[GA_BATCH];
    for (; first < end; first += GA_BATCH) {
        const int count = ga_batch_size(first, end);
        read_block(work, first, count, values);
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

static int by_size(const void *a, const void *b)
{
    const double x = *(const double *)a;
    const double y = *(const double *)b;
    return (x > y) - (x < y);
}

/* Among many cells a few are near 0 by chance, and a log scale that reached them would leave all
 * the others one colour. So it starts at the power of ten below all but a twentieth of the cells,
 * and at least two decades below the top. The floor of a spectrum is many cells, and stays on it.
 */
static double log_scale_start(ga_surface surface, ga_summary summary)
{
    enum { SAMPLES = 2048, FEWEST = 100 };
    const double golden = (sqrt(5) - 1) / 2; /* its multiples fall in step with no pattern */
    const int64_t cells = ga_surface_cells(surface);
    if (cells <= SAMPLES)
        return summary.least;
    double sizes[SAMPLES];
    size_t count = 0;
    for (int i = 0; i < SAMPLES; i++) {
        double value = 0;
        ga_surface_read(surface, (int64_t)(fmod(i * golden, 1) * (double)cells), 1, &value);
        if (isfinite(value) && value != 0)
            sizes[count++] = fabs(value);
    }
    if (count < FEWEST)
        return summary.least;
    qsort(sizes, count, sizeof *sizes, by_size);
    const double top = fmax(fabs(summary.min), fabs(summary.max));
    return fmax(summary.least, pow(10, floor(log10(fmin(sizes[count / 20], top / 100)))));
}

static ga_status summarize(ga_surface surface, ga_area block, const ga_observer *observer,
                           ga_summary *summary, ga_error *error)
{
    const int64_t cells = block.rows * block.cols;
    summary_work work = {.surface = surface, .block = block};
    GA_TRY(ga_for_pieces(cells, ga_piece_size(cells), summarize_piece, &work, "Summarizing",
                         observer, error));
    *summary = work.pieces[0];
    for (int i = 1; i < ga_piece_count(cells); i++)
        *summary = ga_summary_merge(*summary, work.pieces[i]);
    return GA_OK;
}

ga_status ga_area_summarize(const ga_matrix *matrix, ga_area block, const ga_observer *observer,
                            ga_summary *summary, ga_error *error)
{
    GA_TRY(ga_area_check(ga_matrix_shape(matrix), block, error));
    return summarize((ga_surface){.matrix = matrix}, block, observer, summary, error);
}

ga_status ga_summarize(ga_surface surface, const ga_observer *observer, ga_summary *summary,
                       ga_error *error)
{
    GA_TRY(ga_surface_check(surface, error));
    GA_TRY(summarize(surface, ga_area_whole(surface.matrix), observer, summary, error));
    if (surface.is_log && !surface.other)
        summary->least = log_scale_start(surface, *summary);
    return GA_OK;
}
