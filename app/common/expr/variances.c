/* With d the distance of a cell from the first of its line, the sum is Σd² − (Σd)²/n. That cancels
 * by a factor of n at worst, which float64 can afford for float32 cells. One complex sum gives both
 * terms. */
#include "expr/variances.h"

#include "core/error.h"
#include "expr/fusion.h"

#include <stdlib.h>

enum { MOST_NODES = 16 }; /* that take the place of one sum */

int32_t ga_mean_taken_off(const ga_graph *graph, const ga_node *sum)
{
    const ga_node *square = &graph->nodes[sum->args[0]];
    const ga_node *gap = &graph->nodes[square->args[0]];
    const ga_node *mean = &graph->nodes[gap->args[1]];
    const bool is_variance = sum->kind == GA_NODE_REDUCE && sum->reduce.kind == GA_REDUCE_SUM &&
                             square->kind == GA_NODE_MAP && square->op == GA_OP_MULTIPLY &&
                             square->args[0] == square->args[1] && gap->kind == GA_NODE_MAP &&
                             gap->op == GA_OP_SUBTRACT && mean->kind == GA_NODE_REDUCE &&
                             mean->reduce.divisor > 1 && mean->args[0] == gap->args[0] &&
                             mean->axes == sum->axes;
    return is_variance ? gap->args[1] : -1;
}

/* Cells that are computed would have to be stored for the sake of the first. */
static bool gains(const ga_graph *graph, const ga_fusion *fusion, const ga_node *sum)
{
    const int32_t id = sum->kind == GA_NODE_REDUCE ? ga_mean_taken_off(graph, sum) : -1;
    if (id < 0 || sum->shape.dtype != GA_FLOAT32)
        return false;
    const ga_node *square = &graph->nodes[sum->args[0]];
    const ga_node *x = &graph->nodes[graph->nodes[id].args[0]];
    return graph->nodes[id].uses + square->uses + graph->nodes[square->args[0]].uses == 3 &&
           x->kind != GA_NODE_MAP && !ga_is_batched(fusion, x->shape) &&
           !ga_short_lines_of(fusion, sum, x->shape);
}

static int32_t add(ga_graph *graph, const ga_node *sum, ga_node node)
{
    node.place = sum->place;
    node.line = sum->line;
    graph->nodes[graph->count] = node;
    return graph->count++;
}

/* `y` is -1 for an operation with one argument. */
static int32_t add_map(ga_graph *graph, const ga_node *sum, ga_op op, ga_dtype dtype, int32_t x,
                       int32_t y)
{
    const ga_shape shape = {graph->nodes[x].shape.rows, graph->nodes[x].shape.cols, dtype};
    return add(graph, sum,
               (ga_node){GA_NODE_MAP, shape, {x, y < 0 ? 0 : y}, y < 0 ? 1 : 2, .op = op});
}

static int32_t divided(ga_graph *graph, const ga_node *sum, int32_t x, int64_t divisor)
{
    const ga_node number = {
        GA_NODE_CONSTANT, {1, 1, GA_FLOAT64}, .is_known = true, .value = {(double)divisor, 0}};
    return divisor == 1 ? x
                        : add_map(graph, sum, GA_OP_DIVIDE, GA_FLOAT64, x, add(graph, sum, number));
}

static int32_t add_one_pass(ga_graph *g, const ga_node *sum, int32_t x, int64_t count)
{
    const int32_t first =
        add(g, sum, (ga_node){GA_NODE_SLICE, sum->shape, {x}, 1, .slice = {0, 1, 0, 1, 0}});
    const int32_t start = add_map(g, sum, GA_OP_CAST, GA_FLOAT64, first, -1);
    const int32_t wide = add_map(g, sum, GA_OP_CAST, GA_FLOAT64, x, -1);
    const int32_t d = add_map(g, sum, GA_OP_SUBTRACT, GA_FLOAT64, wide, start);
    const int32_t square = add_map(g, sum, GA_OP_MULTIPLY, GA_FLOAT64, d, d);
    const int32_t both = add_map(g, sum, GA_OP_COMPLEX, GA_COMPLEX128, d, square);
    const ga_shape shape = {sum->shape.rows, sum->shape.cols, GA_COMPLEX128};
    const int32_t sums =
        add(g, sum,
            (ga_node){
                GA_NODE_REDUCE, shape, {both}, 1, .axes = sum->axes, .reduce = {GA_REDUCE_SUM, 1}});
    const int32_t total = add_map(g, sum, GA_OP_REAL, GA_FLOAT64, sums, -1);
    const int32_t excess =
        divided(g, sum, add_map(g, sum, GA_OP_MULTIPLY, GA_FLOAT64, total, total), count);
    const int32_t squares = add_map(g, sum, GA_OP_IMAG, GA_FLOAT64, sums, -1);
    const int32_t rest = add_map(g, sum, GA_OP_SUBTRACT, GA_FLOAT64, squares, excess);
    return add_map(g, sum, GA_OP_CAST, GA_FLOAT32, divided(g, sum, rest, sum->reduce.divisor), -1);
}

ga_status ga_graph_read_variances_once(ga_graph *graph, const ga_fusion *fusion, ga_error *error)
{
    size_t room = (size_t)graph->count;
    for (int32_t id = 0; id < graph->count; id++)
        room += gains(graph, fusion, &graph->nodes[id]) ? MOST_NODES : 0;
    if (room == (size_t)graph->count)
        return GA_OK;
    ga_graph made = {.nodes = calloc(room, sizeof(ga_node))};
    int32_t *ids = calloc(room, sizeof *ids);
    for (int32_t id = 0; ids && made.nodes && id < graph->count; id++) {
        ga_node node = graph->nodes[id];
        const ga_node *mean =
            gains(graph, fusion, &node) ? &graph->nodes[ga_mean_taken_off(graph, &node)] : NULL;
        node.uses = 0;
        for (int i = 0; i < node.arg_count; i++)
            node.args[i] = ids[node.args[i]];
        ids[id] = mean ? add_one_pass(&made, &node, ids[mean->args[0]], mean->reduce.divisor)
                       : add(&made, &node, node);
    }
    const bool is_done = ids && made.nodes && ga_graph_prune(&made, ids[graph->count - 1]);
    free(ids);
    ga_graph_free(is_done ? graph : &made);
    if (!is_done)
        return ga_fail_memory(error, room * sizeof(ga_node));
    *graph = made;
    return GA_OK;
}
