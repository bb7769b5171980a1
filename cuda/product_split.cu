// split: a·b ≈ a.low·b.high + a.high·b.low + a.high·b.high, on the float16 tensor cores.
//
// The tensor cores truncate as they add, so a long sum inside them drifts. Here they sum only 32
// terms at a time, and those sums are added up outside them with ordinary rounding.
#include "host/product.h"
#include "product_split.cuh"

namespace
{
using namespace ga;
using namespace ga::split;

constexpr int threads = 256; // 2×4 warps, each with 64×64 results
constexpr int stage_steps = 2;
constexpr int panel_packs = stage_steps * step_packs;
constexpr int stage_packs = 3 * panel_packs; // one panel of the left factor, two of the right
constexpr int stage_bytes = stage_packs * sizeof(uint4);

struct Problem {
    Packed a, b;
    float *out;
    Index rows, cols;
    bool accumulates;
};

#if __CUDA_ARCH__ >= 800

constexpr int warp_units = 4; // per side
constexpr int band = 16;      // rows of tiles that are walked together, so that they share L2

__device__ float4 multiply_add(uint4 a, uint2 b, float4 c)
{
    float4 d;
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
        "{%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%10,%11,%12,%13};"
        : "=f"(d.x), "=f"(d.y), "=f"(d.z), "=f"(d.w)
        : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y), "f"(c.x), "f"(c.y), "f"(c.z),
          "f"(c.w));
    return d;
}

// Starts the copy of one stage. Past the last it adds an empty group, to keep the count.
__device__ void fetch(uint4 *slot, const uint4 *a, const uint4 *b, int stage, int count)
{
#pragma unroll
    for (int i = 0; i < stage_packs / threads; i++) {
        const int source = i * threads / panel_packs;
        const uint4 *from = (source == 0 ? a : b + Index(source - 1) * count * panel_packs) +
                            Index(stage) * panel_packs + i * threads % panel_packs + threadIdx.x;
        const unsigned to = __cvta_generic_to_shared(slot + i * threads + threadIdx.x);
        if (stage < count)
            asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(to), "l"(from)
                         : "memory");
    }
    asm volatile("cp.async.commit_group;" ::: "memory");
}

using Sums = float4[warp_units][2 * warp_units]; // each of 16×8 results

__device__ void add_stage(const uint4 *a, const uint4 *b, Sums &sums)
{
    constexpr int across = 2 * warp_units;
    uint2 high[stage_steps][across], low[stage_steps][across];
#pragma unroll
    for (int s = 0; s < stage_steps; s++)
#pragma unroll
        for (int j = 0; j < warp_units; j++) {
            const uint4 highs = b[s * step_packs + j * unit_packs];
            const uint4 lows = b[s * step_packs + j * unit_packs + 32];
            high[s][2 * j] = make_uint2(highs.x, highs.y);
            high[s][2 * j + 1] = make_uint2(highs.z, highs.w);
            low[s][2 * j] = make_uint2(lows.x, lows.y);
            low[s][2 * j + 1] = make_uint2(lows.z, lows.w);
        }
#pragma unroll
    for (int i = 0; i < warp_units; i++) {
        float4 parts[across] = {};
#pragma unroll
        for (int s = 0; s < stage_steps; s++) {
            const uint4 a_high = a[s * step_packs + i * unit_packs];
            const uint4 a_low = a[s * step_packs + i * unit_packs + 32];
#pragma unroll
            for (int j = 0; j < across; j++)
                parts[j] = multiply_add(a_low, high[s][j], parts[j]);
#pragma unroll
            for (int j = 0; j < across; j++)
                parts[j] = multiply_add(a_high, low[s][j], parts[j]);
#pragma unroll
            for (int j = 0; j < across; j++)
                parts[j] = multiply_add(a_high, high[s][j], parts[j]);
        }
#pragma unroll
        for (int j = 0; j < across; j++) {
            float4 &sum = sums[i][j];
            sum = {sum.x + parts[j].x, sum.y + parts[j].y, sum.z + parts[j].z, sum.w + parts[j].w};
        }
    }
}

