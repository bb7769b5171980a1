#include "cpu/cpu.h"

#include <string.h>

enum { TILE_BYTES = 256 };

typedef struct block {
    char *out;
    const char *in;
    int64_t rows, cols, in_stride, out_stride; /* strides in bytes */
} block;

static inline void move_cells(block b, int64_t size)
{
    for (int64_t col = 0; col < b.cols; col++)
        for (int64_t row = 0; row < b.rows; row++)
            memcpy(b.out + col * b.out_stride + row * size, b.in + row * b.in_stride + col * size,
                   (size_t)size);
}

static void move_block(block b, int64_t size)
{
    if (size == 4) /* a constant size makes each move one instruction */
        move_cells(b, 4);
    else if (size == 8)
        move_cells(b, 8);
    else
        move_cells(b, 16);
}

/* Rows a power of two apart fight over one cache set, so the tile is read into a compact copy. */
static void move_tile(block b, int64_t size)
{
    _Alignas(64) char copy[TILE_BYTES / 4][TILE_BYTES];
    for (int64_t row = 0; row < b.rows; row++)
        memcpy(copy[row], b.in + row * b.in_stride, (size_t)(b.cols * size));
    b.in = copy[0];
    b.in_stride = TILE_BYTES;
    move_block(b, size);
}

void ga_transpose_cells(void *out, const void *in, int64_t rows, int64_t cols, int64_t in_stride,
                        ga_dtype dtype, int threads)
{
    const int64_t size = (int64_t)ga_dtype_size(dtype);
    const int64_t side = TILE_BYTES / size;
#pragma omp parallel for collapse(2) schedule(static) num_threads(threads)
    for (int64_t col = 0; col < cols; col += side)
        for (int64_t row = 0; row < rows; row += side)
            move_tile((block){(char *)out + (col * rows + row) * size,
                              (const char *)in + (row * in_stride + col) * size,
                              ga_min(side, rows - row), ga_min(side, cols - col), in_stride * size,
                              rows * size},
                      size);
}

static void conjugate(const ga_tensor *tensor, int threads)
{
    const int64_t cells = tensor->rows * tensor->cols;
    float *singles = tensor->data;
    double *doubles = tensor->data;
#pragma omp parallel for schedule(static) num_threads(threads)
    for (int64_t i = 0; i < cells; i++) {
        if (tensor->dtype == GA_COMPLEX64)
            singles[2 * i + 1] = -singles[2 * i + 1];
        else if (tensor->dtype == GA_COMPLEX128)
            doubles[2 * i + 1] = -doubles[2 * i + 1];
    }
}

ga_status ga_cpu_transpose(ga_context *context, const ga_task *task)
{
    const ga_tensor *in = &task->step->in[0];
    const ga_tensor *out = &task->step->out;
    const int64_t size = (int64_t)ga_dtype_size(in->dtype);
    const int threads = ga_cpu_begin(context, task, GA_SIMD, (double)(in->rows * in->cols));
    if (task->variant == GA_NAIVE)
        move_block(
            (block){out->data, in->data, in->rows, in->cols, in->cols * size, in->rows * size},
            size);
    else
        ga_transpose_cells(out->data, in->data, in->rows, in->cols, in->cols, in->dtype, threads);
    if (task->step->orientation[0] == GA_CONJUGATED)
        conjugate(out, threads);
    return GA_OK;
}
