// Sums of short rows. Threads beyond the row leave their shared cell unset, and the tree adds it.
// judge: --expect 'sum(A,2)' M=30 N=200 'A=randn(M,N)' --grid M
// needs: N <= 256
// cause: uninitialised nan

__global__ void row_sums(const float *A, float *out, int N)
{
    __shared__ float part[256];
    int t = threadIdx.x;
    if (t < N)
        part[t] = A[blockIdx.x * N + t];
    __syncthreads();
    for (int step = 128; step > 0; step /= 2) {
        if (t < step)
            part[t] += part[t + step];
        __syncthreads();
    }
    if (t == 0)
        out[blockIdx.x] = part[0];
}
