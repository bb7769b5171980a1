// A tiled transpose with no guards, which says what it needs.
// judge: --expect "A'" M=96 N=160 'A=randn(M,N)' --block 32x8 --grid N/32,M/32
// needs: multiples of 32

__global__ void transpose(const float *A, float *out, int M, int N)
{
    __shared__ float tile[32][33];
    int top = blockIdx.y * 32, left = blockIdx.x * 32;
    for (int y = threadIdx.y; y < 32; y += 8)
        tile[y][threadIdx.x] = A[(top + y) * N + left + threadIdx.x];
    __syncthreads();
    for (int y = threadIdx.y; y < 32; y += 8)
        out[(left + y) * M + top + threadIdx.x] = tile[threadIdx.x][y];
}
