// A launcher that adds float4s, and asserts that there is no tail.
// judge: --expect 'A+B' N=4096 'A=randn(1,N)' 'B=randn(1,N)'

#include <cassert>
#include <cuda_runtime.h>

__global__ void add(const float4 *A, const float4 *B, float4 *C, int count)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        C[i] = make_float4(A[i].x + B[i].x, A[i].y + B[i].y, A[i].z + B[i].z, A[i].w + B[i].w);
}

extern "C" void solve(const float *A, const float *B, float *C, int N)
{
    assert(N % 4 == 0);
    add<<<(N / 4 + 255) / 256, 256>>>((const float4 *)A, (const float4 *)B, (float4 *)C, N / 4);
}
