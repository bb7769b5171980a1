// Layer normalisation in float, with the variance from a second pass.
// judge: --expect '(X - mean(X,2)) ./ sqrt(var(X,1,2) + 1e-5) .* gamma + beta' M=24 N=200
// judge: 'X=randn(M,N)' 'gamma=randn(1,N)' 'beta=randn(1,N)' --grid M --block 32

#include "warp.cuh"

__global__ void layer_norm(const float *X, const float *gamma, const float *beta, float *Y, int N)
{
    const float *x = X + blockIdx.x * N;
    float sum = 0, squares = 0;
    for (int j = threadIdx.x; j < N; j += 32)
        sum += x[j];
    float mean = warp_sum(sum) / N;
    for (int j = threadIdx.x; j < N; j += 32)
        squares += (x[j] - mean) * (x[j] - mean);
    float scale = rsqrtf(warp_sum(squares) / N + 1e-5f);
    for (int j = threadIdx.x; j < N; j += 32)
        Y[blockIdx.x * N + j] = (x[j] - mean) * scale * gamma[j] + beta[j];
}
