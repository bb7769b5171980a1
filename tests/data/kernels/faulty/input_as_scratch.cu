// Row sums that are right, but use their input as scratch memory.
// judge: --expect 'sum(A,2)' M=100 N=60 'A=randn(M,N)'
// cause: input-changed

__global__ void row_sums(float *A, float *out, int M, int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= M)
        return;
    for (int j = 1; j < N; j++)
        A[i * N] += A[i * N + j];
    out[i] = A[i * N];
}
