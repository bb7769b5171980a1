#include "expr/labelling.h"

#include "core/array.h"

void ga_labelling_start(ga_builder *b)
{
    bool has_labels = false;
    for (int32_t i = 0; i < b->source->symbol_count; i++)
        has_labels |= b->source->symbols[i].labels[0] || b->source->symbols[i].labels[1];
    if (has_labels && (!(b->labelling = calloc(1, sizeof *b->labelling)) ||
                       !ga_label_pool_open(&b->labelling->pool)))
        ga_refuse_memory(b);
}

void ga_labelling_free(ga_labelling *labelling)
{
    if (!labelling)
        return;
    ga_label_pool_close(&labelling->pool);
    free(labelling->nodes);
    free(labelling);
}

void ga_labelling_sweep(ga_builder *b)
{
    for (ga_id id = 0; id < b->graph->count; id++)
        for (int side = 0; side < 2; side++)
            if (b->labelling->nodes[id].of[side])
                ((ga_labels *)b->labelling->nodes[id].of[side])->is_reached = true;
    ga_label_pool_sweep(&b->labelling->pool);
}

ga_sides ga_labels_of(const ga_builder *b, ga_id id)
{
    return b->labelling && b->status == GA_OK ? b->labelling->nodes[id] : (ga_sides){0};
}

void ga_set_labels(ga_builder *b, ga_id id, ga_sides sides)
{
    if (b->labelling && b->status == GA_OK && id > 0)
        b->labelling->nodes[id] = sides;
}

/* A copy, as a sweep marks lists, and other threads may read the symbol's. */
void ga_label_input(ga_builder *b, ga_id id, const ga_symbol *input)
{
    ga_sides sides = {0};
    for (int side = 0; b->labelling && side < 2; side++)
        sides.of[side] = ga_labels_join(&b->labelling->pool, input->labels[side],
                                        ga_side_length(input->shape, side), NULL, 0);
    ga_set_labels(b, id, sides);
}

/* ---- The rules ------------------------------------------------------------------------------- */

typedef struct rule {
    ga_label_pool *pool;
    const ga_node *node;
    ga_shape shapes[2]; /* of the arguments */
    ga_sides args[2];
} rule;

static int axis_of(int side)
{
    return side == 0 ? GA_DOWN : GA_ACROSS;
}

/* For a side whose lines are made of several of the arguments', or of parts of them. */
static const ga_labels *mixed(const rule *r)
{
    for (int i = 0; i < 2; i++)
        if (r->args[i].of[0] || r->args[i].of[1])
            return r->pool->lost;
    return NULL;
}

ga_sides ga_labels_mixed(const ga_builder *b, ga_id x, ga_id y)
{
    if (!b->labelling)
        return (ga_sides){0};
    const rule r = {&b->labelling->pool, .args = {ga_labels_of(b, x), ga_labels_of(b, y)}};
    return (ga_sides){{mixed(&r), mixed(&r)}};
}

/* A line that is repeated, as the means in X - mean(X) are, names none of the result's. Nor does a
 * scalar, or a mask that only chooses between cells. */
static const ga_labels *of_map(const rule *r, int side)
{
    const ga_node *node = r->node;
    const int64_t length = ga_side_length(node->shape, side);
    const int count = node->op == GA_OP_WHERE || node->op == GA_OP_UNLESS ? 1 : node->arg_count;
    const ga_labels *labels = NULL;
    for (int i = 0; i < count; i++)
        if (ga_side_length(r->shapes[i], side) == length &&
            ga_is_scalar(r->shapes[i]) == ga_is_scalar(node->shape))
            labels = ga_labels_combine(r->pool, labels, r->args[i].of[side], length);
    return labels;
}

static const ga_labels *of_slice(const rule *r, int side)
{
    const ga_slice slice = r->node->slice;
    const ga_shape shape = r->node->shape;
    const ga_labels *const *whole = r->args[0].of;
    if (side == 1)
        return slice.skew
                   ? mixed(r)
                   : ga_labels_pick(r->pool, whole[1],
                                    (ga_positions){shape.cols, slice.col, slice.col_step, NULL});
    const ga_labels *rows = ga_labels_pick(
        r->pool, whole[0], (ga_positions){shape.rows, slice.row, slice.row_step, NULL});
    if (!slice.skew)
        return rows;
    /* A cell of a diagonal stands for its column as much as for its row. */
    const ga_positions cols = {shape.rows, slice.col, slice.skew, NULL};
    return ga_labels_combine(r->pool, rows, ga_labels_pick(r->pool, whole[1], cols), shape.rows);
}

static const ga_labels *of_join(const rule *r, int side)
{
    if (r->node->axes != axis_of(side))
        return ga_labels_combine(r->pool, r->args[0].of[side], r->args[1].of[side],
                                 ga_side_length(r->node->shape, side));
    return ga_labels_join(r->pool, r->args[0].of[side], ga_side_length(r->shapes[0], side),
                          r->args[1].of[side], ga_side_length(r->shapes[1], side));
}

/* A vector may only have been turned. */
static const ga_labels *of_reshape(const rule *r, int side)
{
    if (!ga_is_vector(r->shapes[0]) || !ga_is_vector(r->node->shape))
        return mixed(r);
    return r->args[0].of[r->shapes[0].rows == r->node->shape.rows ? side : !side];
}

