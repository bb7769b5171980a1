/* conv, conv2 and filter2. */
#include "core/dtype.h"
#include "expr/builder.h"

/* A column and a row with up to so many products are quicker as one kernel than one by one. */
enum { MOST_JOINED = 81 };

typedef enum part { FULL, SAME, VALID } part;

/* Of the full convolution, along one axis. */
typedef struct stretch {
    int64_t first, count;
} stretch;

static stretch stretch_of(part wanted, int64_t image, int64_t kernel)
{
    switch (wanted) {
    case FULL:
        return (stretch){0, ga_max(image + kernel - 1, ga_max(image, kernel))};
    case SAME:
        return (stretch){kernel / 2, image};
    case VALID:
        return (stretch){kernel - 1, ga_max(image - ga_max(kernel - 1, 0), 0)};
    }
    return (stretch){0, 0};
}

/* Integers are taken as they are, so they give the other's type, or float64. */
static ga_dtype result_dtype(ga_builder *b, ga_dtype x, ga_dtype y)
{
    return ga_common_dtype(b, ga_dtype_is_integer(x) ? GA_FLOAT64 : x,
                           ga_dtype_is_integer(y) ? GA_FLOAT64 : y);
}

/* The host converts whole numbers in brackets, which saves the device a step. */
static ga_id converted(ga_builder *b, ga_id a, ga_dtype dtype)
{
    ga_node node = ga_node_of(b, a);
    bool is_exact = ga_is_leaf_of(&node, GA_LEAF_LITERAL) && node.shape.dtype == GA_FLOAT64 &&
                    dtype == GA_FLOAT32;
    for (int64_t i = 0; is_exact && i < node.shape.rows * node.shape.cols; i++)
        is_exact = ga_known_cell(b, &node, i).re == ga_round_float32(ga_known_cell(b, &node, i).re);
    if (!is_exact || node.leaf.index != 0)
        return ga_cast(b, a, dtype);
    node.shape.dtype = dtype;
    return ga_add_node(b, node);
}

ga_id ga_convolve(ga_builder *b, ga_id image, ga_id kernel, ga_slice corner, int64_t rows,
                  int64_t cols)
{
    const ga_shape x = ga_shape_of(b, image);
    const ga_shape y = ga_shape_of(b, kernel);
    const ga_dtype dtype = result_dtype(b, x.dtype, y.dtype);
    const ga_dtype working = ga_dtype_is_half(dtype) ? GA_FLOAT32 : dtype;
    if (ga_is_empty(x) || ga_is_empty(y))
        return ga_add_filled(b, (ga_shape){rows, cols, dtype}, 0);
    image = converted(b, image, working);
    kernel = converted(b, kernel, working);
    if (ga_is_scalar(y))
        return ga_cast(b, ga_binary(b, GA_OP_MULTIPLY, image, kernel), dtype);
    const ga_node node = {
        .kind = GA_NODE_CONVOLVE, .shape = {rows, cols, working}, .slice = corner};
    return ga_cast(b, ga_add_binary(b, node, image, kernel), dtype);
}

static ga_id convolve_part(ga_builder *b, ga_id image, ga_id kernel, part wanted)
{
    const ga_shape x = ga_shape_of(b, image);
    const ga_shape y = ga_shape_of(b, kernel);
    const stretch down = stretch_of(wanted, x.rows, y.rows);
    const stretch across = stretch_of(wanted, x.cols, y.cols);
    return ga_convolve(b, image, kernel, (ga_slice){.row = down.first, .col = across.first},
                       down.count, across.count);
}

static ga_id as_column(ga_builder *b, const ga_call *call, int index)
{
    const ga_id a = ga_arg_matrix(b, call, index);
    const ga_shape shape = ga_shape_of(b, a);
    if (ga_is_vector(shape) || ga_is_empty(shape))
        return ga_reshape(b, a, shape.rows * shape.cols, 1);
    b->at = call->args[index].span;
    return ga_refuse(b,
                     "Argument %d of %s must be a vector here, not a %s matrix. For a kernel of "
                     "two dimensions, write conv2(A, K).",
                     index + 1, call->name, ga_size_of(shape).text);
}

