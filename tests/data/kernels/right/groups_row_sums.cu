// Row sums by a tile of cooperative groups.
// judge: --expect 'sum(A,2)' M=50 N=333 'A=randn(M,N)' --grid 'ceil(M/8)'

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

namespace cg = cooperative_groups;

__global__ void row_sums(const float *A, float *out, int M, int N)
{
    auto warp = cg::tiled_partition<32>(cg::this_thread_block());
    int row = blockIdx.x * warp.meta_group_size() + warp.meta_group_rank();
    if (row >= M)
        return;
    float sum = 0;
    for (int j = warp.thread_rank(); j < N; j += 32)
        sum += A[row * N + j];
    sum = cg::reduce(warp, sum, cg::plus<float>());
    if (warp.thread_rank() == 0)
        out[row] = sum;
}
