/* Reductions, Fourier transforms and resampling. */
#include "core/dtype.h"
#include "expr/rules_statistics.h"

#include <math.h>

/* MATLAB works along the first dimension that is not 1, but the sum of [] is one number. */
static int default_axis(ga_shape shape)
{
    return shape.rows == 0 && shape.cols == 0 ? GA_BOTH : shape.rows != 1 ? GA_DOWN : GA_ACROSS;
}

static bool is_both_dimensions(const ga_builder *b, const ga_argument *argument)
{
    const ga_node list = ga_node_of(b, argument->node);
    if (list.shape.rows * list.shape.cols != 2 ||
        !(ga_is_leaf_of(&list, GA_LEAF_LITERAL) || ga_is_leaf_of(&list, GA_LEAF_RANGE)))
        return false;
    const double first = ga_known_cell(b, &list, 0).re;
    return (first == 1 || first == 2) && ga_known_cell(b, &list, 1).re == 3 - first;
}

static int read_axes(ga_builder *b, const ga_call *call, int index, ga_id a)
{
    if (index >= call->count)
        return default_axis(ga_shape_of(b, a));
    if (is_both_dimensions(b, &call->args[index]))
        return GA_BOTH;
    if (call->args[index].kind != GA_ARG_TEXT)
        return ga_arg_dimension(b, call, index);
    ga_arg_word(b, call, index, "all");
    return GA_BOTH;
}

static ga_node reduction(ga_reduction kind, int axes, ga_shape from)
{
    return (ga_node){.kind = GA_NODE_REDUCE,
                     .axes = axes,
                     .reduce = {kind, 1},
                     .shape = {axes & GA_DOWN ? 1 : from.rows, axes & GA_ACROSS ? 1 : from.cols,
                               ga_reductions[kind].result == GA_TO_REAL ? ga_dtype_real(from.dtype)
                                                                        : from.dtype}};
}

/* Where each line is one cell, the result is that cell. */
static ga_id add_reduction(ga_builder *b, ga_node node, ga_id a)
{
    const ga_shape from = ga_shape_of(b, a);
    const bool keeps_cells = node.shape.rows == from.rows && node.shape.cols == from.cols;
    return keeps_cells && !ga_is_scalar(from) && node.reduce.kind != GA_REDUCE_NORM
               ? ga_cast(b, a, node.shape.dtype)
               : ga_add_unary(b, node, a);
}

/* Integers are added and multiplied exactly, and then saturate. */
static ga_id reduce_in_class(ga_builder *b, ga_reduction kind, int axes, ga_id a)
{
    const ga_shape from = ga_shape_of(b, a);
    ga_node node = reduction(kind, axes, from);
    if (b->is_script && ga_is_scalar(from))
        return kind == GA_REDUCE_NORM ? ga_unary(b, GA_OP_ABS, a) : a;
    if (ga_reductions[kind].kind == GA_PICKS) { /* no cells have no largest */
        node.shape.rows = ga_min(node.shape.rows, from.rows);
        node.shape.cols = ga_min(node.shape.cols, from.cols);
    }
    return add_reduction(b, node, a);
}

/* As in MATLAB, a sum or a product of integers is float64. One of int32 has always stayed int32. */
ga_id ga_reduce(ga_builder *b, ga_reduction kind, int axes, ga_id a)
{
    const ga_shape from = ga_shape_of(b, a);
    if (!ga_dtype_is_integer(from.dtype) || from.dtype == GA_INT32 ||
        ga_reductions[kind].kind == GA_PICKS)
        return reduce_in_class(b, kind, axes, a);
    if (kind != GA_REDUCE_SUM || ga_is_scalar(from))
        return reduce_in_class(b, kind, axes, ga_cast(b, a, GA_FLOAT64));
    ga_node node = reduction(kind, axes, from);
    node.shape.dtype = GA_FLOAT64;
    return add_reduction(b, node, a);
}

/* A copy of the call without its last argument, if that is this word. */
static ga_call without_word(ga_call call, const char *word, bool *is_said)
{
    const bool is_last = call.count > 1 && ga_arg_is_word(&call, call.count - 1, word);
    *is_said |= is_last;
    call.count -= is_last;
    return call;
}

typedef struct nan_option {
    bool omits, includes;
} nan_option;

