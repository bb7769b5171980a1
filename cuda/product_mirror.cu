// Completing a symmetric or Hermitian product from its lower triangle.
#include "dispatch.cuh"
#include "host/product.h"

namespace
{
using namespace ga;

constexpr int tile = 32, block_rows = 8;

template <class T>
__device__ T real_part(T x)
{
    return x;
}

template <class T>
__device__ Complex<T> real_part(Complex<T> x)
{
    return {x.re, 0};
}

template <class T>
__global__ __launch_bounds__(tile *block_rows) void mirror(T *cells, Index side, bool conjugates)
{
    __shared__ T lower[tile][tile + 1];
    if (blockIdx.x > blockIdx.y)
        return;
    const Index top = Index(blockIdx.y) * tile, left = Index(blockIdx.x) * tile;
    const int x = threadIdx.x;
#pragma unroll
    for (int i = 0; i < tile; i += block_rows)
        if (const int y = i + threadIdx.y; top + y < side && left + x <= top + y)
            lower[y][x] = cells[(top + y) * side + left + x];
    __syncthreads();
#pragma unroll
    for (int i = 0; i < tile; i += block_rows) {
        const int y = i + threadIdx.y;
        const Index row = left + y, col = top + x;
        if (col >= side || row > col)
            continue;
        const T cell = lower[x][y];
        cells[row * side + col] = !conjugates  ? cell
                                  : row == col ? real_part(cell)
                                               : conjugate(cell);
    }
}

} // namespace

void ga_mirror_product(const ga_context *context, const ga_step *step)
{
    const unsigned tiles = ga_ceil_div(step->out.rows, tile);
    with_floating_cell(step->out.dtype, [&](auto cell) {
        return launch(context->stream, {{tiles, tiles}, {tile, block_rows}}, mirror<decltype(cell)>,
                      Cells{step->out.data}, step->out.rows, ga_product_conjugates(step));
    });
}
