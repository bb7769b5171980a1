/* Launching a user's kernel, and judging what it did. */
#ifndef GA_LAB_EXPERIMENT_H
#define GA_LAB_EXPERIMENT_H

#include "lab/plan.h"
#include "verify/verify.h"

/* A kernel that has compiled on its device, with a job and a plan that has no problem. */
typedef struct ga_experiment {
    ga_session *session;
    ga_link *link;
    const ga_observer *observer;
    ga_relay *progress; /* during trials: one stage for each, in place of its many small ones */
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

ga_trial *ga_trials_add(ga_trials *trials); /* NULL without memory */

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

/* stress_shapes.c: other shapes for a kernel's inputs, at which the expected result still holds. */
enum { GA_MOST_STRESSED = 16, GA_SIZE_VARIABLES = 3 };

/* Each side of each input follows one of three variables, or stays as it is. */
typedef struct ga_reshaper {
    size_t count;
    ga_input inputs[GA_MOST_STRESSED];
    int variables[GA_MOST_STRESSED][2]; /* of the rows and the columns; -1 for a side of 1 */
    int variable_count;
} ga_reshaper;

ga_status ga_reshaper_create(const ga_experiment *e, ga_reshaper *reshaper, ga_error *error);
/* The values of the variables, from the smallest shape up. False past the end. */
bool ga_reshaper_sizes(const ga_reshaper *reshaper, size_t index, int64_t sizes[GA_SIZE_VARIABLES]);
/* An input in its new shape, filled by repeating its own cells. */
ga_status ga_reshape_input(const ga_reshaper *reshaper, size_t index,
                           const int64_t sizes[GA_SIZE_VARIABLES], ga_matrix **matrix,
                           ga_error *error);

#endif
