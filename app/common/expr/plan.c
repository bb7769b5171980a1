/* Lowering. Slices and reshapes are views, the parts of a join are written in place, and each
 * group of fusion.h becomes one step. */
#include "expr/plan.h"

#include "core/array.h"
#include "core/dtype.h"
#include "core/error.h"
#include "core/matrix.h"
#include "expr/convolution.h"
#include "expr/families.h"
#include "expr/half_spectra.h"
#include "expr/lowering.h"
#include "expr/pipeline.h"
#include "expr/variances.h"

#include <string.h>

ga_tensor ga_new_buffer(ga_lowering *l, ga_shape shape)
{
    ga_plan *plan = l->plan;
    ga_tensor tensor = ga_tensor_dense(shape, NULL);
    ga_buffer *buffers = ga_array_grow(plan->buffers, (size_t)plan->buffer_count, sizeof *buffers);
    if (!buffers) {
        l->out_of_memory = true;
        return tensor;
    }
    plan->buffers = buffers;
    buffers[plan->buffer_count] = (ga_buffer){(int64_t)ga_shape_bytes(shape), INT32_MAX, 0, shape};
    tensor.buffer = plan->buffer_count++;
    return tensor;
}

void ga_add_step(ga_lowering *l, const ga_step *step)
{
    ga_plan *plan = l->plan;
    ga_step *steps = ga_array_grow(plan->steps, (size_t)plan->step_count, sizeof *steps);
    if (steps)
        plan->steps = steps;
    l->out_of_memory |= !steps;
    if (l->out_of_memory)
        return;
    for (int32_t i = 0; i <= step->input_count; i++) {
        ga_buffer *buffer = &plan->buffers[(i ? step->in[i - 1] : step->out).buffer];
        buffer->first_step = (int32_t)ga_min(buffer->first_step, plan->step_count);
        buffer->last_step = plan->step_count;
    }
    plan->steps[plan->step_count] = *step;
    plan->steps[plan->step_count++].line = l->line;
}

static uint8_t emit(ga_map_program *program, ga_op op, ga_dtype dtype, int a, int b)
{
    program->code[program->count] =
        (ga_instruction){.op = op, .dtype = dtype, .a = (uint8_t)a, .b = (uint8_t)b};
    return (uint8_t)program->count++;
}

static uint8_t emit_constant(ga_map_program *program, ga_scalar value, ga_dtype dtype)
{
    program->constants[program->constant_count] = value;
    return emit(program, GA_OP_CONSTANT, dtype, program->constant_count++, 0);
}

static bool same_view(const ga_tensor *a, const ga_tensor *b)
{
    return a->buffer == b->buffer && a->offset == b->offset && a->row_stride == b->row_stride &&
           a->col_stride == b->col_stride && a->run == b->run &&
           (a->run == 0 || (a->axis == b->axis && a->jump == b->jump));
}

static uint8_t emit_load(const ga_lowering *l, ga_step *step, ga_tensor tensor)
{
    const ga_tensor view = ga_tensor_expand(tensor, l->rows, l->cols);
    int32_t operand = 0;
    while (operand < step->input_count && !same_view(&step->in[operand], &view))
        operand++;
    if (operand == step->input_count)
        step->in[step->input_count++] = view;
    return emit(&step->program, GA_OP_LOAD, tensor.dtype, operand, 0);
}

/* `whole` is dense. */
ga_tensor ga_through_view(ga_tensor whole, const ga_node *node)
{
    const ga_strided_view view = node->view;
    return (ga_tensor){NULL,
                       whole.dtype,
                       whole.buffer,
                       whole.offset + view.offset,
                       node->shape.rows,
                       node->shape.cols,
                       view.row_stride,
                       view.col_stride,
                       (int32_t)view.axis,
                       view.jump ? (int32_t)view.run : 0,
                       view.jump};
}

static uint8_t emit_value(const ga_lowering *l, ga_step *step, int32_t id);

