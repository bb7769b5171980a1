// What the split product's kernels share: the packed factors, the tiles, and storing a result.
//
// Each line is scaled by a power of two. A cell x then becomes two float16: high = x rounded, and
// low = x − high rounded. Eight of them along the depth make a pack of 16 bytes:
//
//   [panel of 128 lines][pack along the depth][high, low][line] → uint4
//
// So any stretch of a panel is one run of memory, and eight lines of a pack are the 8×8 matrix that
// both ldmatrix and wgmma read. Lines past the last are never written, nor are their results.
//
// A complex product is a real one of twice the depth and twice the columns. A left cell is (re,
// im). A right cell is (re, −im) in one line and (im, re) in the next.
#pragma once

#include "factor.cuh"
#include "host/product.h"

namespace ga::split
{

constexpr int panel = 128, pack_depth = 8, step_depth = 64;
constexpr int pack_stride = 2 * panel; // in uint4, along the depth
constexpr int step_packs = step_depth / pack_depth * pack_stride;
constexpr int large_side = 2 * panel; // of a tile
constexpr int shortest_cut = 4;       // in steps

struct Packed {
    uint4 *packs;
    float *unscale; // per line: the inverse of its scale,
    float *sampled; // the largest magnitude in a sample of it,
    int *faint;     // and how many of its numbers are far below that
};

// Whether the factors suit the method. They do not once the device's flag holds this product's
// number. The host's flag, if there is one, gets the number too: negated if they do suit.
struct Verdict {
    int *on_device, *on_host;
    int number;

    __device__ bool is_unsuitable() const { return __ldcg(on_device) == number; }
    __device__ void refuse() const { *on_device = number; }
    // For the kernel that follows the packing. Returns whether they suit.
    __device__ bool announce() const
    {
        const bool suits = !is_unsuitable();
        if (on_host && blockIdx.x == 0 && threadIdx.x == 0) {
            *on_host = suits ? -number : number;
            __threadfence_system();
        }
        return suits;
    }
};

// On Hopper a kernel can be made ready while the one before it ends, which saves a few µs each
// time. It must then call this before it touches global memory.
__device__ __forceinline__ void follow_previous_kernel()
{
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait; griddepcontrol.launch_dependents;" ::: "memory");
#endif
}

struct Launcher {
    cudaStream_t stream;
    bool starts_early;
    int shared_bytes = 0;
    unsigned cluster = 0; // blocks

    template <class... Parameters>
    ga_launch operator()(ga_launch shape, void (*kernel)(Parameters...),
                         Parameters... arguments) const
    {
        const dim3 grid(shape.grid[0], shape.grid[1]);
        if (shared_bytes > 0)
            cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes);
#if CUDART_VERSION >= 12000
        cudaLaunchAttribute attributes[2] = {};
        cudaLaunchConfig_t configuration = {grid,   shape.block[0], size_t(shared_bytes),
                                            stream, attributes,     0};
        if (starts_early) {
            cudaLaunchAttribute &early = attributes[configuration.numAttrs++];
            early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
            early.val.programmaticStreamSerializationAllowed = 1;
        }
        if (cluster > 0) {
            cudaLaunchAttribute &size = attributes[configuration.numAttrs++];
            size.id = cudaLaunchAttributeClusterDimension;
            size.val.clusterDim = {cluster, 1, 1};
        }
        cudaLaunchKernelEx(&configuration, kernel, arguments...);
#else
        kernel<<<grid, shape.block[0], shared_bytes, stream>>>(arguments...);
#endif
        return shape;
    }
};

// The workspace.
struct Layout {
    Packed sides[2];
    int parts; // of a cell
    Index steps;
    float *partials;
    Index partial_cells, bytes;
};

Layout layout_of(const ga_context *context, const ga_step &step, void *workspace);
// Starts to pack the factors and to judge them. May point both sides at the same packs.
void pack_factors(Launcher launcher, const ga_step &step, Layout &layout, Verdict verdict);

// Where a tile's results go: the result itself, or a partial sum of it.
struct Target {
    float *cells;
    Index pitch;
    int rows, cols;
    const float *row_unscale, *col_unscale;
    bool accumulates;
};

// A square tile of the result, and a stretch of the depth.
struct Item {
    int row, col; // in tiles
    int first_step, steps;
};

// The first `whole_tiles` are an item each. The others would leave much of the device idle, so each
// is `cuts` items along the depth, whose partial sums a second kernel adds in order.
struct Problem {
    Packed a, b;
    Verdict verdict;
    float *out, *partials;
    Index rows, cols; // in real numbers
    int parts, steps;
    int side, down, across; // `across` counts `parts` tiles as one
    int tiles, whole_tiles, cuts;
    bool accumulates, is_triangle;

    __host__ __device__ int items() const { return whole_tiles + (tiles - whole_tiles) * cuts; }

