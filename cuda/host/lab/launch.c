/* Checked and timed launches of a user's kernel or launcher, in this process. */
#include "host/lab/lab.h"

#include "core/format.h"
#include "core/samples.h"
#include "platform/capture.h"
#include "platform/guarded_call.h"
#include "platform/threads.h"

#include <math.h>
#include <stdatomic.h>
#include <string.h>

enum { USUAL_ARCHITECTURE = 90, AFTERMATH_SECONDS = 20 };
enum { STARTED, STOPPED }; /* the stamps */
#define SAMPLED_SHARE 0.6  /* of the budget */

typedef struct run {
    ga_context *context;
    const ga_lab_job *job;
    const ga_user_build *build;
    ga_lab_buffers buffers;
    FILE *log;
    ga_status status;
    _Atomic double deadline; /* while the user's code runs; else 0 */
} run;

static ga_user_source for_device(const ga_context *context, ga_user_source source)
{
    if (context && source.architecture == 0)
        source.architecture =
            10 * context->device.capability_major + context->device.capability_minor;
    if (source.architecture == 0)
        source.architecture = USUAL_ARCHITECTURE;
    return source;
}

static ga_status compile(ga_context *context, const ga_user_source *source,
                         const ga_compilation **compilation, ga_error *error)
{
    const ga_user_source wanted = for_device(context, *source);
    const ga_user_build *build = NULL;
    GA_TRY(ga_lab_build(&wanted, &build, error));
    *compilation = &build->compilation;
    return GA_OK;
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
    case cudaErrorContextIsDestroyed:
    case cudaErrorInvalidResourceHandle:
        return "The launcher reset the device, and with it the memory that it was given";
    default:
        return "The kernel crashed, perhaps on a trap, on too deep a recursion, or on an index "
               "out of range in a shared or local array";
    }
}

static bool is_host_code(const run *r)
{
    return r->job->launch->source.kind == GA_BUILD_ALL;
}

static void stamp(const run *r, int which)
{
    r->context->stream = r->buffers.stream;
    ga_phase_stamp(r->context, which);
}

static double time_since_start(const run *r)
{
    stamp(r, STOPPED);
    return ga_phase_between(r->context, STARTED, STOPPED);
}

/* A launcher may use any stream, so its time runs on the host until the whole device is idle. */
static ga_status launch_once(run *r, int64_t round, bool is_traced, double *ms)
{
    const ga_user_launch *launch = r->job->launch;
    ga_error *error = r->job->error;
    cudaStream_t stream = r->buffers.stream;
    ga_buffers_reset(&r->buffers, round);
    GA_TRY(ga_lab_set_variables(launch, r->buffers.cells, stream, error));
    /* A launcher may have asked for its inputs to stay in the cache. Older cards refuse this. */
    if (is_host_code(r) && cudaCtxResetPersistingL2Cache() != cudaSuccess)
        cudaGetLastError();
    if (launch->purpose == GA_TO_TIME)
        ga_cuda_clear_cache(r->context);
    else
        ga_lab_fill_shared_memory(r->context, launch->shared_pattern);
    GA_TRY(ga_cuda_check(is_host_code(r) ? cudaDeviceSynchronize() : cudaGetLastError(),
                         "the kernel's set-up", error));
    if (is_traced) {
        ga_trace_begin();
        ga_call_catch_exit_first(); /* CUPTI hangs if it is called after its own exit handler */
    }
    if (!is_host_code(r))
        stamp(r, STARTED);
    const double start = ga_now_ms();
    r->deadline = start + launch->limit_ms;
    const ga_status status = ga_lab_start(launch, r->buffers.cells, stream, error);
    if (is_host_code(r))
        cudaSetDevice(r->context->index);
    else
        stamp(r, STOPPED);
    /* The wait also delivers what the kernel printed. */
    cudaError_t code = cudaDeviceSynchronize();
    *ms = is_host_code(r) ? ga_now_ms() - start : ga_phase_between(r->context, STARTED, STOPPED);
    r->deadline = 0;
    if (is_traced)
        ga_trace_end(r->build->folder, r->log);
    if (is_host_code(r) && code == cudaSuccess)
        code = cudaStreamQuery(stream);
    GA_TRY(status);
    return code == cudaSuccess
               ? GA_OK
               : ga_fail(error, GA_DEVICE_FAILED, "%s (CUDA error %d).", explain(code), (int)code);
}

static ga_status check(run *r)
{
    ga_run_record *record = r->job->record;
    GA_TRY(launch_once(r, 0, is_host_code(r), &record->kernel_ms[0]));
    record->kernel = ga_time_of_one(record->kernel_ms[0]);
    ga_buffers_keep_results(&r->buffers);
    return GA_OK;
}

/* The fastest launch is the one to judge: no time is then reported that a right launch has not
 * beaten. */
static ga_status time_launches(run *r)
{
    ga_run_record *record = r->job->record;
    ga_samples samples;
    double fastest = INFINITY;
    double ms = 0;
    int64_t round = 0;
    ga_samples_start(&samples, SAMPLED_SHARE * r->job->launch->measure_ms);
    do {
        GA_TRY(launch_once(r, ++round, false, &ms));
        if (ms < fastest) {
            ga_buffers_keep_results(&r->buffers);
            r->job->inspection->round = round;
            fastest = ms;
        }
        ga_samples_add(&samples, ms);
    } while (!ga_samples_suffice(&samples));
    record->kernel = ga_samples_keep(&samples, record->kernel_ms);
    return is_host_code(r) && samples.count > 1 ? launch_once(r, round + 1, true, &ms) : GA_OK;
}

