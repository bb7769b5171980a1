/* Cheaper ways than the whole reference to check an expression with large products. */
#ifndef GA_EXPR_SAMPLING_H
#define GA_EXPR_SAMPLING_H

#include "expr/graph.h"

/* The graph of `count` rows of the result, with the same leaves and without the literals. Which
 * rows is left to whoever evaluates its GA_NODE_SAMPLE nodes. */
ga_status ga_graph_sample(const ga_graph *graph, int64_t count, ga_graph *sampled, ga_error *error);

/* The time that the reference spends on products, in real multiply-adds of float64. */
double ga_graph_product_work(const ga_graph *graph);

/* Whether the result is a sum of scaled products and other terms. It can then be multiplied by a
 * column without computing any product. */
bool ga_graph_is_projectable(const ga_graph *graph);

/* Random in sign and size, and never small. */
double ga_projection_weight(int64_t index);

#endif
