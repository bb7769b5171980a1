/* Every node is copied, and every symmetric one gets a halved twin. Pruning then drops whichever of
 * the two nothing needs. */
#include "expr/half_spectra.h"

#include "core/error.h"

#include <stdlib.h>

/* The most that one node becomes: a transform, a divisor, a quotient and a conjugate or conversion
 * for one version, and a single node for the other. */
enum { MOST_NODES = 5 };

typedef struct versions {
    int32_t whole, half; /* a node that is not symmetric has one version */
} versions;

typedef struct rewriting {
    const ga_node *nodes;
    versions *made;
    ga_graph *graph;
    ga_text_range place;
} rewriting;

static int32_t add(rewriting *r, ga_node node)
{
    node.uses = 0;
    node.place = r->place;
    r->graph->nodes[r->graph->count] = node;
    return r->graph->count++;
}

static int32_t add_map(rewriting *r, ga_op op, ga_dtype dtype, int32_t arg)
{
    ga_node node = {.kind = GA_NODE_MAP, .op = op, .args = {arg}, .arg_count = 1};
    node.shape = r->graph->nodes[arg].shape;
    node.shape.dtype = dtype;
    return add(r, node);
}

static int32_t divide_by_length(rewriting *r, int32_t arg, const ga_node *transform)
{
    const ga_shape shape = r->graph->nodes[arg].shape;
    const ga_dtype real = ga_dtype_real(shape.dtype);
    const int64_t length = (transform->axes & GA_DOWN ? transform->shape.rows : 1) *
                           (transform->axes & GA_ACROSS ? transform->shape.cols : 1);
    const ga_node divisor = {.kind = GA_NODE_CONSTANT,
                             .shape = {1, 1, real},
                             .is_known = true,
                             .value = ga_round_to_type(real, (ga_scalar){(double)length, 0})};
    const ga_node quotient = {.kind = GA_NODE_MAP,
                              .op = shape.dtype == real ? GA_OP_DIVIDE : GA_OP_UNSCALE,
                              .shape = shape,
                              .args = {arg, add(r, divisor)},
                              .arg_count = 2};
    return add(r, quotient);
}

static int32_t add_transform(rewriting *r, int32_t arg, ga_shape shape, int axes, bool inverse)
{
    ga_node node = {
        .kind = GA_NODE_FFT, .shape = shape, .args = {arg}, .arg_count = 1, .axes = axes};
    node.inverse = inverse;
    node.half = true;
    return add(r, node);
}

/* The inverse transform of real cells is the conjugate of the forward one, over the length. */
static int32_t halve(rewriting *r, ga_node node)
{
    const ga_shape whole = node.shape;
    node.shape = node.symmetric_axes == GA_DOWN
                     ? (ga_shape){whole.cols, whole.rows / 2 + 1, whole.dtype}
                     : (ga_shape){whole.rows, whole.cols / 2 + 1, whole.dtype};
    if (node.kind == GA_NODE_MAP) {
        for (int i = 0; i < node.arg_count; i++)
            node.args[i] = r->made[node.args[i]].half;
        node.symmetric_axes = 0;
        return add(r, node);
    }
    const int32_t half =
        add_transform(r, r->made[node.args[0]].whole, node.shape, node.axes, false);
    node.shape = whole;
    return node.inverse ? divide_by_length(r, add_map(r, GA_OP_CONJ, whole.dtype, half), &node)
                        : half;
}

static bool is_real_transform(const ga_node *nodes, const ga_node *node)
{
    if (node->kind != GA_NODE_MAP || node->op != GA_OP_REAL)
        return false;
    const ga_node *transform = &nodes[node->args[0]];
    return transform->kind == GA_NODE_FFT && transform->pages <= 1 &&
           nodes[transform->args[0]].symmetric_axes == transform->axes;
}

/* A forward transform with a real result is the backward one of the conjugate. The division comes
 * first, where it fuses with the steps that made the spectrum. */
static int32_t transform_back(rewriting *r, const ga_node *transform, ga_shape result)
{
    const ga_dtype dtype = transform->shape.dtype;
    int32_t half = r->made[transform->args[0]].half;
    if (transform->inverse)
        half = divide_by_length(r, half, transform);
    if (r->graph->nodes[half].shape.dtype != dtype)
        half = add_map(r, GA_OP_CAST, dtype, half);
    else if (!transform->inverse)
        half = add_map(r, GA_OP_CONJ, dtype, half);
    return add_transform(r, half, result, transform->axes, true);
}

static versions rewrite(rewriting *r, const ga_node *node)
{
    ga_node copy = *node;
    for (int i = 0; i < node->arg_count; i++)
        copy.args[i] = r->made[node->args[i]].whole;
    r->place = node->place;
    const int32_t whole = is_real_transform(r->nodes, node)
                              ? transform_back(r, &r->nodes[node->args[0]], node->shape)
                              : add(r, copy);
    return (versions){whole, node->symmetric_axes ? halve(r, *node) : whole};
}

ga_status ga_graph_halve_spectra(const ga_graph *graph, ga_graph *halved, ga_error *error)
{
    const size_t count = (size_t)graph->count;
    *halved = (ga_graph){.nodes = calloc(MOST_NODES * count, sizeof(ga_node))};
    rewriting r = {.nodes = graph->nodes, .made = calloc(count, sizeof(versions)), .graph = halved};
    const bool has_room = r.made && halved->nodes;
    for (size_t id = 0; has_room && id < count; id++)
        r.made[id] = rewrite(&r, &graph->nodes[id]);
    const bool is_done = has_room && ga_graph_prune(halved, r.made[count - 1].whole);
    free(r.made);
    if (is_done)
        return GA_OK;
    ga_graph_free(halved);
    return ga_fail_memory(error, MOST_NODES * count * sizeof(ga_node));
}
