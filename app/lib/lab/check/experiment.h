/* Launching a user's code, and judging what it did. */
#ifndef GA_LAB_EXPERIMENT_H
#define GA_LAB_EXPERIMENT_H

#include "lab/plan/plan.h"
#include "verify/verify.h"

/* A copy of a job's inputs, which holds each matrix. */
typedef struct ga_input_set {
    ga_input *items;
    size_t count;
} ga_input_set;

/* One set of inputs, with a plan that has no problem. */
typedef struct ga_case {
    ga_input_set inputs; /* in the types that they have adopted */
    ga_launch_plan *plan;
    ga_job *job;
    ga_run_record *run;                   /* of a script, if the plan needed one for its sizes */
    ga_matrix *starts[GA_MAX_PARAMETERS]; /* of the buffers that have one */
} ga_case;

/* Code that has compiled on its device. */
typedef struct ga_experiment {
    ga_session *session;
    ga_link *link;
    const ga_observer *observer;
    ga_relay *progress; /* during trials: one stage for each, in place of its many small ones */
    ga_kernel_spec spec;
    ga_job_spec inputs;
    ga_program *program;
    ga_case given;
    bool has_launched;
} ga_experiment;

/* experiment.c. It must be closed whatever the outcome, and so must a case. */
ga_status ga_experiment_open(ga_session *session, const ga_kernel_spec *spec,
                             const ga_job_spec *job, const ga_observer *observer, ga_experiment *e,
                             ga_error *error);
void ga_experiment_close(ga_experiment *e);
bool ga_experiment_has_result(const ga_experiment *e);
const char *ga_experiment_subject(const ga_experiment *e); /* "kernel" or "launcher" */

ga_status ga_input_set_copy(const ga_input *inputs, size_t count, ga_input_set *set,
                            ga_error *error);
void ga_input_set_replace(ga_input_set *set, int32_t index, ga_matrix *matrix); /* takes it over */
void ga_input_set_free(ga_input_set *set);
/* Plans for those inputs, with the bindings of the given case once there is one. */
ga_status ga_experiment_plan(const ga_experiment *e, const ga_input_set *inputs,
                             const ga_run_record *run, ga_launch_plan **plan, ga_error *error);
/* A problem of the plan is GA_BAD_INPUT. */
ga_status ga_case_open(const ga_experiment *e, const ga_input_set *inputs, ga_case *made,
                       ga_error *error);
void ga_case_close(ga_case *made);

/* launching.c */

/* What memory holds that the kernel has no right to read. */
typedef enum ga_poison { GA_POISON_NAN, GA_POISON_HIGH, GA_POISON_LOW, GA_POISON_ZERO } ga_poison;
typedef enum ga_poisoned {
    GA_GUARD_ZONES,
    GA_SHARED_MEMORY,
    GA_UNSET_RESULTS,
    GA_UNSET_SCRATCH,
    GA_REGION_COUNT
} ga_poisoned;
typedef struct ga_poisoning {
    ga_poison of[GA_REGION_COUNT];
} ga_poisoning;

/* Signalling NaN, as float32 and in pairs as float64, so that even adding to one changes it. */
#define GA_GUARD_WORD                                                                              \
    0x7FF5A500U /* plus the buffer's number, so that a copy from another's shows */
#define GA_SHARED_POISON_WORD 0x7FF6B600U

typedef struct ga_launch_outcome {
    ga_run_record *record;                     /* without a result */
    ga_matrix *results[GA_MAX_KERNEL_RESULTS]; /* in the types of their pointers */
    ga_examination *trace;                     /* of host code, if it could be traced */
    ga_inspection inspection;
    uint64_t unset; /* the pattern that the results began as */
} ga_launch_outcome;

void ga_outcome_free(ga_launch_outcome *outcome);
/* Sends the launch. Free `outcome` whatever the status. */
ga_status ga_send_launch(ga_experiment *e, const ga_case *inputs, ga_user_launch *launch,
                         ga_launch_outcome *outcome, ga_error *error);
/* One launch, or timed ones with `variations` for the buffers. A crash is GA_DEVICE_FAILED. */
ga_status ga_launch_case(ga_experiment *e, const ga_case *inputs, ga_poisoning poisoning,
                         const ga_variation *variations, ga_launch_outcome *outcome,
                         ga_error *error);
void ga_deliver_print(ga_experiment *e, const char *printed);

/* findings.c */

/* The verdict is about the kernel's results. They stand beside a run with those options or, for
 * NULL, beside whatever is quickest. */
ga_status ga_judge_launch(const ga_experiment *e, const ga_case *inputs,
                          const ga_launch_outcome *outcome, const ga_run_options *beside,
                          ga_comparison **comparison, ga_error *error);
/* The digits stay: they describe the result, which such a fault may leave right. */
void ga_blame(ga_comparison *c, ga_verdict verdict, ga_cause cause, const char *headline,
              const char *format, ...) GA_PRINTF(5);
