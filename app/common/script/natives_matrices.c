/* Native functions of sizes, classes and masks. */
#include "expr/labelling.h"
#include "script/pages.h"

#include <math.h>
#include <string.h>

static ga_scalar size_along(ga_machine *m, ga_dims dims, double dimension, int count)
{
    if (!(dimension >= 1) || dimension != floor(dimension))
        ga_refuse(&m->builder, "A dimension is a whole number, 1 or more.");
    return (ga_scalar){
        dimension >= 1 ? (double)ga_size_along(dims, (int64_t)fmin(dimension, 4) - 1, count) : 1,
        0};
}

void ga_native_size(ga_machine *m, ga_invocation *in)
{
    ga_builder *b = &m->builder;
    const ga_dims dims = ga_dims_of(m, in->args);
    const ga_node asked = in->count == 2 ? ga_learn(b, ga_cells_of(m, &in->args[1])) : (ga_node){0};
    const int64_t count = in->count == 2   ? ga_shape_cells(asked.shape)
                          : in->wanted > 1 ? in->wanted
                                           : 2 + (in->args->more_pages != 0);
    ga_scalar sizes[GA_MAX_RESULTS] = {0};
    if (count > GA_MAX_RESULTS || (in->wanted > 1 && in->wanted != count))
        ga_refuse(b, "size gives one result for each dimension that it is asked for.");
    for (int i = 0; i < count && ga_is_running(m); i++) {
        sizes[i] = in->count == 2 ? size_along(m, dims, ga_known_cell(b, &asked, i).re, 0)
                                  : size_along(m, dims, i + 1, (int)count);
        in->results[i] = ga_matrix_item(in->wanted > 1 ? ga_number(m, sizes[i].re) : 0);
    }
    if (in->wanted <= 1 && ga_is_running(m))
        in->results[0] = ga_matrix_item(ga_add_cells(b, sizes, (ga_shape){1, count, GA_FLOAT64}));
}

void ga_native_count(ga_machine *m, ga_invocation *in)
{
    if (in->args->mask) {
        in->results[0] = ga_matrix_item(ga_count_true(m, in->args->mask));
        return;
    }
    const ga_dims dims = ga_dims_of(m, in->args);
    const int64_t longest = ga_max(dims.of[GA_ROWS], ga_max(dims.of[GA_COLS], dims.of[GA_PAGES]));
    const bool is_length = in->native->code == GA_OF_LENGTH && ga_dims_cells(dims) > 0;
    in->results[0] =
        ga_matrix_item(ga_number(m, (double)(is_length ? longest : ga_dims_cells(dims))));
}

static ga_id first_or_last(ga_machine *m, ga_invocation *in, ga_id positions)
{
    ga_builder *b = &m->builder;
    const int64_t all = ga_shape_of(b, positions).rows;
    const int64_t count = ga_min((int64_t)ga_whole_argument(m, in, 1), all);
    const char *end = in->count > 2 ? ga_text_argument(m, in, 2) : "first";
    if (strcmp(end, "first") != 0 && strcmp(end, "last") != 0)
        return ga_refuse(b, "find counts from the 'first' or from the 'last'.");
    return ga_take(b, positions, (ga_slice){end[0] == 'l' ? all - count : 0, 1, 0, 1, 0}, count, 1);
}

void ga_native_find_cells(ga_machine *m, ga_invocation *in)
{
    ga_builder *b = &m->builder;
    const ga_shape shape = ga_shape_of(b, ga_cells_of(m, in->args));
    ga_id found = ga_find_positions(m, in->args);
    found = in->count > 1 ? first_or_last(m, in, found) : found;
    const int64_t count = ga_shape_of(b, found).rows;
    if (count == 0 && (ga_is_scalar(shape) || shape.rows + shape.cols == 0))
        found = ga_reshape(b, found, 0, 0);
    else if (shape.rows == 1)
        found = ga_reshape(b, found, 1, count);
    const ga_id one = ga_number(m, 1);
    const ga_id height = ga_number(m, (double)shape.rows);
    const ga_id middle = ga_binary(b, GA_OP_ADD, found, ga_number(m, 0.5));
    const ga_id cols = ga_unary(b, GA_OP_FLOOR, ga_binary(b, GA_OP_DIVIDE, middle, height));
    const ga_id rows =
        ga_binary(b, GA_OP_SUBTRACT, found, ga_binary(b, GA_OP_MULTIPLY, cols, height));
    in->results[0] = ga_matrix_item(ga_binary(b, GA_OP_ADD, in->wanted > 1 ? rows : found, one));
    in->results[1] = ga_matrix_item(ga_binary(b, GA_OP_ADD, cols, one));
    if (in->wanted < 3)
        return;
    const ga_id offsets = ga_offsets_of(m, shape, &(ga_selection){.list = found}, 1);
    ga_node cells = {.kind = GA_NODE_GATHER, .shape = ga_shape_of(b, found)};
    cells.shape.dtype = shape.dtype;
    in->results[2] = in->args[0];
    in->results[2].node = ga_add_binary(b, cells, in->args->node, offsets);
}

