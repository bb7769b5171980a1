// split: a·b ≈ a.low·b.high + a.high·b.low + a.high·b.high, on the float16 tensor cores.
//
// The tensor cores truncate as they add, so a long sum inside them drifts. Here they sum only 16
// terms at a time, and those sums are added up outside them with ordinary rounding.
#include "product.h"
#include "product_split.cuh"

namespace
{
using namespace ga;
using namespace ga::split;

constexpr int threads = 256;                // 2×4 warps, each with 64×64 results
constexpr int warp_units = 4;               // per side
constexpr int stages = 4;                   // steps on their way into shared memory
constexpr int stage_packs = 3 * step_packs; // one panel of the left factor, two of the right
constexpr int shared_bytes = stages * stage_packs * sizeof(uint4);
constexpr int band = 16; // rows of tiles that are walked together, so that they share L2

struct Problem {
    Packed a, b;
    float *out;
    Index rows, cols;
    bool accumulates;
};

#if __CUDA_ARCH__ >= 800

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

// Starts the copy of one step. Past the last step it adds an empty group, to keep the count.
__device__ void fetch(uint4 *shared, const uint4 *a, const uint4 *b, int step, int steps)
{
#pragma unroll
    for (int i = 0; i < stage_packs / threads; i++) {
        const int source = i * threads / step_packs;
        const uint4 *from = (source == 0 ? a : b + Index(source - 1) * steps * step_packs) +
                            Index(step) * step_packs + i * threads % step_packs + threadIdx.x;
        const uint4 *to = shared + step % stages * stage_packs + i * threads + threadIdx.x;
        if (step < steps)
            asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(
                             unsigned(__cvta_generic_to_shared(to))),
                         "l"(from)
                         : "memory");
    }
    asm volatile("cp.async.commit_group;" ::: "memory");
}

using Sums = float4[warp_units][2 * warp_units]; // each of 16×8 results

__device__ void add_step(const uint4 *a, const uint4 *b, Sums &sums)
{
    uint2 high[2 * warp_units], low[2 * warp_units];
#pragma unroll
    for (int j = 0; j < warp_units; j++) {
        const uint4 h = b[j * 64], l = b[j * 64 + 32];
        high[2 * j] = {h.x, h.y}, high[2 * j + 1] = {h.z, h.w};
        low[2 * j] = {l.x, l.y}, low[2 * j + 1] = {l.z, l.w};
    }
#pragma unroll
    for (int i = 0; i < warp_units; i++) {
        const uint4 a_high = a[i * 64], a_low = a[i * 64 + 32];
        float4 parts[2 * warp_units];
#pragma unroll
        for (int j = 0; j < 2 * warp_units; j++)
            parts[j] = multiply_add(a_low, high[j], float4{});
#pragma unroll
        for (int j = 0; j < 2 * warp_units; j++)
            parts[j] = multiply_add(a_high, low[j], parts[j]);
#pragma unroll
        for (int j = 0; j < 2 * warp_units; j++) {
            const float4 part = multiply_add(a_high, high[j], parts[j]);
            float4 &sum = sums[i][j];
            sum = {sum.x + part.x, sum.y + part.y, sum.z + part.z, sum.w + part.w};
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

    for (int step = 0; step < stages - 1; step++)
        fetch(shared, a, b, step, steps);
    Sums sums = {};
    for (int step = 0; step < steps; step++) {
        asm volatile("cp.async.wait_group %0;" ::"n"(stages - 2) : "memory");
        __syncthreads();
        fetch(shared, a, b, step + stages - 1, steps);
        const uint4 *stage = shared + step % stages * stage_packs + lane;
        add_step(stage + warp_row * warp_units * 64,
                 stage + step_packs + warp_col * warp_units * 64, sums);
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
    return step->out.dtype == GA_FLOAT32 && context->max_shared_bytes >= shared_bytes &&
           cudaFuncGetAttributes(&attributes, product_split) == cudaSuccess &&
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
    cudaFuncSetAttribute(product_split, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes);
    product_split<<<shape.grid[0], threads, shared_bytes, context->stream>>>(p);
    return shape;
}
