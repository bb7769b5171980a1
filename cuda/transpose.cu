#include "dispatch.cuh"

namespace
{
using namespace ga;

// Reads are coalesced, but each write of a warp goes to another row.
template <class T>
__global__ __launch_bounds__(most_threads) void transpose_naive(T *out, const T *in, Index rows,
                                                                Index cols, bool conjugates)
{
    for_own_cells(rows, cols, [&](Index row, Index col) {
        const T cell = in[row * cols + col];
        out[col * rows + row] = conjugates ? conjugate(cell) : cell;
    });
}

constexpr int tile_warps = 8;

template <class T>
constexpr int tile_side = sizeof(T) <= 8 ? 64 : 32;

// Turns a tile in shared memory, so that reads and writes are both coalesced. The extra column
// spreads a tile's columns over the banks. Neighbouring blocks write neighbouring cells.
template <class T>
__global__ __launch_bounds__(32 * tile_warps) void transpose_tiled(T *__restrict__ out,
                                                                   const T *__restrict__ in,
                                                                   Index rows, Index cols,
                                                                   Index in_stride, bool conjugates)
{
    constexpr int side = tile_side<T>;
    __shared__ T tile[side][side + 1];
    const unsigned tiles_down = (rows + side - 1) / side;
    const Index row = Index(blockIdx.x % tiles_down) * side;
    const Index col = Index(blockIdx.x / tiles_down) * side;
    const int height = rows - row < side ? rows - row : side;
    const int width = cols - col < side ? cols - col : side;
    T cells[side / tile_warps][side / 32] = {};
#pragma unroll
    for (int i = 0; i < side / tile_warps; i++)
#pragma unroll
        for (int j = 0; j < side / 32; j++) {
            const int y = i * tile_warps + threadIdx.y, x = j * 32 + threadIdx.x;
            if (y < height && x < width)
                cells[i][j] = in[(row + y) * in_stride + col + x];
        }
#pragma unroll
    for (int i = 0; i < side / tile_warps; i++)
#pragma unroll
        for (int j = 0; j < side / 32; j++)
            tile[i * tile_warps + threadIdx.y][j * 32 + threadIdx.x] = cells[i][j];
    __syncthreads();
#pragma unroll
    for (int i = 0; i < side / tile_warps; i++)
#pragma unroll
        for (int j = 0; j < side / 32; j++) {
            const int x = i * tile_warps + threadIdx.y, y = j * 32 + threadIdx.x;
            if (y < height && x < width)
                out[(col + x) * rows + row + y] = conjugates ? conjugate(tile[y][x]) : tile[y][x];
        }
}

} // namespace

ga_launch ga_transpose_cells(const ga_context *context, void *out, const void *in, int64_t rows,
                             int64_t cols, int64_t in_stride, ga_dtype dtype, bool conjugate)
{
    return with_cell(dtype, [&](auto cell) {
        using T = decltype(cell);
        const int64_t tiles = ga_ceil_div(rows, tile_side<T>) * ga_ceil_div(cols, tile_side<T>);
        return launch(context->stream, ga_linear_launch(tiles, 32, tile_warps), transpose_tiled<T>,
                      Cells{out}, Cells{in}, rows, cols, in_stride, conjugate);
    });
}

ga_status ga_cuda_transpose(ga_context *context, const ga_task *task)
{
    const ga_tensor &in = task->step->in[0];
    void *out = task->step->out.data;
    const bool conjugates = task->step->orientation[0] == GA_CONJUGATED;
    if (task->variant != GA_NAIVE) {
        const ga_launch shape = ga_transpose_cells(context, out, in.data, in.rows, in.cols, in.cols,
                                                   in.dtype, conjugates);
        return ga_report_launch(task, GA_TILED, &shape);
    }
    const ga_launch shape = with_cell(in.dtype, [&](auto cell) {
        return launch(context->stream, ga_naive_launch(context, task, in.rows, in.cols),
                      transpose_naive<decltype(cell)>, Cells{out}, Cells{in.data}, in.rows, in.cols,
                      conjugates);
    });
    return ga_report_launch(task, GA_NAIVE, &shape);
}
