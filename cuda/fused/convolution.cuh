// Convolution by adding the terms. A block stages a tile of the image in shared memory. Each thread
// then has a pack of cells in each of several rows, and all the weights, in registers, so nearly
// every instruction is a multiply-add. A large kernel goes in pieces of the compiled size.
#pragma once

#include "fused/convolution.h"
#include "scalar.cuh"

namespace ga
{

template <class T>
__device__ __forceinline__ void add_term(T &sum, T x, T y)
{
    sum = fma(x, y, sum);
}

template <class T>
__device__ __forceinline__ void add_term(Complex<T> &sum, Complex<T> x, Complex<T> y)
{
    sum = {fma(x.re, y.re, fma(-x.im, y.im, sum.re)), fma(x.re, y.im, fma(x.im, y.re, sum.im))};
}

template <class T>
__device__ __forceinline__ bool is_number(T x)
{
    if constexpr (is_complex<T>)
        return x.re == x.re && x.im == x.im;
    else
        return x == x;
}

template <class T>
__device__ __forceinline__ bool is_finite(T x)
{
    if constexpr (is_complex<T>)
        return isfinite(x.re) && isfinite(x.im);
    else
        return isfinite(x);
}

template <class T>
__device__ __forceinline__ bool is_zero(T x)
{
    if constexpr (is_complex<T>)
        return x.re == 0 && x.im == 0;
    else
        return x == 0;
}

// One cell, from memory. `I` must hold every offset.
template <class T, class I>
__device__ __forceinline__ T convolved_cell(const ga_convolution_arguments &c, I row, I col)
{
    row += I(c.top);
    col += I(c.left);
    const I first = max(col - I(c.cols) + 1, I(0)), end = min(col + 1, I(c.kernel_cols));
    T sum = {};
#pragma unroll 1
    for (I i = max(row - I(c.rows) + 1, I(0)); i < min(row + 1, I(c.kernel_rows)); i++) {
        const T *weights = static_cast<const T *>(c.kernel) + i * I(c.kernel_cols);
        const T *cells = static_cast<const T *>(c.image) + (row - i) * I(c.cols);
#pragma unroll 4
        for (I j = first; j < end; j++) {
            const T weight = weights[j], cell = cells[col - j];
            if (!is_zero(weight))
                add_term(sum, weight, cell);
        }
    }
    return sum;
}

// With `is_async`, the copy needs no register, and is done after wait_for_stage.
template <bool is_async, class T>
__device__ __forceinline__ void stage_cell(T *to, const T *from)
{
    if constexpr (is_async)
        asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(
                         unsigned(__cvta_generic_to_shared(to))),
                     "l"(from), "n"(sizeof(T)));
    else
        *to = *from;
}

template <bool is_async>
__device__ __forceinline__ void wait_for_stage()
{
    if constexpr (is_async)
        asm volatile("cp.async.wait_all;" ::: "memory");
    __syncthreads();
}

// The piece of the kernel is `piece_rows` by `piece_cols`, and a thread has `depth` rows. With
// `is_line`, all three matrices have one row, which is wrapped into the rows of the tile.
template <class T, int piece_rows, int piece_cols, int depth, bool is_line, bool is_async>
struct ConvolvingTile {
    static constexpr int width = 16 / sizeof(T), threads = 32 * GA_CONVOLVING_WARPS;
    static constexpr int rows = GA_CONVOLVING_WARPS * depth, cols = 32 * width;
    static constexpr int packs = (2 * width + piece_cols - 2) / width; // that a thread reads in a row
    static constexpr int height = rows + piece_rows - 1, pitch = cols + (packs - 1) * width;
    static constexpr int span = is_line ? rows * cols : cols; // of the result's columns
    using Cells = Pack<T, width>;

    const ga_convolution_arguments &c;
    T *stage, *weights;
    Index top, left;
    int lane, warp;

