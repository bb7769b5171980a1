// A dot product of each row in double, whose sum was left a float.
// judge: --expect 'sum(A.*B,2)' M=64 N=300 'A=randn(M,N)' 'B=randn(M,N)'
// cause: float32

__global__ void row_dots(const double *A, const double *B, double *out, int M, int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= M)
        return;
    float sum = 0;
    for (int j = 0; j < N; j++)
        sum += A[i * N + j] * B[i * N + j];
    out[i] = sum;
}
