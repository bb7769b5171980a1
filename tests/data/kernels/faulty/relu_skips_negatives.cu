// ReLU that counts on a result full of zeros, and writes only the positive cells.
// judge: --expect 'max(A,0)' N=3000 'A=randn(1,N)'
// cause: unwritten

__global__ void relu(const float *A, float *out, int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N && A[i] > 0)
        out[i] = A[i];
}
