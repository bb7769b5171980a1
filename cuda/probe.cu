// Kernels that show the most that the GPU can move and compute.
#include "host/context.h"

namespace
{

constexpr int block_threads = 256;
constexpr int words_per_thread = 4; // loads in flight
constexpr int64_t block_bytes = int64_t{block_threads} * words_per_thread * sizeof(uint4);
constexpr int sweeps = 4; // over the memory in one pass, so that its launch counts for little
constexpr int chain_count = 8;
constexpr int chain_rounds = 16384;
constexpr int blocks_per_multiprocessor = 8;

template <bool Copies>
__global__ void sweep(const uint4 *from, uint4 *to)
{
    const size_t first = blockIdx.x * size_t{block_threads * words_per_thread} + threadIdx.x;
    uint4 words[words_per_thread];
#pragma unroll
    for (int i = 0; i < words_per_thread; i++)
        words[i] = from[first + i * block_threads];
    unsigned bits = 0;
#pragma unroll
    for (int i = 0; i < words_per_thread; i++) {
        bits |= words[i].x | words[i].y | words[i].z | words[i].w;
        if (Copies)
            to[first + i * block_threads] = words[i];
    }
    if (!Copies && bits == 0) // never in a filled block, but the compiler cannot know
        to[first] = uint4{};
}

template <typename T>
__device__ T multiply_add(T a, T b, T c)
{
    return fma(a, b, c);
}

template <>
__device__ unsigned multiply_add(unsigned a, unsigned b, unsigned c)
{
    return a * b + c;
}

// `never` is null; the compiler cannot know, and so keeps the arithmetic.
template <typename T>
__global__ void chains(T factor, T term, T *never)
{
    T values[chain_count];
    for (int i = 0; i < chain_count; i++)
        values[i] = T(threadIdx.x + i);
#pragma unroll 32
    for (int round = 0; round < chain_rounds; round++)
        for (T &value : values)
            value = multiply_add(value, factor, term);
    T sum = 0;
    for (const T value : values)
        sum += value;
    if (sum == factor && never)
        *never = sum;
}

template <typename T>
double compute(const ga_context *context)
{
    const int blocks = blocks_per_multiprocessor * context->device.multiprocessors;
    chains<T><<<blocks, block_threads, 0, context->stream>>>(T(-1), T(1), nullptr);
    return 2.0 * blocks * block_threads * chain_count * chain_rounds;
}

template <bool Copies>
double stream(const ga_context *context, void *block, int64_t bytes)
{
    const int64_t read = Copies ? bytes / 2 : bytes;
    auto *from = static_cast<uint4 *>(block);
    for (int i = 0; i < sweeps; i++) {
        sweep<Copies><<<read / block_bytes, block_threads, 0, context->stream>>>(
            from, from + (bytes - read) / sizeof(uint4));
    }
    return double(sweeps * bytes);
}

} // namespace

int64_t ga_cuda_probe_bytes(ga_context *context)
{
    constexpr int64_t least = 384 << 20; // three float64 matrices of 4096²
    const int64_t wanted = ga_max(16 * int64_t{context->l2_bytes}, least);
    return ga_ceil_div(wanted, 2 * block_bytes) * 2 * block_bytes;
}

double ga_cuda_probe(ga_context *context, ga_probe probe, void *block, int64_t bytes)
{
    switch (probe) {
    case GA_PROBE_FILL: // with a byte that makes an ordinary number in every type
        cudaMemsetAsync(block, 0x3C, size_t(bytes), context->stream);
        return double(bytes);
    case GA_PROBE_READ:
        return stream<false>(context, block, bytes);
    case GA_PROBE_COPY:
        return stream<true>(context, block, bytes);
    case GA_PROBE_FLOAT32:
        return compute<float>(context);
    case GA_PROBE_FLOAT64:
        return compute<double>(context);
    case GA_PROBE_INT32:
        return compute<unsigned>(context);
    case GA_PROBE_TENSOR_FLOAT64:
    case GA_PROBE_TENSOR_TF32:
    case GA_PROBE_TENSOR_HALF:
    case GA_PROBE_TENSOR_SPLIT:
        return ga_blas_probe(context, probe, block, bytes);
    case GA_PROBE_COUNT:
        break;
    }
    return 0;
}
