/* Reduction steps. Long lines are cut into parts by the shape alone, never by the number of
 * threads, so every run gives the same bits. Parts run in float64, which is exact for this many
 * int32 cells, and their sums are added in long double. */
#include "cpu/reduce.h"

#include <string.h>

enum {
    LEAST_PART = 1 << 13, /* cells */
    LONGEST_PART = 1 << 20,
    NAIVE_PART = 1 << 16, /* numbers */
    ENOUGH_REGIONS = 256
};

/* Lines that are cut into parts, so that threads share them. */
typedef struct partition {
    ga_folding folding;
    int64_t rows, cols; /* of a region */
    int64_t parts, lines;
    ga_totals totals; /* of each part of each line */
    ga_wide *wholes;  /* the same, for int64 */
} partition;

/* Lines are cut no more than is needed to give many threads work, when they come in `bands`. */
static int64_t part_length(int64_t length, int64_t least, int64_t longest, int64_t unit,
                           int64_t bands)
{
    const int64_t wanted = ga_ceil_div(length, ga_ceil_div(ENOUGH_REGIONS, bands));
    return ga_even_piece(length, ga_max(least, ga_min(wanted, longest)), unit);
}

static partition cut(const ga_tile_program *p)
{
    partition s = {.rows = p->tile_rows, .cols = p->tile_cols};
    ga_folding_init(&s.folding, p, &p->values[p->count - 1]);
    const int64_t numbers = s.folding.numbers;
    const int64_t down = ga_ceil_div(p->rows, p->tile_rows);
    const int64_t across = ga_ceil_div(p->cols, p->tile_cols);
    if (p->is_naive && s.folding.kind != GA_ADDS) {
        s.rows = p->axes & GA_DOWN ? p->rows : s.rows;
        s.cols = p->axes & GA_ACROSS ? p->cols : s.cols;
    } else if (p->is_naive) {
        s.rows =
            p->axes & GA_DOWN ? ga_max(GA_FEWEST_ROWS, NAIVE_PART / numbers / p->cols) : s.rows;
        s.cols = p->axes & GA_ACROSS ? NAIVE_PART / numbers : s.cols;
    } else if (p->axes == GA_DOWN) {
        const int64_t least = ga_max(GA_FEWEST_ROWS, LEAST_PART / s.cols);
        s.rows = part_length(p->rows, least, LONGEST_PART, ga_min(s.rows, 16), across);
    } else if (across > 1) {
        s.cols = part_length(p->cols, LEAST_PART, LONGEST_PART, 16, down);
    }
    if (!p->is_naive && p->axes == GA_BOTH && s.cols == p->cols)
        s.rows = part_length(p->rows, ga_ceil_div(LEAST_PART, s.cols), LONGEST_PART / s.cols, 1, 1);
    s.parts = (p->axes & GA_DOWN ? ga_ceil_div(p->rows, s.rows) : 1) *
              (p->axes & GA_ACROSS ? ga_ceil_div(p->cols, s.cols) : 1);
    s.lines = (p->axes & GA_DOWN ? 1 : p->rows) * (p->axes & GA_ACROSS ? 1 : p->cols);
    return s;
}

static ga_totals totals_of_part(const partition *s, int64_t part, int64_t line)
{
    return ga_totals_from(&s->folding, s->totals, part * s->lines + line);
}

/* Where the totals of a region start, among those of all parts. */
static int64_t place_of(const partition *s, const ga_tile *region, int64_t number)
{
    const int axes = s->folding.program->axes;
    return axes == GA_BOTH   ? number
           : axes == GA_DOWN ? region->row / s->rows * s->lines + region->col
                             : region->col / s->cols * s->lines + region->row;
}

static void fold_int64_part(ga_interpreter *in, const ga_tile *region, int64_t number,
                            const void *context)
{
    const partition *s = context;
    ga_fold_int64(in, s->folding.value, region, s->wholes + place_of(s, region, number));
}