static ga_call without_nan_option(ga_builder *b, ga_call call, int most, nan_option *option)
{
    call =
        without_word(without_word(call, "omitnan", &option->omits), "omitmissing", &option->omits);
    if (!option->omits)
        call = without_word(without_word(call, "includenan", &option->includes), "includemissing",
                            &option->includes);
    for (int i = 1; i < call.count; i++) {
        if (i < most && (call.args[i].kind != GA_ARG_TEXT || ga_arg_is_word(&call, i, "all")))
            continue;
        b->at = call.args[i].span;
        ga_refuse(b, "%s takes a dimension or 'all' here, and then 'omitnan' or 'includenan'.",
                  call.name);
    }
    return call;
}

/* Takes out 'native', 'double' and 'default', which may stand before or after 'omitnan'. */
static ga_call without_class_option(ga_builder *b, const ga_call *given, bool *is_native)
{
    ga_call call = *given;
    call.count = 1;
    for (int i = 1; i < given->count; i++) {
        if (ga_arg_is_word(given, i, "double")) {
            const ga_id a = ga_arg_matrix(b, given, 0);
            call.args[0].node = ga_cast(b, a, ga_dtype_wide(ga_shape_of(b, a).dtype));
        } else if (ga_arg_is_word(given, i, "native")) {
            *is_native = true;
        } else if (!ga_arg_is_word(given, i, "default")) {
            call.args[call.count++] = given->args[i];
        }
    }
    return call;
}

ga_id ga_call_reduce(ga_builder *b, const ga_call *call)
{
    nan_option option = {0};
    bool is_native = false;
    const ga_call plain =
        without_nan_option(b, without_class_option(b, call, &is_native), 2, &option);
    const ga_id a = ga_arg_matrix(b, &plain, 0);
    const ga_reduction kind = (ga_reduction)plain.code;
    const int axes = read_axes(b, &plain, 1, a);
    return (is_native ? reduce_in_class : ga_reduce)(
        b, kind, axes, option.omits ? ga_replace_nan(b, a, ga_reductions[kind].start) : a);
}

static ga_id mean_of_numbers(ga_builder *b, int axes, ga_id given)
{
    const ga_id a = ga_widened(b, given);
    const ga_id zero = ga_add_constant(b, (ga_scalar){0, 0}, GA_FLOAT64);
    const ga_id count =
        ga_reduce(b, GA_REDUCE_SUM, axes, ga_test(b, GA_OP_EQUAL, ga_nan_mask(b, a), zero));
    const ga_id sum = ga_reduce(b, GA_REDUCE_SUM, axes, ga_replace_nan(b, a, 0));
    return ga_cast(b, ga_binary(b, GA_OP_DIVIDE, sum, count), ga_shape_of(b, given).dtype);
}

ga_id ga_call_mean(ga_builder *b, const ga_call *call)
{
    nan_option option = {0};
    bool is_native = false;
    const ga_call plain =
        without_nan_option(b, without_class_option(b, call, &is_native), 2, &option);
    const ga_id a = ga_arg_matrix(b, &plain, 0);
    const ga_shape from = ga_shape_of(b, a);
    ga_node node = reduction(GA_REDUCE_SUM, read_axes(b, &plain, 1, a), from);
    if (option.omits && !ga_dtype_is_integer(from.dtype))
        return mean_of_numbers(b, node.axes, a);
    node.reduce.divisor =
        (node.axes & GA_DOWN ? from.rows : 1) * (node.axes & GA_ACROSS ? from.cols : 1);
    if (ga_dtype_is_integer(from.dtype))
        node.shape.dtype = GA_FLOAT64;
    const ga_id mean = add_reduction(b, node, a);
    return is_native ? ga_cast(b, mean, from.dtype) : mean;
}

static ga_id nan_where(ga_builder *b, ga_id mask, ga_id a)
{
    const ga_dtype dtype = ga_shape_of(b, a).dtype;
    return ga_dtype_is_integer(dtype)
               ? a
               : ga_choose(b, mask, ga_add_filled(b, (ga_shape){1, 1, dtype}, NAN), a);
}

static bool compares_two(const ga_call *call)
{
    return call->count == 2 && call->args[1].kind != GA_ARG_TEXT &&
           call->args[1].kind != GA_ARG_COLON;
}

/* In max(A, [], 'omitnan'), the brackets are no second matrix. */
static ga_call read_extreme(ga_builder *b, const ga_call *given, nan_option *option,
                            bool *is_linear)
{
    ga_call call = without_nan_option(b, without_word(*given, "linear", is_linear), 3, option);
    if (call.count == 2 && given->count > 2 && call.args[1].kind == GA_ARG_EMPTY)
        call.count = 1;
    if (call.count > 1 && !compares_two(&call))
        ga_arg_empty(b, &call, 1, "(A, [], 2) or (A, [], 'all')");
    return call;
}

