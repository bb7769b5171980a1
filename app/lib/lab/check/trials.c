/* What a stress, a search for the best block and a tuning have in common. */
#include "core/array.h"
#include "lab/check/experiment.h"

ga_trial *ga_trials_add(ga_trials *trials)
{
    return ga_list_add(&trials->trials, &trials->count, sizeof(ga_trial));
}

void ga_trials_free(ga_trials *trials)
{
    if (trials)
        ga_list_free(trials->trials, trials->count);
    free(trials);
}

void ga_trial_take(ga_trial *trial, const ga_comparison *launch)
{
    if (!ga_verdict_is_worse(launch->verdicts[1], trial->verdict))
        return;
    trial->verdict = launch->verdicts[1];
    trial->cause = launch->cause;
    GA_PRINT(trial->sentence, "%s",
             trial->verdict == GA_ROUNDING ? "The result is right." : launch->sentence);
}

static ga_status take_outcome(ga_status status, const ga_error *cause, const ga_evidence *evidence,
                              ga_trial *trial, ga_error *error)
{
    if (status == GA_DEVICE_FAILED) {
        trial->verdict = GA_WRONG;
        GA_PRINT(trial->sentence, "%s", cause->message);
        return GA_OK;
    }
    if (status != GA_OK)
        return ga_fail(error, status, "%s", cause->message);
    ga_trial_take(trial, evidence->comparison);
    return GA_OK;
}

ga_status ga_try_case(ga_experiment *e, const ga_case *inputs, int launches, ga_evidence *evidence,
                      ga_trial *trial, ga_error *error)
{
    const ga_kernel_plan *plan = &inputs->plan->plan;
    ga_error cause;
    trial->shape = plan->shape;
    if (plan->occupancy.max_warps > 0)
        trial->occupancy = (double)plan->occupancy.warps / plan->occupancy.max_warps;
    const ga_status status = ga_check_case(e, inputs, NULL, launches, evidence, &cause);
    trial->varies = evidence->varies;
    return take_outcome(status, &cause, evidence, trial, error);
}

ga_status ga_try_and_time(ga_experiment *e, bool varies_inputs, ga_evidence *evidence,
                          ga_trial *trial, ga_error *error)
{
    ga_error cause;
    GA_TRY(ga_try_case(e, &e->given, GA_POISONED_LAUNCHES, evidence, trial, error));
    if (trial->verdict != GA_WRONG)
        GA_TRY(take_outcome(ga_check_timed(e, &e->given, varies_inputs, evidence, &cause), &cause,
                            evidence, trial, error));
    if (trial->verdict != GA_WRONG)
        trial->kernel = evidence->comparison->runs[1]->kernel;
    return GA_OK;
}

ga_status ga_run_trials(ga_session *session, const ga_kernel_spec *spec, const ga_job_spec *job,
                        const ga_observer *observer,
                        ga_status (*work)(ga_experiment *, ga_trials *, ga_error *),
                        ga_trials **trials, ga_error *error)
{
    ga_experiment e;
    ga_relay progress;
    *trials = NULL;
    ga_status status = ga_experiment_open(session, spec, job, observer, &e, error);
    if (status == GA_OK && !ga_experiment_has_result(&e))
        status = ga_fail(error, GA_BAD_INPUT, "This needs an expected result.");
    if (status == GA_OK) {
        *trials = calloc(1, sizeof **trials);
        e.spec.print = NULL;
        e.progress = &progress;
        e.observer = ga_relay_start(&progress, observer, GA_NO_NOTES);
        status = *trials ? work(&e, *trials, error) : ga_fail_memory(error, sizeof **trials);
    }
    ga_experiment_close(&e);
    if (status != GA_OK) {
        ga_trials_free(*trials);
        *trials = NULL;
    }
    return status;
}
