/* Lowering. Slices and reshapes are views, the parts of a join are written in place, and an
 * element-wise node with one user is computed inside that user. */
#include "expr/plan.h"

#include "core/array.h"
#include "core/dtype.h"
#include "core/error.h"
#include "core/matrix.h"
#include "expr/families.h"
#include "expr/half_spectra.h"

#include <string.h>

typedef struct placement {
    ga_tensor tensor;
    bool has_home;    /* `tensor` was set by the user of this node, which wants it written there */
    bool is_absorbed; /* computed inside its user */
    int weight;       /* instructions of an element-wise node, with those it absorbs */
} placement;

typedef struct lowering {
    const ga_node *nodes;
    placement *places;
    ga_plan *plan;
    bool fuse, out_of_memory;
} lowering;

static ga_tensor new_buffer(lowering *l, ga_shape shape)
{
    ga_plan *plan = l->plan;
    ga_tensor tensor = ga_tensor_dense(shape, NULL);
    ga_buffer *buffers = ga_array_grow(plan->buffers, (size_t)plan->buffer_count, sizeof *buffers);
    if (!buffers) {
        l->out_of_memory = true;
        return tensor;
    }
    plan->buffers = buffers;
    buffers[plan->buffer_count] = (ga_buffer){(int64_t)ga_shape_bytes(shape), INT32_MAX, 0};
    tensor.buffer = plan->buffer_count++;
    return tensor;
}

static void add_step(lowering *l, const ga_step *step)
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
    plan->steps[plan->step_count++] = *step;
}

static uint8_t emit(ga_map_program *program, ga_op op, ga_dtype dtype, int a, int b)
{
    program->code[program->count] = (ga_instruction){op, dtype, (uint8_t)a, (uint8_t)b};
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
           a->col_stride == b->col_stride;
}

/* Emits the value of a node that has been lowered, or that the step absorbs. */
static uint8_t emit_value(const lowering *l, ga_step *step, int32_t id, bool compute)
{
    const ga_node *node = &l->nodes[id];
    const ga_dtype dtype = node->shape.dtype;
    if (node->kind == GA_NODE_CONSTANT)
        return emit_constant(&step->program, node->value, dtype);
    if (compute || l->places[id].is_absorbed) {
        const uint8_t a = emit_value(l, step, node->args[0], false);
        const bool has_second = node->arg_count == 2 && node->args[1] != node->args[0];
        const uint8_t b = has_second ? emit_value(l, step, node->args[1], false) : a;
        return emit(&step->program, node->op, dtype, a, b);
    }
    const ga_tensor view = ga_tensor_expand(l->places[id].tensor, step->out.rows, step->out.cols);
    int32_t operand = 0;
    while (operand < step->input_count && !same_view(&step->in[operand], &view))
        operand++;
    if (operand == step->input_count)
        step->in[step->input_count++] = view;
    return emit(&step->program, GA_OP_LOAD, dtype, operand, 0);
}

static void add_map(lowering *l, int32_t id, bool compute, ga_tensor out)
{
    ga_step step = {.kind = GA_STEP_MAP, .out = out};
    emit_value(l, &step, id, compute);
    add_step(l, &step);
}

static ga_tensor dense_tensor(lowering *l, int32_t id)
{
    const ga_node *node = &l->nodes[id];
    ga_tensor tensor = l->places[id].tensor;
    if (node->kind == GA_NODE_CONSTANT || !ga_tensor_is_dense(&tensor)) {
        tensor = new_buffer(l, node->shape);
        add_map(l, id, false, tensor);
    }
    tensor.row_stride = tensor.cols;
    tensor.col_stride = 1;
    return tensor;
}

static bool is_view(const lowering *l, const ga_node *node)
{
    if (node->kind == GA_NODE_TRANSPOSE)
        return l->fuse && !node->conjugate && (node->shape.rows == 1 || node->shape.cols == 1);
    return node->kind == GA_NODE_CONSTANT || node->kind == GA_NODE_LEAF ||
           node->kind == GA_NODE_SLICE || node->kind == GA_NODE_RESHAPE;
}

