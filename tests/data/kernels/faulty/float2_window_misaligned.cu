// Sums of neighbours, loaded as a float2 from every cell, the odd ones too.
// judge: --expect 'A(1:end-1) + A(2:end)' N=1001 'A=randn(1,N)'
// cause: misaligned

__global__ void pair_sums(const float *A, float *out, int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N - 1) {
        float2 v = *reinterpret_cast<const float2 *>(A + i);
        out[i] = v.x + v.y;
    }
}
