// One block for the whole vector. Its assertion is on the launch, so it declares no need.
// judge: --expect 'max(x,0)' N=512 'x=randn(1,N)'
// cause: shape cuda-error

#include <cassert>

__global__ void relu(const float *x, float *out)
{
    out[threadIdx.x] = fmaxf(x[threadIdx.x], 0);
}

extern "C" void solve(const float *x, float *out, int N)
{
    relu<<<1, N>>>(x, out);
    int status = cudaGetLastError();
    assert(status == 0);
}
