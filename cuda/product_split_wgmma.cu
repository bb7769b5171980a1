// The split product through Hopper's wgmma and bulk copies. The tensor cores sum 64 terms at a
// time.
//
// A block stays for many items. One thread keeps a ring of slots in shared memory filled, each with
// one step of one panel. Two warp groups multiply them, 64 rows each, and while one adds its sums
// to its totals the other has the tensor cores. A large tile belongs to a cluster of two blocks,
// which take a left panel each and share the copies of the two right ones: L2 could not feed them
// one by one.
#include "product_split.cuh"

namespace ga::split
{
namespace
{

constexpr int group_threads = 128, threads = 3 * group_threads;
constexpr int slots = 7, slot_bytes = step_packs * sizeof(uint4);

#ifdef __CUDA_ARCH_FEAT_SM90_ALL

constexpr int multiplying_warps = 8;

// A place in the ring. Its barriers' phases alternate from lap to lap.
struct Slot {
    unsigned index = 0, phase = 0;

    __device__ __forceinline__ Slot advance()
    {
        const Slot now = *this;
        index = index + 1 == slots ? 0 : index + 1;
        phase ^= index == 0;
        return now;
    }
};

// Addresses in shared memory.
struct Ring {
    unsigned data, barriers;

    __device__ __forceinline__ unsigned packs(Slot s) const { return data + s.index * slot_bytes; }
    __device__ __forceinline__ unsigned full(Slot s) const { return barriers + s.index * 16; }
    __device__ __forceinline__ unsigned empty(Slot s) const { return full(s) + 8; }
};

__device__ __forceinline__ void await(unsigned barrier, unsigned phase)
{
    asm volatile("{ .reg .pred done;\n"
                 "again: mbarrier.try_wait.parity.shared::cta.b64 done, [%0], %1;\n"
                 "@!done bra again; }" ::"r"(barrier),
                 "r"(phase)
                 : "memory");
}

__device__ __forceinline__ void meet_cluster()
{
    asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
}

// Each of the `sharers` blocks copies its part of the slot to all of them.
template <int sharers>
__device__ __forceinline__ void fill(Ring ring, Slot slot, const uint4 *from, int rank)
{
    constexpr int bytes = slot_bytes / sharers;
    await(ring.empty(slot), slot.phase ^ 1);
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(ring.full(slot)),
                 "n"(slot_bytes)
                 : "memory");
    if constexpr (sharers == 1)
        asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes "
                     "[%0], [%1], %2, [%3];" ::"r"(ring.packs(slot)),
                     "l"(from), "n"(bytes), "r"(ring.full(slot))
                     : "memory");
    else
        asm volatile(
            "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes"
            ".multicast::cluster [%0], [%1], %2, [%3], %4;" ::"r"(ring.packs(slot) + rank * bytes),
            "l"(from + rank * (step_packs / sharers)), "n"(bytes), "r"(ring.full(slot)),
            "h"(static_cast<unsigned short>((1 << sharers) - 1))
            : "memory");
}

// Tells every block of the cluster that this warp has read the slot.
template <int blocks>
__device__ __forceinline__ void release(Ring ring, Slot slot)
{
    if (threadIdx.x % 32 < blocks)
        asm volatile("{ .reg .b32 there;\n"
                     "mapa.shared::cluster.u32 there, %0, %1;\n"
                     "mbarrier.arrive.shared::cluster.b64 _, [there]; }" ::"r"(ring.empty(slot)),
                     "r"(threadIdx.x % 32)
                     : "memory");
}

// A matrix without swizzling. In units of 16 bytes: its address, the distance between its 8×8
// matrices along the depth, and that across the lines.
__device__ __forceinline__ uint64_t describe(unsigned address, int unit, bool is_low)
{
    const unsigned own = address % (1 << 18); // the higher bits name a block of the cluster
    const int packs = 2 * unit * pack_stride + (is_low ? panel : 0);
    return (own / 16 + packs + (pack_stride << 16)) | uint64_t{8} << 32;
}

