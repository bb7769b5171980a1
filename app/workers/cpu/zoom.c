/* One pass of imresize. A weight of 0 must not let a neighbouring NaN or infinity in. */
#ifndef __clang__
#pragma GCC optimize("no-trapping-math") /* or the choice would not vectorise */
#endif

#include "runtime/zoom.h"

#include "cpu/cpu.h"

enum { STRIP = 2048 /* real numbers of a row, which stay in the nearest cache */ };

#define REAL float
#define F(name) name##_single
#include "cpu/zoom.inc"

#define REAL double
#define F(name) name##_double
#include "cpu/zoom.inc"

ga_status ga_cpu_zoom_prepare(ga_context *context, const ga_task *task, int64_t *workspace)
{
    (void)context;
    *workspace = ga_zoom_table_bytes(task->step);
    return GA_OK;
}

ga_status ga_cpu_zoom(ga_context *context, const ga_task *task)
{
    const ga_step *step = task->step;
    const ga_zoom_table table = ga_zoom_table_of(step, task->workspace);
    const bool is_single = ga_computes_in_single(step->out.dtype);
    const int parts = ga_dtype_is_complex(step->out.dtype) ? 2 : 1;
    const int threads = ga_cpu_begin(context, task, GA_SIMD, ga_step_flops(step) / 4);
#pragma omp parallel for schedule(static) if (threads > 1 && table.count > STRIP)
    for (int64_t cell = 0; cell < table.count; cell++)
        ga_zoom_weigh(&table, ga_zoom_width(step->zoom), cell, is_single);
#pragma omp parallel for collapse(2) schedule(static) if (threads > 1)
    for (int64_t row = 0; row < step->out.rows; row++) {
        for (int64_t first = 0; first < step->out.cols * parts; first += STRIP) {
            if (step->axes == GA_DOWN)
                (is_single ? zoom_down_single : zoom_down_double)(step, &table, parts, row, first);
            else
                (is_single ? zoom_across_single : zoom_across_double)(step, &table, parts, row,
                                                                      first);
        }
    }
    return GA_OK;
}
