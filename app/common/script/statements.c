/* Blocks, loops and functions. */
#include "script/compiler.h"

#include <string.h>

#define ENDING " end else elseif case otherwise function "

/* Jumps whose target is still to come form a chain through their field `a`, which ends in -1. */
typedef struct ga_loop {
    int32_t counter, breaks, continues;
} ga_loop;

static void land(ga_compiler *c, int32_t chain)
{
    while (chain >= 0 && c->faults.status == GA_OK) {
        ga_bytecode *jump = ga_code_at(c, chain);
        chain = jump->a;
        jump->a = c->routine->count;
    }
}

static int32_t hidden_slot(ga_compiler *c)
{
    return ga_slot_for(c, (ga_text_range){0, 0});
}

static void start_line(ga_compiler *c)
{
    for (; c->line_counted_to < c->token.span.start; c->line_counted_to++)
        c->line += c->text[c->line_counted_to] == '\n';
    ga_emit(c, GA_DO_LINE, c->line, c->loop ? c->loop->counter : -1, c->token.span);
}

static bool accept_word(ga_compiler *c, const char *word)
{
    return ga_is_word(c, c->token, word) && ga_accept(c, GA_TOKEN_NAME);
}

static void skip_separators(ga_compiler *c)
{
    while (c->token.kind != GA_TOKEN_END && ga_ends_statement(c->token))
        ga_advance(c);
}

static void compile_statement(ga_compiler *c);

static void compile_statements(ga_compiler *c)
{
    for (skip_separators(c); c->token.kind != GA_TOKEN_END && !ga_is_among(c, c->token, ENDING);
         skip_separators(c)) {
        c->is_long |= c->routine->count > 0;
        compile_statement(c);
    }
}

static void compile_block(ga_compiler *c)
{
    ga_descend(c);
    c->blocks++;
    compile_statements(c);
    c->blocks--;
    c->depth--;
}

static void expect_end(ga_compiler *c, ga_token keyword)
{
    if (accept_word(c, "end"))
        return;
    if (c->token.kind == GA_TOKEN_END || ga_is_word(c, c->token, "function"))
        ga_reject(c, keyword.span, "This %.*s has no end.", keyword.span.length,
                  c->text + keyword.span.start);
    else
        ga_unexpected(c, "end");
}

static int32_t compile_condition(ga_compiler *c)
{
    const int32_t start = c->token.span.start;
    ga_compile_condition(c);
    if (c->token.kind == '=')
        ga_unexpected(c, "an operator");
    return ga_emit(c, GA_DO_UNLESS, -1, 0, (ga_text_range){start, c->previous_end - start});
}

/* Whether the item on top of the stack is the one in `slot`; or that of any in { }. */
static int32_t compile_case(ga_compiler *c, int32_t slot)
{
    const ga_text_range place = c->token.span;
    const bool is_list = c->token.kind == '{';
    const ga_opening opening = is_list ? ga_open(c) : (ga_opening){0};
    for (int count = 0; count == 0 || (is_list && c->token.kind != '}' && c->token.kind); count++) {
        ga_emit(c, GA_DO_NAME, slot, 0, place);
        ga_compile_expression(c);
        ga_emit(c, GA_DO_MATCH, 0, 0, place);
        if (count > 0)
            ga_emit(c, GA_DO_BINARY, '|', 0, place);
        if (is_list)
            ga_accept(c, ',');
    }
    if (is_list)
        ga_close(c, opening);
    return ga_emit(c, GA_DO_UNLESS, -1, 0, place);
}

/* Those of an if or, with the slot of its value, of a switch. */
static void compile_branches(ga_compiler *c, ga_token keyword, int32_t slot)
{
    const char *further = slot < 0 ? "elseif" : "case";
    int32_t exits = -1;
    for (bool is_first = slot < 0; is_first || ga_is_word(c, c->token, further); is_first = false) {
        if (!is_first) {
            start_line(c);
            ga_advance(c);
        }
        const int32_t unless = slot < 0 ? compile_condition(c) : compile_case(c, slot);
        compile_block(c);
        exits = ga_emit(c, GA_DO_JUMP, exits, 0, keyword.span);
        land(c, unless);
    }
    if (accept_word(c, slot < 0 ? "else" : "otherwise"))
        compile_block(c);
    land(c, exits);
    expect_end(c, keyword);
}

static void compile_switch(ga_compiler *c, ga_token keyword)
{
    const int32_t slot = hidden_slot(c);
    ga_compile_expression(c);
    ga_emit(c, GA_DO_STORE, slot, true, keyword.span);
    skip_separators(c);
    compile_branches(c, keyword, slot);
}

