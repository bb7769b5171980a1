/* What a stress and a search for the best block have in common. */
#include "core/array.h"
#include "core/matrix.h"
#include "lab/experiment.h"

#include <string.h>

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
    GA_PRINT(trial->sentence, "%s",
             trial->verdict == GA_ROUNDING ? "The result is right." : launch->sentence);
}

static bool repeats(const ga_launch_outcome *outcome, const ga_comparison *known)
{
    const ga_matrix *result = outcome->record->result;
    return known && known->verdict != GA_WRONG && outcome->stray.count == 0 &&
           outcome->changed.count == 0 &&
           memcmp(result->cells, known->runs[1]->result->cells, ga_matrix_bytes(result)) == 0;
}

/* The result stands on both sides, since no other is needed for its verdict. */
static ga_status judge_alone(const ga_experiment *e, const ga_launch_outcome *outcome,
                             ga_comparison **comparison, ga_error *error)
{
    ga_run_record *twin = malloc(sizeof *twin);
    if (!twin) {
        ga_run_record_free(outcome->record);
        return ga_fail_memory(error, sizeof *twin);
    }
    *twin = *outcome->record;
    ga_matrix_retain(twin->result);
    return ga_experiment_judge(e, twin, outcome, comparison, error);
}

ga_status ga_try_launch(ga_experiment *e, ga_comparison **known, ga_trial *trial, ga_error *error)
{
    ga_launch_outcome outcome = {0};
    ga_error cause;
    trial->shape = e->plan->shape;
    trial->occupancy = (double)e->plan->occupancy.warps / e->plan->occupancy.max_warps;
    const ga_status status = ga_experiment_launch(e, &outcome, &cause);
    if (status == GA_DEVICE_FAILED) {
        trial->verdict = GA_WRONG;
        GA_PRINT(trial->sentence, "%s", cause.message);
        return GA_OK;
    }
    if (status != GA_OK)
        return ga_fail(error, status, "%s", cause.message);
    if (repeats(&outcome, *known)) {
        ga_run_record_free(outcome.record);
    } else {
        trial->varies |= *known != NULL;
        ga_comparison_free(*known);
        *known = NULL;
        GA_TRY(judge_alone(e, &outcome, known, error));
    }
    ga_trial_take(trial, *known);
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
