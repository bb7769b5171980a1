// A sum in two passes. Its scratch memory is kept between calls, but holds nothing that a later
// call reads.
// judge: --expect 'sum(input)' N=20000 'input=randn(1,N)'

#include "warp.cuh"
#include <cuda_runtime.h>

__global__ void partial_sums(const float *input, float *sums, int N)
{
    float sum = 0;
    for (int i = blockIdx.x * 32 + threadIdx.x; i < N; i += gridDim.x * 32)
        sum += input[i];
    sum = warp_sum(sum);
    if (threadIdx.x == 0)
        sums[blockIdx.x] = sum;
}

extern "C" void solve(const float *input, float *output, int N)
{
    static float *sums;
    if (!sums)
        cudaMalloc(&sums, 64 * sizeof(float));
    int blocks = min(64, (N + 31) / 32);
    partial_sums<<<blocks, 32>>>(input, sums, N);
    partial_sums<<<1, 32>>>(sums, output, blocks);
}
