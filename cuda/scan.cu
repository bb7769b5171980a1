// Running totals in one pass. A block takes a tile, publishes its total, and adds up the totals of
// the tiles before it. Those form a fixed tree, so that the order of summation does not depend on
// which block is first, as it does in CUB's scan.
//
// Both directions are a scan down the columns of some matrix, which starts afresh every `length`
// rows. Along the rows, that matrix has one column. The parts of a complex sum are two columns.
#include "dispatch.cuh"
#include "host/statistics.h"

#include <cuda_pipeline_primitives.h>

namespace
{
using namespace ga;

constexpr int threads = 256;
// Rows of a thread. The one more than 128 bytes keeps threads out of each other's banks.
template <class T>
constexpr int own = 128 / sizeof(T) + 1;

// clang-format off
template <class T>
struct Plain {
    using Cell = T;
    using Total = T;
    static __device__ T lift(T x) { return x; }
    static __device__ T finish(T x) { return x; }
};
template <class T>
struct Sum : Plain<T> {
    static __device__ T start() { return -T(0); }
    static __device__ T join(T x, T y) { return x + y; }
};
template <class T, bool is_max>
struct Extreme : Plain<T> {
    static __device__ T start() { return T(NAN); }
    static __device__ T join(T x, T y) { return is_max ? Alu().max(x, y) : Alu().min(x, y); }
};

template <class T> __device__ T size_of(T x) { return fabs(x); }
template <class T> __device__ T size_of(Complex<T> x) { return fmax(fabs(x.re), fabs(x.im)); }
template <class T> __device__ T shifted(T x, int by) { return ldexp(x, by); }
template <class T> __device__ Complex<T> shifted(Complex<T> x, int by) { return {ldexp(x.re, by), ldexp(x.im, by)}; }
// clang-format on

// The exponent is kept apart. Else a later tile's own product could overflow though an earlier one
// is zero, and give NaN.
template <class T>
struct Product {
    using Cell = T;
    struct Total {
        T value;
        int exponent;
    };

    static __device__ Total in_range(T value, int exponent)
    {
        const auto size = size_of(value);
        if ((size > 0x1p-60F && size < 0x1p60F) || size == 0 || !isfinite(size))
            return {value, exponent};
        const int shift = ilogb(size);
        return {shifted(value, -shift), exponent + shift};
    }
    static __device__ Total start()
    {
        Total one = {};
        Alu().cast(one.value, 1.0F);
        return one;
    }
    static __device__ Total lift(T x) { return in_range(x, 0); }
    static __device__ Total join(Total x, Total y)
    {
        return in_range(Alu().multiply(x.value, y.value),
                        max(-(1 << 29), min(x.exponent + y.exponent, 1 << 29)));
    }
    static __device__ T finish(Total x)
    {
        return x.exponent ? shifted(x.value, x.exponent) : x.value;
    }
};

// Some must be loading while others wait. Older chips have no room for so many.
template <class Op>
#if __CUDA_ARCH__ >= 800
constexpr int blocks_per_sm = sizeof(typename Op::Total) == 4   ? 6
                              : sizeof(typename Op::Total) == 8 ? 5
                                                                : 3;
#else
constexpr int blocks_per_sm = 1;
#endif

// A tile is `span` rows of `width` columns, and a block has `groups` threads for each column.
struct Layout {
    Index rows, cols, length, tiles, strips;
    int width, groups, span;
    int inverse_width; // times 2^16, rounded up
    bool is_packed;    // a tile is one stretch of memory, and starts at a multiple of 16 bytes
    int ahead;         // how many blocks later is the one that a block fetches for; 0 for none
    int radix;         // of the tree; 0 if no line goes on from one tile to the next
    unsigned long long *slots;
};

// Each word of a total has a slot, whose upper half says that it has come. So no fence is needed.
template <class Total>
struct Post {
    static constexpr int words = sizeof(Total) / 4;
    volatile unsigned long long *slots;

    __device__ void publish(Index at, Total total) const
    {
        unsigned parts[words];
        memcpy(parts, &total, sizeof total);
        for (int i = 0; i < words; i++)
            slots[at * words + i] = 1ULL << 32 | parts[i];
    }

