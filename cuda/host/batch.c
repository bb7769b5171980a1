#include "expr/convolution.h"
#include "host/context.h"

#include <stdlib.h>

/* Beyond so many cells times instructions, a launch of its own is sooner done. */
enum {
    MOST_WORK = 24 << 10,
    MOST_TERMS = 16 << 10,
    MOST_TERMS_PER_CELL = 64,
    MOST_COPIED_WORDS = 256
};

static bool is_plain(ga_dtype dtype)
{
    return dtype == GA_FLOAT32 || dtype == GA_FLOAT64;
}

static bool fits(const ga_tensor *tensor)
{
    return is_plain(tensor->dtype) && tensor->run == 0 &&
           tensor->rows * llabs(tensor->row_stride) + tensor->cols * llabs(tensor->col_stride) <
               INT32_MAX;
}

static const ga_tensor *walked_by(const ga_step *step)
{
    return step->kind == GA_STEP_REDUCE ? &step->in[0] : &step->out;
}

static int64_t cells_of(const ga_step *step)
{
    const int64_t cells = walked_by(step)->rows * walked_by(step)->cols;
    return step->kind == GA_STEP_PRODUCT ? cells * ga_step_inner_size(step) : cells;
}

static bool is_small_convolution(const ga_step *step)
{
    const int64_t terms = step->in[1].rows * step->in[1].cols;
    return step->kind == GA_STEP_CONVOLVE && terms <= MOST_TERMS_PER_CELL &&
           cells_of(step) * terms <= MOST_TERMS;
}

bool ga_batch_takes(const ga_task *task)
{
    const ga_step *step = task->step;
    const bool has_kind =
        step->kind == GA_STEP_MAP || step->kind == GA_STEP_TRANSPOSE ||
        (step->kind == GA_STEP_REDUCE && step->input_count > 0) ||
        (step->kind == GA_STEP_PRODUCT && !step->accumulate && step->pages <= 1) ||
        is_small_convolution(step);
    bool takes = task->may_wait && task->variant == GA_AUTO && has_kind && !step->pipeline &&
                 cells_of(step) <= GA_BATCH_CELLS &&
                 cells_of(step) * step->program.count <= MOST_WORK && fits(&step->out);
    for (int32_t i = 0; takes && i < step->input_count; i++)
        takes = fits(&step->in[i]);
    for (int32_t i = 0; takes && i < step->program.count; i++)
        takes = is_plain(step->program.code[i].dtype);
    return takes;
}

static ga_batch_step *open_step(ga_context *context, int64_t cells, int64_t rows, int64_t cols,
                                int32_t most_code)
{
    ga_batch *batch = &context->batch;
    if (batch->step_count == GA_BATCH_STEPS || batch->code_count + most_code > GA_BATCH_CODE)
        ga_batch_launch(context);
    batch->most_cells = (int32_t)ga_max(batch->most_cells, cells);
    ga_batch_step *step = &batch->steps[batch->step_count++];
    *step = (ga_batch_step){1, (uint16_t)cells, (uint16_t)rows, (uint16_t)cols,
                            .first = (uint8_t)batch->code_count};
    return step;
}

static ga_batch_instruction *emit(ga_batch *batch, int op, int dtype, int a, int b)
{
    batch->steps[batch->step_count - 1].count++;
    ga_batch_instruction *code = &batch->code[batch->code_count++];
    *code = (ga_batch_instruction){
        .op = (uint8_t)op, .dtype = (uint8_t)dtype, .a = (uint8_t)a, .b = (uint8_t)b};
    return code;
}

static ga_batch_instruction *emit_access(ga_batch *batch, ga_op op, ga_tensor tensor, int value)
{
    ga_batch_instruction *code = emit(batch, (int)op, tensor.dtype, value, value);
    code->data = tensor.data;
    code->strides[1] = (int32_t)tensor.row_stride;
    code->strides[2] = (int32_t)tensor.col_stride;
    return code;
}

static ga_tensor turned_if(bool turns, ga_tensor tensor)
{
    return turns ? ga_tensor_transposed(tensor) : tensor;
}

