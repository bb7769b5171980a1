// Row sums with the barrier inside the branch, where only some threads reach it.
// judge: --expect 'sum(A,2)' M=24 N=600 'A=randn(M,N)' --grid M --limit 2000
// cause: barrier race

__global__ void row_sums(const float *A, float *out, int N)
{
    __shared__ float part[256];
    int t = threadIdx.x;
    float sum = 0;
    for (int j = t; j < N; j += 256)
        sum += A[blockIdx.x * N + j];
    part[t] = sum;
    for (int step = 128; step > 0; step /= 2) {
        if (t < step) {
            __syncthreads();
            part[t] += part[t + step];
        }
    }
    if (t == 0)
        out[blockIdx.x] = part[0];
}
