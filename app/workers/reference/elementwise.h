/* One element-wise operation on single cells. */
#ifndef GA_REFERENCE_ELEMENTWISE_H
#define GA_REFERENCE_ELEMENTWISE_H

#include "reference/reference.h"

/* The arguments of one cell, and the magnitude of its result. */
typedef struct ga_arguments {
    ga_bounded x, y;
    long double size;
    bool is_complex;
} ga_arguments;

/* When an argument that is zero within rounding makes the result so too. */
typedef enum ga_zero_rule {
    GA_ZERO_IF_EITHER = 0,
    GA_ZERO_IF_FIRST,
    GA_ZERO_IF_BOTH,
    GA_ZERO_NEVER
} ga_zero_rule;

/* The part of a rule in error_rules.h that is the same for every type. */
typedef struct ga_error_rule {
    double roundings[2]; /* that it may add, in units of u: for real and for complex cells */
    long double (*spread)(const ga_arguments *p); /* needed if the curve can be NaN */
    double (*fast_math)(const ga_arguments *p);   /* its error there, in units of u; may be NULL */
    double by_exp; /* the absolute error, in u, of a formula with exp that cancels near 0 */
    double by_log; /* the same of a complex logarithm, in which log |x| cancels near 1 */
    double pole;   /* the magnitude of an argument at which it is infinite, if there is one */
    /* Both backends give a whole result exactly, and scripts count on that in tests. */
    bool is_exact_if_whole;
    bool has_kink;       /* its slope is 1 or -1, so no error grows */
    bool is_exponential; /* a moderate argument can take it out of long double's range */
    ga_zero_rule zero;
} ga_error_rule;
extern const ga_error_rule ga_error_rules[GA_OP_COUNT];

typedef struct ga_map {
    const ga_evaluation *e;
    const ga_node *node;
    ga_op op;
    const ga_error_rule *rule;
    ga_dtype from;     /* the first argument's type */
    bool is_complex;   /* that type is */
    bool is_ordinary;  /* real, rounded as usual, and neither min nor max */
    bool is_quick;     /* float64 is precise enough for its value */
    bool keeps_wholes; /* a whole result of exact arguments counts as exact */
    double roundings;  /* that the operation may add, in units of u */
    double moderate;   /* numbers between this and its reciprocal are far from the type's limits */
    ga_dtype half;     /* that its result may be rounded to; else GA_DTYPE_AUTO */
    bool makes_half;   /* it converts to that type, and no program may leave that out */
} ga_map;

/* Whether a script's operation only moves the binary point, as 2 .^ k and x / 8 do. Scripts take
 * whole numbers apart by it. Both devices are exact at that, though CUDA's own pow is not. */
static inline bool ga_moves_point(const ga_map *map, ga_bounded x, ga_bounded y)
{
    if (!map->e->is_segment || map->is_complex)
        return false;
    return map->op == GA_OP_POWER
               ? x.re == 2 && y.re == rintl(y.re) && !ga_assumes(map->e, GA_THOROUGH | GA_LENIENT)
               : map->op == GA_OP_DIVIDE && fabsl(frexpl(y.re, &(int){0})) == 0.5L;
}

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

static inline bool ga_is_representable(long double value, ga_dtype dtype)
{
    return value == ga_round_to_type(ga_dtype_real(dtype), (ga_scalar){(double)value, 0}).re;
}

/* exact_int64.c: corrects the value of op(x, y), or widens its allowance, before it becomes an
 * int64. */
ga_bounded ga_refine_int64(ga_op op, ga_bounded x, ga_bounded y, ga_bounded result);
/* The exact product, of the first `terms` of each sum. */
ga_status ga_multiply_int64(const ga_evaluation *e, const ga_table *left, const ga_table *right,
                            int64_t terms, const ga_table *out);

/* exact_jumps.c: ga_apply for the operations whose value jumps. */
bool ga_has_jumps(ga_op op);
ga_bounded ga_apply_jump(const ga_map *map, ga_bounded x, ga_bounded y, ga_effect *effect);

/* error_rules.c */
ga_bounded ga_map_value(const ga_map *map, ga_bounded x, ga_bounded y);
/* For finite arguments, at least one of which has an error. */
void ga_find_effect(const ga_map *map, ga_bounded x, ga_bounded y, ga_bounded result,
                    ga_effect *effect);
/* ga_apply for most cells: real and of moderate size, with errors that are small beside the
 * distance to any kink or pole. Only their value needs long double. False for any other cell. */
bool ga_apply_ordinary(const ga_map *map, ga_bounded *x, const ga_bounded *y, ga_effect *effect);
/* What the shortcuts of "fast math" may add to the error of op(x, y). */
double ga_fast_math_error(const ga_map *map, ga_bounded x, ga_bounded y);
/* The smaller or the larger. Its allowance covers the other where either may be chosen. */
ga_bounded ga_extreme(ga_bounded x, ga_bounded y, bool is_complex, bool larger_wins,
                      ga_effect *effect);

#endif
