#define SIDE 16            // the block is SIDE by SIDE
#define EACH 8             // a thread makes EACH by EACH cells
#define TILE (SIDE * EACH) // and a block TILE by TILE

// A thread keeps 64 sums in registers, so 16 reads of shared memory
// feed 64 multiply-adds.
__global__ void product_register(const float *A, const float *B,
                                 float *out, int rows, int cols,
                                 int A_cols)
{
    __shared__ float a[TILE][SIDE];
    __shared__ float b[SIDE][TILE];
    int x = threadIdx.x;
    int y = threadIdx.y;
    int left = blockIdx.x * TILE + x;
    int top = blockIdx.y * TILE + y;

    float sums[EACH][EACH] = {};
    for (int start = 0; start < A_cols; start += SIDE) {
        for (int i = 0; i < TILE; i += SIDE) {
            bool in_a = top + i < rows && start + x < A_cols;
            bool in_b = start + y < A_cols && left + i < cols;
            a[y + i][x] =
                in_a ? A[(top + i) * A_cols + start + x] : 0;
            b[y][x + i] = in_b ? B[(start + y) * cols + left + i] : 0;
        }
        __syncthreads();
        for (int k = 0; k < SIDE; k++)
            for (int i = 0; i < EACH; i++)
                for (int j = 0; j < EACH; j++)
                    sums[i][j] +=
                        a[y + i * SIDE][k] * b[k][x + j * SIDE];
        __syncthreads();
    }
    for (int i = 0; i < EACH; i++)
        for (int j = 0; j < EACH; j++)
            if (top + i * SIDE < rows && left + j * SIDE < cols)
                out[(top + i * SIDE) * cols + left + j * SIDE] =
                    sums[i][j];
}
