/* What a reference assumes of the program whose result it is for. All zeros is correct arithmetic
 * in the expression's own types, with no limit on the exponent before the last step. */
#ifndef GA_EXPR_MODEL_H
#define GA_EXPR_MODEL_H

#include "core/narrow.h"
#include "core/printing.h"
#include "expr/graph.h"

enum {
    /* Also allows for rare errors that are costly to bound: it replays sums to measure them. */
    GA_THOROUGH = 1 << 0,
    GA_LENIENT = 1 << 1,     /* a less careful method: GA_LENIENCY times the errors, in any order */
    GA_VALUES_ONLY = 1 << 2, /* the allowances are not needed */

    GA_IN_ORDER = 1 << 3,  /* each sum's value is what adding its terms one by one gives */
    GA_OVERFLOWS = 1 << 4, /* a step that leaves its type's range gives an infinity */
    GA_FLUSHES = 1 << 5,   /* subnormal numbers may become zero */
    GA_FAST_MATH = 1 << 6,
    GA_PRINTED_INPUTS = 1 << 7, /* the program had the leaves' values before they were printed */

    GA_DRIFTS = 1 << 15, /* a sum whose roundings go one way may be added in any order */

    GA_ALL_SINGLE = 1 << 8,      /* everything in double precision is done in single */
    GA_NARROW_INPUTS = 1 << 9,   /* the leaves are rounded to `narrow` */
    GA_NARROW_RESULTS = 1 << 10, /* the leaves and the steps' results may be stored in `narrow` */

    GA_BY_TRANSFORMS = 1 << 24,   /* any convolution may be computed by Fourier transforms */
    GA_UNTURNED_KERNEL = 1 << 25, /* the convolution of `step` is a correlation */
    GA_ROUNDS_ONCE = 1 << 26,     /* imresize of integers does not round between its passes */

    /* A sum of half precision has a running total of that type too. With GA_IN_ORDER, it takes
     * `run` terms at a time. */
    GA_NARROW_SUMS = 1 << 20,
    GA_NARROW_RUNS = 1 << 21, /* and it first rounds the sum of those */

    /* These four apply to `step`. */
    GA_NARROW_FACTORS = 1 << 11, /* a product rounds its factors to `narrow` */
    GA_OTHER_GRID = 1 << 12,     /* of the two that resize has */
    GA_OTHER_SIGN = 1 << 13,     /* in a Fourier transform's exponent */
    GA_OTHER_CONJUGATE = 1 << 14 /* ' for .', .' for ', and nothing for conj */
};

enum { GA_LENIENCY = 3, GA_PRINTED_LEAVES = 32 };

typedef struct ga_model {
    uint32_t traits;
    ga_narrow narrow;
    int32_t step;          /* as ga_step_of gives it; 0 stands for every step */
    int64_t dropped_terms; /* the last ones of each sum of `step` */
    int32_t choice;        /* from 1: factorisations choose other signs, bases, order and pivots */
    ga_printing printing[GA_PRINTED_LEAVES];
    int32_t run;
    ga_dtype half; /* the coarsest such type that the work has; else GA_DTYPE_AUTO */
} ga_model;

/* Unlike a node's number, this is the same in a graph and in its sample. */
static inline int32_t ga_step_of(const ga_node *node)
{
    return node->place.start + 1;
}

static inline bool ga_model_covers(const ga_model *model, const ga_node *node)
{
    return model->step == 0 || model->step == ga_step_of(node);
}

#endif
