// The larger of each cell and the next. The last thread reads past the end, and fmaxf hides a NaN
// there.
// judge: --expect 'max(A, A(min(2:N+1, N)))' N=1000 'A=randn(1,N)'
// cause: out-of-bounds

__global__ void pair_max(const float *A, float *out, int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N)
        out[i] = fmaxf(A[i], A[i + 1]);
}
