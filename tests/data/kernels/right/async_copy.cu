// Reverses a vector through shared memory, which cp.async fills.
// judge: --expect 'fliplr(A)' N=3000 'A=randn(1,N)'

#include <cuda_pipeline.h>

__global__ void reverse(const float *A, float *out, int N)
{
    __shared__ float tile[256];
    int t = threadIdx.x, start = blockIdx.x * 256, count = min(256, N - start);
    if (t < count)
        __pipeline_memcpy_async(&tile[t], &A[start + t], sizeof(float));
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
    if (t < count)
        out[N - start - count + t] = tile[count - 1 - t];
}
