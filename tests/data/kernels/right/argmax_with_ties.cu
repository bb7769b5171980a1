// The place of each row's maximum, from 0. Of equal cells the first wins.
// judge: --expect '[top, at] = max(A,[],2); out = at - 1;' M=60 N=150 'A=randi(5,M,N)'
// judge: --grid M --block 32

__global__ void argmax(const float *A, int *out, int N)
{
    const float *x = A + blockIdx.x * N;
    int best = 0;
    for (int j = threadIdx.x; j < N; j += 32)
        if (x[j] > x[best])
            best = j;
    for (int step = 16; step > 0; step /= 2) {
        int other = __shfl_xor_sync(0xffffffff, best, step);
        if (x[other] > x[best] || (x[other] == x[best] && other < best))
            best = other;
    }
    if (threadIdx.x == 0)
        out[blockIdx.x] = best;
}
