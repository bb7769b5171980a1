// A macro writes the kernel, which keeps a running maximum in scratch memory that starts as -Inf.
// judge: --function largest_float --expect 'max(A,[],2)' M=70 N=50 'A=randn(M,N)' 'most=-Inf(M,1)'
// judge: --arg most=scratch:most

#define LARGEST(T)                                                                                 \
    __global__ void largest_##T(const T *A, T *most, T *out, int M, int N)                         \
    {                                                                                              \
        int i = blockIdx.x * blockDim.x + threadIdx.x;                                             \
        for (int j = 0; i < M && j < N; j++)                                                       \
            out[i] = most[i] = max(most[i], A[i * N + j]);                                         \
    }

LARGEST(float)
LARGEST(double)
