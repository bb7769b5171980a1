/* Types, conversions and expansion for element-wise operations. */
#include "core/dtype.h"
#include "expr/builder.h"

#include "ops/generic_math.h"

ga_dtype ga_common_dtype(ga_builder *b, ga_dtype x, ga_dtype y)
{
    const bool is_complex = ga_dtype_is_complex(x) || ga_dtype_is_complex(y);
    if (ga_dtype_is_integer(x) || ga_dtype_is_integer(y)) {
        const ga_dtype whole = ga_dtype_is_integer(x) ? x : y;
        if (is_complex)
            ga_refuse(b, "%s and complex values do not mix. Convert with double(…) first.",
                      ga_dtype_name(whole));
        return whole;
    }
    if (x != y && ga_dtype_is_half(x) && ga_dtype_is_half(y)) /* neither holds the other */
        return GA_FLOAT32;
    const ga_dtype real = ga_dtype_real(ga_type(x)->digits < ga_type(y)->digits ? x : y);
    return is_complex ? ga_dtype_complex(real) : real;
}

ga_id ga_cast(ga_builder *b, ga_id a, ga_dtype dtype)
{
    const ga_node from = ga_node_of(b, a);
    if (from.shape.dtype == dtype)
        return a;
    const bool is_integer = ga_dtype_is_integer(dtype);
    if (is_integer && ga_dtype_is_complex(from.shape.dtype))
        return ga_refuse(b, "A complex value cannot become %s. Take real(…) or abs(…) first.",
                         ga_dtype_name(dtype));
    /* A constant that saturates is left to the device, which reports it. */
    const bool is_known =
        from.is_known && ga_is_in_range(dtype, ga_real_part(from.shape.dtype, from.value));
    const ga_scalar value = ga_cell_convert(from.shape.dtype, dtype, from.value);
    if (is_known && (!b->keeps_rounding || from.kind == GA_NODE_CONSTANT))
        return ga_add_constant(b, value, dtype);
    const ga_node node = {.kind = GA_NODE_MAP,
                          .op = GA_OP_CAST,
                          .shape = {from.shape.rows, from.shape.cols, dtype},
                          .is_known = is_known,
                          .value = value,
                          .symmetric_axes = from.symmetric_axes};
    return ga_add_unary(b, node, a);
}

static ga_id refuse_type(ga_builder *b, const char *name, ga_dtype dtype)
{
    if (ga_dtype_is_complex(dtype))
        return ga_refuse(b, "%s needs real values. Take real(…) or abs(…) first.", name);
    return ga_refuse(b, "%s needs floating-point values, not %s. Convert with double(…) first.",
                     name, ga_dtype_name(dtype));
}

ga_id ga_needs_float(ga_builder *b, const char *name, ga_id a)
{
    const ga_dtype dtype = ga_shape_of(b, a).dtype;
    return ga_dtype_is_integer(dtype) ? refuse_type(b, name, dtype) : a;
}

ga_id ga_unary(ga_builder *b, ga_op op, ga_id a)
{
    const ga_node x = ga_node_of(b, a);
    const bool is_complex = ga_dtype_is_complex(x.shape.dtype);
    if ((!is_complex && ga_op_has(op, GA_KEEPS_REALS)) ||
        (ga_dtype_is_integer(x.shape.dtype) && ga_op_has(op, GA_KEEPS_WHOLES)))
        return a;
    if (b->is_script && x.is_known && !is_complex && ga_op_takes(op, x.shape.dtype) &&
        (x.value.re < ga_op_domain(op).low || x.value.re > ga_op_domain(op).high))
        return ga_unary(b, op, ga_cast(b, a, ga_dtype_complex(x.shape.dtype)));
    if (!ga_op_takes(op, x.shape.dtype))
        return refuse_type(b, ga_ops[op].name, x.shape.dtype);
    ga_node node = {.kind = GA_NODE_MAP, .op = op, .shape = x.shape};
    if (ga_ops[op].signature == GA_TO_REAL)
        node.shape.dtype = ga_dtype_real(x.shape.dtype);
    if (ga_op_has(op, GA_KEEPS_SYMMETRY))
        node.symmetric_axes = x.symmetric_axes;
    node.is_known = ga_fold(b, &x, &x, &node);
    if (node.is_known && op == GA_OP_NEGATE && (!b->keeps_rounding || x.kind == GA_NODE_CONSTANT))
        return ga_add_constant(b, node.value, node.shape.dtype);
    return ga_add_unary(b, node, a);
}

