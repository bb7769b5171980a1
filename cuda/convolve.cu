// Convolution with a thread for each cell.
#include "dispatch.cuh"
#include "fused/convolution.cuh"
#include "host/convolve.h"

namespace
{
using namespace ga;

constexpr int threads = 128;

template <class T>
__global__ __launch_bounds__(most_threads) void convolve_naive(const ga_convolution_arguments c)
{
    for_own_cells(c.out_rows, c.out_cols, [&](Index row, Index col) {
        static_cast<T *>(c.out)[row * c.out_cols + col] = convolved_cell<T>(c, row, col);
    });
}

template <class T, class I>
__global__ __launch_bounds__(threads) void convolve(const ga_convolution_arguments c)
{
    const I cell = I(blockIdx.x) * threads + I(threadIdx.x), cols = I(c.out_cols);
    if (cell < I(c.out_rows) * cols)
        static_cast<T *>(c.out)[cell] = convolved_cell<T>(c, cell / cols, cell % cols);
}

} // namespace

ga_launch ga_convolve_cells(const ga_context *context, const ga_convolution_arguments *arguments,
                            ga_dtype dtype, const ga_launch *naive)
{
    const Index cells = arguments->out_rows * arguments->out_cols;
    const bool is_small = ga_max(cells, arguments->rows * arguments->cols) < INT32_MAX / 4;
    return with_floating_cell(dtype, [&](auto cell) {
        using T = decltype(cell);
        if (naive)
            return launch(context->stream, *naive, convolve_naive<T>, *arguments);
        return launch(context->stream, ga_linear_launch(ga_ceil_div(cells, threads), threads, 1),
                      is_small ? convolve<T, int> : convolve<T, Index>, *arguments);
    });
}
