#include "expr/lexer.h"

#include "core/number.h"

#include <string.h>

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static bool is_one_of(char c, const char *set)
{
    return c != '\0' && strchr(set, c);
}

size_t ga_name_length(const char *text)
{
    size_t length = 0;
    while (is_letter(text[length]) ||
           (length > 0 && (is_digit(text[length]) || text[length] == '_')))
        length++;
    return length;
}

static const char *scan_number(const char *at, const char *limit, ga_token *token)
{
    const char *end = ga_number_parse(at, limit, '.', &token->number);
    if (end[-1] == '.' && is_one_of(*end, "*/\\^'"))
        end--; /* the dot of 1./A belongs to the operator */
    token->is_imaginary = is_one_of(*end, "ij") && ga_name_length(end) == 1;
    token->kind = GA_TOKEN_NUMBER;
    return token->is_imaginary ? end + 1 : end;
}

static const char *scan_symbol(const char *at, ga_token *token)
{
    static const char dotted[] = "*/^'";
    if (at[0] == '.' && is_one_of(at[1], dotted)) {
        token->kind = GA_TOKEN_DOT_TIMES + (int)(strchr(dotted, at[1]) - dotted);
        return at + 2;
    }
    if (is_one_of(*at, "+-*/\\^'\"()[],;:\n") || (at[0] == '=' && at[1] != '=')) {
        token->kind = (unsigned char)*at;
        return at + 1;
    }
    token->kind = GA_TOKEN_OTHER;
    const char *end = at + 1;
    while (end - at < 4 && ((*end & 0xC0) == 0x80 || is_one_of(*end, "=&|\\")))
        end++;
    return end;
}

ga_token ga_token_at(const char *text, int32_t length, int32_t start, bool newline_is_space)
{
    const char *at = text + start;
    at += strspn(at, newline_is_space ? " \t\r\n" : " \t\r");
    ga_token token = {.kind = GA_TOKEN_END, .space_before = at != text + start};
    const char *end = at;
    if (is_digit(at[0]) || (at[0] == '.' && is_digit(at[1]))) {
        end = scan_number(at, text + length, &token);
    } else if (is_letter(*at)) {
        token.kind = GA_TOKEN_NAME;
        end = at + ga_name_length(at);
    } else if (*at != '\0') {
        end = scan_symbol(at, &token);
    }
    token.span = (ga_text_range){(int32_t)(at - text), (int32_t)(end - at)};
    token.space_after = is_one_of(*end, " \t\r\n");
    return token;
}
