/* Fourier transforms, one axis at a time. Each thread gathers a few lines into a buffer of its own,
 * where they are transformed in cache; FFTW's own unmeasured 2-D plans are several times slower.
 *
 * A complex transform back is conj(fft(conj(x))), so it needs no plan of its own. Real input gives
 * half a spectrum, whose other half is mirrored afterwards if the step wants it. */
#include "cpu/complex_math.h"
#include "cpu/fft_plans.h"

#include <omp.h>
#include <string.h>

enum { BATCH_BYTES = 128, PREFETCH_ROWS = 12, THREADED_LENGTH = 1 << 16, MIRRORED_RUN = 1 << 14 };

/* How the threads share the lines of a pass. */
typedef struct schedule {
    const ga_fft_plan *plan;
    int64_t batch; /* lines gathered at once */
    int64_t pitch; /* complex cells from one line to the next in a buffer */
    int workers;   /* threads with a buffer each */
    int64_t buffer_bytes;
} schedule;

#define REAL float
#define MAKE CMPLXF
#define F(name) name##f
#include "cpu/fft.inc"

#define REAL double
#define MAKE CMPLX
#define F(name) name
#include "cpu/fft.inc"

static int describe_passes(const ga_step *step, ga_fft_pass passes[2])
{
    const bool is_down = step->axes == GA_DOWN;
    const bool is_from_half = step->half && step->inverse;
    const ga_tensor in = is_down && !is_from_half ? ga_tensor_transposed(step->in[0]) : step->in[0];
    ga_tensor out =
        is_down && (is_from_half || !step->half) ? ga_tensor_transposed(step->out) : step->out;
    if (!ga_dtype_is_complex(in.dtype))
        out.cols = in.cols / 2 + 1;
    const int64_t divisor =
        step->inverse && !step->half ? in.cols * (step->axes == GA_BOTH ? in.rows : 1) : 1;
    if (step->axes != GA_BOTH) {
        passes[0] = (ga_fft_pass){in, out, step->inverse, divisor};
        return 1;
    }
    const ga_tensor columns = ga_tensor_transposed(is_from_half ? in : out);
    passes[is_from_half] = (ga_fft_pass){in, out, step->inverse, 1};
    passes[!is_from_half] = (ga_fft_pass){columns, columns, step->inverse, divisor};
    return 2;
}

static int thread_count(const ga_context *context, const ga_step *step)
{
    return step->out.rows * step->out.cols < 1 << 14 ? 1 : context->threads;
}

static ga_status find_plan(ga_context *context, const ga_task *task, ga_fft_problem wanted,
                           const ga_fft_plan **plan)
{
    for (int i = 0; i < GA_FFT_PLANS && context->fft_plans[i]; i++) {
        *plan = context->fft_plans[i];
        const ga_fft_problem *known = &(*plan)->problem;
        if (known->method == wanted.method && known->in == wanted.in && known->out == wanted.out &&
            known->length == wanted.length && known->threads == wanted.threads)
            return GA_OK;
    }
    /* FFTW aborts if its own tables do not fit. */
    const int64_t bytes = 8 * wanted.length * (int64_t)ga_dtype_size(ga_dtype_complex(wanted.in));
    GA_TRY(ga_require_memory((double)bytes, "The FFT", task->error));
    ga_fft_plan *made = ga_fft_plan_create(wanted);
    if (!made)
        return ga_fail_memory(task->error, bytes);
    ga_fft_plan **slot = &context->fft_plans[context->next_fft_plan++ % GA_FFT_PLANS];
    ga_fft_plan_free(*slot);
    *plan = *slot = made;
    return GA_OK;
}

static ga_status schedule_pass(ga_context *context, const ga_task *task, const ga_fft_pass *p,
                               schedule *s)
{
    const int threads = thread_count(context, task->step);
    const int64_t lines = p->in.rows;
    const int64_t length = ga_pass_length(p);
    const int64_t size = (int64_t)ga_dtype_size(ga_dtype_complex(p->in.dtype));
    const ga_fft_method method = task->variant == GA_FFTW ? GA_BY_FFTW : ga_fft_method_for(p);
    const bool are_rows = p->in.col_stride == 1 && p->out.col_stride == 1;
    s->batch = method == GA_BY_LANES ? ga_lane_count(p->in.dtype)
               : are_rows            ? 1
                                     : ga_min(BATCH_BYTES / size, ga_ceil_div(lines, threads));
    /* The extra cache line keeps the lines of a batch out of each other's sets. */
    s->pitch = (ga_ceil_div(length * size, GA_LANE_BYTES) + 1) * GA_LANE_BYTES / size;
    s->workers = (int)ga_min(threads, ga_ceil_div(lines, s->batch));
    const int line_threads = s->workers == 1 && length >= THREADED_LENGTH ? threads : 1;
    GA_TRY(find_plan(context, task,
                     (ga_fft_problem){method, p->in.dtype, p->out.dtype, length, line_threads},
                     &s->plan));
    s->buffer_bytes = method == GA_BY_LANES
                          ? ga_lanes_bytes(length)
                          : (s->batch + 1) * s->pitch * size + s->plan->scratch_bytes;
    return GA_OK;
}

ga_status ga_cpu_fft_prepare(ga_context *context, const ga_task *task, int64_t *workspace)
{
    ga_fft_pass passes[2];
    const int count = describe_passes(task->step, passes);
    for (const ga_fft_pass *p = passes; p < passes + count; p++) {
        schedule s;
        GA_TRY(schedule_pass(context, task, p, &s));
        *workspace = ga_max(*workspace, s.workers * s.buffer_bytes + GA_LANE_BYTES);
    }
    return GA_OK;
}

ga_status ga_cpu_fft(ga_context *context, const ga_task *task)
{
    const ga_step *step = task->step;
    const int threads = thread_count(context, step);
    const bool is_single = ga_computes_in_single(step->out.dtype);
    char *buffers = (char *)task->workspace + (-(uintptr_t)task->workspace % GA_LANE_BYTES);
    ga_fft_pass passes[2];
    const int count = describe_passes(step, passes);
    for (const ga_fft_pass *p = passes; p < passes + count; p++) {
        schedule s;
        GA_TRY(schedule_pass(context, task, p, &s));
        const ga_fft_plan *core = s.plan->inner[0] ? s.plan->inner[0] : s.plan;
        ga_cpu_report(task, core->fftw ? GA_FFTW : GA_SIMD, threads);
        if (s.plan->problem.method == GA_BY_LANES)
            ga_lanes_run(p, s.plan->table, buffers, s.workers);
        else
            (is_single ? run_passf : run_pass)(p, &s, buffers);
    }
    if (!step->half && !ga_dtype_is_complex(step->in[0].dtype))
        (is_single ? mirrorf : mirror)(step, threads);
    return GA_OK;
}
