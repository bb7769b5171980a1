#ifndef GA_EXPR_LEXER_H
#define GA_EXPR_LEXER_H

#include "expr/builder.h"

/* A token of one character is that character. */
enum {
    GA_TOKEN_END = 0,
    GA_TOKEN_NUMBER = 256,
    GA_TOKEN_NAME,
    GA_TOKEN_DOT_TIMES,
    GA_TOKEN_DOT_DIVIDE,
    GA_TOKEN_DOT_POWER,
    GA_TOKEN_DOT_QUOTE,
    GA_TOKEN_DOT_LEFT_DIVIDE,
    GA_TOKEN_EQUAL,
    GA_TOKEN_UNEQUAL,
    GA_TOKEN_AT_MOST,
    GA_TOKEN_AT_LEAST,
    GA_TOKEN_AND_THEN,
    GA_TOKEN_OR_ELSE,
    GA_TOKEN_OTHER /* nothing that the language has */
};

typedef struct ga_token {
    int kind;
    ga_text_range span;
    bool space_before, space_after;
    bool is_imaginary;
    double number;
} ga_token;

/* The first token at or after byte `start` of a text of `length` bytes. Comments and `...`
 * are space. A quote is a token by itself, since only the parser can tell what it means. */
ga_token ga_token_at(const char *text, int32_t length, int32_t start, bool newline_is_space);
/* The length of the identifier at the start of `text`, or 0. */
size_t ga_name_length(const char *text);

#endif
