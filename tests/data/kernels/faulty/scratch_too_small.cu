// A sum in two passes whose scratch memory is rounded down to whole blocks while its grid is
// rounded up.
// judge: --expect 'sum(A)' N=5000 'A=randn(1,N)'
// cause: out-of-bounds

#include <cuda_runtime.h>

__global__ void chunk_sums(const float *A, float *sums, int N, int chunk)
{
    float sum = 0;
    for (int j = threadIdx.x; j < chunk && blockIdx.x * chunk + j < N; j += 32)
        sum += A[blockIdx.x * chunk + j];
    for (int step = 16; step > 0; step /= 2)
        sum += __shfl_down_sync(0xffffffff, sum, step);
    if (threadIdx.x == 0)
        sums[blockIdx.x] = sum;
}

extern "C" void solve(const float *A, float *out, int N)
{
    int blocks = (N + 255) / 256;
    float *sums;
    cudaMalloc(&sums, max(N / 256, 1) * sizeof(float));
    chunk_sums<<<blocks, 32>>>(A, sums, N, 256);
    chunk_sums<<<1, 32>>>(sums, out, blocks, blocks);
    cudaFree(sums);
}
