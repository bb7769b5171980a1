// Blocks take their work by a ticket that is never reset, so only the first launch does anything.
// judge: --expect 'A.^2' N=5000 'A=randn(1,N)'
// cause: later-launch

__device__ unsigned next_ticket;

__global__ void square(const float *A, float *out, int N)
{
    __shared__ unsigned ticket;
    if (threadIdx.x == 0)
        ticket = atomicAdd(&next_ticket, 1);
    __syncthreads();
    size_t i = (size_t)ticket * blockDim.x + threadIdx.x;
    if (i < N)
        out[i] = A[i] * A[i];
}
