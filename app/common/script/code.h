/* A compiled script: routines of bytecode for a stack machine. */
#ifndef GA_SCRIPT_CODE_H
#define GA_SCRIPT_CODE_H

#include "expr/operations.h"
#include "script/script.h"

/* `a` and `b` are the instruction's fields. A call leaves `wanted` results, the first on top, and
 * for none wanted it leaves one, which may be nothing. */
typedef enum ga_opcode {
    GA_DO_NUMBER,  /* push `number`; times i if a */
    GA_DO_INT64,   /* push `number` + a, as an int64 */
    GA_DO_TEXT,    /* push text a; b: it is in double quotes */
    GA_DO_MARK,    /* push an item of kind a, which has no content */
    GA_DO_NAME,    /* push slot a or, if that is not set, call its function */
    GA_DO_EXISTS,  /* push whether slot a is set */
    GA_DO_OPEN,    /* push slot a or its function, for b arguments; `wanted` 0: to assign to it */
    GA_DO_NEXT,    /* an argument is done */
    GA_DO_END,     /* push the last index of the innermost open matrix */
    GA_DO_CALL,    /* index or call what was opened, with b arguments; a is its slot */
    GA_DO_FIELD,   /* replace an object by its property, text a */
    GA_DO_HANDLE,  /* push the function of slot a */
    GA_DO_CLOSURE, /* push routine a, with the variables that it names */
    GA_DO_UNARY,   /* a is the operator's token */
    GA_DO_BINARY,  /* the same */
    GA_DO_DECIDE,  /* jump to a if the top alone decides the operator in b */
    GA_DO_RANGE,   /* of a items */
    GA_DO_JOIN,    /* a items, with a mark after each row */
    GA_DO_MATCH,   /* whether two items are the same case of a switch */
    GA_DO_STORE,   /* pop into slot a; b: it is no result, such as a loop's variable */
    GA_DO_PART,    /* with a value below what was opened: assign it to that part of slot a */
    GA_DO_ANSWER,  /* pop into slot a, unless it is nothing; b: show it */
    GA_DO_DROP,    /* pop */
    GA_DO_SHOW,    /* print slot a */
    GA_DO_LINE,    /* a statement starts on line a, in the loop whose counter is slot b, or -1 */
    GA_DO_JUMP,    /* to a */
    GA_DO_UNLESS,  /* pop, and jump to a if that is false */
    GA_DO_ENTER,   /* reset the counter in slot b */
    GA_DO_PASS,    /* push the next column of slot b + 1, or jump to a after the last */
    GA_DO_LOOP,    /* count a pass in slot b, and jump back to a */
    GA_DO_RETURN
} ga_opcode;

enum {
    GA_AS_CALLER = 255 /* so many results are wanted as of the routine itself */,
    GA_MAX_RESULTS = 8
};

typedef struct ga_bytecode {
    uint8_t op, wanted;
    int32_t a, b;
    ga_text_range place;
    double number;
} ga_bytecode;

typedef struct ga_routine ga_routine;
struct ga_native;

/* What a name means where it is no variable. At most one of the pointers is set. */
typedef struct ga_callee {
    const ga_builtin *rule;
    const struct ga_native *native;
    const ga_routine *routine;
    bool is_constant;
    ga_scalar value;
} ga_callee;

/* A name in a routine. One without letters holds the state of a loop or a switch. */
typedef struct ga_slot {
    char name[GA_NAME_SIZE + 1];
    ga_callee callee;
    ga_text_range first_use; /* of length 0 until it is read */
    int32_t symbol;          /* the input of that name, or -1 */
    int32_t outer;           /* in an anonymous function: the enclosing routine's slot, or -1 */
    int32_t replaced_line;   /* whose assignment gives way to the input */
    bool is_assigned, is_called, is_plotted, is_output;
    bool is_optional; /* the script asks whether it exists */
    bool is_figure;   /* it holds what a plotting call returned */
} ga_slot;

struct ga_routine {
    char name[GA_NAME_SIZE + 1];
    ga_callee itself;
    ga_bytecode *code;
    ga_slot *slots; /* the parameters first */
    int32_t count, slot_count, parameter_count;
    int32_t results[GA_MAX_RESULTS], result_count;
    int32_t first_site; /* numbers its instructions among all routines' */
    bool is_anonymous, is_library;
    /* For each instruction, a bit for each slot that may be read after it; then the same for the
     * start. NULL: all may be. */
    uint64_t *live;
};

struct ga_script {
    const ga_formula *source;
    ga_routine **routines; /* the main one first */
    char **texts;
    size_t routine_count, text_count;
    int32_t site_count, line_count;
    bool is_expression; /* the text is one, as the first release read it */
    int32_t outputs[GA_MAX_SCRIPT_OUTPUTS], output_count; /* slots of the main routine */
    int32_t last_assigned;                                /* in the text; or -1 */
    int32_t plot_count, first_plot_line;
};

/* statements.c. `*script` is the caller's to free, whatever the outcome. `is_long` is set if the
 * text has shown that it is more than one expression. */
ga_status ga_compile_text(const ga_formula *source, bool as_expression, ga_script **script,
                          bool *is_long, ga_error *error);

/* liveness.c */
/* False without memory. With `reads_outputs`, the end of the routine counts as reading them. */
bool ga_find_liveness(const ga_script *script, ga_routine *routine, bool reads_outputs);
/* After instruction `at` or, for -1, at the start. */
static inline bool ga_is_live(const ga_routine *routine, int32_t at, int32_t slot)
{
    const int64_t words = ga_ceil_div(routine->slot_count, 64);
    return !routine->live ||
           routine->live[(at < 0 ? routine->count : at) * words + slot / 64] >> slot % 64 & 1;
}

static inline bool ga_is_callable(const ga_callee *callee)
{
    return callee->rule || callee->native || callee->routine || callee->is_constant;
}

#endif