ga_id ga_call_extreme(ga_builder *b, const ga_call *call)
{
    nan_option option = {0};
    const ga_call plain = read_extreme(b, call, &option, &(bool){false});
    const ga_id a = ga_arg_matrix(b, &plain, 0);
    const ga_reduction kind = (ga_reduction)plain.code;
    if (compares_two(&plain)) {
        const ga_id other = ga_arg_matrix(b, &plain, 1);
        const ga_id picked = ga_binary(b, kind == GA_REDUCE_MIN ? GA_OP_MIN : GA_OP_MAX, a, other);
        return option.includes
                   ? nan_where(b, ga_nan_mask(b, a), nan_where(b, ga_nan_mask(b, other), picked))
                   : picked;
    }
    const int axes = read_axes(b, &plain, 2, a);
    const ga_id picked = ga_reduce(b, kind, axes, a);
    return option.includes
               ? nan_where(b, ga_reduce(b, GA_REDUCE_MAX, axes, ga_nan_mask(b, a)), picked)
               : picked;
}

ga_id ga_call_extreme_place(ga_builder *b, const ga_call *call, ga_id *place)
{
    nan_option option = {0};
    bool is_linear = false;
    const ga_call plain = read_extreme(b, call, &option, &is_linear);
    if (compares_two(&plain))
        return ga_refuse(b,
                         "%s of two matrices gives one result. For an index, write %s(A, [], 2).",
                         plain.name, plain.name);
    const ga_id a = ga_arg_matrix(b, &plain, 0);
    const int axes = read_axes(b, &plain, 2, a);
    ga_id picked = ga_extreme_of(b, (ga_reduction)plain.code, axes, a, place);
    if (option.includes) {
        ga_id first_nan = 0;
        const ga_id has_nan = ga_extreme_of(b, GA_REDUCE_MAX, axes, ga_nan_mask(b, a), &first_nan);
        picked = nan_where(b, has_nan, picked);
        *place = ga_choose(b, has_nan, first_nan, *place);
    }
    if (is_linear)
        *place = ga_linear_places(b, axes, ga_shape_of(b, a), *place);
    return picked;
}

ga_id ga_call_norm(ga_builder *b, const ga_call *call)
{
    const ga_id a = ga_needs_float(b, call->name, ga_arg_matrix(b, call, 0));
    const ga_id other = call->count == 2 ? ga_other_norm(b, call, a) : 0;
    if (other)
        return other;
    const ga_node order = ga_node_of(b, call->args[1].node);
    if (call->count == 2 && !(order.is_known && order.value.re == 2 && order.value.im == 0))
        ga_arg_word(b, call, 1, "fro");
    else if (!ga_is_vector(ga_shape_of(b, a)) && !ga_is_empty(ga_shape_of(b, a)))
        return ga_spectral_norm(b, a);
    return ga_reduce(b, GA_REDUCE_NORM, GA_BOTH, a);
}

ga_id ga_fourier(ga_builder *b, ga_id a, int axes, bool inverse)
{
    const ga_node from = ga_node_of(b, a);
    axes &= (from.shape.rows > 1 ? GA_DOWN : 0) | (from.shape.cols > 1 ? GA_ACROSS : 0);
    if (axes == 0)
        return a;
    const ga_node node = {
        .kind = GA_NODE_FFT,
        .axes = axes,
        .inverse = inverse,
        .shape = {from.shape.rows, from.shape.cols, ga_dtype_complex(from.shape.dtype)},
        .symmetric_axes = ga_dtype_is_complex(from.shape.dtype) ? 0 : axes};
    const ga_id transform = ga_add_unary(b, node, a);
    /* As in MATLAB, ifft(fft(A)) and ifft(fft(A) .* fft(B)) are real for real A and B. */
    return from.symmetric_axes == axes ? ga_unary(b, GA_OP_REAL, transform) : transform;
}

static int64_t length_along(ga_shape shape, int axis)
{
    return axis == GA_DOWN ? shape.rows : shape.cols;
}

static ga_id lines_of(ga_builder *b, ga_id a, int axis, int64_t first, int64_t count)
{
    const ga_shape shape = ga_shape_of(b, a);
    return axis == GA_DOWN ? ga_take(b, a, (ga_slice){first, 1, 0, 1, 0}, count, shape.cols)
                           : ga_take(b, a, (ga_slice){0, 1, first, 1, 0}, shape.rows, count);
}

