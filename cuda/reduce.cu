// Reductions in one launch. Where several blocks share a line, each leaves a partial result and the
// last to finish merges them in a fixed order, so every run gives the same bits.
#include "dispatch.cuh"
#include "folds.cuh"

namespace
{
using namespace ga;

constexpr int threads = 256;
constexpr int loads_in_flight = 4;

struct Problem {
    const void *in;
    Index rows, cols;
    void *out;
    ga_dtype out_dtype;
    double divisor;
    int *saturated;
    int parts; // blocks that share a line
    void *partials;
    unsigned *tickets;
};

template <class T>
__device__ void store_cell(Alu &alu, T &cell, Wide value)
{
    if constexpr (is_complex<T>)
        alu.cast(cell, value);
    else
        alu.cast(cell, value.re);
}

__device__ void store(const Problem &p, Index index, Wide value)
{
    Alu alu;
#define STORE(id, name, matlab_class, Part, parts, round, Cell, ...)                               \
    if (p.out_dtype == id)                                                                         \
        store_cell(alu, static_cast<Cell *>(p.out)[index], value);
    GA_DTYPE_ROWS(STORE)
    if (alu.saturated)
        *p.saturated = 1;
}

// One thread per result, summing in order.
template <class Fold>
__global__ __launch_bounds__(most_threads) void reduce_naive(Problem p, Index out_rows,
                                                             Index out_cols)
{
    const auto *in = static_cast<const typename Fold::Cell *>(p.in);
    for_own_cells(out_rows, out_cols, [&](Index row, Index col) {
        auto value = Fold::start();
        for (Index r = row; r < p.rows; r += out_rows)
            for (Index c = col; c < p.cols; c += out_cols)
                value = Fold::take(value, in[r * p.cols + c]);
        store(p, row * out_cols + col, Fold::result(value, p.divisor));
    });
}

// Applies `move` to each 32-bit word of a value.
template <class Value, class Move>
__device__ Value by_words(Value value, Move move)
{
    int words[sizeof(Value) / 4];
    memcpy(words, &value, sizeof value);
#pragma unroll
    for (unsigned i = 0; i < sizeof(Value) / 4; i++)
        words[i] = move(words[i], i);
    memcpy(&value, words, sizeof value);
    return value;
}

// Another block wrote it, so it must not come from this multiprocessor's cache.
template <class Value>
__device__ Value read_partial(const Value *partial)
{
    return by_words(Value{},
                    [&](int, int i) { return __ldcg(reinterpret_cast<const int *>(partial) + i); });
}

// Merges within each run of `span` threads, those that lie a multiple of `stride` apart. The first
// `stride` threads of the run get the results. Both are powers of two.
template <class Fold>
__device__ typename Fold::Value merge_threads(typename Fold::Value value, int stride, int span)
{
    __shared__ typename Fold::Value of_warps[threads];
    for (int gap = min(span, 32) / 2; gap >= stride; gap /= 2)
        value = Fold::merge(value, by_words(value, [&](int word, int) {
                                return __shfl_down_sync(~0U, word, gap);
                            }));
    if (span <= 32)
        return value;
    __syncthreads();
    of_warps[threadIdx.x] = value;
    __syncthreads();
    for (int gap = 32; int(threadIdx.x) % span < stride && gap < span; gap += 32)
        value = Fold::merge(value, of_warps[threadIdx.x + gap]);
    return value;
}

// The ticket wraps round to zero, ready for the next launch.
__device__ bool is_last_part(const Problem &p, unsigned line)
{
    __shared__ bool is_last;
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0)
        is_last = atomicInc(&p.tickets[line], p.parts - 1) == unsigned(p.parts - 1);
    __syncthreads();
    return is_last;
}

