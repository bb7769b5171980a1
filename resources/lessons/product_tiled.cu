#define TILE 32 // the block is TILE by TILE

// A block walks along A and down B a tile at a time. Each cell that
// it fetches is used TILE times.
__global__ void product_tiled(const float *A, const float *B,
                              float *out, int rows, int cols,
                              int A_cols)
{
    __shared__ float a[TILE][TILE];
    __shared__ float b[TILE][TILE];
    int x = threadIdx.x;
    int y = threadIdx.y;
    int col = blockIdx.x * TILE + x;
    int row = blockIdx.y * TILE + y;

    float sum = 0;
    for (int start = 0; start < A_cols; start += TILE) {
        a[y][x] = row < rows && start + x < A_cols
                      ? A[row * A_cols + start + x]
                      : 0;
        b[y][x] = start + y < A_cols && col < cols
                      ? B[(start + y) * cols + col]
                      : 0;
        __syncthreads(); // the tiles are whole
        for (int k = 0; k < TILE; k++)
            sum += a[y][k] * b[k][x];
        __syncthreads(); // nobody needs them any more
    }
    if (row < rows && col < cols)
        out[row * cols + col] = sum;
}
