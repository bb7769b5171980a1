// One pass of imresize: a small kernel finds the weights, and another adds the terms.
#include "dispatch.cuh"
#include "runtime/zoom.h"

namespace
{
using namespace ga;

constexpr int threads = 128;
constexpr int group = 4; // of a thread's cells, which have the same weights

__global__ __launch_bounds__(threads) void weigh(const ga_zoom_table table, double width,
                                                 bool is_single)
{
    const Index cell = Index(blockIdx.x) * threads + threadIdx.x;
    if (cell < table.count)
        ga_zoom_weigh(&table, width, cell, is_single);
}

// A thread's cells lie `gap` apart in the source. A weight of 0 must not let a NaN in, and adding
// to -0 changes no number.
template <class T>
__device__ __forceinline__ void add_taps(const ga_zoom_table &table, Index cell, const T *in,
                                         Index stride, Index gap, Index count, T *out,
                                         Index out_gap)
{
    T sums[group];
#pragma unroll
    for (int i = 0; i < group; i++)
        sums[i] = -T(0);
    const Index first = table.firsts[cell];
    const T *weights = static_cast<const T *>(table.weights) + cell;
    const auto add = [&](int k, Index at) {
        const T weight = weights[k * table.count];
#pragma unroll
        for (int i = 0; i < group; i++) {
            const T value = in[at * stride + (i < count ? i * gap : 0)];
            sums[i] = weight == 0 ? sums[i] : sums[i] + weight * value;
        }
    };
    if (first >= 0 && first + table.taps <= table.from) {
#pragma unroll 4
        for (int k = 0; k < int(table.taps); k++)
            add(k, first + k);
    } else {
#pragma unroll 1
        for (int k = 0; k < int(table.taps); k++)
            add(k, ga_mirrored(first + k, table.from));
    }
#pragma unroll
    for (int i = 0; i < group; i++)
        if (i < count)
            out[i * out_gap] = sums[i];
}

// `width` counts real numbers. A block has one of the `strips` of a row.
template <class T>
__global__ __launch_bounds__(threads) void zoom_down(T *__restrict__ out, const T *__restrict__ in,
                                                     const ga_zoom_table table, Index width,
                                                     unsigned strips)
{
    const Index row = blockIdx.x / strips;
    const Index col = Index(blockIdx.x % strips) * threads * group + threadIdx.x;
    if (col < width)
        add_taps(table, row, in + col, width, threads, (width - col + threads - 1) / threads,
                 out + row * width + col, threads);
}

template <class T>
__global__ __launch_bounds__(threads) void zoom_across(T *__restrict__ out,
                                                       const T *__restrict__ in,
                                                       const ga_zoom_table table, Index rows,
                                                       unsigned strips, int parts)
{
    const Index row = Index(blockIdx.x / strips) * group;
    const Index col = Index(blockIdx.x % strips) * threads + threadIdx.x;
    const Index from = table.from * parts, width = table.count * parts;
    if (col < width)
        add_taps(table, col >> (parts - 1), in + row * from + (col & (parts - 1)), parts, from,
                 rows - row, out + row * width + col, width);
}

} // namespace

ga_status ga_cuda_zoom_prepare(ga_context *, const ga_task *task, int64_t *workspace)
{
    *workspace = ga_zoom_table_bytes(task->step);
    return GA_OK;
}

ga_status ga_cuda_zoom(ga_context *context, const ga_task *task)
{
    const ga_step *step = task->step;
    const ga_zoom_table table = ga_zoom_table_of(step, task->workspace);
    const bool is_single = ga_computes_in_single(step->out.dtype), is_down = step->axes == GA_DOWN;
    const int parts = ga_dtype_is_complex(step->out.dtype) ? 2 : 1;
    const Index rows = step->out.rows, width = step->out.cols * parts;
    const Cells out = {step->out.data}, in = {step->in[0].data};
    launch(context->stream, ga_linear_launch(ga_ceil_div(table.count, threads), threads, 1), weigh,
           table, ga_zoom_width(step->zoom), is_single);
    const auto strips = unsigned(ga_ceil_div(width, is_down ? threads * group : threads));
    const ga_launch shape =
        ga_linear_launch(strips * (is_down ? rows : ga_ceil_div(rows, group)), threads, 1);
    const auto add = [&](auto cell) {
        using T = decltype(cell);
        return is_down ? launch(context->stream, shape, zoom_down<T>, out, in, table, width, strips)
                       : launch(context->stream, shape, zoom_across<T>, out, in, table, rows,
                                strips, parts);
    };
    is_single ? add(float()) : add(double());
    return ga_report_launch(task, GA_VECTOR, &shape);
}
