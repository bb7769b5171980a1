#include "host/map.h"

#include "host/jit.h"

#include <string.h>

typedef struct arguments {
    ga_map_header header;
    ga_map_slot slots[1 + 2 * GA_MAX_OPERANDS];
} arguments;

/* Buffers start aligned, so the offset tells even before a step is bound to memory. */
static bool starts_aligned(const ga_tensor *tensor, int width)
{
    return tensor->offset % width == 0;
}

static ga_map_kind choose_kind(const ga_task *task)
{
    const ga_step *step = task->step;
    const int width = ga_map_width(step);
    if (task->variant == GA_NAIVE)
        return GA_MAP_NAIVE;
    for (int32_t i = 0; i <= step->input_count; i++) {
        const ga_tensor *tensor = i ? &step->in[i - 1] : &step->out;
        if (!ga_tensor_is_dense(tensor) || !starts_aligned(tensor, width))
            return GA_MAP_STRIDED;
    }
    return GA_MAP_FLAT;
}

static ga_status compiled_kernel(ga_context *context, const ga_task *task, ga_map_kind kind,
                                 ga_jit_kernel *kernel)
{
    char source[GA_SOURCE_SIZE];
    ga_map_source(task->step, kind, source);
    return ga_jit_find(context, source, kernel, task->error);
}

ga_status ga_cuda_map_prepare(ga_context *context, const ga_task *task, int64_t *workspace)
{
    *workspace = 0;
    const ga_map_kind kind = choose_kind(task);
    const void *builtin = ga_map_builtin(&task->step->program, kind);
    ga_jit_kernel kernel = NULL;
    struct cudaFuncAttributes attributes; /* asking for them loads the kernel */
    return builtin
               ? ga_cuda_check(cudaFuncGetAttributes(&attributes, builtin), "set-up", task->error)
               : compiled_kernel(context, task, kind, &kernel);
}

/* A column is walked as a row, so that its threads get whole packs. */
static bool is_turned(const ga_step *step, ga_map_kind kind)
{
    return kind == GA_MAP_STRIDED && step->out.cols == 1;
}

static ga_map_slot tensor_slot(const ga_step *step, ga_map_kind kind, const ga_tensor *tensor)
{
    const int width = ga_map_width(step);
    const bool turned = is_turned(step, kind);
    ga_map_slot slot = {tensor->data, turned || tensor->rows == 1 ? 0 : tensor->row_stride,
                        turned ? tensor->row_stride : tensor->col_stride, false};
    slot.moves_in_packs =
        slot.col_stride == 1 && slot.row_stride % width == 0 && starts_aligned(tensor, width);
    return slot;
}

static ga_map_slot value_slot(const ga_step *step, ga_map_kind kind, ga_instruction code)
{
    if (code.op == GA_OP_LOAD)
        return tensor_slot(step, kind, &step->in[code.a]);
    ga_map_slot slot = {0};
    ga_scalar cell = {0, 0};
    ga_cell_store(&cell, code.dtype, 0, step->program.constants[code.a]);
    memcpy(&slot, &cell, sizeof cell);
    return slot;
}

static void fill_slots(const ga_step *step, ga_map_kind kind, bool is_builtin, ga_map_slot *slots)
{
    const ga_map_program *program = &step->program;
    const ga_instruction last = program->code[program->count - 1];
    slots[0] = tensor_slot(step, kind, &step->out);
    if (is_builtin && last.op != GA_OP_LOAD) {
        slots[1] = value_slot(step, kind, program->code[last.a]);
        slots[2] = value_slot(step, kind, program->code[last.b]);
        return;
    }
    for (const ga_instruction *code = program->code; code < program->code + program->count; code++)
        if (code->op == GA_OP_LOAD || code->op == GA_OP_CONSTANT)
            slots[1 + code->a + (code->op == GA_OP_LOAD ? 0 : step->input_count)] =
                value_slot(step, kind, *code);
}

static ga_launch choose_launch(const ga_context *context, const ga_task *task, ga_map_kind kind,
                               ga_map_header *header)
{
    const ga_step *step = task->step;
    const int width = ga_map_width(step);
    const bool is_one_row = kind == GA_MAP_FLAT || is_turned(step, kind);
    header->rows = is_one_row ? 1 : step->out.rows;
    header->cols = step->out.cols * (is_one_row ? step->out.rows : 1);
    if (kind == GA_MAP_NAIVE)
        return ga_naive_launch(context, task, header->rows, header->cols);
    const int64_t threads = kind == GA_MAP_FLAT ? header->cols / width + header->cols % width
                                                : header->rows * ga_ceil_div(header->cols, width);
    return ga_linear_launch(ga_ceil_div(threads, GA_MAP_THREADS), GA_MAP_THREADS, 1);
}

ga_status ga_cuda_map(ga_context *context, const ga_task *task)
{
    const ga_map_kind kind = choose_kind(task);
    const void *builtin = ga_map_builtin(&task->step->program, kind);
    arguments all;
    void *parameters[] = {&all};
    all.header.saturated = context->saturated;
    const ga_launch shape = choose_launch(context, task, kind, &all.header);
    fill_slots(task->step, kind, builtin, all.slots);
    if (builtin) {
        cudaLaunchKernel(builtin, (dim3){shape.grid[0], shape.grid[1], 1},
                         (dim3){shape.block[0], shape.block[1], 1}, parameters, 0, context->stream);
    } else {
        ga_jit_kernel kernel = NULL;
        GA_TRY(compiled_kernel(context, task, kind, &kernel));
        GA_TRY(ga_jit_launch(context, kernel, shape, parameters, task->error));
    }
    return ga_report_launch(task,
                            kind == GA_MAP_NAIVE ? GA_NAIVE
                            : builtin            ? GA_VECTOR
                                                 : GA_FUSED,
                            &shape);
}