/* Returns the loop's variable. Its values go into the slot after the counter's. */
static int32_t compile_values(ga_compiler *c)
{
    const int32_t values = hidden_slot(c);
    const bool is_enclosed = c->token.kind == '(';
    const ga_opening opening = is_enclosed ? ga_open(c) : (ga_opening){0};
    const ga_token name = c->token;
    if (!ga_accept(c, GA_TOKEN_NAME) || !ga_accept(c, '='))
        ga_unexpected(c, "the loop's variable and =");
    ga_compile_expression(c);
    ga_emit(c, GA_DO_STORE, values, true, name.span);
    if (is_enclosed)
        ga_close(c, opening);
    const int32_t variable = ga_slot_for(c, name.span);
    ga_slot_at(c, variable)->is_assigned = true;
    return variable;
}

static void compile_loop(ga_compiler *c, ga_token keyword)
{
    ga_loop *const outer = c->loop;
    ga_loop loop = {hidden_slot(c), -1, -1};
    const bool is_while = ga_is_word(c, keyword, "while");
    const int32_t variable = is_while ? -1 : compile_values(c);
    const int32_t top = ga_emit(c, GA_DO_ENTER, 0, loop.counter, keyword.span) + 1;
    c->loop = &loop;
    if (is_while) {
        start_line(c);
        loop.breaks = compile_condition(c);
    } else {
        loop.breaks = ga_emit(c, GA_DO_PASS, -1, loop.counter, keyword.span);
        ga_emit(c, GA_DO_STORE, variable, true, keyword.span);
    }
    compile_block(c);
    land(c, loop.continues);
    ga_emit(c, GA_DO_LOOP, top, loop.counter, keyword.span);
    land(c, loop.breaks);
    c->loop = outer;
    expect_end(c, keyword);
}

static void compile_leaving(ga_compiler *c, ga_token keyword)
{
    if (ga_is_word(c, keyword, "return")) {
        ga_emit(c, GA_DO_RETURN, 0, 0, keyword.span);
    } else if (c->loop) {
        int32_t *chain = ga_is_word(c, keyword, "break") ? &c->loop->breaks : &c->loop->continues;
        *chain = ga_emit(c, GA_DO_JUMP, *chain, 0, keyword.span);
    } else {
        ga_reject(c, keyword.span, "This is not inside a loop.");
    }
}

static bool is_call_of(const ga_compiler *c, const char *names)
{
    return ga_is_among(c, c->token, names) && !ga_is_variable(c, c->token) &&
           ga_peek(c).kind != '=';
}

static void skip_statement(ga_compiler *c)
{
    ga_token token = c->token;
    while (!ga_ends_statement(token))
        token = ga_skip(c, token, token.space_before);
    ga_seek(c, token.span.start);
}

static void compile_statement(ga_compiler *c)
{
    const ga_token first = c->token;
    if (!ga_is_word(c, first, "while")) /* which starts its line in each pass */
        start_line(c);
    if (ga_is_among(c, first, " try global persistent classdef spmd import ")) {
        c->is_long = true;
        ga_reject(c, first.span, "'%.*s' is not supported.", first.span.length,
                  c->text + first.span.start);
    } else if (ga_is_among(c, first, " if switch for parfor while break continue return ")) {
        c->is_long = true;
        ga_advance(c);
        if (ga_is_word(c, first, "if"))
            compile_branches(c, first, -1);
        else if (ga_is_word(c, first, "switch"))
            compile_switch(c, first);
        else
            (ga_is_among(c, first, " for parfor while ") ? compile_loop : compile_leaving)(c,
                                                                                           first);
    } else if (is_call_of(c, " endif endfor endwhile endswitch endfunction ")) {
        ga_reject(c, first.span, "This is not supported. MATLAB's notation has end.");
    } else if (is_call_of(c, " arguments ")) {
        ga_reject(c, first.span, "A block that checks arguments is not supported. Leave it out.");
    } else if (is_call_of(c, " exit quit ") && c->routine == c->script->routines[0]) {
        ga_emit(c, GA_DO_RETURN, 0, 0, first.span); /* as a batch job ends */
        skip_statement(c);
    } else if (is_call_of(c, " addpath rmpath ")) { /* what it would bring is refused by name */
        skip_statement(c);
    } else {
        ga_compile_plain_statement(c);
    }
    if (!ga_ends_statement(c->token) && !ga_is_among(c, c->token, ENDING))
        ga_unexpected(c, "an operator");
}

/* Steps over `[a, b] =` or `a =`, and leaves the names in `results`. */
static int read_results(ga_compiler *c, ga_text_range results[GA_MAX_RESULTS])
{
    int count = 0;
    if (ga_skip(c, c->token, false).kind != '=')
        return 0;
    const bool is_list = ga_accept(c, '[');
    for (; c->token.kind == GA_TOKEN_NAME && count < GA_MAX_RESULTS; ga_accept(c, ',')) {
        results[count++] = c->token.span;
        if (ga_is_word(c, c->token, "varargout"))
            ga_reject(c, c->token.span, "varargout is not supported. Name each result.");
        ga_advance(c);
    }
    if ((is_list && !ga_accept(c, ']')) || !ga_accept(c, '='))
        ga_unexpected(c, "the end of the function's results");
    return count;
}

