// Reductions of long lines, in one launch. Where several blocks share a line, each leaves a partial
// result and the last to finish merges them in a fixed order, so every run gives the same bits.
#pragma once

#include "fused/folds.cuh"

namespace ga
{

template <class Out, class Fold, int slots>
__device__ void store_result(const MapArguments<slots> &arguments, Index index,
                             typename Fold::Value total)
{
    Alu alu;
    alu.cast(static_cast<Out *>(arguments.slots[0].data)[index],
             Fold::result(total, arguments.header));
    if (alu.saturated)
        *arguments.header.saturated = 1;
}

// Cell i of a pack goes into total i % count.
template <class Body, class Fold, int count, class I, int packs, int width, bool wraps>
__device__ void take_cells(const MapArguments<Body::slots> &arguments,
                           const Cursor<I, packs, width, wraps> &cursor,
                           typename Fold::Value (&totals)[count])
{
    Alu alu;
    const auto values = Body::run(arguments.slots, cursor, alu);
#pragma unroll
    for (int i = 0; i < packs * width; i++)
        totals[i % count] =
            take_if<Fold>(cursor.is_valid[i / width], totals[i % count], computed(values.cells[i]));
    if (alu.saturated)
        *arguments.header.saturated = 1;
}

// One thread per result, summing in order.
template <class Body, class Fold, class Out>
__device__ void reduce_naive(const MapArguments<Body::slots> &arguments)
{
    const ga_map_header &h = arguments.header;
    for_own_cells(h.out_rows, h.out_cols, [&](Index row, Index col) {
        typename Fold::Value total[1] = {Fold::start()};
        Cursor<Index, 1, 1> cursor;
        cursor.cols = h.cols;
        for (Index r = row; r < h.rows; r += h.out_rows)
            for (Index c = col; c < h.cols; c += h.out_cols) {
                cursor.place(0, r, c, true);
                take_cells<Body, Fold>(arguments, cursor, total);
            }
        store_result<Out, Fold>(arguments, row * h.out_cols + col, total[0]);
    });
}

// The ticket wraps round to zero, ready for the next launch.
__device__ inline bool is_last_part(const ga_map_header &header, unsigned line)
{
    __shared__ bool is_last;
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0)
        is_last = atomicInc(&header.tickets[line], header.parts - 1) == unsigned(header.parts - 1);
    __syncthreads();
    return is_last;
}

// Merges the `width` partial results at `first`, at `first + step` and so on before `end`. Other
// blocks wrote them, so they must not come from this multiprocessor's cache.
template <class Fold, int width>
__device__ void merge_partials(const typename Fold::Value *partials, int first, int end, int step,
                               typename Fold::Value (&totals)[width])
{
    using Value = typename Fold::Value;
    constexpr int in_flight = sizeof totals >= 64 ? 2 : sizeof totals > 16 ? 4 : 8;
#pragma unroll
    for (Value &total : totals)
        total = Fold::start();
#pragma unroll 1
    for (; first < end; first += in_flight * step) {
        Value loaded[in_flight * width];
#pragma unroll
        for (int i = 0; i < in_flight * width; i++) {
            const int at = first + i / width * step;
            const int *words = reinterpret_cast<const int *>(partials + at + i % width);
            loaded[i] = by_words(Fold::start(), [&](int word, int n) {
                return at < end ? __ldcg(words + n) : word;
            });
        }
#pragma unroll
        for (int i = 0; i < in_flight * width; i++)
            totals[i % width] = Fold::merge(totals[i % width], loaded[i]);
    }
}

