// Squares a vector into scratch memory, and reads it backwards after a barrier for the whole grid.
// judge: --expect 'fliplr(A.^2)' N=10000 'A=randn(1,N)'

#include <cooperative_groups.h>
#include <cuda_runtime.h>

__global__ void reversed_squares(const float *A, float *squares, float *out, int N)
{
    auto grid = cooperative_groups::this_grid();
    for (int i = grid.thread_rank(); i < N; i += grid.size())
        squares[i] = A[i] * A[i];
    grid.sync();
    for (int i = grid.thread_rank(); i < N; i += grid.size())
        out[i] = squares[N - 1 - i];
}

extern "C" void solve(const float *A, float *out, int N)
{
    float *squares;
    cudaMalloc(&squares, N * sizeof(float));
    void *arguments[] = {&A, &squares, &out, &N};
    cudaLaunchCooperativeKernel((void *)reversed_squares, 4, 128, arguments);
    cudaFree(squares);
}
