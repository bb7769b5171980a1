// A product's inputs, seen alike whichever way they lie in memory: the rows of the left one and the
// columns of the right one are "lines", and the sum runs along their "depth".
#pragma once

#include "dispatch.cuh"

namespace ga
{

template <class T>
struct Factor {
    const T *cells;
    Index lines, depth, line_stride, depth_stride;
    bool conjugates;

    // Zero outside the matrix.
    __device__ T at(Index line, Index k) const
    {
        const T cell =
            line < lines && k < depth ? cells[line * line_stride + k * depth_stride] : T{};
        return conjugates ? conjugate(cell) : cell;
    }

    // Where the `index`th cell of a tile lies, counted so that a warp reads neighbouring addresses.
    template <int tile_lines, int tile_depth>
    __device__ int2 place(int index) const
    {
        return depth_stride == 1 ? int2{index / tile_depth, index % tile_depth}
                                 : int2{index % tile_lines, index / tile_lines};
    }
};

template <class T>
Factor<T> factor_of(const ga_step &step, int side)
{
    const ga_tensor &in = step.in[side];
    const T *cells = static_cast<const T *>(in.data);
    const bool conjugates = step.orientation[side] == GA_CONJUGATED;
    const Index pitch = ga_max(in.cols, in.row_stride); // more than its columns in a band
    if ((step.orientation[side] == GA_PLAIN) == (side == 0))
        return {cells, in.rows, in.cols, pitch, 1, conjugates};
    return {cells, in.cols, in.rows, 1, pitch, conjugates};
}

// A sum of products.
template <class T>
struct Dot {
    T sum = {};

    __device__ void add(T a, T b) { sum = fma(a, b, sum); }
    __device__ T result(Alu &) const { return sum; }
};

template <class T>
struct Dot<Complex<T>> {
    Complex<T> sum = {};

    __device__ void add(Complex<T> a, Complex<T> b)
    {
        sum = {fma(a.re, b.re, fma(-a.im, b.im, sum.re)), fma(a.re, b.im, fma(a.im, b.re, sum.im))};
    }
    __device__ Complex<T> result(Alu &) const { return sum; }
};

// Exact, then saturated. Three products of int32 can already overflow 64 bits.
template <>
struct Dot<int> {
    __int128 sum = 0;

    __device__ void add(int a, int b) { sum += Index(a) * b; }
    __device__ int result(Alu &alu) const { return alu.nearest<int>(sum); }
};

template <>
struct Dot<Byte> {
    Index sum = 0;

    __device__ void add(Byte a, Byte b) { sum += a * b; }
    __device__ Byte result(Alu &alu) const { return alu.nearest<Byte>(sum); }
};

template <>
struct Dot<Index> {
    ga_long_sum sum = {};

    __device__ void add(Index a, Index b) { ga_long_sum_add(&sum, ga_wide(a) * b); }
    __device__ Index result(Alu &alu) const { return alu.nearest<Index>(ga_long_sum_value(sum)); }
};

} // namespace ga
