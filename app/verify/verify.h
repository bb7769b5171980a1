/* Holding two results against a reference. */
#ifndef GA_VERIFY_VERIFY_H
#define GA_VERIFY_VERIFY_H

#include "gpuarith.h"

/* Fills in a comparison that has its runs, reference and allowance. `remainder` is what rounding
 * the reference to float64 lost; it may be NULL. */
ga_status ga_verify(ga_comparison *comparison, const ga_matrix *remainder,
                    const ga_observer *observer, ga_error *error);

/* sentences.c */
/* `worst_side` is the run whose error makes the worst cell the worst. */
void ga_describe_verdict(ga_comparison *comparison, int worst_side);
void ga_describe_speed(ga_comparison *comparison);

#endif
