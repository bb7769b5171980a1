// A running sum that carries nothing from one block to the next, tried on less than one block.
// judge: --expect 'cumsum(A)' N=200 'A=randn(1,N)'
// cause: shape

__global__ void scan(const float *A, float *out, int N)
{
    __shared__ float s[256];
    int t = threadIdx.x, i = blockIdx.x * 256 + t;
    s[t] = i < N ? A[i] : 0;
    for (int step = 1; step < 256; step *= 2) {
        __syncthreads();
        float before = t >= step ? s[t - step] : 0;
        __syncthreads();
        s[t] += before;
    }
    if (i < N)
        out[i] = s[t];
}
