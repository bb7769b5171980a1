#include "host/jit.h"

#include "core/array.h"
#include "host/code_cache.h"
#include "host/loader.h"

#include <cuda.h>
#include <string.h>

#define FUNCTIONS(LISTED)                                                                          \
    LISTED(cuModuleLoadData)                                                                       \
    LISTED(cuModuleGetFunction)                                                                    \
    LISTED(cuLaunchKernel)

typedef struct entry {
    ga_kernel_form form;
    CUfunction kernel;
} entry;

typedef struct ga_jit {
    struct {
        FUNCTIONS(GA_POINTER_TO)
    } driver;
    entry *entries;
    size_t count;
} ga_jit;

static ga_status start(ga_context *context, ga_error *error)
{
    static const char *const symbols[] = {FUNCTIONS(GA_SYMBOL_OF) NULL};
    ga_jit jit = {0};
    GA_TRY(ga_load_functions("libcuda.so.1", symbols, &jit.driver, error));
    context->jit = malloc(sizeof jit);
    if (!context->jit)
        return ga_fail_memory(error, sizeof jit);
    *context->jit = jit;
    return GA_OK;
}

static ga_status load(const ga_context *context, const ga_kernel_form *form, CUfunction *kernel,
                      ga_error *error)
{
    const int architecture =
        10 * context->device.capability_major + context->device.capability_minor;
    char source[GA_SOURCE_SIZE];
    ga_kernel_source(form, source);
    ga_code code;
    GA_TRY(ga_cached_compile(source, architecture, &code, error));
    CUmodule module = NULL;
    CUresult result = context->jit->driver.cuModuleLoadData(&module, code.bytes);
    if (result == CUDA_SUCCESS)
        result = context->jit->driver.cuModuleGetFunction(kernel, module, "entry");
    free(code.bytes);
    /* The driver's codes are the runtime's. */
    return ga_cuda_check((cudaError_t)result, "the loading of a fused kernel", error);
}

ga_status ga_jit_find(ga_context *context, const ga_kernel_form *form, ga_jit_kernel *kernel,
                      ga_error *error)
{
    if (!context->jit)
        GA_TRY(start(context, error));
    ga_jit *jit = context->jit;
    for (size_t i = jit->count; i-- > 0;) {
        *kernel = jit->entries[i].kernel;
        // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-*): its padding is zeroed
        if (memcmp(&jit->entries[i].form, form, sizeof *form) == 0)
            return GA_OK;
    }
    GA_TRY(load(context, form, kernel, error));
    entry *entries = ga_array_grow(jit->entries, jit->count, sizeof *entries);
    if (!entries)
        return ga_fail_memory(error, sizeof *entries);
    jit->entries = entries;
    memcpy(&entries[jit->count].form, form, sizeof *form);
    entries[jit->count++].kernel = *kernel;
    return GA_OK;
}

ga_status ga_jit_launch(const ga_context *context, ga_jit_kernel kernel, ga_launch shape,
                        void **parameters, ga_error *error)
{
    const CUresult result = context->jit->driver.cuLaunchKernel(
        kernel, shape.grid[0], shape.grid[1], 1, shape.block[0], shape.block[1], 1, 0,
        context->stream, parameters, NULL);
    return ga_cuda_check((cudaError_t)result, "a fused step", error);
}
