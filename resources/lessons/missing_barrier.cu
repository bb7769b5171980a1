#define TILE 32 // the block is TILE by TILE

// Broken. Each thread takes from the tile what another has put there.
__global__ void transpose_tiled(const float *A, float *out, int rows,
                                int cols)
{
    __shared__ float tile[TILE][TILE + 1];
    int left = blockIdx.x * TILE;
    int top = blockIdx.y * TILE;
    int x = threadIdx.x;
    int y = threadIdx.y;

    if (left + y < cols && top + x < rows)
        tile[y][x] = A[(left + y) * rows + top + x];

    if (top + y < rows && left + x < cols)
        out[(top + y) * cols + left + x] = tile[x][y];
}