void ga_native_logical(ga_machine *m, ga_invocation *in)
{
    ga_cells_of(m, in->args);
    in->results[0] = ga_logical_item(ga_nonzero(m, in->args));
}

void ga_native_truth(ga_machine *m, ga_invocation *in)
{
    ga_builder *b = &m->builder;
    ga_shape shape = {1, 1, GA_FLOAT64};
    if (in->count > 0)
        shape = ga_shape_of(
            b, ga_call_rule(m, ga_builtin_find("ones"), in->args, in->count, in->spans).node);
    shape.dtype = ga_is_scalar(shape) ? GA_FLOAT64 : GA_FLOAT32;
    in->results[0] = ga_logical_item(ga_add_filled(b, shape, in->native->code));
}

void ga_native_test(ga_machine *m, ga_invocation *in)
{
    ga_builder *b = &m->builder;
    const ga_op op = (ga_op)in->native->code;
    const ga_id x = ga_cells_of(m, in->args);
    ga_id test = ga_unary(b, op, ga_unary(b, GA_OP_REAL, x));
    if (ga_dtype_is_complex(ga_shape_of(b, x).dtype))
        test = ga_binary(b, GA_OP_MAX, test, ga_unary(b, op, ga_unary(b, GA_OP_IMAG, x)));
    in->results[0] = ga_logical_item(test);
}

static double spacing(double x, ga_dtype dtype)
{
    const ga_dtype_info *type = ga_type(dtype);
    if (!isfinite(x))
        return NAN;
    return fabs(x) < type->least_normal ? type->least : ldexp(2 * type->roundoff, ilogb(x));
}

/* It is seldom of more than one number, so the host works it out. */
void ga_native_eps(ga_machine *m, ga_invocation *in)
{
    ga_builder *b = &m->builder;
    const bool is_named = in->count == 1 && in->args->kind == GA_ITEM_TEXT;
    ga_id id = in->count == 0 || is_named ? ga_number(m, 1)
                                          : ga_needs_float(b, "eps", ga_numbers_of(m, in->args));
    if (is_named)
        id = ga_needs_float(b, "eps", ga_cast(b, id, ga_class_named(b, in->args->text)));
    if (ga_dtype_is_complex(ga_shape_of(b, id).dtype))
        id = ga_unary(b, GA_OP_ABS, id);
    const ga_node node = ga_learn(b, id);
    ga_scalar *cells =
        ga_is_running(m) ? calloc((size_t)ga_shape_cells(node.shape) + 1, sizeof *cells) : NULL;
    for (int64_t i = 0; cells && i < ga_shape_cells(node.shape); i++)
        cells[i].re = spacing(ga_round_to_type(node.shape.dtype, ga_known_cell(b, &node, i)).re,
                              node.shape.dtype);
    in->results[0] =
        ga_matrix_item(cells ? ga_add_cells(b, cells, node.shape) : ga_refuse_memory(b));
    free(cells);
}

static const char *class_of(const ga_machine *m, const ga_item *item)
{
    if (item->kind == GA_ITEM_TEXT || item->kind == GA_ITEM_FUNCTION)
        return item->kind == GA_ITEM_TEXT ? "char" : "function_handle";
    if (item->kind == GA_ITEM_OBJECT)
        return item->object ? "struct" : "parallel.gpu.CUDADevice";
    return item->is_logical ? "logical"
                            : ga_type(ga_node_in(m, item->node)->shape.dtype)->matlab_class;
}

