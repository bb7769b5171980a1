// The three ways to walk an element-wise step. NVRTC compiles this file too.
//
// A Body says what to compute: `slots`, `width` (the cells in 16 bytes of its widest tensor), and
// run(arguments, cursor, alu), which loads, computes and stores the cursor's cells.
#pragma once

#include "map_arguments.h"
#include "scalar.cuh"

// The names that the rows of ops/function_rows.h use.
#define OPERANDS(first, second)                                                                    \
    [[maybe_unused]] const auto x = first;                                                         \
    [[maybe_unused]] const auto y = second
#define PARTS                                                                                      \
    const wide::Z z = x;                                                                           \
    [[maybe_unused]] const double a = z.re, b = z.im

namespace ga
{

template <int count>
struct MapArguments {
    ga_map_header header;
    ga_map_slot slots[count];
};

template <class T>
__device__ T constant(const ga_map_slot &slot)
{
    T value;
    memcpy(&value, &slot, sizeof value);
    return value;
}

template <int count>
struct FlatCursor {
    static constexpr int width = count;
    Index first;

    template <class T>
    __device__ Pack<T, width> load(const ga_map_slot &slot) const
    {
        return *reinterpret_cast<const Pack<T, width> *>(static_cast<const T *>(slot.data) + first);
    }

    template <class T>
    __device__ void store(const ga_map_slot &slot, Pack<T, width> pack) const
    {
        *reinterpret_cast<Pack<T, width> *>(static_cast<T *>(slot.data) + first) = pack;
    }
};

template <int count>
struct StridedCursor {
    static constexpr int width = count;
    Index row, col;
    int valid; // cells before the end of the row; the last of them stands in for the rest

    __device__ bool moves_whole(const ga_map_slot &slot) const
    {
        return width == 1 || (slot.moves_in_packs && valid == width);
    }

    template <class T>
    __device__ T *start(const ga_map_slot &slot) const
    {
        return static_cast<T *>(slot.data) + row * slot.row_stride + col * slot.col_stride;
    }

    template <class T>
    __device__ Pack<T, width> load(const ga_map_slot &slot) const
    {
        if (moves_whole(slot))
            return *reinterpret_cast<const Pack<T, width> *>(start<T>(slot));
        Pack<T, width> pack;
#pragma unroll
        for (int i = 0; i < width; i++)
            pack.cells[i] = start<T>(slot)[(i < valid ? i : valid - 1) * slot.col_stride];
        return pack;
    }

    template <class T>
    __device__ void store(const ga_map_slot &slot, Pack<T, width> pack) const
    {
        if (moves_whole(slot)) {
            *reinterpret_cast<Pack<T, width> *>(start<T>(slot)) = pack;
            return;
        }
#pragma unroll
        for (int i = 0; i < width; i++)
            if (i < valid)
                start<T>(slot)[i * slot.col_stride] = pack.cells[i];
    }
};

template <class Body, ga_map_kind kind>
__device__ void map(const MapArguments<Body::slots> &arguments)
{
    constexpr int width = Body::width;
    const Index rows = arguments.header.rows;
    const Index cols = arguments.header.cols;
    const Index thread = Index(blockIdx.x) * GA_MAP_THREADS + threadIdx.x;
    Alu alu;
    if constexpr (kind == GA_MAP_FLAT) {
        // The threads after the last whole pack take one of the remaining cells each.
        const Index packs = cols / width;
        if (thread < packs)
            Body::run(arguments.slots, FlatCursor<width>{thread * width}, alu);
        else if (width > 1 && thread - packs < cols % width)
            Body::run(arguments.slots, FlatCursor<1>{packs * width + thread - packs}, alu);
    } else if constexpr (kind == GA_MAP_STRIDED) {
        const Index packs = (cols + width - 1) / width;
        const Index row = thread / packs;
        const Index col = (thread - row * packs) * width;
        const int valid = cols - col < width ? int(cols - col) : width;
        if (row < rows)
            Body::run(arguments.slots, StridedCursor<width>{row, col, valid}, alu);
    } else {
        for_own_cells(rows, cols, [&](Index row, Index col) {
            Body::run(arguments.slots, StridedCursor<1>{row, col, 1}, alu);
        });
    }
    if (alu.saturated)
        *arguments.header.saturated = 1;
}

} // namespace ga
