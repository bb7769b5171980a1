// ReLU with <= for <, which writes one cell past the end.
// judge: --expect 'max(A,0)' N=1000 'A=randn(1,N)'
// cause: out-of-bounds

__global__ void relu(const float *A, float *out, int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i <= N)
        out[i] = fmaxf(A[i], 0);
}
