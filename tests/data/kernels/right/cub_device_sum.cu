// A sum by CUB's DeviceReduce, with scratch memory from the stream's pool.
// judge: --expect 'sum(input)' N=30000 'input=randn(1,N)'

#include <cub/device/device_reduce.cuh>

extern "C" void solve(const float *input, float *output, int N)
{
    void *scratch = nullptr;
    size_t bytes = 0;
    cub::DeviceReduce::Sum(scratch, bytes, input, output, N);
    cudaMallocAsync(&scratch, bytes, 0);
    cub::DeviceReduce::Sum(scratch, bytes, input, output, N);
    cudaFreeAsync(scratch, 0);
}
