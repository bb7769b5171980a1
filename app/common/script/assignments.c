/* Statements without a keyword: assignments, commands such as `clear all`, and bare expressions. */
#include "script/compiler.h"
#include "script/item.h"

#include <string.h>

static bool is_assignment(const ga_compiler *c)
{
    if (c->token.kind != GA_TOKEN_NAME && c->token.kind != '[')
        return false;
    ga_token token = ga_skip(c, c->token, false);
    for (int previous = 0; token.kind == '(' || token.kind == '{' || token.kind == '.' ||
                           (token.kind == GA_TOKEN_NAME && previous == '.');
         token = ga_skip(c, token, false))
        previous = token.kind;
    return token.kind == '=';
}

static int32_t assigned_slot(ga_compiler *c, ga_text_range span)
{
    const int32_t slot = ga_slot_for(c, span);
    ga_error cause;
    if (ga_name_check(ga_slot_at(c, slot)->name, &cause) != GA_OK)
        ga_reject(c, span, "%s", cause.message);
    ga_slot_at(c, slot)->is_assigned = true;
    ga_slot_at(c, slot)->is_figure = false;
    if (c->routine == c->script->routines[0])
        c->script->last_assigned = slot;
    return slot;
}

/* Assigns the item on top of the stack. */
static void compile_target(ga_compiler *c, bool is_shown)
{
    const ga_token name = c->token;
    if (ga_accept(c, '~')) {
        ga_emit(c, GA_DO_DROP, 0, 0, name.span);
        return;
    }
    if (!ga_accept(c, GA_TOKEN_NAME)) {
        ga_unexpected(c, "a variable's name");
        return;
    }
    const int32_t slot = assigned_slot(c, name.span);
    if (c->token.kind == '(')
        ga_emit(c, GA_DO_PART, slot, ga_compile_arguments(c, slot, name.span, true), name.span);
    else
        ga_emit(c, GA_DO_STORE, slot, 0, name.span);
    if (c->token.kind == '.')
        ga_reject(c, c->token.span,
                  "Structs are not supported. Give each field a variable of its own.");
    if (is_shown)
        ga_emit(c, GA_DO_SHOW, slot, 0, name.span);
}

static void compile_targets(ga_compiler *c, bool is_shown)
{
    const ga_text_range span = c->token.span;
    const int32_t call = c->routine->count - 1;
    const ga_opening opening = ga_open(c);
    int count = 0;
    for (; c->token.kind != ']' && c->token.kind != GA_TOKEN_END; count++) {
        compile_target(c, is_shown);
        ga_accept(c, ',');
    }
    ga_close(c, opening);
    ga_bytecode *source = ga_code_at(c, call);
    if (count == 0 || count > GA_MAX_RESULTS)
        ga_reject(c, span, "From 1 to %d results can be assigned at once.", GA_MAX_RESULTS);
    else if (count > 1 && source->op != GA_DO_CALL && source->op != GA_DO_NAME)
        ga_reject(c, span, "Only a function can give several results.");
    source->wanted = (uint8_t)count;
}

/* Whether an input stands in for this assignment: nothing has used its name so far. */
static bool is_replaced(ga_compiler *c, ga_token name)
{
    if (!c->faults.source->sets_parameters || c->routine != c->script->routines[0] ||
        c->blocks > 0 || name.kind != GA_TOKEN_NAME || ga_skip(c, name, false).kind != '=')
        return false;
    ga_slot *slot = ga_slot_at(c, ga_slot_for(c, name.span));
    if (slot->symbol < 0 || slot->is_assigned || slot->first_use.length > 0)
        return false;
    slot->is_assigned = true;
    slot->replaced_line = c->line;
    return true;
}

/* The value is computed first, so the text is read out of order. */
static void compile_assignment(ga_compiler *c)
{
    const ga_token first = c->token;
    const int32_t code_before = c->routine->count;
    ga_token sign = first;
    while (sign.kind != '=')
        sign = ga_skip(c, sign, false);
    c->is_long |= first.kind == '['; /* no expression has several results */
    ga_seek(c, sign.span.start + 1);
    ga_compile_expression(c);
    const int32_t end = c->previous_end;
    const bool is_shown = c->token.kind != ';';
    if (is_replaced(c, first)) {
        c->routine->count = code_before;
        return;
    }
    ga_seek(c, first.span.start);
    (first.kind == '[' ? compile_targets : compile_target)(c, is_shown);
    if (c->token.kind != '=')
        ga_unexpected(c, "=");
    ga_seek(c, end);
}

