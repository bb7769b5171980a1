#include "runtime/peaks.h"

#include "core/dtype.h"
#include "core/samples.h"
#include "expr/families.h"
#include "platform/threads.h"
#include "runtime/runner.h"

#include <math.h>

/* After a first pass, which loads the code, a probe repeats for this long. */
#define PROBE_MS 15.0

static const char *const arithmetic_names[GA_PROBE_COUNT] = {
    [GA_PROBE_FLOAT32] = "float32",
    [GA_PROBE_FLOAT64] = "float64",
    [GA_PROBE_INT32] = "int32",
    [GA_PROBE_TENSOR_FLOAT64] = "float64 tensor-core",
    [GA_PROBE_TENSOR_TF32] = "TF32 tensor-core",
    [GA_PROBE_TENSOR_HALF] = "half-precision tensor-core",
    [GA_PROBE_TENSOR_SPLIT] = "split tensor-core"};

static const ga_step *heaviest_step(const ga_plan *plan)
{
    const ga_step *heaviest = plan->steps;
    for (int32_t i = 1; i < plan->step_count; i++)
        if (ga_step_flops(&plan->steps[i]) > ga_step_flops(heaviest))
            heaviest = &plan->steps[i];
    return heaviest;
}

static bool has_run(const ga_runner *runner, ga_variant variant)
{
    return runner->outcome.variants & GA_VARIANT_BIT(variant);
}

static ga_probe plain_arithmetic(const ga_runner *runner, const ga_step *step)
{
    const ga_dtype dtype = step->out.dtype;
    if (ga_dtype_is_integer(dtype)) /* whose product OpenBLAS does in float64 */
        return step->kind == GA_STEP_PRODUCT && has_run(runner, GA_OPENBLAS) ? GA_PROBE_FLOAT64
                                                                             : GA_PROBE_INT32;
    return ga_computes_in_single(dtype) ? GA_PROBE_FLOAT32 : GA_PROBE_FLOAT64;
}

/* The tensor cores that the step may have used, or else `plain`. */
static ga_probe tensor_arithmetic(const ga_runner *runner, const ga_step *step, ga_probe plain)
{
    const bool is_product = step->kind == GA_STEP_PRODUCT;
    if (is_product && ga_dtype_is_half(step->out.dtype) && has_run(runner, GA_CUBLAS))
        return GA_PROBE_TENSOR_HALF;
    if (is_product && plain == GA_PROBE_FLOAT32 && has_run(runner, GA_TF32))
        return GA_PROBE_TENSOR_TF32;
    if (is_product && plain == GA_PROBE_FLOAT32 && has_run(runner, GA_SPLIT))
        return GA_PROBE_TENSOR_SPLIT;
    const bool uses_cublas =
        is_product ? has_run(runner, GA_CUBLAS)
                   : ga_family_of(step->kind)->factorises && has_run(runner, GA_CUSOLVER);
    return plain == GA_PROBE_FLOAT64 && uses_cublas ? GA_PROBE_TENSOR_FLOAT64 : plain;
}

/* The rate of one pass; 0 if the device cannot make it. */
static double probe_once(const ga_runner *runner, ga_probe probe, ga_block block)
{
    const ga_backend *backend = runner->backend;
    ga_outcome outcome = {0};
    backend->begin(runner->context, GA_KERNEL, GA_ONLY_LANE);
    const double work = backend->probe(runner->context, probe, block.data, block.bytes);
    backend->end(runner->context);
    if (backend->finish(runner->context, &outcome, NULL) != GA_OK || outcome.ms[GA_KERNEL] <= 0)
        return 0;
    return work / outcome.ms[GA_KERNEL] / 1e6;
}

