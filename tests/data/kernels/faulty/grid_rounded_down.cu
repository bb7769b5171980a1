// A launcher that rounds its grid down, tried on whole blocks.
// judge: --expect '1 ./ (1 + exp(-input))' N=2048 'input=randn(1,N)'
// cause: unwritten shape cuda-error

#include <cuda_runtime.h>

__global__ void sigmoid(const float *input, float *output, int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N)
        output[i] = 1 / (1 + expf(-input[i]));
}

extern "C" void solve(const float *input, float *output, int N)
{
    sigmoid<<<N / 256, 256>>>(input, output, N);
    cudaDeviceSynchronize();
}
