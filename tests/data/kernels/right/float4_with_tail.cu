// Leaky ReLU four cells at a time, with a tail.
// judge: --expect 'max(A, 0.125*A)' N=4099 'A=randn(1,N)' --grid 'ceil(N/1024)'

__device__ float leak(float x)
{
    return x > 0 ? x : 0.125f * x;
}

__global__ void leaky_relu(const float *__restrict__ A, float *__restrict__ out, int N)
{
    int i = 4 * (blockIdx.x * blockDim.x + threadIdx.x);
    if (i + 3 < N) {
        float4 v = *reinterpret_cast<const float4 *>(A + i);
        *reinterpret_cast<float4 *>(out + i) =
            make_float4(leak(v.x), leak(v.y), leak(v.z), leak(v.w));
    } else {
        for (; i < N; i++)
            out[i] = leak(A[i]);
    }
}
