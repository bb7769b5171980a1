// Brightens a picture of bytes, saturating at 255. A right result holds every byte, so none can
// mark a cell as unwritten.
// judge: --expect 'image + 40 * (image > 100)' M=45 N=67 'image=randi(256,M,N)-1'

#include <cstdint>

__global__ void brighten(const uint8_t *image, uint8_t *out, int M, int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < M * N)
        out[i] = image[i] > 100 ? min(image[i] + 40, 255) : image[i];
}
