/* Evaluating one segment, and writing its values to the script's matrices. */
#include "core/matrix.h"
#include "reference/script.h"

#include <string.h>

ga_status ga_open_over_arrays(ga_exact_run *run, const ga_graph *graph, void *const *arrays,
                              void **cells, ga_evaluation *e)
{
    const ga_model *model = &run->query->model;
    e->model = model;
    e->sample = &run->query->sample;
    e->leaves = cells;
    e->ledger = &run->ledger;
    e->observer = run->job->observer;
    e->is_segment = true;
    /* With the same noise in every pass, the replicas err as roundings that go one way do. */
    e->lanes.salt = model->traits & (GA_LENIENT | GA_DRIFTS) ? 0 : ++run->segments;
    GA_TRY(ga_evaluation_open(e, graph, run->query->kind == GA_TRACE));
    for (int32_t id = 0; id < graph->count; id++) {
        const ga_node *node = &graph->nodes[id];
        const ga_exact_array *array = node->kind == GA_NODE_LEAF ? arrays[node->leaf.index] : NULL;
        if (array)
            cells[node->leaf.index] = array->cells;
        if (!array || array->cells)
            continue;
        e->states[id].is_inherited = true;
        e->states[id].table = array->table;
        e->states[id].table.rows = node->shape.rows;
        e->states[id].table.cols = node->shape.cols;
        if (e->losses)
            e->losses[id] = (ga_loss){array->loss.share, array->loss.lost_at > 0 ? id : -1,
                                      array->loss.terms_share};
    }
    return GA_OK;
}

/* ---- Arrays ---------------------------------------------------------------------------------- */

/* Gives it a table, with the cells that it had. Those stay until the segment has been read. */
static ga_status add_table(const ga_exact_run *run, ga_exact_array *array, ga_error *error)
{
    if (array->table.planes[GA_RE])
        return GA_OK;
    const int lanes = run->query->model.traits & GA_VALUES_ONLY ? 0 : GA_REPLICAS;
    GA_TRY(ga_table_create((ga_shape){1, array->capacity, array->shape.dtype},
                           GA_WITH_LOW | GA_WITH_ERRORS | GA_WITH_RANGE, lanes, &array->table,
                           error));
    for (int64_t i = 0; array->cells && i < ga_shape_cells(array->shape); i++) {
        const ga_scalar cell = ga_cell_load(array->cells, array->shape.dtype, i);
        ga_table_set(&array->table, i, ga_bounded_of(array->shape.dtype, cell));
    }
    return GA_OK;
}

/* A matrix without errors is far smaller as plain cells, and quicker to use. */
static void simplify(ga_exact_array *array)
{
    const ga_dtype dtype = array->shape.dtype;
    const int64_t count = ga_shape_cells(array->shape);
    for (int64_t i = 0; i < count; i++) {
        const ga_bounded cell = ga_table_get(&array->table, i);
        const ga_bounded held =
            ga_bounded_of(dtype, ga_round_to_type(dtype, ga_scalar_of(dtype, cell)));
        if (cell.error != 0 || held.re != cell.re || held.im != cell.im)
            return;
    }
    array->cells = calloc((size_t)array->capacity, ga_dtype_size(dtype));
    for (int64_t i = 0; array->cells && i < count; i++) {
        const ga_bounded cell = ga_table_get(&array->table, i);
        ga_cell_store(array->cells, dtype, i, ga_scalar_of(dtype, cell));
    }
    if (array->cells)
        ga_table_free(&array->table);
}

static void put(const ga_table *table, int64_t index, ga_bounded cell, const ga_replicas *replicas)
{
    table->planes[GA_EXPONENT][index] = 0;
    ga_table_set(table, index, cell);
    if (replicas)
        ga_table_set_replicas(table, index, replicas);
}

/* ---- Stores ---------------------------------------------------------------------------------- */

typedef struct copying {
    const ga_evaluation *e;
    int32_t value;
    const ga_table *to;
    ga_strided_view part;
} copying;

