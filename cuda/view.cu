// Copying cells to or from a view that no program takes in: one that transposes, or a huge one.
#include "dispatch.cuh"

#include <cstdlib>

namespace
{
using namespace ga;

constexpr int side = 32, threads = 256, cells_each = 4;

template <class T, class I>
__global__ __launch_bounds__(threads) void copy_cells(const ga_view_loops box, I count)
{
    T *dense = reinterpret_cast<T *>(box.dense), *spread = reinterpret_cast<T *>(box.spread);
    const I rows = I(box.sizes[1]), cols = I(box.sizes[2]);
#pragma unroll
    for (int i = 0; i < cells_each; i++) {
        const I at = (I(blockIdx.x) * cells_each + i) * threads + threadIdx.x, line = at / cols;
        const Index offset = Index(line / rows) * box.strides[0] +
                             Index(line % rows) * box.strides[1] +
                             Index(at % cols) * box.strides[2];
        if (at < count && box.writes_view)
            spread[offset] = dense[at];
        else if (at < count)
            dense[at] = spread[offset];
    }
}

// A matrix for each page, whose rows are neighbours in the view, and its columns in the copy.
struct Turn {
    Index rows, cols, row_tiles, col_tiles;
    Index page_stride, row_stride, col_stride, dense_page_stride, dense_row_stride;
};

template <class T, int height>
__global__ __launch_bounds__(threads) void turn_tiles(T *dense, const T *spread, const Turn t)
{
    __shared__ T tile[height][height + 1];
    const unsigned across = unsigned(t.col_tiles), down = unsigned(t.row_tiles);
    const Index left = Index(blockIdx.x % across) * height;
    const Index top = Index(blockIdx.x / across % down) * height, page = blockIdx.x / across / down;
    const int x = int(threadIdx.x) % height, first = int(threadIdx.x) / height;
    spread += page * t.page_stride + (top + x) * t.row_stride;
    dense += page * t.dense_page_stride + left + x;
#pragma unroll
    for (int i = 0; i < height; i += threads / height)
        if (top + x < t.rows && left + first + i < t.cols)
            tile[first + i][x] = spread[(left + first + i) * t.col_stride];
    __syncthreads();
#pragma unroll
    for (int i = 0; i < height; i += threads / height)
        if (top + first + i < t.rows && left + x < t.cols)
            dense[(top + first + i) * t.dense_row_stride] = tile[x][first + i];
}

template <class T, int height>
ga_launch turn(cudaStream_t stream, const ga_view_loops &box, int down)
{
    const Index dense_strides[] = {box.sizes[1] * box.sizes[2], box.sizes[2]};
    const Turn t = {box.sizes[down],
                    box.sizes[2],
                    ga_ceil_div(box.sizes[down], height),
                    ga_ceil_div(box.sizes[2], height),
                    box.strides[!down],
                    box.strides[down],
                    box.strides[2],
                    dense_strides[!down],
                    dense_strides[down]};
    return launch(stream,
                  ga_linear_launch(t.row_tiles * t.col_tiles * box.sizes[!down], threads, 1),
                  turn_tiles<T, height>, Cells{box.dense}, Cells{box.spread}, t);
}

template <class T>
ga_launch copy(cudaStream_t stream, const ga_view_loops &box)
{
    const int down = std::llabs(box.strides[1]) == 1 && box.sizes[1] > 1;
    const Index count = box.sizes[0] * box.sizes[1] * box.sizes[2];
    const Index shorter = ga_min(box.sizes[down], box.sizes[2]);
    if (!box.writes_view && std::llabs(box.strides[down]) == 1 && shorter >= side / 2) {
        if constexpr (sizeof(T) <= 4)
            if (shorter % (2 * side) == 0 || shorter >= 8 * side)
                return turn<T, 2 * side>(stream, box, down);
        return turn<T, side>(stream, box, down);
    }
    const ga_launch shape = ga_linear_launch(ga_ceil_div(count, cells_each * threads), threads, 1);
    return count < INT32_MAX ? launch(stream, shape, copy_cells<T, unsigned>, box, unsigned(count))
                             : launch(stream, shape, copy_cells<T, Index>, box, count);
}

} // namespace

ga_status ga_cuda_view(ga_context *context, const ga_task *task)
{
    const size_t size = ga_dtype_size(task->step->out.dtype);
    const ga_launch shape = (size == 1   ? copy<uint8_t>
                             : size == 2 ? copy<uint16_t>
                             : size == 4 ? copy<uint32_t>
                             : size == 8 ? copy<uint2>
                                         : copy<uint4>)(context->stream, ga_loops_of(task->step));
    return ga_report_launch(task, GA_TILED, &shape);
}
