#include "expr/builder.h"

#include "core/array.h"
#include "core/matrix.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

static ga_id fail_here(ga_builder *b, ga_status status, const char *cause)
{
    if (b->status != GA_OK)
        return 0;
    const char *text = b->source->text;
    const int64_t column = ga_text_column(text, b->at.start);
    b->status = ga_fail(b->error, status, "Character %" PRId64 ": %s", column, cause);
    if (b->error) {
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
    return fail_here(b, GA_BAD_INPUT, cause);
}

ga_id ga_refuse_memory(ga_builder *b)
{
    return fail_here(b, GA_NO_MEMORY, "Out of memory while reading the expression.");
}

ga_id ga_add_node(ga_builder *b, ga_node node)
{
    ga_error cause;
    if (b->status != GA_OK)
        return 0;
    if (ga_shape_check(node.shape, &cause) != GA_OK)
        return fail_here(b, cause.status, cause.message);
    ga_graph *graph = b->graph;
    ga_node *nodes = ga_array_grow(graph->nodes, (size_t)graph->count, sizeof *nodes);
    if (!nodes)
        return ga_refuse_memory(b);
    graph->nodes = nodes;
    node.place = b->at;
    nodes[graph->count] = node;
    return graph->count++;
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

ga_size_text ga_size_of(ga_shape shape)
{
    ga_size_text size;
    ga_print(size.text, sizeof size.text, "%" PRId64 "×%" PRId64, shape.rows, shape.cols);
    return size;
}
