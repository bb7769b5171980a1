// A product on tensor cores, with a warp for each 16×16 tile.
// judge: --expect 'single(A)*single(B)' M=64 K=96 N=48 'A=randn(M,K)' 'B=randn(K,N)'
// judge: --block 32 --grid N/16,M/16
// needs: multiples of 16

#include <cuda_fp16.h>
#include <mma.h>

using namespace nvcuda;

__global__ void matmul(const half *A, const half *B, float *C, int N, int K)
{
    wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a;
    wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> b;
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> c;
    int top = blockIdx.y * 16, left = blockIdx.x * 16;
    wmma::fill_fragment(c, 0.0f);
    for (int k = 0; k < K; k += 16) {
        wmma::load_matrix_sync(a, A + top * K + k, K);
        wmma::load_matrix_sync(b, B + k * N + left, N);
        wmma::mma_sync(c, a, b, c);
    }
    wmma::store_matrix_sync(C + top * N + left, c, N, wmma::mem_row_major);
}
