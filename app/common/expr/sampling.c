#include "expr/sampling.h"

#include "core/dtype.h"
#include "core/error.h"

#include <stdlib.h>

enum {
    DOUBLE_DOUBLE_COST = 8, /* of a multiply-add, against one in float64 */
    MOST_PROJECTED_NODES = 32
};

/* Whether each row of the node comes from that row of the argument alone. */
static bool keeps_rows(const ga_graph *graph, const ga_node *node, int arg)
{
    if (graph->nodes[node->args[arg]].shape.rows != node->shape.rows || node->pages > 1)
        return false;
    if (node->kind == GA_NODE_REDUCE || node->kind == GA_NODE_FFT)
        return node->axes == GA_ACROSS;
    return node->kind == GA_NODE_MAP || (node->kind == GA_NODE_PRODUCT && arg == 0);
}

/* Node `count + id` becomes the sample of node `id`; pruning keeps what the result's needs. */
ga_status ga_graph_sample(const ga_graph *graph, int64_t count, ga_graph *sampled, ga_error *error)
{
    const size_t bytes = 2 * (size_t)graph->count * sizeof(ga_node);
    *sampled = (ga_graph){.nodes = malloc(bytes)};
    if (!sampled->nodes)
        return ga_fail_memory(error, bytes);
    for (int32_t id = 0; id < graph->count; id++) {
        ga_node node = graph->nodes[id];
        node.uses = 0;
        sampled->nodes[id] = node;
        bool passes_on = false;
        for (int i = 0; i < node.arg_count; i++) {
            if (keeps_rows(graph, &graph->nodes[id], i)) {
                node.args[i] += graph->count;
                passes_on = true;
            }
        }
        if (!passes_on)
            node = (ga_node){GA_NODE_SAMPLE, node.shape, .args = {id}, .arg_count = 1};
        node.shape.rows = count;
        sampled->nodes[graph->count + id] = node;
    }
    if (ga_graph_prune(sampled, 2 * graph->count - 1))
        return GA_OK;
    ga_graph_free(sampled);
    return ga_fail_memory(error, bytes);
}

double ga_graph_product_work(const ga_graph *graph)
{
    double work = 0;
    for (const ga_node *node = graph->nodes; node <= ga_graph_result(graph); node++) {
        if (node->kind == GA_NODE_PRODUCT)
            work += (double)node->shape.rows * (double)node->shape.cols *
                    (double)graph->nodes[node->args[0]].shape.cols *
                    (ga_dtype_is_complex(node->shape.dtype) ? 4 : 1) *
                    (ga_computes_in_single(node->shape.dtype) ? 1 : DOUBLE_DOUBLE_COST);
    }
    return work;
}

/* For an argument that has a product in it. */
static bool is_linear_in(const ga_graph *graph, const ga_node *node, int arg)
{
    if (node->kind != GA_NODE_MAP)
        return node->kind == GA_NODE_PRODUCT;
    const ga_shape shape = graph->nodes[node->args[arg]].shape;
    if (shape.rows != node->shape.rows || shape.cols != node->shape.cols)
        return false;
    if (node->arg_count == 1)
        return node->op == GA_OP_NEGATE ||
               (node->op == GA_OP_CAST && !ga_dtype_is_integer(node->shape.dtype));
    const ga_node *other = &graph->nodes[node->args[!arg]];
    const bool scales = node->op == GA_OP_MULTIPLY || node->op == GA_OP_SCALE ||
                        (arg == 0 && (node->op == GA_OP_DIVIDE || node->op == GA_OP_UNSCALE));
    return node->op == GA_OP_ADD || node->op == GA_OP_SUBTRACT ||
           (scales && other->shape.rows * other->shape.cols == 1 &&
            !ga_node_follows(other, GA_NODE_PRODUCT));
}

/* A node is projected once for each of its uses, so `budget` limits the visits. */
static bool is_projectable(const ga_graph *graph, const ga_node *node, int *budget)
{
    if (node->pages > 1)
        return false;
    for (int i = 0; i < node->arg_count; i++) {
        const ga_node *arg = &graph->nodes[node->args[i]];
        if (ga_node_follows(arg, GA_NODE_PRODUCT) &&
            (--*budget < 0 || !is_linear_in(graph, node, i) || !is_projectable(graph, arg, budget)))
            return false;
    }
    return true;
}

bool ga_graph_is_projectable(const ga_graph *graph)
{
    int budget = MOST_PROJECTED_NODES;
    return is_projectable(graph, ga_graph_result(graph), &budget);
}

double ga_projection_weight(int64_t index)
{
    uint64_t bits = (uint64_t)index + 1;
    for (int round = 0; round < 3; round++)
        bits = (bits ^ bits >> 29) * 0x9E3779B97F4A7C15U;
    const double size = 0.5 + (double)(bits >> 40) * 0x1p-25;
    return bits >> 39 & 1 ? size : -size;
}
