/* Matrices, constants and functions, with their indices or arguments. */
#include "expr/operations.h"
#include "expr/parser.h"

#include <string.h>
#include <strings.h>

static void skip_text(ga_parser *p)
{
    const char *open = p->builder.source->text + p->token.span.start;
    const char *close = strchr(open + 1, *open);
    p->builder.at = p->token.span;
    if (close)
        p->token.span.length = (int32_t)(close - open) + 1;
    else
        ga_refuse(&p->builder, "This quote is never closed.");
    ga_advance(p);
}

static ga_argument parse_argument(ga_parser *p)
{
    ga_argument argument = {.kind = GA_ARG_VALUE, .span = p->token.span};
    if (p->token.kind == '\'' || p->token.kind == '"') {
        argument.kind = GA_ARG_TEXT;
        skip_text(p);
    } else if (p->token.kind == '[' && ga_peek(p).kind == ']') {
        argument.kind = GA_ARG_EMPTY;
        ga_advance(p);
        ga_advance(p);
    } else if (ga_accept(p, ':')) {
        argument.kind = GA_ARG_COLON;
    } else {
        argument.node = ga_parse_expression(p);
    }
    argument.span.length = p->previous_end - argument.span.start;
    return argument;
}

/* Whether a comma follows before the parenthesis closes: `end` depends on it. */
static bool has_more_arguments(const ga_parser *p)
{
    int depth = 0;
    for (const char *at = p->builder.source->text + p->token.span.start; *at && depth >= 0; at++) {
        depth += (*at == '(' || *at == '[') - (*at == ')' || *at == ']');
        if (*at == ',' && depth == 0)
            return true;
    }
    return false;
}

/* `indexed` is the shape that `end` refers to, or NULL in a function call. Arguments past the
 * limit are counted but not kept. */
static void parse_arguments(ga_parser *p, const ga_shape *indexed, ga_call *call)
{
    const int64_t outer_end = p->end_value;
    const ga_opening opening = ga_open(p);
    for (bool more = p->token.kind != ')'; more; more = ga_accept(p, ',')) {
        if (indexed && call->count > 0)
            p->end_value = indexed->cols;
        else if (indexed)
            p->end_value = has_more_arguments(p) ? indexed->rows : indexed->rows * indexed->cols;
        const ga_argument argument = parse_argument(p);
        if (call->count < GA_MAX_ARGUMENTS)
            call->args[call->count] = argument;
        call->count++;
    }
    ga_close(p, opening);
    p->end_value = outer_end;
}

static bool arguments_follow(const ga_parser *p)
{
    return p->token.kind == '(' && !(p->in_brackets && p->token.space_before);
}

static ga_id parse_matrix(ga_parser *p, int32_t index, ga_text_range span)
{
    ga_builder *b = &p->builder;
    const ga_symbol *symbol = &b->source->symbols[index];
    if (p->symbol_nodes[index] == 0)
        p->symbol_nodes[index] =
            ga_add_leaf(b, (ga_leaf){.kind = GA_LEAF_INPUT, .source = index}, symbol->shape);
    if (!arguments_follow(p))
        return p->symbol_nodes[index];
    ga_call call = {.name = symbol->name};
    parse_arguments(p, &symbol->shape, &call);
    b->at = span;
    if (b->status != GA_OK)
        return 0;
    const ga_id part = ga_index(b, p->symbol_nodes[index], &call);
    if (b->status != GA_OK && b->error && ga_builtin_find(symbol->name))
        ga_append(b->error->message, sizeof b->error->message,
                  " The matrix %s hides the function of that name; rename it to call the function.",
                  symbol->name);
    return part;
}

static ga_id parse_function(ga_parser *p, const ga_builtin *function, ga_text_range span)
{
    ga_builder *b = &p->builder;
    ga_call call = {.name = function->name, .code = function->code};
    if (arguments_follow(p))
        parse_arguments(p, NULL, &call);
    b->at = span;
    if (call.count >= function->min_args && call.count <= function->max_args) {
        const ga_id first = b->graph->count;
        const ga_id result = b->status == GA_OK ? function->build(b, &call) : 0;
        for (ga_id id = first; id < b->graph->count; id++)
            b->graph->nodes[id].place = span; /* reading an argument has moved `at` there */
        return result;
    }
    if (function->min_args == function->max_args)
        return ga_refuse(b, "%s takes %d argument%s, not %d.", call.name, function->min_args,
                         function->min_args == 1 ? "" : "s", call.count);
    return ga_refuse(b, "%s takes %d to %d arguments, not %d.", call.name, function->min_args,
                     function->max_args, call.count);
}

static ga_id refuse_unknown(ga_parser *p, const char *name)
{
    ga_builder *b = &p->builder;
    char known[256] = "";
    for (int32_t i = 0; i < b->source->symbol_count; i++) {
        const char *other = b->source->symbols[i].name;
        if (strcasecmp(other, name) == 0)
            return ga_refuse(b, "There is no matrix named '%s'. Did you mean '%s'?", name, other);
        ga_append(known, sizeof known, "%s%s", i ? ", " : "", other);
    }
    if (arguments_follow(p))
        return ga_refuse(b,
                         "'%s' is neither a loaded matrix nor a supported function. The window's "
                         "Operations menu and `gpuarith-cli operations` list those.",
                         name);
    return ga_refuse(b, "There is no matrix named '%s'. %s%s.", name,
                     known[0] ? "Loaded: " : "None is loaded", known);
}

ga_id ga_parse_name(ga_parser *p)
{
    ga_builder *b = &p->builder;
    const ga_text_range span = p->token.span;
    char name[GA_NAME_SIZE + 1];
    ga_print(name, sizeof name, "%.*s", span.length, b->source->text + span.start);
    ga_advance(p);
    b->at = span;
    for (int32_t i = 0; i < b->source->symbol_count; i++)
        if (strcmp(b->source->symbols[i].name, name) == 0)
            return parse_matrix(p, i, span);
    const ga_builtin *function = ga_builtin_find(name);
    if (function)
        return parse_function(p, function, span);
    ga_scalar value;
    if (ga_constant_find(name, &value))
        return arguments_follow(p)
                   ? ga_refuse(b,
                               "%s takes no arguments. For a matrix, write %s * ones(rows, cols).",
                               name, name)
                   : ga_add_number(b, value, value.im != 0);
    if (strcmp(name, "end") != 0)
        return refuse_unknown(p, name);
    if (p->end_value == 0)
        return ga_refuse(b, "'end' has a meaning only in an index, as in A(:, end).");
    return ga_add_constant(b, (ga_scalar){(double)p->end_value, 0}, GA_FLOAT64);
}