/* A page for each row of the result, a row for each of its columns, and a cell for each term. */
static void add_product(ga_context *context, const ga_step *step)
{
    ga_batch *batch = &context->batch;
    ga_batch_step *own =
        open_step(context, cells_of(step), step->out.cols, ga_step_inner_size(step), 4);
    own->lines = (uint16_t)(step->out.rows * step->out.cols);
    own->reduction = GA_REDUCE_SUM;
    ga_batch_instruction *left =
        emit_access(batch, GA_OP_LOAD, turned_if(step->orientation[0] != GA_PLAIN, step->in[0]), 0);
    left->strides[0] = left->strides[1];
    left->strides[1] = 0;
    emit_access(batch, GA_OP_LOAD, turned_if(step->orientation[1] == GA_PLAIN, step->in[1]), 0);
    emit(batch, GA_OP_MULTIPLY, step->out.dtype, 0, 1);
    emit_access(batch, GA_OP_STORE, step->out, 2);
}

static void add_convolution(ga_context *context, const ga_step *step)
{
    const ga_convolution c = ga_step_convolution(step);
    open_step(context, cells_of(step), c.out.rows, c.out.cols, 3)->convolves = true;
    for (int i = 0; i < 2; i++) {
        int32_t *sizes = emit_access(&context->batch, GA_OP_LOAD, step->in[i], 0)->strides;
        sizes[0] = (int32_t)(i ? c.kernel : c.image).rows;
        sizes[1] = (int32_t)(i ? c.kernel : c.image).cols;
        sizes[2] = (int32_t)(i ? c.left : c.top);
    }
    emit_access(&context->batch, GA_OP_STORE, step->out, 0);
}

static void add_program(ga_context *context, const ga_step *step)
{
    ga_batch *batch = &context->batch;
    const ga_map_program *program = &step->program;
    const bool reduces = step->kind == GA_STEP_REDUCE;
    const bool is_down = reduces && step->out.rows == 1 && step->out.cols > 1;
    const ga_tensor walked = turned_if(is_down, *walked_by(step));
    ga_batch_step *own =
        open_step(context, cells_of(step), walked.rows, walked.cols, program->count + 2);
    if (reduces) {
        own->lines = (uint16_t)(step->out.rows * step->out.cols);
        own->reduction = (uint8_t)step->reduction;
        own->divisor = step->divisor;
    }
    for (const ga_instruction *code = program->code; code < program->code + program->count;
         code++) {
        if (code->op == GA_OP_LOAD)
            emit_access(batch, GA_OP_LOAD, turned_if(is_down, step->in[code->a]), 0);
        else if (code->op == GA_OP_STORE)
            emit_access(batch, GA_OP_STORE, step->in[code->b], code->a);
        else if (code->op == GA_OP_CONSTANT)
            emit(batch, GA_OP_CONSTANT, code->dtype, 0, 0)->constant =
                ga_round_to_type(code->dtype, program->constants[code->a]).re;
        else
            emit(batch, code->op, code->dtype, code->a, code->b);
    }
    if (program->count == 0)
        emit_access(batch, GA_OP_LOAD,
                    turned_if(is_down || step->kind == GA_STEP_TRANSPOSE, step->in[0]), 0);
    emit_access(batch, GA_OP_STORE, step->out, own->count - 1);
}

ga_status ga_batch_add(ga_context *context, const ga_task *task)
{
    (task->step->kind == GA_STEP_PRODUCT    ? add_product
     : task->step->kind == GA_STEP_CONVOLVE ? add_convolution
                                            : add_program)(context, task->step);
    task->outcome->variants |= GA_VARIANT_BIT(GA_BATCHED);
    return GA_OK;
}

bool ga_batch_add_copy(ga_context *context, void *to, void *from, int64_t bytes)
{
    const ga_shape words = {1, bytes / 4, GA_FLOAT32};
    if (context->batch.step_count == 0 || words.cols > MOST_COPIED_WORDS || bytes % 4 != 0 ||
        (uintptr_t)from % 4 != 0)
        return false;
    open_step(context, words.cols, 1, words.cols, 2);
    emit_access(&context->batch, GA_OP_LOAD, ga_tensor_dense(words, from), 0);
    emit_access(&context->batch, GA_OP_STORE, ga_tensor_dense(words, to), 0);
    return true;
}