static uint8_t emit_operation(const ga_lowering *l, ga_step *step, const ga_node *node)
{
    ga_map_program *program = &step->program;
    const ga_dtype dtype = node->shape.dtype;
    if (node->kind == GA_NODE_VIEW)
        return emit_load(l, step, l->places[node - l->nodes].tensor);
    if (node->kind == GA_NODE_TRANSPOSE) {
        const uint8_t a = emit_load(l, step, ga_tensor_transposed(l->places[node->args[0]].tensor));
        return node->conjugate ? emit(program, GA_OP_CONJ, dtype, a, a) : a;
    }
    const uint8_t a = emit_value(l, step, node->args[0]);
    const uint8_t b = node->arg_count == 2 ? emit_value(l, step, node->args[1]) : a;
    const bool only_expands =
        node->kind == GA_NODE_MAP && node->op == GA_OP_CAST && program->code[a].dtype == dtype;
    if (only_expands && a == program->count - 1)
        return a;
    program->lines[program->count] = (uint16_t)node->line;
    if (node->kind == GA_NODE_MAP)
        return emit(program, node->op, dtype, a, b);
    program->code[program->count] =
        (ga_instruction){GA_OP_REDUCE, dtype, a, a, node->reduce.kind, node->reduce.divisor > 1};
    return (uint8_t)program->count++;
}

/* Emits the value of a node that has been lowered, or that the step absorbs. */
static uint8_t emit_value(const ga_lowering *l, ga_step *step, int32_t id)
{
    const ga_node *node = &l->nodes[id];
    ga_placement *place = &l->places[id];
    if (place->program != l->program)
        place->instruction = node->kind == GA_NODE_CONSTANT
                                 ? emit_constant(&step->program, node->value, node->shape.dtype)
                             : l->groupings[id].is_absorbed ? emit_operation(l, step, node)
                                                            : emit_load(l, step, place->tensor);
    place->program = l->program;
    return place->instruction;
}

static void start_program(ga_lowering *l, int64_t rows, int64_t cols)
{
    l->program++;
    l->rows = rows;
    l->cols = cols;
}

void ga_lower_copy(ga_lowering *l, int32_t id, ga_tensor out)
{
    ga_step step = {.kind = GA_STEP_MAP, .out = out};
    start_program(l, out.rows, out.cols);
    emit_value(l, &step, id);
    ga_add_step(l, &step);
}

ga_tensor ga_dense_tensor(ga_lowering *l, int32_t id)
{
    const ga_node *node = &l->nodes[id];
    ga_tensor tensor = l->places[id].tensor;
    if (node->kind == GA_NODE_CONSTANT || !ga_tensor_is_dense(&tensor)) {
        tensor = ga_new_buffer(l, node->shape);
        ga_lower_copy(l, id, tensor);
    }
    tensor.row_stride = tensor.cols;
    tensor.col_stride = 1;
    return tensor;
}

bool ga_is_view(const ga_lowering *l, const ga_node *node)
{
    if (node->kind == GA_NODE_TRANSPOSE)
        return l->fusion && !node->conjugate && (node->shape.rows == 1 || node->shape.cols == 1);
    return node->kind == GA_NODE_CONSTANT || node->kind == GA_NODE_LEAF ||
           node->kind == GA_NODE_SLICE || node->kind == GA_NODE_RESHAPE;
}

ga_tensor ga_home_of(ga_lowering *l, int32_t id)
{
    ga_placement *place = &l->places[id];
    if (!place->has_home)
        place->tensor = ga_new_buffer(l, l->nodes[id].shape);
    place->has_home = true;
    return place->tensor;
}

ga_tensor ga_slice_of(ga_tensor view, const ga_node *node)
{
    const ga_slice slice = node->slice;
    view = ga_tensor_window(view, slice.row, slice.col, node->shape.rows, node->shape.cols);
    view.row_stride = view.row_stride * slice.row_step + view.col_stride * slice.skew;
    view.col_stride *= slice.col_step;
    return view;
}

static ga_tensor view_of(ga_lowering *l, const ga_node *node)
{
    ga_tensor view = ga_tensor_dense(node->shape, NULL);
    if (node->kind == GA_NODE_CONSTANT || node->kind == GA_NODE_LEAF) {
        view.buffer = node->leaf.index;
        return view;
    }
    const int32_t arg = node->args[0];
    if (node->kind != GA_NODE_SLICE) {
        const ga_tensor from = ga_dense_tensor(l, arg);
        view.buffer = from.buffer;
        view.offset = from.offset;
        return view;
    }
    return ga_slice_of(l->nodes[arg].kind == GA_NODE_CONSTANT ? ga_dense_tensor(l, arg)
                                                              : l->places[arg].tensor,
                       node);
}

static void lower_diagonal(ga_lowering *l, int32_t id)
{
    ga_step zeros = {.kind = GA_STEP_MAP, .out = ga_home_of(l, id)};
    emit_constant(&zeros.program, (ga_scalar){0, 0}, zeros.out.dtype);
    ga_add_step(l, &zeros);
    ga_tensor diagonal = zeros.out;
    diagonal.cols = 1;
    diagonal.row_stride++;
    ga_lower_copy(l, l->nodes[id].args[0], diagonal);
}

