#include "reference/reference.h"

#include "expr/sampling.h"
#include "reference/halves.h"
#include "reference/ledger.h"
#include "reference/product.h"

#include <float.h>
#include <stdlib.h>

static ga_node as_assumed(ga_node node, const ga_model *model)
{
    const uint32_t mistakes = ga_model_covers(model, &node) ? model->traits : 0;
    if ((model->traits & GA_ALL_SINGLE && !ga_dtype_is_integer(node.shape.dtype)) ||
        ga_dtype_is_half(node.shape.dtype))
        node.shape.dtype = ga_dtype_converted(node.shape.dtype, GA_FLOAT32);
    if (mistakes & GA_OTHER_GRID && node.kind == GA_NODE_RESIZE)
        node.corners = !node.corners;
    if (mistakes & GA_OTHER_CONJUGATE && node.kind == GA_NODE_TRANSPOSE)
        node.conjugate = !node.conjugate && ga_dtype_is_complex(node.shape.dtype);
    if (mistakes & GA_OTHER_CONJUGATE && node.kind == GA_NODE_MAP && node.op == GA_OP_CONJ)
        node.op = GA_OP_CAST;
    return node;
}

static bool is_cast(const ga_node *node)
{
    return node->kind == GA_NODE_MAP && node->op == GA_OP_CAST;
}

/* If this is the second pass of an imresize, the first one's result stays in floating point. */
static void join_passes(ga_node *nodes, const ga_node *second)
{
    if (second->kind != GA_NODE_ZOOM || !is_cast(&nodes[second->args[0]]))
        return;
    ga_node *between = &nodes[nodes[second->args[0]].args[0]];
    if (is_cast(between) && nodes[between->args[0]].kind == GA_NODE_ZOOM &&
        ga_step_of(between) == ga_step_of(second))
        between->shape.dtype = second->shape.dtype;
}

static void release(ga_state *state)
{
    if (!state->is_inherited)
        ga_table_free(&state->table);
    for (int side = 0; side < 2; side++) {
        ga_factor_free(state->factors[side]);
        state->factors[side] = NULL;
    }
}

static ga_status store_node(const ga_evaluation *e, int32_t id)
{
    const ga_node *node = &e->graph->nodes[id];
    ga_state *state = &e->states[id];
    ga_whole_step *compute = ga_whole_step_of(node);
    ga_table table = {0}; /* until it is whole, the node must not look stored */
    const ga_status status = compute
                                 ? compute(e, node, &table)
                                 : ga_tabulate(e, id, GA_WITH_LOW | GA_WITH_ERRORS | GA_WITH_RANGE,
                                               state->gives_replicas, &table);
    state->table = table;
    return status;
}

typedef struct destination {
    const ga_evaluation *e;
    double *values, *allowed, *remainders; /* the last may be NULL */
} destination;

/* A shortcut for cells that are stored as they are wanted. It stops at one that may not be. */
static bool copy_line(const destination *to, const ga_table *table, double largest, int64_t index,
                      int count)
{
    const int parts = table->planes[GA_IM] ? 2 : 1;
    for (const int64_t end = index + count; index < end; index++) {
        double size = to->allowed[index] = table->planes[GA_ERROR][index];
        for (int part = 0; part < parts; part++)
            size += fabs(to->values[index * parts + part] = table->planes[part][index]);
        if (!(size < largest))
            return false;
        for (int part = 0; to->remainders && part < parts; part++) {
            const double high = table->planes[part][index];
            const double low = ga_table_read(table, GA_RE_LOW + part, index);
            const double sum = to->values[index * parts + part] = low == 0 ? high : high + low;
            to->remainders[index * parts + part] = high - sum + low;
        }
    }
    return true;
}

static void write_line(const void *context, ga_line line, int64_t first, int64_t step)
{
    const destination *to = context;
    const ga_node *node = ga_graph_result(to->e->graph);
    const int parts = ga_dtype_is_complex(node->shape.dtype) ? 2 : 1;
    const ga_dtype stored = ga_stored_dtype(to->e, node);
    const double largest = ga_largest_of(stored);
    const ga_table *table = &ga_state_of(to->e, node)->table;
    const bool is_int64 = node->shape.dtype == GA_INT64;
    if (table->planes[GA_ERROR] && !table->planes[GA_EXPONENT] && step == 1 && !is_int64 &&
        copy_line(to, table, largest, first, line.count))
        return;
    ga_bounded cells[GA_LINE_CELLS];
    ga_evaluate_line(to->e, ga_id_of(to->e, node), line, cells, NULL);
    for (int64_t i = 0, index = first; i < line.count; i++, index += step) {
        ga_bounded *cell = &cells[i];
        if (fabsl(cell->re) + fabsl(cell->im) + cell->error > largest)
            *cell = ga_limit_range(*cell, stored);
        const double allowed = (double)cell->error;
        to->allowed[index] = allowed == 0 && cell->error > 0 ? DBL_TRUE_MIN : allowed;
        if (is_int64)
            ((int64_t *)to->values)[index] = ga_round_int64(cell->re);
        for (int part = 0; part < parts && !is_int64; part++) {
            const long double value = part ? cell->im : cell->re;
            const double high = to->values[index * parts + part] = (double)value;
            if (to->remainders)
                to->remainders[index * parts + part] = isfinite(high) ? (double)(value - high) : 0;
        }
    }
}