// The warp groups take turns at starting their products, through barriers 1 and 2.
__device__ __forceinline__ void await_turn(int group)
{
    asm volatile("bar.sync %0, %1;" ::"r"(1 + group), "n"(2 * group_threads) : "memory");
}

__device__ __forceinline__ void pass_turn(int group)
{
    asm volatile("bar.arrive %0, %1;" ::"r"(2 - group), "n"(2 * group_threads) : "memory");
}

using Sums = Patch[2]; // a warp's 16 rows of 64×128

#define FOUR(sum) "+f"(sum.x), "+f"(sum.y), "+f"(sum.z), "+f"(sum.w)
#define PATCH(p)                                                                                   \
    FOUR(p[0]), FOUR(p[1]), FOUR(p[2]), FOUR(p[3]), FOUR(p[4]), FOUR(p[5]), FOUR(p[6]), FOUR(p[7])

__device__ __forceinline__ void start_product(Sums &sums, uint64_t a, uint64_t b, bool adds)
{
    asm volatile("{ .reg .pred adds; setp.ne.b32 adds, %66, 0;\n"
                 "wgmma.mma_async.sync.aligned.m64n128k16.f32.f16.f16 {"
                 "%0,%1,%2,%3,%4,%5,%6,%7,%8,%9,%10,%11,%12,%13,%14,%15,"
                 "%16,%17,%18,%19,%20,%21,%22,%23,%24,%25,%26,%27,%28,%29,%30,%31,"
                 "%32,%33,%34,%35,%36,%37,%38,%39,%40,%41,%42,%43,%44,%45,%46,%47,"
                 "%48,%49,%50,%51,%52,%53,%54,%55,%56,%57,%58,%59,%60,%61,%62,%63"
                 "}, %64, %65, adds, 1, 1, 0, 0; }"
                 : PATCH(sums[0]), PATCH(sums[1])
                 : "l"(a), "l"(b), "r"(int{adds}));
}

// The small products come first, while the sums are small and truncating them loses nothing.
__device__ __forceinline__ void multiply(Sums &sums, unsigned a, unsigned b, int group)
{
    constexpr int units = step_depth / 16;
    await_turn(group);
    asm volatile("wgmma.fence.sync.aligned;" : PATCH(sums[0]), PATCH(sums[1])::"memory");
#pragma unroll
    for (int k = 0; k < units; k++) {
        start_product(sums, describe(a, k, true), describe(b, k, false), k > 0);
        start_product(sums, describe(a, k, false), describe(b, k, true), true);
    }
#pragma unroll
    for (int k = 0; k < units; k++)
        start_product(sums, describe(a, k, false), describe(b, k, false), true);
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
    pass_turn(group);
    asm volatile("wgmma.wait_group.sync.aligned 0;" : PATCH(sums[0]), PATCH(sums[1])::"memory");
}

#undef PATCH
#undef FOUR

// A step's slots are filled in the order in which they are released: right, left, right.
template <int panels, int blocks>
__device__ __forceinline__ void copy_items(const Problem &p, Ring ring)
{
    const int rank = blockIdx.x % blocks;
    Slot next;
    for (int index = blockIdx.x / panels; index < p.items(); index += gridDim.x / panels) {
        const Item item = p.item(index);
        for (int step = item.first_step; step < item.first_step + item.steps; step++) {
            fill<blocks>(ring, next.advance(), p.packs_of(p.b, panels * item.col, step), rank);
            fill<1>(ring, next.advance(), p.packs_of(p.a, panels * item.row + rank % panels, step),
                    0);
            if (panels == 2)
                fill<blocks>(ring, next.advance(), p.packs_of(p.b, 2 * item.col + 1, step), rank);
        }
    }
}