static void take_first_page(const ga_lowering *l, const ga_node *node, int arg, ga_step *step)
{
    const ga_node *own = &l->nodes[node->args[arg]];
    const int64_t rows = ga_node_page_rows(l->nodes, node, arg);
    const bool is_turned = step->orientation[arg] != GA_PLAIN;
    ga_tensor *in = &step->in[arg];
    step->is_shared[arg] = own->shape.rows == rows;
    in->offset += is_turned ? own->view.offset : 0;
    in->rows = is_turned ? own->shape.cols : rows;
    in->cols = in->row_stride = is_turned ? rows : own->shape.cols;
}

static void lower_dense(ga_lowering *l, int32_t id)
{
    const ga_node *node = &l->nodes[id];
    ga_step step = {.kind = ga_step_kind_of(node->kind), .axes = node->axes};
    const ga_step_family *family = ga_family_of(step.kind);
    for (int i = 0; i < node->arg_count; i++) {
        int32_t arg = node->args[i];
        if (l->nodes[arg].kind == GA_NODE_PAIR) { /* it stands for two arguments */
            step.in[step.input_count++] = ga_dense_tensor(l, l->nodes[arg].args[0]);
            arg = l->nodes[arg].args[1];
        }
        const ga_node *own = &l->nodes[arg];
        if (l->groupings[arg].is_absorbed) {
            step.orientation[i] =
                own->kind == GA_NODE_TRANSPOSE && own->conjugate ? GA_CONJUGATED : GA_TRANSPOSED;
            arg = own->args[0];
        }
        step.in[step.input_count++] = ga_dense_tensor(l, arg);
        if (node->pages > 1)
            take_first_page(l, node, i, &step);
    }
    if (family->lower)
        family->lower(node, &step);
    step.out = ga_home_of(l, id);
    step.pages = node->pages;
    step.out.rows /= ga_max(node->pages, 1);
    ga_add_step(l, &step);
}

/* One that its users read in place needs only its place. */
static void lower_view(ga_lowering *l, int32_t id)
{
    const ga_node *node = &l->nodes[id];
    if (!l->groupings[id].is_absorbed && !ga_fuses_view(l->fusion, l->nodes, node)) {
        lower_dense(l, id);
        return;
    }
    const ga_tensor view = ga_through_view(ga_dense_tensor(l, node->args[0]), node);
    if (l->groupings[id].is_absorbed) {
        l->places[id].tensor = view;
        return;
    }
    ga_step step = {.kind = GA_STEP_MAP, .out = ga_home_of(l, id)};
    start_program(l, view.rows, view.cols);
    emit_load(l, &step, view);
    ga_add_step(l, &step);
}

/* Whether the node is a sort, and the next one has the places of its cells. A script's step can
 * give both. An expression's cannot, since the tiled route fetches one result from a step. */
static bool has_places_next(const ga_lowering *l, int32_t id)
{
    const ga_node *own = &l->nodes[id];
    if (!l->is_script || own->kind != GA_NODE_SORT || own[1].kind != GA_NODE_SORT)
        return false;
    ga_statistic twin = own->statistic;
    twin.gives_places = true;
    return own[1].args[0] == own->args[0] && own[1].axes == own->axes &&
           !own->statistic.gives_places && memcmp(&twin, &own[1].statistic, sizeof twin) == 0;
}

static void lower_sort(ga_lowering *l, int32_t id)
{
    const ga_node *node = &l->nodes[id];
    if (has_places_next(l, id - 1))
        return;
    ga_step step = {GA_STEP_SORT, 1, .axes = node->axes, .statistic = node->statistic};
    step.in[0] = ga_dense_tensor(l, node->args[0]);
    if (has_places_next(l, id))
        step.in[step.input_count++] = ga_home_of(l, id + 1);
    step.out = ga_home_of(l, id);
    ga_add_step(l, &step);
}

static void emit_other_results(const ga_lowering *l, ga_step *step, int32_t root)
{
    for (int32_t id = 0; l->fusion && l->fusion->saves_launches && id < root; id++) {
        if (l->groupings[id].stored_by != root)
            continue;
        const uint8_t value = emit_value(l, step, id);
        step->in[step->input_count] = l->places[id].tensor;
        emit(&step->program, GA_OP_STORE, l->nodes[id].shape.dtype, value, step->input_count++);
    }
}

