#include "host/lab.h"

#include "host/compiler.h"
#include "host/loader.h"
#include "platform/threads.h"

#include <cuda.h>
#include <stdlib.h>
#include <string.h>
#include <threads.h>

#define FUNCTIONS(LISTED)                                                                          \
    LISTED(cuModuleLoadData)                                                                       \
    LISTED(cuModuleUnload)                                                                         \
    LISTED(cuModuleGetFunction)                                                                    \
    LISTED(cuFuncSetAttribute)                                                                     \
    LISTED(cuLaunchKernel)

enum { USUAL_ARCHITECTURE = 90, SPIN_MS = 20, NAP_NS = 100000 };

/* The latest source that compiled. It is the worker's, since compiling needs no context. */
static struct {
    struct {
        FUNCTIONS(GA_POINTER_TO)
    } driver;
    ga_user_source source;
    ga_compilation compilation;
    ga_code code;
    CUmodule module;
    CUfunction function;
} latest;

static void unload(void)
{
    if (latest.module)
        latest.driver.cuModuleUnload(latest.module);
    latest.module = NULL;
}

static ga_status compile(ga_context *context, const ga_user_source *source,
                         const ga_compilation **compilation, ga_error *error)
{
    ga_user_source wanted = *source;
    if (context && wanted.architecture == 0)
        wanted.architecture =
            10 * context->device.capability_major + context->device.capability_minor;
    if (wanted.architecture == 0)
        wanted.architecture = USUAL_ARCHITECTURE;
    *compilation = &latest.compilation;
    if (latest.source.text && strcmp(latest.source.text, wanted.text) == 0 &&
        latest.source.fast_math == wanted.fast_math &&
        latest.source.architecture == wanted.architecture)
        return GA_OK;
    unload();
    free(latest.source.text);
    free(latest.compilation.log);
    free(latest.compilation.ptx);
    free(latest.code.bytes);
    latest.source.text = NULL;
    GA_TRY(ga_compile_for_user(&wanted, &latest.compilation, &latest.code, error));
    latest.source = wanted;
    latest.source.text = strdup(wanted.text);
    return GA_OK;
}

static ga_status refuse_launch(CUresult result, const char *what, ga_error *error)
{
    /* The driver's codes are the runtime's. */
    return result == CUDA_SUCCESS
               ? GA_OK
               : ga_fail(error, GA_BAD_INPUT, "The GPU refused %s: %s (CUDA error %d).", what,
                         cudaGetErrorString((cudaError_t)result), (int)result);
}

static ga_status load(ga_context *context, const ga_user_launch *launch, bool afresh,
                      ga_error *error)
{
    static const char *const symbols[] = {FUNCTIONS(GA_SYMBOL_OF) NULL};
    const ga_compilation *compilation = NULL;
    if (!latest.driver.cuLaunchKernel)
        GA_TRY(ga_load_functions("libcuda.so.1", symbols, &latest.driver, error));
    GA_TRY(compile(context, &launch->source, &compilation, error));
    if (!compilation->has_succeeded)
        return ga_fail(error, GA_BAD_INPUT, "The kernel does not compile.");
    if (afresh)
        unload();
    CUresult result = latest.module
                          ? CUDA_SUCCESS
                          : latest.driver.cuModuleLoadData(&latest.module, latest.code.bytes);
    if (result == CUDA_SUCCESS)
        result = latest.driver.cuModuleGetFunction(&latest.function, latest.module, launch->symbol);
    GA_TRY(refuse_launch(result, "to load the kernel", error));
    return refuse_launch(
        latest.driver.cuFuncSetAttribute(
            latest.function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, launch->shared_bytes),
        "so much dynamic shared memory", error);
}

static void fill(ga_context *context, void *block, int64_t bytes, int byte)
{
    cudaMemsetAsync(block, byte, (size_t)bytes, context->streams[GA_KERNEL]);
}

static ga_status launch_kernel(ga_context *context, const ga_user_launch *launch, void **arguments,
                               ga_error *error)
{
    const CUresult result = latest.driver.cuLaunchKernel(
        latest.function, (unsigned)launch->grid[0], (unsigned)launch->grid[1], 1,
        (unsigned)launch->block[0], (unsigned)launch->block[1], 1, (unsigned)launch->shared_bytes,
        context->stream, arguments, NULL);
    return refuse_launch(result, "to launch the kernel with this grid and block", error);
}

static const char *explain(cudaError_t code)
{
    switch ((int)code) {
    case cudaErrorIllegalAddress:
    case cudaErrorInvalidAddressSpace: /* the stray address fell among the shared or local ones */
        return "The kernel touched memory that is not its own. Usually an index is far out of "
               "range, in a matrix or in a shared array, or dynamic shared memory is too small";
    case cudaErrorAssert:
        return "An assertion in the kernel failed";
    case cudaErrorMisalignedAddress:
        return "The kernel used a misaligned address. A value must lie at a multiple of its size: "
               "a float4 at every fourth float, for instance";
    case cudaErrorHardwareStackError:
        return "The kernel overran its stack, probably by recursing too deeply";
    case cudaErrorLaunchTimeout:
        return "The driver ended the kernel: a GPU that drives a display allows only seconds";
    default:
        return "The kernel crashed, perhaps on a trap, on too deep a recursion, or on an index "
               "out of range in a shared or local array";
    }
}

static ga_status await(ga_context *context, double limit_ms, ga_error *error)
{
    const double start = ga_now_ms();
    cudaError_t code = cudaSuccess;
    while ((code = cudaStreamQuery(context->streams[GA_KERNEL])) == cudaErrorNotReady) {
        const double waited = ga_now_ms() - start;
        char limit[GA_TEXT_SIZE];
        if (waited > limit_ms)
            return ga_fail(error, GA_DEVICE_FAILED,
                           "The kernel was still running at its time limit of %s, and was ended. "
                           "Look for a loop that never ends, or raise the limit.",
                           ga_format_ms(limit_ms, limit));
        if (waited > SPIN_MS)
            (void)thrd_sleep(&(struct timespec){.tv_nsec = NAP_NS}, NULL);
    }
    /* Only a wait delivers what the kernel printed. */
    const cudaError_t waited = cudaStreamSynchronize(context->streams[GA_KERNEL]);
    code = code == cudaSuccess ? waited : code;
    return code == cudaSuccess
               ? GA_OK
               : ga_fail(error, GA_DEVICE_FAILED, "%s (CUDA error %d).", explain(code), (int)code);
}

const ga_lab_backend ga_cuda_lab = {.compile = compile,
                                    .load = load,
                                    .fill = fill,
                                    .poison_shared_memory = ga_cuda_poison_shared_memory,
                                    .launch = launch_kernel,
                                    .await = await};
