// Ranges, identities and random matrices. A thread makes a pair of cells.
#include "dispatch.cuh"
#include "ops/generate.h"

namespace
{
using namespace ga;

constexpr int threads = 256;

__device__ void draw(const ga_leaf &leaf, Index pair, float (&cells)[2])
{
    if (leaf.kind == GA_LEAF_RANDN)
        return ga_normalsf(leaf.key, pair, &cells[0], &cells[1]);
    for (int i = 0; i < 2; i++)
        cells[i] = ga_uniformf(ga_random_bits(leaf.key, 2 * pair + i));
}

__device__ void draw(const ga_leaf &leaf, Index pair, double (&cells)[2])
{
    if (leaf.kind == GA_LEAF_RANDN)
        return ga_normals(leaf.key, pair, &cells[0], &cells[1]);
    for (int i = 0; i < 2; i++)
        cells[i] = ga_uniform(ga_random_bits(leaf.key, 2 * pair + i));
}

template <class T>
__global__ __launch_bounds__(threads) void generate(T *out, Index count, Index cols, ga_leaf leaf)
{
    const Index pair = Index(blockIdx.x) * threads + threadIdx.x, first = 2 * pair;
    Pack<T, 2> made;
    if (leaf.kind == GA_LEAF_RANGE) {
        for (int i = 0; i < 2; i++)
            made.cells[i] = T(ga_range_cell(leaf.first, leaf.step, leaf.last, first + i));
    } else if (leaf.kind == GA_LEAF_EYE) {
        const Index row = first / cols, col = first - row * cols;
        made = {{T(row == col), T(col + 1 == row && col + 1 < cols)}};
    } else {
        draw(leaf, pair, made.cells);
    }
    if (first + 1 < count)
        reinterpret_cast<Pack<T, 2> *>(out)[pair] = made;
    else if (first < count)
        out[first] = made.cells[0];
}

} // namespace

ga_status ga_cuda_generate(ga_context *context, const ga_task *task)
{
    const ga_tensor &out = task->step->out;
    const Index count = out.rows * out.cols;
    const ga_launch shape = with_cell_if<std::is_floating_point>(out.dtype, [&](auto cell) {
        return launch(context->stream,
                      ga_linear_launch(ga_ceil_div(count, 2 * threads), threads, 1),
                      generate<decltype(cell)>, Cells{out.data}, count, Index(out.cols),
                      task->step->generated);
    });
    return ga_report_launch(task, GA_VECTOR, &shape);
}
