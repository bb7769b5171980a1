// The cells that one thread works on at a time. It loads them all before it uses any, so that many
// loads are in flight.
//
// A Body has the index type `I`; `slots`; the `packs` and `width` of its cursor; and
// run(slots, cursor, alu), which returns the results of the cursor's cells.
#pragma once

#include "fused/arguments.h"
#include "fused/halves.cuh"

// The names that the rows of ops/function_rows.h use.
#define OPERANDS(first, second)                                                                    \
    [[maybe_unused]] const auto x = computed(first);                                               \
    [[maybe_unused]] const auto y = computed(second)
#define PARTS                                                                                      \
    const Complex<Working<decltype(x.re)>> z = x;                                                  \
    [[maybe_unused]] const auto a = z.re, b = z.im

namespace ga
{

template <int count>
struct MapArguments {
    ga_map_header header;
    ga_map_slot slots[count];
};

// Values in registers. Fewer than a cursor has cells stand for as many each.
template <class T, int count>
struct Values {
    T cells[count];

    // The one for cell `i` of `all`.
    __device__ T of(int i, int all) const { return cells[i * count / all]; }
};

template <class T>
__device__ Values<T, 1> constant(const ga_map_slot &slot)
{
    Values<T, 1> value;
    memcpy(&value, &slot, sizeof value);
    return value;
}

// `packs` runs of `width` neighbouring cells. With `wraps`, a run may go on into the next row. A
// pack that is not valid repeats a valid one, so that it is safe to load.
template <class I, int packs, int width, bool wraps = false>
struct Cursor {
    static constexpr int cells = packs * width;
    I row[packs], col[packs], index[packs];
    bool is_valid[packs];
    I cols;

    __device__ void place(int pack, I at_row, I at_col, bool valid)
    {
        row[pack] = at_row;
        col[pack] = at_col;
        index[pack] = at_row * cols + at_col;
        is_valid[pack] = valid;
    }

    __device__ void place_flat(int pack, const ga_map_header &header, I at, bool valid)
    {
        if constexpr (sizeof(I) == 4)
            row[pack] = (__umulhi(at, header.magic) + unsigned(at)) >> header.shift;
        else
            row[pack] = at / cols;
        col[pack] = at - row[pack] * cols;
        index[pack] = at;
        is_valid[pack] = valid;
    }

    template <class T, ga_access access, class Visit>
    __device__ void for_places(const ga_map_slot &slot, Visit visit) const
    {
        constexpr int jumps = access & (GA_JUMPS_DOWN | GA_JUMPS_ACROSS);
        const ga_jumping_slot jumping = constant<ga_jumping_slot>(slot).cells[0];
        T *data = static_cast<T *>(slot.data);
        const I row_stride = jumps ? jumping.row_stride : I(slot.row_stride);
        const I col_stride = jumps ? jumping.col_stride : I(slot.col_stride);
        const auto jumped = [&](I r, I c) {
            const unsigned at = unsigned(jumps == GA_JUMPS_DOWN ? r : c);
            return jumps ? I((__umulhi(at, jumping.magic) + at) >> jumping.shift) * jumping.jump
                         : 0;
        };
#pragma unroll
        for (int p = 0; p < packs; p++) {
            if constexpr (access - jumps == GA_ACCESS_CELLS) {
                I r = row[p], c = col[p];
#pragma unroll
                for (int i = 0; i < width; i++) {
                    visit(p, p * width + i,
                          reinterpret_cast<Pack<T, 1> *>(
                              data + (r * row_stride + c * col_stride + jumped(r, c))));
                    const bool ends = wraps && c + 1 == cols;
                    r += ends;
                    c = ends ? 0 : c + 1;
                }
            } else {
                T *start = access == GA_ACCESS_FLAT
                               ? data + index[p]
                               : data + (row[p] * row_stride + jumped(row[p], col[p])) + col[p];
                visit(p, p * width, reinterpret_cast<Pack<T, width> *>(start));
            }
        }
    }

