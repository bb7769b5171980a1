#include "expr/graph.h"

#include <stdlib.h>

static void count_uses(ga_node *nodes, int32_t root)
{
    nodes[root].uses = 1;
    for (int32_t id = root; id >= 0; id--) {
        const ga_node *node = &nodes[id];
        /* An element-wise step reads the x of x.*x once. */
        const bool squares = node->kind == GA_NODE_MAP && node->args[0] == node->args[1];
        for (int i = 0; node->uses > 0 && i < (squares ? 1 : node->arg_count); i++)
            nodes[node->args[i]].uses++;
    }
}

bool ga_graph_prune(ga_graph *graph, int32_t root)
{
    int32_t *new_id = calloc((size_t)root + 1, sizeof *new_id);
    if (!new_id)
        return false;
    count_uses(graph->nodes, root);
    graph->count = 0;
    for (int32_t id = 0; id <= root; id++) {
        ga_node node = graph->nodes[id];
        if (node.uses == 0)
            continue;
        node.kinds = 1U << node.kind;
        for (int i = 0; i < node.arg_count; i++) {
            node.args[i] = new_id[node.args[i]];
            node.kinds |= graph->nodes[node.args[i]].kinds;
        }
        if (node.kind == GA_NODE_LEAF)
            node.leaf.index = graph->leaf_count++;
        new_id[id] = graph->count;
        graph->nodes[graph->count++] = node;
    }
    free(new_id);
    return true;
}

int64_t ga_node_terms(const ga_graph *graph, const ga_node *node)
{
    const ga_shape from = graph->nodes[node->args[0]].shape;
    if (node->kind == GA_NODE_PRODUCT)
        return from.cols;
    const bool adds = ga_node_reduces(node, GA_ADDS);
    return adds ? from.rows / node->shape.rows * (from.cols / node->shape.cols) : 0;
}

int64_t ga_text_column(const char *text, int32_t byte)
{
    int64_t column = 1;
    for (int32_t i = 0; i < byte; i++)
        column += (text[i] & 0xC0) != 0x80;
    return column;
}

void ga_graph_free(ga_graph *graph)
{
    free(graph->nodes);
    free(graph->literals);
    *graph = (ga_graph){0};
}
