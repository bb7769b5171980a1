/* A family is a kind of step that backends execute. Its descriptor holds what the plan, the tiling
 * and the timings need to know of it. */
#ifndef GA_EXPR_FAMILIES_H
#define GA_EXPR_FAMILIES_H

#include "expr/graph.h"
#include "expr/plan.h"

/* How a step is cut when it does not fit the device. */
typedef enum ga_tiling_rule {
    GA_NO_TILES,
    GA_TILES_OF_CELLS, /* the same window of every input and of the result */
    GA_TILES_TRANSPOSED,
    GA_TILES_OF_PRODUCT, /* along the inner size too */
    GA_TILES_OF_INPUT    /* each gives a partial result */
} ga_tiling_rule;

/* Which cells get a thread each in a GPU's naive variant. */
typedef enum ga_naive_rule {
    GA_NO_NAIVE_KERNEL,
    GA_THREAD_PER_RESULT,
    GA_THREAD_PER_INPUT
} ga_naive_rule;

typedef struct ga_step_family {
    const char *name; /* in a sentence: "the product" */
    ga_node_kind node;
    uint32_t dtypes; /* a bit for each type that the backends have code for */
    /* Copies the node's own parameters to its step. May be NULL. */
    void (*lower)(const ga_node *node, ga_step *step);
    double (*flops)(const ga_step *step);
    ga_tiling_rule tiling;
    ga_naive_rule naive;
    bool factorises;
} ga_step_family;

const ga_step_family *ga_family_of(ga_step_kind kind);
/* GA_STEP_KIND_COUNT for a node that is a leaf or a view. */
ga_step_kind ga_step_kind_of(ga_node_kind node);

#endif
