// A multiplicative hash, whose results go beyond int32.
// judge: --expect 'mod(double(x) * 16777619, 2^32)' N=1000 'x=randi(1000,1,N)'

__global__ void hash(const unsigned *x, unsigned *out, int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N)
        out[i] = x[i] * 16777619u;
}
