#include "expr/graph.h"

#include "ops/generate.h"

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

_Static_assert(GA_NODE_PAIR < 32, "a node's `kinds` has a bit for each");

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

int64_t ga_node_page_rows(const ga_node *nodes, const ga_node *node, int arg)
{
    return arg == 0 ? node->shape.rows / node->pages : nodes[node->args[0]].shape.cols;
}

int64_t ga_node_terms(const ga_graph *graph, const ga_node *node)
{
    const ga_shape from = graph->nodes[node->args[0]].shape;
    if (node->kind == GA_NODE_PRODUCT)
        return from.cols;
    const bool adds = ga_node_reduces(node, GA_ADDS);
    return adds ? from.rows / node->shape.rows * (from.cols / node->shape.cols) : 0;
}

double ga_generated_cell(const ga_node *node, int64_t offset)
{
    const ga_leaf *leaf = &node->leaf;
    const bool is_single = ga_computes_in_single(node->shape.dtype);
    const uint64_t at = (uint64_t)offset;
    float singles[2];
    double doubles[2];
    if (leaf->kind == GA_LEAF_EYE)
        return offset / node->shape.cols == offset % node->shape.cols;
    if (leaf->kind == GA_LEAF_RANGE) {
        const double value = ga_range_cell(leaf->first, leaf->step, leaf->last, offset);
        return is_single ? ga_round_float32(value) : value;
    }
    if (leaf->kind == GA_LEAF_RAND)
        return is_single ? ga_uniformf(ga_random_bits(leaf->key, at))
                         : ga_uniform(ga_random_bits(leaf->key, at));
    if (is_single)
        ga_normalsf(leaf->key, at / 2, &singles[0], &singles[1]);
    else
        ga_normals(leaf->key, at / 2, &doubles[0], &doubles[1]);
    return is_single ? singles[at % 2] : doubles[at % 2];
}

int32_t ga_text_line(const char *text, int32_t byte, int32_t *start)
{
    int32_t line = 1;
    *start = 0;
    for (int32_t i = 0; i < byte && text[i]; i++) {
        line += text[i] == '\n';
        *start = text[i] == '\n' ? i + 1 : *start;
    }
    return line;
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
