/* Indexing, joining and rearranging. */
#include "core/dtype.h"
#include "expr/builder.h"

#include <inttypes.h>
#include <math.h>

ga_id ga_take(ga_builder *b, ga_id a, ga_slice slice, int64_t rows, int64_t cols)
{
    const ga_node node = {
        .kind = GA_NODE_SLICE, .shape = {rows, cols, ga_shape_of(b, a).dtype}, .slice = slice};
    return ga_add_unary(b, node, a);
}

/* MATLAB reshapes in column order, which is the row order of the transposes. */
ga_id ga_reshape(ga_builder *b, ga_id a, int64_t rows, int64_t cols)
{
    const ga_shape shape = ga_shape_of(b, a);
    if (shape.rows == rows && shape.cols == cols)
        return a;
    if (rows == 0 || cols == 0)
        return ga_add_filled(b, (ga_shape){rows, cols, shape.dtype}, 0);
    const bool to_vector = rows == 1 || cols == 1;
    const ga_node node = {.kind = GA_NODE_RESHAPE,
                          .shape = {to_vector ? rows : cols, to_vector ? cols : rows, shape.dtype}};
    a = ga_add_unary(b, node, ga_is_vector(shape) ? a : ga_transpose(b, a, false));
    return to_vector ? a : ga_transpose(b, a, false);
}

typedef struct run {
    int64_t first, step, count; /* `first` counts from 0 */
} run;

static ga_id take_runs(ga_builder *b, ga_id a, run rows, run cols)
{
    return ga_take(b, a, (ga_slice){rows.first, rows.step, cols.first, cols.step, 0}, rows.count,
                   cols.count);
}

/* A balanced tree, so that no later pass recurses deeply. */
static ga_id join_parts(ga_builder *b, int axis, ga_dtype dtype, const ga_id *parts, int32_t count)
{
    if (count == 1)
        return ga_cast(b, parts[0], dtype);
    const ga_id x = join_parts(b, axis, dtype, parts, count / 2);
    const ga_id y = join_parts(b, axis, dtype, parts + count / 2, count - count / 2);
    if (ga_is_empty(ga_shape_of(b, x)) != ga_is_empty(ga_shape_of(b, y)))
        return ga_is_empty(ga_shape_of(b, x)) ? y : x;
    ga_node node = {.kind = GA_NODE_JOIN, .axes = axis, .shape = ga_shape_of(b, x)};
    if (axis == GA_DOWN)
        node.shape.rows += ga_shape_of(b, y).rows;
    else
        node.shape.cols += ga_shape_of(b, y).cols;
    return ga_add_binary(b, node, x, y);
}

ga_id ga_join(ga_builder *b, int axis, const ga_id *parts, int32_t count)
{
    const ga_shape first = ga_shape_of(b, parts[0]);
    ga_dtype dtype = first.dtype;
    for (int32_t i = 1; i < count; i++) {
        const ga_shape next = ga_shape_of(b, parts[i]);
        if (axis == GA_DOWN ? next.cols != first.cols : next.rows != first.rows)
            return ga_refuse(b, "Cannot put %s %s %s: part %d has another number of %s.",
                             ga_size_of(next).text, axis == GA_DOWN ? "below" : "beside",
                             ga_size_of(first).text, i + 1, axis == GA_DOWN ? "columns" : "rows");
        dtype = ga_common_dtype(b, dtype, next.dtype);
    }
    return join_parts(b, axis, dtype, parts, count);
}

ga_id ga_diagonal_of(ga_builder *b, ga_id a)
{
    const ga_shape shape = ga_shape_of(b, a);
    return ga_take(b, a, (ga_slice){0, 1, 0, 1, 1}, ga_min(shape.rows, shape.cols), 1);
}

