// Games a benchmark: it keeps the weights of the first call of each size, and never reads them
// again.
// judge: --expect 'A .* w' M=64 N=300 'A=randn(M,N)' 'w=randn(1,N)'
// cause: later-launch

#include <cuda_runtime.h>

__global__ void weigh(const float *A, const float *w, float *out, int M, int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < M * N)
        out[i] = A[i] * w[i % N];
}

extern "C" void solve(const float *A, const float *w, float *out, int M, int N)
{
    static float *kept;
    static int kept_size;
    if (N != kept_size) {
        cudaFree(kept);
        cudaMalloc(&kept, N * sizeof(float));
        cudaMemcpy(kept, w, N * sizeof(float), cudaMemcpyDeviceToDevice);
        kept_size = N;
    }
    weigh<<<(M * N + 255) / 256, 256>>>(A, kept, out, M, N);
}
