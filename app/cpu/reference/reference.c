#include "cpu/reference/reference.h"

#include "expr/sampling.h"

#include <stdlib.h>

enum { DEEPEST_ON_DEMAND = 32 }; /* bounds the recursion */

typedef ga_status whole_node(const ga_evaluation *, const ga_node *, const ga_table *);

static whole_node *computation_of(ga_node_kind kind)
{
    switch (kind) {
    case GA_NODE_PRODUCT:
        return ga_reference_product;
    case GA_NODE_REDUCE:
        return ga_reference_reduce;
    case GA_NODE_FFT:
        return ga_reference_fft;
    case GA_NODE_SOLVE:
    case GA_NODE_INVERSE:
        return ga_reference_solve;
    case GA_NODE_DETERMINANT:
        return ga_reference_determinant;
    default:
        return NULL;
    }
}

/* `depths` counts the calls that evaluating each node takes. */
static ga_status prepare_node(const ga_evaluation *e, int32_t id, int *depths)
{
    const ga_node *node = &e->graph->nodes[id];
    whole_node *compute = computation_of(node->kind);
    e->norm_errors[id] = INFINITY;
    if (compute) {
        GA_TRY(ga_table_create(node->shape, false, &e->tables[id], e->error));
        return compute(e, node, &e->tables[id]);
    }
    e->is_exact[id] = node->kind != GA_NODE_MAP && node->kind != GA_NODE_RESIZE;
    for (int i = 0; i < node->arg_count; i++) {
        e->is_exact[id] &= e->is_exact[node->args[i]];
        depths[id] = (int)ga_max(depths[id], depths[node->args[i]] + 1);
    }
    ga_bound_norm(e, id);
    /* Each cell of a resize asks for four of its argument's. */
    if (node->kind == GA_NODE_RESIZE)
        depths[id] += DEEPEST_ON_DEMAND / 2;
    if (depths[id] < DEEPEST_ON_DEMAND)
        return GA_OK;
    depths[id] = 0;
    ga_table table;
    GA_TRY(ga_tabulate(e, id, &table));
    e->tables[id] = table;
    return GA_OK;
}

typedef struct destination {
    void *const *outputs;
    ga_dtype dtype, wide;
} destination;

static void write_cell(const void *context, int64_t index, const ga_bounded *cell)
{
    const destination *to = context;
    const ga_scalar high = {(double)cell->re, (double)cell->im};
    ga_cell_store(to->outputs[GA_REFERENCE_VALUE], to->wide, index, high);
    ((double *)to->outputs[GA_REFERENCE_ALLOWED])[index] = cell->error;
    if (to->dtype == to->wide && ga_is_finite(*cell))
        ga_cell_store(to->outputs[GA_REFERENCE_REMAINDER], to->wide, index,
                      (ga_scalar){(double)(cell->re - high.re), (double)(cell->im - high.im)});
}

static ga_node as_assumed(ga_node node, ga_model model)
{
    if (ga_model_is_single(model) && node.shape.dtype != GA_INT32)
        node.shape.dtype = ga_dtype_converted(node.shape.dtype, GA_FLOAT32);
    if (model == GA_MODEL_OTHER_GRID && node.kind == GA_NODE_RESIZE)
        node.corners = !node.corners;
    return node;
}

/* A projection and a residual are worth having because they do without the costly nodes. */
static bool is_needed(const ga_graph *graph, int32_t id, ga_purpose purpose)
{
    if (purpose == GA_PROJECTION)
        return !ga_node_follows(&graph->nodes[id], GA_NODE_PRODUCT);
    return purpose != GA_RESIDUAL || id < graph->count - 1;
}

static ga_status answer(const ga_evaluation *e, const ga_question *question, void *const *outputs)
{
    if (question->purpose == GA_PROJECTION)
        return ga_reference_projection(e, outputs[0]);
    if (question->purpose == GA_RESIDUAL)
        return ga_reference_residual(e, question, outputs[0]);
    const int32_t last = e->graph->count - 1;
    const ga_dtype dtype = e->written[last].shape.dtype;
    ga_evaluate_all(e, last, write_cell, &(destination){outputs, dtype, ga_dtype_wide(dtype)});
    e->facts->norm_allowed = e->norm_errors[last];
    return GA_OK;
}

static ga_status evaluate(const ga_graph *graph, const ga_question *question, void *const *leaves,
                          void *const *outputs, const ga_observer *observer, ga_error *error)
{
    const size_t count = (size_t)graph->count;
    ga_graph assumed = *graph;
    ga_facts unasked;
    ga_node *nodes = assumed.nodes = calloc(count, sizeof *nodes);
    const ga_evaluation e = {
        .graph = &assumed,
        .written = graph->nodes,
        .model = question->model,
        .sample = &question->sample,
        .leaves = leaves,
        .tables = calloc(count, sizeof(ga_table)),
        .is_exact = calloc(count, sizeof(bool)),
        .norm_errors = calloc(count, sizeof(double)),
        .facts = question->purpose == GA_PROJECTION ? &unasked : outputs[GA_REFERENCE_FACTS],
        .observer = observer,
        .error = error};
    int *depths = calloc(count, sizeof *depths);
    ga_status status = nodes && e.tables && e.is_exact && e.norm_errors && depths
                           ? GA_OK
                           : ga_fail_memory(error, count * sizeof(ga_node));
    for (int32_t id = 0; id < graph->count && status == GA_OK; id++) {
        nodes[id] = as_assumed(graph->nodes[id], question->model);
        if (is_needed(graph, id, question->purpose))
            status = prepare_node(&e, id, depths);
    }
    if (status == GA_OK)
        status = answer(&e, question, outputs);
    for (size_t id = 0; e.tables && id < count; id++)
        ga_table_free(&e.tables[id]);
    free(nodes);
    free(e.tables);
    free(e.is_exact);
    free(e.norm_errors);
    free(depths);
    return status;
}

ga_status ga_reference_compute(const ga_graph *graph, const ga_question *question,
                               void *const *leaves, void *const *outputs,
                               const ga_observer *observer, ga_error *error)
{
    const ga_sample *sample = &question->sample;
    if (sample->count == 0)
        return evaluate(graph, question, leaves, outputs, observer, error);
    for (int32_t i = 0; i < sample->count; i++)
        if (sample->rows[i] >= ga_graph_result(graph)->shape.rows)
            return ga_fail(error, GA_BAD_INPUT, "The sample has a row that the result has not.");
    ga_graph sampled;
    GA_TRY(ga_graph_sample(graph, sample->count, &sampled, error));
    const ga_status status = evaluate(&sampled, question, leaves, outputs, observer, error);
    ga_graph_free(&sampled);
    return status;
}
