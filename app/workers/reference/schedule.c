/* Deciding which nodes are stored, for how long, and which carry replicas. */
#include "expr/sampling.h"
#include "expr/variances.h"
#include "reference/reference.h"

#include <stdlib.h>

enum {
    DEEPEST_ON_DEMAND = 32, /* bounds the recursion */
    /* Element-wise steps in a row after which a running bound has become too wide. A small matrix
     * can afford replicas sooner. */
    LONG_RUN = 12,
    SHORT_RUN = 3,
    SMALL_CELLS = 1 << 18,
    /* Beyond these, half of the replicas must do, with the wider allowance that this brings. */
    LARGE_CELLS = 1 << 24
};
#define LARGE_WORK 1e10

static ga_whole_step *reduction_of(ga_reduction reduction)
{
    switch (reduction) {
    case GA_REDUCE_SUM:
    case GA_REDUCE_NORM:
    case GA_REDUCE_MIN:
    case GA_REDUCE_MAX:
        return ga_reference_reduce;
    case GA_REDUCE_PROD:
        return ga_reference_prod;
    }
    return NULL;
}

ga_whole_step *ga_whole_step_of(const ga_node *node)
{
    if (node->pages > 1)
        return ga_reference_pages;
    switch (node->kind) {
    case GA_NODE_PRODUCT:
        return ga_reference_product;
    case GA_NODE_REDUCE:
        return reduction_of(node->reduce.kind);
    case GA_NODE_FFT:
        return ga_reference_fft;
    case GA_NODE_ZOOM:
        return ga_reference_zoom;
    case GA_NODE_CONVOLVE:
        return ga_reference_convolution;
    case GA_NODE_SOLVE:
    case GA_NODE_INVERSE:
        return ga_reference_solve;
    case GA_NODE_DETERMINANT:
        return ga_reference_determinant;
    case GA_NODE_SCAN:
        return node->statistic.reduction == GA_REDUCE_PROD ? ga_reference_prod : ga_reference_scan;
    case GA_NODE_SORT:
        return ga_reference_sort;
    case GA_NODE_TALLY:
        return ga_reference_tally;
    case GA_NODE_FACTOR:
        return ga_reference_factor;
    case GA_NODE_FIND:
        return ga_reference_find;
    case GA_NODE_CONSTANT:
    case GA_NODE_LEAF:
    case GA_NODE_MAP:
    case GA_NODE_TRANSPOSE:
    case GA_NODE_RESIZE:
    case GA_NODE_SLICE:
    case GA_NODE_RESHAPE:
    case GA_NODE_JOIN:
    case GA_NODE_DIAGONAL:
    case GA_NODE_SAMPLE:
    case GA_NODE_GENERATE:
    case GA_NODE_VIEW:
    case GA_NODE_GATHER:
    case GA_NODE_STORE:
    case GA_NODE_SCATTER:
    case GA_NODE_PAIR:
        break;
    }
    return NULL;
}

static int64_t cells_of(const ga_node *node)
{
    return node->shape.rows * node->shape.cols;
}

typedef struct ancestry {
    int depth;      /* of the calls that evaluating it takes */
    int run;        /* of element-wise steps since the last mixing one */
    bool is_spiked; /* that one is a transform, whose bound has more than its replicas */
    bool is_shared; /* its errors, or some that it inherits, also go another way */
    bool is_expanded;
} ancestry;

static bool only_widens(const ga_evaluation *e, const ga_node *node)
{
    const ga_dtype from = e->graph->nodes[node->args[0]].shape.dtype;
    const ga_dtype to = node->shape.dtype;
    const ga_dtype half = ga_state_of(e, node)->half;
    if (half && half != e->states[node->args[0]].half)
        return false;
    return (node->op == GA_OP_CAST || node->op == GA_OP_COMPLEX) && !ga_dtype_is_integer(to) &&
           ga_type(from)->digits <= ga_type(to)->digits;
}

static void look_back(const ga_evaluation *e, int32_t id, ancestry *ancestries, bool stores_all)
{
    const ga_node *node = &e->graph->nodes[id];
    ga_state *state = &e->states[id];
    ancestry *own = &ancestries[id];
    int sharing = 0; /* of its arguments */
    for (int i = 0; i < node->arg_count; i++)
        sharing +=
            ancestries[node->args[i]].is_shared && (i == 0 || node->args[0] != node->args[1]);
    own->is_shared = sharing > 0 || node->uses > 1;
    if (state->is_inherited) { /* it may come from any number of steps */
        *own = (ancestry){.run = LONG_RUN, .is_shared = true};
        return;
    }
    if (ga_node_only_writes(node)) {
        state->gives_replicas = true;
        return;
    }
    if (ga_whole_step_of(node)) {
        state->is_stored = true;
        own->is_spiked = node->kind == GA_NODE_FFT && ga_assumes(e, GA_THOROUGH);
        return;
    }
    const bool computes =
        (node->kind == GA_NODE_MAP && !only_widens(e, node)) || node->kind == GA_NODE_RESIZE;
    state->is_exact = node->arg_count == 0 ? ga_leaf_is_exact(e, node) : !computes;
    for (int i = 0; i < node->arg_count; i++) {
        const ancestry *arg = &ancestries[node->args[i]];
        state->is_exact &= e->states[node->args[i]].is_exact;
        own->depth = (int)ga_max(own->depth, arg->depth + 1);
        own->run = (int)ga_max(own->run, arg->run + computes);
        own->is_spiked |= arg->is_spiked;
    }
    own->is_shared &= !state->is_exact;
    /* Each cell of a resize asks for four of its argument's. */
    own->depth += node->kind == GA_NODE_RESIZE ? DEEPEST_ON_DEMAND / 2 : 0;
    /* So may a cell at a doubtful offset ask for its neighbours. */
    if (node->kind == GA_NODE_GATHER && !e->states[node->args[1]].is_exact)
        own->depth += DEEPEST_ON_DEMAND / 3;
    const bool is_small = cells_of(node) <= SMALL_CELLS;
    const bool may_cancel = sharing == 2 && cells_of(node) <= LARGE_CELLS;
    state->is_measured = node->kind == GA_NODE_MAP && !own->is_spiked &&
                         !ga_assumes(e, GA_VALUES_ONLY) &&
                         (may_cancel || own->run >= (is_small ? SHORT_RUN : LONG_RUN));
    /* A choice reads the arguments of these two itself. */
    const bool is_half_of_choice =
        node->kind == GA_NODE_MAP && (node->op == GA_OP_WHERE || node->op == GA_OP_UNLESS);
    state->is_stored |=
        !is_half_of_choice && (own->depth >= DEEPEST_ON_DEMAND ||
                               (computes && (node->uses > 1 || own->is_expanded || stores_all)));
    own->depth = state->is_stored ? 0 : own->depth;
}

