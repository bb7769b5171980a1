// A product that adds to a result which nobody has cleared.
// judge: --expect 'A*B' M=40 K=30 N=50 'A=randn(M,K)' 'B=randn(K,N)'
// cause: uninitialised unwritten

__global__ void matmul(const float *A, const float *B, float *C, int M, int N, int K)
{
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    if (row < M && col < N)
        for (int k = 0; k < K; k++)
            C[row * N + col] += A[row * K + k] * B[k * N + col];
}
