/* What the parser's three files share: parser.c reads operators, parse_names.c names with their
 * arguments, and parse_brackets.c what stands between [ and ]. */
#ifndef GA_EXPR_PARSER_H
#define GA_EXPR_PARSER_H

#include "expr/lexer.h"

typedef struct ga_parser {
    ga_builder builder;
    int32_t length;
    ga_token token;       /* the next one; GA_TOKEN_END for good after a failure */
    int32_t previous_end; /* of the token before it */
    int depth;
    bool in_brackets;    /* a blank can end an element */
    int64_t end_value;   /* of `end`; 0 outside an index */
    ga_id *symbol_nodes; /* each input's leaf, or 0 */
} ga_parser;

void ga_advance(ga_parser *p);
bool ga_accept(ga_parser *p, int kind);
ga_token ga_peek(const ga_parser *p); /* the token after the next */
/* Steps over ( or [. Returns what ga_close needs. */
typedef struct ga_opening {
    ga_text_range span;
    bool was_in_brackets;
} ga_opening;
ga_opening ga_open(ga_parser *p);
void ga_close(ga_parser *p, ga_opening opening);

ga_id ga_parse_expression(ga_parser *p);
ga_id ga_parse_name(ga_parser *p);
ga_id ga_parse_brackets(ga_parser *p);

#endif
