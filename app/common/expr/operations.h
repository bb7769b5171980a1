/* The table of operations. The parser, the menus, the help and the test harness all read it. */
#ifndef GA_EXPR_OPERATIONS_H
#define GA_EXPR_OPERATIONS_H

#include "expr/builder.h"

typedef struct ga_builtin {
    ga_operation menu;
    const char *name; /* NULL for an operator, a second way to call the function above, or a
                         function that the script folder defines */
    int min_args, max_args;
    ga_id (*build)(ga_builder *b, const ga_call *call);
    int code;
} ga_builtin;

const ga_builtin *ga_builtin_at(size_t index); /* NULL past the end */
const ga_builtin *ga_builtin_find(const char *name);
/* pi, Inf, NaN and the imaginary unit. */
bool ga_constant_find(const char *name, ga_scalar *value);

#endif
