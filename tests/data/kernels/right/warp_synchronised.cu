// Row sums whose last warp works in shared memory with __syncwarp.
// judge: --expect 'sum(A,2)' M=48 N=700 'A=randn(M,N)' --grid M --block 64

__global__ void row_sums(const float *A, float *out, int N)
{
    __shared__ float part[64];
    int t = threadIdx.x;
    float sum = 0;
    for (int j = t; j < N; j += 64)
        sum += A[blockIdx.x * N + j];
    part[t] = sum;
    __syncthreads();
    if (t >= 32)
        return;
    for (int step = 32; step > 0; step /= 2) {
        sum += part[t + step];
        __syncwarp();
        part[t] = sum;
        __syncwarp();
    }
    if (t == 0)
        out[blockIdx.x] = sum;
}
