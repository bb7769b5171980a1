/* What products share with solves. */
#ifndef GA_REFERENCE_PRODUCT_H
#define GA_REFERENCE_PRODUCT_H

#include "reference/reference.h"

typedef enum ga_side { GA_LEFT, GA_RIGHT } ga_side;

/* A matrix made ready to multiply. Its lines are its rows on the left, its columns on the right. */
typedef struct ga_factor {
    ga_side side;
    ga_table values;
    ga_line_norms *lines;
    double *units;    /* per line: a power of two just above its finite magnitudes */
    ga_table squares; /* of the magnitudes, in those units; made when first needed */
    ga_table singles; /* the same for the values: see ga_factor_singles */
} ga_factor;

/* factor.c */
/* A line of an argument of `user`, which as a product may round it. */
void ga_evaluate_factor(const ga_evaluation *e, const ga_node *user, ga_side side, ga_line line,
                        ga_bounded *cells, ga_replicas *replicas);

/* Takes over `values`, also on failure. */
ga_status ga_factor_create(ga_table *values, ga_side side, ga_factor **factor, ga_error *error);
void ga_factor_free(ga_factor *factor);
/* An argument of `user` as a factor. It belongs to the argument's state, for later products too. */
ga_status ga_factor_of(const ga_evaluation *e, const ga_node *user, ga_side side,
                       ga_factor **factor);
ga_status ga_factor_square(ga_factor *factor, ga_error *error);
/* Replicas are multiplied in float32, each line scaled so that its unit becomes GA_SINGLE_TOP. What
 * is then below GA_SINGLE_BOTTOM is dropped. No product or sum of such leaves float32's range. */
#define GA_SINGLE_TOP 0x1p45
#define GA_SINGLE_BOTTOM 0x1p-60
/* Gives the real parts, row by row, and then any imaginary ones. */
ga_status ga_factor_singles(ga_factor *factor, const float **singles, ga_error *error);
double ga_unit_above(double size);

/* multiply.c */
/* c += sign · a·b over the first `terms` terms, in double-double if `c` has low parts. Leaves the
 * errors alone. */
void ga_table_multiply(const ga_evaluation *e, const ga_table *a, const ga_table *b, int64_t terms,
                       double sign, const ga_table *c);
/* A new table with a·b as adding its terms in order gives it in `dtype`. Its errors are the
 * deviations that this replay shows. */
ga_status ga_table_replay(const ga_evaluation *e, const ga_table *a, const ga_table *b,
                          int64_t terms, ga_dtype dtype, ga_table *replay);

/* inherit.c: adds to the replicas of `out` those of an argument of `user`, whose lines are `lines`,
 * multiplied by sign · `other`. */
ga_status ga_inherit_product(const ga_evaluation *e, const ga_node *user,
                             const ga_line_norms *lines, ga_factor *other, double sign,
                             const ga_table *out);

#endif
