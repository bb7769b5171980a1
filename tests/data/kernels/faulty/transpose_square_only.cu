// A transpose with the wrong stride in its result, tried on a square matrix.
// judge: --expect "A'" M=64 N=64 'A=randn(M,N)' --grid 'ceil(N/32),ceil(M/8)'
// cause: shape out-of-bounds unwritten

__global__ void transpose(const float *A, float *out, int M, int N)
{
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    if (row < M && col < N)
        out[col * N + row] = A[row * N + col];
}