static bool is_real_scalar(const ga_node *node)
{
    return ga_is_scalar(node->shape) &&
           (node->is_known ? node->value.im == 0 : !ga_dtype_is_complex(node->shape.dtype));
}

/* Sums, products and quotients of symmetric spectra and real scalars are symmetric spectra. */
static int kept_symmetry(ga_op op, const ga_node *x, const ga_node *y)
{
    if (!ga_op_has(op, GA_KEEPS_SYMMETRY))
        return 0;
    if (is_real_scalar(x) || is_real_scalar(y))
        return x->symmetric_axes | y->symmetric_axes;
    return x->symmetric_axes == y->symmetric_axes ? x->symmetric_axes : 0;
}

/* The arguments already have the types that `op` takes. */
static ga_id add_map(ga_builder *b, ga_op op, ga_dtype dtype, ga_id x_id, ga_id y_id)
{
    const ga_node x = ga_node_of(b, x_id);
    const ga_node y = ga_node_of(b, y_id);
    ga_node node = {.kind = GA_NODE_MAP,
                    .op = op,
                    .shape = {x.shape.rows == 1 ? y.shape.rows : x.shape.rows,
                              x.shape.cols == 1 ? y.shape.cols : x.shape.cols, dtype},
                    .symmetric_axes = kept_symmetry(op, &x, &y)};
    node.is_known = ga_fold(b, &x, &y, &node);
    /* Beside a matrix, a known scalar is a constant rather than a step of its own. */
    if (x.is_known && !y.is_known && !b->is_script)
        x_id = ga_add_constant(b, x.value, x.shape.dtype);
    if (y.is_known && !x.is_known && !b->is_script)
        y_id = ga_add_constant(b, y.value, y.shape.dtype);
    return ga_add_binary(b, node, x_id, y_id);
}

static ga_id add_converted(ga_builder *b, ga_op op, ga_dtype dtype, ga_id x, ga_id y)
{
    const ga_dtype real = ga_dtype_real(dtype);
    const ga_signature signature = ga_ops[op].signature;
    /* Only the result is rounded to half precision, so that A / 100000 is not A / Inf. */
    if (ga_dtype_is_half(dtype) && !ga_op_has(op, GA_JUMPS)) {
        x = ga_shape_of(b, x).dtype == dtype ? x : ga_cast(b, x, GA_FLOAT32);
        y = ga_shape_of(b, y).dtype == dtype ? y : ga_cast(b, y, GA_FLOAT32);
        return add_map(b, op, dtype, x, y);
    }
    x = ga_cast(b, x, signature == GA_TO_COMPLEX ? real : dtype);
    y = ga_cast(b, y, signature == GA_TO_COMPLEX || signature == GA_BY_REAL ? real : dtype);
    return add_map(b, op, dtype, x, y);
}

static bool holds_whole(const ga_builder *b, ga_dtype dtype, ga_id id)
{
    const ga_node node = ga_node_of(b, id);
    const double value = node.value.re;
    return node.shape.dtype == dtype ||
           (node.is_known && !ga_dtype_is_complex(node.shape.dtype) && value == floor(value) &&
            ga_is_in_range(dtype, ga_real_part(node.shape.dtype, node.value)) &&
            (value != 0 || !signbit(value)));
}

ga_dtype ga_arithmetic_dtype(ga_builder *b, ga_dtype x, ga_dtype y)
{
    if (x != y && ga_dtype_is_integer(x) && ga_dtype_is_integer(y))
        ga_refuse(b, "%s and %s do not mix. Convert one of them first, as with %s(…).",
                  ga_dtype_name(x), ga_dtype_name(y),
                  ga_dtype_name(ga_type(x)->digits > ga_type(y)->digits ? x : y));
    return ga_common_dtype(b, x, y);
}

static bool has_mixed_form(ga_op op)
{
#define IS_OP(id, name) || op == GA_OP_##id
    return false GA_MIXED_ROWS(IS_OP);
}

/* Where the operation or an argument is not of the integer type, float64 stands in. That would
 * lose the last digits of an int64, which therefore stays as it is beside the float64. */
static ga_id add_rounded(ga_builder *b, ga_op op, ga_dtype dtype, ga_id x, ga_id y)
{
    if (dtype != GA_INT64 || !has_mixed_form(op))
        return ga_cast(b, add_converted(b, op, GA_FLOAT64, x, y), dtype);
    if (ga_shape_of(b, x).dtype == GA_INT64)
        return add_map(b, op, dtype, x, ga_cast(b, y, GA_FLOAT64));
    return add_map(b, op, dtype, ga_cast(b, x, GA_FLOAT64), y);
}