static bool wants_replicas(const ga_evaluation *e, const ga_node *node)
{
    const ga_state *state = ga_state_of(e, node);
    const bool picks = ga_node_reduces(node, GA_PICKS) || node->kind == GA_NODE_SORT ||
                       (node->kind == GA_NODE_TALLY && node->statistic.has_edges);
    return state->gives_replicas || state->is_measured || (ga_whole_step_of(node) && !picks);
}

/* A projection and a residual are worth having because they do without the costly nodes. */
static bool is_skipped(const ga_graph *graph, int32_t id, ga_query_kind kind)
{
    if (kind == GA_PROJECTION)
        return ga_node_follows(&graph->nodes[id], GA_NODE_PRODUCT);
    return kind == GA_RESIDUAL && id == graph->count - 1;
}

static void look_ahead(const ga_evaluation *e, int32_t id, ga_query_kind kind)
{
    const ga_node *node = &e->graph->nodes[id];
    ga_state *state = &e->states[id];
    const bool skipped = is_skipped(e->graph, id, kind);
    state->is_stored &= !skipped;
    if (skipped || id == e->graph->count - 1)
        state->last_use = e->graph->count;
    const int32_t mean = node->kind == GA_NODE_REDUCE ? ga_mean_taken_off(e->graph, node) : -1;
    if (mean >= 0)
        e->states[mean].last_use = (int32_t)ga_max(e->states[mean].last_use, id);
    for (int i = 0; i < node->arg_count; i++) {
        ga_state *arg = &e->states[node->args[i]];
        arg->last_use = (int32_t)ga_max(arg->last_use, state->is_stored ? id : state->last_use);
        arg->gives_replicas |=
            !skipped && wants_replicas(e, node) && ga_passes_on_error(e, node->args[i]);
        arg->feeds_jump |= node->kind == GA_NODE_MAP && ga_op_has(node->op, GA_JUMPS);
        arg->feeds_integer |= ga_dtype_is_integer(node->shape.dtype);
    }
}

static int count_lanes(const ga_evaluation *e)
{
    bool is_large = ga_graph_product_work(e->graph) > LARGE_WORK;
    for (const ga_node *node = e->graph->nodes; node <= ga_graph_result(e->graph); node++)
        is_large |= ga_state_of(e, node)->is_stored && cells_of(node) > LARGE_CELLS;
    return is_large ? GA_REPLICAS / 2 : GA_REPLICAS;
}

ga_status ga_schedule(ga_evaluation *e, ga_query_kind kind)
{
    const ga_node *nodes = e->graph->nodes;
    const int32_t count = e->graph->count;
    ancestry *ancestries = NULL;
    GA_TRY(ga_allocate(ancestries, count, e->error));
    for (const ga_node *node = nodes; node < nodes + count; node++)
        for (int i = 0; node->kind == GA_NODE_MAP && i < node->arg_count; i++)
            ancestries[node->args[i]].is_expanded |=
                cells_of(&nodes[node->args[i]]) < cells_of(node);
    for (int32_t id = 0; id < count; id++)
        look_back(e, id, ancestries, kind == GA_TRACE);
    free(ancestries);
    for (int32_t id = count - 1; id >= 0; id--)
        look_ahead(e, id, kind);
    const uint64_t salt = e->lanes.salt;
    e->lanes = ga_lanes_of(e->is_segment ? GA_REPLICAS : count_lanes(e));
    e->lanes.salt = salt;
    for (int32_t id = 0; id < count; id++) {
        const double cells = (double)cells_of(&nodes[id]);
        if (id > 0 && cells_of(&nodes[id]) == cells_of(&nodes[id - 1])) { /* these are slow */
            e->states[id].known_multiple = e->states[id - 1].known_multiple;
            e->states[id].measured_multiple = e->states[id - 1].measured_multiple;
            continue;
        }
        e->states[id].known_multiple = ga_known_multiple(cells);
        e->states[id].measured_multiple = ga_measured_multiple(cells, e->lanes.count);
    }
    return GA_OK;
}
