#include "lab/source/cuda_tokens.h"

#include "core/error.h"

#include <string.h>

#define LETTERS "_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define DIGITS "0123456789"

static bool continues_line(const char *at)
{
    return at[0] == '\\' && (at[1] == '\n' || (at[1] == '\r' && at[2] == '\n'));
}

static const char *past_comment(const char *at)
{
    if (at[0] == '/' && at[1] == '*') {
        const char *close = strstr(at + 2, "*/");
        return close ? close + 2 : at + strlen(at);
    }
    if (at[0] == '/' && at[1] == '/')
        while (*at && *at != '\n')
            at = continues_line(at) ? strchr(at, '\n') + 1 : at + 1;
    return at;
}

/* A quote that is never closed ends with its line. */
static const char *past_literal(const char *at)
{
    const char quote = *at++;
    while (*at && *at != quote && *at != '\n')
        at += at[0] == '\\' && at[1] ? 2 : 1;
    return at + (*at == quote);
}

static const char *past_directive(const char *at)
{
    while (*at && *at != '\n') {
        if (past_comment(at) != at)
            at = past_comment(at);
        else if (*at == '"')
            at = past_literal(at);
        else
            at = continues_line(at) ? strchr(at, '\n') + 1 : at + 1;
    }
    return at;
}

ga_cuda_token ga_cuda_token_at(const char *at)
{
    const char *before = NULL;
    do {
        before = at;
        at = past_comment(at + strspn(at, " \t\r\n\f\v\\"));
    } while (at != before);
    if (*at == '#')
        return (ga_cuda_token){at, past_directive(at)};
    if (*at == '"' || *at == '\'')
        return (ga_cuda_token){at, past_literal(at)};
    const size_t length = strspn(at, strspn(at, DIGITS) > 0 ? LETTERS DIGITS "'." : LETTERS DIGITS);
    return (ga_cuda_token){at, at + (length > 0 ? length : *at != '\0')};
}

bool ga_cuda_token_is(ga_cuda_token token, const char *text)
{
    const size_t length = (size_t)(token.end - token.begin);
    return strlen(text) == length && strncmp(token.begin, text, length) == 0;
}

bool ga_cuda_token_is_among(ga_cuda_token token, const char *words)
{
    const size_t length = (size_t)(token.end - token.begin);
    for (; *words; words += strcspn(words, " "), words += strspn(words, " "))
        if (strcspn(words, " ") == length && strncmp(token.begin, words, length) == 0)
            return true;
    return false;
}

bool ga_cuda_token_is_name(ga_cuda_token token)
{
    return strspn(token.begin, LETTERS) > 0;
}

ga_cuda_token ga_cuda_token_closing(ga_cuda_token opening)
{
    static const char pairs[] = "(){}[]<>";
    const char *pair = strchr(pairs, *opening.begin);
    ga_cuda_token token = opening;
    for (int depth = 1; depth > 0 && *token.begin;) {
        token = ga_cuda_token_after(token);
        depth += (*token.begin == pair[0]) - (*token.begin == pair[1]);
    }
    return token;
}

void ga_cuda_tokens_append(const char *begin, const char *end, char *text, size_t size)
{
    const char *last_end = NULL;
    for (ga_cuda_token token = ga_cuda_token_at(begin); token.begin < end && *token.begin;
         token = ga_cuda_token_after(token)) {
        if (*token.begin == '#' || ga_cuda_token_is(token, "__grid_constant__"))
            continue;
        ga_append(text, size, "%s%.*s", last_end && last_end != token.begin ? " " : "",
                  (int)(token.end - token.begin), token.begin);
        last_end = token.end;
    }
}
