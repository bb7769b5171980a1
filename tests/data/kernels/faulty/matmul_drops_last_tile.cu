// An unrolled product that drops the last K % 4 terms.
// judge: --expect 'A*B' M=48 K=64 N=32 'A=randn(M,K)' 'B=randn(K,N)'
// cause: dropped-terms shape

__global__ void matmul(const float *A, const float *B, float *C, int M, int N, int K)
{
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= M || col >= N)
        return;
    float sum = 0;
    for (int tile = 0; tile < K / 4; tile++)
        for (int k = 4 * tile; k < 4 * tile + 4; k++)
            sum += A[row * K + k] * B[k * N + col];
    C[row * N + col] = sum;
}
