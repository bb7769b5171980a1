/* Just enough of C++'s tokens to find the functions in a source. */
#ifndef GA_LAB_CUDA_TOKENS_H
#define GA_LAB_CUDA_TOKENS_H

#include <stdbool.h>
#include <stddef.h>

/* A word or number, a quoted literal, a whole preprocessor line, or any other single character. At
 * the end of the text it is empty. */
typedef struct ga_cuda_token {
    const char *begin, *end;
} ga_cuda_token;

/* The first token from `at`, past blanks and comments. */
ga_cuda_token ga_cuda_token_at(const char *at);
bool ga_cuda_token_is(ga_cuda_token token, const char *text);
bool ga_cuda_token_is_among(ga_cuda_token token, const char *words); /* separated by blanks */
bool ga_cuda_token_is_name(ga_cuda_token token);
/* The bracket that closes this one, or the end of the text. */
ga_cuda_token ga_cuda_token_closing(ga_cuda_token opening);
/* Appends the tokens of [begin, end) on one line, with one blank wherever any stood. */
void ga_cuda_tokens_append(const char *begin, const char *end, char *text, size_t size);

static inline ga_cuda_token ga_cuda_token_after(ga_cuda_token token)
{
    return ga_cuda_token_at(token.end);
}

#endif
