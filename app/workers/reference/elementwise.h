/* One element-wise operation on single cells. */
#ifndef GA_REFERENCE_ELEMENTWISE_H
#define GA_REFERENCE_ELEMENTWISE_H

#include "reference/reference.h"

typedef struct ga_map {
    const ga_evaluation *e;
    const ga_node *node;
    ga_op op;
    ga_dtype from;    /* the first argument's type */
    bool is_complex;  /* that type is */
    bool is_ordinary; /* real, rounded as usual, and neither min nor max */
    double roundings; /* that the operation may add, in units of u */
} ga_map;

/* What the arguments' errors do to a result. */
typedef struct ga_effect {
    long double complex slopes[2];
    long double inherited; /* a bound on all of it */
    long double curved;    /* the part of that bound which the slopes do not account for */
    long double noise;     /* the deviation that stands for this part in the replicas */
} ga_effect;

/* An allowance is six deviations or more, so the square of an error stays far below its square. */
#define GA_SECOND_ORDER_NOISE (1.0L / 16)

/* exact_elementwise.c */
ga_map ga_map_of(const ga_evaluation *e, const ga_node *node);
/* Replaces `x` by op(x, y). The two may be the same, and `effect` may be NULL. */
void ga_apply(const ga_map *map, ga_bounded *x, const ga_bounded *y, ga_effect *effect);
/* The smaller or the larger. Its allowance covers the other where either may be chosen. */
ga_bounded ga_extreme(ga_bounded x, ga_bounded y, bool is_complex, bool larger_wins,
                      ga_effect *effect);

/* sensitivity.c: for finite arguments, at least one of which has an error. */
void ga_find_effect(const ga_map *map, ga_bounded x, ga_bounded y, ga_bounded result,
                    ga_effect *effect);

/* The same in float64, for real arguments. `curved` is NaN where that takes more care. */
typedef struct ga_slopes {
    double first, second, curved;
} ga_slopes;
ga_slopes ga_real_slopes(ga_op op, double x, double y, double value, double x_error,
                         double y_error);

/* fast_math.c: what a shortcut may add to the error of op(x, y). */
double ga_fast_math_error(ga_op op, ga_dtype dtype, ga_bounded x, ga_bounded y);

#endif
