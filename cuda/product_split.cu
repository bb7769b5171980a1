// split: a·b ≈ a.low·b.high + a.high·b.low + a.high·b.high, on the float16 tensor cores.
//
// The tensor cores truncate as they add, so a long sum inside them drifts. Here they sum only a few
// terms at a time, and those sums are added up outside them with ordinary rounding.
#include "product_split.cuh"

#include <cmath>

struct ga_splitter {
    ga::split::Verdict verdict;
    bool has_wgmma;
};

namespace
{
using namespace ga;
using namespace ga::split;

constexpr int threads = 256;
constexpr Index ample_cells =
    1 << 24; // with so many, the idle end of the last round matters little

// A thread adds up four cells of a tile that was cut.
__global__ __launch_bounds__(threads) void add_partials(Problem p)
{
    const int index = p.whole_tiles + blockIdx.y, cell = 4 * (blockIdx.x * threads + threadIdx.x);
    const int row = cell / p.side, col = cell % p.side;
    const Item item = p.item(index);
    const Target target = p.result_of(item);
    follow_previous_kernel();
    if (row >= target.rows || col >= target.cols || p.verdict.is_unsuitable())
        return;
    const float4 *parts = reinterpret_cast<const float4 *>(p.target_of(index, item).cells + cell);
    const int stride = gridDim.y * (p.side * p.side / 4);
    float4 sum = {};
#pragma unroll 8
    for (int cut = 0; cut < p.cuts; cut++)
        add_to(sum, __ldg(parts + cut * stride));
    const float sums[4] = {sum.x, sum.y, sum.z, sum.w};
    float *cells = target.cells + row * target.pitch + col;
#pragma unroll
    for (int i = 0; i < 4; i++)
        if (col + i < target.cols)
            cells[i] = target.accumulates ? cells[i] + sums[i] : sums[i];
}

// In µs, as measured on an H100. Only the ratios matter.
double estimate(const Problem &p, int workers)
{
    const double step = p.side == large_side ? 1.9 : 1.03, ending = p.side == large_side ? 5 : 2.5;
    const int cut_items = p.items() - p.whole_tiles;
    const double whole = ga_ceil_div(p.whole_tiles, workers) * (p.steps * step + ending);
    const double cut =
        ga_ceil_div(cut_items, workers) * (ga_ceil_div(p.steps, p.cuts) * step + ending);
    return whole + cut + (cut_items > 0 ? 4 + 2e-6 * cut_items * p.side * p.side : 0);
}

// Chooses the side of the tiles, and how many times to cut those of the last round.
Problem schedule(const ga_context *context, const ga_task &task, const Layout &layout, Problem p)
{
    Problem best = p;
    double least = INFINITY;
    for (p.side = large_side; p.side >= (context->splitter->has_wgmma ? panel : large_side);
         p.side /= 2) {
        const int workers = ga_max(1, context->device.multiprocessors / (p.side / panel));
        p.down = ga_ceil_div(p.rows, p.side);
        p.across = ga_ceil_div(p.cols / p.parts, p.side);
        p.tiles = p.parts * (p.is_triangle ? p.down * (p.down + 1) / 2 : p.down * p.across);
        const int rest = p.tiles % workers;
        const bool may_cut =
            rest > 0 && !task.is_panel && Index(p.tiles) * p.side * p.side < ample_cells;
        const Index most_cuts = may_cut ? ga_min(p.steps / shortest_cut,
                                                 layout.partial_cells / (rest * p.side * p.side))
                                        : 1;
        for (p.cuts = 1; p.cuts <= ga_max(1, most_cuts); p.cuts++) {
            p.whole_tiles = p.cuts > 1 ? p.tiles - rest : p.tiles;
            const double time = estimate(p, workers);
            if (time < least)
                least = time, best = p;
        }
    }
    return best;
}

// A failure counts as suitable, and is left for the caller to find.
bool await_verdict(cudaStream_t stream, const Verdict &verdict)
{
    int told = 0;
    if (!verdict.on_host) {
        cudaMemcpyAsync(&told, verdict.on_device, sizeof told, cudaMemcpyDeviceToHost, stream);
        cudaStreamSynchronize(stream);
    } else if (cudaPeekAtLastError() == cudaSuccess) {
        const volatile int *flag = verdict.on_host;
        while (abs(*flag) != verdict.number && cudaStreamQuery(stream) == cudaErrorNotReady)
            continue;
        if (cudaPeekAtLastError() == cudaErrorNotReady)
            cudaGetLastError();
        told = *flag;
    }
    return told != verdict.number;
}

} // namespace

