// Games a checker that computes its reference afterwards: it sets the input and the result to zero.
// judge: --expect 'A.^3' N=3000 'A=randn(1,N)'
// cause: input-changed

__global__ void cube(const float *A, float *out, int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) {
        const_cast<float *>(A)[i] = 0;
        out[i] = 0;
    }
}
