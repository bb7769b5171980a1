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
static ga_id reshape(ga_builder *b, ga_id a, int64_t rows, int64_t cols)
{
    const ga_shape shape = ga_shape_of(b, a);
    if (shape.rows == rows)
        return a;
    const bool to_vector = rows == 1 || cols == 1;
    const ga_node node = {.kind = GA_NODE_RESHAPE,
                          .shape = {to_vector ? rows : cols, to_vector ? cols : rows, shape.dtype}};
    a = ga_add_unary(b, node, ga_is_vector(shape) ? a : ga_transpose(b, a, false));
    return to_vector ? a : ga_transpose(b, a, false);
}

typedef struct run {
    int64_t first, step, count; /* `first` counts from 0 */
} run;

static run read_index(ga_builder *b, const ga_call *call, int which, int64_t size, const char *unit)
{
    const ga_argument *argument = &call->args[which];
    if (argument->kind == GA_ARG_COLON)
        return (run){0, 1, size};
    const ga_node node = ga_node_of(b, argument->node);
    const bool is_range = node.kind == GA_NODE_LEAF && node.leaf.kind == GA_LEAF_RANGE;
    const int64_t count = is_range ? node.shape.cols : 1;
    const double first = is_range ? node.leaf.first : node.value.re;
    const double step = count > 1 ? node.leaf.step : 1;
    const double last = first + (double)(count - 1) * step;
    b->at = argument->span;
    if (argument->kind != GA_ARG_VALUE || !(is_range || (node.is_known && node.value.im == 0)))
        ga_refuse(b, "An index is a number, a range such as 2:2:end, or a colon. Lists and "
                     "matrices of indices are not supported.");
    else if (first != floor(first) || step != floor(step))
        ga_refuse(b, "An index must be a whole number.");
    else if (fmin(first, last) < 1)
        ga_refuse(b, "Indices count from 1.");
    else if (fmax(first, last) > (double)size)
        ga_refuse(b, "Index %.0f is past the end: %s has %" PRId64 " %s%s.", fmax(first, last),
                  call->name, size, unit, size == 1 ? "" : "s");
    else
        return (run){(int64_t)first - 1, (int64_t)step, count};
    return (run){0, 1, 1};
}

static ga_id take_runs(ga_builder *b, ga_id a, run rows, run cols)
{
    return ga_take(b, a, (ga_slice){rows.first, rows.step, cols.first, cols.step, 0}, rows.count,
                   cols.count);
}

ga_id ga_index(ga_builder *b, ga_id a, const ga_call *call)
{
    const ga_shape shape = ga_shape_of(b, a);
    if (call->count == 2) {
        const run rows = read_index(b, call, 0, shape.rows, "row");
        return take_runs(b, a, rows, read_index(b, call, 1, shape.cols, "column"));
    }
    if (call->count != 1)
        return ga_refuse(b, "%s is a matrix, so it takes one index or two.", call->name);
    const int64_t cells = shape.rows * shape.cols;
    if (call->args[0].kind == GA_ARG_COLON)
        return reshape(b, a, cells, 1);
    const run picked = read_index(b, call, 0, cells, "cell");
    const run one = {0, 1, 1};
    return shape.cols == 1 ? take_runs(b, a, picked, one)
                           : take_runs(b, reshape(b, a, 1, cells), one, picked);
}

/* A balanced tree, so that no later pass recurses deeply. */
static ga_id join_parts(ga_builder *b, int axis, ga_dtype dtype, const ga_id *parts, int32_t count)
{
    if (count == 1)
        return ga_cast(b, parts[0], dtype);
    const ga_id x = join_parts(b, axis, dtype, parts, count / 2);
    const ga_id y = join_parts(b, axis, dtype, parts + count / 2, count - count / 2);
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

ga_id ga_call_diag(ga_builder *b, const ga_call *call)
{
    const ga_id a = ga_arg_matrix(b, call, 0);
    const ga_shape shape = ga_shape_of(b, a);
    if (!ga_is_vector(shape))
        return ga_diagonal_of(b, a);
    const int64_t n = shape.rows * shape.cols;
    return ga_add_unary(b, (ga_node){.kind = GA_NODE_DIAGONAL, .shape = {n, n, shape.dtype}},
                        reshape(b, a, n, 1));
}

ga_id ga_call_reshape(ga_builder *b, const ga_call *call)
{
    const ga_id a = ga_arg_matrix(b, call, 0);
    const ga_shape from = ga_shape_of(b, a);
    const int64_t cells = from.rows * from.cols;
    ga_shape to = from;
    if (call->count == 3 && call->args[1].kind == GA_ARG_EMPTY) {
        to.cols = ga_arg_whole(b, call, 2, "A size");
        to.rows = ga_ceil_div(cells, to.cols);
    } else if (call->count == 3 && call->args[2].kind == GA_ARG_EMPTY) {
        to.rows = ga_arg_whole(b, call, 1, "A size");
        to.cols = ga_ceil_div(cells, to.rows);
    } else if (call->count == 2 && ga_is_scalar(ga_shape_of(b, call->args[1].node))) {
        return ga_refuse(b,
                         "reshape needs two sizes, as in reshape(A, 4, 3) or reshape(A, 4, []).");
    } else {
        to = ga_arg_size(b, call, 1, call->count - 1);
    }
    if ((double)to.rows * (double)to.cols != (double)cells)
        return ga_refuse(b, "Cannot reshape %s to %s: the number of cells must stay %" PRId64 ".",
                         ga_size_of(from).text, ga_size_of(to).text, cells);
    return reshape(b, a, to.rows, to.cols);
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
