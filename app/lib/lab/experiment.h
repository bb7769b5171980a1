/* Launching a user's kernel, and judging what it did. */
#ifndef GA_LAB_EXPERIMENT_H
#define GA_LAB_EXPERIMENT_H

#include "lab/plan.h"

/* A kernel that has compiled on its device, with a job and a plan that has no problem. */
typedef struct ga_experiment {
    ga_session *session;
    ga_link *link;
    const ga_observer *observer;
    ga_kernel_spec spec;
    ga_job_spec inputs;
    ga_program *program;
    ga_job *job;
    ga_kernel_plan *plan;
} ga_experiment;

/* experiment.c. It must be closed whatever the outcome. */
ga_status ga_experiment_open(ga_session *session, const ga_kernel_spec *spec,
                             const ga_job_spec *job, const ga_observer *observer, ga_experiment *e,
                             ga_error *error);
void ga_experiment_close(ga_experiment *e);
bool ga_experiment_has_result(const ga_experiment *e);
/* Plans again, for a changed `spec` or `inputs`. A problem is GA_BAD_INPUT. */
ga_status ga_experiment_plan(ga_experiment *e, ga_error *error);

/* One launch with poison and guard zones. */
typedef struct ga_launch_outcome {
    ga_run_record *record;
    ga_damage stray, changed;
} ga_launch_outcome;

ga_status ga_experiment_launch(ga_experiment *e, ga_launch_outcome *outcome, ga_error *error);
/* Repeats the launch without those, and gives `record` the timings. */
ga_status ga_experiment_time(ga_experiment *e, ga_run_record *record, ga_error *error);

/* findings.c: takes over both records, and judges them. The verdict is about the kernel's. */
ga_status ga_experiment_judge(const ga_experiment *e, ga_run_record *other,
                              const ga_launch_outcome *outcome, ga_comparison **comparison,
                              ga_error *error);

/* trials.c */
/* Stands in for the many small stages of a trial, and drops their notes. */
typedef struct ga_stage {
    const ga_observer *observer;
    char text[GA_STAGE_SIZE];
    double fraction;
} ga_stage;
ga_observer ga_stage_observer(ga_stage *stage);

ga_trial *ga_trials_add(ga_trials *trials); /* NULL without memory */
bool ga_verdict_is_worse(ga_verdict verdict, ga_verdict other);
/* Counts a launch's verdict towards its trial, which keeps the worst. */
void ga_trial_take(ga_trial *trial, const ga_comparison *launch);
/* Launches, and judges the result unless it has the bits of `*known`, which it then replaces. A
 * crash is a wrong trial, not a failure. */
ga_status ga_try_launch(ga_experiment *e, ga_comparison **known, ga_trial *trial, ga_error *error);
/* Opens an experiment, and hands it and empty trials to `work`. */
ga_status ga_run_trials(ga_session *session, const ga_kernel_spec *spec, const ga_job_spec *job,
                        const ga_observer *observer,
                        ga_status (*work)(ga_experiment *, ga_trials *, ga_error *),
                        ga_trials **trials, ga_error *error);

/* stress.c: sums up the trials in their verdict, headline and detail. */
void ga_describe_stress(ga_trials *trials, int launches);

#endif
