#ifndef GA_RUN_JOB_H
#define GA_RUN_JOB_H

#include "script/script.h"

struct ga_job {
    ga_formula source; /* owns its text and symbols */
    ga_graph graph;
    ga_matrix **leaves;
    ga_check check;
    ga_script *script; /* unless it is one expression; `graph` then has only the inputs */
    struct ga_job_labels *labels; /* NULL unless an input that it reads has any */
    bool inspects;
    bool keeps_reference;                  /* in the session, for a like job */
    const ga_matrix *const *given_outputs; /* while several are being judged; else NULL */
    bool is_audit;                         /* its graph is a line of a script, which `source` has */
    /* For ga_judge: the run that stands beside the given result, and the labels of both. NULL: one
     * on the CPU, beside a "given result". */
    const ga_run_options *beside;
    const char *run_labels[2];
};

/* An expression's job without its leaves, to be freed whatever the outcome. */
ga_status ga_job_parse(const ga_job_spec *spec, ga_job **job, ga_error *error);
/* The same for a script too. */
ga_status ga_job_read(const ga_job_spec *spec, ga_job **job, ga_error *error);

/* Makes the matrix of a leaf that is not an input. */
ga_status ga_generate(const ga_graph *graph, const ga_node *leaf, uint64_t seed,
                      const ga_observer *observer, ga_matrix **matrix, ga_error *error);

#endif
