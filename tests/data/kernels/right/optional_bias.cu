// A matrix times a vector, with a bias that may be null.
// judge: --expect 'W*x' M=100 N=77 'W=randn(M,N)' 'x=randn(N,1)' --arg bias=null

__global__ void linear(const float *W, const float *x, const float *bias, float *y, int M, int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= M)
        return;
    float sum = bias ? bias[i] : 0;
    for (int j = 0; j < N; j++)
        sum += W[i * N + j] * x[j];
    y[i] = sum;
}