    __device__ Total await(Index at) const
    {
        unsigned parts[words];
        for (int i = 0; i < words; i++) {
            unsigned long long slot = 0;
            while (slot == 0)
                slot = slots[at * words + i];
            parts[i] = unsigned(slot);
        }
        Total total;
        memcpy(&total, parts, sizeof total);
        return total;
    }
};

template <class Total>
__device__ Total from_lower_lane(Total total, int by)
{
    const int lanes = min(blockDim.x - threadIdx.x / 32 * 32, 32U);
    unsigned parts[sizeof total / 4];
    memcpy(parts, &total, sizeof total);
    for (unsigned &part : parts)
        part = __shfl_up_sync(~0U >> (32 - lanes), part, by);
    memcpy(&total, parts, sizeof total);
    return total;
}

// Leaves in `shared` the total of each thread and of those above it, up to `reach` threads in all:
// first of those in its own warp, and then of each warp before.
template <class Op, class Total>
__device__ void scan_groups(Total *shared, Total total, int reach, const Layout &l)
{
    const auto above_in_warp = [&](int thread) { return thread % 32 * l.inverse_width >> 16; };
    const int own_warp = above_in_warp(threadIdx.x) + 1;
    for (int by = 1; by * l.width < 32; by *= 2) {
        const Total above = from_lower_lane(total, by * l.width);
        total = by < min(reach, own_warp) ? Op::join(above, total) : total;
    }
    __syncthreads();
    shared[threadIdx.x] = total;
    __syncthreads();
    for (int taken = own_warp; taken < reach;) {
        const int thread = threadIdx.x - taken * l.width;
        total = Op::join(shared[thread], total);
        taken += above_in_warp(thread) + 1;
    }
    __syncthreads();
    shared[threadIdx.x] = total;
    __syncthreads();
}

// The total of the `behind` rows before the tile. A unit of the tree is a tile, or `radix` units of
// the level below, and its total is of the rows since a line last started. The last tile of a unit
// publishes that before it waits for anything outside the unit, so no long chain of waits forms.
template <class Op, class Total>
__device__ Total look_back(Total *shared, Total own_total, unsigned tile, Index col, Index behind,
                           bool goes_through, const Layout &l)
{
    const Post<Total> post = {l.slots};
    const int group = threadIdx.x / l.width;
    Total *last = shared + (l.groups - 1) * l.width + threadIdx.x % l.width;
    const bool is_there = col < l.cols;
    if (group == 0 && is_there)
        post.publish(tile * l.cols + col, own_total);
    Total found = Op::start();
    Index level = 0, unit_rows = l.span;
    unsigned units = unsigned(l.tiles);
    for (bool is_last = true; tile > 0 && (is_last || behind > 0); unit_rows *= l.radix) {
        const int digit = tile % l.radix;
        for (int back = group; is_there && back < digit && back * unit_rows < behind;
             back += l.groups)
            found = Op::join(post.await((level + tile - 1 - back) * l.cols + col), found);
        behind -= digit * unit_rows;
        level += units;
        units = (units + l.radix - 1) / l.radix;
        tile /= l.radix;
        is_last &= digit == l.radix - 1;
        if (is_last)
            scan_groups<Op>(shared, found, group + 1, l);
        if (is_last && group == 0 && is_there)
            post.publish((level + tile) * l.cols + col,
                         goes_through ? Op::join(*last, own_total) : own_total);
    }
    scan_groups<Op>(shared, found, group + 1, l);
    return *last;
}

// Calls `move(offset in the matrix, offset in the tile, cells)` for the thread's share of a tile.
// The last is a type, which says how many move at once.
template <class T, class Move>
__device__ void for_own_share(const Layout &l, Index top, Index col, Move move)
{
    const int rows = int(min(Index(l.span), l.rows - top));
    if (l.is_packed && rows == l.span) {
#pragma unroll
        for (int k = 0; k <= own<T> / pack_width<T>; k++) {
            const int i = (threadIdx.x + k * blockDim.x) * pack_width<T>;
            if (i < rows * l.width)
                move(top * l.cols + i, i, Pack<T, pack_width<T>>());
        }
        return;
    }
    const int group = threadIdx.x / l.width;
    Index at = (top + group) * l.cols + col;
#pragma unroll
    for (int k = 0; k < own<T>; k++, at += l.groups * l.cols)
        if (col < l.cols && group + k * l.groups < rows)
            move(at, threadIdx.x + k * blockDim.x, T());
}

// Keeps memory busy while blocks wait for each other, by asking for a later block's share of it.
template <class T>
__device__ void fetch_ahead(const T *in, const Layout &l)
{
    constexpr int line = 128 / sizeof(T);
    const unsigned later = blockIdx.x + l.ahead, strips = unsigned(l.strips);
    const Index share = Index(l.span) * l.width;
    const Index first = later / strips * l.span * l.cols + later % strips * share;
    const Index end = min(first + share, l.rows * l.cols);
    for (Index at = first + threadIdx.x * line; at < end; at += blockDim.x * line)
        asm volatile("prefetch.global.L2 [%0];" ::"l"(in + at));
}

// Goes through a thread's rows, and returns the total since a line last started. That happens at
// row `start`, and then every `period` rows. With a carry, which belongs to the rows before
// `start`, it replaces them by the results. The carry is added last, so that it rounds each of
// those once.
template <class Op, bool restarts, class T, class Total = typename Op::Total>
__device__ Total run_through(T *cells, int stride, int start, int period, const Total *carry)
{
    Total total = Op::start();
#pragma unroll(restarts || sizeof(Total) > sizeof(T) ? 3 : own <T>)
    for (int k = 0, next = start; k < own<T>; k++, cells += stride) {
        const Total cell = Op::lift(*cells);
        total = k == 0 || (restarts && k == next) ? cell : Op::join(total, cell);
        next += k == next ? period : 0;
        if (carry)
            *cells = Op::finish(!restarts || k < start ? Op::join(*carry, total) : total);
    }
    return total;
}

// As CUB's scan does, this relies on blocks starting in the order of their numbers.
template <class Op, class T = typename Op::Cell>
__global__ __launch_bounds__(threads, blocks_per_sm<Op>) void scan_tiles(T *out, const T *in,
                                                                         Layout l)
{
    using Total = typename Op::Total;
    __shared__ __align__(16) T cells[threads * own<T>];
    __shared__ Total totals[threads];
    const unsigned tile = blockIdx.x / unsigned(l.strips);
    const int group = threadIdx.x / l.width, lane = threadIdx.x % l.width;
    const Index top = Index(tile) * l.span;
    const Index col = Index(blockIdx.x % unsigned(l.strips)) * l.width + lane;
    for_own_share<T>(l, top, col, [&](Index at, int i, auto unit) {
        __pipeline_memcpy_async(cells + i, in + at, sizeof unit);
    });
    __pipeline_commit();
    if (l.ahead > 0)
        fetch_ahead(in, l);
    // Rows of the present line that come before the tile, and before the thread's own
    const Index behind = top % l.length, before = (behind + group * own<T>) % l.length;
    const int period = int(min(l.length, Index(own<T>)));
    const int start = before == 0 ? 0 : int(min(l.length - before, Index(own<T>)));
    const bool restarts = __any_sync(__activemask(), start < own<T>);
    __pipeline_wait_prior(0);
    __syncthreads();

    T *mine = cells + group * own<T> * l.width + lane;
    const auto run = [&](const Total *carry) {
        return restarts ? run_through<Op, true>(mine, l.width, start, period, carry)
                        : run_through<Op, false>(mine, l.width, start, period, carry);
    };
    const int groups_before = (int(min(before, Index(group) * own<T>)) + own<T> - 1) / own<T>;
    scan_groups<Op>(totals, run(nullptr), start < own<T> ? 1 : groups_before + 1, l);
    Total carry = groups_before > 0 ? totals[threadIdx.x - l.width] : Op::start();
    if (l.radix > 0) {
        const Total earlier =
            look_back<Op>(totals, totals[(l.groups - 1) * l.width + lane], tile, col, behind,
                          behind > 0 && behind + l.span <= l.length, l);
        carry = before > group * own<T> ? Op::join(earlier, carry) : carry;
    }
    run(&carry);
    __syncthreads();
    for_own_share<T>(l, top, col, [&](Index at, int i, auto unit) {
        using Unit = decltype(unit);
        *reinterpret_cast<Unit *>(out + at) = *reinterpret_cast<Unit *>(cells + i);
    });
}

constexpr int few_rows = 24, side_by_side = 4, at_once = 4;

// For many short columns, which would leave a tile nearly empty.
template <class Op, class T = typename Op::Cell>
__global__ __launch_bounds__(threads) void scan_columns(T *out, const T *in, int rows, Index cols)
{
    typename Op::Total totals[side_by_side] = {};
    const Index first = Index(blockIdx.x) * side_by_side * threads + threadIdx.x;
    for (int top = 0; top < rows; top += at_once) {
        T cells[at_once][side_by_side] = {};
#pragma unroll
        for (int n = 0; n < at_once * side_by_side; n++) {
            const int k = n / side_by_side, i = n % side_by_side;
            if (top + k < rows && first + i * threads < cols)
                cells[k][i] = in[(top + k) * cols + first + i * threads];
        }
#pragma unroll
        for (int n = 0; n < at_once * side_by_side; n++) {
            const int k = n / side_by_side, i = n % side_by_side;
            const auto cell = Op::lift(cells[k][i]);
            totals[i] = top + k == 0 ? cell : Op::join(totals[i], cell);
            if (top + k < rows && first + i * threads < cols)
                out[(top + k) * cols + first + i * threads] = Op::finish(totals[i]);
        }
    }
}

template <class T>
Layout layout_of(const ga_step &step)
{
    const ga_tensor &in = step.in[0];
    const Index parts = Index(ga_dtype_size(in.dtype) / sizeof(T));
    const bool is_down = step.axes == GA_DOWN;
    Layout l = {};
    l.rows = is_down ? in.rows : in.rows * in.cols;
    l.cols = is_down ? in.cols * parts : parts;
    l.length = is_down ? in.rows : in.cols;
    const int needed = int(ga_min(ga_ceil_div(l.rows, own<T>), threads));
    // Where rows are not aligned, neighbouring strips share sectors, so fewer strips are better.
    const int strip = l.cols * sizeof(T) % 32 != 0 && l.cols > 512 ? 64 : 32;
    l.width =
        int(l.cols <= 64 ? l.cols : ga_min(l.cols, ga_max(strip, threads / 32 / needed * 32)));
    l.groups = threads / l.width;
    if (l.groups > 16) // so that a tile is whole packs
        l.groups -= l.groups % 4;
    l.groups = int(ga_min(l.groups, needed));
    l.inverse_width = int(ga_ceil_div(1 << 16, l.width));
    l.span = l.groups * own<T>;
    const Index whole_lines = l.span / l.length * l.length;
    if (l.rows <= l.span || 4 * whole_lines >= 3 * l.span)
        l.span = int(whole_lines);
    else
        l.radix = int(ga_max(l.groups, 8));
    l.tiles = ga_ceil_div(l.rows, l.span);
    l.strips = ga_ceil_div(l.cols, l.width);
    l.is_packed = l.strips == 1 && l.span * l.cols % pack_width<T> == 0 && is_aligned(in.data) &&
                  is_aligned(step.out.data);
    return l;
}

template <class Op>
int64_t slot_bytes(const Layout &l)
{
    int64_t units = l.tiles + 1;
    for (int64_t level = l.tiles; l.radix > 0 && level > 1;)
        units += level = ga_ceil_div(level, l.radix);
    return l.radix > 0 ? units * l.cols * 2 * int64_t(sizeof(typename Op::Total)) : 0;
}

template <class Visit>
void with_operation(const ga_step &step, Visit visit)
{
    const auto kind = ga_reduction(step.statistic.reduction);
    if (kind == GA_REDUCE_PROD && ga_dtype_is_complex(step.out.dtype))
        return step.out.dtype == GA_COMPLEX64 ? visit(Product<Complex<float>>{})
                                              : visit(Product<Complex<double>>{});
    const auto with_real = [&](auto cell) {
        using T = decltype(cell);
        if (kind == GA_REDUCE_SUM)
            visit(Sum<T>{});
        else if (kind == GA_REDUCE_PROD)
            visit(Product<T>{});
        else if (kind == GA_REDUCE_MAX)
            visit(Extreme<T, true>{});
        else
            visit(Extreme<T, false>{});
    };
    return ga_computes_in_single(step.out.dtype) ? with_real(float{}) : with_real(double{});
}

} // namespace