static bool sizes_expand(int64_t x, int64_t y)
{
    return x == y || x == 1 || y == 1;
}

/* As in (-8) ^ (1 / 3). Only of numbers that the host knows can the type follow the value. */
static bool has_complex_power(const ga_builder *b, ga_id base, const ga_node *exponent)
{
    const ga_node x = ga_node_of(b, base);
    return x.is_known && x.value.re < 0 && exponent->is_known &&
           exponent->value.re > floor(exponent->value.re) && !ga_dtype_is_integer(x.shape.dtype) &&
           !ga_dtype_is_complex(x.shape.dtype);
}

ga_id ga_binary(ga_builder *b, ga_op op, ga_id x, ga_id y)
{
    const ga_shape left = ga_shape_of(b, x);
    const ga_node right = ga_node_of(b, y);
    if (!sizes_expand(left.rows, right.shape.rows) || !sizes_expand(left.cols, right.shape.cols))
        return ga_refuse(b,
                         "The shapes %s and %s do not match. Cell by cell, the rows must be equal "
                         "in number, or one, and so must the columns.",
                         ga_size_of(left).text, ga_size_of(right.shape).text);
    const ga_dtype dtype = ga_arithmetic_dtype(b, left.dtype, right.shape.dtype);
    if (b->is_script && op == GA_OP_POWER && has_complex_power(b, x, &right))
        return ga_binary(b, op, ga_cast(b, x, ga_dtype_complex(left.dtype)), y);
    /* MATLAB works out a power of integers in float64, but refuses them to other functions. */
    if (!ga_op_takes(op, dtype) && op != GA_OP_POWER)
        return refuse_type(b, ga_ops[op].name, dtype);
    if (ga_ops[op].signature == GA_TO_COMPLEX)
        return add_converted(b, op, ga_dtype_complex(dtype), x, y);
    if (op == GA_OP_POWER && right.is_known && right.value.re == 2 && right.value.im == 0 &&
        dtype == left.dtype)
        return add_map(b, GA_OP_MULTIPLY, dtype, x, x);
    /* Products of whole numbers are exact on every device, so no test of them is in doubt. */
    if (b->is_script && op == GA_OP_POWER && right.is_known && dtype == left.dtype &&
        (dtype == GA_FLOAT32 || dtype == GA_FLOAT64) && !ga_node_of(b, x).is_known &&
        ga_is_scalar(right.shape) && (right.value.re == 3 || right.value.re == 4)) {
        const ga_id square = add_map(b, GA_OP_MULTIPLY, dtype, x, x);
        return add_map(b, GA_OP_MULTIPLY, dtype, square, right.value.re == 3 ? x : square);
    }
    if (ga_dtype_is_integer(dtype) &&
        (!ga_op_takes(op, dtype) || !holds_whole(b, dtype, x) || !holds_whole(b, dtype, y)))
        return add_rounded(b, op, dtype, x, y);

    /* Promoting a real factor to complex would turn Inf·2 into Inf + NaN·i. */
    const bool left_complex = ga_dtype_is_complex(left.dtype);
    const bool right_complex = ga_dtype_is_complex(right.shape.dtype);
    if (op == GA_OP_MULTIPLY && left_complex != right_complex)
        return add_converted(b, GA_OP_SCALE, dtype, left_complex ? x : y, left_complex ? y : x);
    if (op == GA_OP_DIVIDE && left_complex && !right_complex)
        op = GA_OP_UNSCALE;
    return add_converted(b, op, dtype, x, y);
}

ga_id ga_choose(ga_builder *b, ga_id mask, ga_id x, ga_id y)
{
    const ga_dtype dtype = ga_shape_of(b, x).dtype;
    mask = ga_cast(b, mask, ga_dtype_real(dtype));
    const ga_id chosen = add_map(b, GA_OP_WHERE, dtype, x, mask);
    return add_map(b, GA_OP_MERGE, dtype, chosen, add_map(b, GA_OP_UNLESS, dtype, y, mask));
}