// A lane holds two neighbouring cells in each of two rows that are 8 apart.
__device__ void store(const Problem &p, Index row, Index col, const Sums &sums)
{
    const auto put = [&](Index r, Index c, float sum) {
        if (r >= p.rows || c >= p.cols)
            return;
        const int shift = shift_for(p.a.largest[r]) + shift_for(p.b.largest[c]);
        const float value = sum * __int_as_float((127 - shift) << 23);
        float &cell = p.out[r * p.cols + c];
        cell = p.accumulates ? cell + value : value;
    };
#pragma unroll
    for (int i = 0; i < warp_units; i++)
#pragma unroll
        for (int j = 0; j < 2 * warp_units; j++) {
            const Index r = row + i * unit, c = col + j * 8;
            put(r, c, sums[i][j].x), put(r, c + 1, sums[i][j].y);
            put(r + 8, c, sums[i][j].z), put(r + 8, c + 1, sums[i][j].w);
        }
}

#endif

// `slots` stages are in shared memory or on their way there.
template <int slots>
__global__ __launch_bounds__(threads, 1) void product_split([[maybe_unused]] Problem p)
{
#if __CUDA_ARCH__ >= 800
    extern __shared__ uint4 shared[];
    const int down = p.a.lines / panel, across = p.b.lines / (2 * panel);
    const int first = blockIdx.x / (band * across) * band;
    const int height = min(band, down - first);
    const int within = blockIdx.x - first * across;
    const Index tile_row = first + within % height, tile_col = within / height;
    const int steps = p.a.steps;
    const uint4 *a = p.a.packs + tile_row * steps * step_packs;
    const uint4 *b = p.b.packs + 2 * tile_col * steps * step_packs;
    const int lane = threadIdx.x % 32, warp_row = threadIdx.x / 32 % 2, warp_col = threadIdx.x / 64;

    const int stages = steps / stage_steps;
    for (int stage = 0; stage < slots - 1; stage++)
        fetch(shared + stage * stage_packs, a, b, stage, stages);
    Sums sums = {};
    for (int stage = 0; stage < stages; stage++) {
        asm volatile("cp.async.wait_group %0;" ::"n"(slots - 2) : "memory");
        __syncthreads();
        const uint4 *slot = shared + stage % slots * stage_packs + lane;
        const uint4 *left = slot + warp_row * warp_units * unit_packs;
        const uint4 *right =
            slot + (1 + warp_col / 2) * panel_packs + warp_col % 2 * warp_units * unit_packs;
        const int next = stage + slots - 1;
        add_stage(left, right, sums);
        fetch(shared + next % slots * stage_packs, a, b, next, stages);
    }
    store(p, tile_row * panel + warp_row * 64 + lane / 4,
          tile_col * 2 * panel + warp_col * 64 + lane % 4 * 2, sums);
#endif
}

int64_t tile_count(const ga_step &step)
{
    return ga_ceil_div(step.out.rows, block_lines[0]) * ga_ceil_div(step.out.cols, block_lines[1]);
}

} // namespace

bool ga_split_is_possible(const ga_context *context, const ga_step *step)
{
    cudaFuncAttributes attributes = {};
    return step->out.dtype == GA_FLOAT32 && context->max_shared_bytes >= 2 * stage_bytes &&
           cudaFuncGetAttributes(&attributes, product_split<2>) == cudaSuccess &&
           attributes.ptxVersion >= 80;
}

// Only the data-centre chips have tensor cores fast enough to pay for three products. A short sum
// leaves cuBLAS too little rounding error to hide the split's own.
bool ga_split_is_faster(const ga_context *context, const ga_step *step)
{
    const ga_device &device = context->device;
    const int64_t shortest =
        ga_min(ga_step_inner_size(step), ga_min(step->out.rows, step->out.cols));
    return device.capability_major <= 10 && device.capability_minor == 0 && shortest >= 1024 &&
           4 * tile_count(*step) >= 3 * device.multiprocessors;
}

ga_launch ga_split_product(const ga_context *context, const ga_task *task)
{
    const ga_step &step = *task->step;
    const Layout layout = layout_of(step, task->workspace);
    const Problem p = {layout.sides[0], layout.sides[1], static_cast<float *>(step.out.data),
                       step.out.rows,   step.out.cols,   step.accumulate};
    const ga_launch shape = ga_linear_launch(tile_count(step), threads, 1);
    const int slots = context->max_shared_bytes >= 4 * stage_bytes ? 4 : 2;
    const auto kernel = slots == 4 ? product_split<4> : product_split<2>;
    cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, slots * stage_bytes);
    kernel<<<shape.grid[0], threads, slots * stage_bytes, context->stream>>>(p);
    return shape;
}
