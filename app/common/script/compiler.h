/* What the compiler's files share. It reads the text once, and emits bytecode as it goes.
 *
 * The first failure sticks. After it every token is the text's end, so the reading unwinds. */
#ifndef GA_SCRIPT_COMPILER_H
#define GA_SCRIPT_COMPILER_H

#include "expr/lexer.h"
#include "script/code.h"

typedef struct ga_compiler {
    ga_builder faults; /* builds nothing, and only places failures */
    ga_script *script;
    ga_routine *routine;
    struct ga_scope *scope; /* the routines around an anonymous one */
    const char *text;       /* the script's, or the library's */
    int32_t length;
    ga_token token;       /* the next one */
    int32_t previous_end; /* of the token before it */
    int depth;            /* of brackets, signs and blocks */
    bool in_brackets;     /* a blank can end an element */
    bool skips_lines;     /* a line break is space */

    int32_t line, line_counted_to;
    struct ga_loop *loop;
    int blocks;   /* that are open */
    bool is_long; /* it has met a keyword or a second statement */

    /* What is written to after a failure */
    ga_bytecode spare_code;
    ga_slot spare_slot;
} ga_compiler;

typedef struct ga_scope {
    ga_routine *routine;
    struct ga_scope *outer;
} ga_scope;

/* tokens.c */
ga_token ga_peek(const ga_compiler *c); /* the token after the next */
void ga_advance(ga_compiler *c);
bool ga_accept(ga_compiler *c, int kind);
void ga_seek(ga_compiler *c, int32_t byte);
bool ga_is_word(const ga_compiler *c, ga_token token, const char *word);
bool ga_is_among(const ga_compiler *c, ga_token token, const char *words); /* " a b c " */
void ga_reject(ga_compiler *c, ga_text_range place, const char *format, ...) GA_PRINTF(3);
void ga_unexpected(ga_compiler *c, const char *expected);
void ga_descend(ga_compiler *c);
/* Steps over an opening bracket of any kind. Returns what ga_close needs. */
typedef struct ga_opening {
    ga_text_range span;
    bool was_in_brackets, skipped_lines;
} ga_opening;
ga_opening ga_open(ga_compiler *c);
void ga_close(ga_compiler *c, ga_opening opening);
/* The token after `token`, past all that it encloses if it opens a bracket or starts a text. This
 * looks ahead, and reports nothing. */
ga_token ga_skip(const ga_compiler *c, ga_token token, bool starts_text);
/* Reads the text that the next token, a quote, starts. Returns its number. */
int32_t ga_read_text(ga_compiler *c);
int32_t ga_add_text(ga_compiler *c, const char *text, int32_t length);
bool ga_ends_statement(ga_token token);

/* names.c */
int32_t ga_emit(ga_compiler *c, ga_opcode op, int32_t a, int32_t b, ga_text_range place);
ga_bytecode *ga_code_at(ga_compiler *c, int32_t index);
ga_routine *ga_add_routine(ga_compiler *c);
/* The slot of the name at `span`, which is new if need be. A span of length 0 gives a hidden one.
 */
int32_t ga_slot_for(ga_compiler *c, ga_text_range span);
int32_t ga_slot_named(ga_compiler *c, const char *name);
int32_t ga_read_slot(ga_compiler *c, ga_text_range span, bool is_called); /* and notes that use */
ga_slot *ga_slot_at(ga_compiler *c, int32_t slot);
bool ga_is_variable(const ga_compiler *c, ga_token token); /* so far */
/* Where the text defines a function of that name, or -1. */
int32_t ga_find_definition(const char *text, const char *name, size_t length);
/* Gives every name its function, compiling the library's as they are needed. */
void ga_link_names(ga_compiler *c);
/* unknown_names.c */
void ga_check_names(ga_compiler *c);

/* expressions.c */
void ga_compile_expression(ga_compiler *c);
void ga_compile_condition(ga_compiler *c); /* where & and | may skip their right side too */
void ga_compile_parameters(ga_compiler *c);
/* Emits GA_DO_OPEN and the arguments in the parentheses that follow. Returns their number. */
int32_t ga_compile_arguments(ga_compiler *c, int32_t slot, ga_text_range span, bool is_target);

/* assignments.c: any statement that starts with no keyword. */
void ga_compile_plain_statement(ga_compiler *c);
void ga_compile_only_expression(ga_compiler *c);
/* plotting.c: steps over a statement that only draws, and says whether it was one. */
bool ga_skip_plotting(ga_compiler *c);
/* statements.c: from the keyword `function`. */
ga_routine *ga_compile_function(ga_compiler *c, bool is_main);

#endif
