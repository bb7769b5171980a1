// Products of pages that are far smaller than any of cuBLAS's tiles: a thread for each cell.
#include "dispatch.cuh"
#include "host/product.h"

namespace
{
using namespace ga;

constexpr int threads = 256;

struct Factor {
    unsigned page_stride, line_stride, term_stride;
};

template <class T>
__global__ __launch_bounds__(threads) void multiply(T *c, const T *a, const T *b, Factor left,
                                                    Factor right, unsigned rows, unsigned cols,
                                                    unsigned terms, unsigned count)
{
    const unsigned at = blockIdx.x * threads + threadIdx.x, line = at / cols, page = line / rows;
    if (at >= count)
        return;
    a += Index(page) * left.page_stride + line % rows * left.line_stride;
    b += Index(page) * right.page_stride + at % cols * right.line_stride;
    T sum = 0;
#pragma unroll 4
    for (unsigned k = 0; k < terms; k++)
        sum = fma(a[k * left.term_stride], b[k * right.term_stride], sum);
    c[at] = sum;
}

Factor factor_of(const ga_step *step, int side)
{
    const ga_tensor &t = step->in[side];
    const bool lines_are_rows = (step->orientation[side] == GA_PLAIN) == (side == 0);
    return {step->is_shared[side] ? 0 : unsigned(t.rows * t.cols),
            lines_are_rows ? unsigned(t.cols) : 1, lines_are_rows ? 1 : unsigned(t.cols)};
}

} // namespace

bool ga_pages_are_tiny(const ga_step *step)
{
    const Index cells = step->out.rows * step->out.cols, terms = ga_step_inner_size(step);
    return step->in[0].dtype == step->out.dtype &&
           (step->out.dtype == GA_FLOAT32 || step->out.dtype == GA_FLOAT64) && terms <= 12 &&
           cells <= 12 * 12 && cells * step->pages < INT32_MAX;
}

ga_launch ga_multiply_tiny_pages(const ga_context *context, const ga_step *step)
{
    const Index count = step->out.rows * step->out.cols * step->pages;
    const auto run = [&](auto kernel) {
        return launch(context->stream, ga_linear_launch(ga_ceil_div(count, threads), threads, 1),
                      kernel, Cells{step->out.data}, Cells{step->in[0].data},
                      Cells{step->in[1].data}, factor_of(step, 0), factor_of(step, 1),
                      unsigned(step->out.rows), unsigned(step->out.cols),
                      unsigned(ga_step_inner_size(step)), unsigned(count));
    };
    return step->out.dtype == GA_FLOAT32 ? run(multiply<float>) : run(multiply<double>);
}
