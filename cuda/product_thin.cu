// The products that memory alone limits and that cuBLAS is slow at: those with one term in each
// sum, and those with a few long sums.
#include "factor.cuh"
#include "host/product.h"

namespace
{
using namespace ga;

constexpr int threads = 256, thread_cells = 8;
constexpr int patch = 4;

template <class T>
struct Problem {
    Factor<T> a, b;
    T *out;
    bool accumulates;

    __device__ void store(Index index, T sum) const
    {
        out[index] = accumulates ? Alu().add(out[index], sum) : sum;
    }
};

// `stride` is the block's threads, as rows and columns of the result.
template <class T>
__global__ __launch_bounds__(threads) void outer_product(Problem<T> p, int2 stride)
{
    const Index cols = p.b.lines, first = Index(blockIdx.x) * threads * thread_cells + threadIdx.x;
    Index row = first / cols, col = first - row * cols;
    Dot<T> dots[thread_cells];
#pragma unroll
    for (Dot<T> &dot : dots) {
        const T a = p.a.cells[min(row, p.a.lines - 1) * p.a.line_stride], b = p.b.cells[col];
        dot.add(p.a.conjugates ? conjugate(a) : a, p.b.conjugates ? conjugate(b) : b);
        row += stride.x, col += stride.y;
        if (col >= cols)
            row++, col -= cols;
    }
#pragma unroll
    for (int i = 0; i < thread_cells; i++)
        if (first + i * threads < p.a.lines * cols)
            p.store(first + i * threads, dots[i].sum);
}

template <class T>
__device__ T warp_sum(T x)
{
#pragma unroll
    for (int lanes = 16; lanes > 0; lanes /= 2)
        x += __shfl_xor_sync(~0U, x, lanes);
    return x;
}

template <class T>
__device__ Complex<T> warp_sum(Complex<T> x)
{
    return {warp_sum(x.re), warp_sum(x.im)};
}

// A block sums its share of the terms for a patch of results. Sum s of cell c goes to
// partials[c·shares + s], unless there is only one.
template <class T, int down, int across>
__global__ __launch_bounds__(threads) void few_sums(Problem<T> p, T *partials)
{
    constexpr int ahead = (96 / sizeof(T) + down + across - 1) / (down + across);
    __shared__ T of_warps[down * across][threads / 32];
    const int patches_across = (p.b.lines + across - 1) / across, shares = gridDim.y;
    const int top = blockIdx.x / patches_across * down, left = blockIdx.x % patches_across * across;
    Dot<T> dots[down * across];
    for (Index k = blockIdx.y * threads * ahead + threadIdx.x; k < p.a.depth;
         k += shares * threads * ahead) {
        T a[ahead][down], b[ahead][across];
#pragma unroll
        for (int t = 0; t < ahead; t++) {
#pragma unroll
            for (int i = 0; i < down; i++)
                a[t][i] = p.a.at(top + i, k + t * threads);
#pragma unroll
            for (int j = 0; j < across; j++)
                b[t][j] = p.b.at(left + j, k + t * threads);
        }
#pragma unroll
        for (int t = 0; t < ahead; t++)
#pragma unroll
            for (int i = 0; i < down * across; i++)
                dots[i].add(a[t][i / across], b[t][i % across]);
    }
#pragma unroll
    for (int i = 0; i < down * across; i++)
        if (const T sum = warp_sum(dots[i].sum); threadIdx.x % 32 == 0)
            of_warps[i][threadIdx.x / 32] = sum;
    __syncthreads();
    const int row = top + threadIdx.x / across, col = left + threadIdx.x % across;
    if (threadIdx.x >= down * across || row >= p.a.lines || col >= p.b.lines)
        return;
    T sum = {};
    for (const T part : of_warps[threadIdx.x])
        sum = Alu().add(sum, part);
    if (shares == 1)
        p.store(row * p.b.lines + col, sum);
    else
        partials[(row * p.b.lines + col) * shares + blockIdx.y] = sum;
}

// A warp for each cell.
template <class T>
__global__ void add_shares(Problem<T> p, const T *partials, int shares)
{
    T sum = {};
#pragma unroll 8
    for (int share = threadIdx.x; share < shares; share += 32)
        sum = Alu().add(sum, partials[blockIdx.x * shares + share]);
    sum = warp_sum(sum);
    if (threadIdx.x == 0)
        p.store(blockIdx.x, sum);
}

template <class T>
ga_launch launch_few_sums(const ga_context *context, const Problem<T> &p)
{
    const int patches = ga_ceil_div(p.a.lines, patch) * ga_ceil_div(p.b.lines, patch);
    const int blocks = GA_BLOCKS_PER_SM * context->device.multiprocessors;
    const int shares = p.a.depth <= 8 * threads
                           ? 1
                           : ga_min(blocks / patches, ga_ceil_div(p.a.depth, 4 * threads));
    static_assert(patch * patch * sizeof(T) <= GA_SCRATCH_PER_BLOCK - 16);
    T *partials = static_cast<T *>(ga_free_scratch(context));
    const auto kernel = p.a.lines == 1
                            ? (p.b.lines == 1 ? few_sums<T, 1, 1> : few_sums<T, 1, patch>)
                            : (p.b.lines == 1 ? few_sums<T, patch, 1> : few_sums<T, patch, patch>);
    const ga_launch shape = {{unsigned(patches), unsigned(shares)}, {threads, 1}};
    launch(context->stream, shape, kernel, p, partials);
    if (shares > 1)
        launch(context->stream, ga_linear_launch(p.a.lines * p.b.lines, 32, 1), add_shares<T>, p,
               partials, shares);
    return shape;
}

} // namespace

bool ga_product_is_thin(const ga_step *step)
{
    const int64_t inner = ga_step_inner_size(step), rows = step->out.rows, cols = step->out.cols;
    if (inner == 1 || rows * cols == 1)
        return true;
    if (rows == 1 || cols == 1)
        return rows * cols <= patch && inner >= 1 << 17;
    // Each patch reads its lines anew, so several pay only where cuBLAS is at its slowest.
    return ga_max(rows, cols) <= (step->out.dtype == GA_FLOAT32 ? 2 * patch : patch) &&
           inner >= 1024;
}

ga_launch ga_thin_product(const ga_context *context, const ga_step *step)
{
    return with_floating_cell(step->out.dtype, [&](auto cell) {
        using T = decltype(cell);
        const Problem<T> p = {factor_of<T>(*step, 0), factor_of<T>(*step, 1),
                              static_cast<T *>(step->out.data), step->accumulate};
        if (p.a.depth > 1)
            return launch_few_sums(context, p);
        const Index cols = p.b.lines,
                    blocks = ga_ceil_div(p.a.lines * cols, threads * thread_cells);
        return launch(context->stream, ga_linear_launch(blocks, threads, 1), outer_product<T>, p,
                      int2{int(threads / cols), int(threads % cols)});
    });
}
