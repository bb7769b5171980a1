// Whether each row has a cell above 2. Every thread that finds one writes the same 1 to shared
// memory.
// judge: --expect 'any(A > 2, 2)' M=40 N=150 'A=randn(M,N)' --grid M --block 128

__global__ void any_above(const float *A, int *out, int N)
{
    __shared__ int found;
    if (threadIdx.x == 0)
        found = 0;
    __syncthreads();
    for (int j = threadIdx.x; j < N; j += blockDim.x)
        if (A[blockIdx.x * N + j] > 2)
            found = 1;
    __syncthreads();
    if (threadIdx.x == 0)
        out[blockIdx.x] = found;
}