/* ---- The whole graph ------------------------------------------------------------------------- */

static void lower_group(ga_lowering *l, int32_t id)
{
    const ga_node *node = &l->nodes[id];
    const ga_grouping *group = &l->groupings[id];
    ga_step step = {.kind = group->axes ? GA_STEP_LINES : GA_STEP_MAP, .axes = group->axes};
    start_program(l, group->rows, group->cols);
    if (node->kind == GA_NODE_REDUCE && !group->axes) {
        step = (ga_step){.kind = GA_STEP_REDUCE, .axes = node->axes};
        ga_family_of(step.kind)->lower(node, &step);
        emit_value(l, &step, node->args[0]);
    } else {
        emit_other_results(l, &step, id);
        emit_operation(l, &step, node);
    }
    step.out = ga_home_of(l, id);
    if (l->places[id].store && l->nodes[l->places[id].store].in_place &&
        ga_overwrites_input(&step)) {
        l->places[id] = (ga_placement){0};
        step.out = ga_home_of(l, id);
    }
    ga_add_step(l, &step);
}

/* Whether a reduction's argument is anything but a dense matrix in memory. */
static bool needs_program(const ga_lowering *l, int32_t id)
{
    const int32_t arg = l->nodes[id].args[0];
    return l->groupings[id].rows > 0 &&
           (l->groupings[arg].is_absorbed || !ga_tensor_is_dense(&l->places[arg].tensor));
}

/* An element-wise step transposes a slice where it lies, which saves a copy. */
static bool transposes_slice(const ga_lowering *l, const ga_node *node)
{
    const int32_t arg = node->args[0];
    const ga_tensor *from = &l->places[arg].tensor;
    return node->kind == GA_NODE_TRANSPOSE && l->fusion && l->fusion->transposes &&
           l->nodes[arg].kind == GA_NODE_SLICE && !ga_tensor_is_dense(from) &&
           (from->col_stride == 1 || from->col_stride == -1);
}

static void lower_turned_slice(ga_lowering *l, int32_t id)
{
    ga_step step = {.kind = GA_STEP_MAP, .out = ga_home_of(l, id)};
    start_program(l, step.out.rows, step.out.cols);
    emit_operation(l, &step, &l->nodes[id]);
    ga_add_step(l, &step);
}

static void lower(ga_lowering *l, int32_t id)
{
    const ga_node *node = &l->nodes[id];
    if ((l->groupings[id].is_absorbed && node->kind != GA_NODE_VIEW) || l->places[id].is_target)
        return;
    l->line = node->line;
    switch (node->kind) {
    case GA_NODE_STORE:
        ga_lower_store(l, id);
        break;
    case GA_NODE_SCATTER:
        ga_lower_scatter(l, id);
        break;
    case GA_NODE_MAP:
        lower_group(l, id);
        break;
    case GA_NODE_REDUCE:
        (needs_program(l, id) ? lower_group : lower_dense)(l, id);
        break;
    case GA_NODE_JOIN:
        ga_lower_join(l, id);
        break;
    case GA_NODE_VIEW:
        lower_view(l, id);
        break;
    case GA_NODE_DIAGONAL:
        lower_diagonal(l, id);
        break;
    case GA_NODE_SORT:
        lower_sort(l, id);
        break;
    case GA_NODE_SCAN:
    case GA_NODE_TALLY:
    case GA_NODE_CONSTANT:
    case GA_NODE_LEAF:
    case GA_NODE_SLICE:
    case GA_NODE_RESHAPE:
    case GA_NODE_TRANSPOSE:
    case GA_NODE_PRODUCT:
    case GA_NODE_FFT:
    case GA_NODE_RESIZE:
    case GA_NODE_ZOOM:
    case GA_NODE_CONVOLVE:
    case GA_NODE_SOLVE:
    case GA_NODE_INVERSE:
    case GA_NODE_DETERMINANT:
    case GA_NODE_FACTOR:
    case GA_NODE_GENERATE:
    case GA_NODE_GATHER:
    case GA_NODE_FIND:
        if (ga_is_view(l, node))
            l->places[id].tensor = view_of(l, node);
        else if (transposes_slice(l, node))
            lower_turned_slice(l, id);
        else
            lower_dense(l, id);
        break;
    case GA_NODE_PAIR:
    case GA_NODE_SAMPLE: /* only the reference has these */
        break;
    }
}