static void copy_line(const void *context, ga_line line, int64_t first, int64_t step)
{
    (void)first, (void)step;
    const copying *c = context;
    ga_bounded cells[GA_LINE_CELLS];
    ga_replicas replicas[GA_LINE_CELLS];
    const bool has_replicas = c->to->replicas;
    ga_evaluate_line(c->e, c->value, line, cells, has_replicas ? replicas : NULL);
    for (int i = 0; i < line.count; i++)
        put(c->to,
            ga_view_offset(c->part, line.row + i * line.row_step, line.col + i * line.col_step),
            cells[i], has_replicas ? &replicas[i] : NULL);
}

static void scatter(const ga_evaluation *e, const ga_node *pair, const ga_exact_array *array)
{
    const ga_shape values = e->graph->nodes[pair->args[0]].shape;
    const int64_t room = ga_shape_cells(array->shape);
    bool is_open = false;
    for (int64_t i = 0; i < ga_shape_cells(e->graph->nodes[pair->args[1]].shape); i++) {
        const int64_t at = ga_offset_at(e, pair->args[1], i, room, &is_open);
        const int64_t from = i % ga_shape_cells(values);
        ga_replicas replicas;
        ga_replicas *wanted = array->table.replicas ? &replicas : NULL;
        const ga_bounded cell =
            ga_evaluate_cell(e, pair->args[0], from / values.cols, from % values.cols, wanted);
        if (at >= 0)
            put(&array->table, at, cell, wanted);
    }
    for (int64_t i = 0; is_open && i < room; i++) /* any cell may have been hit */
        array->table.planes[GA_ERROR][i] = INFINITY;
}

static void hand_on_loss(const ga_evaluation *e, void *const *arrays, int32_t value, ga_moment now,
                         ga_exact_array *array)
{
    const ga_loss loss = e->losses[value];
    array->loss.share = fmax(array->loss.share, loss.share);
    if (loss.lost_at < 0 || array->loss.lost_at > 0)
        return;
    const ga_node *blamed = &e->written[loss.lost_at];
    const ga_exact_array *from =
        e->states[loss.lost_at].is_inherited ? arrays[blamed->leaf.index] : NULL;
    array->loss.lost_at = from ? from->loss.lost_at : ga_step_of(blamed);
    array->lost_pass = from ? from->lost_pass : now.pass;
    array->loss.terms_share = loss.terms_share;
}

static const ga_node *leaf_under(const ga_graph *graph, const ga_node *write)
{
    const ga_node *target = &graph->nodes[write->args[1]];
    return target->arg_count > 0 ? &graph->nodes[target->args[0]] : target;
}

static ga_strided_view view_of(const ga_node *target, int64_t cols)
{
    const ga_slice s = target->kind == GA_NODE_SLICE ? target->slice : (ga_slice){0, 1, 0, 1, 0};
    return target->kind == GA_NODE_VIEW
               ? target->view
               : (ga_strided_view){
                     s.row * cols + s.col, s.row_step * cols, s.col_step, GA_DOWN, 1, 0};
}

static ga_status carry_out(const ga_exact_run *run, const ga_evaluation *e, void *const *arrays,
                           const ga_node *write, ga_moment now)
{
    const ga_node *target = &e->graph->nodes[write->args[1]];
    const ga_node *value = &e->graph->nodes[write->args[0]];
    const ga_node *leaf = leaf_under(e->graph, write);
    ga_exact_array *array = arrays[leaf->leaf.index];
    GA_TRY(add_table(run, array, e->error));
    if (write->kind == GA_NODE_SCATTER)
        scatter(e, value, array);
    else
        ga_for_each_line(
            value->shape, copy_line,
            &(copying){e, write->args[0], &array->table, view_of(target, leaf->shape.cols)});
    if (e->losses)
        hand_on_loss(e, arrays, write->kind == GA_NODE_SCATTER ? value->args[0] : write->args[0],
                     now, array);
    free(array->structure.ranks);
    array->structure = (ga_known_structure){0};
    const bool is_whole = write->kind == GA_NODE_STORE && target == leaf;
    return is_whole ? ga_copy_structure(e, write->args[0], &array->structure) : GA_OK;
}

static bool is_write(const ga_node *node)
{
    return node->kind == GA_NODE_STORE || node->kind == GA_NODE_SCATTER;
}

