#include "compiler.h"

#include "loader.h"
#include "platform/library.h"

#include <cuda_runtime_api.h>
#include <nvrtc.h>
#include <stdlib.h>

#define FUNCTIONS(LISTED)                                                                          \
    LISTED(nvrtcVersion)                                                                           \
    LISTED(nvrtcGetErrorString)                                                                    \
    LISTED(nvrtcGetNumSupportedArchs)                                                              \
    LISTED(nvrtcGetSupportedArchs)                                                                 \
    LISTED(nvrtcCreateProgram)                                                                     \
    LISTED(nvrtcCompileProgram)                                                                    \
    LISTED(nvrtcDestroyProgram)                                                                    \
    LISTED(nvrtcGetProgramLogSize)                                                                 \
    LISTED(nvrtcGetProgramLog)                                                                     \
    LISTED(nvrtcGetCUBINSize)                                                                      \
    LISTED(nvrtcGetCUBIN)                                                                          \
    LISTED(nvrtcGetPTXSize)                                                                        \
    LISTED(nvrtcGetPTX)

typedef struct nvrtc {
    FUNCTIONS(GA_POINTER_TO)
} nvrtc;

enum { MOST_ARCHITECTURES = 128 };

extern const char ga_scalar_text[], ga_map_arguments_text[], ga_map_kernels_text[];
const char *const ga_header_texts[] = {ga_scalar_text, ga_map_arguments_text, ga_map_kernels_text};
static const char *const header_names[] = {"scalar.cuh", "map_arguments.h", "map_kernels.cuh"};

static ga_status load(nvrtc *api, ga_error *error)
{
    static const char *const symbols[] = {FUNCTIONS(GA_SYMBOL_OF) NULL};
    char name[64];
    ga_print(name, sizeof name, "libnvrtc.so.%d%s", CUDART_VERSION / 1000,
             CUDART_VERSION < 12000 ? ".2" : "");
    GA_TRY(ga_load_functions(name, symbols, api, error));
    /* NVRTC opens this itself, but without the worker's search path. */
    int major = 0;
    int minor = 0;
    const char *ignored = NULL;
    api->nvrtcVersion(&major, &minor);
    ga_print(name, sizeof name, "libnvrtc-builtins.so.%d.%d", major, minor);
    ga_library_open(name, &ignored);
    return GA_OK;
}

/* The newest that NVRTC knows and the device can run. */
static int nearest_architecture(const nvrtc *api, int wanted)
{
    int known[MOST_ARCHITECTURES] = {0};
    int count = 0;
    int best = 0;
    if (api->nvrtcGetNumSupportedArchs(&count) == NVRTC_SUCCESS && count <= MOST_ARCHITECTURES)
        api->nvrtcGetSupportedArchs(known);
    for (int i = 0; i < MOST_ARCHITECTURES; i++)
        best = known[i] <= wanted && known[i] > best ? known[i] : best;
    return best;
}

static ga_status explain(const nvrtc *api, nvrtcProgram program, nvrtcResult result,
                         ga_error *error)
{
    size_t size = 0;
    char *log = program && api->nvrtcGetProgramLogSize(program, &size) == NVRTC_SUCCESS
                    ? calloc(size + 1, 1)
                    : NULL;
    if (log)
        api->nvrtcGetProgramLog(program, log);
    ga_error_set(error, GA_DEVICE_FAILED, "A fused kernel did not compile (%s). %s",
                 api->nvrtcGetErrorString(result), log ? log : "");
    free(log);
    return GA_DEVICE_FAILED;
}

static nvrtcResult build(const nvrtc *api, nvrtcProgram program, int architecture, ga_code *code)
{
    const int nearest = nearest_architecture(api, architecture);
    const bool is_known = nearest == architecture;
    char target[64];
    ga_print(target, sizeof target, "--gpu-architecture=%s_%d", is_known ? "sm" : "compute",
             nearest);
    const char *const options[] = {target, "--std=c++17", "--fmad=false",
                                   "--device-as-default-execution-space"};
    nvrtcResult result = api->nvrtcCompileProgram(program, GA_COUNT(options), options);
    if (result == NVRTC_SUCCESS)
        result = (is_known ? api->nvrtcGetCUBINSize : api->nvrtcGetPTXSize)(program, &code->size);
    if (result != NVRTC_SUCCESS)
        return result;
    code->bytes = malloc(code->size);
    return code->bytes ? (is_known ? api->nvrtcGetCUBIN : api->nvrtcGetPTX)(program, code->bytes)
                       : NVRTC_ERROR_OUT_OF_MEMORY;
}

ga_status ga_compile(const char *source, int architecture, ga_code *code, ga_error *error)
{
    nvrtc api;
    GA_TRY(load(&api, error));
    *code = (ga_code){NULL, 0};
    nvrtcProgram program = NULL;
    nvrtcResult result = api.nvrtcCreateProgram(&program, source, "fused.cu", GA_HEADER_COUNT,
                                                ga_header_texts, header_names);
    if (result == NVRTC_SUCCESS)
        result = build(&api, program, architecture, code);
    const ga_status status =
        result == NVRTC_SUCCESS ? GA_OK : explain(&api, program, result, error);
    if (program)
        api.nvrtcDestroyProgram(&program);
    if (status != GA_OK) {
        free(code->bytes);
        code->bytes = NULL;
    }
    return status;
}
