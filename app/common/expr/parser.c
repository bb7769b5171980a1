/* Recursive descent over MATLAB's operators. From loosest to tightest: range, + -, * / \, sign,
 * then ^ and ' together. */
#include "expr/parser.h"

#include <stdlib.h>
#include <string.h>

ga_token ga_peek(const ga_parser *p)
{
    if (p->builder.status != GA_OK)
        return (ga_token){.kind = GA_TOKEN_END};
    return ga_token_at(p->builder.source->text, p->length,
                       p->token.span.start + p->token.span.length, !p->in_brackets);
}

void ga_advance(ga_parser *p)
{
    p->previous_end = p->token.span.start + p->token.span.length;
    p->token = ga_peek(p);
}

bool ga_accept(ga_parser *p, int kind)
{
    if (p->token.kind != kind)
        return false;
    ga_advance(p);
    return true;
}

static ga_id unexpected(ga_parser *p, const char *expected)
{
    ga_builder *b = &p->builder;
    const ga_token token = p->token;
    const char *text = b->source->text + token.span.start;
    const int length = token.span.length < GA_NAME_SIZE ? token.span.length : GA_NAME_SIZE;
    b->at = token.span;
    if (token.kind == GA_TOKEN_END)
        ga_refuse(b, "The expression ends where %s should follow.", expected);
    else if (token.kind == GA_TOKEN_OTHER)
        ga_refuse(b, "'%.*s' is not supported in expressions.", length, text);
    else if (token.kind == '=')
        ga_refuse(b, "= can only name the whole result, as in C = A * B.");
    else
        ga_refuse(b, "Found %.*s where %s should be.", length, text, expected);
    ga_advance(p);
    return 0;
}

static void descend(ga_parser *p)
{
    if (++p->depth <= GA_MAX_NESTING)
        return;
    p->builder.at = p->token.span;
    ga_refuse(&p->builder, "The expression is nested deeper than %d levels.", GA_MAX_NESTING);
}

ga_opening ga_open(ga_parser *p)
{
    const ga_opening opening = {p->token.span, p->in_brackets};
    descend(p);
    p->in_brackets = p->token.kind == '[';
    ga_advance(p);
    return opening;
}

void ga_close(ga_parser *p, ga_opening opening)
{
    const char opener = p->builder.source->text[opening.span.start];
    p->depth--;
    p->in_brackets = opening.was_in_brackets;
    if (p->token.kind == GA_TOKEN_END) {
        p->builder.at = opening.span;
        ga_refuse(&p->builder, "This %c is never closed.", opener);
    } else if (!ga_accept(p, opener == '(' ? ')' : ']')) {
        unexpected(p, opener == '(' ? "an operator or )" : "an operator or ]");
    }
}

static ga_id parse_primary(ga_parser *p)
{
    const ga_token token = p->token;
    switch (token.kind) {
    case GA_TOKEN_NUMBER:
        ga_advance(p);
        p->builder.at = token.span;
        return ga_add_number(&p->builder,
                             token.is_imaginary ? (ga_scalar){0, token.number}
                                                : (ga_scalar){token.number, 0},
                             token.is_imaginary);
    case GA_TOKEN_NAME:
        return ga_parse_name(p);
    case '[':
        return ga_parse_brackets(p);
    case '(': {
        const ga_opening opening = ga_open(p);
        const ga_id inner = ga_parse_expression(p);
        ga_close(p, opening);
        return inner;
    }
    default:
        return unexpected(p, "a matrix or a number");
    }
}

static ga_id parse_signed(ga_parser *p, ga_id (*parse_operand)(ga_parser *))
{
    const ga_token sign = p->token;
    if (sign.kind != '-' && sign.kind != '+')
        return parse_operand(p);
    descend(p);
    ga_advance(p);
    const ga_id operand = parse_signed(p, parse_operand);
    p->depth--;
    p->builder.at = sign.span;
    return sign.kind == '-' ? ga_unary(&p->builder, GA_OP_NEGATE, operand) : operand;
}

static ga_id apply(ga_builder *b, ga_token token, ga_id x, ga_id y)
{
    b->at = token.span;
    switch (token.kind) {
    case '+':
        return ga_binary(b, GA_OP_ADD, x, y);
    case '-':
        return ga_binary(b, GA_OP_SUBTRACT, x, y);
    case GA_TOKEN_DOT_TIMES:
        return ga_binary(b, GA_OP_MULTIPLY, x, y);
    case GA_TOKEN_DOT_DIVIDE:
        return ga_binary(b, GA_OP_DIVIDE, x, y);
    case GA_TOKEN_DOT_POWER:
        return ga_binary(b, GA_OP_POWER, x, y);
    case '*':
        return ga_times(b, x, y);
    case '/':
        return ga_right_divide(b, x, y);
    case '\\':
        return ga_left_divide(b, x, y);
    default: /* ^, the only other token that the callers pass */
        return ga_matrix_power(b, x, y);
    }
}

