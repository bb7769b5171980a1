// One thread for each cell. x picks the row, so a warp's 32 reads of
// A are a whole row apart.
__global__ void product_naive(const float *A, const float *B,
                              float *out, int rows, int cols,
                              int A_cols)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    int col = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= rows || col >= cols)
        return;

    float sum = 0;
    for (int k = 0; k < A_cols; k++)
        sum += A[row * A_cols + k] * B[k * cols + col];
    out[row * cols + col] = sum;
}
