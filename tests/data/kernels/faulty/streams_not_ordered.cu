// Two steps on two streams, with nothing to make the second wait for the first.
// judge: --expect 'A ./ sum(A,2)' M=8 N=20000 'A=rand(M,N)+1'
// cause: race uninitialised

#include <cuda_runtime.h>

__global__ void row_sums(const float *A, float *sums, int N)
{
    double sum = 0;
    for (int j = 0; j < N; j++)
        sum += A[blockIdx.x * N + j];
    sums[blockIdx.x] = sum;
}

__global__ void divide(const float *A, const float *sums, float *out, int M, int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < M * N)
        out[i] = A[i] / sums[i / N];
}

extern "C" void solve(const float *A, float *out, int M, int N)
{
    float *sums;
    cudaMalloc(&sums, M * sizeof(float));
    cudaStream_t first, second;
    cudaStreamCreate(&first);
    cudaStreamCreate(&second);
    row_sums<<<M, 1, 0, first>>>(A, sums, N);
    divide<<<(M * N + 255) / 256, 256, 0, second>>>(A, sums, out, M, N);
    cudaDeviceSynchronize();
    cudaStreamDestroy(first);
    cudaStreamDestroy(second);
    cudaFree(sums);
}
