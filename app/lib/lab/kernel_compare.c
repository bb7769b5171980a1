/* A user's kernel beside the built-in code. */
#include "core/format.h"
#include "lab/experiment.h"
#include "run/run.h"
#include "speed/speed.h"

#include <math.h>

static void describe_speed(ga_comparison *c)
{
    ga_describe_speed(c);
    if (!c->speed[0])
        return;
    const ga_run_record *built_in = c->runs[0];
    const ga_run_record *kernel = c->runs[1];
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
    GA_PRINT(c->speed, "%s%s%s", c->worth, c->worth_detail[0] ? " " : "", c->worth_detail);
}

static ga_status compare(ga_experiment *e, ga_comparison **comparison, ga_error *error)
{
    ga_launch_outcome outcome = {0};
    ga_run_record *built_in = NULL;
    GA_TRY(ga_experiment_launch(e, &outcome, error));
    ga_run_options options = GA_RUN_OPTIONS_INIT;
    options.device = e->link->id;
    options.variant = e->spec.variant && e->spec.variant[0] ? e->spec.variant : NULL;
    options.measure_ms = e->spec.measure_ms;
    const ga_status status =
        ga_experiment_has_result(e)
            ? ga_session_run(e->session, e->job, &options, true, e->observer, &built_in, error)
            : GA_OK;
    if (!built_in) {
        ga_run_record_free(outcome.record);
        return status;
    }
    GA_PRINT(built_in->label, "built-in code");
    GA_TRY(ga_experiment_judge(e, built_in, &outcome, comparison, error));
    if ((*comparison)->verdict != GA_WRONG)
        GA_TRY(ga_experiment_time(e, outcome.record, error));
    describe_speed(*comparison);
    return GA_OK;
}

ga_status ga_kernel_compare(ga_session *session, const ga_kernel_spec *spec, const ga_job_spec *job,
                            const ga_observer *observer, ga_comparison **comparison,
                            ga_error *error)
{
    ga_experiment e;
    *comparison = NULL;
    ga_status status = ga_experiment_open(session, spec, job, observer, &e, error);
    if (status == GA_OK)
        status = compare(&e, comparison, error);
    ga_experiment_close(&e);
    return ga_comparison_return(status, comparison);
}
