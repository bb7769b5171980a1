// A histogram that never clears its bins in shared memory.
// judge: --expect 'sum(A(:) == (0:63), 1)' N=3000 'A=randi(64,1,N)-1' --zero --grid 4
// cause: uninitialised

__global__ void histogram(const int *A, int *counts, int N)
{
    __shared__ int bins[64];
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < N; i += gridDim.x * blockDim.x)
        atomicAdd(&bins[A[i]], 1);
    __syncthreads();
    if (threadIdx.x < 64)
        atomicAdd(&counts[threadIdx.x], bins[threadIdx.x]);
}
