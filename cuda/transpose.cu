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

constexpr int threads = 256;

template <class T>
constexpr int tile_side = sizeof(T) <= 8 ? 64 : 32;

// Turns a tile in shared memory, so that reads and writes are both coalesced. Neighbouring blocks
// write neighbouring cells. A thin matrix has thin tiles, of as many cells.
template <class T, int tile_rows>
__global__ __launch_bounds__(threads) void transpose_tiled(T *__restrict__ out,
                                                           const T *__restrict__ in, Index rows,
                                                           Index cols, Index in_stride,
                                                           bool conjugates)
{
    constexpr int tile_cells = tile_side<T> * tile_side<T>, tile_cols = tile_cells / tile_rows;
    __shared__ T tile[padded_place(tile_cells, tile_rows, tile_cols)];
    const unsigned tiles_down = (rows + tile_rows - 1) / tile_rows;
    const Index row = Index(blockIdx.x % tiles_down) * tile_rows;
    const Index col = Index(blockIdx.x / tiles_down) * tile_cols;
    const unsigned height = rows - row < tile_rows ? rows - row : tile_rows;
    const unsigned width = cols - col < tile_cols ? cols - col : tile_cols;
    T cells[tile_cells / threads] = {};
#pragma unroll
    for (int i = 0; i < tile_cells / threads; i++) {
        const unsigned n = i * threads + threadIdx.x % threads, y = n / tile_cols,
                       x = n % tile_cols;
        if (y < height && x < width)
            cells[i] = in[(row + y) * in_stride + col + x];
    }
#pragma unroll
    for (int i = 0; i < tile_cells / threads; i++)
        tile[padded_place(i * threads + threadIdx.x, tile_rows, tile_cols)] = cells[i];
    __syncthreads();
#pragma unroll
    for (int i = 0; i < tile_cells / threads; i++) {
        const unsigned n = i * threads + threadIdx.x % threads, x = n / tile_rows,
                       y = n % tile_rows;
        const T cell = tile[padded_place(y * tile_cols + x, tile_rows, tile_cols)];
        if (y < height && x < width)
            out[(col + x) * rows + row + y] = conjugates ? conjugate(cell) : cell;
    }
}

// Calls `visit` with the rows of the tile that wastes least of a matrix that is thinner than a
// square one.
template <int cells, int side, int tried = 2, class Visit>
ga_launch with_tile_rows(int64_t rows, int64_t cols, Visit visit)
{
    if constexpr (tried == side)
        return visit(std::integral_constant<int, side>());
    else
        return rows <= tried   ? visit(std::integral_constant<int, tried>())
               : cols <= tried ? visit(std::integral_constant<int, cells / tried>())
                               : with_tile_rows<cells, side, 2 * tried>(rows, cols, visit);
}

} // namespace

ga_launch ga_transpose_cells(const ga_context *context, void *out, const void *in, int64_t rows,
                             int64_t cols, int64_t in_stride, ga_dtype dtype, bool conjugate)
{
    return with_cell(dtype, [&](auto cell) {
        using T = Choose<sizeof cell == 4, float, decltype(cell)>; // only moved
        constexpr int cells = tile_side<T> * tile_side<T>;
        return with_tile_rows<cells, tile_side<T>>(rows, cols, [&](auto tile_rows) {
            const int64_t tiles =
                ga_ceil_div(rows, tile_rows) * ga_ceil_div(cols, cells / tile_rows);
            return launch(context->stream, ga_linear_launch(tiles, threads, 1),
                          transpose_tiled<T, decltype(tile_rows)::value>, Cells{out}, Cells{in},
                          rows, cols, in_stride, conjugate);
        });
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
