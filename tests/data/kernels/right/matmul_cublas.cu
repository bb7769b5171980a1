// A product by cuBLAS, with a handle that is kept between calls and no kernel of its own.
// judge: --expect 'A*B' M=60 K=80 N=100 'A=randn(M,K)' 'B=randn(K,N)'

#include <cublas_v2.h>

extern "C" void solve(const float *A, const float *B, float *C, int M, int N, int K)
{
    static cublasHandle_t handle;
    if (!handle)
        cublasCreate(&handle);
    const float one = 1, zero = 0;
    cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, N, M, K, &one, B, N, A, K, &zero, C, N);
}