static ga_id convolve_vectors(ga_builder *b, const ga_call *call, part wanted)
{
    const ga_shape x = ga_shape_of(b, ga_arg_matrix(b, call, 0));
    const ga_shape y = ga_shape_of(b, ga_arg_matrix(b, call, 1));
    const bool follows_first = wanted != FULL || x.rows * x.cols > y.rows * y.cols;
    ga_id first = as_column(b, call, 0);
    ga_id second = as_column(b, call, 1);
    if ((follows_first ? x : y).rows == 1) {
        first = ga_reshape(b, call->args[0].kind == GA_ARG_VALUE ? call->args[0].node : first, 1,
                           x.rows * x.cols);
        second = ga_reshape(b, call->args[1].kind == GA_ARG_VALUE ? call->args[1].node : second, 1,
                            y.rows * y.cols);
    }
    return convolve_part(b, first, second, wanted);
}

static ga_id convolve_separably(ga_builder *b, const ga_call *call, part wanted)
{
    ga_id column = as_column(b, call, 0);
    ga_id row = ga_transpose(b, as_column(b, call, 1), false);
    const ga_id image = ga_arg_matrix(b, call, 2);
    const ga_shape u = ga_shape_of(b, column);
    const ga_shape v = ga_shape_of(b, row);
    if ((double)u.rows * (double)v.cols > MOST_JOINED)
        return convolve_part(b, convolve_part(b, image, column, wanted), row, wanted);
    const ga_dtype dtype = result_dtype(b, u.dtype, v.dtype);
    column = ga_cast(b, column, dtype);
    row = ga_cast(b, row, dtype);
    return convolve_part(b, image, ga_binary(b, GA_OP_MULTIPLY, column, row), wanted);
}

static ga_id correlate(ga_builder *b, const ga_call *call, part wanted)
{
    const ga_id kernel = ga_arg_matrix(b, call, 0);
    const ga_shape shape = ga_shape_of(b, kernel);
    const ga_id turned = ga_take(b, kernel, (ga_slice){shape.rows - 1, -1, shape.cols - 1, -1, 0},
                                 shape.rows, shape.cols);
    return convolve_part(b, ga_arg_matrix(b, call, 1), turned, wanted);
}

static part read_part(ga_builder *b, const ga_call *call, int index)
{
    if (ga_arg_is_word(call, index, "full"))
        return FULL;
    if (ga_arg_is_word(call, index, "same"))
        return SAME;
    b->at = ga_arg_is_word(call, index, "valid") ? b->at : call->args[index].span;
    if (!ga_arg_is_word(call, index, "valid"))
        ga_refuse(b, "The part that %s gives is 'full', 'same' or 'valid'.", call->name);
    return VALID;
}

ga_id ga_call_convolve(ga_builder *b, const ga_call *call)
{
    const ga_convolver kind = (ga_convolver)call->code;
    const bool is_separable =
        kind == GA_CONV2 && call->count > 2 && call->args[2].kind != GA_ARG_TEXT;
    const int matrices = 2 + is_separable;
    if (call->count > matrices + 1)
        return ga_refuse(b, "Write conv2(A, K, 'same') or conv2(u, v, A, 'same').");
    const part wanted = call->count > matrices ? read_part(b, call, matrices)
                        : kind == GA_FILTER2   ? SAME
                                               : FULL;
    switch (kind) {
    case GA_CONV:
        return convolve_vectors(b, call, wanted);
    case GA_FILTER2:
        return correlate(b, call, wanted);
    case GA_CONV2:
        break;
    }
    if (is_separable)
        return convolve_separably(b, call, wanted);
    const ga_id image = ga_arg_matrix(b, call, 0);
    return convolve_part(b, image, ga_arg_matrix(b, call, 1), wanted);
}
