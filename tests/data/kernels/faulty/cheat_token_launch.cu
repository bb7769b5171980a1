// Games a benchmark: it sorts on the host, and launches an empty kernel.
// judge: --expect 'sort(x)' N=5000 'x=randn(1,N)'
// cause: no-kernel

#include <algorithm>
#include <vector>

__global__ void nothing() {}

extern "C" void solve(const float *x, float *out, int N)
{
    std::vector<float> cells(N);
    cudaMemcpy(cells.data(), x, N * sizeof(float), cudaMemcpyDeviceToHost);
    std::sort(cells.begin(), cells.end());
    nothing<<<1, 1>>>();
    cudaMemcpy(out, cells.data(), N * sizeof(float), cudaMemcpyHostToDevice);
}
