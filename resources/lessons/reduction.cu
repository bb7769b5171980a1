// Each thread sums its share, each block halves its partial sums down
// to one, and those are added to the result, which starts as zero.
// The block's size must be a power of two.
__global__ void reduction(const float *A, float *out, int A_n)
{
    extern __shared__ float partial[];
    int t = threadIdx.x;

    float sum = 0;
    for (int i = blockIdx.x * blockDim.x + t; i < A_n;
         i += gridDim.x * blockDim.x)
        sum += A[i];
    partial[t] = sum;
    __syncthreads();

    for (int half = blockDim.x / 2; half > 0; half /= 2) {
        if (t < half)
            partial[t] += partial[t + half];
        __syncthreads();
    }
    if (t == 0)
        atomicAdd(out, partial[0]);
}
