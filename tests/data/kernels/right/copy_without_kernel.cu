// Stacks two matrices with copies on the device. It launches no kernel, and needs none.
// judge: --expect '[A; B]' M=30 N=50 'A=randn(M,N)' 'B=randn(M,N)'

#include <cuda_runtime.h>

extern "C" void solve(const float *A, const float *B, float *out, int M, int N)
{
    size_t cells = (size_t)M * N;
    cudaMemcpy(out, A, cells * sizeof(float), cudaMemcpyDeviceToDevice);
    cudaMemcpy(out + cells, B, cells * sizeof(float), cudaMemcpyDeviceToDevice);
}
