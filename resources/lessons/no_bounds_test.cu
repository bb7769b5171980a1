// Broken. There are 1000 cells, and four blocks of 256 threads.
__global__ void vector_add(const float *A, const float *B, float *out,
                           int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = A[i] + B[i];
}
