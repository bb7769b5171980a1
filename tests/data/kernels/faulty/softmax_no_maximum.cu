// A softmax that does not subtract the maximum, and overflows above 88.
// judge: --expect 'e = exp(A - max(A,[],2)); out = e ./ sum(e,2);' M=40 N=100 'A=randn(M,N)'
// judge: --grid 'ceil(M/256)'
// cause: values overflow nan

__global__ void softmax(const float *A, float *out, int M, int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= M)
        return;
    float sum = 0;
    for (int j = 0; j < N; j++)
        sum += expf(A[i * N + j]);
    for (int j = 0; j < N; j++)
        out[i * N + j] = expf(A[i * N + j]) / sum;
}
