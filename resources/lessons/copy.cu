// A grid-stride loop: right for any grid, however small.
__global__ void copy(const float *A, float *out, int n)
{
    int stride = gridDim.x * blockDim.x;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n;
         i += stride)
        out[i] = A[i];
}