template <int panels, int blocks>
__device__ __forceinline__ void multiply_items(const Problem &p, Ring ring, int group)
{
    Slot next;
    if (group == 1)
        pass_turn(group);
    for (int index = blockIdx.x / panels; index < p.items(); index += gridDim.x / panels) {
        const Item item = p.item(index);
        Sums sums = {}, totals[panels] = {};
        for (int step = 0; step < item.steps; step++) {
            Slot right = next.advance();
            const Slot left = next.advance();
            await(ring.full(left), left.phase);
#pragma unroll
            for (int i = 0; i < panels; i++) {
                if (i > 0)
                    right = next.advance();
                await(ring.full(right), right.phase);
                multiply(sums, ring.packs(left) + group * 64 * sizeof(uint4), ring.packs(right),
                         group);
                release<blocks>(ring, right);
                if (i == panels - 1)
                    release<blocks>(ring, left);
#pragma unroll
                for (int j = 0; j < 16; j++)
                    add_to(totals[i][j / 8][j % 8], sums[j / 8][j % 8]);
            }
        }
        const Target target = p.target_of(index, item);
        const int row = blockIdx.x % panels * panel + threadIdx.x / 32 * 16;
#pragma unroll
        for (int i = 0; i < 2 * panels; i++)
            store(target, row, i * 64, totals[i / 2][i % 2]);
    }
    if (group == 0) // so that no barrier is left half reached
        await_turn(group);
}

#endif

// A tile's side has `panels`, and it takes as many blocks. A cluster has `blocks`.
template <int panels, int blocks>
__global__ __launch_bounds__(threads, 1) void product_wgmma([[maybe_unused]] Problem p)
{
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
    extern __shared__ __align__(128) uint4 ring_packs[];
    __shared__ uint64_t barriers[slots][2];
    const Ring ring = {unsigned(__cvta_generic_to_shared(ring_packs)),
                       unsigned(__cvta_generic_to_shared(barriers))};
    if (threadIdx.x < slots) {
        const Slot slot = {threadIdx.x};
        asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;\n"
                     "mbarrier.init.shared::cta.b64 [%1], %2;\n"
                     "fence.mbarrier_init.release.cluster;\n"
                     "fence.proxy.async;" ::"r"(ring.full(slot)),
                     "r"(ring.empty(slot)), "n"(blocks * multiplying_warps)
                     : "memory");
    }
    meet_cluster();
    follow_previous_kernel();
    if (!p.verdict.announce())
        return;
    // From a shuffle, the compiler knows that it is the same in the whole warp.
    const int group = __shfl_sync(~0U, threadIdx.x / group_threads, 0);
    // No block may leave while the other can still signal to it.
    if (group == 2) {
        asm volatile("setmaxnreg.dec.sync.aligned.u32 40;");
        if (threadIdx.x == 2 * group_threads)
            copy_items<panels, blocks>(p, ring);
        __syncwarp();
        meet_cluster();
    } else {
        asm volatile("setmaxnreg.inc.sync.aligned.u32 232;");
        multiply_items<panels, blocks>(p, ring, group);
        meet_cluster();
    }
#endif
}

} // namespace

// Compiled for anything but sm_90a, the kernel is empty and has no barriers.
bool has_wgmma_kernel()
{
    cudaFuncAttributes attributes = {};
    return cudaFuncGetAttributes(&attributes, product_wgmma<2, 2>) == cudaSuccess &&
           attributes.sharedSizeBytes > 0;
}

ga_launch launch_wgmma(const ga_context *context, Launcher launcher, const Problem &p)
{
    const int panels = p.side / panel;
    const int64_t clusters = ga_min(p.items(), context->device.multiprocessors / panels);
    launcher.shared_bytes = slots * slot_bytes;
    const int64_t blocks = panels * clusters;
    // Small tiles go in pairs too, if each odd one lies below the one before it.
    const bool are_paired = !p.is_triangle && p.parts == 1 && p.down % 2 == 0 &&
                            context->device.multiprocessors % 2 == 0;
    launcher.cluster = panels == 2 || are_paired ? 2 : 1;
    return launcher(ga_linear_launch(blocks, threads, 1),
                    panels == 2  ? product_wgmma<2, 2>
                    : are_paired ? product_wgmma<1, 2>
                                 : product_wgmma<1, 1>,
                    p);
}

} // namespace ga::split
