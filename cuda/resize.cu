// Bilinear resampling. Texture units would do it in one fetch, but with 8-bit weights.
#include "dispatch.cuh"
#include "runtime/resample.h"

namespace
{
using namespace ga;

struct Geometry {
    Index in_rows, in_cols, rows, cols;
    bool corners;

    __device__ ga_position row_at(Index row) const
    {
        return ga_resample_position(row, in_rows, rows, corners);
    }
    __device__ ga_position col_at(Index col) const
    {
        return ga_resample_position(col, in_cols, cols, corners);
    }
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

template <class T, class Real>
__device__ T stretch(const T *row, Index col, Real weight)
{
    return blend(row[col], row[col + (weight > 0)], weight);
}

template <class T>
__global__ __launch_bounds__(most_threads) void resize_naive(T *out, const T *in, Geometry g)
{
    using Real = typename RealOf<T>::Type;
    for_own_cells(g.rows, g.cols, [&](Index row, Index col) {
        const ga_position y = g.row_at(row), x = g.col_at(col);
        const T *top = in + y.index * g.in_cols;
        const T *bottom = top + (y.weight > 0) * g.in_cols;
        out[row * g.cols + col] = blend(stretch(top, x.index, Real(x.weight)),
                                        stretch(bottom, x.index, Real(x.weight)), Real(y.weight));
    });
}

constexpr int band_threads = 128, band_rows = 32;

// A thread takes one pack of columns down a band of rows. It works out its columns' positions once,
// and keeps the two stretched source rows for as long as the output rows fall between them.
template <class T, int width>
__global__ __launch_bounds__(band_threads) void resize_bands(T *__restrict__ out,
                                                             const T *__restrict__ in, Geometry g)
{
    using Real = typename RealOf<T>::Type;
    __shared__ Index sources[band_rows];
    __shared__ Real row_weights[band_rows];
    const unsigned strips = (g.cols / width + band_threads - 1) / band_threads;
    const Index first_row = Index(blockIdx.x / strips) * band_rows;
    const Index col = (Index(blockIdx.x % strips) * band_threads + threadIdx.x) * width;
    const int height = g.rows - first_row < band_rows ? g.rows - first_row : band_rows;
    if (threadIdx.x < height) {
        const ga_position y = g.row_at(first_row + threadIdx.x);
        sources[threadIdx.x] = y.index;
        row_weights[threadIdx.x] = Real(y.weight);
    }
    __syncthreads();
    if (col >= g.cols)
        return;
    Index lefts[width];
    Real weights[width];
#pragma unroll
    for (int i = 0; i < width; i++) {
        const ga_position x = g.col_at(col + i);
        lefts[i] = x.index;
        weights[i] = Real(x.weight);
    }
    const auto stretched = [&](Index row) {
        Pack<T, width> pack;
#pragma unroll
        for (int i = 0; i < width; i++)
            pack.cells[i] = stretch(in + row * g.in_cols, lefts[i], weights[i]);
        return pack;
    };
    Pack<T, width> top = {}, bottom = {};
    Index held = -2;
    for (int r = 0; r < height; r++) {
        const Index source = sources[r];
        if (source != held) {
            top = source == held + 1 ? bottom : stretched(source);
            bottom = stretched(source + (source + 1 < g.in_rows));
            held = source;
        }
        Pack<T, width> pack;
#pragma unroll
        for (int i = 0; i < width; i++)
            pack.cells[i] = blend(top.cells[i], bottom.cells[i], row_weights[r]);
        *reinterpret_cast<Pack<T, width> *>(out + (first_row + r) * g.cols + col) = pack;
    }
}

} // namespace

ga_status ga_cuda_resize(ga_context *context, const ga_task *task)
{
    const ga_tensor &in = task->step->in[0];
    const ga_tensor &out = task->step->out;
    const Geometry g = {in.rows, in.cols, out.rows, out.cols, task->step->corners};
    const bool is_naive = task->variant == GA_NAIVE;
    const ga_launch shape = with_floating_cell(out.dtype, [&](auto cell) {
        using T = decltype(cell);
        if (is_naive)
            return launch(context->stream, ga_naive_launch(context, task, g.rows, g.cols),
                          resize_naive<T>, Cells{out.data}, Cells{in.data}, g);
        const int width = g.cols % pack_width<T> == 0 && is_aligned(out.data) ? pack_width<T> : 1;
        const int64_t blocks =
            ga_ceil_div(g.cols / width, band_threads) * ga_ceil_div(g.rows, band_rows);
        return launch(context->stream, ga_linear_launch(blocks, band_threads, 1),
                      width == 1 ? resize_bands<T, 1> : resize_bands<T, pack_width<T>>,
                      Cells{out.data}, Cells{in.data}, g);
    });
    return ga_report_launch(task, is_naive ? GA_NAIVE : GA_VECTOR, &shape);
}
