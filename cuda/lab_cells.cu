// Preparing and inspecting the memory that a user's kernel gets.
#include "host/lab/lab.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

namespace
{

constexpr int threads = 256, most_blocks = 4096;

unsigned blocks_for(int64_t count)
{
    return unsigned(ga_max(1, ga_min(ga_ceil_div(count, threads), most_blocks)));
}

template <typename Work>
__device__ void for_each(int64_t count, Work work)
{
    for (int64_t i = blockIdx.x * threads + threadIdx.x; i < count; i += gridDim.x * threads)
        work(i);
}

struct Sixteen {
    uint64_t low, high;
    __host__ __device__ explicit Sixteen(uint64_t pattern) : low(pattern), high(pattern) {}
    __device__ bool operator!=(Sixteen other) const
    {
        return low != other.low || high != other.high;
    }
};

template <typename Work>
void with_cell_of(size_t size, Work work)
{
    if (size == 1)
        work(uint8_t{});
    else if (size == 2)
        work(uint16_t{});
    else if (size == 4)
        work(uint32_t{});
    else if (size == 8)
        work(uint64_t{});
    else
        work(Sixteen{0});
}

template <typename Cell>
__global__ void fill(Cell *cells, int64_t count, uint64_t pattern)
{
    for_each(count, [=](int64_t i) { cells[i] = Cell(pattern); });
}

template <typename Cell>
__global__ void count_changes(const Cell *cells, const Cell *expected, uint64_t pattern,
                              int64_t count, unsigned long long *tally)
{
    unsigned long long changes = 0;
    int64_t first = 0;
    for_each(count, [&](int64_t i) {
        if (cells[i] != (expected ? expected[i] : Cell(pattern)) && changes++ == 0)
            first = i;
    });
    if (changes == 0)
        return;
    atomicAdd(tally, changes);
    atomicMax(tally + 1, static_cast<unsigned long long>(count - first));
}

template <typename Cell>
__global__ void resample(Cell *to, const Cell *from, int64_t count, uint64_t key)
{
    for_each(count, [=](int64_t i) { to[i] = from[ga_resampled(i, count, key)]; });
}

template <typename Number>
__global__ void bend(Number *to, const Number *from, int64_t count, uint64_t key)
{
    for_each(count, [=](int64_t i) {
        if constexpr (sizeof(Number) == 2)
            to[i] = Number(ga_bent(float(from[i]), key));
        else
            to[i] = Number(ga_bent(from[i], key));
    });
}

template <typename Number>
void bend_as(cudaStream_t stream, void *to, const void *from, int64_t bytes, uint64_t key)
{
    const int64_t count = bytes / int64_t{sizeof(Number)};
    bend<<<blocks_for(count), threads, 0, stream>>>(static_cast<Number *>(to),
                                                    static_cast<const Number *>(from), count, key);
}

// Shared memory keeps what the last kernel left in it, which can be just what a kernel with a
// missing barrier needs in order to look right.
__global__ void fill_shared_memory(int words, unsigned pattern)
{
    extern __shared__ volatile unsigned shared[];
    for (int i = threadIdx.x; i < words; i += blockDim.x)
        shared[i] = pattern;
}

} // namespace

void ga_lab_fill(cudaStream_t stream, void *cells, int64_t bytes, uint64_t pattern)
{
    const uint64_t edges = reinterpret_cast<uintptr_t>(cells) | uint64_t(bytes) | 8;
    const size_t size = edges & -edges; // the largest that both ends are aligned to
    with_cell_of(size, [=](auto cell) {
        const int64_t count = bytes / int64_t(size);
        fill<<<blocks_for(count), threads, 0, stream>>>(static_cast<decltype(cell) *>(cells), count,
                                                        pattern);
    });
}

void ga_lab_count_changes(cudaStream_t stream, const void *cells, const void *expected,
                          uint64_t pattern, int64_t count, size_t size, unsigned long long *tally)
{
    with_cell_of(size, [=](auto cell) {
        using Cells = const decltype(cell) *;
        count_changes<<<blocks_for(count), threads, 0, stream>>>(
            static_cast<Cells>(cells), static_cast<Cells>(expected), pattern, count, tally);
    });
}

void ga_lab_vary(cudaStream_t stream, void *to, const void *from, const ga_user_buffer *buffer,
                 uint64_t key)
{
    const int64_t count = buffer->cells;
    const int64_t bytes = count * int64_t(ga_dtype_size(buffer->dtype));
    const ga_dtype part = ga_dtype_real(buffer->dtype);
    if (buffer->variation == GA_RESAMPLED)
        with_cell_of(ga_dtype_size(buffer->dtype), [=](auto cell) {
            using Cell = decltype(cell);
            resample<<<blocks_for(count), threads, 0, stream>>>(
                static_cast<Cell *>(to), static_cast<const Cell *>(from), count, key);
        });
    else if (part == GA_FLOAT16)
        bend_as<__half>(stream, to, from, bytes, key);
    else if (part == GA_BFLOAT16)
        bend_as<__nv_bfloat16>(stream, to, from, bytes, key);
    else if (part == GA_FLOAT32)
        bend_as<float>(stream, to, from, bytes, key);
    else
        bend_as<double>(stream, to, from, bytes, key);
}

void ga_lab_fill_shared_memory(const ga_context *context, uint64_t pattern)
{
    constexpr int waves = 2;
    const int bytes = context->max_shared_bytes;
    cudaFuncSetAttribute(fill_shared_memory, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
    fill_shared_memory<<<waves * context->device.multiprocessors, threads, bytes,
                         context->streams[GA_KERNEL]>>>(bytes / 4, unsigned(pattern));
}
