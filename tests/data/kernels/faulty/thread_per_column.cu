// A launcher with a thread for each column. Above 1024 columns the launch fails, and nobody looks.
// judge: --expect 'A .* w' M=16 N=512 'A=randn(M,N)' 'w=randn(1,N)'
// cause: cuda-error shape

#include <cuda_runtime.h>

__global__ void weigh(const float *A, const float *w, float *out)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = A[i] * w[threadIdx.x];
}

extern "C" void solve(const float *A, const float *w, float *out, int M, int N)
{
    weigh<<<M, N>>>(A, w, out);
}
