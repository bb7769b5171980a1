// Whether any cell is above 2. Every thread that finds one writes the same 1.
// judge: --expect 'any(A > 2)' N=5000 'A=randn(1,N)' --zero --grid 'ceil(N/256)'

__global__ void any_above(const float *A, int *found, int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N && A[i] > 2)
        *found = 1;
}
