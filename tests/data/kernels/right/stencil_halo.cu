// A three-point stencil through a shared tile with a halo.
// judge: --expect "conv(A, [1 -2 1], 'same')" N=1500 'A=randn(1,N)'

__global__ void stencil(const float *A, float *out, int N)
{
    __shared__ float tile[258];
    int t = threadIdx.x, start = blockIdx.x * 256;
    for (int k = t; k < 258; k += 256) {
        int j = start + k - 1;
        tile[k] = j >= 0 && j < N ? A[j] : 0;
    }
    __syncthreads();
    if (start + t < N)
        out[start + t] = tile[t] - 2 * tile[t + 1] + tile[t + 2];
}
