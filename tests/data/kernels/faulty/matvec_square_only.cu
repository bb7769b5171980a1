// A matrix times a vector, with the number of rows for the stride, tried on a square matrix.
// judge: --expect 'A*x' M=96 N=96 'A=randn(M,N)' 'x=randn(N,1)'
// cause: shape out-of-bounds

__global__ void matvec(const float *A, const float *x, float *y, int M, int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= M)
        return;
    float sum = 0;
    for (int j = 0; j < N; j++)
        sum += A[i * M + j] * x[j];
    y[i] = sum;
}
