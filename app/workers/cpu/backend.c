/* The CPU as a device. Its "device memory" is host memory, which is copied only under a budget. */
#include "core/matrix.h"
#include "cpu/cpu.h"
#include "platform/memory.h"
#include "platform/processor.h"
#include "platform/threads.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

enum {
    PARALLEL_CELLS = 1 << 15, /* below this, waking the threads costs more than they save */
    PAGED_BYTES = 1 << 20
};

static ga_family_code code_for(const ga_task *task)
{
    switch (task->step->kind) {
    case GA_STEP_MAP:
    case GA_STEP_LINES:
        return (ga_family_code){NULL, ga_cpu_map};
    case GA_STEP_TRANSPOSE:
        return (ga_family_code){NULL, ga_cpu_transpose};
    case GA_STEP_PRODUCT:
        return (ga_family_code){ga_cpu_product_prepare, ga_cpu_product};
    case GA_STEP_REDUCE:
        return (ga_family_code){ga_cpu_reduce_prepare, ga_cpu_reduce};
    case GA_STEP_FFT:
        return (ga_family_code){ga_cpu_fft_prepare, ga_cpu_fft};
    case GA_STEP_RESIZE:
        return (ga_family_code){NULL, ga_cpu_resize};
    case GA_STEP_SCAN:
        return (ga_family_code){NULL, ga_cpu_scan};
    case GA_STEP_SORT:
        return (ga_family_code){ga_cpu_sort_prepare, ga_cpu_sort};
    case GA_STEP_TALLY:
        return (ga_family_code){ga_cpu_tally_prepare, ga_cpu_tally};
    case GA_STEP_ZOOM:
        return (ga_family_code){ga_cpu_zoom_prepare, ga_cpu_zoom};
    case GA_STEP_CONVOLVE:
        return (ga_family_code){NULL, ga_cpu_convolve};
    case GA_STEP_SOLVE:
    case GA_STEP_INVERSE:
    case GA_STEP_DETERMINANT:
        return (ga_family_code){ga_cpu_solve_prepare, ga_cpu_solve};
    case GA_STEP_FACTOR:
        return (ga_family_code){ga_cpu_factor_prepare, ga_cpu_factor};
    case GA_STEP_GENERATE:
        return (ga_family_code){NULL, ga_cpu_generate};
    case GA_STEP_VIEW:
        return (ga_family_code){NULL, ga_cpu_view};
    case GA_STEP_GATHER:
    case GA_STEP_SCATTER:
        return (ga_family_code){NULL, ga_cpu_move_listed};
    case GA_STEP_FIND:
        return (ga_family_code){NULL, ga_cpu_find};
    case GA_STEP_JOIN: /* which its fusion does not ask for */
    case GA_STEP_KIND_COUNT:
        break;
    }
    return (ga_family_code){NULL, NULL};
}

void ga_cpu_report(const ga_task *task, ga_variant variant, int threads)
{
    task->outcome->variants |= GA_VARIANT_BIT(variant);
    task->outcome->threads = (int32_t)ga_max(task->outcome->threads, threads);
}

int ga_cpu_begin(const ga_context *context, const ga_task *task, ga_variant tuned, double work)
{
    const bool is_naive = task->variant == GA_NAIVE;
    const int threads = is_naive || work < PARALLEL_CELLS ? 1 : context->threads;
    ga_cpu_report(task, is_naive ? GA_NAIVE : tuned, threads);
    return threads;
}

static ga_status list(ga_context *context, ga_device *devices, int capacity, int *count,
                      ga_error *error)
{
    (void)context, (void)capacity, (void)error;
    *devices = (ga_device){.id = "cpu",
                           .memory_total = ga_memory_total(),
                           .memory_free = ga_memory_available(),
                           .threads = omp_get_max_threads()};
    ga_processor_name(devices->name, sizeof devices->name);
    ga_blas_describe(devices->blas, sizeof devices->blas);
    *count = 1;
    return GA_OK;
}

static ga_status open_cpu(int index, ga_context **context, ga_device *device, ga_error *error)
{
    *context = calloc(1, sizeof **context);
    if (!*context)
        return ga_fail_memory(error, sizeof **context);
    (*context)->threads = omp_get_max_threads();
    return list(*context, device, 1, &index, error);
}

