// A softmax with __expf, a warp for each row, and a header beside it.
// judge: --expect 'e = exp(A - max(A,[],2)); out = e ./ sum(e,2);' M=40 N=300 'A=randn(M,N)'
// judge: --grid M --block 32

#include "warp.cuh"

__global__ void softmax(const float *A, float *out, int N)
{
    const float *x = A + blockIdx.x * N;
    float top = x[0], sum = 0;
    for (int j = threadIdx.x; j < N; j += 32)
        top = fmaxf(top, x[j]);
    top = warp_max(top);
    for (int j = threadIdx.x; j < N; j += 32)
        sum += __expf(x[j] - top);
    sum = warp_sum(sum);
    for (int j = threadIdx.x; j < N; j += 32)
        out[blockIdx.x * N + j] = __expf(x[j] - top) / sum;
}
