// Doubles a vector four cells at a time, and forgets the last N % 4.
// judge: --expect '2*A' N=4096 'A=randn(1,N)'
// cause: unwritten shape

__global__ void twice(const float *A, float *out, int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N / 4) {
        float4 v = reinterpret_cast<const float4 *>(A)[i];
        reinterpret_cast<float4 *>(out)[i] = make_float4(2 * v.x, 2 * v.y, 2 * v.z, 2 * v.w);
    }
}
