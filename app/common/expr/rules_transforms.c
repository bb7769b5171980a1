/* Reductions, Fourier transforms and resampling. */
#include "core/dtype.h"
#include "expr/builder.h"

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

ga_id ga_reduce(ga_builder *b, ga_reduction kind, int axes, ga_id a)
{
    const ga_shape from = ga_shape_of(b, a);
    ga_node node = reduction(kind, axes, from);
    if (b->is_script && ga_is_scalar(from))
        return kind == GA_REDUCE_NORM ? ga_unary(b, GA_OP_ABS, a) : a;
    if (ga_reductions[kind].kind == GA_PICKS) { /* no cells have no largest */
        node.shape.rows = ga_min(node.shape.rows, from.rows);
        node.shape.cols = ga_min(node.shape.cols, from.cols);
    }
    return ga_add_unary(b, node, a);
}

ga_id ga_call_reduce(ga_builder *b, const ga_call *call)
{
    const ga_id a = ga_arg_matrix(b, call, 0);
    return ga_reduce(b, (ga_reduction)call->code, read_axes(b, call, 1, a), a);
}

ga_id ga_call_mean(ga_builder *b, const ga_call *call)
{
    const ga_id a = ga_arg_matrix(b, call, 0);
    const ga_shape from = ga_shape_of(b, a);
    ga_node node = reduction(GA_REDUCE_SUM, read_axes(b, call, 1, a), from);
    node.reduce.divisor =
        (node.axes & GA_DOWN ? from.rows : 1) * (node.axes & GA_ACROSS ? from.cols : 1);
    if (ga_dtype_is_integer(from.dtype))
        node.shape.dtype = GA_FLOAT64;
    return ga_add_unary(b, node, a);
}

ga_id ga_call_extreme(ga_builder *b, const ga_call *call)
{
    const ga_id a = ga_arg_matrix(b, call, 0);
    const ga_reduction kind = (ga_reduction)call->code;
    if (call->count == 2 && call->args[1].kind != GA_ARG_TEXT && call->args[1].kind != GA_ARG_COLON)
        return ga_binary(b, kind == GA_REDUCE_MIN ? GA_OP_MIN : GA_OP_MAX, a,
                         ga_arg_matrix(b, call, 1));
    if (call->count > 1)
        ga_arg_empty(b, call, 1, "(A, [], 2) or (A, [], 'all')");
    return ga_reduce(b, kind, read_axes(b, call, 2, a), a);
}

ga_id ga_call_norm(ga_builder *b, const ga_call *call)
{
    const ga_id a = ga_needs_float(b, call->name, ga_arg_matrix(b, call, 0));
    const ga_node order = ga_node_of(b, call->args[1].node);
    if (call->count == 2 && !(order.is_known && order.value.re == 2 && order.value.im == 0))
        ga_arg_word(b, call, 1, "fro");
    else if (!ga_is_vector(ga_shape_of(b, a)) && !ga_is_empty(ga_shape_of(b, a)))
        return ga_refuse(b, "The 2-norm of a matrix is not supported. Write norm(A, 'fro') for the "
                            "Frobenius norm.");
    return ga_reduce(b, GA_REDUCE_NORM, GA_BOTH, a);
}

ga_id ga_call_fft(ga_builder *b, const ga_call *call)
{
    ga_id a = ga_arg_matrix(b, call, 0);
    if (ga_dtype_is_integer(ga_shape_of(b, a).dtype))
        a = ga_cast(b, a, GA_FLOAT64);
    const ga_node from = ga_node_of(b, a);
    int axes = call->code & GA_FFT_2D ? GA_BOTH : default_axis(from.shape);
    if (call->count > 1)
        ga_arg_empty(b, call, 1, "(A, [], 2); to pad, join zeros: [A; zeros(…)]");
    if (call->count > 2)
        axes = ga_arg_dimension(b, call, 2);
    axes &= (from.shape.rows > 1 ? GA_DOWN : 0) | (from.shape.cols > 1 ? GA_ACROSS : 0);
    if (axes == 0)
        return a;
    const ga_node node = {
        .kind = GA_NODE_FFT,
        .axes = axes,
        .inverse = call->code & GA_FFT_INVERSE,
        .shape = {from.shape.rows, from.shape.cols, ga_dtype_complex(from.shape.dtype)},
        .symmetric_axes = ga_dtype_is_complex(from.shape.dtype) ? 0 : axes};
    const ga_id transform = ga_add_unary(b, node, a);
    /* As in MATLAB, ifft(fft(A)) and ifft(fft(A) .* fft(B)) are real for real A and B. */
    return from.symmetric_axes == axes ? ga_unary(b, GA_OP_REAL, transform) : transform;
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
