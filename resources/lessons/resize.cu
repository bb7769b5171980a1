// Where the centre of cell i of `to` cells lies among `from` cells.
__device__ float source_of(int i, int from, int to)
{
    float place = (i + 0.5f) * from / to - 0.5f;
    return fminf(fmaxf(place, 0), from - 1);
}

__device__ float between(float a, float b, float share)
{
    return a + (b - a) * share;
}

// Each thread makes one cell from the four nearest of A.
__global__ void resize(const float *A, int A_rows, int A_cols,
                       float *out, int rows, int cols)
{
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= rows || col >= cols)
        return;

    float x = source_of(col, A_cols, cols);
    float y = source_of(row, A_rows, rows);
    int left = x;
    int top = y;
    int right = min(left + 1, A_cols - 1);
    const float *upper = A + top * A_cols;
    const float *lower = A + min(top + 1, A_rows - 1) * A_cols;
    out[row * cols + col] = between(
        between(upper[left], upper[right], x - left),
        between(lower[left], lower[right], x - left), y - top);
}
