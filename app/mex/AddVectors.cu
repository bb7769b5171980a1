// C = AddVectors(A, B) adds two real vectors, both single or both double, on the GPU. C has the
// shape of A. To build it: nvmex('AddVectors.cu')
#include <cuda_runtime.h>
#include <mex.h>

namespace
{

constexpr size_t BLOCK_THREADS = 256;
constexpr size_t MOST_BLOCKS = 65536;

// Each thread strides through the vectors, so one grid serves any length. The index is a size_t,
// since an int would overflow at 2^31.
template <typename T>
__global__ void add(T *sum, const T *addend, size_t length)
{
    const size_t stride = size_t{gridDim.x} * blockDim.x;
    for (size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < length; i += stride)
        sum[i] += addend[i];
}

// Returns its error instead of raising it: mexErrMsgIdAndTxt never comes back to free GPU memory.
template <typename T>
cudaError_t add_on_gpu(const void *a, const void *b, void *c, size_t length)
{
    const size_t bytes = length * sizeof(T);
    T *both = nullptr;
    cudaError_t status = cudaMalloc(&both, 2 * bytes);
    if (status == cudaSuccess)
        status = cudaMemcpy(both, a, bytes, cudaMemcpyHostToDevice);
    if (status == cudaSuccess)
        status = cudaMemcpy(both + length, b, bytes, cudaMemcpyHostToDevice);
    if (status == cudaSuccess) {
        const size_t needed = (length + BLOCK_THREADS - 1) / BLOCK_THREADS;
        const size_t blocks = needed < MOST_BLOCKS ? needed : MOST_BLOCKS;
        add<<<blocks, BLOCK_THREADS>>>(both, both + length, length);
        status = cudaPeekAtLastError();
    }
    if (status == cudaSuccess)
        status = cudaMemcpy(c, both, bytes, cudaMemcpyDeviceToHost);
    cudaFree(both);
    cudaGetLastError(); // or the next call would take this one's error for its own
    return status;
}

void check_vector(const mxArray *array, const char *name)
{
    if (!(mxIsSingle(array) || mxIsDouble(array)) || mxIsComplex(array) || mxIsSparse(array))
        mexErrMsgIdAndTxt("AddVectors:type", "%s must be real, full, and single or double.", name);
    if (mxGetNumberOfDimensions(array) > 2 || (mxGetM(array) > 1 && mxGetN(array) > 1))
        mexErrMsgIdAndTxt("AddVectors:size", "%s must be a row or a column.", name);
}

void check_gpu()
{
    int count = 0;
    int driver = 0;
    const cudaError_t status = cudaGetDeviceCount(&count);
    cudaDriverGetVersion(&driver); // CUDA calls a missing driver an old one
    if (status != cudaSuccess)
        mexErrMsgIdAndTxt("AddVectors:noGpu", "There is no usable GPU: %s.",
                          driver == 0 ? "no NVIDIA driver is installed"
                                      : cudaGetErrorString(status));
}

} // namespace

void mexFunction(int nlhs, mxArray *plhs[], int nrhs, const mxArray *prhs[])
{
    if (nrhs != 2 || nlhs > 1)
        mexErrMsgIdAndTxt("AddVectors:count", "Call it as C = AddVectors(A, B).");
    const mxArray *a = prhs[0];
    const mxArray *b = prhs[1];
    check_vector(a, "A");
    check_vector(b, "B");
    if (mxGetClassID(a) != mxGetClassID(b))
        mexErrMsgIdAndTxt("AddVectors:type", "A and B must be both single or both double.");
    const size_t length = mxGetNumberOfElements(a);
    if (mxGetNumberOfElements(b) != length)
        mexErrMsgIdAndTxt("AddVectors:size", "A has %zu elements, but B has %zu.", length,
                          mxGetNumberOfElements(b));

    plhs[0] = mxCreateNumericMatrix(mxGetM(a), mxGetN(a), mxGetClassID(a), mxREAL);
    if (length == 0) // a grid of no blocks is an error
        return;
    check_gpu();
    const auto add_arrays = mxIsSingle(a) ? add_on_gpu<float> : add_on_gpu<double>;
    const cudaError_t status = add_arrays(mxGetData(a), mxGetData(b), mxGetData(plhs[0]), length);
    if (status != cudaSuccess)
        mexErrMsgIdAndTxt("AddVectors:cuda", "The GPU failed: %s.", cudaGetErrorString(status));
}
