/* Reading the arguments of a call. */
#include "expr/builder.h"

#include <math.h>
#include <string.h>

static const ga_argument *point_at(ga_builder *b, const ga_call *call, int index)
{
    b->at = call->args[index].span;
    return &call->args[index];
}

ga_id ga_arg_matrix(ga_builder *b, const ga_call *call, int index)
{
    if (call->args[index].kind == GA_ARG_VALUE)
        return call->args[index].node;
    point_at(b, call, index);
    return ga_refuse(b, "Argument %d of %s must be a matrix or a number.", index + 1, call->name);
}

static bool is_count(ga_scalar value)
{
    return value.im == 0 && value.re >= 1 && value.re <= 0x1p53 && value.re == floor(value.re);
}

int64_t ga_arg_whole(ga_builder *b, const ga_call *call, int index, const char *role)
{
    const ga_node node = ga_node_of(b, call->args[index].node);
    if (call->args[index].kind == GA_ARG_VALUE && node.is_known && is_count(node.value))
        return (int64_t)node.value.re;
    point_at(b, call, index);
    ga_refuse(b, "%s in %s must be a whole number, 1 or more, written in the expression.", role,
              call->name);
    return 1;
}

int ga_arg_dimension(ga_builder *b, const ga_call *call, int index)
{
    const ga_node node = ga_node_of(b, call->args[index].node);
    if (call->args[index].kind == GA_ARG_VALUE && node.is_known && is_count(node.value) &&
        node.value.re <= 2)
        return node.value.re == 1 ? GA_DOWN : GA_ACROSS;
    point_at(b, call, index);
    ga_refuse(b, "The dimension in %s must be 1 (down the columns) or 2 (along the rows).",
              call->name);
    return GA_DOWN;
}

bool ga_arg_is_word(const ga_builder *b, const ga_call *call, int index, const char *word)
{
    const ga_argument *argument = &call->args[index];
    const size_t length = strlen(word);
    return index < call->count && argument->kind == GA_ARG_TEXT &&
           (size_t)argument->span.length == length + 2 &&
           memcmp(b->source->text + argument->span.start + 1, word, length) == 0;
}

void ga_arg_word(ga_builder *b, const ga_call *call, int index, const char *word)
{
    if (ga_arg_is_word(b, call, index, word))
        return;
    point_at(b, call, index);
    ga_refuse(b, "The only option that %s takes here is '%s'.", call->name, word);
}

void ga_arg_empty(ga_builder *b, const ga_call *call, int index, const char *usage)
{
    if (call->args[index].kind == GA_ARG_EMPTY)
        return;
    point_at(b, call, index);
    ga_refuse(b, "Argument %d must be [] here, as in %s%s.", index + 1, call->name, usage);
}

ga_shape ga_arg_size(ga_builder *b, const ga_call *call, int index, int count)
{
    ga_shape shape = {1, 1, GA_FLOAT64};
    if (count == 0)
        return shape;
    if (count > 2) {
        point_at(b, call, index + 2);
        ga_refuse(b, "A matrix has two sizes; %s cannot make a 3-D array.", call->name);
        return shape;
    }
    const ga_node pair = ga_node_of(b, call->args[index].node);
    if (count == 1 && pair.kind == GA_NODE_LEAF && pair.leaf.kind == GA_LEAF_LITERAL &&
        pair.shape.rows == 1 && pair.shape.cols == 2) {
        const ga_scalar *sizes = b->graph->literals + pair.leaf.source;
        if (is_count(sizes[0]) && is_count(sizes[1]))
            return (ga_shape){(int64_t)sizes[0].re, (int64_t)sizes[1].re, GA_FLOAT64};
    }
    shape.rows = ga_arg_whole(b, call, index, "A size");
    shape.cols = ga_arg_whole(b, call, index + count - 1, "A size");
    return shape;
}
