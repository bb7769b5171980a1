#include "dispatch.cuh"
#include "fused/folds.cuh"
#include "host/solve.h"
#include "runtime/balance.h"

namespace
{
using namespace ga;

constexpr int threads = 256;

__device__ Index thread_index()
{
    return Index(blockIdx.x) * threads + threadIdx.x;
}

ga_launch covering(int64_t count)
{
    return ga_linear_launch(ga_ceil_div(count, threads), threads, 1);
}

template <class T>
__device__ void put(T &cell, Wide value)
{
    if constexpr (is_complex<T>)
        Alu().cast(cell, value);
    else
        cell = T(value.re);
}

template <class T>
__global__ void set_identity(T *cells, Index n)
{
    if (thread_index() < n * n)
        put(cells[thread_index()], {thread_index() % (n + 1) == 0 ? 1.0 : 0.0, 0});
}

// A warp per column. As integers, the bits of magnitudes order as they do, with NaN on top.
template <class T>
__global__ void find_norm(const T *cells, Index rows, Index cols, Index stride, bool is_upper,
                          double *norm)
{
    const Index col = thread_index() / 32;
    if (col >= cols)
        return;
    double sum = 0;
#pragma unroll 8
    for (Index row = threadIdx.x % 32; row < (is_upper ? col + 1 : rows); row += 32)
        sum += Alu().abs(cells[col * stride + row]);
    for (int gap = 16; gap > 0; gap /= 2)
        sum += __shfl_down_sync(~0U, sum, gap);
    if (threadIdx.x % 32 == 0)
        atomicMax(reinterpret_cast<unsigned long long *>(norm), __double_as_longlong(sum));
}

// Less one, as unsigned, "none" is the largest; so the smallest pivot wins.
template <class T>
__global__ void find_zero_pivot(const T *cells, Index n, Index stride, int *pivot)
{
    __shared__ unsigned first;
    if (threadIdx.x == 0)
        first = ~0U;
    __syncthreads();
    for (Index i = threadIdx.x; i < n; i += threads)
        if (Alu().abs(cells[i * (stride + 1)]) == 0)
            atomicMin(&first, unsigned(i));
    __syncthreads();
    if (threadIdx.x == 0)
        *pivot = int(first + 1);
}

template <class T>
__global__ void set_probe(T *vector, Index n)
{
    const Index i = thread_index();
    if (i < n)
        put(vector[i], {sin(1.0 + 0.7 * double(i % 100003) * double(i % 100003)), 0});
}

template <class T>
__global__ void keep_signs(T *vector, Index n)
{
    if (thread_index() >= n)
        return;
    const Wide value = widen(vector[thread_index()]);
    const double size = Alu().abs(value);
    put(vector[thread_index()], size > 0 && !isinf(size) ? Alu().unscale(value, size) : Wide{1, 0});
}

// A product with its exponent carried apart, so that only the final result can overflow.
struct Scaled {
    Wide value;
    Index exponent;

    __device__ void normalise()
    {
        int shift = 0;
        const double size = fmax(fabs(value.re), fabs(value.im));
        if (isfinite(size))
            frexp(size, &shift);
        value = {ldexp(value.re, -shift), ldexp(value.im, -shift)};
        exponent += shift;
    }

