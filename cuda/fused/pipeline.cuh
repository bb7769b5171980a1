// What the kernel of a pipeline is written with; see expr/pipeline.h. Each warp goes down a band of
// a strip of columns, and keeps the last rows of every stage in registers. Neighbouring strips and
// bands overlap, so no warp waits for another.
#pragma once

#include "fused/cursor.cuh"

namespace ga
{

struct Window {
    int row, col, rows, cols;
};

// A thread's cells of the last rows of a stage, the newest first.
template <class T, int width, int depth>
struct Rows {
    Values<T, width> rows[depth];

    __device__ void push(const Values<T, width> &row)
    {
#pragma unroll
        for (int i = depth - 1; i > 0; i--)
            rows[i] = rows[i - 1];
        rows[0] = row;
    }

    template <int age, int across>
    __device__ Values<T, width> shifted() const
    {
        Values<T, width> values;
#pragma unroll
        for (int i = 0; i < width; i++) {
            const int at = i + across + 32 * width, lanes = at / width - 32;
            const T own = rows[age].cells[at % width];
            values.cells[i] = lanes > 0   ? __shfl_down_sync(~0U, own, lanes)
                              : lanes < 0 ? __shfl_up_sync(~0U, own, -lanes)
                                          : own;
        }
        return values;
    }
};

// The header's `span` is the height of a band, and `parts` the number of strips. A stage's slot has
// its columns in `row_stride`, and its last row in `last`.
template <int width, int margin, bool is_aligned>
struct Strip {
    static constexpr int span = 32 * width, pitch = span - 2 * margin;
    int rows, cols, top, bottom;
    int left;       // of the warp, before it is wrapped
    int col[width]; // wrapped
    int stored;     // the thread's first column, or one past all if it lies in a margin

    __device__ explicit Strip(const ga_map_header &header)
        : rows(int(header.rows)), cols(int(header.cols))
    {
        const int own = int(threadIdx.x) * width;
        top = int(blockIdx.x / header.parts) * header.span;
        bottom = min(top + header.span, rows);
        left = int(blockIdx.x % header.parts) * pitch - margin;
        stored = own >= margin && own < span - margin ? left + own : cols;
#pragma unroll
        for (int i = 0; i < width; i++)
            col[i] = is_aligned && i > 0 ? col[0] + i : (left + own + i + cols) % cols;
    }

    __device__ int wrapped(int row) const
    {
        return row < 0 ? row + rows : row >= rows ? row - rows : row;
    }

    // Cells that the matrix lacks repeat others, and no result depends on them.
    template <class T>
    __device__ Values<T, width> load(const ga_map_slot &slot, int row) const
    {
        const int own_cols = int(slot.row_stride);
        const T *start =
            static_cast<const T *>(slot.data) + Index(min(wrapped(row), int(slot.last))) * own_cols;
        Pack<T, width> pack;
        if constexpr (is_aligned)
            pack = *reinterpret_cast<const Pack<T, width> *>(start + min(col[0], own_cols - width));
        Values<T, width> values;
#pragma unroll
        for (int i = 0; i < width; i++)
            values.cells[i] = is_aligned ? pack.cells[i] : start[min(col[i], own_cols - 1)];
        return values;
    }

    template <class T>
    __device__ void store(const ga_map_slot &slot, int row, const Values<T, width> &values) const
    {
        const int own_cols = int(slot.row_stride);
        if (row < top || row >= bottom || row > int(slot.last) || stored >= own_cols)
            return;
        T *start = static_cast<T *>(slot.data) + Index(row) * own_cols + stored;
        Pack<T, width> pack;
#pragma unroll
        for (int i = 0; i < width; i++) {
            pack.cells[i] = values.cells[i];
            if (!is_aligned && stored + i < own_cols)
                start[i] = values.cells[i];
        }
        if constexpr (is_aligned)
            *reinterpret_cast<Pack<T, width> *>(start) = pack;
    }

    // Whether the warp may have cells in the window. All its threads agree.
    __device__ bool meets(Window window, int row) const
    {
        return unsigned(row - window.row) < unsigned(window.rows) &&
               (left < 0 || left + span > cols ||
                (left < window.col + window.cols && left + span > window.col));
    }

    // Of a tensor that is as large as the window.
    template <class T>
    __device__ Values<T, width> gather(const ga_map_slot &slot, Window window, int row) const
    {
        const T *start = static_cast<const T *>(slot.data) +
                         max(0, min(row - window.row, window.rows - 1)) * slot.row_stride;
        Values<T, width> values;
#pragma unroll
        for (int i = 0; i < width; i++)
            values.cells[i] =
                start[max(0, min(col[i] - window.col, window.cols - 1)) * slot.col_stride];
        return values;
    }

    __device__ bool has(Window window, int i) const
    {
        return unsigned(col[i] - window.col) < unsigned(window.cols);
    }
};

} // namespace ga