/* Keeps the best pass ever, since whatever disturbs one can only slow it. */
static void measure(const ga_runner *runner, ga_probe probe, ga_block block)
{
    ga_peaks *peaks = runner->peaks;
    if (peaks->is_measured[probe])
        return;
    peaks->is_measured[probe] = true;
    ga_progress(runner->observer, "Measuring the device's peaks", -1);
    double rate = probe_once(runner, probe, block);
    for (const double start = ga_now_ms(); rate > 0 && ga_now_ms() - start < PROBE_MS;)
        rate = fmax(rate, probe_once(runner, probe, block));
    peaks->rate[probe] = fmax(peaks->rate[probe], rate);
}

/* Within the job's budget, and leaving as much again to others. */
static bool has_room(const ga_runner *runner, int64_t bytes)
{
    int64_t held = ga_pool_bytes(runner->pool);
    const bool works_in_place = !runner->backend->is_gpu && !runner->is_tiled;
    for (int32_t i = 0; works_in_place && i <= runner->plan.leaf_count; i++)
        held += runner->plan.buffers[i].bytes;
    return (runner->settings->memory == 0 || held + bytes <= runner->settings->memory) &&
           2 * bytes <= runner->backend->free_memory(runner->context);
}

/* The probes that need a block of memory: the bandwidth's, and `tensor` if it is a product. */
static bool measure_in_memory(const ga_runner *runner, ga_probe plain, ga_probe tensor)
{
    const ga_backend *backend = runner->backend;
    const bool *is_measured = runner->peaks->is_measured;
    if (is_measured[GA_PROBE_COPY] && (tensor == plain || is_measured[tensor]))
        return true;
    ga_block block = {NULL, backend->probe_bytes(runner->context)};
    if (has_room(runner, block.bytes))
        block.data = backend->allocate(runner->context, block.bytes);
    if (!block.data)
        return false;
    probe_once(runner, GA_PROBE_FILL, block);
    measure(runner, GA_PROBE_READ, block);
    measure(runner, GA_PROBE_COPY, block);
    measure(runner, tensor, block);
    backend->release(runner->context, block.data, block.bytes);
    return true;
}

static double bandwidth(const ga_peaks *peaks)
{
    return fmax(peaks->rate[GA_PROBE_READ], peaks->rate[GA_PROBE_COPY]);
}

/* A run that beats a peak without the help of a cache shows that the device was busy when that
 * was measured. */
static void doubt_beaten_peaks(const ga_runner *runner, const ga_run_record *record, ga_probe plain,
                               ga_probe tensor)
{
    ga_peaks *peaks = runner->peaks;
    const double ns = record->kernel.median * 1e6;
    if (record->flops > ns * fmax(peaks->rate[plain], peaks->rate[tensor]))
        peaks->is_measured[plain] = peaks->is_measured[tensor] = false;
    if (record->bytes > ns * bandwidth(peaks) &&
        record->bytes > (double)runner->backend->probe_bytes(runner->context))
        peaks->is_measured[GA_PROBE_READ] = peaks->is_measured[GA_PROBE_COPY] = false;
}

void ga_peaks_describe(const ga_runner *runner, ga_run_record *record)
{
    if (record->bytes < GA_LEAST_BYTES_FOR_PEAKS)
        return;
    const ga_step *step = heaviest_step(&runner->plan);
    const ga_probe plain = plain_arithmetic(runner, step);
    const ga_probe tensor = tensor_arithmetic(runner, step, plain);
    const double *rate = runner->peaks->rate;
    doubt_beaten_peaks(runner, record, plain, tensor);
    if (!measure_in_memory(runner, plain, tensor) && rate[tensor] == 0)
        return;
    measure(runner, plain, (ga_block){0});

    const ga_probe roof = rate[tensor] > rate[plain] ? tensor : plain;
    if (bandwidth(runner->peaks) == 0 || rate[roof] == 0)
        return;
    record->peak_gb_per_s = bandwidth(runner->peaks);
    record->peak_gflop_per_s = rate[roof];
    ga_print(record->peak_arithmetic, sizeof record->peak_arithmetic, "%s", arithmetic_names[roof]);
}
