// The logarithm of the sum of exponentials in one pass, rescaling whenever the maximum grows.
// judge: --expect 'm = max(A,[],2); out = m + log(sum(exp(A - m),2));' M=80 N=120 'A=randn(M,N)'

__global__ void log_sum_exp(const float *A, float *out, int M, int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= M)
        return;
    float top = A[i * N], sum = 1;
    for (int j = 1; j < N; j++) {
        float x = A[i * N + j], higher = fmaxf(top, x);
        sum = sum * expf(top - higher) + expf(x - higher);
        top = higher;
    }
    out[i] = top + logf(sum);
}
