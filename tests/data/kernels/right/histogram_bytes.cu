// A histogram of bytes, with atomics on bins in shared memory.
// judge: --expect 'sum(double(A(:)) == (0:255), 1)' N=4000 'A=randi(256,1,N)-1' --zero --grid 4

__global__ void histogram(const unsigned char *A, int *counts, int N)
{
    __shared__ int bins[256];
    for (int b = threadIdx.x; b < 256; b += blockDim.x)
        bins[b] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < N; i += gridDim.x * blockDim.x)
        atomicAdd(&bins[A[i]], 1);
    __syncthreads();
    for (int b = threadIdx.x; b < 256; b += blockDim.x)
        atomicAdd(&counts[b], bins[b]);
}
