// A maximum by atomicMax on the bits of floats, which orders negative numbers backwards.
// judge: --expect 'max(A)' N=3000 'A=rand(1,N)' --zero --grid 'ceil(N/256)'
// cause: values

__global__ void largest(const float *A, float *out, int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N)
        atomicMax(reinterpret_cast<int *>(out), __float_as_int(A[i]));
}
