#include "host/program.h"

#include "host/jit.h"

typedef struct kernel {
    const void *built_in;
    ga_jit_kernel compiled; /* if there is no other */
} kernel;

static ga_status find_kernel(ga_context *context, const ga_task *task, ga_program_launch *launch,
                             kernel *found)
{
    ga_plan_launch(task->step, task->variant == GA_NAIVE, context->card, launch);
    *found = (kernel){ga_built_in_kernel(launch), NULL};
    return found->built_in
               ? GA_OK
               : ga_jit_find(context, ga_kernel_source, &launch->form, sizeof launch->form,
                             task->is_rehearsal ? NULL : &found->compiled, task->error);
}

ga_status ga_cuda_program_prepare(ga_context *context, const ga_task *task, int64_t *workspace)
{
    ga_program_launch launch;
    kernel found;
    struct cudaFuncAttributes attributes; /* asking for them loads the kernel */
    *workspace = 0;
    GA_TRY(find_kernel(context, task, &launch, &found));
    const void **loaded = &context->loaded[(uintptr_t)found.built_in % GA_LOADED_KERNELS];
    if (!found.built_in || *loaded == found.built_in)
        return GA_OK;
    *loaded = found.built_in;
    return ga_cuda_check(cudaFuncGetAttributes(&attributes, found.built_in), "set-up", task->error);
}

/* `vector` is what moves cells or does one operation on them, whoever compiled it. */
static ga_variant variant_of(const ga_task *task)
{
    const ga_map_program *program = &task->step->program;
    int operations = task->step->kind == GA_STEP_REDUCE;
    for (const ga_instruction *code = program->code; code < program->code + program->count; code++)
        operations += ga_is_arithmetic(code->op) ? 1 : ga_ops[code->op].arguments > 0 ? 2 : 0;
    return task->variant == GA_NAIVE ? GA_NAIVE : operations <= 1 ? GA_VECTOR : GA_FUSED;
}

ga_status ga_cuda_program(ga_context *context, const ga_task *task)
{
    ga_program_launch launch;
    kernel found;
    GA_TRY(find_kernel(context, task, &launch, &found));
    ga_map_header *header = &launch.arguments.header;
    header->saturated = context->saturated;
    header->tickets = context->scratch;
    header->partials = (char *)context->scratch +
                       (ptrdiff_t)16 * GA_BLOCKS_PER_SM * context->device.multiprocessors;
    const ga_launch shape =
        launch.blocks > 0
            ? ga_linear_launch(launch.blocks, launch.form.threads, 1)
            : ga_naive_launch(context, task, task->step->out.rows, task->step->out.cols);
    void *parameters[] = {&launch.arguments};
    if (found.built_in)
        cudaLaunchKernel(found.built_in, (dim3){shape.grid[0], shape.grid[1], 1},
                         (dim3){shape.block[0], shape.block[1], 1}, parameters, 0, context->stream);
    else
        GA_TRY(ga_jit_launch(context, found.compiled, shape, parameters, task->error));
    return ga_report_launch(task, variant_of(task), &shape);
}
