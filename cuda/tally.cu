// Totals and counts by bins, with atomic operations. Where the bins fit in shared memory, each
// block has its own, in several copies if there is room, so that threads seldom wait for each
// other.
//
// Sums are kept in float64. Their order is not fixed, so a float64 result can differ in its last
// bits from run to run.
#include "sort_keys.cuh"

namespace
{
using namespace ga;
using Slot = unsigned long long;

constexpr int threads = 512, at_once = 4, shared_bytes = 48 << 10, usual_bytes = 32 << 10;
constexpr Slot sign = Slot(1) << 63;

// Every total starts as a slot of zeros. `Local` is a block's, which `merge` adds to the grid's.
// clang-format off
struct Count {
    using Local = unsigned;
    template <class Total> __device__ void take(Total *total, double) const { atomicAdd(total, Total(1)); }
    __device__ void merge(Slot *total, Local part) const { atomicAdd(total, Slot(part)); }
    __device__ Local joined(Local x, Local y) const { return x + y; }
    __device__ double finish(Slot total) const { return double(total); }
};
// clang-format on

struct Add {
    using Local = Slot;
    __device__ void take(Slot *total, double x) const
    {
#if __CUDA_ARCH__ >= 600
        atomicAdd(reinterpret_cast<double *>(total), x);
#else
        for (Slot seen = *total, assumed = ~seen; seen != assumed;) {
            assumed = seen;
            seen = atomicCAS(total, assumed, __double_as_longlong(finish(assumed) + x));
        }
#endif
    }
    __device__ void merge(Slot *total, Slot part) const
    {
        take(total, finish(part));
    }
    __device__ Slot joined(Slot x, Slot y) const
    {
        return __double_as_longlong(finish(x) + finish(y));
    }
    __device__ double finish(Slot total) const
    {
        return __longlong_as_double(total);
    }
};

// The total is the largest key so far. A key of 0 is a NaN.
struct Pick {
    using Local = Slot;
    Slot flip;
    __device__ void take(Slot *total, double x) const
    {
        const Slot bits = __double_as_longlong(x);
        if (x == x)
            merge(total, (bits & sign ? ~bits : bits | sign) ^ flip);
    }
    __device__ void merge(Slot *total, Slot key) const
    {
        if (key > *total) // soon seldom so, and a stale total is only too small
            atomicMax(total, key);
    }
    __device__ Slot joined(Slot x, Slot y) const { return max(x, y); }
    __device__ double finish(Slot total) const
    {
        total ^= flip;
        return __longlong_as_double(total & sign ? total ^ sign : ~total);
    }
};

struct Bins {
    Index terms, count;
    int copies; // in shared memory; a power of two, or 0
    Slot *totals;
};

// Calls `read(first, bins, values)`, which fills in `at_once` cells that lie `threads` apart. A bin
// counts from 0, and is negative for none.
template <class Op, class Read>
__device__ void tally(Op op, const Bins &b, typename Op::Local *local, Read read)
{
    for (int i = threadIdx.x; i < b.count * b.copies; i += threads)
        local[i] = 0;
    __syncthreads();
    for (Index first = Index(blockIdx.x) * at_once * threads + threadIdx.x; first < b.terms;
         first += Index(gridDim.x) * at_once * threads) {
        Index bins[at_once];
        double values[at_once] = {};
        read(first, bins, values);
#pragma unroll
        for (int k = 0; k < at_once; k++) {
            if (first + k * threads >= b.terms || bins[k] < 0 || bins[k] >= b.count)
                continue;
            if (b.copies > 0)
                op.take(&local[int(bins[k]) * b.copies + (threadIdx.x & (b.copies - 1))],
                        values[k]);
            else
                op.take(&b.totals[bins[k]], values[k]);
        }
    }
    __syncthreads();
    for (int bin = threadIdx.x; b.copies > 0 && bin < b.count; bin += threads) {
        typename Op::Local total = 0;
        for (int i = 0; i < b.copies; i++)
            total = op.joined(total, local[bin * b.copies + ((i + bin) & (b.copies - 1))]);
        if (total != 0)
            op.merge(&b.totals[bin], total);
    }
}

// Reads without a branch, so that the loads are under way together.
template <class T, class To>
__device__ void read_as(const void *cells, Index first, Index last, To (&to)[at_once])
{
    T own[at_once];
#pragma unroll
    for (int k = 0; k < at_once; k++)
        own[k] = static_cast<const T *>(cells)[min(first + k * threads, last)];
#pragma unroll
    for (int k = 0; k < at_once; k++)
        to[k] = To(own[k]);
}

template <class Op, class Place, class T>
__global__ __launch_bounds__(threads) void by_places(Op op, Bins b, const void *places,
                                                     const void *values, Index last_value)
{
    extern __shared__ Slot memory[];
    tally(op, b, reinterpret_cast<typename Op::Local *>(memory),
          [&](Index first, Index(&bins)[at_once], double(&own)[at_once]) {
              read_as<Place>(places, first, b.terms - 1, bins);
              if (!is_same<Op, Count>)
                  read_as<T>(values, first, last_value, own);
              for (Index &bin : bins)
                  bin--;
          });
}

// A float32 reaches an edge if it reaches the next float32 from there. The last edge is in the last
// bin, so it is rounded the other way.
template <class T>
__device__ T edge_at(const double *edges, int i, int count)
{
    if (is_same<T, double>)
        return T(edges[i]);
    return i < count ? __double2float_ru(edges[i]) : __double2float_rd(edges[i]);
}

// With `places`, this gives each cell's bin and counts nothing.
template <class T>
__global__ __launch_bounds__(threads) void by_edges(Bins b, const void *cells, const double *given,
                                                    double *places)
{
    extern __shared__ Slot memory[];
    const int count = int(b.count);
    T *edges = reinterpret_cast<T *>(memory);
    for (int i = threadIdx.x; b.copies > 0 && i <= count; i += threads)
        edges[i] = edge_at<T>(given, i, count);
    const auto edge = [&](int i) { return b.copies > 0 ? edges[i] : edge_at<T>(given, i, count); };
    const T low = edge_at<T>(given, 0, count), high = edge_at<T>(given, count, count);
    const T density = T(count) / (high - low);
    const auto bin_of = [&](T x) {
        if (!(x >= low && x <= high))
            return -1;
        int bin =
            max(0, min(int((x - low) * density), count - 1)); // if the edges are evenly spaced
        if (edge(bin) <= x && x < edge(bin + 1))
            return bin;
        bin = 0;
        for (int left = count; left > 1; left -= left / 2)
            bin += edge(bin + left / 2) <= x ? left / 2 : 0;
        return bin;
    };
    tally(Count{}, b, reinterpret_cast<unsigned *>(edges + (b.copies > 0 ? count + 1 : 0)),
          [&](Index first, Index(&bins)[at_once], double(&)[at_once]) {
              T own[at_once];
              read_as<T>(cells, first, b.terms - 1, own);
#pragma unroll
              for (int k = 0; k < at_once; k++) {
                  const int bin = bin_of(own[k]);
                  if (places && first + k * threads < b.terms)
                      places[first + k * threads] = bin + 1;
                  bins[k] = places ? -1 : bin;
              }
          });
}

// `factor`, if there is one, is the value of every cell that was counted.
template <class Op, class T>
__global__ __launch_bounds__(threads) void finish(Op op, Bins b, T *out, const T *factor)
{
    const Index bin = Index(blockIdx.x) * threads + threadIdx.x;
    if (bin >= b.count)
        return;
    const double total = op.finish(b.totals[bin]);
    out[bin] = T(factor && total != 0 ? total * *factor : total);
}

Index cells_of(const ga_tensor &tensor)
{
    return tensor.rows * tensor.cols;
}

Index bins_of(const ga_step &step)
{
    return step.statistic.has_edges ? cells_of(step.in[1]) - 1 : cells_of(step.out);
}

struct Grid {
    Bins bins;
    ga_launch shape;
    size_t shared;
};

Grid grid_of(const ga_context *context, const ga_task *task, size_t local_size, size_t edge_size)
{
    const ga_step &step = *task->step;
    Bins b = {cells_of(step.in[step.statistic.has_edges ? 0 : 1]), bins_of(step), 0,
              Cells{task->workspace}};
    const auto bytes = [&](int copies) {
        return size_t(b.count) * copies * local_size + size_t(b.count + 1) * edge_size;
    };
    const Index blocks =
        ga_min(4 * context->device.multiprocessors, ga_ceil_div(b.terms, 2 * at_once * threads));
    if (bytes(1) <= shared_bytes && b.count * blocks <= 2 * b.terms)
        b.copies = 1;
    while (b.copies > 0 && b.copies < 32 && bytes(2 * b.copies) <= usual_bytes)
        b.copies *= 2;
    return {b, ga_linear_launch(blocks, threads, 1), b.copies > 0 ? bytes(b.copies) : 0};
}

template <class Op, class T>
void finish_all(const ga_context *context, Op op, const Bins &b, T *out, const T *factor)
{
    launch(context->stream, ga_linear_launch(ga_ceil_div(b.count, threads), threads, 1),
           finish<Op, T>, op, b, out, factor);
}

template <class T>
ga_launch count_between(const ga_context *context, const ga_task *task)
{
    const ga_step &step = *task->step;
    const Grid g = grid_of(context, task, sizeof(unsigned), sizeof(T));
    double *out = Cells{step.out.data};
    by_edges<T><<<g.shape.grid[0], threads, g.shared, context->stream>>>(
        g.bins, step.in[0].data, Cells{step.in[1].data},
        step.statistic.gives_places ? out : nullptr);
    if (!step.statistic.gives_places)
        finish_all<Count, double>(context, {}, g.bins, out, nullptr);
    return g.shape;
}

template <class T, class Op>
ga_launch total_by_places(const ga_context *context, const ga_task *task, Op op)
{
    const ga_step &step = *task->step;
    const Grid g = grid_of(context, task, sizeof(typename Op::Local), 0);
    const ga_dtype dtype = step.in[1].dtype;
    using Value = Choose<is_same<Op, Count>, float, T>; // of which a count reads none
    const auto kernel = dtype == GA_FLOAT32   ? by_places<Op, float, Value>
                        : dtype == GA_FLOAT64 ? by_places<Op, double, Value>
                        : dtype == GA_INT32   ? by_places<Op, int, Value>
                                              : by_places<Op, Index, Value>;
    kernel<<<g.shape.grid[0], threads, g.shared, context->stream>>>(
        op, g.bins, step.in[1].data, step.in[0].data, cells_of(step.in[0]) - 1);
    finish_all<Op, T>(context, op, g.bins, Cells{step.out.data},
                      Cells{is_same<Op, Count> ? step.in[0].data : nullptr});
    return g.shape;
}

template <class T>
ga_launch run(const ga_context *context, const ga_task *task)
{
    const ga_statistic how = task->step->statistic;
    if (how.has_edges)
        return count_between<T>(context, task);
    if (how.reduction != GA_REDUCE_SUM)
        return total_by_places<T>(context, task,
                                  Pick{how.reduction == GA_REDUCE_MIN ? ~Slot(0) : 0});
    return cells_of(task->step->in[0]) == 1 ? total_by_places<T>(context, task, Count{})
                                            : total_by_places<T>(context, task, Add{});
}

} // namespace

ga_status ga_cuda_tally_prepare(ga_context *, const ga_task *task, int64_t *workspace)
{
    *workspace = bins_of(*task->step) * int64_t(sizeof(Slot));
    return GA_OK;
}

ga_status ga_cuda_tally(ga_context *context, const ga_task *task)
{
    cudaMemsetAsync(task->workspace, 0, bins_of(*task->step) * sizeof(Slot), context->stream);
    const ga_launch shape =
        (task->step->in[0].dtype == GA_FLOAT32 ? run<float> : run<double>)(context, task);
    return ga_report_launch(task, GA_VECTOR, &shape);
}
