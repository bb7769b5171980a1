/* What the files of this folder share. */
#ifndef GA_VERIFY_FINDINGS_H
#define GA_VERIFY_FINDINGS_H

#include "verify/verify.h"

/* One result against one reference. */
typedef struct ga_tally {
    int64_t beyond; /* cells past their allowance */
    int64_t vague;  /* cells that differ where anything is allowed */
    double max_error, summed_error, summed_share;
    int64_t worst; /* the result's cell that uses most of its allowance */
    double worst_error, worst_share;
    long double squared_error;
    double largest; /* magnitude in the reference */
    /* The result as a whole. A test that does not apply leaves zeros. */
    double norm_share;
    double backward_error, backward_allowed;
} ga_tally;

/* The verdict on one result. */
typedef struct ga_finding {
    int side;
    ga_verdict verdict;
    ga_cause cause;
    char explanation[256];
    ga_tally tally;
} ga_finding;

/* What printing did to a matrix that was read from text. Zero for any other. */
typedef struct ga_printing {
    int digits;     /* the most significant digits of any number */
    double quantum; /* the finest decimal place of any number, at most 1 */
} ga_printing;

/* Both verdicts in the making. */
typedef struct ga_inquiry {
    ga_comparison *comparison;
    const ga_oracle *oracle;
    const ga_observer *observer;
    ga_error *error;
    ga_printing printing; /* of a given result */
    ga_sample sample;
    bool is_projected;      /* a projection of every row helped to choose the sample */
    ga_reference reference; /* the usual one, until a result fails it; then the worst case */
    ga_matrix *usually_allowed;
    ga_finding findings[2];
} ga_inquiry;

/* trial.c */
/* The reference under a model, allowing for a given result's printed digits. */
ga_status ga_consult(const ga_inquiry *q, ga_model model, ga_reference *reference);
/* Puts one result to every test that the reference has: cells, norm and residual. */
ga_status ga_try_result(const ga_inquiry *q, const ga_matrix *result, ga_model model,
                        const ga_reference *reference, ga_tally *tally);
bool ga_tally_fails(const ga_tally *tally);

/* survey.c. An `index` is of the reference's cells, which may be only a sample of the result's. */
ga_status ga_survey(const ga_matrix *result, const ga_reference *reference,
                    const ga_observer *observer, ga_tally *tally, ga_error *error);
/* Counts the cells whose bits differ between the two results, and the largest difference. */
void ga_survey_difference(ga_comparison *comparison);
bool ga_tally_is_worse(const ga_tally *a, const ga_tally *b);
ga_scalar ga_cell_of(const ga_matrix *matrix, int64_t index);
/* 0 for two NaN or equal infinities; infinite where they disagree about either. */
double ga_gap(ga_scalar x, ga_scalar y, bool is_complex);
int64_t ga_checked_cells(const ga_reference *reference);
int64_t ga_result_index(const ga_reference *reference, int64_t index);
/* Whether `value` would be right for that cell. */
bool ga_is_allowed(ga_scalar value, const ga_reference *reference, int64_t index);

/* sample.c */
ga_status ga_choose_sample(ga_inquiry *q);
/* A matrix of the result's shape, with the sample's rows in their places and NaN elsewhere. */
ga_status ga_spread_sample(const ga_inquiry *q, const ga_matrix *rows, ga_matrix **whole);

/* causes.c: names the cause of a result that is imprecise or wrong, which may change the verdict.
 */
ga_status ga_find_cause(const ga_inquiry *q, ga_finding *finding);

/* patterns.c */
enum { GA_FEWEST_CELLS = 4 }; /* fewer would fit almost any pattern */
#define GA_LEAST_SCALING                                                                           \
    0x1p-11 /* nearer to 1, a factor cannot be told from a loss of precision                       \
             */
void ga_explain_factor(ga_finding *finding, double factor);
/* Names the cause of a wrong result if its cells show one. */
void ga_find_pattern(const ga_matrix *result, const ga_reference *reference, ga_finding *finding);

/* digits.c */
ga_printing ga_printing_of(const ga_matrix *matrix);
/* How far printing can have moved a number. */
double ga_printing_slack(ga_printing printing, double value);

/* sentences.c: `finding` is the one that the verdict is about. */
void ga_describe_verdict(const ga_inquiry *q, const ga_finding *finding);

#endif
