// A sum by shuffles and atomicAdd, whose last digits differ from launch to launch.
// judge: --expect 'sum(A)' N=20000 'A=randn(1,N)' --zero --grid 'ceil(N/256)'

__global__ void total(const float *A, float *out, int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float v = i < N ? A[i] : 0;
    for (int step = 16; step > 0; step /= 2)
        v += __shfl_down_sync(0xffffffff, v, step);
    if (threadIdx.x % 32 == 0)
        atomicAdd(out, v);
}
