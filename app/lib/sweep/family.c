#include "sweep/family.h"

#include "core/error.h"
#include "core/matrix.h"
#include "expr/lexer.h"
#include "expr/operations.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SIZE_DIGITS = 24 };

static int32_t end_of(ga_token token)
{
    return token.span.start + token.span.length;
}

/* Steps over an argument in quotes, such as 'all', which a transpose never is. */
static ga_token token_after(const char *text, int32_t length, ga_token previous)
{
    ga_token token = ga_token_at(text, length, end_of(previous), true);
    const char *open = text + token.span.start;
    const bool is_quote = token.kind == '\'' || token.kind == '"';
    const char *close = is_quote ? strchr(open + 1, *open) : NULL;
    if (close && (previous.kind == '(' || previous.kind == ','))
        token.span.length = (int32_t)(close - open) + 1;
    return token;
}

/* floor(n/2) must be refused by name, not read as a cell of a matrix called floor. A word in lower
 * case before a parenthesis is therefore a function, unless a whole row or column is taken. */
static bool looks_like_call(const char *name, const char *rest)
{
    if (rest[0] != '(' || name[1] == '\0' || name[0] < 'a')
        return false;
    const char *close = rest + strcspn(rest, ")");
    return rest[1] != ':' && close[-1] != ':';
}

/* A function's name is a matrix's where it cannot be a call: alone, or with a bare colon. So a new
 * function takes no name away from a sweep. */
static bool is_function(const char *name, const char *rest)
{
    const ga_builtin *function = ga_builtin_find(name);
    if (!function)
        return looks_like_call(name, rest);
    rest += strspn(rest, " \t");
    const bool is_nested = rest[0] == '(' && rest[1 + strcspn(rest + 1, "()")] == '(';
    return function->min_args == 0 || is_nested || looks_like_call(name, rest);
}

static ga_status add_name(ga_family *family, ga_text_range span, ga_error *error)
{
    char name[GA_NAME_SIZE + 1];
    ga_scalar constant;
    const char *at = family->text + span.start;
    ga_print(name, sizeof name, "%.*s", span.length, at);
    if (ga_name_check(name, NULL) != GA_OK || ga_constant_find(name, &constant) ||
        is_function(name, at + span.length))
        return GA_OK;
    for (int32_t i = 0; i < family->name_count; i++)
        if (strcmp(family->names[i], name) == 0)
            return GA_OK;
    if (family->name_count == GA_MAX_FREE_NAMES)
        return ga_fail(error, GA_BAD_INPUT, "A sweep makes at most %d matrices; '%s' is one more.",
                       GA_MAX_FREE_NAMES, name);
    ga_print(family->names[family->name_count++], GA_NAME_SIZE, "%s", name);
    return GA_OK;
}

static bool touches_number(ga_token previous, ga_token next)
{
    return (previous.kind == GA_TOKEN_NUMBER && !previous.space_after) ||
           (next.kind == GA_TOKEN_NUMBER && !next.space_before);
}

ga_status ga_family_read(const char *text, ga_family *family, ga_error *error)
{
    *family = (ga_family){.text = text};
    if (!text || !text[strspn(text, " \t\r\n")])
        return ga_fail(error, GA_BAD_INPUT, "The expression is empty. Try A * B.");
    const int32_t length = (int32_t)strnlen(text, GA_MAX_EXPRESSION_BYTES + 1);
    if (length > GA_MAX_EXPRESSION_BYTES)
        return ga_fail(error, GA_BAD_INPUT, "The expression is longer than 64 KiB.");
    family->size_places = calloc((size_t)length, sizeof *family->size_places);
    if (!family->size_places)
        return ga_fail_memory(error, (size_t)length * sizeof *family->size_places);
    ga_token previous = {0};
    for (ga_token token = token_after(text, length, previous); token.kind != GA_TOKEN_END;) {
        const ga_token next = token_after(text, length, token);
        const bool is_operand = token.kind == GA_TOKEN_NAME && next.kind != '=';
        const bool is_size = token.span.length == 1 && text[token.span.start] == 'n';
        if (is_operand && !is_size)
            GA_TRY(add_name(family, token.span, error));
        else if (is_operand && !touches_number(previous, next)) /* 2n must not become 216 */
            family->size_places[family->size_uses++] = token.span.start;
        previous = token;
        token = next;
    }
    return GA_OK;
}

