/* A user's kernel beside the built-in code. */
#include "core/format.h"
#include "lab/check/experiment.h"
#include "run/run.h"
#include "speed/speed.h"

#include <math.h>
#include <string.h>

/* A measured peak may be low, and a small cache hides some traffic. */
#define IMPOSSIBLE_RATIO 2.0
enum { WARP = 32 };

static bool is_copy(const ga_launch_time *launch)
{
    return launch->grid[0] == 0;
}

static void describe_launches(const ga_run_record *kernel, char *text, size_t size)
{
    int64_t count = 0;
    double ms = 0;
    for (const ga_launch_time *l = kernel->launches; l < kernel->launches + kernel->launch_count;
         l++) {
        count += is_copy(l) ? 0 : l->count;
        ms += is_copy(l) ? 0 : l->ms;
    }
    ga_append(text, size, "%sThat is from the launcher's call until the GPU is idle",
              text[0] ? " " : "");
    if (count > 0)
        ga_append(text, size, "; its %s take%s %s of it",
                  count == 1 ? "launch" : ga_text("%lld launches", (long long)count),
                  count == 1 ? "s" : "", ga_ms_text(ms));
    ga_append(text, size, ".");
}

static void describe_speed(const ga_experiment *e, ga_comparison *c)
{
    const ga_run_record *built_in = c->runs[0];
    ga_run_record *kernel = c->runs[1];
    kernel->bytes = built_in->bytes;
    kernel->flops = built_in->flops;
    kernel->is_compute_bound = built_in->is_compute_bound;
    kernel->peak_gb_per_s = built_in->peak_gb_per_s;
    kernel->peak_gflop_per_s = built_in->peak_gflop_per_s;
    GA_PRINT(kernel->peak_arithmetic, "%s", built_in->peak_arithmetic);
    if (e->given.job->script)
        GA_PRINT(kernel->share_sentence, "%s", built_in->share_sentence);
    else
        ga_describe_share(kernel, e->spec.measure_ms > 0);
    ga_describe_speed(c);
    if (!c->speed[0])
        return;
    const double percent = 100 * built_in->kernel.median / kernel->kernel.median;
    GA_PRINT(c->worth, "The kernel takes %s: %s%% of the built-in speed (%s).",
             ga_ms_text(kernel->kernel.median),
             ga_figure_text(percent < 10 ? round(10 * percent) / 10 : round(percent)),
             built_in->variant);
    GA_PRINT(c->worth_detail, "%s",
             kernel->kernel.samples == 1 ? "This is rough: it was timed only once."
             : kernel->kernel.median < GA_LAUNCH_BOUND_MS
                 ? "So short a kernel is largely its launch: try larger matrices."
                 : "");
    if (e->program->has_host_code)
        describe_launches(kernel, c->worth_detail, sizeof c->worth_detail);
    GA_PRINT(c->speed, "%s%s%s", c->worth, c->worth_detail[0] ? " " : "", c->worth_detail);
}

static void withdraw_speed(ga_comparison *c)
{
    ga_withdraw_share(c->runs[1]);
    c->speed[0] = c->worth[0] = c->worth_detail[0] = '\0';
    c->roofline = ga_roofline_of(c->runs[0], c->runs[1]);
}

/* The inputs start outside the cache, though the results may stay in it. */
static void refuse_impossible_time(const ga_case *inputs, const ga_evidence *evidence)
{
    const ga_user_launch *launch = &inputs->plan->launch;
    ga_comparison *c = evidence->comparison;
    const ga_run_record *built_in = c->runs[0];
    const double ms = c->runs[1]->kernel.median;
    double read = 0;
    double written = 0;
    for (const ga_user_buffer *b = launch->buffers; b < launch->buffers + launch->buffer_count;
         b++) {
        read += b->is_input ? (double)ga_user_buffer_bytes(b) : 0;
        written += b->is_result ? (double)ga_user_buffer_bytes(b) : 0;
    }
    const double bytes = fmin(built_in->bytes, read + written) -
                         fmin(written, (double)evidence->outcome.inspection.cache_bytes);
    const double least_ms = bytes / built_in->peak_gb_per_s / 1e6;
    if (built_in->peak_gb_per_s <= 0 ||
        IMPOSSIBLE_RATIO * ms >= fmin(least_ms, built_in->kernel.median))
        return;
    withdraw_speed(c);
    ga_blame(c, GA_UNDECIDED, GA_CAUSE_TOO_FAST, "Undecided: the kernel's time is refused.",
             "It took %s, but this GPU needs %s to move the %s. It skips work that the expected "
             "result asks for, or hides it from the clock.",
             ga_ms_text(ms), ga_ms_text(least_ms), ga_bytes_text(bytes));
}

/* Whether the inputs go to the host and the result comes from there, beside a warp at most. */
static bool only_copies(const ga_user_launch *launch, const ga_examination *trace)
{
    double threads = 0;
    int64_t to_gpu = 0;
    int64_t from_gpu = 0;
    int64_t results = 0;
    for (const ga_launch_time *l = trace->launches; l < trace->launches + trace->launch_count;
         l++) {
        threads += (double)l->count * l->grid[0] * l->grid[1] * l->grid[2] * l->block[0] *
                   l->block[1] * l->block[2];
        to_gpu += is_copy(l) && strstr(l->name, "to the GPU") ? l->count * l->bytes : 0;
        from_gpu += is_copy(l) && strstr(l->name, "from the GPU") ? l->count * l->bytes : 0;
    }
    for (int32_t i = 0; i < launch->buffer_count; i++)
        results += launch->buffers[i].is_result ? ga_user_buffer_bytes(&launch->buffers[i]) : 0;
    return !launch->is_in_host_memory && threads <= WARP && from_gpu > 0 && to_gpu >= results;
}

