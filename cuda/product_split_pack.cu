// Splitting the factors, and deciding whether they suit the split product.
//
// high + low keeps 22 or 23 of a cell's 24 bits, and fewer for a cell far below its line's largest.
// That loss is less than cuBLAS's rounding only where a result sums many comparable terms: times an
// identity, cuBLAS is exact. So in every line two cells in three must be substantial. The largest
// must be finite, and moderate enough that neither method overflows or underflows.
#include "host/product.h"
#include "product_split.cuh"

#include <cuda_fp16.h>

namespace
{
using namespace ga;
using namespace ga::split;

constexpr int threads = 256;
constexpr float substantial_share = 0x1p-8F;
constexpr float least_largest = 0x1p-40F, most_largest = 0x1p40F;

using Tile = float[pack_tile][pack_tile + 1]; // [line][depth]

// Returns the tile's first line and depth.
__device__ longlong2 load_tile(const Factor<float> &factor, const Packed &packed, Tile &tile)
{
    const unsigned along = packed.steps * unit / pack_tile, across = packed.lines / pack_tile;
    const bool is_deep = factor.depth_stride == 1; // neighbouring blocks read neighbouring cells
    const longlong2 corner = {Index(is_deep ? blockIdx.x / along : blockIdx.x % across) * pack_tile,
                              Index(is_deep ? blockIdx.x % along : blockIdx.x / across) *
                                  pack_tile};
    constexpr int loads = pack_tile * pack_tile / threads;
    float cells[loads];
#pragma unroll
    for (int i = 0; i < loads; i++) {
        const int2 at = factor.place<pack_tile, pack_tile>(i * threads + threadIdx.x);
        cells[i] = factor.at(corner.x + at.x, corner.y + at.y);
    }
#pragma unroll
    for (int i = 0; i < loads; i++) {
        const int2 at = factor.place<pack_tile, pack_tile>(i * threads + threadIdx.x);
        tile[at.x][at.y] = cells[i];
    }
    __syncthreads();
    return corner;
}

// As unsigned numbers, the bits of magnitudes order as they do, with infinity and NaN on top.
__global__ __launch_bounds__(threads) void find_largest(Factor<float> factor, Packed packed)
{
    __shared__ Tile tile;
    const longlong2 corner = load_tile(factor, packed, tile);
    if (threadIdx.x >= pack_tile)
        return;
    unsigned largest = 0;
    for (int k = 0; k < pack_tile; k++)
        largest = max(largest, __float_as_uint(tile[threadIdx.x][k]) & 0x7FFFFFFFU);
    atomicMax(&packed.largest[corner.x + threadIdx.x], largest);
}

__device__ unsigned bits_of(__half2 pair)
{
    unsigned bits;
    memcpy(&bits, &pair, sizeof bits);
    return bits;
}

// Of a unit, lane 4g + t holds lines g and g + 8 at depths 2t, 2t + 1, 2t + 8 and 2t + 9. The left
// operand's registers alternate between the two lines; the right one's take each line in turn.
__global__ __launch_bounds__(threads) void pack(Factor<float> factor, Packed packed, bool is_right)
{
    __shared__ Tile tile;
    const longlong2 corner = load_tile(factor, packed, tile);
    const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    constexpr int units = pack_tile / unit;
    const int first_line = warp % units * unit;
    const Index line = corner.x + first_line;
    float scales[2], thresholds[2];
    int substantial[2] = {};
    for (int half = 0; half < 2; half++) {
        const unsigned largest = packed.largest[line + lane / 4 + 8 * half];
        scales[half] = ldexpf(1, shift_for(largest));
        thresholds[half] = __uint_as_float(largest) * substantial_share;
    }
    for (int step = warp / units; step < units; step += threads / 32 / units) {
        unsigned high[2][2], low[2][2]; // [half of the lines][half of the depth]
#pragma unroll
        for (int i = 0; i < 4; i++) {
            const int half = i / 2;
            const float *pair =
                &tile[first_line + lane / 4 + 8 * half][step * unit + lane % 4 * 2 + i % 2 * 8];
            substantial[half] +=
                (fabsf(pair[0]) > thresholds[half]) + (fabsf(pair[1]) > thresholds[half]);
            const float2 x = {pair[0] * scales[half], pair[1] * scales[half]};
            const __half2 rounded = __float22half2_rn(x);
            high[half][i % 2] = bits_of(rounded);
            low[half][i % 2] =
                bits_of(__floats2half2_rn(x.x - __low2float(rounded), x.y - __high2float(rounded)));
        }
        const auto ordered = [&](const unsigned(&r)[2][2]) {
            return is_right ? uint4{r[0][0], r[0][1], r[1][0], r[1][1]}
                            : uint4{r[0][0], r[1][0], r[0][1], r[1][1]};
        };
        uint4 *to = packed.packs +
                    (line / panel * packed.steps + corner.y / unit + step) * step_packs +
                    line % panel / unit * unit_packs + lane;
        to[0] = ordered(high);
        to[32] = ordered(low);
    }
    for (int half = 0; half < 2; half++) {
        int count = substantial[half] + __shfl_xor_sync(~0U, substantial[half], 1);
        count += __shfl_xor_sync(~0U, count, 2);
        if (lane % 4 == 0)
            atomicAdd(&packed.substantial[line + lane / 4 + 8 * half], count);
    }
}

__global__ void judge_lines(Factor<float> factor, Packed packed, int *is_unsuitable)
{
    const Index line = Index(blockIdx.x) * blockDim.x + threadIdx.x;
    if (line >= factor.lines || packed.largest[line] == 0)
        return;
    const float largest = __uint_as_float(packed.largest[line]);
    if (!(largest >= least_largest && largest <= most_largest) ||
        3 * Index(packed.substantial[line]) < 2 * factor.depth)
        *is_unsuitable = 1;
}

} // namespace

int64_t ga_split_workspace(const ga_step *step)
{
    return layout_of(*step, nullptr).bytes;
}

bool ga_split_factors(const ga_context *context, const ga_task *task)
{
    const Layout layout = layout_of(*task->step, task->workspace);
    const cudaStream_t stream = context->stream;
    cudaMemsetAsync(layout.statistics, 0, layout.statistics_bytes, stream);
    for (int side = 0; side < 2; side++) {
        const Factor<float> factor = factor_of<float>(*task->step, side);
        const Packed &packed = layout.sides[side];
        const ga_launch tiles = ga_linear_launch(
            packed.lines / pack_tile * (packed.steps * unit / pack_tile), threads, 1);
        launch(stream, tiles, find_largest, factor, packed);
        launch(stream, tiles, pack, factor, packed, side == 1);
        launch(stream, ga_linear_launch(ga_ceil_div(factor.lines, threads), threads, 1),
               judge_lines, factor, packed, layout.is_unsuitable);
    }
    int is_unsuitable = 1;
    cudaMemcpyAsync(&is_unsuitable, layout.is_unsuitable, sizeof is_unsuitable,
                    cudaMemcpyDeviceToHost, stream);
    return cudaStreamSynchronize(stream) == cudaSuccess && !is_unsuitable;
}
