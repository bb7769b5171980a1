/* The labels of a graph's nodes, worked out as the nodes are added. Each kind of node has a rule,
 * so a function that is made of nodes needs none. Labels are no part of the graph: it is the same
 * with and without them, and a builder has a labelling only if an input has labels. */
#ifndef GA_EXPR_LABELLING_H
#define GA_EXPR_LABELLING_H

#include "expr/builder.h"
#include "expr/label_lists.h"

typedef struct ga_sides {
    const ga_labels *of[2]; /* the rows, the columns */
} ga_sides;

typedef struct ga_labelling {
    ga_label_pool pool;
    ga_sides *nodes;
} ga_labelling;

/* Gives a builder that has no nodes yet a labelling, if any symbol has labels. */
void ga_labelling_start(ga_builder *b);
void ga_labelling_free(ga_labelling *labelling);
void ga_label_new_node(ga_builder *b); /* the last one */
/* Frees the lists that no node has, after nodes were dropped. */
void ga_labelling_sweep(ga_builder *b);

/* The rest do nothing in a builder without a labelling. */
ga_sides ga_labels_of(const ga_builder *b, ga_id id);
/* Of a matrix with cells from all over these two: lost, if they have any. */
ga_sides ga_labels_mixed(const ga_builder *b, ga_id x, ga_id y);
/* For a new node whose maker knows more about it than its kind tells. */
void ga_set_labels(ga_builder *b, ga_id id, ga_sides sides);
void ga_label_input(ga_builder *b, ga_id id, const ga_symbol *input);
void ga_label_factors(ga_builder *b, ga_factoring asked, ga_id a, const ga_id factors[GA_FACTORS]);

static inline int64_t ga_side_length(ga_shape shape, int side)
{
    return side == 0 ? shape.rows : shape.cols;
}

#endif
