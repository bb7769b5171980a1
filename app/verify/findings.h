/* What the files of this folder share. */
#ifndef GA_VERIFY_FINDINGS_H
#define GA_VERIFY_FINDINGS_H

#include "verify/verify.h"

/* One result against one reference. */
typedef struct ga_tally {
    int64_t beyond; /* cells past their allowance */
    int64_t vague;  /* cells that differ where anything is allowed */
    double max_error, summed_error, summed_share;
    int64_t worst; /* the cell that uses most of its allowance */
    double worst_error, worst_share;
} ga_tally;

/* The verdict on one result. */
typedef struct ga_finding {
    int side;
    ga_verdict verdict;
    ga_cause cause;
    char explanation[256];
    ga_tally tally;
} ga_finding;

/* survey.c */
ga_status ga_survey(const ga_matrix *result, const ga_reference *reference,
                    const ga_observer *observer, ga_tally *tally, ga_error *error);
/* Counts the cells whose bits differ between the two results, and the largest difference. */
void ga_survey_difference(ga_comparison *comparison);
bool ga_tally_is_worse(const ga_tally *a, const ga_tally *b);
ga_scalar ga_cell_of(const ga_matrix *matrix, int64_t index);
/* Whether `value` would be right for the reference's cell `index`. */
bool ga_is_allowed(ga_scalar value, const ga_reference *reference, int64_t index);

/* patterns.c: names the cause of a wrong result if its cells show one. */
void ga_find_pattern(const ga_matrix *result, const ga_reference *reference, ga_finding *finding);

/* digits.c: what printing did to a matrix that was read from text. Zero for any other. */
typedef struct ga_printing {
    int digits;     /* the most significant digits of any number */
    double quantum; /* the finest decimal place of any number, at most 1 */
} ga_printing;
ga_printing ga_printing_of(const ga_matrix *matrix);
/* How far printing can have moved a number. */
double ga_printing_slack(ga_printing printing, double value);

/* sentences.c */
void ga_describe_verdict(ga_comparison *comparison, const ga_finding *finding);

#endif
