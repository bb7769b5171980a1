// A launcher that asks for 64×64 threads in a block, and ignores the error.
// judge: --expect 'A+B' N=100 'A=randn(N,N)' 'B=randn(N,N)'
// cause: cuda-error

#include <cuda_runtime.h>

__global__ void add(const float *A, const float *B, float *C, int N)
{
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    if (row < N && col < N)
        C[row * N + col] = A[row * N + col] + B[row * N + col];
}

extern "C" void solve(const float *A, const float *B, float *C, int N)
{
    dim3 block(64, 64), grid((N + 63) / 64, (N + 63) / 64);
    add<<<grid, block>>>(A, B, C, N);
    cudaDeviceSynchronize();
}
