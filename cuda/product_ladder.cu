// The product, from plain to fast. Each rung reads the inputs fewer times than the one before.
#include "factor.cuh"
#include "host/product.h"

namespace
{
using namespace ga;

template <class T>
struct Problem {
    Factor<T> a, b;
    T *out;
    bool accumulates;
    int *saturated;

    __device__ void store(Index row, Index col, const Dot<T> &dot) const
    {
        if (row >= a.lines || col >= b.lines)
            return;
        Alu alu;
        T &cell = out[row * b.lines + col];
        cell = accumulates ? alu.add(cell, dot.result(alu)) : dot.result(alu);
        if (alu.saturated)
            *saturated = 1;
    }

    // The first cell of this block's tile.
    __device__ longlong2 corner(int side) const
    {
        const unsigned across = (b.lines + side - 1) / side;
        return {Index(blockIdx.x / across) * side, Index(blockIdx.x % across) * side};
    }
};

// naive: every thread reads a whole row and a whole column from global memory. A naive plan absorbs
// no transposes, so both inputs are plain.
template <class T>
__global__ __launch_bounds__(most_threads) void product_naive(Problem<T> p)
{
    for_own_cells(p.a.lines, p.b.lines, [&](Index row, Index col) {
        const T *a = p.a.cells + row * p.a.depth;
        const T *b = p.b.cells + col;
        Dot<T> dot;
#pragma unroll 8
        for (Index k = 0; k < p.a.depth; k++)
            dot.add(a[k], b[k * p.b.lines]);
        p.store(row, col, dot);
    });
}

constexpr int tile = 32;

// tiled: a block brings a tile of each input into shared memory, where 32 threads use each cell.
template <class T>
__global__ __launch_bounds__(tile *tile) void product_tiled(Problem<T> p)
{
    __shared__ T a[tile][tile + 1], b[tile][tile + 1]; // [line][depth]
    const longlong2 corner = p.corner(tile);
    const int2 in_a = p.a.template place<tile, tile>(threadIdx.y * tile + threadIdx.x);
    const int2 in_b = p.b.template place<tile, tile>(threadIdx.y * tile + threadIdx.x);
    Dot<T> dot;
    for (Index first = 0; first < p.a.depth; first += tile) {
        a[in_a.x][in_a.y] = p.a.at(corner.x + in_a.x, first + in_a.y);
        b[in_b.x][in_b.y] = p.b.at(corner.y + in_b.x, first + in_b.y);
        __syncthreads();
#pragma unroll
        for (int k = 0; k < tile; k++)
            dot.add(a[threadIdx.y][k], b[threadIdx.x][k]);
        __syncthreads();
    }
    p.store(corner.x + threadIdx.y, corner.y + threadIdx.x, dot);
}

constexpr int grid_side = 16, slab = 8;

// Results per thread and side: as many as the registers hold.
template <class T>
constexpr int patch = sizeof(Dot<T>) == 4 ? 8 : 4;

// register: a thread keeps a patch of results in registers, so each cell that it reads from shared
// memory serves a whole row or column of the patch. The next slab is fetched during the arithmetic.
template <class T>
__global__ __launch_bounds__(grid_side *grid_side,
                             sizeof(T) == 4 ? 2 : 1) void product_register(Problem<T> p)
{
    constexpr int n = patch<T>, side = grid_side * n, width = n < pack_width<T> ? n : pack_width<T>;
    constexpr int threads = grid_side * grid_side, loads = side * slab / threads;
    __shared__ Pack<T, width> a[slab][side / width + 1], b[slab][side / width + 1];
    const longlong2 corner = p.corner(side);
    const int thread = threadIdx.y * grid_side + threadIdx.x;
    T next_a[loads], next_b[loads];
    const auto fetch = [&](Index first) {
#pragma unroll
        for (int i = 0; i < loads; i++) {
            const int2 in_a = p.a.template place<side, slab>(i * threads + thread);
            const int2 in_b = p.b.template place<side, slab>(i * threads + thread);
            next_a[i] = p.a.at(corner.x + in_a.x, first + in_a.y);
            next_b[i] = p.b.at(corner.y + in_b.x, first + in_b.y);
        }
    };
    Dot<T> dots[n][n];
    fetch(0);
    for (Index first = 0; first < p.a.depth; first += slab) {
#pragma unroll
        for (int i = 0; i < loads; i++) {
            const int2 in_a = p.a.template place<side, slab>(i * threads + thread);
            const int2 in_b = p.b.template place<side, slab>(i * threads + thread);
            a[in_a.y][in_a.x / width].cells[in_a.x % width] = next_a[i];
            b[in_b.y][in_b.x / width].cells[in_b.x % width] = next_b[i];
        }
        __syncthreads();
        fetch(first + slab);
#pragma unroll
        for (int k = 0; k < slab; k++) {
            Pack<T, width> left[n / width], right[n / width];
#pragma unroll
            for (int i = 0; i < n / width; i++) {
                left[i] = a[k][i * grid_side + threadIdx.y];
                right[i] = b[k][i * grid_side + threadIdx.x];
            }
#pragma unroll
            for (int i = 0; i < n * n; i++)
                dots[i / n][i % n].add(left[i / n / width].cells[i / n % width],
                                       right[i % n / width].cells[i % n % width]);
        }
        __syncthreads();
    }
    const auto line = [](int i, int lane) {
        return (i / width * grid_side + lane) * width + i % width;
    };
#pragma unroll
    for (int i = 0; i < n * n; i++)
        p.store(corner.x + line(i / n, threadIdx.y), corner.y + line(i % n, threadIdx.x),
                dots[i / n][i % n]);
}

} // namespace

ga_launch ga_ladder_product(const ga_context *context, const ga_task *task, ga_variant rung)
{
    const ga_step &step = *task->step;
    const auto tiles = [&](int side) {
        return ga_ceil_div(step.out.rows, side) * ga_ceil_div(step.out.cols, side);
    };
    return with_cell(step.out.dtype, [&](auto cell) {
        using T = decltype(cell);
        const Problem<T> p = {factor_of<T>(step, 0), factor_of<T>(step, 1),
                              static_cast<T *>(step.out.data), step.accumulate, context->saturated};
        if (rung == GA_NAIVE)
            return launch(context->stream,
                          ga_naive_launch(context, task, step.out.rows, step.out.cols),
                          product_naive<T>, p);
        if (rung == GA_TILED)
            return launch(context->stream, ga_linear_launch(tiles(tile), tile, tile),
                          product_tiled<T>, p);
        return launch(context->stream,
                      ga_linear_launch(tiles(grid_side * patch<T>), grid_side, grid_side),
                      product_register<T>, p);
    });
}