// Visits packs[first], packs[first + step] and so on before `end`, with several loads in flight.
template <class P, class Visit>
__device__ void stream_packs(const P *packs, Index first, Index end, Index step, Visit visit)
{
    Index i = first;
    for (; i + (loads_in_flight - 1) * step < end; i += loads_in_flight * step) {
        P loaded[loads_in_flight];
#pragma unroll
        for (int j = 0; j < loads_in_flight; j++)
            loaded[j] = packs[i + j * step];
#pragma unroll
        for (int j = 0; j < loads_in_flight; j++)
            visit(loaded[j]);
    }
    for (; i < end; i += step)
        visit(packs[i]);
}

// `span` threads take a row; with several parts, that many whole blocks do.
template <class Fold>
__global__ __launch_bounds__(threads, GA_BLOCKS_PER_SM) void reduce_rows(Problem p, int span)
{
    using T = typename Fold::Cell;
    constexpr int width = pack_width<T>;
    const Index row = Index(blockIdx.x / p.parts) * (threads / span) + threadIdx.x / span;
    const int part = blockIdx.x % p.parts;
    const Index lane = Index(part) * span + threadIdx.x % span;
    const Index lanes = Index(p.parts) * span;
    auto value = Fold::start();
    if (row < p.rows) {
        const T *cells = static_cast<const T *>(p.in) + row * p.cols;
        const Index head = min(p.cols, Index(-reinterpret_cast<uintptr_t>(cells) % 16 / sizeof(T)));
        const Index packs = (p.cols - head) / width;
        stream_packs(reinterpret_cast<const Pack<T, width> *>(cells + head), lane, packs, lanes,
                     [&](Pack<T, width> pack) {
                         for (const T cell : pack.cells)
                             value = Fold::take(value, cell);
                     });
        for (Index i = lane; i < p.cols - packs * width; i += lanes) // before and after the packs
            value = Fold::take(value, cells[i < head ? i : i + packs * width]);
    }
    value = merge_threads<Fold>(value, 1, span);
    if (p.parts > 1) {
        auto *partials = static_cast<typename Fold::Value *>(p.partials) + row * p.parts;
        if (threadIdx.x == 0)
            partials[part] = value;
        if (!is_last_part(p, row))
            return;
        value = Fold::start();
        for (int i = threadIdx.x; i < p.parts; i += threads)
            value = Fold::merge(value, read_partial(partials + i));
        value = merge_threads<Fold>(value, 1, threads);
    }
    if (threadIdx.x % span == 0 && row < p.rows)
        store(p, row, Fold::result(value, p.divisor));
}

// A block takes a strip of `across` packs; its other threads, and the other parts, take other rows.
template <class Fold, int width>
__global__ __launch_bounds__(threads, GA_BLOCKS_PER_SM) void reduce_columns(Problem p, int across)
{
    using P = Pack<typename Fold::Cell, width>;
    const unsigned strips = gridDim.x / p.parts;
    const unsigned strip = blockIdx.x % strips;
    const int part = blockIdx.x / strips;
    const int down = threads / across;
    const int y = threadIdx.x / across;
    const Index packs = p.cols / width;
    const Index x = Index(strip) * across + threadIdx.x % across;
    typename Fold::Value values[width];
    for (auto &value : values)
        value = Fold::start();
    if (x < packs)
        stream_packs(static_cast<const P *>(p.in) + x, (Index(part) * down + y) * packs,
                     p.rows * packs, Index(p.parts) * down * packs, [&](P pack) {
#pragma unroll
                         for (int i = 0; i < width; i++)
                             values[i] = Fold::take(values[i], pack.cells[i]);
                     });
    for (auto &value : values)
        value = merge_threads<Fold>(value, across, threads);
    if (p.parts > 1) {
        auto *partials = static_cast<typename Fold::Value *>(p.partials) + x * width;
        for (int i = 0; i < width && y == 0 && x < packs; i++)
            partials[part * p.cols + i] = values[i];
        if (!is_last_part(p, strip))
            return;
#pragma unroll
        for (int i = 0; i < width; i++) {
            values[i] = Fold::start();
            for (int other = y; other < p.parts && x < packs; other += down)
                values[i] = Fold::merge(values[i], read_partial(partials + other * p.cols + i));
        }
        for (auto &value : values)
            value = merge_threads<Fold>(value, across, threads);
    }
#pragma unroll
    for (int i = 0; i < width; i++)
        if (y == 0 && x < packs)
            store(p, x * width + i, Fold::result(values[i], p.divisor));
}

