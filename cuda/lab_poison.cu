// Shared memory keeps what the last kernel left in it, which can be just what a kernel with a
// missing barrier needs in order to look right.
#include "host/lab.h"

namespace
{

constexpr int waves = 2;

__global__ void fill_shared_memory(int words)
{
    extern __shared__ volatile unsigned shared[];
    for (int i = threadIdx.x; i < words; i += blockDim.x)
        shared[i] = GA_SHARED_POISON_WORD;
}

} // namespace

void ga_cuda_poison_shared_memory(ga_context *context)
{
    const int bytes = context->max_shared_bytes;
    cudaFuncSetAttribute(fill_shared_memory, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
    fill_shared_memory<<<waves * context->device.multiprocessors, 256, bytes,
                         context->streams[GA_KERNEL]>>>(bytes / 4);
}
