// Element-wise steps whose operands are transposed, or are shifted windows on one matrix. A block
// takes a tile of the result, and stages each such source in shared memory: its cells then come
// from memory once, and along its own rows.
#pragma once

#include "fused/cursor.cuh"

namespace ga
{

// A tile at the far edge moves inwards, and computes some of its neighbour's cells again, so that
// no cell needs a check. Only a matrix that is thinner than a tile has cells left out.
template <class I, int rows, int cols, bool is_low, bool is_narrow>
struct TileCursor : Cursor<I, rows * cols / GA_MAP_THREADS, 1> {
    I top, left;
    I all_rows, all_cols;

    // `more` is how far a source reaches beyond the result.
    __device__ I row_of(int row, int more = 0) const
    {
        return is_low ? min(I(row), all_rows + more - 1) : top + row;
    }
    __device__ I col_of(int col, int more = 0) const
    {
        return is_narrow ? min(I(col), all_cols + more - 1) : left + col;
    }
};

// A tile of a source, with `more_rows` and `more_cols` for the shifts.
template <class T, int rows, int cols, int more_rows, int more_cols, bool is_transposed>
struct Stage {
    static constexpr int height = rows + more_rows, width = cols + more_cols;
    static constexpr int loads = (height * width + GA_MAP_THREADS - 1) / GA_MAP_THREADS;
    T cells[padded_place(height * width, rows, cols, is_transposed)];

    // Neighbouring threads take cells that are neighbours in memory.
    static __device__ int2 spot(int load)
    {
        const unsigned n = has(load) ? load * GA_MAP_THREADS + threadIdx.x % GA_MAP_THREADS : 0;
        return is_transposed ? int2{int(n % height), int(n / height)}
                             : int2{int(n / width), int(n % width)};
    }

    static __device__ bool has(int load)
    {
        return (load + 1) * GA_MAP_THREADS <= height * width ||
               load * GA_MAP_THREADS + int(threadIdx.x) < height * width;
    }

    template <class Tile>
    static __device__ Values<T, loads> fetch(const ga_map_slot &slot, const Tile &tile)
    {
        using I = decltype(tile.top);
        Values<T, loads> values;
#pragma unroll
        for (int i = 0; i < loads; i++) {
            const I row = tile.row_of(spot(i).x, more_rows);
            const I col = tile.col_of(spot(i).y, more_cols);
            const I at = is_transposed ? row * I(slot.row_stride) + col * I(slot.col_stride)
                                       : min(row * I(slot.row_stride) + col, I(slot.last));
            values.cells[i] = static_cast<const T *>(slot.data)[at];
        }
        return values;
    }

    __device__ T &at(int row, int col)
    {
        return cells[padded_place(row * width + col, rows, cols, is_transposed)];
    }

    __device__ void put(const Values<T, loads> &values)
    {
#pragma unroll
        for (int i = 0; i < loads; i++)
            if (has(i))
                at(spot(i).x, spot(i).y) = values.cells[i];
    }

    // An operand, which reads like Values.
    struct Window {
        Stage &stage;
        int down, across;

        __device__ T of(int i, int) const
        {
            const unsigned n = i * GA_MAP_THREADS + threadIdx.x % GA_MAP_THREADS;
            return stage.at(n / cols + down, n % cols + across);
        }
    };
    __device__ Window window(int down, int across)
    {
        return {*this, down, across};
    }
};

// With `is_mirrored`, tile (i, j) runs next to tile (j, i): a matrix that is read both ways is then
// found in the cache the second time.
template <class Body, int rows, int cols, bool is_low, bool is_narrow, bool is_mirrored>
__device__ void walk_tiles(const MapArguments<Body::slots> &arguments)
{
    using I = typename Body::I;
    TileCursor<I, rows, cols, is_low, is_narrow> tile;
    tile.all_rows = I(arguments.header.rows);
    tile.all_cols = tile.cols = I(arguments.header.cols);
    if constexpr (is_mirrored) {
        unsigned shell = unsigned(sqrtf(float(blockIdx.x)));
        shell -= shell * shell > blockIdx.x;
        shell += (shell + 1) * (shell + 1) <= blockIdx.x;
        const unsigned within = blockIdx.x - shell * shell;
        tile.top = I(within % 2 ? within / 2 : shell) * rows;
        tile.left = I(within % 2 ? shell : within / 2) * cols;
    } else {
        const unsigned across = unsigned((tile.all_cols + cols - 1) / cols);
        tile.top = I(blockIdx.x / across) * rows;
        tile.left = I(blockIdx.x % across) * cols;
    }
    tile.top = min(tile.top, tile.all_rows - rows);
    tile.left = min(tile.left, tile.all_cols - cols);
#pragma unroll
    for (int i = 0; i < tile.cells; i++) {
        const unsigned n = i * GA_MAP_THREADS + threadIdx.x % GA_MAP_THREADS;
        const int row = n / cols, col = n % cols;
        tile.place(i, tile.row_of(row), tile.col_of(col),
                   (!is_low || row < tile.all_rows) && (!is_narrow || col < tile.all_cols));
    }
    compute_and_store<Body>(arguments, tile);
}

} // namespace ga
