// Squares a vector into scratch memory and reads it backwards, as if __syncthreads held back the
// whole grid.
// judge: --expect 'fliplr(A.^2)' N=300000 'A=randn(1,N)' --arg squares=scratch:N
// cause: race uninitialised

__global__ void reversed_squares(const float *A, float *squares, float *out, int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N)
        squares[i] = A[i] * A[i];
    __syncthreads();
    if (i < N)
        out[i] = squares[N - 1 - i];
}
