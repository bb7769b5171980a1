// Element-wise steps whose operands are transposed, or are shifted windows on one matrix. A block
// takes a tile of the result, and stages each such source in shared memory: its cells then come
// from memory once, and along its own rows.
#pragma once

#include "fused/cursor.cuh"

namespace ga
{

template <class I, int rows, int cols>
struct TileCursor : Cursor<I, rows * cols / GA_MAP_THREADS, 1> {
    I top, left;
    I all_rows, all_cols;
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
        const int n = load * GA_MAP_THREADS + threadIdx.x;
        return is_transposed ? int2{n % height, n / height} : int2{n / width, n % width};
    }

    static __device__ bool has(int load)
    {
        return (load + 1) * GA_MAP_THREADS <= height * width ||
               load * GA_MAP_THREADS + int(threadIdx.x) < height * width;
    }

    template <class I>
    static __device__ Values<T, loads> fetch(const ga_map_slot &slot,
                                             const TileCursor<I, rows, cols> &tile)
    {
        Values<T, loads> values;
#pragma unroll
        for (int i = 0; i < loads; i++) {
            const I row = min(tile.top + spot(i).x, tile.all_rows + more_rows - 1);
            const I col = min(tile.left + spot(i).y, tile.all_cols + more_cols - 1);
            const I at = is_transposed ? row + col * I(slot.col_stride)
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
            const int n = i * GA_MAP_THREADS + threadIdx.x;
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
template <class Body, int rows, int cols, bool is_mirrored>
__device__ void walk_tiles(const MapArguments<Body::slots> &arguments)
{
    using I = typename Body::I;
    TileCursor<I, rows, cols> tile;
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
#pragma unroll
    for (int i = 0; i < tile.cells; i++) {
        const int n = i * GA_MAP_THREADS + threadIdx.x;
        const I row = tile.top + n / cols, col = tile.left + n % cols;
        tile.place(i, min(row, tile.all_rows - 1), min(col, tile.all_cols - 1),
                   row < tile.all_rows && col < tile.all_cols);
    }
    compute_and_store<Body>(arguments, tile);
}

} // namespace ga
