/* Letting go of what the script can no longer reach, so that a loop runs in constant memory. */
#include "expr/labelling.h"
#include "script/machine.h"

#include <string.h>

enum { FEWEST_NEW_NODES = 256 };

static void visit_item(ga_machine *m, ga_item *item, ga_item_visitor *visit, void *context)
{
    if (item->kind == GA_ITEM_MATRIX)
        visit(m, item, context);
    ga_object *object = item->object;
    if (!object || object->visit == m->visits)
        return;
    object->visit = m->visits;
    for (int32_t i = 0; i < object->count; i++)
        visit_item(m, &object->items[i], visit, context);
}

static bool is_dead(const ga_machine *m, const ga_activation *call, int32_t slot)
{
    return !call->masks && !ga_is_live(call->routine, call->at, slot) &&
           !(call == &m->main && call->routine->slots[slot].is_output);
}

void ga_visit_items(ga_machine *m, bool only_live, ga_item_visitor *visit, void *context)
{
    ga_item *item = m->top;
    m->visits++;
    for (const ga_activation *call = m->call; call; call = call->caller) {
        while (item > call->slots) {
            const ptrdiff_t slot = --item - call->slots;
            if (!only_live || slot >= call->routine->slot_count || !is_dead(m, call, (int32_t)slot))
                visit_item(m, item, visit, context);
        }
    }
}

void ga_drop_dead_variables(ga_machine *m)
{
    for (const ga_activation *call = m->call; call; call = call->caller) {
        const bool is_main = call == &m->main;
        for (int32_t slot = 0;
             slot < call->routine->slot_count && !(is_main && m->setup.keeps_variables); slot++)
            if (call->slots[slot].kind == GA_ITEM_MATRIX && is_dead(m, call, slot) &&
                !(is_main && slot == m->last_assigned && m->script->output_count == 0))
                call->slots[slot] = (ga_item){0};
    }
}

static void mark_item(ga_machine *m, ga_item *item, void *marks)
{
    (void)m;
    ((int32_t *)marks)[item->node] = ((int32_t *)marks)[item->mask] = 1;
}

static void move_item(ga_machine *m, ga_item *item, void *new_ids)
{
    (void)m;
    item->node = ((const int32_t *)new_ids)[item->node];
    item->mask = ((const int32_t *)new_ids)[item->mask];
}

/* Literals are copied, since a node may have got its cells long after its neighbours. */
static void pack_literals(ga_machine *m)
{
    ga_graph *graph = &m->graph;
    int64_t count = 0;
    for (const ga_node *node = graph->nodes; node < graph->nodes + graph->count; node++)
        count += ga_is_leaf_of(node, GA_LEAF_LITERAL) ? ga_shape_cells(node->shape) : 0;
    if (graph->literal_count < 2 * count + FEWEST_NEW_NODES)
        return;
    size_t capacity = 1; /* as ga_array_grow expects it */
    while (capacity < (size_t)count)
        capacity *= 2;
    ga_scalar *kept = malloc(capacity * sizeof *kept);
    if (!kept)
        return;
    graph->literal_count = 0;
    for (ga_node *node = graph->nodes; node < graph->nodes + graph->count; node++) {
        if (!ga_is_leaf_of(node, GA_LEAF_LITERAL))
            continue;
        memcpy(kept + graph->literal_count, graph->literals + node->leaf.source,
               (size_t)ga_shape_cells(node->shape) * sizeof *kept);
        node->leaf.source = graph->literal_count;
        graph->literal_count += (int32_t)ga_shape_cells(node->shape);
    }
    free(graph->literals);
    graph->literals = kept;
}

static void pack_nodes(ga_machine *m, int32_t *marks)
{
    ga_node *nodes = m->graph.nodes;
    for (ga_id id = m->graph.count - 1; id > 0; id--)
        for (int i = 0; marks[id] && i < nodes[id].arg_count; i++)
            marks[nodes[id].args[i]] = 1;
    int32_t count = 1;
    marks[0] = 0;
    for (ga_id id = 1; id < m->graph.count; id++) {
        if (!marks[id])
            continue;
        ga_node *node = &nodes[marks[id] = count++];
        if (node != &nodes[id])
            *node = nodes[id];
        if (m->builder.labelling)
            m->builder.labelling->nodes[marks[id]] = m->builder.labelling->nodes[id];
        for (int i = 0; i < node->arg_count; i++)
            node->args[i] = marks[node->args[i]];
        if (node->kind == GA_NODE_LEAF && node->leaf.index > 0)
            m->holdings[node->leaf.index - 1].is_reached = true;
    }
    m->weighed = m->graph.count = count;
}

static void release_unreached(ga_machine *m)
{
    for (ga_holding *h = m->holdings; h < m->holdings + m->holding_count; h++) {
        if (h->array && !h->is_reached && !h->is_borrowed) {
            m->setup.executor->release(m->setup.self, h->array);
            h->array = NULL;
        }
        h->is_reached = false;
    }
    for (ga_object **link = &m->objects; *link;) {
        ga_object *object = *link;
        if (object->visit == m->visits) {
            link = &object->next;
        } else {
            *link = object->next;
            free(object);
        }
    }
}

void ga_collect(ga_machine *m)
{
    int32_t *marks = m->graph.count >= m->collects_at ? ga_clear_marks(m) : NULL;
    if (!marks)
        return;
    ga_weigh_new_nodes(m);
    ga_drop_dead_variables(m);
    ga_visit_items(m, false, mark_item, marks);
    pack_nodes(m, marks);
    ga_visit_items(m, false, move_item, marks);
    release_unreached(m);
    pack_literals(m);
    if (m->builder.labelling)
        ga_labelling_sweep(&m->builder);
    m->collects_at = 2 * m->graph.count + FEWEST_NEW_NODES;
}
