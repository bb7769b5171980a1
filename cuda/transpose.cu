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

template <int value>
using Constant = std::integral_constant<int, value>;

template <class T>
constexpr int tile_side = sizeof(T) <= 8 ? 64 : 32;

// Turns a tile in shared memory, so that reads and writes are both coalesced. Neighbouring blocks
// write neighbouring cells. A thin matrix has thin tiles, of as many cells.
//
// Writing part of a 32-byte sector is slow. So where the result's rows do not start on sectors, a
// tile reads `lead` more rows, and writes each run from the start of a sector.
template <class T, int tile_rows, int lead>
__global__ __launch_bounds__(threads) void transpose_tiled(T *__restrict__ out,
                                                           const T *__restrict__ in, Index rows,
                                                           Index cols, Index in_stride,
                                                           bool conjugates)
{
    constexpr int tile_cells = tile_side<T> * tile_side<T>, tile_cols = tile_cells / tile_rows;
    constexpr int loads = (tile_rows + lead) * tile_cols / threads;
    __shared__ T tile[padded_place(loads * threads, tile_rows, tile_cols)];
    const unsigned tiles_down = (rows + lead + tile_rows - 1) / tile_rows;
    const Index row = Index(blockIdx.x % tiles_down) * tile_rows - lead;
    const Index col = Index(blockIdx.x / tiles_down) * tile_cols;
    const unsigned first = row < 0 ? lead : 0, end = min(rows - row, Index(tile_rows + lead));
    const unsigned width = min(cols - col, Index(tile_cols));
    T cells[loads] = {};
#pragma unroll
    for (int i = 0; i < loads; i++) {
        const unsigned n = i * threads + threadIdx.x % threads, y = n / tile_cols,
                       x = n % tile_cols;
        if (y >= first && y < end && x < width)
            cells[i] = in[(row + y) * in_stride + col + x];
    }
#pragma unroll
    for (int i = 0; i < loads; i++)
        tile[padded_place(i * threads + threadIdx.x, tile_rows, tile_cols)] = cells[i];
    __syncthreads();
#pragma unroll
    for (int i = 0; i < tile_cells / threads; i++) {
        const unsigned n = i * threads + threadIdx.x % threads, x = n / tile_rows;
        const unsigned y =
            n % tile_rows + (lead ? lead - (unsigned(col) + x) * unsigned(rows) % max(lead, 1) : 0);
        const T cell = tile[padded_place(y * tile_cols + x, tile_rows, tile_cols)];
        if (y >= first && y < end && x < width)
            out[(col + x) * rows + row + y] = conjugates ? conjugate(cell) : cell;
    }
}

// Calls `visit` with the rows of the tile that wastes least of a matrix that is thinner than a
// square one.
template <int cells, int side, int tried = 2, class Visit>
ga_launch with_tile_rows(int64_t rows, int64_t cols, Visit visit)
{
    if constexpr (tried == side)
        return visit(Constant<side>());
    else
        return rows <= tried   ? visit(Constant<tried>())
               : cols <= tried ? visit(Constant<cells / tried>())
                               : with_tile_rows<cells, side, 2 * tried>(rows, cols, visit);
}

} // namespace

ga_launch ga_transpose_cells(const ga_context *context, void *out, const void *in, int64_t rows,
                             int64_t cols, int64_t in_stride, ga_dtype dtype, bool conjugate)
{
    return with_moved_cell(dtype, [&](auto cell) {
        using T = decltype(cell);
        constexpr int cells = tile_side<T> * tile_side<T>;
        const auto run = [&](auto tile_rows, auto lead) {
            const int64_t tiles =
                ga_ceil_div(rows + lead, tile_rows) * ga_ceil_div(cols, cells / tile_rows);
            return launch(context->stream, ga_linear_launch(tiles, threads, 1),
                          transpose_tiled<T, decltype(tile_rows)::value, decltype(lead)::value>,
                          Cells{out}, Cells{in}, rows, cols, in_stride, conjugate);
        };
        constexpr int sector = sizeof(T) <= 8 ? 32 / sizeof(T) : 1;
        constexpr int side = tile_side<T>;
        const auto run_aligned = [&](auto tile_rows) {
            return rows % sector == 0 ? run(tile_rows, Constant<0>())
                                      : run(tile_rows, Constant<sector / 2 * 2>());
        };
        if (rows > side && rows <= 2 * side && cols > 2 * side)
            return run(Constant<2 * side>(), Constant<0>());
        if (rows > 2 * side && cols > side / 2)
            return cols > side && cols <= 2 * side ? run_aligned(Constant<side / 2>())
                                                   : run_aligned(Constant<side>());
        return with_tile_rows<cells, tile_side<T>>(
            rows, cols, [&](auto tile_rows) { return run(tile_rows, Constant<0>()); });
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
    const ga_launch shape = with_moved_cell(in.dtype, [&](auto cell) {
        return launch(context->stream, ga_naive_launch(context, task, in.rows, in.cols),
                      transpose_naive<decltype(cell)>, Cells{out}, Cells{in.data}, in.rows, in.cols,
                      conjugates);
    });
    return ga_report_launch(task, GA_NAIVE, &shape);
}
