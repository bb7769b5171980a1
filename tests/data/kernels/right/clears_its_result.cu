// A dot product in Tensara's form, which clears its result before it adds to it.
// judge: --expect 'sum(input_a .* input_b)' n=7000 'input_a=randn(1,n)' 'input_b=randn(1,n)'

#include "warp.cuh"
#include <cuda_runtime.h>

__global__ void dot(const float *a, const float *b, float *out, size_t n)
{
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    float sum = warp_sum(i < n ? a[i] * b[i] : 0);
    if (threadIdx.x % 32 == 0)
        atomicAdd(out, sum);
}

extern "C" void solution(const float *input_a, const float *input_b, float *output, size_t n)
{
    cudaMemsetAsync(output, 0, sizeof(float));
    dot<<<(n + 255) / 256, 256>>>(input_a, input_b, output, n);
}
