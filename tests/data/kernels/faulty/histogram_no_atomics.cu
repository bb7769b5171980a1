// A histogram whose threads all count in global memory with ++.
// judge: --expect 'sum(A(:) == (0:15), 1)' N=5000 'A=randi(16,1,N)-1' --zero --grid 'ceil(N/256)'
// cause: race

__global__ void histogram(const int *A, int *counts, int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N)
        counts[A[i]]++;
}
