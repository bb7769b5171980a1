// A product of half matrices that also adds in half.
// judge: --expect 'A*B' M=32 K=2048 N=32 'A=rand(M,K)' 'B=rand(K,N)'
// cause: half-accumulator

#include <cuda_fp16.h>

__global__ void matmul(const half *A, const half *B, half *C, int M, int N, int K)
{
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= M || col >= N)
        return;
    half sum = __float2half(0);
    for (int k = 0; k < K; k++)
        sum = __hfma(A[row * K + k], B[k * N + col], sum);
    C[row * N + col] = sum;
}
