// A sum in one launch: the last block to finish adds up the parts in scratch memory, and resets the
// counter.
// judge: --expect 'sum(A)' N=9000 'A=randn(1,N)' --grid 16 --block 32
// judge: --arg parts=scratch:16 --arg finished=zeros:1

__global__ void total(const float *A, volatile float *parts, unsigned *finished, float *out, int N)
{
    float sum = 0;
    for (int i = blockIdx.x * 32 + threadIdx.x; i < N; i += gridDim.x * 32)
        sum += A[i];
    for (int step = 16; step > 0; step /= 2)
        sum += __shfl_down_sync(0xffffffff, sum, step);
    if (threadIdx.x != 0)
        return;
    parts[blockIdx.x] = sum;
    __threadfence();
    if (atomicInc(finished, gridDim.x - 1) == gridDim.x - 1) {
        __threadfence();
        sum = 0;
        for (int b = 0; b < gridDim.x; b++)
            sum += parts[b];
        *out = sum;
    }
}