    // Tiles go down the columns of a band of rows, so that those in flight share L2.
    __device__ int2 place(int tile) const
    {
        const int band = 2048 / side, part = tile % parts;
        int index = tile / parts, first = 0;
        if (is_triangle) {
            for (int count; index >= (count = first * band + band * (band + 1) / 2); first += band)
                index -= count;
        } else {
            first = index / (band * across) * band;
            index -= first * across;
        }
        const int height = min(band, down - first);
        if (!is_triangle || index < first * height)
            return {first + index % height, index / height * parts + part};
        int row = 0;
        for (index -= first * height; index > row; row++)
            index -= row + 1;
        return {first + row, (first + index) * parts + part};
    }

    __device__ Item item(int index) const
    {
        if (index < whole_tiles) {
            const int2 at = place(index);
            return {at.x, at.y, 0, steps};
        }
        const int rest = tiles - whole_tiles, cut = (index - whole_tiles) / rest;
        const int2 at = place(index - cut * rest);
        const int first = cut * (steps / cuts) + min(cut, steps % cuts);
        return {at.x, at.y, first, steps / cuts + (cut < steps % cuts)};
    }

    __device__ Target result_of(const Item &item) const
    {
        const Index row = Index(item.row) * side, col = Index(item.col) * side;
        return {out + row * cols + col,
                cols,
                int(min(rows - row, Index(side))),
                int(min(cols - col, Index(side))),
                a.unscale + row,
                b.unscale + col,
                accumulates};
    }

    __device__ Target target_of(int index, const Item &item) const
    {
        Target target = result_of(item);
        if (index >= whole_tiles) {
            target.cells = partials + Index(index - whole_tiles) * side * side;
            target.pitch = side;
            target.accumulates = false;
        }
        return target;
    }

    __device__ const uint4 *packs_of(const Packed &packed, int panel_index, int step) const
    {
        return packed.packs + (Index(panel_index) * steps + step) * step_packs;
    }
};

// A warp's 16×64 results. In each 16×8, a lane has two neighbours in each of two rows 8 apart.
using Patch = float4[8];

__device__ __forceinline__ void add_to(float4 &sum, const float4 &part)
{
    sum = {sum.x + part.x, sum.y + part.y, sum.z + part.z, sum.w + part.w};
}

// Writes a lane's pairs of one row, of which `room` cells exist. All loads come before the stores,
// or each would wait for the store before it.
template <bool is_aligned>
__device__ __forceinline__ void store_row(float *cells, int room, float2 (&pairs)[8],
                                          bool accumulates)
{
    if (accumulates) {
#pragma unroll
        for (int j = 0; j < 8; j++) {
            pairs[j].x += 8 * j < room ? cells[8 * j] : 0;
            pairs[j].y += 8 * j + 1 < room ? cells[8 * j + 1] : 0;
        }
    }
#pragma unroll
    for (int j = 0; j < 8; j++) {
        if (is_aligned)
            reinterpret_cast<float2 *>(cells)[4 * j] = pairs[j];
        if (!is_aligned && 8 * j < room)
            cells[8 * j] = pairs[j].x;
        if (!is_aligned && 8 * j + 1 < room)
            cells[8 * j + 1] = pairs[j].y;
    }
}

__device__ __forceinline__ void store(const Target &target, int row, int col, const Patch &patch)
{
    const bool is_aligned = col + 64 <= target.cols && target.pitch % 2 == 0 &&
                            reinterpret_cast<size_t>(target.cells) % 8 == 0;
    row += threadIdx.x % 32 / 4;
    col += threadIdx.x % 4 * 2;
    const float upper = __ldg(target.row_unscale + row),
                lower = __ldg(target.row_unscale + row + 8);
    float2 pairs[2][8];
#pragma unroll
    for (int j = 0; j < 8; j++) {
        const float2 by = __ldg(reinterpret_cast<const float2 *>(target.col_unscale + col) + 4 * j);
        pairs[0][j] = {patch[j].x * upper * by.x, patch[j].y * upper * by.y};
        pairs[1][j] = {patch[j].z * lower * by.x, patch[j].w * lower * by.y};
    }
#pragma unroll
    for (int half = 0; half < 2 && row < target.rows; half++, row += 8) {
        float *cells = target.cells + row * target.pitch + col;
        if (is_aligned)
            store_row<true>(cells, 64, pairs[half], target.accumulates);
        else
            store_row<false>(cells, target.cols - col, pairs[half], target.accumulates);
    }
}

// product_split_mma.cu: from compute capability 8.0, for tiles of the large side.
bool has_mma_kernel(const ga_context *context);
ga_launch launch_mma(const ga_context *context, Launcher launcher, const Problem &p);

// product_split_wgmma.cu: on Hopper, for tiles of one panel's side too.
bool has_wgmma_kernel();
ga_launch launch_wgmma(const ga_context *context, Launcher launcher, const Problem &p);

} // namespace ga::split
