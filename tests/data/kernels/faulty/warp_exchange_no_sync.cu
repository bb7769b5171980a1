// Swaps neighbouring columns through shared memory. Both lie in one warp, so the missing __syncwarp
// hardly ever shows.
// judge: --expect 'A(:, [2 1 4 3])' M=300 'A=randn(M,4)'
// cause: race

__global__ void swap_pairs(const float *A, float *out, int n)
{
    __shared__ float cells[256];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    cells[threadIdx.x] = i < n ? A[i] : 0;
    if (i < n)
        out[i] = cells[threadIdx.x ^ 1];
}
