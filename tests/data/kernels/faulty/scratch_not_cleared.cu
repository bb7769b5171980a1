// Subtracts the mean, which is added up in memory fresh from cudaMalloc. That is often zero, but
// need not be.
// judge: --expect 'A - mean(A)' N=2000 'A=randn(1,N)'
// cause: uninitialised

#include <cuda_runtime.h>

__global__ void add_up(const float *A, double *sum, int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N)
        atomicAdd(sum, (double)A[i]);
}

__global__ void centre(const float *A, const double *sum, float *out, int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N)
        out[i] = A[i] - *sum / N;
}

extern "C" void solve(const float *A, float *out, int N)
{
    double *sum;
    cudaMalloc(&sum, sizeof *sum);
    add_up<<<(N + 255) / 256, 256>>>(A, sum, N);
    centre<<<(N + 255) / 256, 256>>>(A, sum, out, N);
    cudaFree(sum);
}