static ga_id parse_power(ga_parser *p)
{
    ga_id value = parse_primary(p);
    for (;;) {
        const ga_token token = p->token;
        const bool is_apart = p->in_brackets && token.space_before;
        if ((token.kind == '\'' && !is_apart) || token.kind == GA_TOKEN_DOT_QUOTE) {
            ga_advance(p);
            p->builder.at = token.span;
            value = ga_transpose(&p->builder, value, token.kind == '\'');
        } else if (token.kind == '^' || token.kind == GA_TOKEN_DOT_POWER) {
            ga_advance(p);
            value = apply(&p->builder, token, value, parse_signed(p, parse_primary));
        } else if (token.kind == '(' && !is_apart) {
            p->builder.at = token.span;
            return ga_refuse(&p->builder, "Only a named matrix can be indexed. Is a * missing?");
        } else {
            return value;
        }
    }
}

static ga_id parse_product(ga_parser *p)
{
    ga_id value = parse_signed(p, parse_power);
    for (;;) {
        const ga_token token = p->token;
        if (token.kind != '*' && token.kind != '/' && token.kind != '\\' &&
            token.kind != GA_TOKEN_DOT_TIMES && token.kind != GA_TOKEN_DOT_DIVIDE)
            return value;
        ga_advance(p);
        value = apply(&p->builder, token, value, parse_signed(p, parse_power));
    }
}

static ga_id parse_sum(ga_parser *p)
{
    ga_id value = parse_product(p);
    for (;;) {
        const ga_token token = p->token;
        /* [1 -2] has two elements; [1 - 2] and [1-2] have one. */
        const bool starts_element = p->in_brackets && token.space_before && !token.space_after;
        if ((token.kind != '+' && token.kind != '-') || starts_element)
            return value;
        ga_advance(p);
        value = apply(&p->builder, token, value, parse_product(p));
    }
}

ga_id ga_parse_expression(ga_parser *p)
{
    const int32_t start = p->token.span.start;
    const ga_id first = parse_sum(p);
    if (!ga_accept(p, ':'))
        return first;
    ga_id step = ga_add_constant(&p->builder, (ga_scalar){1, 0}, GA_FLOAT64);
    ga_id last = parse_sum(p);
    if (ga_accept(p, ':')) {
        step = last;
        last = parse_sum(p);
    }
    p->builder.at = (ga_text_range){start, p->previous_end - start};
    return ga_range(&p->builder, first, step, last);
}

static void parse_result_name(ga_parser *p)
{
    ga_builder *b = &p->builder;
    char *result_name = b->graph->result_name;
    ga_print(result_name, GA_NAME_SIZE, "ans");
    if (p->token.kind != GA_TOKEN_NAME || ga_peek(p).kind != '=')
        return;
    char name[GA_NAME_SIZE + 1];
    ga_error cause;
    b->at = p->token.span;
    ga_print(name, sizeof name, "%.*s", b->at.length, b->source->text + b->at.start);
    if (ga_name_check(name, &cause) != GA_OK)
        ga_refuse(b, "%s", cause.message);
    ga_print(result_name, GA_NAME_SIZE, "%s", name);
    ga_advance(p);
    ga_advance(p);
}

static ga_id parse_statement(ga_parser *p)
{
    ga_advance(p);
    parse_result_name(p);
    const ga_id result = ga_parse_expression(p);
    if (ga_accept(p, ';') && p->token.kind != GA_TOKEN_END) {
        p->builder.at = p->token.span;
        return ga_refuse(&p->builder, "Only one statement can run at a time.");
    }
    return p->token.kind == GA_TOKEN_END ? result : unexpected(p, "an operator");
}

static ga_status parse(const ga_formula *source, bool converts_scalars, ga_graph *graph,
                       ga_error *error)
{
    *graph = (ga_graph){0};
    ga_parser parser = {.builder = {.source = source,
                                    .graph = graph,
                                    .error = error,
                                    .converts_scalars = converts_scalars},
                        .length = (int32_t)strnlen(source->text, GA_MAX_EXPRESSION_BYTES + 1),
                        .symbol_nodes = calloc((size_t)source->symbol_count + 1, sizeof(ga_id))};
    ga_builder *b = &parser.builder;
    ga_add_constant(b, (ga_scalar){1, 0}, GA_FLOAT64); /* node 0, which stands for a failure */
    if (!parser.symbol_nodes)
        ga_refuse_memory(b);
    if (parser.length > GA_MAX_EXPRESSION_BYTES) {
        b->at.start = GA_MAX_EXPRESSION_BYTES;
        ga_refuse(b, "The expression is longer than 64 KiB. Load large matrices from files.");
    }
    const ga_id root = b->status == GA_OK ? parse_statement(&parser) : 0;
    if (b->status == GA_OK && !ga_graph_prune(graph, root))
        ga_refuse_memory(b);
    free(parser.symbol_nodes);
    if (b->status != GA_OK)
        ga_graph_free(graph);
    return b->status;
}

ga_status ga_graph_parse(const ga_formula *source, ga_graph *graph, ga_error *error)
{
    GA_TRY(parse(source, false, graph, error));
    if (graph->leaf_count > 0 || source->dtype == GA_DTYPE_AUTO)
        return GA_OK;
    ga_graph_free(graph);
    return parse(source, true, graph, error);
}
