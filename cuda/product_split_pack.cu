// Splitting the factors, and deciding whether they suit the split product.
//
// high + low keeps 22 or 23 of a cell's 24 bits, and fewer for a cell far below its line's scale.
// That loss is less than cuBLAS's rounding only where a result sums many comparable terms: times an
// identity, cuBLAS is exact. So in every line at most one number in three may be faint.
//
// A line's scale comes from a sample of it, so that the factors are read only once. The sample's
// largest must be moderate enough that neither method overflows or underflows, and nothing in the
// line may be so far above it as to overflow float16.
#include "product_split.cuh"

#include <cuda_fp16.h>

namespace ga::split
{
namespace
{

constexpr int threads = 256;
constexpr int sample_runs = 8, run_cells = 4;
constexpr int sampled_exponent = 10; // of the sample's largest, once it is scaled
constexpr float faint_share = 0x1p-7F, most_share = 31;
constexpr float least_sampled = 0x1p-40F, most_sampled = 0x1p40F;
constexpr int block_lines = 64, line_threads = threads / block_lines, thread_packs = 4;
constexpr int block_packs = line_threads * thread_packs;

template <class T>
constexpr int parts = sizeof(T) / sizeof(float);

template <class T>
struct Side {
    Factor<T> factor;
    Packed packed;
    int doubles; // 1 if each of the factor's lines is packed as two

    __host__ __device__ Index lines() const { return factor.lines << doubles; }
};

// One launch serves both factors: the left one has the first `left_blocks`.
template <class T>
struct Sides {
    Side<T> left, right;
    unsigned left_blocks;

