/* Holding two results against a reference. */
#ifndef GA_VERIFY_VERIFY_H
#define GA_VERIFY_VERIFY_H

#include "core/ops.h"

/* `remainder` is what rounding the value to float64 lost; it may be NULL. */
typedef struct ga_reference {
    ga_matrix *value, *allowed, *remainder;
} ga_reference;

void ga_reference_release(ga_reference *reference);

/* Where references come from. What `compute` leaves in `reference` is the caller's to release. */
typedef struct ga_oracle {
    ga_status (*compute)(const void *context, ga_model model, ga_reference *reference,
                         ga_error *error);
    const void *context;
    bool has_single_product, has_resize; /* of the expression */
    const ga_matrix *given;              /* the second result as another program gave it, or NULL */
} ga_oracle;

/* Fills in a comparison that has only its runs. */
ga_status ga_verify(ga_comparison *comparison, const ga_oracle *oracle, const ga_observer *observer,
                    ga_error *error);

#endif
