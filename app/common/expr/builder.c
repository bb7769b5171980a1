#include "expr/builder.h"

#include "core/array.h"
#include "core/matrix.h"
#include "expr/families.h"
#include "expr/labelling.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

ga_id ga_fail_here(ga_builder *b, ga_status status, const char *cause)
{
    if (b->status != GA_OK)
        return 0;
    const char *text = b->source->text;
    int32_t start = 0;
    const int32_t line = b->counts_lines ? ga_text_line(text, b->at.start, &start) : 0;
    const int64_t column = ga_text_column(text + start, b->at.start - start);
    b->status =
        b->counts_lines
            ? ga_fail(b->error, status, "Line %d, column %" PRId64 ": %s", line, column, cause)
            : ga_fail(b->error, status, "Character %" PRId64 ": %s", column, cause);
    if (b->error) {
        b->error->line = line;
        b->error->column = column;
        b->error->length = b->at.length ? ga_text_column(text + b->at.start, b->at.length) - 1 : 1;
    }
    return 0;
}

ga_id ga_refuse(ga_builder *b, const char *format, ...)
{
    char cause[768];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    return ga_fail_here(b, GA_BAD_INPUT, cause);
}

ga_id ga_refuse_memory(ga_builder *b)
{
    return ga_fail_here(b, GA_NO_MEMORY, "Out of memory while reading the expression.");
}

ga_id ga_refuse_without_script(ga_builder *b)
{
    b->needs_script |= b->status == GA_OK;
    return ga_refuse(b, "This needs a script, and only a plain expression will do here.");
}

static ga_id append(ga_builder *b, const ga_node *node)
{
    ga_graph *graph = b->graph;
    ga_node *nodes = ga_array_grow(graph->nodes, (size_t)graph->count, sizeof *nodes);
    if (!nodes)
        return ga_refuse_memory(b);
    graph->nodes = nodes;
    nodes[graph->count] = *node;
    nodes[graph->count].place = b->at;
    nodes[graph->count].line = b->line;
    graph->count++;
    if (b->labelling)
        ga_label_new_node(b);
    return graph->count - 1;
}

/* Whether a known scalar is whole, and comes from constants without rounding. */
static bool is_exact(const ga_builder *b, const ga_node *node)
{
    const double most = ga_computes_in_single(node->shape.dtype) ? 0x1p24 : 0x1p53;
    bool is_whole = true;
    for (int i = 0; i <= node->arg_count; i++) {
        const ga_node *from = i ? &b->graph->nodes[node->args[i - 1]] : node;
        is_whole &= (i == 0 || from->kind == GA_NODE_CONSTANT) && from->value.im == 0 &&
                    fabs(from->value.re) < most && from->value.re == floor(from->value.re);
    }
    return is_whole || ga_op_has(node->op, GA_JUMPS) || ga_dtype_is_integer(node->shape.dtype);
}

/* What a sum, a product or the like makes of no cells. */
static ga_id add_from_nothing(ga_builder *b, const ga_node *node)
{
    if (node->kind == GA_NODE_REDUCE)
        return ga_add_filled(b, node->shape,
                             node->reduce.divisor == 0 ? NAN
                                                       : ga_reductions[node->reduce.kind].start);
    if (node->kind == GA_NODE_RESIZE)
        return ga_refuse(b, "An empty matrix cannot be resized.");
    return ga_add_filled(b, node->shape, node->kind == GA_NODE_DETERMINANT);
}

/* Whether the node has half-precision cells, though the devices have no such code for it. */
static bool needs_float32(const ga_builder *b, const ga_node *node)
{
    bool has_halves = ga_dtype_is_half(node->shape.dtype);
    for (int i = 0; i < node->arg_count; i++)
        has_halves |= ga_dtype_is_half(ga_shape_of(b, node->args[i]).dtype);
    const ga_step_kind kind = has_halves ? ga_step_kind_of(node->kind) : GA_STEP_KIND_COUNT;
    return kind != GA_STEP_KIND_COUNT && !(ga_family_of(kind)->dtypes >> GA_FLOAT16 & 1);
}

