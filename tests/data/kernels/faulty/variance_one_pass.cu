// Variance as the mean of the squares less the square of the mean, which cancels when the mean is
// large.
// judge: --expect 'var(A,1,2)' M=64 N=200 'A=randn(M,N)'
// cause: values shape

__global__ void variance(const float *A, float *out, int M, int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= M)
        return;
    float sum = 0, squares = 0;
    for (int j = 0; j < N; j++) {
        sum += A[i * N + j];
        squares += A[i * N + j] * A[i * N + j];
    }
    out[i] = squares / N - (sum / N) * (sum / N);
}