/* Of a wrong result with no cause: does nothing unless the source shows that fault. */
void ga_blame_lost_update(const ga_experiment *e, const ga_case *inputs, ga_comparison *c);
const char *ga_fault_in(const ga_comparison *c); /* a wrong one's sentence without its opening */
int32_t ga_judged_result(const ga_case *inputs, const ga_comparison *c); /* that it is about */

/* checks.c: the launches that make up one verdict. */

/* A judged launch. It starts as all zero, and a later one with the same bits needs no judging. */
typedef struct ga_evidence {
    ga_launch_outcome outcome;
    ga_comparison *comparison; /* the worst launch's */
    bool varies;
    int launches;
} ga_evidence;

enum { GA_POISONED_LAUNCHES = 3 }; /* one with each poison */

void ga_evidence_free(ga_evidence *evidence);
/* Launches so often, unless that takes long, and looks for the cause of a wrong result. */
ga_status ga_check_case(ga_experiment *e, const ga_case *inputs, const ga_run_options *beside,
                        int launches, ga_evidence *evidence, ga_error *error);
void ga_start_afresh(ga_experiment *e); /* so that the code remembers nothing of its launches */
bool ga_have_same_bits(const ga_launch_outcome *a, const ga_launch_outcome *b);
/* Whether a launch is as good as one that is not wrong, as far as that can be told without the
 * reference. */
bool ga_repeats(const ga_launch_outcome *outcome, const ga_evidence *evidence);

/* timed_check.c: gives the evidence's kernel its timings, unless a timed launch is wrong. */
ga_status ga_check_timed(ga_experiment *e, const ga_case *inputs, bool varies_inputs,
                         ga_evidence *evidence, ga_error *error);
bool ga_is_declared_fixed(const ga_kernel_spec *spec, const char *name);
bool ga_has_fractions(const ga_matrix *m);
/* Whether that input may get other values. Not if another one was made from it. */
bool ga_may_change_values(const ga_experiment *e, const ga_case *inputs, int32_t buffer);

/* trials.c */

ga_trial *ga_trials_add(ga_trials *trials); /* NULL without memory */
/* Counts a launch's verdict towards its trial, which keeps the worst. */
void ga_trial_take(ga_trial *trial, const ga_comparison *launch);
/* ga_check_case. A crash is a wrong trial, not a failure. */
ga_status ga_try_case(ga_experiment *e, const ga_case *inputs, int launches, ga_evidence *evidence,
                      ga_trial *trial, ga_error *error);
/* The same for the given inputs, which it also times unless the result is wrong. */
ga_status ga_try_and_time(ga_experiment *e, bool varies_inputs, ga_evidence *evidence,
                          ga_trial *trial, ga_error *error);
/* Opens an experiment, and hands it and empty trials to `work`. */
ga_status ga_run_trials(ga_session *session, const ga_kernel_spec *spec, const ga_job_spec *job,
                        const ga_observer *observer,
                        ga_status (*work)(ga_experiment *, ga_trials *, ga_error *),
                        ga_trials **trials, ga_error *error);

/* stress.c: sums up the trials in their verdict, headline and detail. */
void ga_describe_stress(ga_trials *trials, int launches);
/* stress_values.c: adds a trial for each kind of values, up to the first that fails. */
ga_status ga_try_other_values(ga_experiment *e, const ga_case *inputs, const ga_trial *shape,
                              ga_trials *trials, int *launches, ga_error *error);

/* replay_check.c: makes the given inputs' trial wrong if a few changed cells go unnoticed. */
ga_status ga_try_small_change(ga_experiment *e, ga_trial *given, int *launches, ga_error *error);

/* trace_log.c and sanitizer_log.c */
void ga_add_defect(ga_examination *examination, const ga_defect *defect); /* or to its like */
/* The fields of the first line from `log` on that has the tag; NULL if there is none. */
const char *ga_tagged_line(const char *log, const char *tag);
ga_status ga_check_refusal(const char *log, ga_error *error);
/* Whether a path names the source or one of its files. It gives the defect that place. */
bool ga_place_defect(const ga_build *build, const char *place, ga_defect *defect);
/* Takes the next of a line's fields. False at the end of the line. */
bool ga_next_field(const char **at, char *field, size_t size);
/* Leaves `*examination` NULL if the log has no trace and is of no whole program. */
ga_status ga_read_trace(const char *log, const ga_build *build, ga_examination **examination,
                        ga_error *error);
/* `plan` may be NULL. Fails if the sanitizer could not do its work. */
ga_status ga_read_sanitizer_log(const char *log, const ga_build *build, const ga_launch_plan *plan,
                                ga_examination *examination, ga_error *error);
const ga_defect *ga_first_defect(const ga_examination *examination); /* to blame; may be NULL */

#endif