static ga_id add_in_float32(ga_builder *b, ga_node node)
{
    const ga_dtype dtype = node.shape.dtype;
    for (int i = 0; i < node.arg_count; i++)
        if (ga_dtype_is_half(ga_shape_of(b, node.args[i]).dtype))
            node.args[i] = ga_cast(b, node.args[i], GA_FLOAT32);
    node.shape.dtype = ga_dtype_is_half(dtype) ? GA_FLOAT32 : dtype;
    return ga_cast(b, ga_add_node(b, node), dtype);
}

ga_id ga_add_node(ga_builder *b, ga_node node)
{
    ga_error cause;
    if (b->status != GA_OK)
        return 0;
    if (ga_is_empty(node.shape))
        return !b->is_script ? ga_refuse_without_script(b)
                             : append(b, &(ga_node){.kind = GA_NODE_LEAF,
                                                    .shape = node.shape,
                                                    .leaf = {.kind = GA_LEAF_ZEROS}});
    if (!ga_is_scalar(node.shape) && ga_shape_check(node.shape, &cause) != GA_OK)
        return ga_fail_here(b, cause.status, cause.message);
    if (node.arg_count > 0 && ga_is_empty(ga_shape_of(b, node.args[0])))
        return add_from_nothing(b, &node);
    if (b->is_script && node.is_known && node.arg_count > 0 &&
        (!b->keeps_rounding || is_exact(b, &node)))
        return ga_add_constant(b, node.value, node.shape.dtype);
    return needs_float32(b, &node) ? add_in_float32(b, node) : append(b, &node);
}

ga_id ga_add_unary(ga_builder *b, ga_node node, ga_id a)
{
    node.arg_count = 1;
    node.args[0] = a;
    return ga_add_node(b, node);
}

ga_id ga_add_binary(ga_builder *b, ga_node node, ga_id x, ga_id y)
{
    node.arg_count = 2;
    node.args[0] = x;
    node.args[1] = y;
    return ga_add_node(b, node);
}

ga_id ga_add_constant(ga_builder *b, ga_scalar value, ga_dtype dtype)
{
    return ga_add_node(
        b, (ga_node){
               .kind = GA_NODE_CONSTANT, .shape = {1, 1, dtype}, .is_known = true, .value = value});
}

ga_id ga_add_expanded(ga_builder *b, ga_id a, int64_t rows, int64_t cols)
{
    const ga_shape shape = {rows, cols, ga_shape_of(b, a).dtype};
    return ga_add_unary(b, (ga_node){.kind = GA_NODE_MAP, .op = GA_OP_CAST, .shape = shape}, a);
}

ga_id ga_add_filled(ga_builder *b, ga_shape shape, double value)
{
    const ga_id cell =
        ga_add_constant(b, ga_round_to_type(shape.dtype, (ga_scalar){value, 0}), shape.dtype);
    return ga_is_scalar(shape) ? cell : ga_add_expanded(b, cell, shape.rows, shape.cols);
}

ga_node ga_learn(ga_builder *b, ga_id id)
{
    const ga_node *node = &b->graph->nodes[id];
    if (node->is_known || ga_is_leaf_of(node, GA_LEAF_LITERAL) ||
        ga_is_leaf_of(node, GA_LEAF_RANGE) || ga_is_empty(node->shape))
        return *node;
    if (b->is_script)
        b->learn(b, id);
    else
        ga_refuse_without_script(b);
    return ga_node_of(b, b->status == GA_OK ? id : 0);
}

bool ga_is_leaf_of(const ga_node *node, ga_leaf_kind kind)
{
    return node->kind == GA_NODE_LEAF && node->leaf.kind == kind;
}

ga_node ga_node_of(const ga_builder *b, ga_id id)
{
    return b->graph->nodes[id];
}

ga_shape ga_shape_of(const ga_builder *b, ga_id id)
{
    return b->graph->nodes[id].shape;
}

bool ga_is_scalar(ga_shape shape)
{
    return shape.rows == 1 && shape.cols == 1;
}

bool ga_is_vector(ga_shape shape)
{
    return shape.rows == 1 || shape.cols == 1;
}

bool ga_is_empty(ga_shape shape)
{
    return shape.rows == 0 || shape.cols == 0;
}

ga_size_text ga_size_of(ga_shape shape)
{
    ga_size_text size;
    ga_print(size.text, sizeof size.text, "%" PRId64 "×%" PRId64, shape.rows, shape.cols);
    return size;
}
