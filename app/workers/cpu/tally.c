/* Totals and counts by bins. Each thread has totals of its own, in float64, for a part of the
 * cells.
 */
#include "cpu/cpu.h"

#include <math.h>

enum { CHUNK = 512, CELL_COST = 4 /* against an addition */ };

static int64_t cells_of(const ga_tensor *tensor)
{
    return tensor->rows * tensor->cols;
}

static int64_t terms_of(const ga_step *step)
{
    return cells_of(&step->in[step->statistic.has_edges ? 0 : 1]);
}

static int64_t bins_of(const ga_step *step)
{
    return step->statistic.has_edges ? cells_of(&step->in[1]) - 1 : cells_of(&step->out);
}

/* More would spend longer on their totals than on the cells. */
static int parts_of(const ga_step *step, int threads)
{
    return (int)ga_max(1, ga_min(threads, terms_of(step) / (2 * bins_of(step))));
}

/* The first total takes what belongs in no bin. The gap keeps threads out of each other's lines. */
static int64_t room_of(const ga_step *step)
{
    return bins_of(step) + 16;
}

static int32_t search(const double *edges, int32_t bins, double x)
{
    if (!(x >= edges[0] && x <= edges[bins]))
        return 0;
    int32_t low = 0;
    for (int32_t count = bins; count > 1; count -= count / 2)
        low += edges[low + count / 2] <= x ? count / 2 : 0;
    return low + 1;
}

/* The guess is right where the edges are evenly spaced. */
GA_FOR_EACH_ISA static void find_bins(const double *edges, int32_t bins, const double *x, int count,
                                      int64_t *found)
{
    const double first = edges[0];
    const double density = bins / (edges[bins] - first);
    const double last = bins - 1;
    int32_t guesses[CHUNK];
    for (int i = 0; i < count; i++) {
        const double guess = (x[i] - first) * density;
        const double raised = guess > 0 ? guess : 0;
        guesses[i] = (int32_t)(raised < last ? raised : last);
    }
    for (int i = 0; i < count; i++)
        found[i] = edges[guesses[i]] <= x[i] && x[i] < edges[guesses[i] + 1]
                       ? guesses[i] + 1
                       : search(edges, bins, x[i]);
}

static inline double next_total(ga_reduction kind, double x, double y)
{
    if (kind == GA_REDUCE_SUM)
        return x + y;
    return (kind == GA_REDUCE_MIN ? y < x : y > x) || isnan(x) ? y : x;
}

/* In float64, where they lie or else in `room`. A single cell stands for all. */
static inline const double *numbers_of(const ga_tensor *tensor, int64_t first, int count,
                                       double *room)
{
    const bool is_one = cells_of(tensor) == 1;
    if (tensor->dtype == GA_FLOAT64 && !is_one)
        return (const double *)tensor->data + first;
    if (tensor->dtype == GA_FLOAT32 && !is_one)
        for (int i = 0; i < count; i++)
            room[i] = ((const float *)tensor->data)[first + i];
    else
        ga_numbers_load(tensor->data, tensor->dtype, is_one ? 0 : first, !is_one, count, room);
    return room;
}

GA_FOR_EACH_ISA static void take_chunk(const ga_step *step, int64_t first, int count,
                                       double *totals)
{
    const ga_tensor *in = step->in;
    const ga_statistic how = step->statistic;
    const int64_t bins = bins_of(step);
    double room[CHUNK];
    int64_t found[CHUNK];
    if (!how.has_edges) {
        const double *places = numbers_of(&in[1], first, count, room);
        /* A script has checked them. This only keeps a fault in that from becoming a crash. */
        for (int i = 0; i < count; i++)
            found[i] =
                ga_min((int64_t)(places[i] >= 1 && places[i] <= 0x1p53 ? places[i] : 0), bins);
    }
    const double *values = numbers_of(&in[0], first, count, room);
    if (how.has_edges)
        find_bins(in[1].data, (int32_t)bins, values, count, found);
    if (how.gives_places)
        for (int i = 0; i < count; i++)
            ((double *)step->out.data)[first + i] = (double)found[i];
    else if (how.has_edges)
        for (int i = 0; i < count; i++)
            totals[found[i]]++;
    else if (how.reduction == GA_REDUCE_SUM)
        for (int i = 0; i < count; i++)
            totals[found[i]] += values[i];
    else
        for (int i = 0; i < count; i++)
            totals[found[i]] = next_total((ga_reduction)how.reduction, totals[found[i]], values[i]);
}

ga_status ga_cpu_tally_prepare(ga_context *context, const ga_task *task, int64_t *workspace)
{
    *workspace =
        parts_of(task->step, context->threads) * room_of(task->step) * (int64_t)sizeof(double);
    return GA_OK;
}

ga_status ga_cpu_tally(ga_context *context, const ga_task *task)
{
    const ga_step *step = task->step;
    const ga_reduction kind = (ga_reduction)step->statistic.reduction;
    const int64_t terms = terms_of(step);
    const int64_t room = room_of(step);
    const int64_t outputs = step->statistic.gives_places ? 0 : bins_of(step);
    const int parts =
        parts_of(step, ga_cpu_begin(context, task, GA_SIMD, (double)terms * CELL_COST));
    double *totals = task->workspace;
#pragma omp parallel num_threads(parts) if (parts > 1)
    {
#pragma omp for schedule(static)
        for (int part = 0; part < parts; part++) {
            for (int64_t bin = 0; bin < room; bin++)
                totals[part * room + bin] = ga_reductions[kind].start;
            const int64_t end = terms * (part + 1) / parts;
            for (int64_t first = terms * part / parts; first < end; first += CHUNK)
                take_chunk(step, first, (int)ga_min(CHUNK, end - first), totals + part * room);
        }
#pragma omp for schedule(static)
        for (int64_t bin = 0; bin < outputs; bin++) {
            double total = totals[bin + 1];
            for (int part = 1; part < parts; part++)
                total = next_total(kind, total, totals[part * room + bin + 1]);
            if (step->out.dtype == GA_FLOAT32)
                ((float *)step->out.data)[bin] = (float)total;
            else
                ((double *)step->out.data)[bin] = total;
        }
    }
    return GA_OK;
}
