/* Sorts, and the first cell of a sorted line without the sort. */
#include "cpu/cpu.h"
#include "runtime/sort_keys.h"

#include <omp.h>
#include <string.h>

enum {
    LANES = 16, /* lines that a network sorts at once */
    LONGEST_NETWORK = 512,
    SHORTEST_RADIX = 48, /* below this, insertion is quicker */
    CACHED_KEYS = 1 << 17,
    WIDEST_DIGIT = 11,
    CHUNK = 256,  /* of a line, whose least key is found with vectors */
    STRIP = 1024, /* of columns, whose least keys stay in the first-level cache */
    CELL_COST = 8 /* against an addition */
};

/* A thread sorts `batch` lines at a time, with room for their keys and places twice over. */
typedef struct sharing {
    int64_t batch, batches, room;
    int team;
    bool by_network;
} sharing;

static sharing share(const ga_sorting *s, int threads)
{
    sharing own = {.by_network = s->length <= LONGEST_NETWORK && s->lines >= LANES / 4};
    own.batch = own.by_network ? LANES : s->cell_stride > 1 ? ga_min(LANES, s->lines) : 1;
    own.batches = ga_ceil_div(s->lines, own.batch);
    own.room = 16 * ga_ceil_div((own.batch + 1) * (s->length + LANES), 16);
    own.team = (int)ga_min(threads, own.batches);
    return own;
}

#define KEY uint32_t
#define REAL float
#define NAME(name) name##_32
#include "cpu/sort.inc"
#define KEY uint64_t
#define REAL double
#define NAME(name) name##_64
#include "cpu/sort.inc"

ga_status ga_cpu_sort_prepare(ga_context *context, const ga_task *task, int64_t *workspace)
{
    const ga_step *step = task->step;
    const ga_sorting s = ga_sorting_of(step);
    const sharing own = share(&s, context->threads);
    const size_t size =
        ga_dtype_size(step->in[0].dtype) + (ga_sort_gives_places(step) ? sizeof(uint32_t) : 0);
    *workspace = step->statistic.is_extreme ? 0 : own.team * own.room * (int64_t)size;
    return GA_OK;
}

ga_status ga_cpu_sort(ga_context *context, const ga_task *task)
{
    const ga_step *step = task->step;
    const ga_sorting s = ga_sorting_of(step);
    const bool is_wide = ga_dtype_size(step->in[0].dtype) == sizeof(uint64_t);
    const double work = (double)(s.lines * s.length) * (step->statistic.is_extreme ? 1 : CELL_COST);
    const int threads = ga_cpu_begin(context, task, GA_SIMD, work);
    if (!step->statistic.is_extreme)
        (is_wide ? sort_lines_64 : sort_lines_32)(&s, task->workspace, threads);
    else if (step->axes == GA_BOTH)
        (is_wide ? first_of_all_64 : first_of_all_32)(&s, step->in[0].cols, threads);
    else
        (is_wide ? first_of_lines_64 : first_of_lines_32)(&s, threads);
    return GA_OK;
}
