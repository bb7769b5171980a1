/* Cells by lists of offsets, and such lists from masks. */
#include "cpu/cpu.h"
#include "runtime/cell_sizes.h"

#include <string.h>

enum { CELL_COST = 4 /* against an addition */ };

/* A script has checked its indices. This only keeps a fault in that from becoming a crash. */
static inline int64_t offset_within(double offset, int64_t count)
{
    return offset >= 0 && offset < (double)count ? (int64_t)offset : 0;
}

static inline __attribute__((always_inline)) void move_cells(const ga_step *step, int64_t first,
                                                             int64_t end, size_t size)
{
    const char *in = step->in[0].data;
    const double *offsets = step->in[1].data;
    char *out = step->out.data;
    const int64_t in_cells = step->in[0].rows * step->in[0].cols;
    const int64_t out_cells = step->out.rows * step->out.cols;
    if (step->kind == GA_STEP_GATHER)
        for (int64_t i = first; i < end; i++)
            memcpy(out + i * size, in + offset_within(offsets[i], in_cells) * size, size);
    else
        for (int64_t i = first; i < end; i++)
            memcpy(out + offset_within(offsets[i], out_cells) * size,
                   in + (in_cells > 1 ? i : 0) * size, size);
}

ga_status ga_cpu_move_listed(ga_context *context, const ga_task *task)
{
    const ga_step *step = task->step;
    const int64_t count = step->in[1].rows * step->in[1].cols;
    const size_t size = ga_dtype_size(step->out.dtype);
    /* A scatter goes in order, so that the later of two cells wins. */
    const double work = step->kind == GA_STEP_GATHER ? (double)count * CELL_COST : 0;
    const int threads = ga_cpu_begin(context, task, GA_SIMD, work);
#pragma omp parallel for num_threads(threads) if (threads > 1)
    for (int part = 0; part < threads; part++) {
        const int64_t first = count * part / threads;
        const int64_t end = count * (part + 1) / threads;
        GA_WITH_CELL_SIZE(size, move_cells, step, first, end);
    }
    return GA_OK;
}

ga_status ga_cpu_find(ga_context *context, const ga_task *task)
{
    const ga_tensor *mask = &task->step->in[0];
    const int64_t wanted = task->step->out.rows * task->step->out.cols;
    double *offsets = task->step->out.data;
    const bool is_single = mask->dtype == GA_FLOAT32;
    ga_cpu_begin(context, task, GA_SIMD, 0);
    for (int64_t i = 0, found = 0; found < wanted && i < mask->rows * mask->cols; i++) {
        offsets[found] = (double)i; /* no branch on the mask, which is often random */
        found +=
            is_single ? ((const float *)mask->data)[i] != 0 : ((const double *)mask->data)[i] != 0;
    }
    return GA_OK;
}