static void refuse_work_on_host(const ga_case *inputs, const ga_evidence *evidence)
{
    const ga_examination *trace = evidence->outcome.trace;
    bool uses_gpu = !trace;
    for (size_t i = 0; trace && i < trace->launch_count; i++)
        uses_gpu |= !is_copy(&trace->launches[i]) || strstr(trace->launches[i].name, "on the GPU");
    if (uses_gpu && !(trace && only_copies(&inputs->plan->launch, trace)))
        return;
    withdraw_speed(evidence->comparison);
    ga_blame(evidence->comparison, GA_UNDECIDED, GA_CAUSE_NO_KERNEL,
             uses_gpu ? "Undecided: the launcher computes on the host."
                      : "Undecided: the launcher launches no kernel.",
             "Its result is not the GPU's work, so it gets no time.");
}

static void tell_of_set_up(const ga_experiment *e)
{
    const ga_kernel_plan *plan = &e->given.plan->plan;
    if (plan->remark[0])
        ga_note(e->observer, "%s", plan->remark);
    for (size_t i = 0; i < plan->binding_count; i++)
        if (plan->bindings[i]->doubt[0])
            ga_note(e->observer, "%s", plan->bindings[i]->doubt);
}

static void tell_of_trace(const ga_experiment *e, const ga_examination *trace)
{
    if (e->program->has_host_code && !trace)
        ga_note(e->observer, "The launches cannot be shown: CUPTI, a part of the CUDA toolkit, is "
                             "missing, or a profiler is using it.");
    for (size_t i = 0; trace && i < trace->defect_count; i++)
        ga_note(e->observer, "%s", trace->defects[i]->sentence);
}

static ga_status compare(ga_experiment *e, ga_evidence *evidence, ga_error *error)
{
    ga_run_options options = GA_RUN_OPTIONS_INIT;
    options.device = e->link->id;
    options.variant = ga_is_given(e->spec.variant) ? e->spec.variant : NULL;
    options.measure_ms = e->spec.measure_ms;
    tell_of_set_up(e);
    GA_TRY(ga_experiment_has_result(e)
               ? ga_check_case(e, &e->given, &options, GA_POISONED_LAUNCHES, evidence, error)
               : ga_launch_case(e, &e->given, (ga_poisoning){0}, NULL, &evidence->outcome, error));
    tell_of_trace(e, evidence->outcome.trace);
    ga_comparison *c = evidence->comparison;
    if (!c)
        return GA_OK;
    if (c->verdict != GA_WRONG)
        GA_TRY(ga_check_timed(e, &e->given, true, evidence, error));
    describe_speed(e, c);
    if (c->verdict != GA_WRONG) {
        refuse_impossible_time(&e->given, evidence);
        refuse_work_on_host(&e->given, evidence);
    }
    return GA_OK;
}

void ga_kernel_conclude(ga_comparison *comparison, const ga_trials *stress,
                        const ga_examination *sanitized)
{
    ga_comparison *c = comparison;
    const ga_trial *failing = stress && stress->verdict == GA_WRONG ? stress->notable : NULL;
    if (sanitized && sanitized->verdict == GA_WRONG) {
        ga_blame(c, GA_WRONG, sanitized->cause, sanitized->headline, "%s%s",
                 ga_first_defect(sanitized)->sentence,
                 c->verdict != GA_WRONG && !failing ? " The result itself came out right." : "");
    } else if (sanitized && sanitized->verdict == GA_UNDECIDED && !failing &&
               c->verdict != GA_WRONG) {
        ga_blame(c, GA_UNDECIDED, GA_CAUSE_NONE, sanitized->headline, "%s", c->sentence);
    } else if (failing && (c->verdict != GA_WRONG || !c->cause)) {
        if (c->verdict != GA_WRONG)
            c->digits = c->right_digits[1] = 0;
        if (c->verdict == GA_IMPRECISE && c->cause && failing->cause == GA_CAUSE_SHAPE)
            ga_blame(c, GA_WRONG, c->cause, stress->headline, "%s With your inputs: %s",
                     failing->sentence, c->detail);
        else if (c->verdict != GA_WRONG || failing->cause != GA_CAUSE_SHAPE)
            ga_blame(c, GA_WRONG, failing->cause, stress->headline, "%s", failing->sentence);
    }
    if (c->verdict == GA_WRONG)
        withdraw_speed(c);
}

bool ga_kernel_wants_sanitizer(const ga_comparison *comparison)
{
    /* These say all there is to say. */
    static const ga_cause plain[] = {
        GA_CAUSE_TRANSPOSED,  GA_CAUSE_SCALED,      GA_CAUSE_CONJUGATE, GA_CAUSE_FFT_SIGN,
        GA_CAUSE_KERNEL_FLIP, GA_CAUSE_RESIZE_GRID, GA_CAUSE_OVERFLOW,  GA_CAUSE_INPUT_CHANGED};
    bool wants = comparison->verdict == GA_WRONG && !strstr(comparison->sentence, ", line ");
    for (size_t i = 0; i < GA_COUNT(plain); i++)
        wants &= comparison->cause != plain[i];
    return wants;
}

ga_status ga_kernel_compare(ga_session *session, const ga_kernel_spec *spec, const ga_job_spec *job,
                            const ga_observer *observer, ga_comparison **comparison,
                            ga_error *error)
{
    ga_experiment e;
    *comparison = NULL;
    ga_status status = ga_experiment_open(session, spec, job, observer, &e, error);
    ga_evidence evidence = {0};
    if (status == GA_OK)
        status = compare(&e, &evidence, error);
    *comparison = evidence.comparison;
    ga_outcome_free(&evidence.outcome);
    ga_experiment_close(&e);
    return ga_comparison_return(status, comparison);
}
