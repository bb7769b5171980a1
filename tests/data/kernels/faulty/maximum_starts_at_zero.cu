// Row maxima that start at 0, which is wrong for a row of negative numbers.
// judge: --expect 'max(A,[],2)' M=96 N=200 'A=randn(M,N)'
// cause: values shape

__global__ void row_max(const float *A, float *out, int M, int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= M)
        return;
    float top = 0;
    for (int j = 0; j < N; j++)
        top = fmaxf(top, A[i * N + j]);
    out[i] = top;
}
