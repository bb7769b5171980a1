// Row sums whose launcher gives the dynamic shared memory in cells, not bytes.
// judge: --expect 'sum(A,2)' M=20 N=2000 'A=randn(M,N)'
// cause: out-of-bounds

#include <cuda_runtime.h>

__global__ void row_sums(const float *A, float *out, int N)
{
    extern __shared__ float part[];
    int t = threadIdx.x;
    float sum = 0;
    for (int j = t; j < N; j += blockDim.x)
        sum += A[blockIdx.x * N + j];
    part[t] = sum;
    __syncthreads();
    for (int step = blockDim.x / 2; step > 0; step /= 2) {
        if (t < step)
            part[t] += part[t + step];
        __syncthreads();
    }
    if (t == 0)
        out[blockIdx.x] = part[0];
}

extern "C" void solve(const float *A, float *out, int M, int N)
{
    row_sums<<<M, 512, 512>>>(A, out, N);
}