static void choose_absorbed(lowering *l, int32_t id)
{
    const ga_node *node = &l->nodes[id];
    placement *place = &l->places[id];
    place->weight = 1 + node->arg_count;
    for (int i = 0; l->fuse && i < node->arg_count; i++) {
        const ga_node *arg = &l->nodes[node->args[i]];
        placement *arg_place = &l->places[node->args[i]];
        if (arg->uses > 1 || arg_place->is_absorbed)
            continue;
        if (node->kind == GA_NODE_PRODUCT && arg->kind == GA_NODE_TRANSPOSE)
            arg_place->is_absorbed = true;
        /* A smaller argument is computed once, not again for each cell that it expands to. */
        if (node->kind == GA_NODE_MAP && arg->kind == GA_NODE_MAP &&
            arg->shape.rows == node->shape.rows && arg->shape.cols == node->shape.cols &&
            place->weight + arg_place->weight <= GA_MAX_INSTRUCTIONS) {
            arg_place->is_absorbed = true;
            place->weight += arg_place->weight - 1;
        }
    }
}

static ga_tensor home_of(lowering *l, int32_t id)
{
    placement *place = &l->places[id];
    if (!place->has_home)
        place->tensor = new_buffer(l, l->nodes[id].shape);
    place->has_home = true;
    return place->tensor;
}

static ga_tensor join_window(lowering *l, int32_t id, int part)
{
    const ga_node *join = &l->nodes[id];
    const ga_shape shape = l->nodes[join->args[part]].shape;
    return ga_tensor_window(home_of(l, id), part ? join->shape.rows - shape.rows : 0,
                            part ? join->shape.cols - shape.cols : 0, shape.rows, shape.cols);
}

static bool is_written_in_place(const ga_node *part)
{
    return part->uses == 1 && (part->kind == GA_NODE_MAP || part->kind == GA_NODE_JOIN);
}

static void place_parts(lowering *l, int32_t id)
{
    for (int part = 0; part < 2; part++) {
        const int32_t arg = l->nodes[id].args[part];
        if (is_written_in_place(&l->nodes[arg])) {
            l->places[arg].tensor = join_window(l, id, part);
            l->places[arg].has_home = true;
        }
    }
}

static ga_tensor view_of(lowering *l, const ga_node *node)
{
    ga_tensor view = ga_tensor_dense(node->shape, NULL);
    if (node->kind == GA_NODE_CONSTANT || node->kind == GA_NODE_LEAF) {
        view.buffer = node->leaf.index;
        return view;
    }
    const int32_t arg = node->args[0];
    if (node->kind != GA_NODE_SLICE) {
        const ga_tensor from = dense_tensor(l, arg);
        view.buffer = from.buffer;
        view.offset = from.offset;
        return view;
    }
    const ga_slice slice = node->slice;
    view = l->nodes[arg].kind == GA_NODE_CONSTANT ? dense_tensor(l, arg) : l->places[arg].tensor;
    view = ga_tensor_window(view, slice.row, slice.col, node->shape.rows, node->shape.cols);
    view.row_stride = view.row_stride * slice.row_step + view.col_stride * slice.skew;
    view.col_stride *= slice.col_step;
    return view;
}

static void lower_diagonal(lowering *l, int32_t id)
{
    ga_step zeros = {.kind = GA_STEP_MAP, .out = home_of(l, id)};
    emit_constant(&zeros.program, (ga_scalar){0, 0}, zeros.out.dtype);
    add_step(l, &zeros);
    ga_tensor diagonal = zeros.out;
    diagonal.cols = 1;
    diagonal.row_stride++;
    add_map(l, l->nodes[id].args[0], false, diagonal);
}