ga_id ga_with_length(ga_builder *b, ga_id a, int axis, int64_t length)
{
    const int64_t own = length_along(ga_shape_of(b, a), axis);
    return length == own  ? a
           : length < own ? lines_of(b, a, axis, 0, length)
                          : ga_with_zeros(b, a, axis, length - own, false);
}

/* Only the first half of a spectrum counts, which stands for the second too. */
static ga_id symmetric_inverse(ga_builder *b, ga_id a, int axes)
{
    const ga_node from = ga_node_of(b, a);
    const int axis = axes & GA_DOWN && from.shape.rows > 1 ? GA_DOWN : axes & GA_ACROSS;
    const int64_t n = axis ? length_along(from.shape, axis) : 0;
    if (n > 2 && from.symmetric_axes != axes) {
        const ga_id two = ga_add_constant(b, (ga_scalar){2, 0}, GA_FLOAT64);
        ga_id parts[3] = {lines_of(b, a, axis, 0, 1)};
        parts[1] = ga_binary(b, GA_OP_MULTIPLY, lines_of(b, a, axis, 1, (n - 1) / 2), two);
        parts[2] = lines_of(b, a, axis, n / 2, 1);
        a = ga_with_length(b, ga_join(b, axis, parts, n % 2 ? 2 : 3), axis, n);
    }
    return ga_unary(b, GA_OP_REAL, ga_fourier(b, a, axes, true));
}

static ga_id with_given_length(ga_builder *b, const ga_call *call, int index, ga_id a, int axis)
{
    if (call->args[index].kind == GA_ARG_EMPTY)
        return a;
    const int64_t length = ga_arg_size_part(b, call, index);
    if (length == 0 && ga_learn(b, call->args[index].node).value.re < 0)
        return ga_refuse(b, "A length in %s cannot be negative.", call->name);
    return ga_with_length(b, a, axis, length);
}

ga_id ga_call_fft(ga_builder *b, const ga_call *call)
{
    const bool inverse = call->code & GA_FFT_INVERSE;
    const bool is_2d = call->code & GA_FFT_2D;
    const int last = call->count - 1;
    const bool has_option = inverse && last > 0 && call->args[last].kind == GA_ARG_TEXT;
    const bool is_symmetric = has_option && !ga_arg_is_word(call, last, "nonsymmetric");
    const int count = call->count - has_option;
    if (is_symmetric)
        ga_arg_word(b, call, last, "symmetric");
    if (count > 3 || (is_2d && count == 2))
        return ga_refuse(b, "Write %s(A) or %s(A, %s).", call->name, call->name,
                         is_2d ? "rows, cols" : "length, dimension");
    ga_id a = ga_arg_matrix(b, call, 0);
    if (ga_dtype_is_integer(ga_shape_of(b, a).dtype))
        a = ga_cast(b, a, GA_FLOAT64);
    const ga_shape from = ga_shape_of(b, a);
    const int axes = is_2d                                  ? GA_BOTH
                     : count == 3                           ? ga_arg_dimension(b, call, 2)
                     : ga_is_scalar(from) || from.rows != 1 ? GA_DOWN
                                                            : GA_ACROSS;
    if (count > 1)
        a = with_given_length(b, call, 1, a, is_2d ? GA_DOWN : axes);
    if (count > 2 && is_2d)
        a = with_given_length(b, call, 2, a, GA_ACROSS);
    return is_symmetric ? symmetric_inverse(b, a, axes) : ga_fourier(b, a, axes, inverse);
}

ga_id ga_call_resize(ga_builder *b, const ga_call *call)
{
    const ga_id a = ga_arg_matrix(b, call, 0);
    const ga_shape from = ga_shape_of(b, a);
    ga_node node = {
        .kind = GA_NODE_RESIZE, .shape = ga_arg_size(b, call, 1, 2), .corners = call->count == 4};
    if (node.corners)
        ga_arg_word(b, call, 3, "corners");
    /* Positions are worked out exactly, as fractions of 64-bit integers. */
    if ((double)from.rows * (double)node.shape.rows > 0x1p61 ||
        (double)from.cols * (double)node.shape.cols > 0x1p61)
        return ga_refuse(b,
                         "Resizing %s to %s is past the limit: old size times new size must "
                         "stay below 2^61.",
                         ga_size_of(from).text, ga_size_of(node.shape).text);
    node.shape.dtype = ga_dtype_is_integer(from.dtype) ? GA_FLOAT64 : from.dtype;
    return ga_cast(b, ga_add_unary(b, node, ga_cast(b, a, node.shape.dtype)), from.dtype);
}
