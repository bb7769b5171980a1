/* Lowering joins. A part that is computed is written in place, and the others are copied. */
#include "core/matrix.h"
#include "expr/lowering.h"

static ga_tensor join_window(ga_lowering *l, int32_t id, int part)
{
    const ga_node *join = &l->nodes[id];
    const ga_shape shape = l->nodes[join->args[part]].shape;
    return ga_tensor_window(ga_home_of(l, id), part ? join->shape.rows - shape.rows : 0,
                            part ? join->shape.cols - shape.cols : 0, shape.rows, shape.cols);
}

static bool is_written_in_place(const ga_node *part)
{
    return part->uses == 1 && (part->kind == GA_NODE_MAP || part->kind == GA_NODE_JOIN);
}

void ga_place_parts(ga_lowering *l, int32_t id)
{
    for (int part = 0; part < 2; part++) {
        const int32_t arg = l->nodes[id].args[part];
        if (is_written_in_place(&l->nodes[arg])) {
            l->places[arg].tensor = join_window(l, id, part);
            l->places[arg].has_home = true;
            l->places[arg].is_inner_join = l->nodes[arg].kind == GA_NODE_JOIN;
        }
    }
}

/* Lists the stored matrices that a tree of joins puts together. False if one of its parts is
 * computed in place, or they are too many. */
static bool list_parts(const ga_lowering *l, int32_t id, int64_t row, int64_t col, ga_step *step)
{
    const ga_node *join = &l->nodes[id];
    for (int part = 0; part < 2; part++) {
        const ga_node *arg = &l->nodes[join->args[part]];
        const int64_t top = row + part * (join->shape.rows - arg->shape.rows);
        const int64_t left = col + part * (join->shape.cols - arg->shape.cols);
        if (is_written_in_place(arg) && arg->kind == GA_NODE_JOIN) {
            if (!list_parts(l, join->args[part], top, left, step))
                return false;
            continue;
        }
        if (is_written_in_place(arg) || arg->kind == GA_NODE_CONSTANT ||
            step->input_count == GA_MAX_PARTS)
            return false;
        step->corners_of[step->input_count].row = top;
        step->corners_of[step->input_count].col = left;
        step->in[step->input_count++] = l->places[join->args[part]].tensor;
    }
    return true;
}

static void copy_parts(ga_lowering *l, int32_t id)
{
    for (int part = 0; part < 2; part++) {
        const int32_t arg = l->nodes[id].args[part];
        if (!is_written_in_place(&l->nodes[arg]))
            ga_lower_copy(l, arg, join_window(l, id, part));
        else if (l->nodes[arg].kind == GA_NODE_JOIN)
            copy_parts(l, arg);
    }
}

/* A step for each part costs a launch each, and writes narrow parts in pieces of memory sectors. */
static bool gains_from_one_step(const ga_step *step, ga_shape shape)
{
    enum { FEW_BYTES = 32 << 20, NARROW_BYTES = 1024 };
    bool gains = ga_shape_bytes(shape) <= FEW_BYTES;
    for (int32_t i = 0; i < step->input_count; i++)
        gains |= step->in[i].cols < shape.cols &&
                 step->in[i].cols * (int64_t)ga_dtype_size(shape.dtype) < NARROW_BYTES;
    return gains && shape.rows * shape.cols < INT32_MAX / 2;
}

/* Lowers a whole tree of joins when its outermost comes, by which time all its parts exist. */
void ga_lower_join(ga_lowering *l, int32_t id)
{
    const ga_node *join = &l->nodes[id];
    ga_step step = {.kind = GA_STEP_JOIN};
    if (l->places[id].is_inner_join)
        return;
    if (l->fusion && l->fusion->joins && !ga_is_batched(l->fusion, join->shape) &&
        list_parts(l, id, 0, 0, &step) && gains_from_one_step(&step, join->shape)) {
        step.out = ga_home_of(l, id);
        ga_add_step(l, &step);
    } else {
        copy_parts(l, id);
    }
}