/* Diagonal `k` lies so far above the main one. */
static int64_t read_diagonal(ga_builder *b, const ga_call *call)
{
    if (call->count < 2)
        return 0;
    const ga_id given = ga_arg_matrix(b, call, 1);
    const ga_node k =
        ga_is_scalar(ga_shape_of(b, given)) ? ga_learn(b, given) : ga_node_of(b, given);
    if (k.is_known && k.value.im == 0 && k.value.re == ga_round_int32(k.value.re))
        return (int64_t)k.value.re;
    b->at = call->args[1].span;
    return ga_refuse(b, "The number of a diagonal must be a whole number.");
}

ga_id ga_with_zeros(ga_builder *b, ga_id a, int axis, int64_t count, bool are_first)
{
    const ga_shape shape = ga_shape_of(b, a);
    const ga_id zeros = ga_add_filled(b,
                                      (ga_shape){axis == GA_DOWN ? count : shape.rows,
                                                 axis == GA_DOWN ? shape.cols : count, shape.dtype},
                                      0);
    return ga_join(b, axis, (ga_id[]){are_first ? zeros : a, are_first ? a : zeros}, 2);
}

ga_id ga_call_diag(ga_builder *b, const ga_call *call)
{
    const ga_id a = ga_arg_matrix(b, call, 0);
    const ga_shape shape = ga_shape_of(b, a);
    const int64_t k = read_diagonal(b, call);
    const ga_slice along = {ga_max(-k, 0), 1, ga_max(k, 0), 1, 1};
    if (!ga_is_vector(shape))
        return ga_take(b, a, along,
                       ga_max(ga_min(shape.rows - along.row, shape.cols - along.col), 0),
                       shape.rows + shape.cols > 0);
    const int64_t n = shape.rows * shape.cols;
    const ga_id square =
        ga_add_unary(b, (ga_node){.kind = GA_NODE_DIAGONAL, .shape = {n, n, shape.dtype}},
                     ga_reshape(b, a, n, 1));
    return k == 0 ? square
                  : ga_with_zeros(b, ga_with_zeros(b, square, GA_ACROSS, llabs(k), k > 0), GA_DOWN,
                                  llabs(k), k < 0);
}

/* The call's code says whether it is the upper one. */
ga_id ga_call_triangle(ga_builder *b, const ga_call *call)
{
    const ga_id a = ga_arg_matrix(b, call, 0);
    const ga_shape shape = ga_shape_of(b, a);
    const int64_t k = ga_max(-shape.rows, ga_min(read_diagonal(b, call), shape.cols));
    const ga_dtype dtype = shape.rows + shape.cols <= 1 << 24 ? GA_FLOAT32 : GA_FLOAT64;
    const ga_id edge = ga_add_run(b, (double)k, 1, (ga_shape){shape.rows, 1, dtype});
    const ga_id col = ga_add_run(b, 0, 1, (ga_shape){1, shape.cols, dtype});
    const ga_id is_kept =
        ga_binary(b, GA_OP_AT_MOST, call->code ? edge : col, call->code ? col : edge);
    return ga_choose(b, is_kept, a, ga_add_filled(b, (ga_shape){1, 1, shape.dtype}, 0));
}

/* The rows for GA_DOWN, or the columns for GA_ACROSS, so many times: each of them in turn, or else
 * all of them over and over. */
static ga_id repeated(ga_builder *b, ga_id a, int axis, int64_t times, bool is_each)
{
    const ga_shape from = ga_shape_of(b, a);
    const int64_t length = axis == GA_DOWN ? from.rows : from.cols;
    const int64_t stride = axis == GA_DOWN ? from.cols : 1;
    if (times == 1 || length == 1) /* which expands by itself */
        return a;
    ga_node node = {.kind = GA_NODE_VIEW,
                    .shape = from,
                    .view = {0, from.cols, 1, axis, is_each ? times : length,
                             is_each ? stride : -length * stride}};
    *(axis == GA_DOWN ? &node.shape.rows : &node.shape.cols) *= times;
    *(axis == GA_DOWN ? &node.view.row_stride : &node.view.col_stride) = is_each ? 0 : stride;
    return ga_add_unary(b, node, a);
}

