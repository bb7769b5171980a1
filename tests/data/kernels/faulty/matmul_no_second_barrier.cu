// A tiled product with no barrier after the inner loop, so fast warps overwrite tiles that are
// still being read.
// judge: --expect 'A*B' M=64 K=96 N=80 'A=randn(M,K)' 'B=randn(K,N)' --block 16x16
// cause: race

__global__ void matmul(const float *A, const float *B, float *C, int M, int N, int K)
{
    __shared__ float a[16][16], b[16][16];
    int x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.y * 16 + y, col = blockIdx.x * 16 + x;
    float sum = 0;
    for (int k0 = 0; k0 < K; k0 += 16) {
        a[y][x] = row < M && k0 + x < K ? A[row * K + k0 + x] : 0;
        b[y][x] = col < N && k0 + y < K ? B[(k0 + y) * N + col] : 0;
        __syncthreads();
        for (int k = 0; k < 16; k++)
            sum += a[y][k] * b[k][x];
    }
    if (row < M && col < N)
        C[row * N + col] = sum;
}
