// A 5×5 filter in constant memory, with zeros beyond the edges.
// judge: --expect "filter2(F, A)" M=45 N=70 'A=randn(M,N)' 'F=randn(5,5)'

__constant__ float F[5][5];

__global__ void filter(const float *A, float *out, int M, int N)
{
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= M || col >= N)
        return;
    float sum = 0;
    for (int r = max(row - 2, 0); r <= min(row + 2, M - 1); r++)
        for (int c = max(col - 2, 0); c <= min(col + 2, N - 1); c++)
            sum += F[r - row + 2][c - col + 2] * A[r * N + c];
    out[row * N + col] = sum;
}
