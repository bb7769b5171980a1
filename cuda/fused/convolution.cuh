// Convolution by adding the terms. A block stages a tile of the image in shared memory. Each thread
// sums a pack of cells in each of several rows, taking a band of the kernel's rows at a time. Few
// enough weights are then live for uniform registers to hold them, and nearly every instruction is
// a multiply-add. A large kernel goes in pieces.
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

// `Form` has the fields of ga_convolving_form in host/convolve.h. `I` holds any row or column.
template <class T, class I, class Form>
struct ConvolvingTile : Form {
    using Form::band, Form::depth, Form::is_async, Form::is_line, Form::is_one_piece, Form::lanes;
    using Form::piece_cols, Form::piece_rows;
    static constexpr int width = 16 / sizeof(T), warps = GA_CONVOLVING_THREADS / 32;
    static constexpr int rows = GA_CONVOLVING_THREADS / lanes * depth, cols = lanes * width;
    static constexpr int packs = (2 * width + piece_cols - 2) / width; // of a thread, in a row
    static constexpr int height = rows + piece_rows - 1, pitch = cols + (packs - 1) * width;
    static constexpr int span = is_line ? rows * cols : cols; // of the result's columns
    using Cells = Pack<T, width>;

    const ga_convolution_arguments &c;
    T *stage, *weights;
    I top, left;
    int thread;

    // The stage starts at this cell of the image, which has zeros all round it.
    __device__ __forceinline__ void fill_stage(I row, I col) const
    {
        const I stride = is_line ? cols : I(c.cols);
        const I reach = is_line ? span - cols + pitch : pitch;
        const T *corner = static_cast<const T *>(c.image) + (Index(row) * stride + col);
        if (lanes == 32 && row >= 0 && (is_line || row + height <= I(c.rows)) && col >= 0 &&
            col + reach <= I(c.cols)) {
            const int warp = thread / 32, lane = thread % 32;
            const T *from = corner + (Index(warp) * stride + lane);
#pragma unroll
            for (int y = 0; y < height; y += warps, from += Index(warps) * stride)
#pragma unroll
                for (int x = 0; x < pitch; x += 32)
                    if ((y + warps <= height || y + warp < height) &&
                        (x + 32 <= pitch || x + lane < pitch))
                        stage_cell<is_async>(stage + (warp + y) * pitch + lane + x, from + x);
            return;
        }
#pragma unroll 4
        for (unsigned n = thread; n < height * pitch; n += GA_CONVOLVING_THREADS) {
            const int y = n / pitch, x = n % pitch;
            const I own_row = is_line ? 0 : row + y, own_col = col + x + (is_line ? y * cols : 0);
            if (own_row >= 0 && own_row < I(c.rows) && own_col >= 0 && own_col < I(c.cols))
                stage_cell<is_async>(stage + n, corner + (Index(y) * stride + x));
            else
                stage[n] = T{};
        }
    }

    // From this cell of the kernel when that is turned round.
    __device__ __forceinline__ void fill_weights(I row, I col) const
    {
        const T *kernel = static_cast<const T *>(c.kernel);
#pragma unroll 1
        for (int n = thread; n < piece_rows * piece_cols; n += GA_CONVOLVING_THREADS) {
            const I i = I(c.kernel_rows) - 1 - row - n / piece_cols;
            const I j = I(c.kernel_cols) - 1 - col - n % piece_cols;
            weights[n] = is_one_piece       ? kernel[piece_rows * piece_cols - 1 - n]
                         : i >= 0 && j >= 0 ? kernel[i * c.kernel_cols + j]
                                            : T{};
        }
    }

    __device__ __forceinline__ Cells *own_packs(int row) const
    {
        return reinterpret_cast<Cells *>(stage + (thread / lanes * depth + row) * pitch) +
               thread % lanes;
    }

    template <int count>
    __device__ __forceinline__ void add_band(int first, Cells (&sums)[depth]) const
    {
#pragma unroll
        for (int y = 0; y < depth + count - 1; y++) {
#pragma unroll
            for (int p = 0; p < packs; p++) {
                const Cells in = own_packs(first + y)[p];
#pragma unroll
                for (int k = 0; k < width; k++)
#pragma unroll
                    for (int i = 0; i < count; i++)
#pragma unroll
                        for (int x = 0; x < width; x++)
                            if (const int j = p * width + k - x;
                                y >= i && y - i < depth && j >= 0 && j < piece_cols)
                                add_term(sums[y - i].cells[x], in.cells[k],
                                         weights[(first + i) * piece_cols + j]);
            }
        }
    }