int power_of_two_for(int64_t count, int most)
{
    int power = 1;
    while (power < count && power < most)
        power *= 2;
    return power;
}

// As many as fill the device once, if there is that much work.
int parts_for(int64_t lines, int64_t loads_per_thread, int wave)
{
    return ga_max(1, ga_min(wave / lines, loads_per_thread / loads_in_flight));
}

template <class Fold>
ga_launch launch_rows(cudaStream_t stream, Problem p, int wave)
{
    const int64_t packs = p.cols / pack_width<typename Fold::Cell>;
    const int span = power_of_two_for(packs / loads_in_flight, threads);
    p.parts = span == threads ? parts_for(p.rows, packs / threads, wave) : 1;
    const int64_t blocks = ga_ceil_div(p.rows, threads / span) * p.parts;
    return launch(stream, ga_linear_launch(blocks, threads, 1), reduce_rows<Fold>, p, span);
}

template <class Fold>
ga_launch launch_columns(cudaStream_t stream, Problem p, int wave)
{
    constexpr int full = pack_width<typename Fold::Cell>;
    static_assert(32 * full * sizeof(typename Fold::Value) + 16 <= GA_SCRATCH_PER_BLOCK);
    const int width = p.cols % full == 0 && is_aligned(p.in) ? full : 1;
    const int across = power_of_two_for(p.cols / width, 32);
    const int64_t strips = ga_ceil_div(p.cols / width, across);
    p.parts = parts_for(strips, p.rows / (threads / across), wave);
    return launch(stream, ga_linear_launch(strips * p.parts, threads, 1),
                  width == 1 ? reduce_columns<Fold, 1> : reduce_columns<Fold, full>, p, across);
}

template <class Fold>
ga_launch launch_fold(const ga_context *context, const ga_task *task)
{
    const ga_step &step = *task->step;
    const ga_tensor &out = step.out;
    const int wave = context->device.multiprocessors * GA_BLOCKS_PER_SM;
    char *scratch = static_cast<char *>(context->scratch);
    Problem p = {step.in[0].data,     step.in[0].rows,
                 step.in[0].cols,     out.data,
                 out.dtype,           step.divisor,
                 context->saturated,  1,
                 scratch + 16 * wave, reinterpret_cast<unsigned *>(scratch)};
    if (task->variant == GA_NAIVE)
        return launch(context->stream, ga_naive_launch(context, task, out.rows, out.cols),
                      reduce_naive<Fold>, p, out.rows, out.cols);
    if constexpr (!is_norm<Fold>) // which is always of the whole matrix
        if (out.cols > 1)
            return launch_columns<Fold>(context->stream, p, wave);
    p.cols = p.rows * p.cols / out.rows;
    p.rows = out.rows;
    return launch_rows<Fold>(context->stream, p, wave);
}

template <class T>
ga_launch launch_reduction(const ga_context *context, const ga_task *task)
{
    if constexpr (std::is_same_v<T, double> || std::is_same_v<T, Wide>)
        if (task->step->divisor > 1)
            return launch_fold<Mean<T>>(context, task);
#define LAUNCH(id, kind, merge, result, start, step, finish, Fold)                                 \
    case GA_REDUCE_##id:                                                                           \
        return launch_fold<Fold<T>>(context, task);
    switch (task->step->reduction) {
        GA_REDUCTION_ROWS(LAUNCH)
    }
    return {};
}

} // namespace

ga_status ga_cuda_reduce(ga_context *context, const ga_task *task)
{
    const ga_launch shape = with_cell(task->step->in[0].dtype, [&](auto cell) {
        return launch_reduction<decltype(cell)>(context, task);
    });
    return ga_report_launch(task, task->variant == GA_NAIVE ? GA_NAIVE : GA_VECTOR, &shape);
}