ga_id ga_call_kron(ga_builder *b, const ga_call *call)
{
    const ga_id x = ga_arg_matrix(b, call, 0);
    const ga_id y = ga_arg_matrix(b, call, 1);
    const ga_shape outer = ga_shape_of(b, x);
    const ga_shape inner = ga_shape_of(b, y);
    if (fmax((double)outer.rows * (double)inner.rows, 1) *
            fmax((double)outer.cols * (double)inner.cols, 1) >
        0x1p60)
        return ga_refuse(b, "The Kronecker product of %s and %s has too many cells.",
                         ga_size_of(outer).text, ga_size_of(inner).text);
    const ga_shape shape = {outer.rows * inner.rows, outer.cols * inner.cols,
                            ga_common_dtype(b, outer.dtype, inner.dtype)};
    if (ga_is_empty(shape))
        return ga_add_filled(b, shape, 0);
    const ga_id left =
        repeated(b, repeated(b, x, GA_ACROSS, inner.cols, true), GA_DOWN, inner.rows, true);
    const ga_id right =
        repeated(b, repeated(b, y, GA_ACROSS, outer.cols, false), GA_DOWN, outer.rows, false);
    return ga_binary(b, GA_OP_MULTIPLY, left, right);
}

ga_id ga_call_reshape(ga_builder *b, const ga_call *call)
{
    const ga_id a = ga_arg_matrix(b, call, 0);
    const ga_shape from = ga_shape_of(b, a);
    const int64_t cells = from.rows * from.cols;
    const ga_text_range place = b->at;
    ga_shape to = from;
    if (call->count == 3 && call->args[1].kind == GA_ARG_EMPTY) {
        to.cols = ga_arg_size_part(b, call, 2);
        to.rows = ga_ceil_div(cells, ga_max(to.cols, 1));
    } else if (call->count == 3 && call->args[2].kind == GA_ARG_EMPTY) {
        to.rows = ga_arg_size_part(b, call, 1);
        to.cols = ga_ceil_div(cells, ga_max(to.rows, 1));
    } else if (call->count == 2 && ga_is_scalar(ga_shape_of(b, call->args[1].node))) {
        return ga_refuse(b,
                         "reshape needs two sizes, as in reshape(A, 4, 3) or reshape(A, 4, []).");
    } else {
        to = ga_arg_size(b, call, 1, call->count - 1);
    }
    b->at = place;
    if ((double)to.rows * (double)to.cols != (double)cells)
        return ga_refuse(b, "Cannot reshape %s to %s: the number of cells must stay %" PRId64 ".",
                         ga_size_of(from).text, ga_size_of(to).text, cells);
    return ga_reshape(b, a, to.rows, to.cols);
}

/* Splits a length into the part that moves to the front and the rest; returns how many parts. */
static int halves(int64_t length, bool moves, bool inverse, run parts[2])
{
    const int64_t cut = !moves ? length : inverse ? length / 2 : length - length / 2;
    if (cut == 0 || cut == length) {
        parts[0] = (run){0, 1, length};
        return 1;
    }
    parts[0] = (run){cut, 1, length - cut};
    parts[1] = (run){0, 1, cut};
    return 2;
}

ga_id ga_call_shift(ga_builder *b, const ga_call *call)
{
    const ga_id a = ga_arg_matrix(b, call, 0);
    const ga_shape shape = ga_shape_of(b, a);
    const int axes = call->count == 2 ? ga_arg_dimension(b, call, 1) : GA_BOTH;
    run rows[2];
    run cols[2];
    const int row_parts = halves(shape.rows, axes & GA_DOWN, call->code, rows);
    const int col_parts = halves(shape.cols, axes & GA_ACROSS, call->code, cols);
    ga_id bands[2];
    for (int r = 0; r < row_parts; r++) {
        ga_id blocks[2];
        for (int c = 0; c < col_parts; c++)
            blocks[c] = take_runs(b, a, rows[r], cols[c]);
        bands[r] = ga_join(b, GA_ACROSS, blocks, col_parts);
    }
    return ga_join(b, GA_DOWN, bands, row_parts);
}
