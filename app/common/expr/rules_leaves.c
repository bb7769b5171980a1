/* Numbers, literals, ranges and generated matrices. */
#include "core/array.h"
#include "core/dtype.h"
#include "expr/builder.h"

#include <float.h>
#include <math.h>

static ga_dtype converted_dtype(ga_builder *b, ga_dtype dtype)
{
    if (ga_dtype_is_integer(b->source->dtype) && ga_dtype_is_complex(dtype))
        ga_refuse(b, "This is complex, so it cannot be converted to int32.");
    return ga_dtype_converted(dtype, b->source->dtype);
}

ga_id ga_add_leaf(ga_builder *b, ga_leaf leaf, ga_shape shape)
{
    shape.dtype = converted_dtype(b, shape.dtype);
    return ga_add_node(b, (ga_node){.kind = GA_NODE_LEAF, .leaf = leaf, .shape = shape});
}

ga_id ga_add_number(ga_builder *b, ga_scalar value, bool is_complex)
{
    const ga_dtype dtype = is_complex ? GA_COMPLEX128 : GA_FLOAT64;
    const ga_id number = ga_add_constant(b, value, dtype);
    return b->converts_scalars ? ga_cast(b, number, converted_dtype(b, dtype)) : number;
}

bool ga_is_plain_number(const ga_builder *b, ga_id id)
{
    const ga_node node = ga_node_of(b, id);
    return node.is_known && node.shape.dtype == ga_dtype_wide(node.shape.dtype);
}

ga_id ga_add_literal(ga_builder *b, const ga_id *numbers, int64_t rows, int64_t cols)
{
    ga_graph *graph = b->graph;
    const ga_leaf leaf = {.kind = GA_LEAF_LITERAL, .source = graph->literal_count};
    ga_shape shape = {rows, cols, GA_FLOAT64};
    for (int64_t i = 0; i < rows * cols; i++) {
        ga_scalar *values =
            ga_array_grow(graph->literals, (size_t)graph->literal_count, sizeof *values);
        if (!values)
            return ga_refuse_memory(b);
        graph->literals = values;
        const ga_node number = ga_node_of(b, numbers[i]);
        values[graph->literal_count++] = number.value;
        if (ga_dtype_is_complex(number.shape.dtype))
            shape.dtype = GA_COMPLEX128;
    }
    return ga_add_leaf(b, leaf, shape);
}

static double range_part(ga_builder *b, ga_id id)
{
    const ga_node node = ga_node_of(b, id);
    if (node.is_known && node.value.im == 0 && isfinite(node.value.re))
        return node.value.re;
    ga_refuse(b, "The ends and the step of a range must be finite real numbers, written in the "
                 "expression.");
    return 1;
}

ga_id ga_range(ga_builder *b, ga_id first, ga_id step, ga_id last)
{
    ga_leaf leaf = {.kind = GA_LEAF_RANGE, .first = range_part(b, first)};
    leaf.step = range_part(b, step);
    leaf.last = range_part(b, last);
    /* 0:0.1:0.3 includes its end, although 0.3 / 0.1 rounds to just under 3. */
    const double steps = (leaf.last - leaf.first) / leaf.step;
    const double slack = 2 * DBL_EPSILON * (fabs(leaf.first) + fabs(leaf.last)) / fabs(leaf.step);
    const double count = floor(steps + fmin(slack, 0.25)) + 1;
    if (leaf.step == 0 || count < 1)
        return ga_refuse(b, "This range is empty, and a matrix needs at least one cell.");
    const ga_dtype dtype = ga_common_dtype(
        b, ga_common_dtype(b, ga_shape_of(b, first).dtype, ga_shape_of(b, step).dtype),
        ga_shape_of(b, last).dtype);
    return ga_add_leaf(b, leaf, (ga_shape){1, (int64_t)fmin(count, 0x1p62), dtype});
}

ga_id ga_call_generator(ga_builder *b, const ga_call *call)
{
    static const struct {
        const char *name;
        ga_dtype dtype;
    } classes[] = {{"double", GA_FLOAT64}, {"single", GA_FLOAT32}, {"int32", GA_INT32}};
    ga_leaf leaf = {.kind = (ga_leaf_kind)call->code};
    if (leaf.kind == GA_LEAF_RAND || leaf.kind == GA_LEAF_RANDN)
        leaf.source = b->random_calls++;
    int sizes = call->count;
    ga_dtype dtype = GA_FLOAT64;
    for (size_t i = 0; call->count > 0 && i < GA_COUNT(classes); i++) {
        if (ga_arg_is_word(b, call, call->count - 1, classes[i].name)) {
            dtype = classes[i].dtype;
            sizes--;
        }
    }
    if (sizes > 0 && call->args[sizes - 1].kind == GA_ARG_TEXT) {
        b->at = call->args[sizes - 1].span;
        return ga_refuse(b, "The types that %s can make are 'double', 'single' and 'int32'.",
                         call->name);
    }
    for (int i = 0; i < sizes; i++) {
        if (call->args[i].kind == GA_ARG_TEXT) {
            b->at = call->args[i].span;
            return ga_refuse(b,
                             "%s takes sizes, then at most one of 'double', 'single' and 'int32'.",
                             call->name);
        }
    }
    ga_shape shape = ga_arg_size(b, call, 0, sizes);
    shape.dtype = dtype;
    return ga_add_leaf(b, leaf, shape);
}
