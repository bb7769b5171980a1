/* Recursive descent over MATLAB's operators. From loosest to tightest: ||, &&, |, &, comparisons,
 * range, + -, * / \, signs and ~, then ^ and ' together. */
#include "script/compiler.h"
#include "script/item.h"

#include <string.h>

static ga_text_range from(const ga_compiler *c, int32_t start)
{
    return (ga_text_range){start, c->previous_end - start};
}

static bool arguments_follow(const ga_compiler *c)
{
    return c->token.kind == '(' && !(c->in_brackets && c->token.space_before);
}

int32_t ga_compile_arguments(ga_compiler *c, int32_t slot, ga_text_range span, bool is_target)
{
    const int32_t open = ga_emit(c, GA_DO_OPEN, slot, 0, span);
    const ga_opening opening = ga_open(c);
    int32_t count = 0;
    for (bool more = c->token.kind != ')'; more; more = ga_accept(c, ',')) {
        const int32_t start = c->token.span.start;
        if (ga_accept(c, ':'))
            ga_emit(c, GA_DO_MARK, GA_ITEM_COLON, 0, from(c, start));
        else
            ga_compile_expression(c);
        ga_emit(c, GA_DO_NEXT, 0, 0, from(c, start));
        count++;
    }
    ga_close(c, opening);
    ga_code_at(c, open)->b = count;
    ga_code_at(c, open)->wanted = !is_target;
    return count;
}

/* In gpuArray.zeros and parallel.gpu.rng, only the last name matters. */
static ga_text_range read_name(ga_compiler *c)
{
    ga_token name = c->token;
    ga_advance(c);
    while (c->token.kind == '.' && ga_peek(c).kind == GA_TOKEN_NAME && !ga_is_variable(c, name) &&
           ga_is_among(c, name, " gpuArray GPUArray parallel gpu ")) {
        ga_advance(c);
        name = c->token;
        ga_advance(c);
    }
    return name.span;
}

static const char *read_quoted(ga_compiler *c)
{
    if (c->token.kind != '\'' && c->token.kind != '"')
        ga_unexpected(c, "a name in quotes");
    const int32_t number = c->faults.status == GA_OK ? ga_read_text(c) : 0;
    return c->faults.status == GA_OK ? c->script->texts[number] : "";
}

/* The name must be known before the run, since a variable that nothing reads is not kept. */
static void compile_exist(ga_compiler *c)
{
    const ga_text_range span = c->token.span;
    ga_advance(c);
    const ga_opening opening = ga_open(c);
    const ga_text_range name = {c->token.span.start + 1, 0};
    const char *text = read_quoted(c);
    const char *kind = ga_accept(c, ',') ? read_quoted(c) : "var";
    const size_t length = ga_name_length(text);
    ga_close(c, opening);
    if (strcmp(kind, "var") == 0 && length > 0 && !text[length]) {
        const int32_t slot = ga_read_slot(c, (ga_text_range){name.start, (int32_t)length}, false);
        ga_slot_at(c, slot)->is_optional = true;
        ga_emit(c, GA_DO_EXISTS, slot, 0, span);
    } else { /* no file is within reach, and MATLAB's code for a function of its own is 5 */
        ga_code_at(c, ga_emit(c, GA_DO_NUMBER, 0, 0, span))->number = ga_is_known_name(text) * 5;
    }
}

static void compile_name(ga_compiler *c)
{
    if (ga_is_word(c, c->token, "exist") && ga_peek(c).kind == '(' &&
        !ga_is_variable(c, c->token)) {
        compile_exist(c);
        return;
    }
    if (ga_is_word(c, c->token, "end")) {
        ga_emit(c, GA_DO_END, 0, 0, c->token.span);
        ga_advance(c);
        return;
    }
    const ga_text_range span = read_name(c);
    const int32_t slot = ga_read_slot(c, span, arguments_follow(c));
    if (!arguments_follow(c)) {
        ga_emit(c, GA_DO_NAME, slot, 0, span);
        return;
    }
    const int32_t count = ga_compile_arguments(c, slot, span, false);
    ga_emit(c, GA_DO_CALL, slot, count, span);
}

static bool ends_row(const ga_compiler *c)
{
    const int kind = c->token.kind;
    return kind == ';' || kind == '\n' || kind == ']' || kind == '=' || kind == GA_TOKEN_END;
}

static void compile_brackets(ga_compiler *c)
{
    const ga_opening opening = ga_open(c);
    int32_t count = 0;
    do {
        const int32_t before = count;
        for (bool more = true; more && !ends_row(c); count++) {
            ga_compile_expression(c);
            more = ga_accept(c, ',') || c->token.space_before;
        }
        if (count > before) {
            ga_emit(c, GA_DO_MARK, GA_ITEM_ROW_END, 0, c->token.span);
            count++;
        }
    } while (ga_accept(c, ';') || ga_accept(c, '\n'));
    ga_close(c, opening);
    ga_emit(c, count ? GA_DO_JOIN : GA_DO_MARK, count ? count : GA_ITEM_BRACKETS, 0,
            from(c, opening.span.start));
}