/* A row, or a strip of columns, stays in a core's second-level cache between its passes. */
static ga_fusion fusion(const ga_context *context)
{
    (void)context;
    return (ga_fusion){.into_reductions = true,
                       .transposes = true,
                       .recomputes = true,
                       .longest_row_bytes = 512 << 10,
                       .longest_column_bytes = 2 << 10};
}

static int64_t free_memory(ga_context *context)
{
    (void)context;
    return ga_memory_available();
}

static void *allocate(ga_context *context, int64_t bytes)
{
    (void)context;
    return bytes < PAGED_BYTES ? malloc((size_t)bytes) : ga_pages_alloc((size_t)bytes);
}

static void release(ga_context *context, void *block, int64_t bytes)
{
    (void)context;
    if (bytes < PAGED_BYTES)
        free(block);
    else
        ga_pages_free(block, (size_t)bytes);
}

static void poison(ga_context *context, void *block, int64_t bytes)
{
    (void)context;
    memset(block, 0xFF, (size_t)bytes);
}

static ga_status prepare(ga_context *context, const ga_task *task, int64_t *workspace)
{
    *workspace = 0;
    const ga_family_code code = code_for(task);
    /* A product of half precision widens all its pages at once. */
    if (task->step->pages > 1 && !ga_dtype_is_half(task->step->out.dtype))
        return ga_prepare_first_page(code, context, task, workspace);
    return code.prepare ? code.prepare(context, task, workspace) : GA_OK;
}

static void begin(ga_context *context, ga_phase phase, int lanes)
{
    (void)lanes;
    context->phase = phase;
    context->phase_start = ga_now_ms();
}

static ga_status copy(ga_context *context, const ga_tensor *host, void *device, ga_error *error)
{
    (void)error;
    ga_tensor_copy(context->phase, host, 0, host->rows * host->cols, device);
    return GA_OK;
}

static ga_status execute(ga_context *context, const ga_task *task)
{
    if (task->step->pages > 1 && task->step->kind != GA_STEP_PRODUCT)
        return ga_execute_by_pages(code_for(task), context, task);
    // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): every kind of step has code
    return code_for(task).execute(context, task);
}

static ga_status move(ga_context *context, ga_phase direction, void *host, void *device,
                      int64_t bytes, ga_error *error)
{
    (void)context, (void)error;
    const bool is_upload = direction == GA_UPLOAD;
    ga_copy_bytes(is_upload ? device : host, is_upload ? host : device, bytes);
    return GA_OK;
}

static void stamp(ga_context *context, int slot)
{
    context->stamps[slot] = ga_now_ms();
}

static double between(ga_context *context, int first, int second)
{
    return context->stamps[second] - context->stamps[first];
}

static void end(ga_context *context)
{
    context->ms[context->phase] += ga_now_ms() - context->phase_start;
}

static ga_status finish(ga_context *context, ga_outcome *outcome, ga_error *error)
{
    (void)error;
    for (int phase = 0; phase < GA_PHASE_COUNT; phase++) {
        outcome->ms[phase] += context->ms[phase];
        context->ms[phase] = 0;
    }
    return GA_OK;
}

const ga_backend ga_cpu_backend = {
    .variants = GA_VARIANT_BIT(GA_AUTO) | GA_VARIANT_BIT(GA_NAIVE) | GA_VARIANT_BIT(GA_SIMD) |
                GA_VARIANT_BIT(GA_OPENBLAS) | GA_VARIANT_BIT(GA_LAPACK) | GA_VARIANT_BIT(GA_FFTW),
    .open = open_cpu,
    .list = list,
    .fusion = fusion,
    .free_memory = free_memory,
    .allocate = allocate,
    .release = release,
    .poison = poison,
    .prepare = prepare,
    .begin = begin,
    .copy = copy,
    .execute = execute,
    .move = move,
    .stamp = stamp,
    .between = between,
    .end = end,
    .finish = finish,
    .probe_bytes = ga_cpu_probe_bytes,
    .probe = ga_cpu_probe};
