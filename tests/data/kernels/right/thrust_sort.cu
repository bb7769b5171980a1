// Sorts in place with Thrust.
// judge: --expect 'data = sort(data)' N=6000 'data=randn(1,N)'

#include <thrust/execution_policy.h>
#include <thrust/sort.h>

extern "C" void solve(float *data, int N)
{
    thrust::sort(thrust::device, data, data + N);
}
