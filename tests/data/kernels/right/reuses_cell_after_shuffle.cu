// Takes each row's sum from its cells. The first warp writes the sum over a cell that it has read.
// judge: --expect 'A - sum(A,2)' M=30 N=500 'A=randn(M,N)' --grid M

__device__ float warp_reduce(float x)
{
    for (int step = 16; step > 0; step /= 2)
        x += __shfl_xor_sync(~0u, x, step);
    return x;
}

__global__ void less_the_sum(const float *A, float *out, int N)
{
    __shared__ float part[8];
    int t = threadIdx.x;
    float sum = 0;
    for (int j = t; j < N; j += 256)
        sum += A[blockIdx.x * N + j];
    sum = warp_reduce(sum);
    if (t % 32 == 0)
        part[t / 32] = sum;
    __syncthreads();
    if (t < 32) {
        sum = t < 8 ? part[t] : 0;
        sum = warp_reduce(sum);
        if (t == 0)
            part[1] = sum;
    }
    __syncthreads();
    for (int j = t; j < N; j += 256)
        out[blockIdx.x * N + j] = A[blockIdx.x * N + j] - part[1];
}
