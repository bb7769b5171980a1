// Counts the cells of a sorted vector that lie below each query. It is right for sorted inputs
// only.
// judge: --expect 'sum(sorted(:) < queries, 1)' M=300 N=500 'sorted=sort(randn(1,M))'
// judge: 'queries=randn(1,N)'

__global__ void lower_bound(const float *sorted, const float *queries, int *out, int M, int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= N)
        return;
    int low = 0, high = M;
    while (low < high) {
        int middle = (low + high) / 2;
        if (sorted[middle] < queries[i])
            low = middle + 1;
        else
            high = middle;
    }
    out[i] = low;
}
