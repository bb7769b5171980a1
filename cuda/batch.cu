// The interpreter of a batch. It has one block, so a barrier is all that lies between two steps.
#include "dispatch.cuh"
#include "fused/convolution.cuh"
#include "fused/folds.cuh"

namespace
{
using namespace ga;

static_assert(sizeof(ga_batch) <= 4096);

// A float32 stays one, since some cards are slow even to convert it.
union Register {
    float single;
    double wide;
};

template <class T>
__device__ __forceinline__ T apply(int op, T x, [[maybe_unused]] T y)
{
#define CASE(id, name, title, arguments, signature, flags, real, ...)                              \
    case GA_OP_##id:                                                                               \
        return [](auto x, [[maybe_unused]] auto y) -> T {                                          \
            if constexpr (!((flags)&GA_KEEPS_REALS) && GA_##signature != GA_TO_COMPLEX)            \
                return T(real);                                                                    \
            else                                                                                   \
                return x;                                                                          \
        }(x, y);
    switch (op) {
        GA_OP_ROWS(CASE)
    }
#undef CASE
    return x;
}

__device__ __forceinline__ void store(void *data, int dtype, int at, double value)
{
    if (dtype == GA_FLOAT32)
        static_cast<float *>(data)[at] = float(value);
    else
        static_cast<double *>(data)[at] = value;
}

template <class Fold>
__device__ void reduce(const double *cells, ga_batch_step step, void *out, int dtype, void *shared)
{
    const int length = step.cells / step.lines;
    int span = 1; // of the threads that share a line
    while (span < length && 2 * span * step.lines <= int(blockDim.x))
        span *= 2;
    ga_map_header header;
    header.divisor = step.divisor;
    for (int first = 0; first < step.lines; first += blockDim.x / span) {
        const int line = first + threadIdx.x / span, lane = threadIdx.x % span;
        typename Fold::Value total = Fold::start();
        for (int i = lane; line < step.lines && i < length; i += span)
            total = Fold::take(total, cells[line * length + i]);
        total = merge_lanes<Fold>(total, 1, span, shared);
        if (line < step.lines && lane == 0)
            store(out, dtype, line, Fold::result(total, header));
    }
}

template <class T>
__device__ __forceinline__ void convolve(const ga_batch &batch, ga_batch_step step)
{
    const ga_batch_instruction image = batch.code[step.first], kernel = batch.code[step.first + 1];
    const ga_convolution_arguments c = {batch.code[step.first + 2].data,
                                        image.data,
                                        kernel.data,
                                        image.strides[0],
                                        image.strides[1],
                                        kernel.strides[0],
                                        kernel.strides[1],
                                        step.rows,
                                        step.cols,
                                        image.strides[2],
                                        kernel.strides[2],
                                        nullptr,
                                        0,
                                        0};
#pragma unroll 1
    for (unsigned cell = threadIdx.x; cell < step.cells; cell += blockDim.x)
        static_cast<T *>(c.out)[cell] =
            convolved_cell<T, int>(c, cell / step.cols, cell % step.cols);
}

// Runs `count` instructions on one cell.
__device__ __forceinline__ void compute(const ga_batch &batch, ga_batch_step step, int count,
                                        unsigned cell, Register *values)
{
    const unsigned line = cell / step.cols, page = line / step.rows;
    const int row = line - page * step.rows, col = cell - line * step.cols;
#pragma unroll 1
    for (int i = 0; i < count; i++) {
        const ga_batch_instruction code = batch.code[step.first + i];
        const bool is_single = code.dtype == GA_FLOAT32;
        const int at = int(page) * code.strides[0] + row * code.strides[1] + col * code.strides[2];
        Register own = {};
        if (code.op == GA_OP_LOAD && is_single) {
            own.single = static_cast<const float *>(code.data)[at];
        } else if (code.op == GA_OP_LOAD) {
            own.wide = static_cast<const double *>(code.data)[at];
        } else if (code.op == GA_OP_STORE && is_single) {
            static_cast<float *>(code.data)[at] = values[code.a].single;
        } else if (code.op == GA_OP_STORE) {
            static_cast<double *>(code.data)[at] = values[code.a].wide;
        } else if (code.op == GA_OP_CONSTANT || code.op == GA_OP_CAST) {
            const double value = code.op == GA_OP_CONSTANT ? code.constant
                                 : batch.code[step.first + code.a].dtype == GA_FLOAT32
                                     ? values[code.a].single
                                     : values[code.a].wide;
            if (is_single)
                own.single = float(value);
            else
                own.wide = value;
        } else if (is_single) {
            own.single = apply(code.op, values[code.a].single, values[code.b].single);
        } else {
            own.wide = apply(code.op, values[code.a].wide, values[code.b].wide);
        }
        values[i] = own;
    }
}

__global__ __launch_bounds__(most_threads) void interpret(const ga_batch batch)
{
    __shared__ double cells[GA_BATCH_CELLS];
    __shared__ double totals[most_threads / 32 * GA_LARGEST_TOTAL / sizeof(double)];
    Register values[GA_MAX_INSTRUCTIONS + 1];
#pragma unroll 1
    for (int number = 0; number < batch.step_count; number++) {
        const ga_batch_step step = batch.steps[number];
        const ga_batch_instruction out = batch.code[step.first + step.count - 1];
        const bool is_single = batch.code[step.first + out.a].dtype == GA_FLOAT32;
        if (step.convolves) {
            is_single ? convolve<float>(batch, step) : convolve<double>(batch, step);
            __syncthreads();
            continue;
        }
#pragma unroll 1
        for (unsigned cell = threadIdx.x; cell < step.cells; cell += blockDim.x) {
            compute(batch, step, step.count - (step.lines > 0), cell, values);
            if (step.lines > 0)
                cells[cell] = is_single ? values[out.a].single : values[out.a].wide;
        }
        __syncthreads();
        if (step.lines == 0)
            continue;
#define CASE(id, kind, merge, result, start, next, finish, Fold)                                   \
    case GA_REDUCE_##id:                                                                           \
        reduce<Fold<double, GA_FOLD_MEAN>>(cells, step, out.data, out.dtype, totals);              \
        break;
        switch (step.reduction) {
            GA_REDUCTION_ROWS(CASE)
        }
#undef CASE
        __syncthreads();
    }
}

} // namespace

void ga_batch_launch(ga_context *context)
{
    ga_batch &batch = context->batch;
    if (batch.step_count == 0)
        return;
    int threads = 32;
    while (threads < batch.most_cells && threads < most_threads)
        threads *= 2;
    interpret<<<1, threads, 0, context->stream>>>(batch);
    batch.step_count = batch.code_count = batch.most_cells = 0;
}
