/* Transposes, products, powers and solves. */
#include "core/dtype.h"
#include "expr/builder.h"

#include <math.h>

ga_id ga_transpose(ga_builder *b, ga_id a, bool conjugate)
{
    const ga_shape shape = ga_shape_of(b, a);
    if (ga_node_of(b, a).is_known)
        return conjugate ? ga_unary(b, GA_OP_CONJ, a) : a;
    const ga_node node = {.kind = GA_NODE_TRANSPOSE,
                          .shape = {shape.cols, shape.rows, shape.dtype},
                          .conjugate = conjugate && ga_dtype_is_complex(shape.dtype)};
    return ga_add_unary(b, node, a);
}

/* Converts beneath a transpose, which the product can then absorb. */
static ga_id cast_factor(ga_builder *b, ga_id a, ga_dtype dtype)
{
    const ga_node node = ga_node_of(b, a);
    if (node.kind == GA_NODE_VIEW && node.shape.dtype != dtype) {
        ga_node view = {GA_NODE_VIEW, {node.shape.rows, node.shape.cols, dtype}, .view = node.view};
        return ga_add_unary(b, view, ga_cast(b, node.args[0], dtype));
    }
    if (node.kind != GA_NODE_TRANSPOSE || node.shape.dtype == dtype)
        return ga_cast(b, a, dtype);
    return ga_transpose(b, ga_cast(b, node.args[0], dtype), node.conjugate);
}

ga_id ga_times(ga_builder *b, ga_id x, ga_id y)
{
    const ga_shape left = ga_shape_of(b, x);
    const ga_shape right = ga_shape_of(b, y);
    if (ga_is_scalar(left) || ga_is_scalar(right))
        return ga_binary(b, GA_OP_MULTIPLY, x, y);
    if (left.cols != right.rows)
        return ga_refuse(b,
                         "Cannot multiply %s by %s: the left must have as many columns as the "
                         "right has rows.%s",
                         ga_size_of(left).text, ga_size_of(right).text,
                         left.rows == right.rows && left.cols == right.cols
                             ? " Write .* to multiply cell by cell."
                             : "");
    return ga_page_times(b, x, y, left.rows, 1);
}

ga_id ga_page_times(ga_builder *b, ga_id x, ga_id y, int64_t rows, int64_t pages)
{
    const ga_shape left = ga_shape_of(b, x);
    const ga_shape right = ga_shape_of(b, y);
    const ga_dtype dtype = ga_arithmetic_dtype(b, left.dtype, right.dtype);
    const ga_dtype working =
        ga_dtype_is_integer(dtype) && left.dtype != right.dtype ? GA_FLOAT64 : dtype;
    x = cast_factor(b, x, working);
    y = cast_factor(b, y, working);
    const ga_node node = {.kind = GA_NODE_PRODUCT,
                          .shape = {rows * pages, right.cols, working},
                          .pages = pages > 1 ? (int32_t)pages : 0};
    return ga_cast(b, ga_add_binary(b, node, x, y), dtype);
}

ga_id ga_right_divide(ga_builder *b, ga_id x, ga_id y)
{
    if (ga_is_scalar(ga_shape_of(b, y)))
        return ga_binary(b, GA_OP_DIVIDE, x, y);
    if (ga_shape_of(b, x).cols != ga_shape_of(b, y).cols)
        return ga_refuse(b,
                         "Cannot solve %s / %s: both sides must have as many columns. Write ./ to "
                         "divide cell by cell.",
                         ga_size_of(ga_shape_of(b, x)).text, ga_size_of(ga_shape_of(b, y)).text);
    y = ga_transpose(b, ga_needs_float(b, "/", y), false);
    x = ga_transpose(b, ga_needs_float(b, "/", x), false);
    return ga_transpose(b, ga_left_divide(b, y, x), false);
}

ga_id ga_left_divide(ga_builder *b, ga_id x, ga_id y)
{
    const ga_shape left = ga_shape_of(b, x);
    const ga_shape right = ga_shape_of(b, y);
    if (ga_is_scalar(left))
        return ga_binary(b, GA_OP_DIVIDE, y, x);
    if (left.rows != right.rows)
        return ga_refuse(b, "Cannot solve %s \\ %s: both sides must have as many rows.",
                         ga_size_of(left).text, ga_size_of(right).text);
    const ga_dtype dtype = ga_common_dtype(b, left.dtype, right.dtype);
    x = ga_cast(b, ga_needs_float(b, "\\", x), dtype);
    y = ga_cast(b, ga_needs_float(b, "\\", y), dtype);
    return ga_add_binary(
        b, (ga_node){.kind = GA_NODE_SOLVE, .shape = {left.cols, right.cols, dtype}}, x, y);
}

static ga_id needs_square(ga_builder *b, const char *name, ga_id a)
{
    const ga_shape shape = ga_shape_of(b, a);
    if (shape.rows == shape.cols)
        return a;
    return ga_refuse(b, "%s needs a square matrix, not %s.%s", name, ga_size_of(shape).text,
                     name[0] == '^' ? " Write .^ to raise each cell to a power." : "");
}

static ga_id factorise(ga_builder *b, ga_node_kind kind, const char *name, ga_id a)
{
    a = ga_needs_float(b, name, needs_square(b, name, a));
    ga_node node = {.kind = kind, .shape = ga_shape_of(b, a)};
    if (kind == GA_NODE_DETERMINANT)
        node.shape.rows = node.shape.cols = 1;
    return ga_add_unary(b, node, a);
}

ga_id ga_matrix_power(ga_builder *b, ga_id x, ga_id y)
{
    const ga_shape shape = ga_shape_of(b, x);
    const bool is_by_scalar = ga_is_scalar(ga_shape_of(b, y));
    if (ga_is_scalar(shape) && is_by_scalar)
        return ga_binary(b, GA_OP_POWER, x, y);
    const ga_node exponent = is_by_scalar ? ga_learn(b, y) : ga_node_of(b, y);
    const double n = exponent.value.re;
    if (!exponent.is_known || exponent.value.im != 0 || n != ga_round_int32(n))
        return ga_refuse(b, "A matrix power needs a whole number as its exponent. Write .^ to "
                            "raise each cell to a power.");
    x = ga_cast(b, needs_square(b, "^", x), ga_common_dtype(b, shape.dtype, exponent.shape.dtype));
    if (n == 0) /* the job's type has already been applied to x */
        return ga_add_leaf_as_is(b, (ga_leaf){.kind = GA_LEAF_EYE}, ga_shape_of(b, x));
    if (n < 0)
        x = factorise(b, GA_NODE_INVERSE, "A negative power", x);
    ga_id result = -1;
    for (int64_t bits = (int64_t)fabs(n); bits > 0; bits /= 2) {
        if (bits % 2)
            result = result < 0 ? x : ga_times(b, result, x);
        x = ga_times(b, x, x);
    }
    return result;
}

ga_id ga_call_square(ga_builder *b, const ga_call *call)
{
    return factorise(b, (ga_node_kind)call->code, call->name, ga_arg_matrix(b, call, 0));
}

ga_id ga_call_trace(ga_builder *b, const ga_call *call)
{
    const ga_id a = needs_square(b, call->name, ga_arg_matrix(b, call, 0));
    return ga_reduce(b, GA_REDUCE_SUM, GA_BOTH, ga_diagonal_of(b, a));
}