    // The stage starts at this cell of the image, which has zeros all round it.
    __device__ __forceinline__ void fill_stage(Index row, Index col) const
    {
        const Index stride = is_line ? cols : c.cols;
        const Index reach = is_line ? span - cols + pitch : pitch;
        const T *from = static_cast<const T *>(c.image) + (row * c.cols + col + warp * stride + lane);
        T *to = stage + warp * pitch + lane;
        if (row >= 0 && (is_line || row + height <= c.rows) && col >= 0 && col + reach <= c.cols) {
#pragma unroll
            for (int y = 0; y < height; y += GA_CONVOLVING_WARPS, from += GA_CONVOLVING_WARPS * stride)
#pragma unroll
                for (int x = 0; x < pitch; x += 32)
                    if ((y + GA_CONVOLVING_WARPS <= height || y + warp < height) &&
                        (x + 32 <= pitch || x + lane < pitch))
                        stage_cell<is_async>(to + y * pitch + x, from + x);
            return;
        }
#pragma unroll 1
        for (int y = warp; y < height; y += GA_CONVOLVING_WARPS) {
            const bool has_row = is_line || (row + y >= 0 && row + y < c.rows);
            const Index first = col + lane + (is_line ? y * cols : 0);
#pragma unroll
            for (int x = 0; x < pitch; x += 32) {
                if (x + lane < pitch && has_row && first + x >= 0 && first + x < c.cols)
                    stage_cell<is_async>(to + x, from + x);
                else if (x + lane < pitch)
                    to[x] = T{};
            }
            from += GA_CONVOLVING_WARPS * stride;
            to += GA_CONVOLVING_WARPS * pitch;
        }
    }

    // From this cell of the kernel when that is turned round.
    __device__ __forceinline__ void fill_weights(Index row, Index col) const
    {
        static_assert(piece_rows * piece_cols <= threads);
        const Index i = c.kernel_rows - 1 - row - int(threadIdx.x) / piece_cols;
        const Index j = c.kernel_cols - 1 - col - int(threadIdx.x) % piece_cols;
        if (threadIdx.x < piece_rows * piece_cols)
            weights[threadIdx.x] =
                i >= 0 && j >= 0 ? static_cast<const T *>(c.kernel)[i * c.kernel_cols + j] : T{};
    }

    __device__ __forceinline__ Cells *own_packs(int row) const
    {
        return reinterpret_cast<Cells *>(stage + (warp * depth + row) * pitch) + lane;
    }

    __device__ __forceinline__ void add_piece(Cells (&sums)[depth]) const
    {
#pragma unroll
        for (int y = 0; y < depth + piece_rows - 1; y++) {
            Cells in[packs];
#pragma unroll
            for (int p = 0; p < packs; p++)
                in[p] = own_packs(y)[p];
#pragma unroll
            for (int r = 0; r < depth; r++)
#pragma unroll
                for (int j = 0; j < piece_cols; j++)
#pragma unroll
                    for (int x = 0; x < width; x++)
                        if (y >= r && y - r < piece_rows)
                            add_term(sums[r].cells[x], weights[(y - r) * piece_cols + j],
                                     in[(x + j) / width].cells[(x + j) % width]);
        }
    }

    // Only the pieces that meet the image are added.
    __device__ __forceinline__ void add_pieces(Cells (&sums)[depth]) const
    {
        const Index row = top + c.top - (c.kernel_rows - 1), col = left + c.left - (c.kernel_cols - 1);
        const Index first_row = c.kernel_rows > piece_rows ? max(1 - rows - row, Index(0)) : 0;
        const Index first_col = c.kernel_cols > piece_cols ? max(1 - span - col, Index(0)) : 0;
#pragma unroll 1
        for (Index i = first_row; i < min(c.kernel_rows, c.rows - row); i += piece_rows) {
#pragma unroll 1
            for (Index j = first_col; j < min(c.kernel_cols, c.cols - col); j += piece_cols) {
                fill_stage(row + i, col + j);
                fill_weights(i, j);
                wait_for_stage<is_async>();
                add_piece(sums);
                __syncthreads();
            }
        }
    }

