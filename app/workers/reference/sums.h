/* What adding many terms does to a cell, in a product or in a reduction. */
#ifndef GA_REFERENCE_SUMS_H
#define GA_REFERENCE_SUMS_H

#include "reference/reference.h"

#include <string.h>

/* A replay adds the terms one by one in the sum's own type, and notes the error of each of this
 * many stretches. Their root sum of squares is the usual deviation where roundings are random, and
 * a quarter of the whole drift where they all go one way. */
enum { GA_REPLAY_STRETCHES = 16 };

/* Sizes are in units of the sum's length: the root sum of squares of its terms. */
typedef struct ga_sum {
    double terms;    /* that may not be zero */
    double size;     /* the sum's magnitude */
    double replayed; /* the deviation that a replay has shown; 0 without one */
} ga_sum;

/* In those units and in u, the deviation that adding `run` terms one by one gives. */
double ga_noise_in_order(double run, double size);
/* The deviation of the error that the node's additions make, in the same units. */
double ga_sum_noise(const ga_evaluation *e, const ga_node *node, ga_sum sum);

/* Any order gives the exact sum of whole numbers while the type holds all partial sums. Two bits
 * are spared, for the split variant. */
static inline bool ga_holds_whole_sum(const ga_node *node, double terms, double length)
{
    return sqrt(terms) * length * ga_dtype_roundoff(node->shape.dtype) <= 0.25;
}

static inline bool ga_is_replayed(const ga_evaluation *e, const ga_node *node)
{
    return ga_assumes(e, GA_THOROUGH | GA_IN_ORDER) && !ga_dtype_is_integer(node->shape.dtype);
}

/* How many of its terms each sum of the node adds, as the model has it. */
static inline int64_t ga_added_terms(const ga_evaluation *e, const ga_node *node)
{
    const int64_t dropped = ga_model_covers(e->model, node) ? e->model->dropped_terms : 0;
    return ga_max(ga_node_terms(e->graph, node) - dropped, 1);
}

/* To the precision of float32, but not to its range. Unlike a cast, this can be vectorised. */
static inline double ga_round_to_24_bits(double x)
{
    uint64_t bits = 0;
    memcpy(&bits, &x, sizeof bits);
    bits = (bits + 0x0FFFFFFFU + (bits >> 29 & 1)) & ~(uint64_t)0x1FFFFFFFU;
    memcpy(&x, &bits, sizeof x);
    return x;
}

#endif