static ga_status load_and_launch(run *r)
{
    const ga_user_launch *launch = r->job->launch;
    ga_run_record *record = r->job->record;
    const double start = ga_now_ms();
    cudaSetDevice(r->context->index);
    GA_TRY(ga_buffers_create(&r->buffers));
    r->deadline = ga_now_ms() + GA_PROGRAM_LIMITS * launch->limit_ms;
    GA_TRY(ga_lab_load(launch, r->build, r->job->error));
    r->deadline = 0;
    record->setup_ms = ga_now_ms() - start;
    stamp(r, STARTED);
    ga_buffers_upload(&r->buffers);
    record->upload = ga_time_of_one(time_since_start(r));
    GA_TRY(launch->purpose == GA_TO_TIME ? time_launches(r) : check(r));
    stamp(r, STARTED);
    ga_buffers_download(&r->buffers);
    record->download = ga_time_of_one(time_since_start(r));
    ga_buffers_inspect(&r->buffers);
    return ga_cuda_check(cudaGetLastError(), "the kernel's run", r->job->error);
}

static void work(void *context)
{
    run *r = context;
    r->status = load_and_launch(r);
    r->deadline = 0;
    if (r->status != GA_DEVICE_FAILED)
        ga_buffers_free(&r->buffers);
}

static bool is_in_time(void *context)
{
    const double deadline = ((run *)context)->deadline;
    return deadline == 0 || ga_now_ms() < deadline;
}

static ga_status explain_end(const run *r, ga_call_outcome outcome)
{
    ga_error *error = r->job->error;
    const bool takes_host_memory = r->job->launch->is_in_host_memory;
    switch (outcome.end) {
    case GA_CALL_RETURNED:
        break;
    case GA_CALL_EXITED:
        return ga_fail(error, GA_DEVICE_FAILED, "The launcher ended its process, with exit(%d).",
                       outcome.exit_status);
    case GA_CALL_ABORTED:
        return ga_fail(error, GA_DEVICE_FAILED,
                       "The launcher gave up, on a failed assertion or an exception.");
    case GA_CALL_CRASHED:
        return ga_fail(error, GA_DEVICE_FAILED, "The host code crashed: %s.%s", outcome.crash,
                       takes_host_memory || !is_host_code(r)
                           ? ""
                           : " Its pointers are to the GPU's memory; if it reads them on the host, "
                             "have it given host memory.");
    case GA_CALL_ABANDONED:
        return ga_fail(error, GA_DEVICE_FAILED,
                       "The kernel was still running at its time limit of %s, and was ended. "
                       "Look for a loop that never ends, or raise the limit.",
                       ga_ms_text(r->job->launch->limit_ms));
    }
    return r->status;
}

static ga_status run_here(ga_context *context, const ga_user_build *build, const ga_lab_job *job)
{
    static run r; /* the user's thread may outlast this call */
    static size_t log_size;
    ga_inspection *inspection = job->inspection;
    r = (run){.context = context,
              .job = job,
              .build = build,
              .buffers = {.job = job, .stream = context->streams[GA_KERNEL]},
              .log = open_memstream(&inspection->log, &log_size)};
    if (!r.log)
        return ga_fail_memory(job->error, BUFSIZ);
    ga_capture capture = ga_capture_begin();
    const ga_call_outcome outcome = ga_call_guarded(work, is_in_time, &r);
    if (outcome.end != GA_CALL_RETURNED)
        ga_call_limit_aftermath(AFTERMATH_SECONDS);
    /* As a macro does that checks each call. */
    if (outcome.end == GA_CALL_EXITED || outcome.end == GA_CALL_ABORTED)
        ga_trace_end(build->folder, r.log);
    inspection->printed = ga_capture_end(&capture, GA_MAX_PRINTED_BYTES);
    inspection->cache_bytes = context->l2_bytes;
    (void)fclose(r.log);
    return explain_end(&r, outcome);
}

static ga_status run_job(ga_context *context, const ga_lab_job *job)
{
    ga_user_launch launch = *job->launch;
    ga_run_record *record = job->record;
    const ga_user_build *build = NULL;
    launch.source = for_device(context, launch.source);
    GA_TRY(ga_lab_build(&launch.source, &build, job->error));
    if (!build->compilation.has_succeeded)
        return ga_fail(job->error, GA_BAD_INPUT, "The source does not compile.");
    record->kernel = ga_time_of_one(0);
    GA_TRY(launch.purpose == GA_TO_CHECK || launch.purpose == GA_TO_TIME
               ? run_here(context, build, job)
               : ga_lab_run_apart(context, &launch, job));
    memcpy(record->grid, launch.grid, sizeof record->grid);
    memcpy(record->block, launch.block, sizeof record->block);
    record->first_ms = record->upload.median + record->kernel.median + record->download.median;
    record->total = ga_time_of_one(record->first_ms);
    return GA_OK;
}

const ga_lab_backend ga_cuda_lab = {.compile = compile, .run = run_job};
