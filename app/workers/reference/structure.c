/* Following a structure through the steps that keep it, as in int32(i(1:10)') - 1. */
#include "reference/reference.h"

#include <stdlib.h>
#include <string.h>

/* Whether the slice is the first cells of every line. */
static bool keeps_starts(const ga_node *node, ga_shape from, int axes)
{
    const ga_slice s = node->slice;
    return s.row == 0 && s.col == 0 && s.row_step == 1 && s.col_step == 1 && s.skew == 0 &&
           (axes == GA_DOWN ? node->shape.cols == from.cols : node->shape.rows == from.rows);
}

/* Changes the structure of the node's first argument into its own. False if it has none. */
static bool pass_through(const ga_graph *graph, const ga_node *node, ga_structure *structure)
{
    const ga_shape from = graph->nodes[node->args[0]].shape;
    const ga_node *other = &graph->nodes[node->args[node->arg_count - 1]];
    const bool is_alike = node->shape.rows == from.rows && node->shape.cols == from.cols;
    if (node->kind == GA_NODE_SLICE)
        return structure->kind != GA_COUNTS && keeps_starts(node, from, structure->axes);
    if (node->kind != GA_NODE_MAP) {
        const bool turns = node->shape.rows == from.cols && node->shape.cols == from.rows &&
                           (node->kind == GA_NODE_TRANSPOSE || from.rows == 1 || from.cols == 1);
        structure->axes = structure->axes == GA_DOWN ? GA_ACROSS : GA_DOWN;
        return turns;
    }
    if (structure->kind == GA_RUNNING_SUMS || !is_alike)
        return false;
    if (node->op == GA_OP_CAST)
        return ga_dtype_size(node->shape.dtype) >= sizeof(int32_t);
    structure->slack += node->op == GA_OP_ADD ? other->value.re : -other->value.re;
    return structure->kind == GA_PLACES && other->kind == GA_NODE_CONSTANT &&
           other->value.re == floor(other->value.re) && !ga_dtype_is_complex(node->shape.dtype);
}

static bool may_keep_structure(const ga_node *node)
{
    return node->kind == GA_NODE_SLICE || node->kind == GA_NODE_TRANSPOSE ||
           node->kind == GA_NODE_RESHAPE ||
           (node->kind == GA_NODE_MAP &&
            (node->op == GA_OP_CAST || node->op == GA_OP_ADD || node->op == GA_OP_SUBTRACT));
}

static ga_known_structure structure_of(const ga_evaluation *e, int32_t id, int depth)
{
    const ga_node *node = &e->graph->nodes[id];
    if (depth == 0 || !may_keep_structure(node))
        return e->states[id].structure;
    ga_known_structure known = structure_of(e, node->args[0], depth - 1);
    return pass_through(e->graph, node, &known.of_cells) ? known : (ga_known_structure){0};
}

ga_status ga_copy_structure(const ga_evaluation *e, int32_t id, ga_known_structure *copy)
{
    enum { MOST_STEPS = 8 };
    const ga_known_structure known = structure_of(e, id, MOST_STEPS);
    *copy = (ga_known_structure){0};
    if (known.of_cells.kind == GA_PLACES) {
        const int64_t count = known.lines * known.length;
        GA_TRY(ga_allocate(copy->ranks, count, e->error));
        memcpy(copy->ranks, known.ranks, (size_t)count * sizeof *known.ranks);
    }
    *copy = (ga_known_structure){known.of_cells, known.lines, known.length, copy->ranks};
    return GA_OK;
}
