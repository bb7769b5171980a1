// Copying and surveying the matrices of a factorisation, and QR with column pivoting, which
// cuSOLVER lacks.
#include "dispatch.cuh"
#include "fused/folds.cuh"
#include "host/dense.h"

#include <cfloat>

namespace
{
using namespace ga;

constexpr int tile = 32, tile_rows = 8, threads = 256, thin_side = 8;

template <class T>
__device__ T narrowed(Wide value)
{
    if constexpr (is_complex<T>)
        return {PartOf<T>(value.re), PartOf<T>(value.im)};
    else
        return T(value.re);
}

__device__ Wide times(Wide x, Wide y)
{
    return {x.re * y.re - x.im * y.im, x.re * y.im + x.im * y.re};
}

template <class T>
__device__ T &cell_of(const ga_tensor &t, Index row, Index col)
{
    return static_cast<T *>(t.data)[row * t.row_stride + col * t.col_stride];
}

template <class In, class Out>
__device__ Out copied(const ga_dense_copy &c, Index row, Index col)
{
    const Index from = c.columns ? c.columns[col].from : col;
    const int place = row > from    ? GA_BELOW_DIAGONAL
                      : row == from ? GA_ON_DIAGONAL
                                    : GA_ABOVE_DIAGONAL;
    if (c.omits & place)
        return narrowed<Out>({row == from ? c.diagonal : c.elsewhere, 0});
    const In cell = cell_of<In>(c.in, row, from);
    if constexpr (is_same<In, Out>)
        if (!c.columns && !c.conjugates && c.scale == 0)
            return cell;
    const double scale = c.scale == 0 ? 1 : c.scale;
    Wide x = widen(cell);
    x = {x.re * scale, (c.conjugates ? 0 - x.im : x.im) * scale};
    if (!c.columns)
        return narrowed<Out>(x);
    const ga_column column = c.columns[col];
    if (column.sign != 0)
        x.im = column.sign * widen(cell_of<In>(c.in, row, column.partner)).re;
    return narrowed<Out>(times(x, {column.factor.re, column.factor.im}));
}

// A tile is read along whichever way suits the input, and written likewise.
template <class In, class Out>
__global__ void copy_cells(const ga_dense_copy c)
{
    __shared__ Out cells[tile][tile + 1];
    const Index across = (c.out.cols + tile - 1) / tile;
    const Index top = blockIdx.x / across * tile, left = blockIdx.x % across * tile;
    const bool reads_down = c.in.col_stride != 1, writes_down = c.out.col_stride != 1;
#pragma unroll
    for (int y = threadIdx.y; y < tile; y += tile_rows) {
        const int row = reads_down ? threadIdx.x : y, col = reads_down ? y : threadIdx.x;
        if (top + row < c.out.rows && left + col < c.out.cols)
            cells[row][col] = copied<In, Out>(c, top + row, left + col);
    }
    __syncthreads();
#pragma unroll
    for (int y = threadIdx.y; y < tile; y += tile_rows) {
        const int row = writes_down ? threadIdx.x : y, col = writes_down ? y : threadIdx.x;
        if (top + row < c.out.rows && left + col < c.out.cols)
            cell_of<Out>(c.out, c.rows_to ? c.rows_to[top + row] : top + row, left + col) =
                cells[row][col];
    }
}

// With a short side, tiles would be nearly empty. A thread takes a whole short line instead.
template <class In, class Out>
__global__ void copy_thin(const ga_dense_copy c)
{
    const bool is_tall = c.out.rows >= c.out.cols;
    const Index line = Index(blockIdx.x) * threads + threadIdx.x;
    if (line >= (is_tall ? c.out.rows : c.out.cols))
        return;
#pragma unroll 4
    for (Index i = 0; i < (is_tall ? c.out.cols : c.out.rows); i++) {
        const Index row = is_tall ? line : i, col = is_tall ? i : line;
        cell_of<Out>(c.out, c.rows_to ? c.rows_to[row] : row, col) = copied<In, Out>(c, row, col);
    }
}

// Every thread of the block gets the result.
template <class Merge>
__device__ double merged(double value, Merge merge)
{
    __shared__ double parts[most_threads / 32];
    for (int gap = 16; gap > 0; gap /= 2)
        value = merge(value, __shfl_xor_sync(~0U, value, gap));
    __syncthreads();
    if (threadIdx.x % 32 == 0)
        parts[threadIdx.x / 32] = value;
    __syncthreads();
    value = parts[0];
    for (unsigned i = 1; i < blockDim.x / 32; i++)
        value = merge(value, parts[i]);
    return value;
}

__device__ double block_sum(double value)
{
    return merged(value, [](double a, double b) { return a + b; });
}

__device__ double block_largest(double value)
{
    return merged(value, [](double a, double b) { return fmax(a, b); });
}

// Infinite if a cell is not finite. A second pass is needed only near the ends of the range.
template <class T>
__device__ double length_of(const T *cells, Index stride, Index count)
{
    double largest = 0, squares = 0;
#pragma unroll 4
    for (Index i = threadIdx.x; i < count; i += blockDim.x) {
        const Wide x = widen(cells[i * stride]);
        largest = isnan(x.re + x.im) ? INFINITY : fmax(largest, fmax(fabs(x.re), fabs(x.im)));
        squares += x.re * x.re + x.im * x.im;
    }
    largest = block_largest(largest);
    if (largest == 0 || isinf(largest))
        return largest;
    if (largest > 0x1p-400 && largest < 0x1p400)
        return sqrt(block_sum(squares));
    squares = 0;
    for (Index i = threadIdx.x; i < count; i += blockDim.x) {
        const Wide x = widen(cells[i * stride]);
        squares += x.re / largest * (x.re / largest) + x.im / largest * (x.im / largest);
    }
    return fmin(largest * sqrt(block_sum(squares)), DBL_MAX);
}

// A block per column.
template <class T>
__global__ void __launch_bounds__(most_threads)
    survey(const ga_tensor matrix, bool is_upper, const double *weights, ga_column_facts *facts)
{
    const Index col = blockIdx.x;
    const Index count = is_upper && col < matrix.rows ? col + 1 : matrix.rows;
    ga_column_facts own = {length_of(&cell_of<T>(matrix, 0, col), matrix.row_stride, count), 0, {}};
    if (weights) {
        Wide sum = {0, 0};
        for (Index row = threadIdx.x; row < count; row += blockDim.x) {
            const Wide x = widen(cell_of<T>(matrix, row, col));
            sum = {sum.re + weights[row] * x.re, sum.im + weights[row] * x.im};
        }
        own.weighted.re = block_sum(sum.re);
        own.weighted.im = block_sum(sum.im);
    }
    if (threadIdx.x > 0)
        return;
    if (col < matrix.rows) {
        const Wide x = widen(cell_of<T>(matrix, col, col));
        own.diagonal = hypot(x.re, x.im);
    }
    facts[col] = own;
}

template <class T>
struct Pivoted {
    T *a, *taus;
    int64_t *pivots;
    double *lengths; // of what is left of each column
    Index rows, cols;
};

// One block brings the longest column to place k, and makes its reflection as LAPACK's larfg does.
template <class T>
__global__ void __launch_bounds__(most_threads) make_reflection(const Pivoted<T> p, Index k)
{
    double longest = -1, at = double(k);
    for (Index col = k + threadIdx.x; col < p.cols; col += blockDim.x)
        if (p.lengths[col] > longest)
            longest = p.lengths[col], at = double(col);
    const double length = block_largest(longest);
    const Index chosen = Index(-block_largest(longest == length ? -at : -double(p.cols)));
    T *own = p.a + k * p.rows, *other = p.a + chosen * p.rows;
    const Wide alpha = widen(other[k]);
    __syncthreads();
    bool has_tail = false;
    for (Index row = threadIdx.x; row < p.rows; row += blockDim.x) {
        const T cell = other[row];
        other[row] = own[row];
        own[row] = cell;
        has_tail |= row > k && (widen(cell).re != 0 || widen(cell).im != 0);
    }
    const bool reflects = __syncthreads_or(has_tail) || alpha.im != 0;
    const double beta = -copysign(length, alpha.re);
    const Wide tau = {(beta - alpha.re) / beta, -alpha.im / beta};
    const double size = tau.re * tau.re + tau.im * tau.im;
    for (Index row = k + 1 + threadIdx.x; reflects && row < p.rows; row += blockDim.x) {
        const Wide x = widen(own[row]); // over alpha - beta, which is -beta·tau
        own[row] = narrowed<T>(times({x.re / beta, x.im / beta}, {-tau.re / size, tau.im / size}));
    }
    if (threadIdx.x > 0)
        return;
    const int64_t place = p.pivots[chosen];
    p.pivots[chosen] = p.pivots[k];
    p.pivots[k] = place;
    p.taus[k] = narrowed<T>(reflects ? tau : Wide{0, 0});
    if (reflects)
        own[k] = narrowed<T>({beta, 0});
}

// A block for each column after k. With k at -1, it only starts the lists.
template <class T>
__global__ void __launch_bounds__(most_threads) apply_reflection(const Pivoted<T> p, Index k)
{
    const Index col = k + 1 + blockIdx.x;
    T *own = p.a + col * p.rows;
    if (k >= 0) {
        const T *v = p.a + k * p.rows;
        Wide sum = {0, 0};
#pragma unroll 4
        for (Index row = k + threadIdx.x; row < p.rows; row += blockDim.x) {
            const Wide by = row == k ? Wide{1, 0} : widen(v[row]);
            const Wide term = times({by.re, -by.im}, widen(own[row]));
            sum = {sum.re + term.re, sum.im + term.im};
        }
        const Wide tau = widen(p.taus[k]);
        const double re = block_sum(sum.re);
        sum = times({tau.re, -tau.im}, {re, is_complex<T> ? block_sum(sum.im) : 0});
#pragma unroll 4
        for (Index row = k + threadIdx.x; row < p.rows; row += blockDim.x) {
            const Wide x = widen(own[row]), step = row == k ? sum : times(widen(v[row]), sum);
            own[row] = narrowed<T>({x.re - step.re, x.im - step.im});
        }
        __syncthreads();
    }
    const double length = length_of(own + k + 1, 1, p.rows - k - 1);
    if (threadIdx.x == 0)
        p.lengths[col] = length;
    if (threadIdx.x == 0 && k < 0)
        p.pivots[col] = col + 1;
}

ga_launch per_column(int64_t rows, int64_t cols)
{
    return ga_linear_launch(cols, rows > 16 * threads ? most_threads : threads, 1);
}

} // namespace

