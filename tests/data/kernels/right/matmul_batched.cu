// A batch of products on a 3-D grid.
// judge: --expect 'pagemtimes(A,B)' P=3 M=20 K=30 N=40 'A=randn(M,K,P)' 'B=randn(K,N,P)'
// judge: --block 16x16 --grid 'ceil(N/16),ceil(M/16),P'

__global__ void matmul(const float *A, const float *B, float *C, int M, int N, int K)
{
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= M || col >= N)
        return;
    A += blockIdx.z * M * K;
    B += blockIdx.z * K * N;
    float sum = 0;
    for (int k = 0; k < K; k++)
        sum += A[row * K + k] * B[k * N + col];
    C[(blockIdx.z * M + row) * N + col] = sum;
}
