#define TILE 32
#define ROWS_AT_ONCE 8 // the block is TILE by ROWS_AT_ONCE

// A block reads a tile along A's rows, turns it in shared memory, and
// writes it along the result's.
__global__ void transpose_tiled(const float *A, float *out, int rows,
                                int cols)
{
    // The extra column spreads a column over all 32 banks.
    __shared__ float tile[TILE][TILE + 1];
    int left = blockIdx.x * TILE;
    int top = blockIdx.y * TILE;
    int x = threadIdx.x;

    for (int y = threadIdx.y; y < TILE; y += ROWS_AT_ONCE)
        if (left + y < cols && top + x < rows)
            tile[y][x] = A[(left + y) * rows + top + x];
    __syncthreads();

    for (int y = threadIdx.y; y < TILE; y += ROWS_AT_ONCE)
        if (top + y < rows && left + x < cols)
            out[(top + y) * cols + left + x] = tile[x][y];
}
