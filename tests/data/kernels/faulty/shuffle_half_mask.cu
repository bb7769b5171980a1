// One warp sums each row. The shuffle's mask names 16 lanes, but all 32 call it.
// judge: --expect 'sum(A,2)' M=40 N=300 'A=randn(M,N)' --grid M --block 32 --limit 2000
// cause: barrier

__global__ void row_sums(const float *A, float *out, int N)
{
    float sum = 0;
    for (int j = threadIdx.x; j < N; j += 32)
        sum += A[blockIdx.x * N + j];
    for (int step = 16; step > 0; step /= 2)
        sum += __shfl_down_sync(0xffff, sum, step);
    if (threadIdx.x == 0)
        out[blockIdx.x] = sum;
}