    template <class T, ga_access access>
    __device__ auto load(const ga_map_slot &slot) const
    {
        const T *data = static_cast<const T *>(slot.data);
        if constexpr (access == GA_ACCESS_ONCE) {
            return Values<T, 1>{{*data}};
        } else if constexpr (access == GA_ACCESS_ROWS) {
            Values<T, packs> values;
#pragma unroll
            for (int p = 0; p < packs; p++)
                values.cells[p] = data[row[p] * I(slot.row_stride)];
            return values;
        } else {
            Values<T, cells> values;
            for_places<T, access>(slot, [&](int, int first, const auto *from) {
                const auto pack = *from;
#pragma unroll
                for (int i = 0; i < int(sizeof pack / sizeof(T)); i++)
                    values.cells[first + i] = pack.cells[i];
            });
            return values;
        }
    }

    template <ga_access access, class T>
    __device__ void store(const ga_map_slot &slot, const Values<T, cells> &values) const
    {
        for_places<T, access>(slot, [&](int p, int first, auto *to) {
            Pack<T, sizeof *to / sizeof(T)> pack;
#pragma unroll
            for (int i = 0; i < int(sizeof pack / sizeof(T)); i++)
                pack.cells[i] = values.cells[first + i];
            if (is_valid[p])
                *to = pack;
        });
    }
};

template <class Body, class Cursor>
__device__ void compute_and_store(const MapArguments<Body::slots> &arguments, const Cursor &cursor)
{
    Alu alu;
    cursor.template store<Body::out_access>(arguments.slots[0],
                                            Body::run(arguments.slots, cursor, alu));
    if (alu.saturated)
        *arguments.header.saturated = 1;
}

// One thread for each cell, as the user lays them out.
template <class Body>
__device__ void walk_naive(const MapArguments<Body::slots> &arguments)
{
    for_own_cells(arguments.header.rows, arguments.header.cols, [&](Index row, Index col) {
        Cursor<Index, 1, 1> cursor;
        cursor.cols = arguments.header.cols;
        cursor.place(0, row, col, true);
        compute_and_store<Body>(arguments, cursor);
    });
}

// All cells as one run, so that no shape leaves a thread idle or a pack unaligned. The run has
// `parts` blocks. With `is_down`, those above one another are launched together, so that what they
// share is still in the cache.
template <class Body, bool is_down = false>
__device__ void walk_cells(const MapArguments<Body::slots> &arguments)
{
    using I = typename Body::I;
    constexpr int width = Body::width;
    const ga_map_header &header = arguments.header;
    const I count = I(header.rows * header.cols), packs = count / width;
    unsigned block = blockIdx.x;
    if constexpr (is_down) {
        const unsigned rows = unsigned(header.rows), row = block % rows;
        const auto first_of = [&](unsigned r) {
            return header.parts / rows * r + header.parts % rows * r / rows;
        };
        block = first_of(row) + block / rows;
        if (block >= first_of(row + 1))
            return;
    }
    Cursor<I, Body::packs, width, Body::wraps> cursor;
    cursor.cols = I(header.cols);
#pragma unroll
    for (int p = 0; p < Body::packs; p++) {
        const I pack = (I(block) * Body::packs + p) * GA_MAP_THREADS + threadIdx.x;
        cursor.place_flat(p, header, (pack < packs ? pack : packs - 1) * width, pack < packs);
    }
    if (cursor.is_valid[0])
        compute_and_store<Body>(arguments, cursor);
    if constexpr (Body::wraps) {
        if (block > 0 || I(threadIdx.x) >= count % width)
            return;
        Cursor<I, 1, 1> rest;
        rest.cols = cursor.cols;
        rest.place_flat(0, header, packs * width + threadIdx.x, true);
        compute_and_store<Body>(arguments, rest);
    }
}

} // namespace ga
