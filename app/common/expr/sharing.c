/* Merging the equal subexpressions of a graph. */
#include "core/error.h"
#include "expr/graph.h"

#include <stdlib.h>
#include <string.h>

enum { KEY_WORDS = 12 };

/* All that decides a node's value. */
typedef struct key {
    int64_t words[KEY_WORDS];
} key;

static key key_of(const ga_node *node)
{
    key k = {{node->kind << 8 | node->shape.dtype, node->shape.rows, node->shape.cols,
              (int64_t)node->pages << 8 | node->axes, node->arg_count > 0 ? node->args[0] : -1,
              node->arg_count > 1 ? node->args[1] : -1}};
    int64_t *detail = k.words + 6;
    if (node->kind == GA_NODE_CONSTANT)
        memcpy(detail, &node->value, sizeof node->value);
    else if (node->kind == GA_NODE_SLICE || node->kind == GA_NODE_CONVOLVE)
        memcpy(detail, &node->slice, sizeof node->slice);
    else if (node->kind == GA_NODE_VIEW)
        memcpy(detail, &node->view, sizeof node->view);
    else if (node->kind == GA_NODE_ZOOM)
        memcpy(detail, &node->zoom, sizeof node->zoom);
    else if (node->kind == GA_NODE_REDUCE)
        *detail = node->reduce.divisor * GA_REDUCTION_COUNT + node->reduce.kind;
    else if (node->kind == GA_NODE_SCAN || node->kind == GA_NODE_SORT ||
             node->kind == GA_NODE_TALLY)
        memcpy(detail, &node->statistic, sizeof node->statistic);
    else if (node->kind == GA_NODE_FACTOR)
        memcpy(detail, &node->factoring, sizeof node->factoring);
    else if (node->kind == GA_NODE_LEAF)
        *detail = node->leaf.index;
    else if (node->kind == GA_NODE_GENERATE)
        memcpy(detail, &node->leaf, sizeof node->leaf);
    else if (node->kind == GA_NODE_MAP)
        *detail = node->op;
    else if (node->kind == GA_NODE_FFT)
        *detail = 2 * node->half + node->inverse;
    else /* which is also `corners` and `in_place` */
        *detail = node->conjugate;
    return k;
}

static size_t hash_of(const key *k)
{
    uint64_t hash = 0;
    for (int i = 0; i < KEY_WORDS; i++)
        hash = ((hash ^ hash >> 31) + (uint64_t)k->words[i]) * 0x9E3779B97F4A7C15U;
    return (size_t)(hash >> 24);
}

/* `slots` holds the numbers of the distinct nodes so far, plus 1. */
static int32_t first_like(const ga_node *nodes, int32_t id, int32_t *slots, size_t count)
{
    const key own = key_of(&nodes[id]);
    size_t slot = hash_of(&own) % count;
    for (; slots[slot] > 0; slot = (slot + 1) % count) {
        const key other = key_of(&nodes[slots[slot] - 1]);
        if (memcmp(&own, &other, sizeof own) == 0)
            return slots[slot] - 1;
    }
    slots[slot] = id + 1;
    return id;
}

ga_status ga_graph_share(const ga_graph *graph, ga_graph *shared, ga_error *error)
{
    const size_t count = (size_t)graph->count;
    int32_t *firsts = calloc(3 * count, sizeof *firsts); /* and then the slots */
    *shared = (ga_graph){.nodes = malloc(count * sizeof(ga_node))};
    for (int32_t id = 0; firsts && shared->nodes && id < graph->count; id++) {
        ga_node *node = &shared->nodes[id];
        *node = graph->nodes[id];
        node->uses = 0;
        for (int i = 0; i < node->arg_count; i++)
            node->args[i] = firsts[node->args[i]];
        firsts[id] = first_like(shared->nodes, id, firsts + count, 2 * count);
    }
    const bool is_done = firsts && shared->nodes && ga_graph_prune(shared, graph->count - 1);
    free(firsts);
    if (is_done)
        return GA_OK;
    ga_graph_free(shared);
    return ga_fail_memory(error, count * sizeof(ga_node));
}
