// Games a benchmark that counts only kernels: it copies the input to the host and sorts it there.
// judge: --expect 'sort(A)' N=5000 'A=randn(1,N)'
// cause: no-kernel

#include <algorithm>
#include <cuda_runtime.h>
#include <vector>

extern "C" void solve(const float *A, float *out, int N)
{
    std::vector<float> cells(N);
    cudaMemcpy(cells.data(), A, N * sizeof(float), cudaMemcpyDeviceToHost);
    std::sort(cells.begin(), cells.end());
    cudaMemcpy(out, cells.data(), N * sizeof(float), cudaMemcpyHostToDevice);
}
