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

} // namespace ga
