// A bitonic sort of each row in shared memory.
// judge: --expect 'sort(A,2)' M=8 N=256 'A=randn(M,N)' --grid M --block N --shared '4*N'
// needs: powers of 2
// needs: N <= 1024

__global__ void sort_rows(const float *A, float *out, int N)
{
    extern __shared__ float s[];
    int t = threadIdx.x;
    s[t] = A[blockIdx.x * N + t];
    __syncthreads();
    for (int run = 2; run <= N; run *= 2) {
        for (int gap = run / 2; gap > 0; gap /= 2) {
            int other = t ^ gap;
            if (other > t && (s[t] > s[other]) == ((t & run) == 0)) {
                float mine = s[t];
                s[t] = s[other];
                s[other] = mine;
            }
            __syncthreads();
        }
    }
    out[blockIdx.x * N + t] = s[t];
}