void ga_write_reference(const ga_evaluation *e, void *const *outputs)
{
    const ga_shape shape = e->written[e->graph->count - 1].shape;
    const bool is_double = shape.dtype == ga_dtype_wide(shape.dtype);
    const destination to = {e, outputs[GA_REFERENCE_VALUE], outputs[GA_REFERENCE_ALLOWED],
                            is_double ? outputs[GA_REFERENCE_REMAINDER] : NULL};
    ga_for_each_line(shape, write_line, &to);
    ga_ledger_report(e->ledger, shape, to.values, outputs[GA_REFERENCE_FACTS]);
}

static ga_status answer(const ga_evaluation *e, const ga_query *query, void *const *outputs)
{
    if (query->kind == GA_PROJECTION)
        return ga_reference_projection(e, outputs[0]);
    if (query->kind == GA_RESIDUAL)
        return ga_reference_residual(e, query, outputs[0]);
    const int32_t last = e->graph->count - 1;
    if (e->losses && e->losses[last].lost_at >= 0) {
        e->facts->lost_at = ga_step_of(&e->written[e->losses[last].lost_at]);
        e->facts->terms_share = e->losses[last].terms_share;
    } else if (query->kind == GA_FACTOR_TEST) {
        ga_ledger_report(e->ledger, (ga_shape){0}, NULL, e->facts);
    } else if (!e->losses) {
        ga_known_structure known; /* without ranks, which only a script's segment finds */
        GA_TRY(ga_copy_structure(e, last, &known));
        e->facts->structure = known.of_cells;
        ga_write_reference(e, outputs);
    }
    for (int hazard = 0; hazard < GA_HAZARD_COUNT; hazard++)
        if (e->hazards[hazard] <= last)
            e->facts->hazards[hazard] = ga_step_of(&e->written[e->hazards[hazard]]);
    return GA_OK;
}

ga_status ga_evaluation_open(ga_evaluation *e, const ga_graph *graph, bool is_traced)
{
    e->assumed = *graph;
    e->graph = &e->assumed;
    e->written = graph->nodes;
    e->hazards = e->first_hazards;
    GA_TRY(ga_allocate(e->assumed.nodes, graph->count, e->error));
    GA_TRY(ga_allocate(e->states, graph->count, e->error));
    if (is_traced)
        GA_TRY(ga_allocate(e->losses, graph->count, e->error));
    for (int32_t id = 0; id < graph->count; id++)
        e->assumed.nodes[id] = as_assumed(e->written[id], e->model);
    for (int32_t id = 0; id < graph->count && ga_assumes(e, GA_ROUNDS_ONCE); id++)
        join_passes(e->assumed.nodes, &e->assumed.nodes[id]);
    ga_find_halves(e);
    for (int hazard = 0; hazard < GA_HAZARD_COUNT; hazard++)
        atomic_init(&e->hazards[hazard], graph->count);
    return GA_OK;
}

ga_status ga_evaluation_run(ga_evaluation *e, ga_query_kind kind)
{
    GA_TRY(ga_schedule(e, kind));
    for (int32_t id = 0; id < e->graph->count; id++) {
        if (e->states[id].is_stored)
            GA_TRY(store_node(e, id));
        if (e->losses && !e->states[id].is_inherited && !ga_node_only_writes(&e->written[id]))
            ga_trace_node(e, id, e->losses);
        for (int32_t earlier = 0; e->states[id].is_stored && earlier < id; earlier++)
            if (e->states[earlier].last_use == id)
                release(&e->states[earlier]);
    }
    return GA_OK;
}

void ga_evaluation_close(ga_evaluation *e)
{
    for (int32_t id = 0; e->states && id < e->graph->count; id++) {
        release(&e->states[id]);
        free(e->states[id].structure.ranks);
    }
    free(e->assumed.nodes);
    free(e->states);
    free(e->losses);
}

static ga_status evaluate(const ga_graph *graph, const ga_query *query, void *const *leaves,
                          void *const *outputs, const ga_observer *observer, ga_error *error)
{
    ga_facts unasked;
    ga_ledger ledger = ga_ledger_for(query, leaves + graph->leaf_count);
    ga_evaluation e = {.model = &query->model,
                       .ledger = &ledger,
                       .sample = &query->sample,
                       .leaves = leaves,
                       .facts =
                           query->kind == GA_PROJECTION ? &unasked : outputs[GA_REFERENCE_FACTS],
                       .observer = observer,
                       .error = error};
    ga_status status = ga_evaluation_open(&e, graph, query->kind == GA_TRACE);
    if (status == GA_OK)
        status = ga_evaluation_run(&e, query->kind);
    if (status == GA_OK)
        status = answer(&e, query, outputs);
    ga_evaluation_close(&e);
    return status;
}

/* A program computes equal subexpressions alike, so they have one and the same error. */
ga_status ga_reference_compute(const ga_graph *graph, const ga_query *query, void *const *leaves,
                               void *const *outputs, const ga_observer *observer, ga_error *error)
{
    const ga_sample *sample = &query->sample;
    for (int32_t i = 0; i < sample->count; i++)
        if (sample->rows[i] >= ga_graph_result(graph)->shape.rows)
            return ga_fail(error, GA_BAD_INPUT, "The sample has a row that the result has not.");
    ga_graph shared;
    ga_graph sampled = {0};
    GA_TRY(ga_graph_share(graph, &shared, error));
    ga_status status =
        sample->count > 0 ? ga_graph_sample(&shared, sample->count, &sampled, error) : GA_OK;
    if (status == GA_OK)
        status = evaluate(sample->count > 0 ? &sampled : &shared, query, leaves, outputs, observer,
                          error);
    ga_graph_free(&sampled);
    ga_graph_free(&shared);
    return status;
}