/* A value that may come from its own target is worked out before any of it is written. */
static void store_first(const ga_evaluation *e, const ga_node *write)
{
    const ga_node *value = &e->graph->nodes[write->args[0]];
    for (int i = 0; write->kind == GA_NODE_SCATTER && i < 2; i++)
        e->states[value->args[i]].is_stored = true;
    e->states[write->args[0]].is_stored |= write->kind == GA_NODE_STORE && write->in_place;
}

static void settle(const ga_evaluation *e, void *const *arrays, const ga_node *write)
{
    ga_exact_array *array = arrays[leaf_under(e->graph, write)->leaf.index];
    if (array->table.planes[GA_RE]) {
        free(array->cells);
        array->cells = NULL;
    }
    const bool is_whole = write->kind == GA_NODE_STORE && !write->in_place &&
                          e->graph->nodes[write->args[1]].kind == GA_NODE_LEAF;
    if (is_whole && !array->cells &&
        e->model->traits == (e->model->traits & (GA_THOROUGH | GA_LENIENT)))
        simplify(array);
}

/* ---- The segment ----------------------------------------------------------------------------- */

static void summarise(ga_exact_run *run, const ga_graph *segment)
{
    ga_graph *summary = &run->summary;
    bool is_new = false;
    for (const ga_node *node = segment->nodes; node <= ga_graph_result(segment); node++) {
        is_new |= node->arg_count > 0 && !run->is_summarised[node->place.start];
        run->is_summarised[node->place.start] |= node->arg_count > 0;
    }
    const int32_t first = summary->count;
    const int32_t count = first + segment->count;
    ga_node *nodes = is_new && count <= GA_MOST_SENT_NODES
                         ? realloc(summary->nodes, (size_t)count * sizeof *nodes)
                         : NULL;
    if (!nodes)
        return;
    summary->nodes = nodes;
    for (int32_t id = 0; id < segment->count; id++) {
        ga_node *node = &nodes[summary->count++];
        *node = segment->nodes[id];
        node->kind = node->kind == GA_NODE_LEAF ? GA_NODE_CONSTANT : node->kind;
        for (int i = 0; i < node->arg_count; i++)
            node->args[i] += first;
    }
}

static ga_status evaluate(ga_exact_run *run, ga_evaluation *e, void *const *arrays, ga_moment now)
{
    const ga_node *nodes = e->graph->nodes;
    const ga_node *last = ga_graph_result(e->graph);
    for (const ga_node *node = nodes; node <= last; node++)
        if (is_write(node))
            store_first(e, node);
    GA_TRY(ga_evaluation_run(e, run->query->kind));
    for (const ga_node *node = nodes; node <= last; node++)
        if (is_write(node))
            GA_TRY(carry_out(run, e, arrays, node, now));
    for (const ga_node *node = nodes; node <= last; node++)
        if (is_write(node))
            settle(e, arrays, node);
    for (int hazard = 0; hazard < GA_HAZARD_COUNT; hazard++) {
        if (e->hazards[hazard] < e->graph->count && run->facts.hazards[hazard] == 0) {
            run->facts.hazards[hazard] = ga_step_of(&e->written[e->hazards[hazard]]);
            run->facts.hazard_passes[hazard] = now.pass;
        }
    }
    return GA_OK;
}

ga_status ga_run_exact_segment(void *self, const ga_graph *segment, void *const *leaves,
                               ga_moment now, ga_error *error)
{
    ga_exact_run *run = self;
    ga_facts unasked;
    ga_evaluation e = {.facts = &unasked, .error = error};
    ga_graph shared = {0};
    void **cells = NULL;
    ga_status status = ga_allocate(cells, segment->leaf_count + 1, error);
    if (status == GA_OK)
        status = ga_graph_share(segment, &shared, error);
    if (status == GA_OK)
        status = ga_open_over_arrays(run, &shared, leaves, cells, &e);
    if (status == GA_OK) {
        summarise(run, &shared);
        status = evaluate(run, &e, leaves, now);
    }
    ga_evaluation_close(&e);
    ga_graph_free(&shared);
    free(cells);
    ga_progress(run->job->observer, "Following the script in high precision", -1);
    return status;
}