/* A filter that runs down the columns leaves them apart. */
static const ga_labels *of_convolution(const rule *r, int side)
{
    const bool stays = ga_side_length(r->shapes[1], side) == 1 &&
                       ga_side_length(r->shapes[0], side) == ga_side_length(r->node->shape, side) &&
                       (side == 0 ? r->node->slice.row : r->node->slice.col) == 0;
    return stays ? r->args[0].of[side] : mixed(r);
}

static const ga_labels *of_side(const rule *r, int side)
{
    const ga_labels *const *first = r->args[0].of;
    const ga_labels *const *second = r->args[1].of;
    switch (r->node->kind) {
    case GA_NODE_MAP:
        return of_map(r, side);
    case GA_NODE_TRANSPOSE:
    case GA_NODE_INVERSE:
        return first[!side];
    case GA_NODE_PRODUCT:
        return side == 0 ? first[0] : second[1];
    case GA_NODE_SOLVE:
        return side == 0 ? first[1] : second[1];
    case GA_NODE_SCAN:
        return first[side];
    case GA_NODE_DIAGONAL:
        return first[0];
    case GA_NODE_REDUCE:
    case GA_NODE_SORT:
    case GA_NODE_FFT:
    case GA_NODE_ZOOM:
        return r->node->axes & axis_of(side) ? mixed(r) : first[side];
    case GA_NODE_RESIZE:
        return ga_side_length(r->shapes[0], side) == ga_side_length(r->node->shape, side)
                   ? first[side]
                   : mixed(r);
    case GA_NODE_CONVOLVE:
        return of_convolution(r, side);
    case GA_NODE_SLICE:
        return of_slice(r, side);
    case GA_NODE_RESHAPE:
        return of_reshape(r, side);
    case GA_NODE_JOIN:
        return of_join(r, side);
    case GA_NODE_DETERMINANT:
    case GA_NODE_FACTOR: /* but see ga_label_factors */
    case GA_NODE_GATHER: /* and script/label_parts.c */
    case GA_NODE_TALLY:
    case GA_NODE_VIEW:
    case GA_NODE_SAMPLE:
    case GA_NODE_FIND:
        return mixed(r);
    case GA_NODE_CONSTANT:
    case GA_NODE_LEAF:
    case GA_NODE_GENERATE:
    case GA_NODE_STORE:
    case GA_NODE_SCATTER:
    case GA_NODE_PAIR:
        break;
    }
    return NULL;
}

void ga_label_new_node(ga_builder *b)
{
    const ga_id id = b->graph->count - 1;
    ga_sides *nodes = ga_array_grow(b->labelling->nodes, (size_t)id, sizeof *nodes);
    if (!nodes) {
        ga_refuse_memory(b);
        return;
    }
    b->labelling->nodes = nodes;
    rule r = {.pool = &b->labelling->pool, .node = &b->graph->nodes[id]};
    for (int i = 0; i < r.node->arg_count; i++) {
        r.shapes[i] = ga_shape_of(b, r.node->args[i]);
        r.args[i] = nodes[r.node->args[i]];
    }
    for (int side = 0; side < 2; side++)
        nodes[id].of[side] = r.node->pages > 1 ? mixed(&r) : of_side(&r, side);
}

/* A factor has one side of the matrix, unless pivots reorder that, and one side of its own. */
void ga_label_factors(ga_builder *b, ga_factoring asked, ga_id a, const ga_id factors[GA_FACTORS])
{
    const ga_sides own = ga_labels_of(b, a);
    if (!own.of[0] && !own.of[1])
        return;
    const ga_labels *lost = b->labelling->pool.lost;
    const ga_labels *both =
        ga_labels_combine(&b->labelling->pool, own.of[0], own.of[1], ga_shape_of(b, a).rows);
    const bool stays = asked.pivoting == GA_NO_PIVOTS;
    ga_sides sides[GA_FACTORS] = {{{lost, lost}}, {{lost, lost}}, {{lost, lost}}};
    switch ((ga_method)asked.method) {
    case GA_LU:
        sides[GA_FIRST_FACTOR].of[0] = stays ? own.of[0] : lost;
        sides[GA_SECOND_FACTOR].of[1] = own.of[1];
        break;
    case GA_QR:
        sides[GA_FIRST_FACTOR].of[0] = own.of[0];
        sides[GA_SECOND_FACTOR].of[1] = stays ? own.of[1] : lost;
        break;
    case GA_CHOLESKY:
        sides[GA_SECOND_FACTOR] = (ga_sides){{both, both}};
        break;
    case GA_SYMMETRIC_EIG:
    case GA_GENERAL_EIG:
        sides[GA_FIRST_FACTOR].of[0] = both;
        break;
    case GA_SVD:
        sides[GA_FIRST_FACTOR].of[0] = own.of[0];
        sides[GA_THIRD_FACTOR].of[0] = own.of[1];
        break;
    case GA_METHOD_COUNT:
        break;
    }
    for (int i = 0; i < GA_FACTORS; i++)
        if (!ga_node_of(b, factors[i]).is_known) /* else it was not asked for */
            ga_set_labels(b, factors[i], sides[i]);
}