ga_routine *ga_compile_function(ga_compiler *c, bool is_main)
{
    ga_routine *const outer = c->routine;
    ga_routine *routine = is_main ? outer : ga_add_routine(c);
    ga_text_range results[GA_MAX_RESULTS] = {0};
    if (!routine)
        return NULL;
    c->routine = routine;
    c->is_long = true;
    ga_advance(c);
    routine->result_count = read_results(c, results);
    GA_PRINT(routine->name, "%.*s", c->token.span.length, c->text + c->token.span.start);
    if (!ga_accept(c, GA_TOKEN_NAME))
        ga_unexpected(c, "the function's name");
    if (c->token.kind == '(')
        ga_compile_parameters(c);
    for (int i = 0; i < routine->result_count; i++)
        routine->results[i] = ga_slot_for(c, results[i]);
    compile_statements(c);
    ga_emit(c, GA_DO_RETURN, 0, 0, c->token.span);
    if (c->token.kind != GA_TOKEN_END && !ga_is_word(c, c->token, "function") &&
        !accept_word(c, "end"))
        ga_unexpected(c, "end");
    c->routine = outer;
    return routine;
}

/* A text that starts with a function runs that, as MATLAB runs such a file. */
static void compile_script(ga_compiler *c)
{
    skip_separators(c);
    const bool is_function = ga_is_word(c, c->token, "function");
    ga_text_range last_function = {0, 0};
    for (bool is_first = true; c->token.kind != GA_TOKEN_END; is_first = false) {
        if (ga_is_word(c, c->token, "function")) {
            last_function = c->token.span;
            ga_compile_function(c, is_first);
        } else if (last_function.length > 0 && (is_function || ga_is_word(c, c->token, "end"))) {
            ga_reject(c, last_function,
                      "Statements follow this function. A function inside another is not "
                      "supported, and a script's functions go after its first statement.");
        } else if (ga_is_among(c, c->token, ENDING)) {
            ga_reject(c, c->token.span, "This %.*s belongs to no block.", c->token.span.length,
                      c->text + c->token.span.start);
        } else {
            compile_statements(c);
        }
        skip_separators(c);
    }
}

static void add_output(ga_compiler *c, int32_t slot)
{
    ga_script *script = c->script;
    if (!ga_slot_at(c, slot)->is_output && script->output_count < GA_MAX_SCRIPT_OUTPUTS)
        script->outputs[script->output_count++] = slot;
    ga_slot_at(c, slot)->is_output = true;
}

static ga_status choose_outputs(ga_compiler *c)
{
    const char *list = c->faults.source->outputs;
    if (!list && c->routine->result_count > 0)
        add_output(c, c->routine->results[0]);
    for (int count = 0; list && *(list += strspn(list, ", ")); list += strcspn(list, ", ")) {
        char name[GA_NAME_SIZE + 1];
        GA_PRINT(name, "%.*s", (int)strcspn(list, ", "), list);
        const int32_t slot = ga_slot_named(c, name);
        const ga_slot *named = ga_slot_at(c, slot);
        if (!named->is_assigned && named->symbol < 0 && slot != c->script->last_assigned)
            return ga_fail(c->faults.error, GA_BAD_INPUT,
                           "'%s' cannot be an output, since no line assigns it.", name);
        if (++count > GA_MAX_SCRIPT_OUTPUTS)
            return ga_fail(c->faults.error, GA_BAD_INPUT, "A script has at most %d outputs.",
                           GA_MAX_SCRIPT_OUTPUTS);
        add_output(c, slot);
    }
    return c->faults.status;
}

ga_status ga_compile_text(const ga_formula *source, bool as_expression, ga_script **script,
                          bool *is_long, ga_error *error)
{
    GA_TRY(ga_allocate(*script, 1, error));
    **script = (ga_script){.source = source, .is_expression = as_expression, .last_assigned = -1};
    ga_compiler c = {.faults = {.source = source, .error = error, .counts_lines = !as_expression},
                     .script = *script,
                     .text = source->text,
                     .length = (int32_t)strnlen(source->text, GA_MAX_EXPRESSION_BYTES + 1),
                     .skips_lines = as_expression,
                     .line = 1};
    if (!(c.routine = ga_add_routine(&c)))
        return c.faults.status;
    if (c.length > GA_MAX_EXPRESSION_BYTES)
        ga_reject(&c, (ga_text_range){GA_MAX_EXPRESSION_BYTES, 0},
                  "The %s is longer than 64 KiB. Load large matrices from files.",
                  as_expression ? "expression" : "script");
    ga_advance(&c);
    (as_expression ? ga_compile_only_expression : compile_script)(&c);
    ga_emit(&c, GA_DO_RETURN, 0, 0, (ga_text_range){0, 0});
    (*script)->line_count = as_expression ? 0 : c.line;
    *is_long = c.is_long;
    GA_TRY(c.faults.status);
    GA_TRY(choose_outputs(&c));
    ga_link_names(&c);
    ga_check_names(&c);
    return c.faults.status;
}
