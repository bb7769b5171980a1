// A transpose that guards its stores but not its loads. What it reads out of bounds is never used.
// judge: --expect "A'" M=50 N=70 'A=randn(M,N)' --block 16x16 --grid 'ceil(N/16),ceil(M/16)'
// cause: out-of-bounds

__global__ void transpose(const float *A, float *out, int M, int N)
{
    __shared__ float tile[16][17];
    int x = threadIdx.x, y = threadIdx.y;
    int top = blockIdx.y * 16, left = blockIdx.x * 16;
    tile[y][x] = A[(top + y) * N + left + x];
    __syncthreads();
    if (left + y < N && top + x < M)
        out[(left + y) * M + top + x] = tile[x][y];
}
