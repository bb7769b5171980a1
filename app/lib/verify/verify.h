/* Holding two results against a reference. */
#ifndef GA_VERIFY_VERIFY_H
#define GA_VERIFY_VERIFY_H

#include "expr/query.h"

/* The answer to a ga_query. A projection has only `value`; a residual and a trace only `facts`.
 */
typedef struct ga_reference {
    ga_matrix *value, *allowed;
    ga_matrix *remainder; /* what rounding the value to float64 lost; may be NULL */
    ga_matrix *ranks;     /* see GA_PLACES; may be NULL */
    ga_facts facts;
    ga_sample sample; /* the rows of the result that the matrices have */
    double scale;     /* the least of any cell: see GA_LOOSE_SHARE */
    double loose;     /* that share, or the one for half precision */
    double slight;    /* a relative error that needs no allowance to excuse it */
} ga_reference;

void ga_reference_release(ga_reference *reference);

/* kept_reference.c. Nothing is kept that is large, or if memory is short. */
void ga_keep_reference(ga_session *session, const ga_job *job, const ga_query *query,
                       const ga_reference *reference);
bool ga_recall_reference(const ga_session *session, const ga_job *job, const ga_query *query,
                         ga_reference *reference);

/* Where references come from. What `ask` leaves in `answer` is the caller's to release. `result` is
 * only for GA_RESIDUAL. */
typedef struct ga_reference_source {
    ga_status (*ask)(const void *context, const ga_query *query, const ga_matrix *result,
                     ga_reference *answer, ga_error *error);
    /* For GA_FACTOR_TEST. May be NULL, and so may each factor. */
    ga_status (*test_factors)(const void *context, const ga_query *query,
                              const ga_matrix *const factors[GA_FACTORS], ga_facts *facts,
                              ga_error *error);
    /* If the result is a factor: the others that each side gave with it; NULL where there is none.
     */
    const ga_matrix *companions[2][GA_FACTORS];
    bool is_turned[GA_FACTORS]; /* as in their ga_role */
    const void *context;
    const ga_formula *formula;
    const ga_graph *graph;
    ga_matrix *const *leaves;
    bool wants_sample;      /* only for a result of more than GA_SAMPLE_ROWS rows */
    bool is_about_second;   /* the first result is there only to be shown beside it */
    const ga_matrix *given; /* the second result as another program gave it, or NULL */
    bool has_lines;         /* the text is a script, whose places are told by line and pass */
    bool has_loops;         /* some line of it has run many times */
    int64_t passes;         /* of the line that ran most often; 0 for an expression */
    bool needs_no_cause;    /* it matters only whether the result passes */
} ga_reference_source;

/* Fills in a comparison that has only its runs. */
ga_status ga_verify(ga_comparison *comparison, const ga_reference_source *references,
                    const ga_observer *observer, ga_error *error);

/* The same, with references from the session's CPU worker. `given` and `is_about_second` are as in
 * ga_reference_source. */
ga_status ga_session_verify(ga_session *session, const ga_job *job, const ga_matrix *given,
                            bool is_about_second, const ga_observer *observer,
                            ga_comparison *comparison, ga_error *error);

/* given.c: gives another program's result the size and type of a `wanted` one with so many pages,
 * or says why it does not fit. */
ga_status ga_conform(const ga_matrix *given, ga_shape wanted, int64_t pages,
                     const ga_observer *observer, ga_matrix **result, ga_error *error);

/* script_verify.c */
ga_status ga_verify_script(ga_session *session, const ga_job *job, const ga_matrix *given,
                           const ga_observer *observer, ga_comparison *comparison, ga_error *error);
/* Makes that output each run's result. */
ga_status ga_show_output(ga_comparison *comparison, size_t index, ga_error *error);
/* factors.c: the job with those that are not NULL after its leaves. Free only its `leaves`. */
ga_status ga_add_factors(const ga_job *job, const ga_matrix *const factors[GA_FACTORS],
                         ga_job *with_factors, ga_error *error);
/* session_verify.c */
const char *ga_stage_of(const ga_query *query);

void ga_note_pages(ga_comparison *comparison); /* those of its results */
bool ga_verdict_is_worse(ga_verdict verdict, ga_verdict other);
/* Returns `status`. Unless that is GA_OK, it frees `*comparison` and leaves NULL. */
ga_status ga_comparison_return(ga_status status, ga_comparison **comparison);

#endif
