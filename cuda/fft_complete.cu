// What comes before and after cuFFT. Transposing back, scaling and mirroring are one pass.
#include "dispatch.cuh"
#include "host/fft.h"

namespace
{
using namespace ga;

constexpr int threads = 256;

template <class T>
constexpr int cells_per_thread = 32 / sizeof(T);

// Exact for the small numbers within a tile.
struct Divisor {
    int value;
    unsigned reciprocal;

    explicit Divisor(int64_t n) : value(int(n)), reciprocal(unsigned(ga_ceil_div(1LL << 31, n))) {}
    __device__ int quotient(int i) const { return __umulhi(2 * i, reciprocal); }
};

template <class T>
struct Spectrum {
    Index rows, cols;
    Index computed_rows, computed_cols;
    Index stride; // between the computed rows or, if they are transposed, columns
    Divisor height, width;
    unsigned tiles_down, tiles_across;
    int mirrored_axes;
    bool is_in_place;
    T divisor;
};

// A tile is as narrow or as low as the matrix, and its cells are numbered without gaps, so that
// thin matrices are coalesced too. A transposed one turns in shared memory.
template <class T, int count, bool is_transposed>
__global__ __launch_bounds__(threads) void complete(Complex<T> *out, const Complex<T> *computed,
                                                    Spectrum<T> s)
{
    // In two dimensions a row's other half comes from the opposite row. Taking the tiles from both
    // ends in turn lets the halves meet in the cache, so that whole sectors reach the memory.
    unsigned band = blockIdx.x / s.tiles_across;
    if (s.mirrored_axes == GA_BOTH)
        band = band % 2 ? s.tiles_down - 1 - band / 2 : band / 2;
    const Index top = Index(band) * s.height.value;
    const Index left = Index(blockIdx.x % s.tiles_across) * s.width.value;
    const int height = min(Index(s.height.value), s.computed_rows - top);
    const int width = min(Index(s.width.value), s.computed_cols - left);
    const Divisor run = is_transposed ? s.height : s.width;
    computed += is_transposed ? left * s.stride + top : top * s.stride + left;
    Complex<T> values[count] = {};
#pragma unroll
    for (int i = 0; i < count; i++) {
        const int cell = i * threads + threadIdx.x;
        const int line = run.quotient(cell), place = cell - line * run.value;
        if (line < (is_transposed ? width : height) && place < (is_transposed ? height : width))
            values[i] = computed[line * s.stride + place];
    }
    if constexpr (is_transposed) {
        __shared__ Complex<T> tile[count * threads * 3 / 2];
        const int padding = 1 - run.value % 2; // an odd pitch spreads a row over the banks
#pragma unroll
        for (int i = 0; i < count; i++) {
            const int cell = i * threads + threadIdx.x;
            tile[cell + run.quotient(cell) * padding] = values[i];
        }
        __syncthreads();
#pragma unroll
        for (int i = 0; i < count; i++) {
            const int cell = i * threads + threadIdx.x;
            const int y = s.width.quotient(cell), x = cell - y * s.width.value;
            if (y < height)
                values[i] = tile[x * (run.value + padding) + y];
        }
    }
#pragma unroll
    for (int i = 0; i < count; i++) {
        const int cell = i * threads + threadIdx.x;
        const int y = s.width.quotient(cell), x = cell - y * s.width.value;
        if (y >= height || x >= width)
            continue;
        const Index row = top + y, col = left + x;
        Complex<T> value = values[i];
        if (s.divisor > 1)
            value =
                Alu().unscale<T>({value.re, s.mirrored_axes ? 0 - value.im : value.im}, s.divisor);
        if (s.divisor > 1 || !s.is_in_place)
            out[row * s.cols + col] = value;
        const Index twin_row = s.mirrored_axes & GA_DOWN && row > 0 ? s.rows - row : row;
        const Index twin_col = s.mirrored_axes & GA_ACROSS && col > 0 ? s.cols - col : col;
        if (twin_row >= s.computed_rows || twin_col >= s.computed_cols)
            out[twin_row * s.cols + twin_col] = {value.re, 0 - value.im};
    }
}

template <class To, class From>
__global__ __launch_bounds__(threads) void convert(To *__restrict__ out,
                                                   const From *__restrict__ in, Index count)
{
    const Index first = Index(blockIdx.x) * threads * cells_per_thread<From> + threadIdx.x;
    From values[cells_per_thread<From>];
#pragma unroll
    for (int i = 0; i < cells_per_thread<From>; i++)
        values[i] = in[min(first + i * threads, count - 1)];
#pragma unroll
    for (int i = 0; i < cells_per_thread<From>; i++) {
        if (first + i * threads >= count)
            return;
        if constexpr (std::is_class_v<To>)
            out[first + i * threads] = {values[i], 0};
        else
            out[first + i * threads] = values[i].re;
    }
}

// The side of tiles of at most `most` cells that cover `length` with little to spare.
int64_t even_side(int64_t length, int64_t most)
{
    const int64_t side = ga_ceil_div(length, ga_ceil_div(length, most));
    return length <= most ? length : ga_min(most, ga_ceil_div(side, 4) * 4);
}

template <class T, int count>
ga_launch launch_complete(const ga_context *context, const ga_tensor *computed,
                          const ga_tensor *out, int mirrored_axes, int64_t divisor)
{
    constexpr int64_t cells = threads * count;
    const bool is_transposed = computed->col_stride > 1;
    const int64_t rows = computed->rows, cols = computed->cols;
    const int64_t height =
        even_side(rows, cells / even_side(cols, is_transposed ? cells / 32 : cells));
    const int64_t width = even_side(cols, cells / height);
    const int64_t tiles_down = ga_ceil_div(rows, height), tiles_across = ga_ceil_div(cols, width);
    const Spectrum<T> s = {out->rows,
                           out->cols,
                           rows,
                           cols,
                           is_transposed ? computed->col_stride : computed->row_stride,
                           Divisor(height),
                           Divisor(width),
                           unsigned(tiles_down),
                           unsigned(tiles_across),
                           mirrored_axes,
                           computed->data == out->data,
                           T(divisor)};
    return launch(context->stream, ga_linear_launch(tiles_down * tiles_across, threads, 1),
                  is_transposed ? complete<T, count, true> : complete<T, count, false>,
                  Cells{out->data}, Cells{computed->data}, s);
}

template <class To, class From>
ga_launch launch_convert(const ga_context *context, void *out, const void *in, int64_t count)
{
    const int64_t blocks = ga_ceil_div(count, threads * cells_per_thread<From>);
    return launch(context->stream, ga_linear_launch(blocks, threads, 1), convert<To, From>,
                  Cells{out}, Cells{in}, count);
}

} // namespace

void ga_fft_complete(const ga_context *context, const ga_tensor *computed, const ga_tensor *out,
                     int mirrored_axes, int64_t divisor)
{
    const int64_t cells = computed->rows * computed->cols;
    if (computed->data == out->data && divisor == 1 && cells == out->rows * out->cols)
        return;
    with_complex_cell(out->dtype, [&](auto cell) {
        using T = decltype(cell.re);
        // Large tiles of a small matrix would leave part of the device idle.
        const auto run =
            cells <= 1 << 19 ? launch_complete<T, 2> : launch_complete<T, cells_per_thread<T>>;
        return run(context, computed, out, mirrored_axes, divisor);
    });
}

void ga_fft_convert(const ga_context *context, const ga_tensor *in, const ga_tensor *out)
{
    with_complex_cell(ga_dtype_complex(in->dtype), [&](auto cell) {
        using Z = decltype(cell);
        using T = decltype(cell.re);
        const auto run =
            ga_dtype_is_complex(in->dtype) ? launch_convert<T, Z> : launch_convert<Z, T>;
        return run(context, out->data, in->data, in->rows * in->cols);
    });
}
