// Gathers rows of a table. The indices must lie in the table.
// judge: --expect 'table(tokens+1, :)' V=50 D=24 T=80 'table=randn(V,D)' 'tokens=randi(V,T,1)-1'

__global__ void embed(const float *table, const int *tokens, float *out, int T, int D)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < T * D)
        out[i] = table[tokens[i / D] * D + i % D];
}
