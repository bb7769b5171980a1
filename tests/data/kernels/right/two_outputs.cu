// The smallest and the largest cell of each row.
// judge: --expect 'low = min(A,[],2); high = max(A,[],2);' M=70 N=90 'A=randn(M,N)'

__global__ void row_range(const float *A, float *low, float *high, int M, int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= M)
        return;
    float least = A[i * N], most = least;
    for (int j = 1; j < N; j++) {
        least = fminf(least, A[i * N + j]);
        most = fmaxf(most, A[i * N + j]);
    }
    low[i] = least;
    high[i] = most;
}
