/* Lowering the writes of a script's segment to its matrices. */
#include "expr/lowering.h"

/* A leaf, or a part of one. */
static ga_tensor target_of(const ga_lowering *l, int32_t id)
{
    const ga_node *node = &l->nodes[id];
    if (node->kind == GA_NODE_SLICE)
        return ga_slice_of(target_of(l, node->args[0]), node);
    if (node->kind == GA_NODE_VIEW)
        return ga_through_view(target_of(l, node->args[0]), node);
    ga_tensor whole = ga_tensor_dense(node->shape, NULL);
    whole.buffer = node->leaf.index;
    return whole;
}

static bool needs_own_step(const ga_lowering *l, const ga_node *target)
{
    return target->kind == GA_NODE_VIEW && !ga_fuses_view(l->fusion, l->nodes, target);
}

/* Only an element-wise step can write to a window. */
void ga_place_value(ga_lowering *l, int32_t id)
{
    const ga_node *store = &l->nodes[id];
    const ga_node *value = &l->nodes[store->args[0]];
    ga_placement *place = &l->places[store->args[0]];
    const ga_node *target = &l->nodes[store->args[1]];
    l->places[store->args[1]].is_target = target->kind == GA_NODE_VIEW && target->uses == 1;
    const bool is_whole = target->kind == GA_NODE_LEAF && !store->in_place;
    const bool fits = is_whole ? !ga_is_view(l, value)
                               : value->kind == GA_NODE_MAP &&
                                     (value->uses == 1 || l->groupings[store->args[0]].is_absorbed);
    if (fits && !place->has_home && !needs_own_step(l, target))
        *place = (ga_placement){target_of(l, store->args[1]), .has_home = true, .store = id};
}

/* A step may compute some cells twice, so it cannot even overwrite the very cells that it reads. */
bool ga_overwrites_input(const ga_step *step)
{
    for (int32_t i = 0; i < step->input_count && step->out.rows * step->out.cols > 1; i++)
        if (ga_tensors_overlap(&step->in[i], &step->out))
            return true;
    return false;
}

void ga_lower_store(ga_lowering *l, int32_t id)
{
    const int32_t value = l->nodes[id].args[0];
    const ga_tensor target = target_of(l, l->nodes[id].args[1]);
    ga_placement *place = &l->places[value];
    if (place->store == id)
        return;
    if (l->nodes[value].kind != GA_NODE_CONSTANT && ga_tensors_overlap(&place->tensor, &target)) {
        const ga_tensor copy = ga_new_buffer(l, l->nodes[value].shape);
        ga_lower_copy(l, value, copy);
        place->tensor = copy;
    }
    const ga_node *part = &l->nodes[l->nodes[id].args[1]];
    if (!needs_own_step(l, part)) {
        ga_lower_copy(l, value, target);
        return;
    }
    ga_step step = {.kind = GA_STEP_VIEW, .input_count = 1, .inverse = true, .view = part->view};
    step.in[0] = ga_dense_tensor(l, value);
    step.out = target_of(l, part->args[0]);
    ga_add_step(l, &step);
}

void ga_lower_scatter(ga_lowering *l, int32_t id)
{
    const ga_node *pair = &l->nodes[l->nodes[id].args[0]];
    ga_step step = {
        .kind = GA_STEP_SCATTER, .input_count = 2, .out = target_of(l, l->nodes[id].args[1])};
    for (int i = 0; i < 2; i++) {
        step.in[i] = ga_dense_tensor(l, pair->args[i]);
        if (step.in[i].buffer != step.out.buffer)
            continue;
        step.in[i] = ga_new_buffer(l, l->nodes[pair->args[i]].shape);
        ga_lower_copy(l, pair->args[i], step.in[i]);
    }
    ga_add_step(l, &step);
}
