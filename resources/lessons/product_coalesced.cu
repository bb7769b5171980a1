// x picks the column, so a warp reads one cell of A and 32 neighbours
// of B.
__global__ void product_coalesced(const float *A, const float *B,
                                  float *out, int rows, int cols,
                                  int A_cols)
{
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= rows || col >= cols)
        return;

    float sum = 0;
    for (int k = 0; k < A_cols; k++)
        sum += A[row * A_cols + k] * B[k * cols + col];
    out[row * cols + col] = sum;
}