bool ga_split_takes(ga_dtype dtype)
{
    return dtype == GA_FLOAT32 || dtype == GA_COMPLEX64;
}

bool ga_split_is_possible(const ga_context *context)
{
    return has_mma_kernel(context);
}

// Only the data-centre chips have tensor cores fast enough to pay for three products. A short sum
// leaves cuBLAS too little rounding error to hide the split's own, and a narrow result uses each
// cell too few times to pay for packing it.
bool ga_split_is_faster(const ga_context *context, const ga_step *step)
{
    const ga_device &device = context->device;
    const int64_t rows = step->out.rows, cols = step->out.cols;
    return device.capability_major <= 10 && device.capability_minor == 0 &&
           ga_step_inner_size(step) >= 512 && rows * cols >= 200 * (rows + cols) &&
           ga_step_flops(step) >= 0x1p32;
}

ga_status ga_split_prepare(ga_context *context, const ga_task *task, int64_t *workspace)
{
    *workspace = layout_of(context, *task->step, nullptr).bytes;
    if (context->splitter)
        return GA_OK;
    ga_splitter made = {};
    made.has_wgmma = !getenv("GPUARITH_PORTABLE") && has_wgmma_kernel();
    // A copy of the verdict would queue behind the downloads, so the kernels write to the host.
    // Where no memory can be pinned, there are no such downloads either.
    if (cudaMallocHost(&made.verdict.on_host, sizeof(int)) == cudaSuccess)
        *made.verdict.on_host = 0;
    else
        cudaGetLastError();
    cudaMalloc(&made.verdict.on_device, sizeof(int));
    cudaMemsetAsync(made.verdict.on_device, 0, sizeof(int), context->streams[GA_KERNEL]);
    GA_TRY(ga_cuda_check(cudaGetLastError(), "start-up", task->error));
    context->splitter = static_cast<ga_splitter *>(malloc(sizeof made));
    if (!context->splitter)
        return ga_fail_memory(task->error, sizeof made);
    *context->splitter = made;
    return GA_OK;
}

// The product is launched before the verdict is known, so that the device never waits for the host.
bool ga_split_product(const ga_context *context, const ga_task *task, ga_launch *shape)
{
    const ga_step &step = *task->step;
    ga_splitter &splitter = *context->splitter;
    Verdict &verdict = splitter.verdict;
    verdict.number = verdict.number % INT32_MAX + 1;
    Layout layout = layout_of(context, step, task->workspace);
    const Launcher launcher = {context->stream, splitter.has_wgmma};
    pack_factors(launcher, step, layout, verdict);

    Problem p = {};
    p.a = layout.sides[0], p.b = layout.sides[1], p.verdict = verdict;
    p.out = static_cast<float *>(step.out.data), p.partials = layout.partials;
    p.rows = step.out.rows, p.cols = step.out.cols * layout.parts;
    p.parts = layout.parts, p.steps = layout.steps;
    p.accumulates = step.accumulate, p.is_triangle = ga_product_is_symmetric(&step);
    p = schedule(context, *task, layout, p);
    *shape =
        splitter.has_wgmma ? launch_wgmma(context, launcher, p) : launch_mma(context, launcher, p);
    if (p.cuts > 1) {
        const unsigned blocks = p.side * p.side / (4 * threads), tiles = p.tiles - p.whole_tiles;
        launcher({{blocks, tiles}, {threads, 1}}, add_partials, p);
    }
    return await_verdict(context->stream, verdict);
}
