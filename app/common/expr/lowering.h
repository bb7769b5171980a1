/* The state of turning a graph into a plan. */
#ifndef GA_EXPR_LOWERING_H
#define GA_EXPR_LOWERING_H

#include "expr/fusion.h"

typedef struct ga_placement {
    ga_tensor tensor;
    bool has_home; /* `tensor` was set by the user of this node, which wants it written there */
    bool is_inner_join;
    bool is_target;      /* a view that is only written to */
    int32_t store;       /* the node that wants it in its home; else 0 */
    int32_t program;     /* the last that has its value, counted from 1 */
    uint8_t instruction; /* that gives it there */
} ga_placement;

typedef struct ga_lowering {
    const ga_node *nodes;
    ga_placement *places;
    ga_grouping *groupings;
    ga_plan *plan;
    const ga_fusion *fusion;
    bool is_script, out_of_memory;
    int32_t line; /* of the node that is being lowered */
    /* The program that is being written, and the cells that it walks over */
    int32_t program;
    int64_t rows, cols;
} ga_lowering;

/* plan.c */
ga_tensor ga_new_buffer(ga_lowering *l, ga_shape shape);
void ga_add_step(ga_lowering *l, const ga_step *step);
ga_tensor ga_through_view(ga_tensor whole, const ga_node *node);
void ga_lower_copy(ga_lowering *l, int32_t id, ga_tensor out);
ga_tensor ga_dense_tensor(ga_lowering *l, int32_t id);
bool ga_is_view(const ga_lowering *l, const ga_node *node);
ga_tensor ga_home_of(ga_lowering *l, int32_t id);
ga_tensor ga_slice_of(ga_tensor view, const ga_node *node);

/* plan_joins.c */
void ga_place_parts(ga_lowering *l, int32_t id);
void ga_lower_join(ga_lowering *l, int32_t id);

/* plan_stores.c */
void ga_place_value(ga_lowering *l, int32_t id);
bool ga_overwrites_input(const ga_step *step);
void ga_lower_store(ga_lowering *l, int32_t id);
void ga_lower_scatter(ga_lowering *l, int32_t id);

#endif
