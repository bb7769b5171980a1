/* Tensors, and what a step costs. */
#include "expr/families.h"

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

ga_tensor ga_tensor_transposed(ga_tensor tensor)
{
    return (ga_tensor){tensor.data, tensor.dtype, tensor.buffer,     tensor.offset,
                       tensor.cols, tensor.rows,  tensor.col_stride, tensor.row_stride};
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

static int64_t lowest_cell(const ga_tensor *t)
{
    return t->offset + ga_min((t->rows - 1) * t->row_stride, 0) +
           ga_min((t->cols - 1) * t->col_stride, 0);
}

static int64_t highest_cell(const ga_tensor *t)
{
    return t->offset + ga_max((t->rows - 1) * t->row_stride, 0) +
           ga_max((t->cols - 1) * t->col_stride, 0);
}

bool ga_tensors_overlap(const ga_tensor *a, const ga_tensor *b)
{
    return a->buffer == b->buffer && lowest_cell(a) <= highest_cell(b) &&
           lowest_cell(b) <= highest_cell(a);
}

int64_t ga_tensor_bytes(const ga_tensor *tensor)
{
    const ga_tensor distinct = ga_tensor_distinct(*tensor);
    return distinct.rows * distinct.cols * (int64_t)ga_dtype_size(tensor->dtype);
}

const char *ga_step_name(const ga_step *step)
{
    return ga_family_of(step->kind)->name;
}

int64_t ga_step_inner_size(const ga_step *product)
{
    return product->orientation[0] == GA_PLAIN ? product->in[0].cols : product->in[0].rows;
}

/* Shifted or transposed windows on one buffer share their cells, which need move only once. */
static int64_t bytes_from_buffer(const ga_step *step, int32_t first)
{
    int64_t bytes = 0;
    int64_t low = INT64_MAX;
    int64_t high = 0;
    for (int32_t i = 0; i < step->input_count; i++) {
        const ga_tensor *in = &step->in[i];
        if (in->buffer != step->in[first].buffer)
            continue;
        if (i < first)
            return 0;
        bytes += ga_tensor_bytes(in);
        low = ga_min(low, lowest_cell(in));
        high = ga_max(high, highest_cell(in));
    }
    return ga_min(bytes, (high - low + 1) * (int64_t)ga_dtype_size(step->in[first].dtype));
}

double ga_step_bytes(const ga_step *step)
{
    double bytes = (double)ga_tensor_bytes(&step->out);
    for (int32_t i = 0; i < step->input_count; i++)
        bytes += (double)(step->program.count > 0 ? bytes_from_buffer(step, i)
                                                  : ga_tensor_bytes(&step->in[i]));
    return bytes;
}

double ga_step_flops(const ga_step *step)
{
    return ga_family_of(step->kind)->flops(step);
}