void ga_compile_parameters(ga_compiler *c)
{
    const ga_opening opening = ga_open(c);
    for (bool more = c->token.kind != ')'; more; more = ga_accept(c, ',')) {
        const ga_token name = c->token;
        if (ga_is_word(c, name, "varargin"))
            ga_reject(c, name.span, "varargin is not supported. Name each argument.");
        else if (name.kind != GA_TOKEN_NAME && name.kind != '~')
            ga_unexpected(c, "a name");
        struct ga_scope *const scope = c->scope;
        c->scope = NULL; /* a parameter hides a variable outside */
        const int32_t slot = ga_slot_for(c, name.kind == '~' ? (ga_text_range){0, 0} : name.span);
        c->scope = scope;
        ga_slot_at(c, slot)->is_assigned = true;
        if (slot != c->routine->parameter_count++)
            ga_reject(c, name.span, "Two arguments have this name.");
        ga_advance(c);
    }
    ga_close(c, opening);
}

static void compile_anonymous(ga_compiler *c, ga_text_range span)
{
    ga_scope around = {c->routine, c->scope};
    ga_routine *routine = ga_add_routine(c);
    const int32_t number = (int32_t)c->script->routine_count - 1;
    if (!routine)
        return;
    routine->is_anonymous = true;
    c->routine = routine;
    c->scope = &around;
    ga_compile_parameters(c);
    ga_descend(c);
    ga_compile_expression(c);
    c->depth--;
    ga_bytecode *last = ga_code_at(c, routine->count - 1);
    if (last->op == GA_DO_CALL || last->op == GA_DO_NAME)
        last->wanted = GA_AS_CALLER;
    ga_emit(c, GA_DO_RETURN, 0, 0, span);
    c->routine = around.routine;
    c->scope = around.outer;
    ga_emit(c, GA_DO_CLOSURE, number, 0, span);
}

static void compile_handle(ga_compiler *c)
{
    const ga_text_range at = c->token.span;
    ga_advance(c);
    if (c->token.kind == '(') {
        compile_anonymous(c, at);
    } else if (c->token.kind == GA_TOKEN_NAME) {
        const ga_text_range span = read_name(c);
        const int32_t slot = ga_read_slot(c, span, true);
        ga_emit(c, GA_DO_HANDLE, slot, 0, span);
    } else {
        ga_unexpected(c, "a function's name or its arguments");
    }
}

/* As in MATLAB, the number in int64(9007199254740993) keeps the digits that float64 lacks. */
static void compile_number(ga_compiler *c, ga_token token)
{
    const char *digits = c->text + token.span.start;
    const char *before = digits;
    while (before > c->text && strchr(" +-", before[-1]))
        before--;
    char *end = NULL;
    const unsigned long long whole = strtoull(digits, &end, 10);
    const bool is_int64 = whole > 1ULL << 53 && whole - (*before == '-') <= INT64_MAX &&
                          end == digits + token.span.length && end[strspn(end, " ")] == ')' &&
                          before - c->text >= 6 && strncmp(before - 6, "int64(", 6) == 0;
    const int32_t rest = is_int64 ? (int32_t)((long double)whole - token.number) : 0;
    ga_code_at(c, ga_emit(c, is_int64 ? GA_DO_INT64 : GA_DO_NUMBER,
                          is_int64 ? rest : token.is_imaginary, 0, token.span))
        ->number = token.number;
}

static void compile_primary(ga_compiler *c)
{
    const ga_token token = c->token;
    if (token.kind == GA_TOKEN_NUMBER) {
        compile_number(c, token);
        ga_advance(c);
    } else if (token.kind == GA_TOKEN_NAME) {
        compile_name(c);
    } else if (token.kind == '[') {
        compile_brackets(c);
    } else if (token.kind == '(') {
        const ga_opening opening = ga_open(c);
        ga_compile_expression(c);
        ga_close(c, opening);
    } else if (token.kind == '\'' || token.kind == '"') {
        const int32_t text = ga_read_text(c);
        ga_emit(c, GA_DO_TEXT, text, token.kind == '"', from(c, token.span.start));
    } else if (token.kind == '@') {
        compile_handle(c);
    } else {
        ga_unexpected(c, "a matrix or a number");
    }
}

static void compile_signed(ga_compiler *c, void (*compile_operand)(ga_compiler *))
{
    const ga_token sign = c->token;
    if (sign.kind != '-' && sign.kind != '+' && sign.kind != '~') {
        compile_operand(c);
        return;
    }
    ga_descend(c);
    ga_advance(c);
    compile_signed(c, compile_operand);
    c->depth--;
    ga_emit(c, GA_DO_UNARY, sign.kind, 0, sign.span);
}

