// One thread for each cell. The grid is rounded up, so the last
// threads have none.
__global__ void vector_add(const float *A, const float *B, float *out,
                           int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = A[i] + B[i];
}
