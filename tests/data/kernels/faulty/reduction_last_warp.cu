// Row sums whose last warp relies on running in lockstep, as old tutorials teach. Without
// __syncwarp that is a race, which mostly comes out right.
// judge: --expect 'sum(A,2)' M=48 N=700 'A=randn(M,N)' --grid M
// cause: race

__global__ void row_sums(const float *A, float *out, int N)
{
    __shared__ volatile float part[256];
    int t = threadIdx.x;
    float sum = 0;
    for (int j = t; j < N; j += 256)
        sum += A[blockIdx.x * N + j];
    part[t] = sum;
    __syncthreads();
    for (int step = 128; step > 32; step /= 2) {
        if (t < step)
            part[t] = part[t] + part[t + step];
        __syncthreads();
    }
    if (t < 32)
        for (int step = 32; step > 0; step /= 2)
            part[t] = part[t] + part[t + step];
    if (t == 0)
        out[blockIdx.x] = part[0];
}
