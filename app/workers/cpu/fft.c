/* Fourier transforms, one axis at a time. Each thread gathers a few lines into a buffer of its own,
 * where FFTW transforms them in cache; FFTW's own unmeasured 2-D plans are several times slower.
 *
 * An inverse is conj(fft(conj(x))) / n, so only forward plans exist. Real input uses the real
 * transform, and the other half of the spectrum is mirrored afterwards. */
#include "cpu/complex_math.h"
#include "cpu/cpu.h"

#include <fftw3.h>
#include <omp.h>
#include <string.h>

enum { BATCH_BYTES = 128, ALIGNMENT = 64, PREFETCH_ROWS = 12, THREADED_LENGTH = 1 << 16 };

/* The transforms along one axis. Strides are in cells. */
typedef struct pass {
    const void *in;
    ga_dtype input;
    int64_t lines, line_stride, length, cell_stride;
    int64_t kept;  /* cells of each result that are written */
    int64_t batch; /* lines gathered at once */
    int64_t pitch; /* complex cells from one line to the next in a buffer */
    int workers;   /* threads with a buffer each */
    int plan_threads;
    bool conjugates_input;
    double divisor; /* of an inverse's last pass, which also conjugates; else 0 */
} pass;

#define REAL float
#define MAKE CMPLXF
#define F(name) name##f
#define FFTW(name) fftwf_##name
#include "cpu/fft.inc"

#define REAL double
#define MAKE CMPLX
#define F(name) name
#define FFTW(name) fftw_##name
#include "cpu/fft.inc"

static pass describe_pass(const ga_step *step, int axis, bool is_first, int threads)
{
    const int64_t rows = step->out.rows;
    const int64_t cols = step->out.cols;
    const bool is_real = !ga_dtype_is_complex(step->in[0].dtype);
    const int64_t size = (int64_t)ga_dtype_size(step->out.dtype);
    pass p = axis == GA_ACROSS
                 ? (pass){.lines = rows, .line_stride = cols, .length = cols, .cell_stride = 1}
                 : (pass){.lines = cols, .line_stride = 1, .length = rows, .cell_stride = cols};
    if (is_real && !is_first)
        p.lines = cols / 2 + 1;
    p.in = is_first ? step->in[0].data : step->out.data;
    p.input = is_first ? step->in[0].dtype : step->out.dtype;
    p.kept = is_real && is_first ? p.length / 2 + 1 : p.length;
    p.batch = axis == GA_ACROSS ? 1 : ga_min(BATCH_BYTES / size, ga_ceil_div(p.lines, threads));
    /* The extra cache line keeps the lines of a batch out of each other's sets. */
    p.pitch = (ga_ceil_div(p.length * size, ALIGNMENT) + 1) * ALIGNMENT / size;
    p.workers = (int)ga_min(threads, ga_ceil_div(p.lines, p.batch));
    p.plan_threads = p.workers == 1 && p.length >= THREADED_LENGTH ? threads : 1;
    p.conjugates_input = step->inverse && is_first;
    if (step->inverse && (axis == GA_DOWN || step->axes == GA_ACROSS))
        p.divisor = (double)(step->axes == GA_BOTH ? rows * cols : p.length);
    return p;
}

static int describe_passes(const ga_step *step, int threads, pass passes[2])
{
    int count = 0;
    for (int axis = GA_ACROSS; axis >= GA_DOWN; axis--) {
        if (step->axes & axis) {
            passes[count] = describe_pass(step, axis, count == 0, threads);
            count++;
        }
    }
    return count;
}

static int thread_count(const ga_context *context, const ga_step *step)
{
    return step->out.rows * step->out.cols < 1 << 14 ? 1 : context->threads;
}

static ga_status find_plan(ga_context *context, const ga_task *task, const pass *p, void **plan)
{
    for (int i = 0; i < GA_FFT_PLANS; i++) {
        const ga_fft_plan *known = &context->fft_plans[i];
        *plan = known->plan;
        if (*plan && known->length == p->length && known->input == p->input &&
            known->threads == p->plan_threads)
            return GA_OK;
    }
    ga_fft_plan *slot = &context->fft_plans[context->next_fft_plan++ % GA_FFT_PLANS];
    if (slot->plan && ga_computes_in_single(slot->input))
        fftwf_destroy_plan(slot->plan);
    else if (slot->plan)
        fftw_destroy_plan(slot->plan);
    *plan = ga_computes_in_single(p->input) ? make_planf(p) : make_plan(p);
    *slot = (ga_fft_plan){*plan, p->length, p->input, p->plan_threads};
    return *plan ? GA_OK : ga_fail_memory(task->error, 32 * p->length);
}

ga_status ga_cpu_fft_prepare(ga_context *context, const ga_task *task, int64_t *workspace)
{
    pass passes[2];
    const int count = describe_passes(task->step, thread_count(context, task->step), passes);
    const int64_t size = (int64_t)ga_dtype_size(task->step->out.dtype);
    for (const pass *p = passes; p < passes + count; p++) {
        *workspace = ga_max(*workspace, p->workers * (p->batch + 1) * p->pitch * size + ALIGNMENT);
        /* FFTW aborts if its own tables do not fit. */
        GA_TRY(ga_require_memory(8.0 * (double)(p->length * size), "The FFT", task->error));
        void *plan = NULL;
        GA_TRY(find_plan(context, task, p, &plan));
    }
    return GA_OK;
}

ga_status ga_cpu_fft(ga_context *context, const ga_task *task)
{
    const ga_step *step = task->step;
    const int threads = thread_count(context, step);
    const bool is_single = ga_computes_in_single(step->out.dtype);
    char *buffers = (char *)task->workspace + (-(uintptr_t)task->workspace % ALIGNMENT);
    pass passes[2];
    const int count = describe_passes(step, threads, passes);
    ga_cpu_report(task, GA_FFTW, threads);
    for (const pass *p = passes; p < passes + count; p++) {
        void *plan = NULL;
        GA_TRY(find_plan(context, task, p, &plan));
        (is_single ? run_passf : run_pass)(p, plan, buffers, step->out.data);
    }
    if (!ga_dtype_is_complex(step->in[0].dtype))
        (is_single ? mirrorf : mirror)(step, threads);
    return GA_OK;
}
