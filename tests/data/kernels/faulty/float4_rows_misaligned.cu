// Row sums with float4 loads and a tail. Rows start on a 16-byte boundary only if N is a multiple
// of 4.
// judge: --expect 'sum(A,2)' M=64 N=128 'A=randn(M,N)'
// cause: misaligned

__global__ void row_sums(const float *A, float *out, int M, int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= M)
        return;
    const float *row = A + i * N;
    float sum = 0;
    for (int j = 0; j < N / 4; j++) {
        float4 v = reinterpret_cast<const float4 *>(row)[j];
        sum += v.x + v.y + v.z + v.w;
    }
    for (int j = N / 4 * 4; j < N; j++)
        sum += row[j];
    out[i] = sum;
}
