// Adds a bias to each row of a bfloat16 matrix.
// judge: --expect 'A + bias' M=33 N=130 'A=randn(M,N)' 'bias=randn(1,N)'

#include <cuda_bf16.h>

__global__ void add_bias(const __nv_bfloat16 *A, const __nv_bfloat16 *bias, __nv_bfloat16 *out,
                         int M, int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < M * N)
        out[i] = __float2bfloat16(__bfloat162float(A[i]) + __bfloat162float(bias[i % N]));
}