ga_status ga_cuda_scan_prepare(ga_context *, const ga_task *task, int64_t *workspace)
{
    with_operation(*task->step, [&](auto op) {
        using Op = decltype(op);
        *workspace = slot_bytes<Op>(layout_of<typename Op::Cell>(*task->step));
    });
    return GA_OK;
}

ga_status ga_cuda_scan(ga_context *context, const ga_task *task)
{
    const ga_step &step = *task->step;
    const Cells out = {step.out.data}, in = {step.in[0].data};
    ga_launch shape = {};
    with_operation(step, [&](auto op) {
        using Op = decltype(op);
        Layout l = layout_of<typename Op::Cell>(step);
        l.ahead = l.radix > 0 ? context->device.multiprocessors : 0;
        l.slots = Cells{task->workspace};
        if (l.radix > 0)
            cudaMemsetAsync(l.slots, 0, size_t(slot_bytes<Op>(l)), context->stream);
        if (l.rows == l.length && l.rows <= few_rows)
            shape =
                launch(context->stream,
                       ga_linear_launch(ga_ceil_div(l.cols, side_by_side * threads), threads, 1),
                       scan_columns<Op>, out, in, int(l.rows), l.cols);
        else
            shape =
                launch(context->stream, ga_linear_launch(l.tiles * l.strips, l.groups * l.width, 1),
                       scan_tiles<Op>, out, in, l);
    });
    return ga_report_launch(task, GA_VECTOR, &shape);
}
