/* Tensors, and what a step costs. */
#include "core/dtype.h"
#include "expr/plan.h"

#include <math.h>

ga_tensor ga_tensor_dense(ga_shape shape, void *data)
{
    return (ga_tensor){.data = data,
                       .dtype = shape.dtype,
                       .rows = shape.rows,
                       .cols = shape.cols,
                       .row_stride = shape.cols,
                       .col_stride = 1};
}

bool ga_tensor_is_dense(const ga_tensor *tensor)
{
    return (tensor->cols == 1 || tensor->col_stride == 1) &&
           (tensor->rows == 1 || tensor->row_stride == tensor->cols);
}

ga_tensor ga_tensor_window(ga_tensor tensor, int64_t row, int64_t col, int64_t rows, int64_t cols)
{
    const int64_t shift = row * tensor.row_stride + col * tensor.col_stride;
    tensor.offset += shift;
    if (tensor.data)
        tensor.data = (char *)tensor.data + shift * (int64_t)ga_dtype_size(tensor.dtype);
    tensor.rows = rows;
    tensor.cols = cols;
    return tensor;
}

ga_tensor ga_tensor_distinct(ga_tensor tensor)
{
    if (tensor.row_stride == 0)
        tensor.rows = 1;
    if (tensor.col_stride == 0)
        tensor.cols = 1;
    return tensor;
}

ga_tensor ga_tensor_expand(ga_tensor tensor, int64_t rows, int64_t cols)
{
    if (tensor.rows != rows)
        tensor.row_stride = 0;
    if (tensor.cols != cols)
        tensor.col_stride = 0;
    tensor.rows = rows;
    tensor.cols = cols;
    return tensor;
}

int64_t ga_tensor_bytes(const ga_tensor *tensor)
{
    const ga_tensor distinct = ga_tensor_distinct(*tensor);
    return distinct.rows * distinct.cols * (int64_t)ga_dtype_size(tensor->dtype);
}

const char *ga_step_name(const ga_step *step)
{
    static const char *const names[GA_STEP_KIND_COUNT] = {
        "an element-wise step", "the transpose", "the product", "the reduction",  "the FFT",
        "the resize",           "the solve",     "the inverse", "the determinant"};
    return names[step->kind];
}

int64_t ga_step_inner_size(const ga_step *product)
{
    return product->orientation[0] == GA_PLAIN ? product->in[0].cols : product->in[0].rows;
}

double ga_step_bytes(const ga_step *step)
{
    double bytes = (double)ga_tensor_bytes(&step->out);
    for (int32_t i = 0; i < step->input_count; i++)
        bytes += (double)ga_tensor_bytes(&step->in[i]);
    return bytes;
}

static double program_flops(const ga_map_program *program)
{
    int count = 0;
    for (int32_t i = 0; i < program->count; i++)
        count += program->code[i].op > GA_OP_CAST;
    return count;
}

/* The customary counts: 5·n·log2(n) for a complex transform, and LAPACK's for factorisations. */
double ga_step_flops(const ga_step *step)
{
    const double cells = (double)step->out.rows * (double)step->out.cols;
    const double m = (double)step->in[0].rows;
    const double n = (double)step->in[0].cols;
    const double sides = (double)step->out.cols;
    const bool is_complex = ga_dtype_is_complex(step->in[0].dtype);
    const double weight = is_complex ? 4 : 1;
    switch (step->kind) {
    case GA_STEP_MAP:
        return cells * program_flops(&step->program);
    case GA_STEP_PRODUCT:
        return weight * 2 * cells * (double)ga_step_inner_size(step);
    case GA_STEP_REDUCE:
        return m * n;
    case GA_STEP_FFT:
        return (is_complex ? 5 : 2.5) * cells *
               log2((step->axes & GA_DOWN ? m : 1) * (step->axes & GA_ACROSS ? n : 1));
    case GA_STEP_RESIZE:
        return 9 * cells;
    case GA_STEP_SOLVE:
        return weight * (m == n ? 2 * n * n * (n / 3 + sides)
                                : 2 * n * n * (m - n / 3) + n * sides * (4 * m - n));
    case GA_STEP_INVERSE:
        return weight * 2 * n * n * n;
    case GA_STEP_DETERMINANT:
        return weight * 2 * n * n * n / 3;
    default:
        return 0;
    }
}
