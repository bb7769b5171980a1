/* Reductions. The cells are cut into parts by the shape alone, never by the number of threads, so
 * every run gives the same bits. Parts run in float64, which is exact for this many int32 cells,
 * and are merged in long double. A complex sum or norm is a real one over twice as many numbers. */
#include "cpu/loops.h"
#include "ops/generic_math.h"

enum {
    PART_NUMBERS = 1 << 16,
    STREAMS = 4,
    LANES = 128,      /* running results for a contiguous part */
    STRIP = 2048,     /* columns that are folded together */
    FEWEST_ROWS = 256 /* of a part of a strip */
};

typedef struct reduction {
    const ga_step *step;
    ga_fold_loop *fold, *merge_lanes;
    const char *cells;
    int64_t size;       /* bytes of a real number */
    int64_t rows, cols; /* in real numbers */
    bool is_down;
    int channels; /* results of a row: 2 for a complex sum */
    int lanes;
    int64_t part_size, parts; /* along the reduced axis */
    int64_t results;          /* real numbers in the output */
    double *partials;         /* parts × results, when there are several parts */
    double scale;             /* of the numbers, in a second run after overflow or underflow */
} reduction;

static reduction describe(const ga_task *task)
{
    const ga_step *step = task->step;
    const ga_tensor *in = &step->in[0];
    const int width = ga_dtype_is_complex(in->dtype) ? 2 : 1;
    const bool is_one_run = step->out.rows * step->out.cols == 1;
    reduction r = {.step = step,
                   .fold = ga_loops_for(task)->fold[step->reduction][ga_dtype_real(in->dtype)],
                   .cells = in->data,
                   .size = (int64_t)ga_dtype_size(ga_dtype_real(in->dtype)),
                   .rows = is_one_run ? 1 : in->rows,
                   .cols = width * in->cols * (is_one_run ? in->rows : 1),
                   .is_down = step->axes == GA_DOWN && !is_one_run,
                   .channels = ga_reductions[step->reduction].result == GA_TO_REAL ? 1 : width,
                   .partials = task->workspace,
                   .scale = 1};
    r.merge_lanes = ga_loops_for(task)->fold[ga_reductions[step->reduction].merge][GA_FLOAT64];
    r.lanes = task->variant == GA_NAIVE ? r.channels : (int)ga_min(LANES, r.cols);
    r.part_size = r.is_down ? ga_max(FEWEST_ROWS, PART_NUMBERS / r.cols) : PART_NUMBERS;
    r.parts = ga_ceil_div(r.is_down ? r.rows : r.cols, r.part_size);
    r.results = r.is_down ? r.cols : r.rows * r.channels;
    return r;
}

static void start(const reduction *r, double *results, int count)
{
    for (int i = 0; i < count; i++)
        results[i] = ga_reductions[r->step->reduction].start;
}

static long double merge(const reduction *r, const double *values, int64_t count, int64_t stride)
{
#define STEP(id, kind, merge, result, start, step, ...)                                            \
    case GA_REDUCE_##id:                                                                           \
        x = (step);                                                                                \
        break;
    long double x = values[0];
    for (int64_t i = 1; i < count; i++) {
        const double y = values[i * stride];
        switch (ga_reductions[r->step->reduction].merge) {
            GA_REDUCTION_ROWS(STEP)
        }
    }
    return x;
}

static long double finish(ga_reduction which, long double x)
{
#define FINISH(id, kind, merge, result, start, step, value, Fold)                                  \
    case GA_REDUCE_##id:                                                                           \
        return value;
    switch (which) {
        GA_REDUCTION_ROWS(FINISH) // NOLINT(bugprone-branch-clone): rows may agree
    }
    return x;
}

/* Returns whether the result saturated. */
static bool store(const reduction *r, int64_t index, long double total)
{
    const ga_step *step = r->step;
    const bool is_norm = step->reduction == GA_REDUCE_NORM;
    if (!is_norm && r->scale != 1 && isfinite(((const double *)step->out.data)[index]))
        return false;
    const double value = (double)(finish(step->reduction, total) / step->divisor / r->scale);
    ga_cell_store(step->out.data, ga_dtype_real(step->out.dtype), index, (ga_scalar){value, 0});
    return step->out.dtype == GA_INT32 && (value > INT32_MAX || value < INT32_MIN);
}

static bool deliver(const reduction *r, int64_t part, int64_t index, long double total)
{
    if (r->parts == 1)
        return store(r, index, total);
    r->partials[part * r->results + index] = (double)total;
    return false;
}