/* `clear a b` is clear('a', 'b'). */
static bool compile_command(ga_compiler *c)
{
    const ga_token name = c->token;
    const ga_token next = ga_peek(c);
    const bool has_words = next.kind == GA_TOKEN_NAME || (next.kind == '-' && !next.space_after) ||
                           next.kind == GA_TOKEN_NUMBER || next.kind == '\'';
    if (name.kind != GA_TOKEN_NAME || !next.space_before || !has_words || ga_is_variable(c, name))
        return false;
    const int32_t slot = ga_read_slot(c, name.span, true);
    const int32_t open = ga_emit(c, GA_DO_OPEN, slot, 0, name.span);
    int32_t count = 0;
    for (ga_advance(c); !ga_ends_statement(c->token); count++) {
        const char *word = c->text + c->token.span.start;
        const ga_text_range span = {c->token.span.start, (int32_t)strcspn(word, " \t\r\n,;%")};
        const bool is_quoted = c->token.kind == '\'';
        ga_emit(c, GA_DO_TEXT, is_quoted ? ga_read_text(c) : ga_add_text(c, word, span.length), 0,
                span);
        ga_emit(c, GA_DO_NEXT, 0, 0, span);
        if (!is_quoted)
            ga_seek(c, span.start + span.length);
    }
    ga_code_at(c, open)->b = count;
    ga_code_at(c, ga_emit(c, GA_DO_CALL, slot, count, name.span))->wanted = 0;
    ga_emit(c, GA_DO_DROP, 0, 0, name.span);
    return true;
}

static void compile_bare_expression(ga_compiler *c)
{
    const ga_token first = c->token;
    const bool is_variable = ga_is_variable(c, first) && ga_ends_statement(ga_peek(c));
    ga_compile_expression(c);
    ga_bytecode *last = ga_code_at(c, c->routine->count - 1);
    const bool is_shown = c->token.kind != ';';
    const int32_t slot = is_variable ? last->a : -1;
    if (last->op == GA_DO_CALL || last->op == GA_DO_NAME)
        last->wanted = 0;
    if (is_variable) {
        ga_emit(c, GA_DO_DROP, 0, 0, first.span);
        if (is_shown)
            ga_emit(c, GA_DO_SHOW, slot, 0, first.span);
        return;
    }
    const int32_t answer = ga_slot_named(c, "ans");
    ga_slot_at(c, answer)->is_assigned = true;
    ga_emit(c, GA_DO_ANSWER, answer, is_shown, first.span);
}

void ga_compile_plain_statement(ga_compiler *c)
{
    if (ga_skip_plotting(c))
        return;
    const ga_token sign = ga_peek(c);
    if (c->token.kind == GA_TOKEN_NAME && sign.span.length == 1 &&
        strchr("+-*/", c->text[sign.span.start]) && c->text[sign.span.start + 1] == '=')
        ga_reject(c, sign.span, "%c= is not supported. MATLAB's notation has x = x %c 1.",
                  sign.kind, sign.kind);
    else if (is_assignment(c))
        compile_assignment(c);
    else if (!compile_command(c))
        compile_bare_expression(c);
}

void ga_compile_only_expression(ga_compiler *c)
{
    const ga_token first = c->token;
    const bool is_named = first.kind == GA_TOKEN_NAME && ga_peek(c).kind == '=';
    if (is_named) {
        ga_advance(c);
        ga_advance(c);
    }
    ga_compile_expression(c);
    const int32_t slot = is_named ? assigned_slot(c, first.span) : ga_slot_named(c, "ans");
    ga_emit(c, GA_DO_STORE, slot, 0, first.span);
    c->script->last_assigned = slot;
    ga_accept(c, ';');
    if (c->token.kind != GA_TOKEN_END)
        ga_unexpected(c, "an operator");
}
