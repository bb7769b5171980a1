/* The tuned transpose is an element-wise step that copies a transposed operand. */
#include "cpu/interpreter.h"
#include "runtime/cell_sizes.h"

#include <string.h>

static inline void move_cells(char *out, const char *in, int64_t rows, int64_t cols, int64_t size)
{
    for (int64_t col = 0; col < cols; col++)
        for (int64_t row = 0; row < rows; row++)
            memcpy(out + (col * rows + row) * size, in + (row * cols + col) * size, (size_t)size);
}

static void transpose_naively(const ga_tensor *out, const ga_tensor *in)
{
    const size_t size = ga_dtype_size(in->dtype);
    GA_WITH_CELL_SIZE(size, move_cells, out->data, in->data, in->rows, in->cols);
}

static void conjugate(const ga_tensor *tensor)
{
    float *singles = tensor->data;
    double *doubles = tensor->data;
    for (int64_t i = 0; i < tensor->rows * tensor->cols; i++) {
        if (tensor->dtype == GA_COMPLEX64)
            singles[2 * i + 1] = -singles[2 * i + 1];
        else if (tensor->dtype == GA_COMPLEX128)
            doubles[2 * i + 1] = -doubles[2 * i + 1];
    }
}

void ga_transpose_cells(void *out, const void *in, int64_t rows, int64_t cols, int64_t in_stride,
                        ga_dtype dtype, int threads)
{
    ga_step step = {.kind = GA_STEP_TRANSPOSE,
                    .input_count = 1,
                    .out = ga_tensor_dense((ga_shape){cols, rows, dtype}, out),
                    .in = {ga_tensor_dense((ga_shape){rows, cols, dtype}, (void *)in)}};
    step.in[0].row_stride = in_stride;
    ga_tile_program program;
    ga_compile_step(&program, &step, GA_SIMD);
    ga_run_program(&program, threads);
}

ga_status ga_cpu_transpose(ga_context *context, const ga_task *task)
{
    if (task->variant != GA_NAIVE)
        return ga_cpu_map(context, task);
    ga_cpu_report(task, GA_NAIVE, 1);
    transpose_naively(&task->step->out, &task->step->in[0]);
    if (task->step->orientation[0] == GA_CONJUGATED)
        conjugate(&task->step->out);
    return GA_OK;
}
