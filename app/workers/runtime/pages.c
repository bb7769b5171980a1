/* What backends share in working on pages. */
#include "runtime/backend.h"

ga_view_loops ga_loops_of(const ga_step *step)
{
    const ga_strided_view v = step->view;
    const ga_tensor *dense = step->inverse ? step->in : &step->out;
    const ga_tensor *whole = step->inverse ? &step->out : step->in;
    char *spread = (char *)whole->data + v.offset * (int64_t)ga_dtype_size(whole->dtype);
    if (v.axis == GA_DOWN)
        return (ga_view_loops){{dense->rows / v.run, v.run, dense->cols},
                               {v.run * v.row_stride + v.jump, v.row_stride, v.col_stride},
                               dense->data,
                               spread,
                               step->inverse};
    return (ga_view_loops){{dense->rows, dense->cols / v.run, v.run},
                           {v.row_stride, v.run * v.col_stride + v.jump, v.col_stride},
                           dense->data,
                           spread,
                           step->inverse};
}

ga_status ga_prepare_first_page(ga_family_code code, ga_context *context, const ga_task *task,
                                int64_t *workspace)
{
    ga_step page = *task->step;
    ga_task own = *task;
    own.step = &page;
    page.pages = 0;
    return code.prepare ? code.prepare(context, &own, workspace) : GA_OK;
}

ga_status ga_execute_by_pages(ga_family_code code, ga_context *context, const ga_task *task)
{
    ga_step page = *task->step;
    ga_task own = *task;
    own.step = &page;
    for (int64_t index = 0; index < task->step->pages; index++) {
        ga_turn_to_page(task->step, index, &page);
        GA_TRY(code.execute(context, &own));
    }
    return GA_OK;
}