void ga_native_class(ga_machine *m, ga_invocation *in)
{
    in->results[0] = (ga_item){.kind = GA_ITEM_TEXT, .text = class_of(m, in->args)};
}

void ga_native_is_real(ga_machine *m, ga_invocation *in)
{
    in->results[0] = ga_logical_item(
        ga_number(m, !ga_dtype_is_complex(ga_node_in(m, in->args->node)->shape.dtype)));
}

void ga_native_cast(ga_machine *m, ga_invocation *in)
{
    const char *word = ga_text_argument(m, in, 1);
    const char *name =
        in->count == 3 && strcmp(word, "like") == 0 ? class_of(m, &in->args[2]) : word;
    if (strcmp(name, "logical") == 0) {
        ga_native_logical(m, in);
        return;
    }
    const ga_dtype_info *type = ga_type(ga_class_named(&m->builder, name));
    in->results[0] = ga_call_rule(m, ga_builtin_find(type->matlab_class), in->args, 1, in->spans);
}

/* The arguments after the limits are those of rand. It draws in float64, whatever the type. */
void ga_native_randi(ga_machine *m, ga_invocation *in)
{
    ga_builder *b = &m->builder;
    const ga_id given = ga_numbers_of(m, in->args);
    const int64_t count = ga_shape_cells(ga_shape_of(b, given));
    const ga_node limits = ga_learn(b, count == 1 || count == 2 ? given : ga_number(m, 0));
    const double low = count == 2 ? ga_known_cell(b, &limits, 0).re : 1;
    const double high = ga_known_cell(b, &limits, count == 2).re;
    if (!(low <= high && low == floor(low) && high == floor(high) && high - low < 0x1p52))
        ga_refuse(b, "randi takes the largest whole number to draw, or [least largest].");
    ga_shape shape = ga_shape_of(
        b, ga_call_rule(m, ga_builtin_find("ones"), in->args + 1, in->count - 1, NULL).node);
    if (ga_is_elementwise(m))
        shape = (ga_shape){m->cells.rows, m->cells.cols, shape.dtype};
    const ga_leaf leaf = {.kind = GA_LEAF_RAND, .key = ga_next_key(b)};
    const ga_id drawn =
        b->is_script ? ga_add_leaf_as_is(b, leaf, (ga_shape){shape.rows, shape.cols, GA_FLOAT64})
                     : ga_refuse_without_script(b);
    const ga_id below =
        ga_unary(b, GA_OP_FLOOR, ga_binary(b, GA_OP_MULTIPLY, drawn, ga_number(m, high - low + 1)));
    const ga_id cells = ga_binary(b, GA_OP_ADD, below, ga_number(m, low));
    const bool is_converted = ga_is_scalar(shape) && b->source->dtype != GA_DTYPE_AUTO;
    in->results[0] = ga_matrix_item(is_converted ? cells : ga_cast(b, cells, shape.dtype));
}

/* spread(x, rows, cols) repeats a scalar, a row or a column. */
void ga_native_spread(ga_machine *m, ga_invocation *in)
{
    const ga_id x = ga_cells_of(m, in->args);
    const int64_t rows = (int64_t)ga_whole_argument(m, in, 1);
    const int64_t cols = (int64_t)ga_whole_argument(m, in, 2);
    const ga_shape own = ga_shape_of(&m->builder, x);
    in->results[0] = in->args[0];
    if (own.rows != rows || own.cols != cols)
        in->results[0].node = ga_add_expanded(&m->builder, x, rows, cols);
}

/* choose(mask, x, y) */
void ga_native_choose(ga_machine *m, ga_invocation *in)
{
    in->results[0] = ga_merged(m, ga_cells_of(m, in->args), &in->args[1], &in->args[2]);
}

/* named_as(y, x) is y, which has just been computed, with the row labels of x. It is for a function
 * that makes each row from the same row of x in a way that the graph does not show. */
void ga_native_named_as(ga_machine *m, ga_invocation *in)
{
    ga_builder *b = &m->builder;
    const ga_id y = ga_cells_of(m, in->args);
    ga_sides sides = ga_labels_of(b, y);
    sides.of[0] = ga_labels_of(b, in->args[1].node).of[0];
    ga_set_labels(b, y, sides);
    in->results[0] = in->args[0];
}
