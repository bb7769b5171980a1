/* Which nodes of a graph are computed inside other nodes' steps.
 *
 * A group is a node that is stored, its root, with the nodes that its step computes on the way. A
 * node joins a group if all its users are in that group, so its value need never be stored. */
#ifndef GA_EXPR_FUSION_H
#define GA_EXPR_FUSION_H

#include "expr/graph.h"
#include "expr/plan.h"

enum { GA_LEAST_HELD_BYTES = 4 }; /* a smaller cell still takes a whole register */

typedef struct ga_grouping {
    bool is_absorbed; /* each step that uses it computes it, or reads it in place */
    /* Of a root: the cells that its step walks over. If the step reduces lines on the way, `axes`
     * is GA_ACROSS for rows and GA_DOWN for columns; else it is 0. */
    int64_t rows, cols;
    int axes;
    int32_t stored_by; /* of an absorbed node that a store wants: the root whose step writes it */
} ga_grouping;

/* Whether a program could read or write that view where it lies. `fusion` may be NULL. */
bool ga_fuses_view(const ga_fusion *fusion, const ga_node *nodes, const ga_node *view);
/* GA_ACROSS or GA_DOWN for a reduction of rows or columns that are short enough to be reduced
 * inside a step; else 0. `from` is its argument's shape. */
int ga_short_lines_of(const ga_fusion *fusion, const ga_node *node, ga_shape from);
/* Fills one grouping for each node. False if memory ran out. */
bool ga_group_nodes(const ga_graph *graph, const ga_fusion *fusion, ga_grouping *groupings);

#endif
