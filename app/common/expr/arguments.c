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
    if (call->args[index].kind == GA_ARG_EMPTY)
        return ga_add_filled(b, (ga_shape){0, 0, GA_FLOAT64}, 0);
    point_at(b, call, index);
    return ga_refuse(b, "Argument %d of %s must be a matrix or a number.", index + 1, call->name);
}

static bool is_whole(ga_scalar value)
{
    return value.im == 0 && fabs(value.re) <= 0x1p53 && value.re == floor(value.re);
}

/* Reads an argument that has `count` whole numbers, and no other cells. */
static bool read_wholes(ga_builder *b, const ga_call *call, int index, int count, int64_t *wholes)
{
    const ga_argument *argument = point_at(b, call, index);
    const ga_shape shape = ga_shape_of(b, argument->node);
    if (argument->kind != GA_ARG_VALUE || shape.rows * shape.cols != count)
        return false;
    const ga_node node = ga_learn(b, argument->node);
    for (int i = 0; i < count; i++) {
        const ga_scalar value = ga_known_cell(b, &node, i);
        if (!is_whole(value))
            return false;
        wholes[i] = (int64_t)fmax(value.re, 0);
    }
    return true;
}

int64_t ga_arg_size_part(ga_builder *b, const ga_call *call, int index)
{
    int64_t size = 1;
    if (!read_wholes(b, call, index, 1, &size))
        ga_refuse(b, "A size in %s must be a whole number.", call->name);
    return size;
}

int ga_arg_dimension(ga_builder *b, const ga_call *call, int index)
{
    int64_t dimension = 1;
    if (!read_wholes(b, call, index, 1, &dimension) || dimension < 1 || dimension > 2)
        ga_refuse(b, "The dimension in %s must be 1 (down the columns) or 2 (along the rows).",
                  call->name);
    return dimension == 2 ? GA_ACROSS : GA_DOWN;
}

bool ga_arg_is_word(const ga_call *call, int index, const char *word)
{
    return index >= 0 && index < call->count && call->args[index].kind == GA_ARG_TEXT &&
           strcmp(call->args[index].text, word) == 0;
}

void ga_arg_word(ga_builder *b, const ga_call *call, int index, const char *word)
{
    if (ga_arg_is_word(call, index, word))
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
    int64_t pair[2];
    if (count == 1 && read_wholes(b, call, index, 2, pair))
        return (ga_shape){pair[0], pair[1], GA_FLOAT64};
    shape.rows = ga_arg_size_part(b, call, index);
    shape.cols = ga_arg_size_part(b, call, index + (count > 1));
    return shape;
}
