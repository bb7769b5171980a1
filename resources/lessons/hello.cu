#include <stdio.h>

// Every thread runs the same function. Only its index tells it from
// the others.
__global__ void hello(int *out)
{
    int i = threadIdx.x;
    printf("Hello from thread %d of %d\n", i, blockDim.x);
    out[i] = i;
}
