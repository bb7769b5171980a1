// One pass of Stockham's transform, down every column at once. With n = radix·m, it turns the
// transform of n×c cells into that of m×(radix·c), whose result is the same cells in the same
// order.
#include "dispatch.cuh"
#include "host/fft.h"

#include <cmath>

namespace
{
using namespace ga;

constexpr int threads = 128;

// e^(−2πi·k/radix)
template <class T, int radix>
struct Roots {
    Complex<T> powers[radix];
};

template <class T>
__device__ Complex<T> times(Complex<T> x, Complex<T> y)
{
    return {fma(x.re, y.re, -x.im * y.im), fma(x.re, y.im, x.im * y.re)};
}

// `k` is a constant once the loops are unrolled, so quarter turns cost nothing.
template <class T, int radix>
__device__ __forceinline__ Complex<T> rotate(Complex<T> x, int k, const Roots<T, radix> &roots)
{
    if (k == 0 || 2 * k == radix)
        return k == 0 ? x : Complex<T>{-x.re, -x.im};
    return 4 * k == radix ? Complex<T>{x.im, -x.re} : times(x, roots.powers[k]);
}

template <int n>
constexpr int least_factor = n % 2 == 0   ? 2
                             : n % 3 == 0 ? 3
                             : n % 5 == 0 ? 5
                                          : n;

// Cooley and Tukey's recursion, in registers.
template <int n, class T, int radix>
__device__ __forceinline__ void transform(Complex<T> (&cells)[n], const Roots<T, radix> &roots)
{
    constexpr int factor = least_factor<n>, rest = n / factor;
    Complex<T> parts[factor][rest];
#pragma unroll
    for (int j = 0; j < factor; j++) {
#pragma unroll
        for (int k = 0; k < rest; k++)
            parts[j][k] = cells[k * factor + j];
        if constexpr (rest > 1)
            transform(parts[j], roots);
#pragma unroll
        for (int k = 0; k < rest; k++)
            parts[j][k] = rotate(parts[j][k], j * k * (radix / n), roots);
    }
#pragma unroll
    for (int k = 0; k < n; k++) {
        cells[k] = parts[0][k % rest];
#pragma unroll
        for (int j = 1; j < factor; j++)
            cells[k] =
                Alu().add(cells[k], rotate(parts[j][k % rest],
                                           j * (k / rest) % factor * (radix / factor), roots));
    }
}

// e^(−2πi·k/n), from an angle of at most half a turn.
template <class T>
__device__ Complex<T> twiddle(int k, int n)
{
    const T angle = T(k > n - k ? n - k : -k) / T(n) * 2;
    Complex<T> root;
    if constexpr (std::is_same_v<T, float>)
        sincospif(angle, &root.im, &root.re);
    else
        sincospi(angle, &root.im, &root.re);
    return root;
}

// A thread takes one cell of the first m rows, and those m, 2m, … rows below it. The cells of a row
// have the same twiddle factors, which the block works out once. A `sign` of −1 conjugates before
// and after, which is the pass back.
template <class T, int radix>
__global__ __launch_bounds__(threads) void stockham_pass(Complex<T> *__restrict__ out,
                                                         const Complex<T> *__restrict__ in,
                                                         int rows, unsigned cols, unsigned span,
                                                         T sign, Roots<T, radix> roots)
{
    __shared__ Complex<T> twiddles[threads / 2 + 1][radix | 1];
    const unsigned first = blockIdx.x * threads, cell = min(first + threadIdx.x, span - 1);
    Complex<T> cells[radix];
#pragma unroll
    for (int j = 0; j < radix; j++)
        cells[j] = in[cell + Index(j) * span];
    const int top = first / cols, height = min(first + threads - 1, span - 1) / cols - top + 1;
    for (int i = threadIdx.x; i < height * radix; i += threads)
        twiddles[i / radix][i % radix] = twiddle<T>((top + i / radix) * (i % radix), rows);
    __syncthreads();
    if (first + threadIdx.x >= span)
        return;
#pragma unroll
    for (int j = 0; j < radix; j++)
        cells[j].im *= sign;
    transform(cells, roots);
    const unsigned row = cell / cols;
    out += Index(row) * cols * (radix - 1) + cell;
#pragma unroll
    for (int k = 0; k < radix; k++) {
        const Complex<T> turned = k == 0 ? cells[0] : times(cells[k], twiddles[row - top][k]);
        out[Index(k) * cols] = {turned.re, sign * turned.im};
    }
}

template <int radix>
void launch_pass(const ga_context *context, const ga_tensor *in, void *out, bool goes_back)
{
    with_complex_cell(in->dtype, [&](auto cell) {
        using T = decltype(cell.re);
        Roots<T, radix> roots;
        for (int k = 0; k < radix; k++) {
            const long double angle = -2 * std::acos(-1.0L) * k / radix;
            roots.powers[k] = {T(std::cos(angle)), T(std::sin(angle))};
        }
        const int64_t span = in->rows / radix * in->cols;
        return launch(context->stream, ga_linear_launch(ga_ceil_div(span, threads), threads, 1),
                      stockham_pass<T, radix>, Cells{out}, Cells{in->data}, int(in->rows),
                      unsigned(in->cols), unsigned(span), T(goes_back ? -1 : 1), roots);
    });
}

struct Pass {
    int radix;
    void (*run)(const ga_context *context, const ga_tensor *in, void *out, bool goes_back);
};

template <int... radices>
constexpr Pass passes_of[] = {{radices, launch_pass<radices>}...};

const Pass *pass_for(int64_t length)
{
    for (const Pass &pass : passes_of<32, 27, 25, 20, 16, 14, 12, 10>)
        if (length % pass.radix == 0)
            return &pass;
    return nullptr;
}

} // namespace

int ga_fft_pass_radix(int64_t length)
{
    const Pass *pass = pass_for(length);
    return pass ? pass->radix : 0;
}

void ga_fft_pass(const ga_context *context, const ga_tensor *in, void *out, bool goes_back)
{
    pass_for(in->rows)->run(context, in, out, goes_back);
}