static void lower_graph(ga_lowering *l, int32_t count)
{
    const int32_t root = count - 1;
    for (int32_t id = 0; id < count; id++)
        if (l->nodes[id].kind == GA_NODE_LEAF)
            ga_new_buffer(l, l->nodes[id].shape);
    const ga_tensor result = ga_home_of(l, root);
    for (int32_t id = 0; id < count; id++)
        if (l->nodes[id].kind == GA_NODE_STORE)
            ga_place_value(l, id);
    for (int32_t id = root; id >= 0; id--)
        if (l->nodes[id].kind == GA_NODE_JOIN)
            ga_place_parts(l, id);
    for (int32_t id = 0; id < count; id++)
        lower(l, id);
    if (ga_is_view(l, &l->nodes[root]))
        ga_lower_copy(l, root, result);
}

/* So that no backend ever takes a type that it does not know for another. */
static ga_status check_types(const ga_plan *plan, ga_error *error)
{
    for (const ga_step *step = plan->steps; step < plan->steps + plan->step_count; step++) {
        for (int32_t i = 0; i <= step->input_count; i++) {
            const ga_dtype dtype = (i ? step->in[i - 1] : step->out).dtype;
            if (!(ga_family_of(step->kind)->dtypes >> dtype & 1))
                return ga_fail(error, GA_BAD_INPUT, "There is no %s code for %s.",
                               ga_dtype_name(dtype), ga_step_name(step));
        }
    }
    return GA_OK;
}

static bool group(const ga_graph *graph, const ga_lowering *l)
{
    if (l->fusion)
        return ga_group_nodes(graph, l->fusion, l->groupings);
    for (int32_t id = 0; id < graph->count; id++)
        if (graph->nodes[id].kind == GA_NODE_MAP)
            l->groupings[id] = (ga_grouping){false, graph->nodes[id].shape.rows,
                                             graph->nodes[id].shape.cols, 0, 0};
    return true;
}

static ga_status plan_graph(const ga_graph *graph, const ga_fusion *fusion, ga_plan *plan,
                            ga_error *error)
{
    const size_t count = (size_t)graph->count;
    ga_lowering l = {.nodes = graph->nodes,
                     .places = calloc(count, sizeof(ga_placement)),
                     .groupings = calloc(count, sizeof(ga_grouping)),
                     .plan = plan,
                     .fusion = fusion,
                     .is_script = ga_node_only_writes(ga_graph_result(graph))};
    l.out_of_memory = !l.places || !l.groupings || !group(graph, &l);
    if (!l.out_of_memory)
        lower_graph(&l, graph->count);
    if (!l.out_of_memory && fusion && fusion->saves_launches)
        l.out_of_memory = !ga_find_pipelines(plan, fusion->piped_dtypes);
    free(l.places);
    free(l.groupings);
    return l.out_of_memory ? ga_fail_memory(error, count * sizeof(ga_step))
                           : check_types(plan, error);
}

ga_status ga_plan_create(const ga_graph *graph, const ga_fusion *fusion, ga_plan *plan,
                         ga_error *error)
{
    *plan = (ga_plan){.leaf_count = graph->leaf_count};
    ga_graph transformed = {0};
    ga_graph shared = {0};
    ga_graph halved = {0};
    if (fusion && ga_node_follows(ga_graph_result(graph), GA_NODE_CONVOLVE)) {
        GA_TRY(ga_graph_transform_convolutions(graph, &transformed, error));
        graph = &transformed;
    }
    ga_status status = fusion ? ga_graph_share(graph, &shared, error) : GA_OK;
    if (fusion && fusion->variances && status == GA_OK)
        status = ga_graph_read_variances_once(&shared, fusion, error);
    const bool halves = fusion && ga_node_follows(ga_graph_result(graph), GA_NODE_FFT);
    if (halves && status == GA_OK)
        status = ga_graph_halve_spectra(&shared, &halved, error);
    if (status == GA_OK)
        status = plan_graph(halves ? &halved : fusion ? &shared : graph, fusion, plan, error);
    ga_graph_free(&transformed);
    ga_graph_free(&shared);
    ga_graph_free(&halved);
    if (status != GA_OK)
        ga_plan_free(plan);
    return status;
}

void ga_plan_free(ga_plan *plan)
{
    for (int32_t i = 0; i < plan->step_count; i++)
        free(plan->steps[i].pipeline);
    free(plan->steps);
    free(plan->buffers);
    *plan = (ga_plan){0};
}