    // Calls `visit` with the stage's place, the row and the column of each of the warp's cells that
    // the result has. Neighbouring threads get neighbouring cells.
    template <class Visit>
    __device__ __forceinline__ void for_own_cells(Visit visit) const
    {
#pragma unroll 1
        for (int y = warp * depth; y < (warp + 1) * depth; y++) {
            const Index row = is_line ? 0 : top + y, col = left + lane + (is_line ? y * cols : 0);
            const int room = row < c.out_rows ? int(max(min(c.out_cols - col, Index(cols)), Index(0))) : 0;
#pragma unroll
            for (int x = 0; x < cols; x += 32)
                if (x < room)
                    visit(stage[y * pitch + lane + x], row, col + x);
        }
    }

    __device__ __forceinline__ T &out(Index row, Index col) const
    {
        return static_cast<T *>(c.out)[row * c.out_cols + col];
    }

    // Whether all were finite.
    __device__ __forceinline__ bool copy_circular() const
    {
        bool are_finite = true;
        for_own_cells([&](T &staged, Index row, Index col) {
            stage_cell<is_async>(&staged, static_cast<const T *>(c.circular) + row * c.circular_cols + col);
        });
        wait_for_stage<is_async>();
        for_own_cells([&](T &staged, Index row, Index col) {
            are_finite &= is_finite(out(row, col) = staged);
        });
        return __syncthreads_and(are_finite);
    }

    // A NaN may come from a zero round the image or in the weights, so that cell is done again.
    __device__ __forceinline__ void store(const Cells (&sums)[depth]) const
    {
        bool are_numbers = true;
#pragma unroll
        for (int r = 0; r < depth; r++)
#pragma unroll
            for (int x = 0; x < width; x++)
                are_numbers &= is_number(sums[r].cells[x]);
        are_numbers = __all_sync(~0U, are_numbers);
        const Index stride = is_line ? cols : c.out_cols;
        T *const corner = &out(top, left) + warp * depth * stride;
        const bool is_whole = (is_line || top + rows <= c.out_rows) && left + span <= c.out_cols;
        if (are_numbers && is_whole && stride % width == 0 &&
            reinterpret_cast<unsigned long long>(c.out) % sizeof(Cells) == 0) {
#pragma unroll
            for (int r = 0; r < depth; r++)
                reinterpret_cast<Cells *>(corner + r * stride)[lane] = sums[r];
            return;
        }
#pragma unroll
        for (int r = 0; r < depth; r++)
            *own_packs(r) = sums[r];
        __syncwarp();
        if (are_numbers && is_whole) {
#pragma unroll
            for (int r = 0; r < depth; r++)
#pragma unroll
                for (int x = 0; x < cols; x += 32)
                    corner[r * stride + lane + x] = stage[(warp * depth + r) * pitch + lane + x];
            return;
        }
        for_own_cells([&](T &staged, Index row, Index col) {
            out(row, col) = is_number(staged) ? staged : convolved_cell<T>(c, row, col);
        });
    }

    static __device__ __forceinline__ void run(const ga_convolution_arguments &c)
    {
        __shared__ Cells stage[height * pitch / width];
        __shared__ __align__(16) T weights[piece_rows * piece_cols];
        const ConvolvingTile tile = {c,
                                     stage->cells,
                                     weights,
                                     Index(blockIdx.x / c.tiles_across) * rows,
                                     Index(blockIdx.x % c.tiles_across) * span,
                                     int(threadIdx.x % 32),
                                     int(threadIdx.x / 32)};
        if (c.circular && tile.copy_circular())
            return;
        Cells sums[depth] = {};
        tile.add_pieces(sums);
        tile.store(sums);
    }
};

} // namespace ga