static void lower_dense(lowering *l, int32_t id)
{
    const ga_node *node = &l->nodes[id];
    ga_step step = {
        .kind = ga_step_kind_of(node->kind), .input_count = node->arg_count, .axes = node->axes};
    const ga_step_family *family = ga_family_of(step.kind);
    for (int i = 0; i < node->arg_count; i++) {
        int32_t arg = node->args[i];
        if (l->places[arg].is_absorbed) {
            step.orientation[i] = l->nodes[arg].conjugate ? GA_CONJUGATED : GA_TRANSPOSED;
            arg = l->nodes[arg].args[0];
        }
        step.in[i] = dense_tensor(l, arg);
    }
    if (family->lower)
        family->lower(node, &step);
    step.out = home_of(l, id);
    add_step(l, &step);
}

static void lower(lowering *l, int32_t id)
{
    const ga_node *node = &l->nodes[id];
    if (l->places[id].is_absorbed)
        return;
    switch (node->kind) {
    case GA_NODE_MAP:
        add_map(l, id, true, home_of(l, id));
        break;
    case GA_NODE_JOIN:
        for (int part = 0; part < 2; part++)
            if (!is_written_in_place(&l->nodes[node->args[part]]))
                add_map(l, node->args[part], false, join_window(l, id, part));
        break;
    case GA_NODE_DIAGONAL:
        lower_diagonal(l, id);
        break;
    case GA_NODE_CONSTANT:
    case GA_NODE_LEAF:
    case GA_NODE_SLICE:
    case GA_NODE_RESHAPE:
    case GA_NODE_TRANSPOSE:
    case GA_NODE_PRODUCT:
    case GA_NODE_REDUCE:
    case GA_NODE_FFT:
    case GA_NODE_RESIZE:
    case GA_NODE_SOLVE:
    case GA_NODE_INVERSE:
    case GA_NODE_DETERMINANT:
        if (is_view(l, node))
            l->places[id].tensor = view_of(l, node);
        else
            lower_dense(l, id);
        break;
    case GA_NODE_SAMPLE: /* only the reference has these */
        break;
    }
}

static void lower_graph(lowering *l, int32_t count)
{
    const int32_t root = count - 1;
    for (int32_t id = 0; id < count; id++) {
        if (l->nodes[id].kind == GA_NODE_LEAF)
            new_buffer(l, l->nodes[id].shape);
        choose_absorbed(l, id);
    }
    const ga_tensor result = home_of(l, root);
    for (int32_t id = root; id >= 0; id--)
        if (l->nodes[id].kind == GA_NODE_JOIN)
            place_parts(l, id);
    for (int32_t id = 0; id < count; id++)
        lower(l, id);
    if (is_view(l, &l->nodes[root]))
        add_map(l, root, false, result);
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

static ga_status make_plan(const ga_graph *graph, bool fuse, ga_plan *plan, ga_error *error)
{
    *plan = (ga_plan){.leaf_count = graph->leaf_count};
    lowering l = {.nodes = graph->nodes,
                  .places = calloc((size_t)graph->count, sizeof(placement)),
                  .plan = plan,
                  .fuse = fuse};
    l.out_of_memory = !l.places;
    if (l.places)
        lower_graph(&l, graph->count);
    free(l.places);
    const ga_status status = l.out_of_memory
                                 ? ga_fail_memory(error, (size_t)graph->count * sizeof(ga_step))
                                 : check_types(plan, error);
    if (status != GA_OK)
        ga_plan_free(plan);
    return status;
}

ga_status ga_plan_create(const ga_graph *graph, bool fuse, ga_plan *plan, ga_error *error)
{
    if (!fuse)
        return make_plan(graph, fuse, plan, error);
    *plan = (ga_plan){0};
    ga_graph shared;
    ga_graph halved;
    GA_TRY(ga_graph_share(graph, &shared, error));
    ga_status status = ga_graph_halve_spectra(&shared, &halved, error);
    if (status == GA_OK)
        status = make_plan(&halved, fuse, plan, error);
    ga_graph_free(&shared);
    ga_graph_free(&halved);
    return status;
}

void ga_plan_free(ga_plan *plan)
{
    free(plan->steps);
    free(plan->buffers);
    *plan = (ga_plan){0};
}
