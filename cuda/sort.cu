// Stable sorts of rows; columns are transposed first. A block sorts as many rows as it can hold, by
// merging. Longer rows are cut into runs, which further passes merge in pairs. The longest go to
// CUB's radix sort, whose passes do not grow in number with the length.
#include "sort_keys.cuh"

namespace
{
using namespace ga;

constexpr int own = 17; // cells of a thread. An odd number keeps threads out of each other's banks.
constexpr int merging_threads = 256, tile = own * merging_threads;
template <class Key>
constexpr int sorting_threads = 2048 / sizeof(Key); // at most

// Where a pass writes: the results if it is the last, and else keys and places for the next.
template <class Key>
struct Sink {
    KeyRule<Key> rule;
    const Key *cells;
    Key *sorted;
    double *places;
    Key *next_keys;
    unsigned *next_places;

    // `start` is the offset of the line.
    template <bool has_places>
    __device__ void put(Index at, Index start, Key key, unsigned place) const
    {
        if (next_keys) {
            next_keys[at] = key;
            if (has_places)
                next_places[at] = place;
            return;
        }
        const Key bits = rule.bits_of(key);
        if (has_places)
            places[at] = place + 1;
        if (sorted) // with places, both zeros have one key
            sorted[at] = has_places && bits == 0 ? cells[start + place] : bits;
    }
};

// How many of the first `count` cells of a merge come from a.
template <class Key>
__device__ int split_at(const Key *a, int a_count, const Key *b, int b_count, int count)
{
    int low = max(0, count - b_count), high = min(count, a_count);
    while (low < high) {
        const int middle = (low + high) / 2;
        if (a[middle] <= b[count - 1 - middle])
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// A thread's cells of the merge of shared[first, middle) and shared[middle, end), after `skipped`.
// It reads up to `own` cells past the end.
template <class Key>
__device__ void merge(const Key *shared, int first, int middle, int end, int skipped,
                      Key (&keys)[own], int (&sources)[own])
{
    int i =
        first + split_at(shared + first, middle - first, shared + middle, end - middle, skipped);
    int j = middle + skipped - (i - first);
    Key a = shared[i], b = shared[j];
#pragma unroll
    for (int k = 0; k < own; k++) {
        const bool takes_b = i >= middle || (j < end && b < a);
        keys[k] = takes_b ? b : a;
        sources[k] = takes_b ? j : i;
        const Key next = shared[sources[k] + 1];
        i += !takes_b;
        j += takes_b;
        a = takes_b ? a : next;
        b = takes_b ? next : b;
    }
}

template <class T>
__device__ void share(T *shared, const T (&values)[own], int count)
{
    __syncthreads();
#pragma unroll
    for (int k = 0; k < own; k++)
        if (k < count)
            shared[k] = values[k];
    __syncthreads();
}

// Writes the block's `total` cells, of which the thread has `count` from `first`, in whole lines of
// memory. They are of lines of `length` cells, and the first of those starts at `start`.
template <bool has_places, class Key>
__device__ void write_out(const Sink<Key> &sink, Key *shared, const Key (&keys)[own],
                          const unsigned (&places)[own], int first, int count, int total, Index at,
                          Index start, Index length)
{
    Key striped[own];
    share(shared + first, keys, count);
#pragma unroll
    for (int k = 0; k < own; k++)
        striped[k] = shared[min(int(threadIdx.x + k * blockDim.x), total)];
    unsigned *shared_places = reinterpret_cast<unsigned *>(shared);
    if (has_places)
        share(shared_places + first, places, count);
#pragma unroll
    for (int k = 0; k < own; k++) {
        const int i = threadIdx.x + k * blockDim.x;
        if (i >= total)
            break;
        const bool needs_line = has_places && total > length && sink.rule.bits_of(striped[k]) == 0;
        sink.template put<has_places>(at + i, start + (needs_line ? i - i % int(length) : 0),
                                      striped[k], has_places ? shared_places[i] : 0);
    }
}

// A block has `together` whole lines or, if that is 1, one of a line's `runs` runs.
struct Runs {
    Index lines, length;
    int run, runs, together, team;
};

template <class Key, bool has_places>
__global__ __launch_bounds__(sorting_threads<Key>) void sort_runs(Sink<Key> sink, Runs r)
{
    extern __shared__ __align__(8) char memory[];
    Key *shared = reinterpret_cast<Key *>(memory);
    const Index line = Index(blockIdx.x / r.runs) * r.together, start = line * r.length;
    const int offset = int(blockIdx.x % r.runs) * r.run;
    const int n = int(max(min(Index(r.run), r.length - offset), Index(0)));
    const int total = n * int(min(Index(r.together), r.lines - line));
    const int base = min(int(threadIdx.x) / r.team * n, total);
    const int member = threadIdx.x % r.team, first = member * own;
    const int count = base < total ? max(min(own, n - first), 0) : 0;
    Key keys[own];
    unsigned places[own];
#pragma unroll
    for (int k = 0; k < own; k++) {
        const int i = threadIdx.x + k * blockDim.x;
        keys[k] = i < total ? sink.cells[start + offset + i] : 0;
    }
#pragma unroll
    for (int k = 0; k < own; k++)
        shared[threadIdx.x + k * blockDim.x] = sink.rule.key_of(keys[k]);
    __syncthreads();
#pragma unroll
    for (int k = 0; k < own; k++) {
        keys[k] = k < count ? shared[base + first + k] : KeyRule<Key>::last;
        places[k] = offset + first + k;
    }
    // Only neighbours change places, so equal keys keep their order.
#pragma unroll
    for (int round = 0; round < own; round++) {
        if (round >= n)
            break;
#pragma unroll
        for (int k = round % 2; k + 1 < own; k += 2) {
            const Key a = keys[k], b = keys[k + 1];
            const unsigned p = places[k], q = places[k + 1];
            keys[k] = b < a ? b : a;
            keys[k + 1] = b < a ? a : b;
            places[k] = b < a ? q : p;
            places[k + 1] = b < a ? p : q;
        }
    }
    for (int width = 1; width * own < n; width *= 2) {
        int sources[own] = {};
        const int pair = (member & -(2 * width)) * own;
        share(shared + base + first, keys, count);
        if (count > 0)
            merge(shared + base, pair, min(pair + width * own, n), min(pair + 2 * width * own, n),
                  first - pair, keys, sources);
        if (!has_places)
            continue;
        unsigned *shared_places = reinterpret_cast<unsigned *>(shared) + base;
        share(shared_places + first, places, count);
#pragma unroll
        for (int k = 0; k < own; k++)
            places[k] = shared_places[sources[k]];
    }
    write_out<has_places>(sink, shared, keys, places, base + first, count, total, start + offset,
                          start, r.length);
}

// split_at for a warp, which tries 32 places at a time to wait less often for memory.
template <class Key>
__device__ Index split_by_warp(const Key *a, Index a_count, const Key *b, Index b_count,
                               Index count)
{
    Index low = max(Index(0), count - b_count), high = min(count, a_count);
    while (low < high) {
        const Index step = (high - low + 31) / 32, tried = low + threadIdx.x % 32 * step;
        const int below =
            __popc(__ballot_sync(~0U, tried < high && a[tried] <= b[count - 1 - tried]));
        high = min(high, low + below * step);
        low = below ? low + (below - 1) * step + 1 : low;
    }
    return low;
}

// Each line has `pairs` pairs of runs of `run` cells, and each pair has `tiles` blocks.
struct Pairs {
    Index length, run;
    int pairs, tiles;
};

template <class Key, bool has_places>
__global__ __launch_bounds__(merging_threads) void merge_runs(Sink<Key> sink, const Key *in,
                                                              const unsigned *in_places, Pairs p)
{
    __shared__ Key shared[tile + own + 1];
    __shared__ Index splits[2];
    const Index start = blockIdx.x / p.tiles / p.pairs * p.length;
    const Index pair = blockIdx.x / p.tiles % p.pairs * 2 * p.run;
    const Index cells = min(2 * p.run, p.length - pair), a_count = min(p.run, cells);
    const Index size = (cells + p.tiles - 1) / p.tiles, skipped = blockIdx.x % p.tiles * size;
    const int total = int(min(size, cells - skipped));
    if (total <= 0)
        return;
    const Index a = start + pair, b = a + a_count;
    if (threadIdx.x < 64) {
        const Index split = split_by_warp(in + a, a_count, in + b, cells - a_count,
                                          skipped + threadIdx.x / 32 * total);
        if (threadIdx.x % 32 == 0)
            splits[threadIdx.x / 32] = split;
    }
    __syncthreads();
    const int middle = int(splits[1] - splits[0]);
    const Index from_a = a + splits[0], from_b = b + skipped - splits[0] - middle;
    Key keys[own];
    unsigned places[own];
#pragma unroll
    for (int k = 0; k < own; k++) {
        const int i = threadIdx.x + k * merging_threads;
        const Index at = (i < middle ? from_a : from_b) + i;
        keys[k] = i < total ? in[at] : 0;
        places[k] = has_places && i < total ? in_places[at] : 0;
    }
#pragma unroll
    for (int k = 0; k < own; k++)
        shared[threadIdx.x + k * merging_threads] = keys[k];
    __syncthreads();
    const int first = threadIdx.x * own, count = max(min(own, total - first), 0);
    int sources[own] = {};
    if (count > 0)
        merge(shared, 0, middle, total, first, keys, sources);
    if (has_places) {
        unsigned *shared_places = reinterpret_cast<unsigned *>(shared);
        __syncthreads();
#pragma unroll
        for (int k = 0; k < own; k++)
            shared_places[threadIdx.x + k * merging_threads] = places[k];
        __syncthreads();
#pragma unroll
        for (int k = 0; k < own; k++)
            places[k] = shared_places[sources[k]];
    }
    write_out<has_places>(sink, shared, keys, places, first, count, total, a + skipped, start,
                          p.length);
}

// One line of the radix sort: its cells as keys without `in`, and else its keys as results.
template <class Key, bool has_places>
__global__ __launch_bounds__(256) void convert(Sink<Key> sink, const Key *in,
                                               const unsigned *in_places, Index start, Index length)
{
    constexpr int each = 4;
    Key keys[each];
    unsigned places[each];
    const Index first = Index(blockIdx.x) * each * 256 + threadIdx.x;
#pragma unroll
    for (int k = 0; k < each; k++) {
        const Index i = min(first + k * 256, length - 1);
        keys[k] = (in ? in : sink.cells + start)[i];
        places[k] = has_places && in ? in_places[i] : unsigned(i);
    }
#pragma unroll
    for (int k = 0; k < each; k++)
        if (first + k * 256 < length)
            sink.template put<has_places>((in ? start : 0) + first + k * 256, start,
                                          in ? keys[k] : sink.rule.key_of(keys[k]), places[k]);
}

template <class Key, bool has_places>
struct Sorter {
    const ga_context *context;
    ga_sorting s;
    Sink<Key> results;
    int passes = 0; // of merging, after the first
    bool by_radix;
    Key *keys[2] = {};
    unsigned *places[2] = {};
    char *scratch = nullptr;
    size_t scratch_bytes = 0;

    Sorter(const ga_context *context, const ga_sorting &s, Carver &workspace)
        : context(context), s(s), results{KeyRule<Key>(s.rule),
                                          Cells{s.cells},
                                          Cells{s.sorted},
                                          s.places,
                                          nullptr,
                                          nullptr},
          by_radix(s.length >= (s.lines == 1 ? 1 << 18 : 1 << 21))
    {
        const Index cells = s.lines * s.length, room = by_radix ? s.length : cells;
        while (Index(own * sorting_threads<Key>) << passes < s.length)
            passes++;
        for (int i = 0; i < min(passes, 2); i++) {
            keys[i] = workspace.take<Key>(room);
            places[i] = workspace.take<unsigned>(has_places ? room : 0);
        }
        if (by_radix)
            radix_sort(); // which only measures
        scratch = workspace.take<char>(Index(scratch_bytes));
        if (s.cell_stride == 1)
            return;
        results.cells = workspace.take<Key>(cells);
        Key *turned = workspace.take<Key>(cells);
        results.sorted = s.sorted ? turned : nullptr;
        results.places = workspace.take<double>(has_places ? cells : 0);
    }

    int radix_sort()
    {
        void *const buffers[2] = {keys[0], keys[1]};
        int current = 0;
        ga_radix_sort(buffers, sizeof(Key), has_places ? places : nullptr, int(s.length), &current,
                      scratch, &scratch_bytes, context->stream);
        return current;
    }

    Sink<Key> sink_of(int pass) const
    {
        Sink<Key> sink = results;
        sink.next_keys = pass < passes ? keys[pass % 2] : nullptr;
        sink.next_places = places[pass % 2];
        return sink;
    }

    ga_launch sort_by_radix()
    {
        const ga_launch shape = ga_linear_launch(ga_ceil_div(s.length, 1024), 256, 1);
        for (Index start = 0; start < s.lines * s.length; start += s.length) {
            launch(context->stream, shape, convert<Key, has_places>, sink_of(0), nullptr, nullptr,
                   start, s.length);
            const int current = radix_sort();
            launch(context->stream, shape, convert<Key, has_places>, results, keys[current],
                   places[current], start, s.length);
        }
        return shape;
    }

    ga_launch sort_by_merging() const
    {
        Runs r = {s.lines, s.length, int(ga_ceil_div(s.length, 1 << passes)), 1 << passes, 1, 0};
        r.team = int(ga_ceil_div(r.run, own));
        r.together = passes > 0 ? 1 : int(ga_max(1, ga_min(256 / r.team, s.lines)));
        const int threads = 32 * int(ga_ceil_div(r.team * r.together, 32));
        const ga_launch shape =
            ga_linear_launch(ga_ceil_div(s.lines, r.together) * r.runs, threads, 1);
        sort_runs<Key, has_places>
            <<<shape.grid[0], threads, (own * threads + own + 1) * sizeof(Key), context->stream>>>(
                sink_of(0), r);
        for (int pass = 1; pass <= passes; pass++) {
            const Index run = Index(r.run) << (pass - 1);
            const Pairs p = {s.length, run, r.runs >> pass, int(ga_ceil_div(2 * run, tile))};
            launch(context->stream,
                   ga_linear_launch(s.lines * p.pairs * p.tiles, merging_threads, 1),
                   merge_runs<Key, has_places>, sink_of(pass), keys[1 - pass % 2],
                   places[1 - pass % 2], p);
        }
        return shape;
    }

    ga_launch sort()
    {
        const ga_dtype dtype = sizeof(Key) == 4 ? GA_FLOAT32 : GA_FLOAT64;
        const bool is_down = s.cell_stride > 1;
        if (is_down)
            ga_transpose_cells(context, const_cast<Key *>(results.cells), s.cells, s.length,
                               s.lines, s.lines, dtype, false);
        const ga_launch shape = by_radix ? sort_by_radix() : sort_by_merging();
        if (is_down && s.sorted)
            ga_transpose_cells(context, s.sorted, results.sorted, s.lines, s.length, s.length,
                               dtype, false);
        if (is_down && has_places)
            ga_transpose_cells(context, s.places, results.places, s.lines, s.length, s.length,
                               GA_FLOAT64, false);
        return shape;
    }
};

template <class Visit>
void with_sorter(const ga_context *context, const ga_step &step, Carver &workspace, Visit visit)
{
    with_key(step.in[0].dtype, [&](auto key) {
        if (ga_sort_gives_places(&step))
            visit(Sorter<decltype(key), true>(context, ga_sorting_of(&step), workspace));
        else
            visit(Sorter<decltype(key), false>(context, ga_sorting_of(&step), workspace));
    });
}

} // namespace

ga_status ga_cuda_sort_prepare(ga_context *context, const ga_task *task, int64_t *workspace)
{
    Carver carver = {nullptr};
    with_sorter(context, *task->step, carver, [](auto) {});
    *workspace = carver.bytes;
    return ga_cuda_check(cudaGetLastError(), "sort", task->error);
}

ga_status ga_cuda_sort(ga_context *context, const ga_task *task)
{
    Carver carver = {static_cast<char *>(task->workspace)};
    ga_launch shape = {};
    with_sorter(context, *task->step, carver, [&](auto sorter) { shape = sorter.sort(); });
    return ga_report_launch(task, GA_VECTOR, &shape);
}
