// Half of the work goes to a second stream, which events tie to the first at both ends.
// judge: --expect 'A .* B' N=30001 'A=randn(1,N)' 'B=randn(1,N)'

#include <cuda_runtime.h>

__global__ void multiply(const float *A, const float *B, float *C, int from, int to)
{
    int i = from + blockIdx.x * blockDim.x + threadIdx.x;
    if (i < to)
        C[i] = A[i] * B[i];
}

extern "C" void solve(const float *A, const float *B, float *C, int N)
{
    cudaStream_t side;
    cudaEvent_t ready, done;
    cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking);
    cudaEventCreate(&ready);
    cudaEventCreate(&done);
    cudaEventRecord(ready, 0);
    cudaStreamWaitEvent(side, ready);
    multiply<<<N / 512 + 1, 256>>>(A, B, C, 0, N / 2);
    multiply<<<N / 512 + 1, 256, 0, side>>>(A, B, C, N / 2, N);
    cudaEventRecord(done, side);
    cudaStreamWaitEvent(0, done);
    cudaEventDestroy(ready);
    cudaEventDestroy(done);
    cudaStreamDestroy(side);
}
