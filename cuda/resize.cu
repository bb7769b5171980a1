// Bilinear resampling. Texture units would do it in one fetch, but with 8-bit weights.
#include "dispatch.cuh"
#include "runtime/resample.h"

namespace
{
using namespace ga;

struct Geometry {
    Index in_cols, rows, cols;
    ga_resampling down, across;
};

template <class T>
struct RealOf {
    using Type = T;
};

template <class T>
struct RealOf<Complex<T>> {
    using Type = T;
};

// A weight of 0 must not let a neighbouring NaN or infinity in.
template <class T>
__device__ T blend(T a, T b, T weight)
{
    return weight == 0 ? a : (1 - weight) * a + weight * b;
}

template <class T>
__device__ Complex<T> blend(Complex<T> a, Complex<T> b, T weight)
{
    return {blend(a.re, b.re, weight), blend(a.im, b.im, weight)};
}

// Between cell `index` and the next. Int is int wherever it can be, which halves the arithmetic.
template <class T, class Int>
struct Source {
    using Real = typename RealOf<T>::Type;
    Int index;
    Real weight;

    Source() = default;
    __device__ Source(const ga_resampling &axis, Int unclamped, Int rest)
        : index(max(unclamped, Int(0))),
          weight(unclamped < 0 || unclamped >= Int(axis.last) || rest == 0
                     ? 0
                     : Real(rest) / Real(Int(axis.denominator)))
    {
    }
    __device__ static Source of(const ga_resampling &axis, Int cell)
    {
        const ga_position at = ga_resample_unclamped(&axis, cell);
        return Source(axis, Int(at.index), Int(at.rest));
    }
};

template <class T>
struct Neighbours {
    T left, right;
};

template <class T, class Int>
__device__ Neighbours<T> neighbours(const T *row, Source<T, Int> x)
{
    return {row[x.index], x.weight > 0 ? row[x.index + 1] : T{}};
}

template <class T, class Int>
__device__ T stretch(const T *row, Source<T, Int> x)
{
    const Neighbours<T> pair = neighbours(row, x);
    return blend(pair.left, pair.right, x.weight);
}

template <class T>
__global__ __launch_bounds__(most_threads) void resize_naive(T *out, const T *in, Geometry g)
{
    for_own_cells(g.rows, g.cols, [&](Index row, Index col) {
        const auto y = Source<T, Index>::of(g.down, row), x = Source<T, Index>::of(g.across, col);
        const T *top = in + y.index * g.in_cols;
        const T *bottom = top + (y.weight > 0) * g.in_cols;
        out[row * g.cols + col] = blend(stretch(top, x), stretch(bottom, x), y.weight);
    });
}

constexpr int block_threads = 256;

template <class T>
constexpr int cells_per_thread = sizeof(T) <= 8 ? 4 : 2;

// A thread takes `run` cells of one row, a block's width apart, or in a narrow matrix of one
// column. It loads the neighbours of several before it blends any. `stride` is the way from one to
// the next.
template <class T, class Int, bool goes_down>
__global__ __launch_bounds__(block_threads) void resize_cells(T *__restrict__ out,
                                                              const T *__restrict__ in, Geometry g,
                                                              unsigned tiles_across, int run,
                                                              ga_position stride)
{
    constexpr int count = cells_per_thread<T>;
    const Int row =
        Int(blockIdx.x / tiles_across) * Int(blockDim.y * (goes_down ? run : 1)) + threadIdx.y;
    const Int col =
        Int(blockIdx.x % tiles_across) * Int(blockDim.x * (goes_down ? 1 : run)) + threadIdx.x;
    if (row >= Int(g.rows) || col >= Int(g.cols))
        return;
    const ga_resampling &axis = goes_down ? g.down : g.across;
    const int gap = goes_down ? blockDim.y : blockDim.x;
    const int out_gap = gap * (goes_down ? int(g.cols) : 1);
    const auto fixed = Source<T, Int>::of(goes_down ? g.across : g.down, goes_down ? col : row);
    const ga_position first = ga_resample_unclamped(&axis, goes_down ? row : col);
    Int index = Int(first.index), rest = Int(first.rest);
    out += row * Int(g.cols) + col;
    for (int room = min(goes_down ? Int(g.rows) - row : Int(g.cols) - col, Int(run * gap));
         room > 0; room -= count * gap, out += count * out_gap) {
        Source<T, Int> moving[count];
        Neighbours<T> tops[count], bottoms[count];
#pragma unroll
        for (int i = 0; i < count; i++) {
            moving[i] = Source<T, Int>(axis, index, rest);
            if ((i + 1) * gap < room) {
                rest += Int(stride.rest);
                const bool carries = rest >= Int(axis.denominator);
                index += Int(stride.index) + carries;
                rest -= carries ? Int(axis.denominator) : 0;
            }
        }
#pragma unroll
        for (int i = 0; i < count; i++) {
            const auto y = goes_down ? moving[i] : fixed, x = goes_down ? fixed : moving[i];
            const T *top = in + y.index * Int(g.in_cols);
            tops[i] = neighbours(top, x);
            bottoms[i] = y.weight > 0 ? neighbours(top + Int(g.in_cols), x) : Neighbours<T>{};
        }
#pragma unroll
        for (int i = 0; i < count; i++) {
            const auto y = goes_down ? moving[i] : fixed, x = goes_down ? fixed : moving[i];
            const T cell = blend(blend(tops[i].left, tops[i].right, x.weight),
                                 blend(bottoms[i].left, bottoms[i].right, x.weight), y.weight);
            if (i * gap < room)
                out[i * out_gap] = cell;
        }
    }
}

constexpr int band_threads = 128, most_band_rows = 8;

// A thread takes a few columns down a band of rows, and keeps
// the two stretched source rows for as long as the output rows fall between them.
template <class T, class Int>
__global__ __launch_bounds__(band_threads) void resize_bands(T *__restrict__ out,
                                                             const T *__restrict__ in, Geometry g,
                                                             unsigned strips, int band_rows)
{
    constexpr int count = cells_per_thread<T>;
    __shared__ Source<T, Int> ys[most_band_rows];
    const Int first_row = Int(blockIdx.x / strips) * band_rows;
    const Int col = Int(blockIdx.x % strips) * Int(blockDim.x * count) + threadIdx.x;
    const int height = min(Int(g.rows) - first_row, Int(band_rows));
    const int gap = blockDim.x;
    if (threadIdx.x < height)
        ys[threadIdx.x] = Source<T, Int>::of(g.down, first_row + threadIdx.x);
    Source<T, Int> xs[count];
#pragma unroll
    for (int i = 0; i < count; i++)
        xs[i] = Source<T, Int>::of(g.across, min(col + i * gap, Int(g.cols) - 1));
    __syncthreads();
    T tops[count] = {}, bottoms[count] = {};
    Int held = -2;
    out += first_row * Int(g.cols) + col;
    for (int r = 0; r < height; r++, out += g.cols) {
        const auto y = ys[r];
        if (y.index != held) {
            const T *top = in + y.index * Int(g.in_cols);
            const T *bottom = top + (y.index < Int(g.down.last) ? Int(g.in_cols) : 0);
#pragma unroll
            for (int i = 0; i < count; i++)
                tops[i] = y.index == held + 1 ? bottoms[i] : stretch(top, xs[i]);
#pragma unroll
            for (int i = 0; i < count; i++)
                bottoms[i] = stretch(bottom, xs[i]);
            held = y.index;
        }
#pragma unroll
        for (int i = 0; i < count; i++)
            if (col + i * gap < Int(g.cols))
                out[i * gap] = blend(tops[i], bottoms[i], y.weight);
    }
}

constexpr int many_cells = 1 << 20; // enough to fill the device with threads that take several

// Whole warps, at most `most` threads, that cover a row in equal strips with little to spare.
int strip_threads(int64_t cols, int cells_each, int most)
{
    const int64_t warps = ga_ceil_div(cols, 32 * cells_each);
    return 32 * int(ga_ceil_div(warps, ga_ceil_div(warps, most / 32)));
}

template <class T, class Int>
ga_launch resize(const ga_context *context, T *out, const T *in, const Geometry &g)
{
    constexpr int count = cells_per_thread<T>;
    const bool is_large = g.rows * g.cols >= many_cells;
    if (is_large && g.cols >= 16 * count && g.rows >= 4) {
        const int threads = strip_threads(g.cols, count, band_threads);
        const int64_t strips = ga_ceil_div(g.cols, threads * count);
        // A higher band works out fewer positions, but waits for more loads one after another.
        const int band_rows = sizeof(T) == 4 && g.rows > g.down.last + 1 ? most_band_rows : 4;
        return launch(context->stream,
                      ga_linear_launch(strips * ga_ceil_div(g.rows, band_rows), threads, 1),
                      resize_bands<T, Int>, out, in, g, unsigned(strips), band_rows);
    }
    const bool is_narrow = g.cols < 32 * count;
    const int run = g.rows * g.cols >= 8 * many_cells ? 4 * count : count;
    const int width =
        is_narrow ? int(g.cols) : strip_threads(g.cols, run, g.rows < 32 ? block_threads : 64);
    const int height = int(ga_min(block_threads / width, g.rows));
    const int64_t tiles_across = is_narrow ? 1 : ga_ceil_div(g.cols, width * run);
    const int64_t tiles_down = ga_ceil_div(g.rows, height * (is_narrow ? run : 1));
    const ga_resampling &axis = is_narrow ? g.down : g.across;
    return launch(context->stream, ga_linear_launch(tiles_across * tiles_down, width, height),
                  is_narrow ? resize_cells<T, Int, true> : resize_cells<T, Int, false>, out, in, g,
                  unsigned(tiles_across), run,
                  ga_resample_divide(&axis, axis.step * (is_narrow ? height : width)));
}

} // namespace

ga_status ga_cuda_resize(ga_context *context, const ga_task *task)
{
    const ga_tensor &in = task->step->in[0];
    const ga_tensor &out = task->step->out;
    const bool corners = task->step->corners;
    const Geometry g = {in.cols, out.rows, out.cols, ga_resampling_of(in.rows, out.rows, corners),
                        ga_resampling_of(in.cols, out.cols, corners)};
    const bool is_naive = task->variant == GA_NAIVE;
    // Two rests add up to less than four times a side of the result.
    const bool fits_int = ga_max(in.rows * in.cols, out.rows * out.cols) < 1 << 30 &&
                          ga_max(out.rows, out.cols) < 1 << 29;
    const ga_launch shape = with_floating_cell(out.dtype, [&](auto cell) {
        using T = decltype(cell);
        if (is_naive)
            return launch(context->stream, ga_naive_launch(context, task, g.rows, g.cols),
                          resize_naive<T>, Cells{out.data}, Cells{in.data}, g);
        return (fits_int ? resize<T, int> : resize<T, Index>)(context, Cells{out.data},
                                                              Cells{in.data}, g);
    });
    return ga_report_launch(task, is_naive ? GA_NAIVE : GA_VECTOR, &shape);
}
