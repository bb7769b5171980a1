/* What the files that judge a script share. */
#ifndef GA_VERIFY_SCRIPT_H
#define GA_VERIFY_SCRIPT_H

#include "run/run.h"
#include "verify/findings.h"

typedef struct ga_script_check {
    ga_session *session;
    const ga_job *job;
    const ga_observer *observer;
    ga_error *error;
} ga_script_check;

/* script_references.c: the references of the outputs, along one run's path. */
typedef struct ga_path_references {
    const ga_script_check *check;
    const ga_run_record *run;
    int32_t flips;                        /* see ga_script_setup */
    ga_script_reply usual;                /* for all outputs at once, as most need no other */
    ga_role roles[GA_MAX_SCRIPT_OUTPUTS]; /* of those */
    size_t output;                        /* that is being judged */
} ga_path_references;

ga_status ga_fetch_usual_references(ga_path_references *references);
ga_shape ga_reference_shape(const ga_path_references *references);
/* ga_verify, for the present output. It takes that output's part of `usual`. */
ga_status ga_verify_output(ga_path_references *references, const ga_matrix *given,
                           ga_comparison *comparison);

/* script_agreement.c. The digits are 0 unless they are half of the type's, in every cell. Zeros
 * and NaN have none. */
int32_t ga_agreed_digits(const ga_matrix *a, const ga_matrix *b);
bool ga_agreement_suffices(const ga_job *job, ga_run_record *const runs[2], bool is_given);

/* script_lines.c: judges runs of single lines on that side's device, and gives the comparison its
 * lines. `first` gets the earliest that fails, or a line of 0. */
ga_status ga_check_lines(const ga_script_check *check, int side, ga_auditing auditing,
                         ga_comparison *comparison, ga_line_verdict *first);

#endif