/* Complex values are ordered by their real parts, and are equal if both parts are. */
ga_id ga_test(ga_builder *b, ga_op op, ga_id x, ga_id y)
{
    const ga_dtype left = ga_shape_of(b, x).dtype;
    const ga_dtype right = ga_shape_of(b, y).dtype;
    if (left != right && (ga_dtype_is_integer(left) || ga_dtype_is_integer(right))) {
        const ga_dtype whole =
            !ga_dtype_is_integer(right) ||
                    (ga_dtype_is_integer(left) && ga_type(left)->digits > ga_type(right)->digits)
                ? left
                : right;
        if ((ga_dtype_is_integer(left) && ga_dtype_is_integer(right)) ||
            (holds_whole(b, whole, x) && holds_whole(b, whole, y)))
            return ga_binary(b, op, ga_cast(b, x, whole), ga_cast(b, y, whole));
        if (whole != GA_INT64 || ga_dtype_is_complex(left) || ga_dtype_is_complex(right))
            return ga_test(b, op, ga_cast(b, x, ga_dtype_wide(left)),
                           ga_cast(b, y, ga_dtype_wide(right)));
    }
    const ga_id real = ga_unary(b, GA_OP_REAL, x);
    const ga_id test = ga_binary(b, op, real, ga_unary(b, GA_OP_REAL, y));
    if ((op != GA_OP_EQUAL && op != GA_OP_UNEQUAL) ||
        (!ga_dtype_is_complex(left) && !ga_dtype_is_complex(right)))
        return test;
    const ga_id imaginary = ga_unary(b, GA_OP_IMAG, x);
    const ga_id other = ga_binary(b, op, imaginary, ga_unary(b, GA_OP_IMAG, y));
    return ga_binary(b, op == GA_OP_EQUAL ? GA_OP_MULTIPLY : GA_OP_MAX, test, other);
}

/* Where the divisor has a fraction, MATLAB takes a quotient that is whole but for rounding as
 * whole: mod(0.3, 0.1) is 0, and so is rem(0.3, 0.1). */
ga_id ga_call_mod(ga_builder *b, const ga_call *call)
{
    const ga_id x = ga_arg_matrix(b, call, 0);
    const ga_id y = ga_arg_matrix(b, call, 1);
    const ga_id rest = ga_binary(b, (ga_op)call->code, x, y);
    const ga_dtype dtype = ga_shape_of(b, rest).dtype;
    const ga_node divisor = ga_node_of(b, y);
    if (ga_dtype_is_integer(dtype) ||
        (divisor.is_known && divisor.value.re == floor(divisor.value.re)))
        return rest;
    const ga_dtype working = ga_dtype_is_half(dtype) ? GA_FLOAT32 : dtype;
    const ga_id quotient =
        ga_binary(b, GA_OP_DIVIDE, ga_cast(b, x, working), ga_cast(b, y, working));
    const ga_id whole = ga_unary(b, GA_OP_ROUND, quotient);
    const ga_id gap = ga_unary(b, GA_OP_ABS, ga_binary(b, GA_OP_SUBTRACT, quotient, whole));
    const ga_id epsilon =
        ga_add_constant(b, (ga_scalar){2 * ga_dtype_roundoff(working), 0}, working);
    const ga_id slack = ga_binary(b, GA_OP_MULTIPLY, ga_unary(b, GA_OP_ABS, whole), epsilon);
    const ga_id is_near = ga_binary(b, GA_OP_LESS, gap, slack);
    const ga_id has_fraction = ga_binary(b, GA_OP_UNEQUAL, y, ga_unary(b, GA_OP_ROUND, y));
    const ga_id is_whole = ga_binary(b, GA_OP_MULTIPLY, is_near, has_fraction);
    return ga_choose(b, is_whole, ga_add_constant(b, (ga_scalar){0, 0}, dtype), rest);
}

ga_id ga_call_function(ga_builder *b, const ga_call *call)
{
    const ga_op op = (ga_op)call->code;
    const ga_id x = ga_arg_matrix(b, call, 0);
    return call->count == 1 ? ga_unary(b, op, x) : ga_binary(b, op, x, ga_arg_matrix(b, call, 1));
}

ga_id ga_call_cast(ga_builder *b, const ga_call *call)
{
    const ga_id a = ga_arg_matrix(b, call, 0);
    const ga_dtype wanted = (ga_dtype)call->code;
    return ga_cast(
        b, a,
        ga_dtype_is_integer(wanted) ? wanted : ga_dtype_converted(ga_shape_of(b, a).dtype, wanted));
}

ga_id ga_call_complex(ga_builder *b, const ga_call *call)
{
    const ga_id x = ga_needs_float(b, call->name, ga_arg_matrix(b, call, 0));
    if (call->count == 1)
        return ga_cast(b, x, ga_dtype_complex(ga_shape_of(b, x).dtype));
    const ga_id y = ga_needs_float(b, call->name, ga_arg_matrix(b, call, 1));
    if (ga_dtype_is_complex(ga_shape_of(b, x).dtype) ||
        ga_dtype_is_complex(ga_shape_of(b, y).dtype))
        return ga_refuse(b, "Both arguments of complex must be real.");
    return ga_binary(b, GA_OP_COMPLEX, x, y);
}
