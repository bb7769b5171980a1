/* Stepping through the text. */
#include "core/array.h"
#include "script/compiler.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static int32_t end_of(ga_token token)
{
    return token.span.start + token.span.length;
}

ga_token ga_peek(const ga_compiler *c)
{
    if (c->faults.status != GA_OK)
        return (ga_token){.kind = GA_TOKEN_END};
    return ga_token_at(c->text, c->length, end_of(c->token), c->skips_lines);
}

void ga_advance(ga_compiler *c)
{
    c->previous_end = end_of(c->token);
    c->token = ga_peek(c);
}

bool ga_accept(ga_compiler *c, int kind)
{
    if (c->token.kind != kind)
        return false;
    ga_advance(c);
    return true;
}

void ga_seek(ga_compiler *c, int32_t byte)
{
    c->token.span = (ga_text_range){byte, 0};
    ga_advance(c);
}

bool ga_is_word(const ga_compiler *c, ga_token token, const char *word)
{
    return token.kind == GA_TOKEN_NAME && strlen(word) == (size_t)token.span.length &&
           strncmp(c->text + token.span.start, word, (size_t)token.span.length) == 0;
}

bool ga_is_among(const ga_compiler *c, ga_token token, const char *words)
{
    char word[GA_NAME_SIZE + 3];
    GA_PRINT(word, " %.*s ", token.span.length, c->text + token.span.start);
    return token.kind == GA_TOKEN_NAME && strstr(words, word);
}

bool ga_ends_statement(ga_token token)
{
    return token.kind == GA_TOKEN_END || token.kind == '\n' || token.kind == ';' ||
           token.kind == ',';
}

void ga_reject(ga_compiler *c, ga_text_range place, const char *format, ...)
{
    char cause[768];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    c->faults.at = c->text == c->faults.source->text ? place : (ga_text_range){0, 0};
    ga_fail_here(&c->faults, GA_BAD_INPUT, cause);
    c->token = (ga_token){.kind = GA_TOKEN_END};
}

void ga_unexpected(ga_compiler *c, const char *expected)
{
    const ga_token token = c->token;
    const char *text = c->text + token.span.start;
    const int length = (int)ga_min(token.span.length, GA_NAME_SIZE);
    if (token.kind == GA_TOKEN_END || token.kind == '\n')
        ga_reject(c, token.span, "The %s ends where %s should follow.",
                  c->script->is_expression ? "expression" : "line", expected);
    else if (token.kind == '{' || token.kind == '}')
        ga_reject(c, token.span, "Cell arrays are not supported.");
    else if (*text == '!' || *text == '#')
        ga_reject(c, token.span, "'%.*s' is not supported. MATLAB's notation has %s.", length, text,
                  *text == '!' ? "~ for \"not\"" : "% for a comment");
    else if (token.kind == GA_TOKEN_OTHER)
        ga_reject(c, token.span, "'%.*s' is not supported in expressions.", length, text);
    else if (token.kind == '.')
        ga_reject(c, token.span, "A dot belongs in a number, or before one of * / \\ ^ and '.");
    else if (token.kind == '=')
        ga_reject(c, token.span, "= can only assign, as in C = A * B. To compare, write ==.");
    else
        ga_reject(c, token.span, "Found %.*s where %s should be.", length, text, expected);
}

void ga_descend(ga_compiler *c)
{
    if (++c->depth > GA_MAX_NESTING)
        ga_reject(c, c->token.span, "The expression is nested deeper than %d levels.",
                  GA_MAX_NESTING);
}

ga_opening ga_open(ga_compiler *c)
{
    const ga_opening opening = {c->token.span, c->in_brackets, c->skips_lines};
    c->in_brackets = c->token.kind != '(';
    c->skips_lines = !c->in_brackets;
    ga_descend(c);
    ga_advance(c);
    return opening;
}

void ga_close(ga_compiler *c, ga_opening opening)
{
    const char opener = c->text[opening.span.start];
    const int closer = opener == '(' ? ')' : opener == '[' ? ']' : '}';
    int32_t line_start = 0;
    c->depth--;
    c->in_brackets = opening.was_in_brackets;
    c->skips_lines = opening.skipped_lines;
    if (ga_accept(c, closer))
        return;
    if (!c->script->is_expression && opener == '(')
        ga_text_line(c->text, c->token.span.start, &line_start);
    const bool is_later_statement =
        !c->script->is_expression &&
        (c->token.kind == ';' || (opener != '(' && c->token.kind == '='));
    if (c->token.kind == GA_TOKEN_END || line_start >= c->previous_end || is_later_statement)
        ga_reject(c, opening.span, "This %c is never closed.", opener);
    else
        ga_unexpected(c, opener == '(' ? "an operator or )" : "an operator or ]");
}

/* The closing quote of the text that starts at `open`, or NULL. Two quotes stand for one. */
static const char *closing_quote(const char *open)
{
    for (const char *at = open + 1; *at && *at != '\n'; at++)
        if (*at == *open && *++at != *open)
            return at - 1;
    return NULL;
}

static bool ends_operand(ga_token token)
{
    return token.kind == GA_TOKEN_NAME || token.kind == GA_TOKEN_NUMBER || token.kind == ')' ||
           token.kind == ']' || token.kind == '}' || token.kind == '\'' ||
           token.kind == GA_TOKEN_DOT_QUOTE;
}

ga_token ga_skip(const ga_compiler *c, ga_token token, bool starts_text)
{
    for (int depth = 0;;) {
        const bool is_text = token.kind == '"' || (token.kind == '\'' && starts_text);
        const char *close = is_text ? closing_quote(c->text + token.span.start) : NULL;
        depth += (token.kind == '(' || token.kind == '[' || token.kind == '{') -
                 (token.kind == ')' || token.kind == ']' || token.kind == '}');
        const ga_token next = ga_token_at(
            c->text, c->length, close ? (int32_t)(close + 1 - c->text) : end_of(token), false);
        if (depth <= 0 || next.kind == GA_TOKEN_END)
            return next;
        starts_text = !ends_operand(token) || next.space_before;
        token = next;
    }
}

int32_t ga_add_text(ga_compiler *c, const char *text, int32_t length)
{
    ga_script *script = c->script;
    char *copy = ga_list_add(&script->texts, &script->text_count, (size_t)length + 1);
    if (!copy)
        return ga_refuse_memory(&c->faults);
    memcpy(copy, text, (size_t)length);
    return (int32_t)script->text_count - 1;
}

int32_t ga_read_text(ga_compiler *c)
{
    const char *open = c->text + c->token.span.start;
    const char *close = closing_quote(open);
    if (!close) {
        ga_reject(c, c->token.span, "This quote is never closed.");
        return 0;
    }
    const int32_t number = ga_add_text(c, open + 1, (int32_t)(close - open) - 1);
    if (c->faults.status == GA_OK) {
        char *to = c->script->texts[number];
        for (const char *from = open + 1; from < close; from += *from == *open ? 2 : 1)
            *to++ = *from;
        *to = '\0';
    }
    c->token.span.length = (int32_t)(close - open) + 1;
    ga_advance(c);
    return number;
}