    __device__ Side<T> own() const { return blockIdx.x < left_blocks ? left : right; }
    __device__ unsigned block() const
    {
        return blockIdx.x < left_blocks ? blockIdx.x : blockIdx.x - left_blocks;
    }
};

__device__ int shift_for(float sampled)
{
    const bool is_moderate = sampled >= least_sampled && sampled <= most_sampled;
    return is_moderate ? sampled_exponent + 127 - (__float_as_int(sampled) >> 23) : 0;
}

__device__ float power_of_two(int exponent)
{
    return __int_as_float((127 + exponent) << 23);
}

// Each run lies at an irregular place in its own share of the line, so that no period hides from
// all. A sample that is mostly faint spares the factors their packing.
template <class T>
__global__ __launch_bounds__(threads) void sample_lines(Sides<T> sides, Verdict verdict)
{
    follow_previous_kernel();
    const Side<T> side = sides.own();
    const Index line = (Index(sides.block()) * threads + threadIdx.x) / sample_runs;
    const unsigned run = threadIdx.x % sample_runs;
    const unsigned within = (run + 1) * (run + 3) * 0x9E3779B9U >> 22;
    const Index first = side.factor.depth * (run << 10 | within) / (sample_runs << 10) & -run_cells;
    T cells[run_cells];
#pragma unroll
    for (int i = 0; i < run_cells; i++)
        cells[i] = side.factor.at(line >> side.doubles, min(first + i, side.factor.depth - 1));
    float numbers[run_cells * parts<T>];
    memcpy(numbers, cells, sizeof cells);

    float sampled = 0;
    for (const float number : numbers)
        sampled = fmaxf(sampled, fabsf(number));
    for (int lanes = 1; lanes < sample_runs; lanes *= 2)
        sampled = fmaxf(sampled, __shfl_xor_sync(~0U, sampled, lanes));
    int faint = 0;
    for (const float number : numbers)
        faint += fabsf(number) < sampled * faint_share;
    for (int lanes = 1; lanes < sample_runs; lanes *= 2)
        faint += __shfl_xor_sync(~0U, faint, lanes);
    if (run > 0 || line >= side.lines())
        return;
    side.packed.sampled[line] = sampled;
    side.packed.faint[line] = 0;
    side.packed.unscale[line] = power_of_two(-shift_for(sampled));
    if (4 * faint >= 3 * sample_runs * run_cells * parts<T> ||
        (sampled != 0 && (sampled < least_sampled || sampled > most_sampled)))
        verdict.refuse();
}

using Numbers = float[pack_depth];

// Zeros past the end of the line.
template <class T>
__device__ __forceinline__ void load(const Factor<T> &factor, Index line, Index pack, Numbers &to)
{
    constexpr int count = pack_depth / parts<T>;
    const T *from = factor.cells + line * factor.line_stride + pack * count * factor.depth_stride;
    const Index left = factor.depth - pack * count;
    if (factor.depth_stride == 1 && left >= count && reinterpret_cast<size_t>(from) % 16 == 0) {
        const float4 *fours = reinterpret_cast<const float4 *>(from);
        const float4 both[2] = {__ldg(fours), __ldg(fours + 1)};
        memcpy(to, both, sizeof to);
        return;
    }
    T cells[count];
#pragma unroll
    for (int i = 0; i < count; i++)
        cells[i] = i < left ? from[i * factor.depth_stride] : T{};
    memcpy(to, cells, sizeof to);
}

// The even numbers are multiplied by `scale.x` and the odd ones by `scale.y`, after any swap.
__device__ __forceinline__ void put(uint4 *to, const Numbers &numbers, float2 scale, bool swaps)
{
    __half2 high[pack_depth / 2], low[pack_depth / 2];
#pragma unroll
    for (int i = 0; i < pack_depth / 2; i++) {
        const float even = numbers[2 * i], odd = numbers[2 * i + 1];
        const float2 x = {(swaps ? odd : even) * scale.x, (swaps ? even : odd) * scale.y};
        high[i] = __float22half2_rn(x);
        low[i] = __floats2half2_rn(x.x - __low2float(high[i]), x.y - __high2float(high[i]));
    }
    uint4 packs[2];
    memcpy(&packs[0], high, sizeof high);
    memcpy(&packs[1], low, sizeof low);
    to[0] = packs[0];
    to[panel] = packs[1];
}

// Returns how many of the thread's numbers are faint.
template <class T>
__device__ __forceinline__ int pack_line(const Side<T> &side, Index line, Index first, Index packs,
                                         Verdict verdict)
{
    Numbers numbers[thread_packs];
#pragma unroll
    for (int i = 0; i < thread_packs; i++)
        load(side.factor, line >> side.doubles, first + i * line_threads, numbers[i]);
    const float sampled = side.packed.sampled[line], scale = power_of_two(shift_for(sampled));
    const bool is_doubled = parts<T> == 2 && side.doubles, swaps = is_doubled && line % 2;
    const float imaginary = parts<T> == 2 && side.factor.conjugates ? -scale : scale;
    const float2 scales =
        swaps ? float2{imaginary, scale} : float2{scale, is_doubled ? -imaginary : imaginary};
    uint4 *to = side.packed.packs + line / panel * packs * pack_stride + line % panel;
    int faint = 0;
    bool fits = true;
#pragma unroll
    for (int i = 0; i < thread_packs; i++) {
        const Index pack = first + i * line_threads;
        if (pack >= packs)
            break;
        for (const float number : numbers[i]) {
            faint += fabsf(number) < sampled * faint_share;
            fits &= fabsf(number) <= sampled * most_share;
        }
        const Index padding = (pack + 1) * pack_depth - side.factor.depth * parts<T>;
        if (padding > 0 && sampled > 0)
            faint -= min(padding, Index(pack_depth));
        put(to + pack * pack_stride, numbers[i], scales, swaps);
    }
    if (!fits)
        verdict.refuse();
    return faint;
}

// Neighbouring threads, and neighbouring blocks, read neighbouring cells.
template <class T>
__global__ __launch_bounds__(threads, 4) void pack_lines(Sides<T> sides, Index packs,
                                                         Verdict verdict)
{
    __shared__ int faint[block_lines];
    if (threadIdx.x < block_lines)
        faint[threadIdx.x] = 0;
    follow_previous_kernel();
    if (__syncthreads_or(threadIdx.x == 0 && verdict.is_unsuitable()))
        return;
    const Side<T> side = sides.own();
    const Factor<T> &factor = side.factor;
    const unsigned block = sides.block(), along = (packs + block_packs - 1) / block_packs;
    const unsigned across = (side.lines() + block_lines - 1) / block_lines;
    const bool is_deep = factor.depth_stride == 1;
    const Index first_line = Index(is_deep ? block / along : block % across) * block_lines;
    const Index first_pack = Index(is_deep ? block % along : block / across) * block_packs;
    const int2 at = factor.template place<block_lines, line_threads>(threadIdx.x);
    if (first_line + at.x < side.lines())
        atomicAdd(&faint[at.x],
                  pack_line(side, first_line + at.x, first_pack + at.y, packs, verdict));
    __syncthreads();
    const int count = threadIdx.x < block_lines ? faint[threadIdx.x] : 0;
    if (count > 0 && atomicAdd(&side.packed.faint[first_line + threadIdx.x], count) + count >
                         factor.depth * parts<T> / 3)
        verdict.refuse();
}

template <class T>
void pack_as(Launcher launcher, const ga_step &step, Layout &layout, Verdict verdict)
{
    const bool packs_once = parts<T> == 1 && ga_product_is_symmetric(&step);
    if (packs_once)
        layout.sides[1] = layout.sides[0];
    Sides<T> sides = {{factor_of<T>(step, 0), layout.sides[0], 0},
                      {factor_of<T>(step, 1), layout.sides[1], parts<T> - 1},
                      0};
    const auto grid = [&](int lines, Index along) {
        sides.left_blocks = ga_ceil_div(sides.left.lines(), lines) * along;
        const Index right = packs_once ? 0 : ga_ceil_div(sides.right.lines(), lines) * along;
        return ga_linear_launch(sides.left_blocks + right, threads, 1);
    };
    const Index packs = layout.steps * (step_depth / pack_depth);
    const ga_launch sampling = grid(threads / sample_runs, 1);
    launch(launcher.stream, sampling, sample_lines<T>, sides, verdict);
    const ga_launch packing = grid(block_lines, ga_ceil_div(packs, block_packs));
    launcher(packing, pack_lines<T>, sides, packs, verdict);
}

} // namespace

Layout layout_of(const ga_context *context, const ga_step &step, void *workspace)
{
    Layout layout = {};
    const auto take = [&](Index bytes) {
        layout.bytes += bytes;
        return Cells{reinterpret_cast<void *>(reinterpret_cast<uintptr_t>(workspace) +
                                              layout.bytes - bytes)};
    };
    layout.parts = ga_dtype_is_complex(step.out.dtype) ? 2 : 1;
    layout.steps = ga_ceil_div(ga_step_inner_size(&step) * layout.parts, step_depth);
    const Index lines[2] = {ga_ceil_div(step.out.rows, large_side) * large_side,
                            ga_ceil_div(step.out.cols, large_side) * large_side * layout.parts};
    for (int side = 0; side < 2; side++)
        layout.sides[side] = {take(lines[side] * layout.steps * step_depth * 4),
                              take(lines[side] * 4), take(lines[side] * 4), take(lines[side] * 4)};
    // Enough for two rounds of partial sums on every multiprocessor.
    const Index most = Index(context->device.multiprocessors) * large_side * large_side;
    layout.partial_cells =
        ga_min(most, ga_min(most, lines[0] * lines[1]) * (layout.steps / shortest_cut));
    layout.partials = take(layout.partial_cells * 4);
    return layout;
}

void pack_factors(Launcher launcher, const ga_step &step, Layout &layout, Verdict verdict)
{
    (layout.parts == 2 ? pack_as<Complex<float>> : pack_as<float>)(launcher, step, layout, verdict);
}

} // namespace ga::split