void ga_cuda_dense_copy(ga_context *context, const ga_dense_copy *copy)
{
    const int64_t lines = ga_max(copy->out.rows, copy->out.cols);
    const int64_t tiles = ga_ceil_div(copy->out.rows, tile) * ga_ceil_div(copy->out.cols, tile);
    with_floating_cell(copy->out.dtype, [&](auto cell) {
        using Out = decltype(cell);
        const bool is_alike = copy->in.dtype == copy->out.dtype;
        if (ga_min(copy->out.rows, copy->out.cols) <= thin_side)
            return launch(context->stream,
                          ga_linear_launch(ga_ceil_div(lines, threads), threads, 1),
                          is_alike ? copy_thin<Out, Out> : copy_thin<PartOf<Out>, Out>, *copy);
        return launch(context->stream, ga_linear_launch(tiles, tile, tile_rows),
                      is_alike ? copy_cells<Out, Out> : copy_cells<PartOf<Out>, Out>, *copy);
    });
}

void ga_cuda_dense_survey(ga_context *context, const ga_tensor *matrix, bool is_upper,
                          const double *weights, ga_column_facts *facts)
{
    with_floating_cell(matrix->dtype, [&](auto cell) {
        return launch(context->stream, per_column(matrix->rows, matrix->cols),
                      survey<decltype(cell)>, *matrix, is_upper, weights, facts);
    });
}

void ga_pivoted_qr(cudaStream_t stream, const ga_dense_call *call, double *lengths)
{
    with_floating_cell(call->dtype, [&](auto cell) {
        using T = decltype(cell);
        const Pivoted<T> p = {Cells{call->a}, Cells{call->values}, call->pivots,
                              lengths,        call->rows,          call->cols};
        for (Index k = -1; k < ga_min(p.rows, p.cols); k++) {
            if (k >= 0)
                launch(stream, per_column(p.rows, 1), make_reflection<T>, p, k);
            if (k + 1 < p.cols)
                launch(stream, per_column(p.rows, p.cols - k - 1), apply_reflection<T>, p, k);
        }
        return 0;
    });
}
