// A softmax that reuses its shared array for the sum before every thread has read the maximum from
// it.
// judge: --expect 'e = exp(A - max(A,[],2)); out = e ./ sum(e,2);' M=32 N=500 'A=randn(M,N)'
// judge: --grid M
// cause: race

__global__ void softmax(const float *A, float *out, int N)
{
    __shared__ float s[256];
    const float *x = A + blockIdx.x * N;
    int t = threadIdx.x;
    float top = x[0];
    for (int j = t; j < N; j += 256)
        top = fmaxf(top, x[j]);
    s[t] = top;
    __syncthreads();
    for (int step = 128; step > 0; step /= 2) {
        if (t < step)
            s[t] = fmaxf(s[t], s[t + step]);
        __syncthreads();
    }
    top = s[0];
    float sum = 0;
    for (int j = t; j < N; j += 256)
        sum += expf(x[j] - top);
    s[t] = sum;
    __syncthreads();
    for (int step = 128; step > 0; step /= 2) {
        if (t < step)
            s[t] += s[t + step];
        __syncthreads();
    }
    for (int j = t; j < N; j += 256)
        out[blockIdx.x * N + j] = expf(x[j] - top) / s[0];
}
