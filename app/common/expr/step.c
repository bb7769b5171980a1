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
    return tensor->run == 0 && (tensor->cols == 1 || tensor->col_stride == 1) &&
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
    return (ga_tensor){tensor.data,           tensor.dtype, tensor.buffer,     tensor.offset,
                       tensor.cols,           tensor.rows,  tensor.col_stride, tensor.row_stride,
                       GA_BOTH - tensor.axis, tensor.run,   tensor.jump};
}

ga_tensor ga_tensor_distinct(ga_tensor tensor)
{
    if (tensor.row_stride == 0 && !(tensor.run && tensor.axis == GA_DOWN))
        tensor.rows = 1;
    if (tensor.col_stride == 0 && !(tensor.run && tensor.axis == GA_ACROSS))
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

static int64_t farthest_cell(const ga_tensor *t, int64_t (*farther)(int64_t, int64_t))
{
    const bool is_down = t->run == 0 || t->axis == GA_DOWN;
    const int64_t count = is_down ? t->rows : t->cols;
    const int64_t stride = is_down ? t->row_stride : t->col_stride;
    const int64_t run = t->run ? t->run : count;
    return t->offset + farther((run - 1) * stride, 0) +
           farther((count / run - 1) * (run * stride + t->jump), 0) +
           farther(is_down ? (t->cols - 1) * t->col_stride : (t->rows - 1) * t->row_stride, 0);
}

static int64_t lowest_cell(const ga_tensor *t)
{
    return farthest_cell(t, ga_min);
}

static int64_t highest_cell(const ga_tensor *t)
{
    return farthest_cell(t, ga_max);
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

void ga_turn_to_page(const ga_step *step, int64_t index, ga_step *page)
{
    page->pages = 0;
    page->out =
        ga_tensor_window(step->out, index * step->out.rows, 0, step->out.rows, step->out.cols);
    for (int32_t i = 0; i < step->input_count; i++) {
        const ga_tensor in = step->in[i];
        page->in[i] =
            ga_tensor_window(in, step->is_shared[i] ? 0 : index * in.rows, 0, in.rows, in.cols);
    }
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
    if (step->kind == GA_STEP_VIEW)
        return 2 * (double)ga_tensor_bytes(step->inverse ? step->in : &step->out);
    double bytes = (double)ga_tensor_bytes(&step->out);
    for (int32_t i = 0; i < step->input_count; i++)
        bytes += (double)(step->program.count > 0 ? bytes_from_buffer(step, i)
                                                  : ga_tensor_bytes(&step->in[i]));
    for (int32_t i = 0; step->pages > 1 && i <= step->input_count; i++)
        if (i == 0 || !step->is_shared[i - 1])
            bytes +=
                (step->pages - 1.0) * (double)ga_tensor_bytes(i ? &step->in[i - 1] : &step->out);
    return bytes;
}

double ga_step_flops(const ga_step *step)
{
    return ga_family_of(step->kind)->flops(step) * (double)ga_max(step->pages, 1);
}
