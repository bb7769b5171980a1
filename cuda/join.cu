// Joins small or narrow parts in one launch. Threads walk over the result, so its writes are
// coalesced, and each cell looks up the part that it lies in.
#include "dispatch.cuh"

namespace
{
using namespace ga;

constexpr int threads = 256, cells_per_thread = 4;

struct Part {
    const void *data;
    Index row_stride, col_stride;
    unsigned top, left, rows, cols;
};

struct Join {
    Part whole, parts[GA_MAX_PARTS];
    int count;
};

template <class T>
__global__ __launch_bounds__(threads) void join(const Join j)
{
    const unsigned cells = j.whole.rows * j.whole.cols;
    unsigned rows[cells_per_thread], cols[cells_per_thread];
    const T *sources[cells_per_thread] = {};
#pragma unroll
    for (int i = 0; i < cells_per_thread; i++) {
        const unsigned n =
            min((blockIdx.x * cells_per_thread + i) * threads + threadIdx.x, cells - 1);
        rows[i] = n / j.whole.cols;
        cols[i] = n % j.whole.cols;
    }
#pragma unroll 1
    for (int p = 0; p < j.count; p++) {
        const Part &part = j.parts[p];
#pragma unroll
        for (int i = 0; i < cells_per_thread; i++) {
            const unsigned row = rows[i] - part.top, col = cols[i] - part.left;
            if (row < part.rows && col < part.cols)
                sources[i] = static_cast<const T *>(part.data) + row * part.row_stride +
                             col * part.col_stride;
        }
    }
    T values[cells_per_thread];
#pragma unroll
    for (int i = 0; i < cells_per_thread; i++)
        values[i] = *sources[i];
    T *out = static_cast<T *>(const_cast<void *>(j.whole.data));
#pragma unroll
    for (int i = 0; i < cells_per_thread; i++) // threads past the end write the last cell again
        out[rows[i] * j.whole.row_stride + cols[i]] = values[i];
}

Part part_of(const ga_tensor &t, int64_t top, int64_t left)
{
    return {t.data,         t.row_stride,     t.col_stride,    unsigned(top),
            unsigned(left), unsigned(t.rows), unsigned(t.cols)};
}

} // namespace

ga_status ga_cuda_join(ga_context *context, const ga_task *task)
{
    const ga_step &step = *task->step;
    Join j = {part_of(step.out, 0, 0), {}, step.input_count};
    for (int i = 0; i < j.count; i++)
        j.parts[i] = part_of(step.in[i], step.corners_of[i].row, step.corners_of[i].col);
    const int64_t blocks = ga_ceil_div(step.out.rows * step.out.cols, threads * cells_per_thread);
    const ga_launch shape = with_moved_cell(step.out.dtype, [&](auto cell) {
        return launch(context->stream, ga_linear_launch(blocks, threads, 1), join<decltype(cell)>,
                      j);
    });
    return ga_report_launch(task, GA_VECTOR, &shape);
}
