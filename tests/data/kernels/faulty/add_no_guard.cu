// Vector addition with no test of the index. It is right for whole blocks only.
// judge: --expect 'A+B' N=1024 'A=randn(1,N)' 'B=randn(1,N)'
// cause: out-of-bounds

__global__ void add(const float *A, const float *B, float *C)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    C[i] = A[i] + B[i];
}