// `span` threads take a row; with several parts, that many whole blocks do. With `is_whole`, all
// the cells are one line.
template <class Body, class Fold, class Out, bool is_whole>
__device__ void reduce_rows(const MapArguments<Body::slots> &arguments)
{
    using I = typename Body::I;
    using Value = typename Fold::Value;
    constexpr int width = Body::width;
    __shared__ Value shared[GA_MAP_THREADS / 32];
    const ga_map_header &h = arguments.header;
    const I row = I(blockIdx.x / h.parts) * (GA_MAP_THREADS / h.span) + threadIdx.x / h.span;
    const bool has_row = row < (is_whole ? 1 : I(h.rows));
    const int part = blockIdx.x % h.parts;
    const I length = I(is_whole ? h.rows * h.cols : h.cols);
    // The packs are aligned among all cells, so a few cells of a row may lie before and after them.
    const I head = Body::wraps && !is_whole && has_row
                       ? min(length, (width - row * length % width) % width)
                       : 0;
    const I packs = (length - head) / width;
    const I lane = I(part) * h.span + threadIdx.x % h.span, lanes = I(h.parts) * h.span;
    const auto place = [&](auto &cursor, int p, I at, bool is_valid) {
        cursor.cols = I(h.cols);
        if (is_whole)
            cursor.place_flat(p, h, at, is_valid);
        else
            cursor.place(p, row, at, is_valid);
    };
    Value total[1] = {Fold::start()};
#pragma unroll 1
    for (I first = lane; has_row && first < packs; first += Body::packs * lanes) {
        Cursor<I, Body::packs, width, is_whole && Body::wraps> cursor;
#pragma unroll
        for (int p = 0; p < Body::packs; p++) {
            const I pack = first + p * lanes;
            place(cursor, p, head + (pack < packs ? pack : first) * width, pack < packs);
        }
        take_cells<Body, Fold>(arguments, cursor, total);
    }
    if constexpr (Body::wraps) {
        Cursor<I, 1, 1> rest;
#pragma unroll 1
        for (I i = lane; has_row && i < length - packs * width; i += lanes) {
            place(rest, 0, i < head ? i : i + packs * width, true);
            take_cells<Body, Fold>(arguments, rest, total);
        }
    }
    Value result = merge_lanes<Fold>(total[0], 1, h.span, shared);
    if (h.parts > 1) {
        Value *partials = static_cast<Value *>(h.partials) + row * h.parts;
        if (threadIdx.x == 0)
            partials[part] = result;
        if (!is_last_part(h, unsigned(row)))
            return;
        merge_partials<Fold>(partials, threadIdx.x, h.parts, GA_MAP_THREADS, total);
        result = merge_lanes<Fold>(total[0], 1, GA_MAP_THREADS, shared);
    }
    if (threadIdx.x % h.span == 0 && has_row)
        store_result<Out, Fold>(arguments, row, result);
}

// Merges the totals of the `down` threads that lie `across` apart, into the first of them.
template <class Fold, int width>
__device__ void merge_down(typename Fold::Value (&totals)[width], int across, int down)
{
    __shared__ typename Fold::Value shared[width][GA_MAP_THREADS];
    const int y = threadIdx.x / across;
    for (int left = down; left > 1; left = (left + 1) / 2) {
        const int half = (left + 1) / 2;
#pragma unroll
        for (int i = 0; i < width; i++)
            if (y >= half && y < left)
                shared[i][threadIdx.x] = totals[i];
        __syncthreads();
#pragma unroll
        for (int i = 0; i < width; i++)
            if (y + half < left)
                totals[i] = Fold::merge(totals[i], shared[i][threadIdx.x + half * across]);
    }
}

// A block takes a strip of `span` packs; its other threads, and the other parts, take other rows. A
// matrix of one strip is therefore read as one run, however narrow it is.
template <class Body, class Fold, class Out>
__device__ void reduce_columns(const MapArguments<Body::slots> &arguments)
{
    using I = typename Body::I;
    using Value = typename Fold::Value;
    constexpr int width = Body::width;
    const ga_map_header &h = arguments.header;
    const unsigned strips = gridDim.x / h.parts, strip = blockIdx.x % strips;
    const int part = blockIdx.x / strips;
    const int down = GA_MAP_THREADS / h.span, y = threadIdx.x / h.span;
    const I rows = I(h.rows), cols = I(h.cols), step = I(h.parts) * down;
    const I col = (I(strip) * h.span + threadIdx.x % h.span) * width;
    const bool is_active = col < cols && y < down;
    Value totals[width];
#pragma unroll
    for (Value &total : totals)
        total = Fold::start();
#pragma unroll 1
    for (I first = I(part) * down + y; is_active && first < rows; first += Body::packs * step) {
        Cursor<I, Body::packs, width> cursor;
        cursor.cols = cols;
#pragma unroll
        for (int p = 0; p < Body::packs; p++) {
            const I row = first + p * step;
            cursor.place(p, row < rows ? row : first, col, row < rows);
        }
        take_cells<Body, Fold>(arguments, cursor, totals);
    }
    merge_down<Fold>(totals, h.span, down);
    if (h.parts > 1) {
        Value *partials = static_cast<Value *>(h.partials) + col;
#pragma unroll
        for (int i = 0; i < width; i++)
            if (is_active && y == 0)
                partials[part * cols + i] = totals[i];
        if (!is_last_part(h, strip))
            return;
        merge_partials<Fold>(partials, int(y * cols), is_active ? int(h.parts * cols) : 0,
                             int(down * cols), totals);
        merge_down<Fold>(totals, h.span, down);
    }
#pragma unroll
    for (int i = 0; i < width; i++)
        if (is_active && y == 0)
            store_result<Out, Fold>(arguments, col + i, totals[i]);
}

} // namespace ga
