// The split product through mma.sync, which every card from compute capability 8.0 has. The tensor
// cores sum 32 terms at a time. A block computes one panel's rows of a tile.
#include "product_split.cuh"

namespace ga::split
{
namespace
{

constexpr int threads = 256; // 2×4 warps, each with 64×64 results
constexpr int stage_depth = 32;
constexpr int panel_packs = stage_depth / pack_depth * pack_stride;
constexpr int stage_packs = 3 * panel_packs; // one panel of the left factor, two of the right
constexpr int stage_bytes = stage_packs * sizeof(uint4);

#if __CUDA_ARCH__ >= 800

constexpr int unit = 16;      // the rows and the depth of one instruction
constexpr int warp_units = 4; // per side
constexpr int stage_units = stage_depth / unit, unit_packs = unit / pack_depth * pack_stride;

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

// Four 8×8 matrices, of which each lane names one line.
__device__ uint4 load_matrices(const uint4 *line)
{
    uint4 m;
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
                 : "=r"(m.x), "=r"(m.y), "=r"(m.z), "=r"(m.w)
                 : "r"(unsigned(__cvta_generic_to_shared(line)))
                 : "memory");
    return m;
}

// Starts the copy of one stage. Past the last it adds an empty group, to keep the count.
__device__ void fetch(uint4 *slot, const uint4 *const (&panels)[3], int stage, int count)
{
#pragma unroll
    for (int i = 0; i < stage_packs / threads; i++) {
        const uint4 *from = panels[i * threads / panel_packs] + Index(stage) * panel_packs +
                            i * threads % panel_packs + threadIdx.x;
        const unsigned to = __cvta_generic_to_shared(slot + i * threads + threadIdx.x);
        if (stage < count)
            asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(to), "l"(from)
                         : "memory");
    }
    asm volatile("cp.async.commit_group;" ::: "memory");
}

__device__ void add_stage(const uint4 *a, const uint4 *b, Patch (&sums)[warp_units])
{
    constexpr int across = 2 * warp_units;
    uint2 high[stage_units][across], low[stage_units][across];
#pragma unroll
    for (int s = 0; s < stage_units; s++)
#pragma unroll
        for (int j = 0; j < warp_units; j++) {
            const uint4 highs = load_matrices(b + s * unit_packs + j * unit);
            const uint4 lows = load_matrices(b + s * unit_packs + j * unit + panel);
            high[s][2 * j] = make_uint2(highs.x, highs.y);
            high[s][2 * j + 1] = make_uint2(highs.z, highs.w);
            low[s][2 * j] = make_uint2(lows.x, lows.y);
            low[s][2 * j + 1] = make_uint2(lows.z, lows.w);
        }
#pragma unroll
    for (int i = 0; i < warp_units; i++) {
        Patch parts = {};
#pragma unroll
        for (int s = 0; s < stage_units; s++) {
            const uint4 a_high = load_matrices(a + s * unit_packs + i * unit);
            const uint4 a_low = load_matrices(a + s * unit_packs + i * unit + panel);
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
        for (int j = 0; j < across; j++)
            add_to(sums[i][j], parts[j]);
    }
}

#endif

// `slots` stages are in shared memory or on their way there.
template <int slots>
__global__ __launch_bounds__(threads, 1) void product_mma([[maybe_unused]] Problem p)
{
#if __CUDA_ARCH__ >= 800
    extern __shared__ uint4 shared[];
    if (!p.verdict.announce())
        return;
    const int index = blockIdx.x / 2, half = blockIdx.x % 2;
    const Item item = p.item(index);
    const uint4 *const panels[3] = {p.packs_of(p.a, 2 * item.row + half, item.first_step),
                                    p.packs_of(p.b, 2 * item.col, item.first_step),
                                    p.packs_of(p.b, 2 * item.col + 1, item.first_step)};
    const int lane = threadIdx.x % 32, row = threadIdx.x / 32 % 2 * 64, col = threadIdx.x / 64 * 64;
    // The left operand's registers take the lines first, the right one's the depth.
    const int left = row + lane % 16 + lane / 16 * pack_stride;
    const int right = (1 + col / panel) * panel_packs + col % panel + lane % 8 + lane / 16 * 8 +
                      lane / 8 % 2 * pack_stride;

    const int stages = item.steps * (step_depth / stage_depth);
    for (int stage = 0; stage < slots - 1; stage++)
        fetch(shared + stage * stage_packs, panels, stage, stages);
    Patch sums[warp_units] = {};
    for (int stage = 0; stage < stages; stage++) {
        asm volatile("cp.async.wait_group %0;" ::"n"(slots - 2) : "memory");
        __syncthreads();
        const uint4 *slot = shared + stage % slots * stage_packs;
        const int next = stage + slots - 1;
        add_stage(slot + left, slot + right, sums);
        fetch(shared + next % slots * stage_packs, panels, next, stages);
    }
    const Target target = p.target_of(index, item);
#pragma unroll
    for (int i = 0; i < warp_units; i++)
        store(target, half * panel + row + i * unit, col, sums[i]);
#endif
}

} // namespace

bool has_mma_kernel(const ga_context *context)
{
    cudaFuncAttributes attributes = {};
    return context->max_shared_bytes >= 2 * stage_bytes &&
           cudaFuncGetAttributes(&attributes, product_mma<2>) == cudaSuccess &&
           attributes.ptxVersion >= 80;
}

ga_launch launch_mma(const ga_context *context, Launcher launcher, const Problem &p)
{
    const int slots = context->max_shared_bytes >= 4 * stage_bytes ? 4 : 2;
    launcher.shared_bytes = slots * stage_bytes;
    return launcher(ga_linear_launch(2 * p.items(), threads, 1),
                    slots == 4 ? product_mma<4> : product_mma<2>, p);
}

} // namespace ga::split
