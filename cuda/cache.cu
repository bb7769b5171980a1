// Clearing L2 between timed samples.
#include "host/context.h"

namespace
{

constexpr int passes = 2; // also long enough to hide the launch of the timed kernel

// Reads rather than writes: dirty lines would be written back during the timed kernel.
__global__ void read_through(uint4 *filler, size_t count)
{
    const size_t i = (blockIdx.x * size_t{blockDim.x} + threadIdx.x) % count;
    const uint4 value = __ldcg(filler + i);
    if (value.x | value.y | value.z | value.w) // never, but the compiler cannot know
        filler[i] = uint4{};
}

} // namespace

void ga_cuda_clear_cache(ga_context *context)
{
    const size_t bytes = 2 * size_t(context->l2_bytes);
    const cudaStream_t stream = context->streams[GA_KERNEL];
    if (!context->cache_filler) {
        if (cudaMalloc(&context->cache_filler, bytes) != cudaSuccess)
            return; // the job's finish reports it
        cudaMemsetAsync(context->cache_filler, 0, bytes, stream);
    }
    const size_t count = bytes / sizeof(uint4);
    read_through<<<passes * count / 256, 256, 0, stream>>>(
        static_cast<uint4 *>(context->cache_filler), count);
}

cudaError_t ga_cuda_check_code(void)
{
    cudaFuncAttributes attributes;
    return cudaFuncGetAttributes(&attributes, read_through);
}
