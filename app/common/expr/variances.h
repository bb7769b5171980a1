/* Sums of squared distances from the mean. */
#ifndef GA_EXPR_VARIANCES_H
#define GA_EXPR_VARIANCES_H

#include "expr/plan.h"

/* For a reduction that sums (x - mean(x)).^2 over the mean's own lines, that mean; else -1. */
int32_t ga_mean_taken_off(const ga_graph *graph, const ga_node *sum);
/* Rewrites those of float32 lines that are too long to stay on the chip, so that they read their
 * cells once. The graph must be one from ga_graph_share. */
ga_status ga_graph_read_variances_once(ga_graph *graph, const ga_fusion *fusion, ga_error *error);

#endif
