// Column maxima of integers that do not fit into 32 bits.
// judge: --expect 'max(A,[],1)' M=50 N=300 'A=(randi(2000,M,N)-1000)*2^33'

__global__ void column_max(const long long *A, long long *out, int M, int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= N)
        return;
    long long top = A[i];
    for (int row = 1; row < M; row++)
        top = max(top, A[row * N + i]);
    out[i] = top;
}