static bool reduce_strip(const reduction *r, int64_t strip, int64_t part)
{
    double results[STRIP];
    const int64_t row = part * r->part_size;
    const int64_t col = strip * STRIP;
    const int width = (int)ga_min(STRIP, r->cols - col);
    start(r, results, width);
    r->fold(results, r->cells + (row * r->cols + col) * r->size,
            ga_min(r->part_size, r->rows - row), r->cols, width, r->scale);
    bool saturated = false;
    for (int i = 0; i < width; i++)
        saturated |= deliver(r, part, col + i, results[i]);
    return saturated;
}

static bool reduce_row(const reduction *r, int64_t row, int64_t part)
{
    double results[LANES];
    const int64_t col = part * r->part_size;
    const int64_t count = ga_min(r->part_size, r->cols - col);
    const char *cells = r->cells + (row * r->cols + col) * r->size;
    start(r, results, r->lanes);
    /* A core fetches several streams faster than one. */
    const int64_t share = r->lanes == LANES ? count / STREAMS / LANES * LANES : 0;
    for (int64_t at = 0; at < share; at += LANES)
        r->fold(results, cells + at * r->size, STREAMS, share, LANES, r->scale);
    const int64_t rest = count - STREAMS * share;
    const int64_t last = rest % r->lanes;
    r->fold(results, cells + (count - rest) * r->size, rest / r->lanes, r->lanes, r->lanes,
            r->scale);
    r->fold(results, cells + (count - last) * r->size, 1, 0, (int)last, r->scale);
    /* Merging the lanes one by one would take as long as the row does. */
    int lanes = r->lanes;
    for (; lanes % 4 == 0; lanes /= 2)
        r->merge_lanes(results, results + lanes / 2, 1, 0, lanes / 2, 1);
    bool saturated = false;
    for (int channel = 0; channel < r->channels; channel++)
        saturated |= deliver(r, part, row * r->channels + channel,
                             merge(r, results + channel, lanes / r->channels, r->channels));
    return saturated;
}

static bool run(const reduction *r, int threads)
{
    const int64_t groups = r->is_down ? ga_ceil_div(r->cols, STRIP) : r->rows;
    bool saturated = false;
#pragma omp parallel for collapse(2) schedule(guided) num_threads(threads) reduction(|| : saturated)
    for (int64_t part = 0; part < r->parts; part++)
        for (int64_t group = 0; group < groups; group++)
            saturated |= (r->is_down ? reduce_strip : reduce_row)(r, group, part);
    if (r->parts == 1)
        return saturated;
#pragma omp parallel for schedule(static) num_threads(threads) if (r->results > STRIP)             \
    reduction(||                                                                                   \
              : saturated)
    for (int64_t i = 0; i < r->results; i++)
        saturated |= store(r, i, merge(r, r->partials + i, r->parts, r->results));
    return saturated;
}

ga_status ga_cpu_reduce_prepare(ga_context *context, const ga_task *task, int64_t *workspace)
{
    (void)context;
    const reduction r = describe(task);
    /* Bounds the partial results of every smaller shape too. */
    const int64_t numbers = r.rows * r.cols;
    *workspace = numbers > FEWEST_ROWS * 2 ? (numbers / FEWEST_ROWS + 1) * 2 * 8 : 0;
    return GA_OK;
}

/* Sums and squares of float64 can overflow or vanish where a mean or a norm would not. */
static double scale_for_second_run(const reduction *r)
{
    const double *results = r->step->out.data;
    if (r->size != sizeof(double) || ga_dtype_real(r->step->out.dtype) != GA_FLOAT64)
        return 1;
    if (r->step->reduction == GA_REDUCE_NORM)
        return isinf(results[0]) ? 0x1p-600 : results[0] < 0x1p-450 ? 0x1p600 : 1;
    for (int64_t i = 0; r->step->divisor > 1 && i < r->results; i++)
        if (!isfinite(results[i]))
            return 0x1p-64;
    return 1;
}

ga_status ga_cpu_reduce(ga_context *context, const ga_task *task)
{
    reduction r = describe(task);
    const ga_step *step = task->step;
    const int threads = ga_cpu_begin(context, task, GA_SIMD, (double)(r.rows * r.cols));
    if (ga_reduces_by_cells(step)) {
        task->outcome->saturated |= ga_reduce_by_cells(step, threads);
        return GA_OK;
    }
    task->outcome->saturated |= run(&r, threads);
    r.scale = scale_for_second_run(&r);
    if (r.scale != 1)
        run(&r, threads);
    return GA_OK;
}