static void fold_part(ga_interpreter *in, const ga_tile *region, int64_t number,
                      const void *context)
{
    const partition *s = context;
    const size_t count = (size_t)ga_lines_of(in->program, region) * (size_t)s->folding.channels;
    const ga_totals kept = totals_of_part(s, 0, place_of(s, region, number));
    ga_totals_room room;
    if (ga_fold_region(&s->folding, in, region, (ga_totals){room.values, room.exponents}))
        memcpy(kept.exponents, room.exponents, count * sizeof *kept.exponents);
    else
        memset(kept.exponents, 0, count * sizeof *kept.exponents);
    memcpy(kept.values, room.values, count * sizeof *kept.values);
}

/* Leaves the results where the first part's totals were. */
static double *merge_parts(const partition *s, int64_t first, int lines)
{
    const ga_folding *f = &s->folding;
    const ga_totals totals = totals_of_part(s, 0, first);
    if (f->kind != GA_ADDS) {
        ga_folding merging = *f;
        if (f->kind == GA_PICKS) /* a part may be NaN */
            ga_folding_make_plain(&merging);
        for (int64_t part = 1; part < s->parts; part++)
            ga_merge_totals(&merging, totals, totals_of_part(s, part, first), lines);
        ga_finish_totals(f, totals, lines, ga_has_exponents(f));
        return totals.values;
    }
    const int64_t stride = s->lines * f->channels;
    for (int i = 0; i < lines * f->channels; i++) {
        long double sum = 0;
        for (int64_t at = i; at < s->parts * stride; at += stride)
            sum += ga_widened(totals.values[at], totals.exponents[at]);
        totals.values[i] = (double)ga_finish_total(f, sum);
    }
    return totals.values;
}

static bool reduce_in_parts(const partition *s, char *out, int threads)
{
    enum { BATCH = 64 };
    const ga_folding *f = &s->folding;
    bool saturated = ga_for_each_region(f->program, s->rows, s->cols, threads, fold_part, s);
    if (s->lines <= BATCH)
        return ga_store_results(f, out, merge_parts(s, 0, (int)s->lines), (int)s->lines) ||
               saturated;
    // NOLINTNEXTLINE(clang-analyzer-deadcode.DeadStores): the pragma reads it
    threads = s->parts * s->lines > 1024 ? threads : 1;
#pragma omp parallel for schedule(static) num_threads(threads) reduction(|| : saturated)
    for (int64_t first = 0; first < s->lines; first += BATCH) {
        const int lines = (int)ga_min(BATCH, s->lines - first);
        saturated |=
            ga_store_results(f, out + first * f->value->size, merge_parts(s, first, lines), lines);
    }
    return saturated;
}

ga_status ga_cpu_reduce_prepare(ga_context *context, const ga_task *task, int64_t *workspace)
{
    (void)context;
    /* Bounds the totals of every smaller shape too: no part is under half of the least. */
    const ga_tensor *in = &task->step->in[0];
    const int64_t cells = in->rows * in->cols;
    const int64_t channels = ga_dtype_is_complex(task->step->out.dtype) ? 2 : 1;
    const int64_t totals = cells > GA_FEWEST_ROWS ? cells / (GA_FEWEST_ROWS / 2) + 1 : 0;
    *workspace = totals * channels * (int64_t)(sizeof(double) + sizeof(int64_t));
    return GA_OK;
}

ga_status ga_cpu_reduce(ga_context *context, const ga_task *task)
{
    ga_tile_program p;
    ga_compile_step(&p, task->step, task->variant);
    const int threads = ga_cpu_begin(context, task, GA_SIMD, (double)(p.rows * p.cols));
    partition s = cut(&p);
    if (s.parts == 1) {
        task->outcome->saturated |= ga_run_program(&p, threads);
        return GA_OK;
    }
    if (s.folding.cells->dtype == GA_INT64) {
        s.wholes = task->workspace;
        task->outcome->saturated |=
            ga_for_each_region(&p, s.rows, s.cols, threads, fold_int64_part, &s);
        task->outcome->saturated |=
            ga_store_int64(s.folding.value, s.wholes, s.parts, s.lines, p.out.data);
        return GA_OK;
    }
    s.totals.values = task->workspace;
    s.totals.exponents = (int64_t *)(s.totals.values + s.parts * s.lines * s.folding.channels);
    task->outcome->saturated |= reduce_in_parts(&s, p.out.data, threads);
    return GA_OK;
}
