/* Copying cells to or from a view. */
#include "cpu/cpu.h"

#include <string.h>

enum { TILE = 32, LONG_RUN = 4096 };

typedef struct tile {
    char *dense, *spread;
    int64_t rows, cols;
    int64_t dense_stride, row_stride, col_stride;
} tile;

static inline void copy_sized(tile t, int64_t size, bool writes_view)
{
    for (int64_t row = 0; row < t.rows; row++) {
        char *dense = t.dense + row * t.dense_stride * size;
        char *spread = t.spread + row * t.row_stride * size;
        if (t.col_stride == 1 && t.cols >= TILE) {
            memcpy(writes_view ? spread : dense, writes_view ? dense : spread,
                   (size_t)(t.cols * size));
            continue;
        }
        for (int64_t col = 0; col < t.cols; col++, dense += size)
            if (writes_view)
                memcpy(spread + col * t.col_stride * size, dense, (size_t)size);
            else
                memcpy(dense, spread + col * t.col_stride * size, (size_t)size);
    }
}

/* A constant size makes each move one instruction. */
static void copy_tile(tile t, int64_t size, bool writes_view)
{
    if (size == 1)
        copy_sized(t, 1, writes_view);
    else if (size == 2)
        copy_sized(t, 2, writes_view);
    else if (size == 4)
        copy_sized(t, 4, writes_view);
    else if (size == 8)
        copy_sized(t, 8, writes_view);
    else
        copy_sized(t, size, writes_view);
}

/* A tile's rows are the outer loop that moves least in the view, so that it stays in the cache. */
ga_status ga_cpu_view(ga_context *context, const ga_task *task)
{
    const ga_view_loops box = ga_loops_of(task->step);
    const int64_t size = (int64_t)ga_dtype_size(task->step->out.dtype);
    const int64_t *sizes = box.sizes;
    const int64_t dense_strides[] = {sizes[1] * sizes[2], sizes[2]};
    const bool moves_little = llabs(box.strides[2]) <= 1;
    const int down =
        sizes[0] == 1 ||
        (sizes[1] > 1 && (moves_little || llabs(box.strides[1]) <= llabs(box.strides[0])));
    const int64_t width =
        moves_little ? LONG_RUN : (int64_t)TILE * TILE / ga_min(sizes[down], TILE);
    const int64_t height = ga_ceil_div((int64_t)TILE * TILE, ga_min(sizes[2], width));
    const int threads =
        ga_cpu_begin(context, task, GA_SIMD, (double)sizes[0] * (double)dense_strides[0]);
#pragma omp parallel for collapse(3) schedule(static) num_threads(threads) if (threads > 1)
    for (int64_t page = 0; page < sizes[!down]; page++) {
        for (int64_t row = 0; row < sizes[down]; row += height) {
            for (int64_t col = 0; col < sizes[2]; col += width) {
                const int64_t dense = page * dense_strides[!down] + row * dense_strides[down] + col;
                const int64_t spread =
                    page * box.strides[!down] + row * box.strides[down] + col * box.strides[2];
                copy_tile((tile){box.dense + dense * size, box.spread + spread * size,
                                 ga_min(height, sizes[down] - row), ga_min(width, sizes[2] - col),
                                 dense_strides[down], box.strides[down], box.strides[2]},
                          size, box.writes_view);
            }
        }
    }
    return GA_OK;
}