    // `row` and `col` are of the image's cell under the turned kernel's first.
    __device__ __forceinline__ void add_piece(I row, I col, I i, I j, Cells (&sums)[depth]) const
    {
        fill_stage(row + i, col + j);
        fill_weights(i, j);
        wait_for_stage<is_async>();
#pragma unroll 1
        for (int first = 0; first + band <= piece_rows; first += band)
            add_band<band>(first, sums);
        if constexpr (piece_rows % band != 0)
            add_band<piece_rows % band>(piece_rows / band * band, sums);
    }

    // Only the pieces that meet the image are added.
    __device__ __forceinline__ void add_pieces(Cells (&sums)[depth]) const
    {
        const I row = top + I(c.top) - (I(c.kernel_rows) - 1);
        const I col = left + I(c.left) - (I(c.kernel_cols) - 1);
        if constexpr (is_one_piece) {
            add_piece(row, col, 0, 0, sums);
            return;
        }
#pragma unroll 1
        for (I i = max(1 - rows - row, I(0)); i < min(I(c.kernel_rows), I(c.rows) - row);
             i += piece_rows) {
#pragma unroll 1
            for (I j = max(1 - span - col, I(0)); j < min(I(c.kernel_cols), I(c.cols) - col);
                 j += piece_cols) {
                __syncthreads();
                add_piece(row, col, i, j, sums);
            }
        }
    }

    // Calls `visit` with the place in the stage, the row and the column of each of the tile's cells
    // that the result has. Neighbouring threads get neighbouring cells.
    template <class Visit>
    __device__ __forceinline__ void for_own_cells(Visit visit) const
    {
#pragma unroll 1
        for (unsigned n = thread; n < rows * cols; n += GA_CONVOLVING_THREADS) {
            const I row = is_line ? 0 : top + I(n / cols), col = left + I(n % span);
            if (row < I(c.out_rows) && col < I(c.out_cols))
                visit(stage[n], row, col);
        }
    }

    __device__ __forceinline__ T &out(I row, I col) const
    {
        return static_cast<T *>(c.out)[Index(row) * I(c.out_cols) + col];
    }

    // Whether all were finite.
    __device__ __forceinline__ bool copy_circular() const
    {
        bool are_finite = true;
        for_own_cells([&](T &staged, I row, I col) {
            stage_cell<is_async>(&staged,
                                 static_cast<const T *>(c.circular) + row * c.circular_cols + col);
        });
        wait_for_stage<is_async>();
        for_own_cells(
            [&](T &staged, I row, I col) { are_finite &= is_finite(out(row, col) = staged); });
        return __syncthreads_and(are_finite);
    }

    // A NaN may come from a zero round the image or in the weights, so that cell is done again.
    __device__ __forceinline__ void store(const Cells (&sums)[depth]) const
    {
        bool is_plain = (is_line || top + rows <= I(c.out_rows)) && left + span <= I(c.out_cols);
#pragma unroll
        for (int r = 0; r < depth; r++)
#pragma unroll
            for (int x = 0; x < width; x++)
                is_plain &= is_number(sums[r].cells[x]);
        is_plain = __syncthreads_and(is_plain);
        const I stride = is_line ? cols : I(c.out_cols);
        T *to = &out(top, left) + Index(thread / lanes * depth) * stride;
        if (is_plain && stride % width == 0 &&
            reinterpret_cast<unsigned long long>(c.out) % sizeof(Cells) == 0) {
#pragma unroll
            for (int r = 0; r < depth; r++, to += stride)
                reinterpret_cast<Cells *>(to)[thread % lanes] = sums[r];
            return;
        }
        T *const own_rows = stage + thread / lanes * depth * cols;
#pragma unroll
        for (int r = 0; r < depth; r++)
            reinterpret_cast<Cells *>(own_rows + r * cols)[thread % lanes] = sums[r];
        if (is_plain && lanes == 32) {
            __syncwarp();
#pragma unroll
            for (int r = 0; r < depth; r++, to += stride)
#pragma unroll
                for (int x = 0; x < cols; x += 32)
                    to[thread % 32 + x] = own_rows[r * cols + thread % 32 + x];
            return;
        }
        __syncthreads();
        for_own_cells([&](T &staged, I row, I col) {
            out(row, col) = is_number(staged) ? staged : convolved_cell<T, Index>(c, row, col);
        });
    }

    static __device__ __forceinline__ void run(const ga_convolution_arguments &c)
    {
        __shared__ Cells stage[height * pitch / width];
        __shared__ __align__(16) T weights[piece_rows * piece_cols];
        const ConvolvingTile tile = {{},
                                     c,
                                     stage->cells,
                                     weights,
                                     I(blockIdx.x / c.tiles_across) * rows,
                                     I(blockIdx.x % c.tiles_across) * span,
                                     int(threadIdx.x % GA_CONVOLVING_THREADS)};
        if (!is_one_piece && c.circular && tile.copy_circular())
            return;
        Cells sums[depth] = {};
        tile.add_pieces(sums);
        tile.store(sums);
    }
};

} // namespace ga
