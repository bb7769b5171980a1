#include "dispatch.cuh"
#include "host/fft.h"

namespace
{
using namespace ga;

constexpr int threads = 256, cells_per_thread = 4;

struct Spectrum {
    Index rows, cols;
    Index computed_rows, computed_cols; // what cuFFT has written
    int axes;
    bool is_half, is_inverse;
    double length;
};

template <class T>
__global__ __launch_bounds__(threads) void complete(Complex<T> *cells, Spectrum s)
{
    const Index first = Index(blockIdx.x) * threads * cells_per_thread + threadIdx.x;
    Index rows[cells_per_thread], cols[cells_per_thread];
    Complex<T> values[cells_per_thread] = {};
#pragma unroll
    for (int i = 0; i < cells_per_thread; i++) {
        rows[i] = (first + i * threads) / s.computed_cols;
        cols[i] = first + i * threads - rows[i] * s.computed_cols;
        if (rows[i] < s.computed_rows)
            values[i] = cells[rows[i] * s.cols + cols[i]];
    }
#pragma unroll
    for (int i = 0; i < cells_per_thread; i++) {
        const Index row = rows[i], col = cols[i];
        Complex<T> value = values[i];
        if (row >= s.computed_rows)
            return;
        if (s.is_inverse) {
            value = Alu().unscale<T>({value.re, s.is_half ? 0 - value.im : value.im}, s.length);
            cells[row * s.cols + col] = value;
        }
        const Index twin_row = s.axes & GA_DOWN && row > 0 ? s.rows - row : row;
        const Index twin_col = s.axes & GA_ACROSS && col > 0 ? s.cols - col : col;
        if (twin_row >= s.computed_rows || twin_col >= s.computed_cols)
            cells[twin_row * s.cols + twin_col] = {value.re, 0 - value.im};
    }
}

} // namespace

void ga_fft_complete(const ga_context *context, const ga_step *step)
{
    const ga_tensor &out = step->out;
    const bool is_half = !ga_dtype_is_complex(step->in[0].dtype);
    const bool across = step->axes & GA_ACROSS;
    const Spectrum s = {out.rows,
                        out.cols,
                        is_half && !across ? out.rows / 2 + 1 : out.rows,
                        is_half && across ? out.cols / 2 + 1 : out.cols,
                        step->axes,
                        is_half,
                        step->inverse,
                        double(step->axes & GA_DOWN ? out.rows : 1) * (across ? out.cols : 1)};
    if (!is_half && !step->inverse)
        return;
    const int64_t blocks =
        ga_ceil_div(s.computed_rows * s.computed_cols, threads * cells_per_thread);
    with_complex_cell(out.dtype, [&](auto cell) {
        return launch(context->stream, ga_linear_launch(blocks, threads, 1),
                      complete<decltype(cell.re)>, Cells{out.data}, s);
    });
}
