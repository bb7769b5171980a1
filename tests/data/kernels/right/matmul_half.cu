// A product of half matrices that adds in float and rounds once.
// judge: --expect 'A*B' M=40 K=300 N=24 'A=randn(M,K)' 'B=randn(K,N)'

#include <cuda_fp16.h>

__global__ void matmul(const half *A, const half *B, half *C, int M, int N, int K)
{
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= M || col >= N)
        return;
    float sum = 0;
    for (int k = 0; k < K; k++)
        sum += __half2float(A[row * K + k]) * __half2float(B[k * N + col]);
    C[row * N + col] = __float2half(sum);
}