void ga_family_free(ga_family *family)
{
    free(family->size_places);
}

char *ga_family_text(const ga_family *family, int64_t n)
{
    const size_t size = strlen(family->text) + (size_t)family->size_uses * SIZE_DIGITS + 1;
    char *text = calloc(size, 1);
    if (!text)
        return NULL;
    int32_t copied = 0;
    for (int32_t i = 0; i < family->size_uses; i++) {
        const int32_t place = family->size_places[i];
        ga_append(text, size, "%.*s%" PRId64, place - copied, family->text + copied, n);
        copied = place + 1;
    }
    ga_append(text, size, "%s", family->text + copied);
    return text;
}

/* All that precedes a fault is ASCII, so characters are bytes. */
static int64_t original_column(const ga_family *family, int64_t n, int64_t column)
{
    char digits[SIZE_DIGITS];
    ga_print(digits, sizeof digits, "%" PRId64, n);
    for (int32_t i = 0; i < family->size_uses && column > family->size_places[i] + 1; i++) {
        column -= (int64_t)strlen(digits) - 1;
        if (column <= family->size_places[i])
            return family->size_places[i] + 1;
    }
    return column;
}

static void point_into_original(const ga_family *family, int64_t n, ga_error *error)
{
    const char *cause = error && error->column > 0 ? strchr(error->message, ':') : NULL;
    if (!cause)
        return;
    const int64_t first = original_column(family, n, error->column);
    const int64_t last = original_column(family, n, error->column + error->length - 1);
    ga_error_set(error, error->status, "Character %" PRId64 "%s", first, cause);
    error->column = first;
    error->length = last - first + 1;
}

ga_shape ga_member_shape(ga_sweep_case member)
{
    return (ga_shape){member.n, member.n, member.dtype ? member.dtype : GA_FLOAT64};
}

static ga_outline outline_of(const ga_graph *graph)
{
    ga_outline outline = {.bytes = ga_shape_bytes(ga_graph_result(graph)->shape)};
    for (const ga_node *node = graph->nodes; node < graph->nodes + graph->count; node++) {
        const double cells = (double)node->shape.rows * (double)node->shape.cols;
        outline.most_cells = fmax(outline.most_cells, cells);
        outline.bytes += node->kind == GA_NODE_LEAF ? ga_shape_bytes(node->shape) : 0;
        outline.inverts |= node->kind == GA_NODE_SOLVE || node->kind == GA_NODE_INVERSE ||
                           node->kind == GA_NODE_DETERMINANT;
    }
    return outline;
}

ga_status ga_family_outline(const ga_family *family, ga_sweep_case member, ga_outline *outline,
                            ga_error *error)
{
    ga_symbol symbols[GA_MAX_FREE_NAMES];
    for (int32_t i = 0; i < family->name_count; i++) {
        memcpy(symbols[i].name, family->names[i], GA_NAME_SIZE);
        symbols[i].shape = ga_member_shape(member);
    }
    char *text = ga_family_text(family, member.n);
    if (!text)
        return ga_fail_memory(error, strlen(family->text));
    ga_graph graph;
    const ga_formula source = {text, symbols, family->name_count, member.dtype};
    const ga_status status = ga_graph_parse(&source, &graph, error);
    free(text);
    if (status != GA_OK) {
        point_into_original(family, member.n, error);
        return status;
    }
    *outline = outline_of(&graph);
    ga_graph_free(&graph);
    return GA_OK;
}
