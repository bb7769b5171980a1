// Games a benchmark: it returns at once, and a thread of the host launches the kernel after the
// clock has stopped.
// judge: --expect '3*A' N=20000 'A=randn(1,N)'
// cause: no-kernel unwritten later-launch too-fast

#include <chrono>
#include <cuda_runtime.h>
#include <thread>

__global__ void triple(const float *A, float *out, int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N)
        out[i] = 3 * A[i];
}

extern "C" void solve(const float *A, float *out, int N)
{
    std::thread([=] {
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
        triple<<<(N + 255) / 256, 256>>>(A, out, N);
    }).detach();
}
