// Reverses a vector in place. Half of the threads idle, and a middle cell is never written.
// judge: --expect 'A = fliplr(A)' N=1001 'A=randn(1,N)'

__global__ void reverse(float *A, int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N / 2) {
        float first = A[i];
        A[i] = A[N - 1 - i];
        A[N - 1 - i] = first;
    }
}
