// A running sum of each row by CUB's BlockScan, with a carry from one piece to the next.
// judge: --expect 'cumsum(A,2)' M=12 N=700 'A=randn(M,N)' --grid M --block 128

#include <cub/block/block_scan.cuh>

__global__ void scan(const float *A, float *out, int N)
{
    using Scan = cub::BlockScan<float, 128>;
    __shared__ Scan::TempStorage storage;
    float carry = 0;
    for (int start = 0; start < N; start += 128) {
        int j = start + threadIdx.x;
        float v = j < N ? A[blockIdx.x * N + j] : 0, total;
        Scan(storage).InclusiveSum(v, v, total);
        if (j < N)
            out[blockIdx.x * N + j] = carry + v;
        carry += total;
        __syncthreads();
    }
}
