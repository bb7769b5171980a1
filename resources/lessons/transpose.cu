// rows and cols are the result's. A warp writes neighbouring cells,
// but reads down a column of A.
__global__ void transpose(const float *A, float *out, int rows,
                          int cols)
{
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < rows && col < cols)
        out[row * cols + col] = A[col * rows + row];
}
