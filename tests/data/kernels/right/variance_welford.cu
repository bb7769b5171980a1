// Row variances in one pass by Welford's method, which does not cancel.
// judge: --expect 'var(A,1,2)' M=64 N=200 'A=randn(M,N)'

__global__ void variance(const float *A, float *out, int M, int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= M)
        return;
    float mean = 0, squares = 0;
    for (int j = 0; j < N; j++) {
        float x = A[i * N + j], change = x - mean;
        mean += change / (j + 1);
        squares += change * (x - mean);
    }
    out[i] = squares / N;
}