static void compile_field(ga_compiler *c)
{
    const ga_text_range dot = c->token.span;
    ga_advance(c);
    const ga_token name = c->token;
    if (ga_is_among(c, name, " T mT H ")) {
        ga_reject(c, dot, "Structs are not supported. For a transpose, write A'.");
        return;
    }
    if (dot.start >= 2 && strncmp(c->text + dot.start - 2, "np", 2) == 0 &&
        ga_peek(c).kind == '(') {
        ga_reject(c, dot,
                  "The code is MATLAB's, whose functions have no prefix: exp(A), not np.exp(A).");
        return;
    }
    if (!ga_is_among(c, name, " Name Index ComputeCapability TotalMemory AvailableMemory ")) {
        ga_reject(c, dot,
                  "Structs are not supported. Give each field a variable of its own. Of a device, "
                  "there are Name, Index, TotalMemory and AvailableMemory.");
        return;
    }
    ga_emit(c, GA_DO_FIELD, ga_add_text(c, c->text + name.span.start, name.span.length), 0,
            name.span);
    ga_advance(c);
}

static void compile_power(ga_compiler *c)
{
    compile_primary(c);
    for (;;) {
        const ga_token token = c->token;
        const bool is_apart = c->in_brackets && token.space_before;
        if ((token.kind == '\'' && !is_apart) || token.kind == GA_TOKEN_DOT_QUOTE) {
            ga_advance(c);
            ga_emit(c, GA_DO_UNARY, token.kind, 0, token.span);
        } else if (token.kind == '^' || token.kind == GA_TOKEN_DOT_POWER) {
            ga_advance(c);
            compile_signed(c, compile_primary);
            ga_emit(c, GA_DO_BINARY, token.kind, 0, token.span);
        } else if (token.kind == '.' && !token.space_before && ga_peek(c).kind == GA_TOKEN_NAME) {
            compile_field(c);
        } else if (token.kind == '(' && !is_apart) {
            ga_reject(c, token.span, "Only a named matrix can be indexed. Is a * missing?");
        } else {
            return;
        }
    }
}

typedef enum level { OR_ELSE, AND_THEN, OR, AND, COMPARISON, RANGE, SUM, PRODUCT, NO_LEVEL } level;

static level level_of(const ga_compiler *c)
{
    const ga_token token = c->token;
    const int kind = token.kind;
    if (kind == '+' || kind == '-') /* [1 -2] has two elements; [1 - 2] and [1-2] have one. */
        return c->in_brackets && token.space_before && !token.space_after ? NO_LEVEL : SUM;
    if (kind == '*' || kind == '/' || kind == '\\' || kind == GA_TOKEN_DOT_TIMES ||
        kind == GA_TOKEN_DOT_DIVIDE || kind == GA_TOKEN_DOT_LEFT_DIVIDE)
        return PRODUCT;
    if (kind == '<' || kind == '>' || kind == GA_TOKEN_EQUAL || kind == GA_TOKEN_UNEQUAL ||
        kind == GA_TOKEN_AT_MOST || kind == GA_TOKEN_AT_LEAST)
        return COMPARISON;
    return kind == ':'                 ? RANGE
           : kind == '&'               ? AND
           : kind == '|'               ? OR
           : kind == GA_TOKEN_AND_THEN ? AND_THEN
           : kind == GA_TOKEN_OR_ELSE  ? OR_ELSE
                                       : NO_LEVEL;
}

/* An operand, and the operators that follow it as far as they are no looser than `loosest`.
 * Up to `shortest`, a scalar on the left may decide them. */
static void compile_from(ga_compiler *c, level loosest, level shortest)
{
    const int32_t start = c->token.span.start;
    compile_signed(c, compile_power);
    for (level own = level_of(c); own != NO_LEVEL && own >= loosest; own = level_of(c)) {
        const ga_token token = c->token;
        const int32_t decide =
            own <= shortest ? ga_emit(c, GA_DO_DECIDE, 0, token.kind, token.span) : -1;
        ga_advance(c);
        compile_from(c, own + 1, shortest);
        const bool has_step = own == RANGE && ga_accept(c, ':');
        if (has_step)
            compile_from(c, SUM, shortest);
        if (own == RANGE)
            ga_emit(c, GA_DO_RANGE, 2 + has_step, 0, from(c, start));
        else
            ga_emit(c, GA_DO_BINARY, token.kind, 0, token.span);
        if (decide >= 0)
            ga_code_at(c, decide)->a = c->routine->count;
    }
}

void ga_compile_expression(ga_compiler *c)
{
    compile_from(c, OR_ELSE, AND_THEN);
}

void ga_compile_condition(ga_compiler *c)
{
    compile_from(c, OR_ELSE, AND);
}
