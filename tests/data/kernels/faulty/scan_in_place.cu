// A running sum of each row that reads and writes one shared array in the same step.
// judge: --expect 'cumsum(A,2)' M=40 N=200 'A=randn(M,N)' --grid M
// needs: N <= 256
// cause: race

__global__ void scan(const float *A, float *out, int N)
{
    __shared__ float s[256];
    int t = threadIdx.x;
    s[t] = t < N ? A[blockIdx.x * N + t] : 0;
    __syncthreads();
    for (int step = 1; step < 256; step *= 2) {
        if (t >= step)
            s[t] += s[t - step];
        __syncthreads();
    }
    if (t < N)
        out[blockIdx.x * N + t] = s[t];
}
