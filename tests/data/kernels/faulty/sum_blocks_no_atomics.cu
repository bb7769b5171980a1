// A sum whose blocks add their parts to the result with a plain +=.
// judge: --expect 'sum(A)' N=20000 'A=rand(1,N)' --zero --grid 'ceil(N/32)' --block 32
// cause: race

__global__ void total(const float *A, float *out, int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float v = i < N ? A[i] : 0;
    for (int step = 16; step > 0; step /= 2)
        v += __shfl_down_sync(0xffffffff, v, step);
    if (threadIdx.x == 0)
        *out += v;
}
