#include "host/pipeline.h"

#include "host/jit.h"

enum { WARP = 32, LOWEST_BAND = 2 };

typedef struct arguments {
    ga_map_header header;
    ga_map_slot slots[GA_MOST_SLOTS];
} arguments;

static ga_status find_kernel(ga_context *context, const ga_task *task, ga_pipeline_kernel *form,
                             ga_jit_kernel *kernel)
{
    ga_pipeline_kernel_of(task->step->pipeline, form);
    return ga_jit_find(context, ga_pipeline_source, form, sizeof *form,
                       task->is_rehearsal ? NULL : kernel, task->error);
}

ga_status ga_cuda_pipeline_prepare(ga_context *context, const ga_task *task, int64_t *workspace)
{
    ga_pipeline_kernel form;
    ga_jit_kernel kernel = NULL;
    *workspace = 0;
    return find_kernel(context, task, &form, &kernel);
}

static void fill_slots(const ga_pipeline *pipeline, ga_map_slot *slot)
{
    const ga_pipeline_form *form = &pipeline->form;
    for (int i = 0; i < form->stage_count; i++) {
        const ga_tensor *part = pipeline->matrices[i].part;
        if (form->stages[i].is_loaded || form->stages[i].is_stored)
            *slot++ = (ga_map_slot){(char *)part->data -
                                        part->offset * (int64_t)ga_dtype_size(part->dtype),
                                    pipeline->matrices[i].cols, 1, pipeline->matrices[i].rows - 1};
    }
    for (int i = 0; i < form->piece_count; i++) {
        memcpy(slot++, &pipeline->windows[i], sizeof(ga_window));
        for (int at = form->pieces[i].first; at < form->pieces[i].first + form->pieces[i].count;
             at++) {
            const ga_instruction code = form->code[at].code;
            const ga_tensor *tensor = pipeline->operands[at];
            if (code.op == GA_OP_CONSTANT)
                ga_cell_store(slot++, code.dtype, 0, *(const ga_scalar *)pipeline->operands[at]);
            else if (tensor)
                *slot++ = (ga_map_slot){tensor->data, tensor->row_stride, tensor->col_stride, 0};
        }
    }
}

/* Each band starts with turns that store nothing, so there are only as many as run at once. */
ga_status ga_cuda_pipeline(ga_context *context, const ga_task *task)
{
    const ga_pipeline *pipeline = task->step->pipeline;
    ga_pipeline_kernel form;
    ga_jit_kernel kernel = NULL;
    GA_TRY(find_kernel(context, task, &form, &kernel));
    const int64_t strips = ga_ceil_div(pipeline->cols, WARP * form.width - 2 * form.margin);
    const int64_t bands = ga_max(ga_jit_blocks_at_once(context, kernel, WARP) / strips, 1);
    const int64_t band = ga_max(ga_ceil_div(pipeline->rows, bands), LOWEST_BAND);
    arguments own = {
        {.rows = pipeline->rows, .cols = pipeline->cols, .span = (int)band, .parts = (int)strips},
        {{0}}};
    fill_slots(pipeline, own.slots);
    const ga_launch shape = ga_linear_launch(strips * ga_ceil_div(pipeline->rows, band), WARP, 1);
    GA_TRY(ga_jit_launch(context, kernel, shape, (void *[]){&own}, task->error));
    return ga_report_launch(task, GA_FUSED, &shape);
}