    __device__ void multiply(Scaled other, bool is_real)
    {
        other.normalise();
        value = is_real ? Wide{value.re * other.value.re, 0} : Alu().multiply(value, other.value);
        exponent += other.exponent;
        normalise();
    }
};

template <class T>
__global__ void multiply_pivots(const T *lu, const int64_t *pivots, const int *shifts, Index n,
                                T *determinant)
{
    __shared__ Scaled parts[threads];
    Scaled product = {{1, 0}, 0};
    bool has_zero = false;
    for (Index i = threadIdx.x; i < n; i += threads) {
        const Wide pivot = widen(lu[i * (n + 1)]);
        has_zero |= pivot.re == 0 && pivot.im == 0;
        product.multiply(
            {pivots[i] == i + 1 ? pivot : Alu().negate(pivot), shifts ? -shifts[i] : 0},
            !is_complex<T>);
    }
    parts[threadIdx.x] = product;
    has_zero = __syncthreads_or(has_zero);
    if (threadIdx.x > 0)
        return;
    for (int i = 1; i < threads; i++)
        product.multiply(parts[i], !is_complex<T>);
    const int exponent = max(-100000LL, min(product.exponent, 100000LL));
    put(*determinant,
        has_zero ? Wide{0, 0}
                 : Wide{ldexp(product.value.re, exponent), ldexp(product.value.im, exponent)});
}

template <class T>
__device__ double size_of(T cell)
{
    return fmax(fabs(widen(cell).re), fabs(widen(cell).im));
}

template <class T>
__device__ void shift_cell(T &cell, int shift)
{
    put(cell, {ldexp(widen(cell).re, shift), ldexp(widen(cell).im, shift)});
}

template <class T>
__global__ void find_extreme_pivot(const T *cells, Index n, Index stride, double least, int *found)
{
    if (thread_index() >= n)
        return;
    const double size = size_of(cells[thread_index() * (stride + 1)]);
    if (size < least || size > 1 / least || isnan(size))
        *found = 1;
}

// A warp per column.
template <class T>
__global__ void balance_columns(T *cells, Index rows, Index cols, ga_balance balance, int *shifts)
{
    const Index col = thread_index() / 32;
    if (col >= cols)
        return;
    double largest = 0;
    for (Index row = threadIdx.x % 32; row < rows; row += 32)
        largest = fmax(largest, size_of(cells[col * rows + row]));
    for (int gap = 16; gap > 0; gap /= 2)
        largest = fmax(largest, __shfl_xor_sync(~0U, largest, gap));
    const int exponent = largest > 0 && isfinite(largest) ? ilogb(largest) : balance.lowest;
    const int shift = max(balance.lowest, min(exponent, balance.highest)) - exponent;
    for (Index row = threadIdx.x % 32; row < rows; row += 32)
        shift_cell(cells[col * rows + row], shift);
    if (threadIdx.x % 32 == 0)
        shifts[col] = shift;
}

template <class T>
__global__ void unbalance_solution(T *cells, Index n, Index sides, Index stride, const int *shifts)
{
    const Index row = thread_index() % n;
    const Index side = thread_index() / n;
    if (side < sides)
        shift_cell(cells[side * stride + row], shifts[row] - shifts[n + side]);
}

} // namespace

void ga_set_identity(cudaStream_t stream, ga_dtype dtype, void *cells, int64_t n)
{
    with_floating_cell(dtype, [&](auto cell) {
        return launch(stream, covering(n * n), set_identity<decltype(cell)>, Cells{cells}, n);
    });
}

void ga_find_norm(cudaStream_t stream, ga_dtype dtype, const void *cells, int64_t rows,
                  int64_t cols, int64_t stride, bool is_upper, double *norm)
{
    with_floating_cell(dtype, [&](auto cell) {
        return launch(stream, covering(32 * cols), find_norm<decltype(cell)>, Cells{cells}, rows,
                      cols, stride, is_upper, norm);
    });
}

void ga_find_zero_pivot(cudaStream_t stream, ga_dtype dtype, const void *cells, int64_t n,
                        int64_t stride, int *pivot)
{
    with_floating_cell(dtype, [&](auto cell) {
        return launch(stream, covering(1), find_zero_pivot<decltype(cell)>, Cells{cells}, n, stride,
                      pivot);
    });
}

void ga_set_probe(cudaStream_t stream, ga_dtype dtype, void *vector, int64_t n)
{
    with_floating_cell(dtype, [&](auto cell) {
        return launch(stream, covering(n), set_probe<decltype(cell)>, Cells{vector}, n);
    });
}

void ga_keep_signs(cudaStream_t stream, ga_dtype dtype, void *vector, int64_t n)
{
    with_floating_cell(dtype, [&](auto cell) {
        return launch(stream, covering(n), keep_signs<decltype(cell)>, Cells{vector}, n);
    });
}

void ga_multiply_pivots(cudaStream_t stream, ga_dtype dtype, const void *lu, const int64_t *pivots,
                        const int *shifts, int64_t n, void *determinant)
{
    with_floating_cell(dtype, [&](auto cell) {
        return launch(stream, covering(1), multiply_pivots<decltype(cell)>, Cells{lu}, pivots,
                      shifts, n, Cells{determinant});
    });
}

void ga_find_extreme_pivot(cudaStream_t stream, ga_dtype dtype, const void *cells, int64_t n,
                           int64_t stride, int *found)
{
    with_floating_cell(dtype, [&](auto cell) {
        return launch(stream, covering(n), find_extreme_pivot<decltype(cell)>, Cells{cells}, n,
                      stride, ga_balance_for(dtype).least_pivot, found);
    });
}

void ga_balance_columns(cudaStream_t stream, ga_dtype dtype, void *cells, int64_t rows,
                        int64_t cols, int *shifts)
{
    with_floating_cell(dtype, [&](auto cell) {
        return launch(stream, covering(32 * cols), balance_columns<decltype(cell)>, Cells{cells},
                      rows, cols, ga_balance_for(dtype), shifts);
    });
}

void ga_unbalance_solution(cudaStream_t stream, ga_dtype dtype, void *cells, int64_t n,
                           int64_t sides, int64_t stride, const int *shifts)
{
    with_floating_cell(dtype, [&](auto cell) {
        return launch(stream, covering(n * sides), unbalance_solution<decltype(cell)>, Cells{cells},
                      n, sides, stride, shifts);
    });
}
