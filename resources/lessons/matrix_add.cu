// Matrices lie row after row, so x, which varies fastest within a
// warp, picks the column.
__global__ void matrix_add(const float *A, const float *B, float *out,
                           int rows, int cols)
{
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < rows && col < cols) {
        int i = row * cols + col;
        out[i] = A[i] + B[i];
    }
}
