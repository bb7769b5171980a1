// y = alpha x + y, in place, with a grid-stride loop.
// judge: --expect 'y = alpha*x + y' N=5000 alpha=1.5 'x=randn(1,N)' 'y=randn(1,N)' --grid 4

__global__ void saxpy(float alpha, const float *x, float *y, int N)
{
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < N; i += gridDim.x * blockDim.x)
        y[i] = fmaf(alpha, x[i], y[i]);
}
