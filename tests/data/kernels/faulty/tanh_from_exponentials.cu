// tanh as a quotient of exponentials, which is Inf / Inf above 44.
// judge: --expect 'tanh(A)' N=2000 'A=1+rand(1,N)'
// cause: values overflow nan

__global__ void activate(const float *A, float *out, int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) {
        float e = expf(2 * A[i]);
        out[i] = (e - 1) / (e + 1);
    }
}
