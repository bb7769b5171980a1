// Differences of neighbours. The first thread reads A[-1] and multiplies it by zero.
// judge: --expect 'diff([0 A])' N=900 'A=randn(1,N)'
// cause: out-of-bounds

__global__ void differences(const float *A, float *out, int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N)
        out[i] = A[i] - (i > 0) * A[i - 1];
}
