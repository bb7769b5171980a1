/* arrayfun. An element-wise function runs once, for all cells; any other runs for each in turn. */
#include "expr/lexer.h"
#include "script/natives.h"

enum { DEEPEST_CALLS = 8 };

static bool is_per_cell(const ga_machine *m, const ga_item *function, int count, int depth);

/* Whether a call such as zeros(1, 'like', x), rand('single') or randi(6) makes one number. Each of
 * its arguments is then a single instruction, and one that ends it. */
static bool makes_one_cell(const ga_callee *callee, const ga_bytecode *call)
{
    const bool has_limit = callee->native && callee->native->call == ga_native_randi;
    if (call->op != GA_DO_CALL || !(has_limit || callee->is_constant ||
                                    (callee->native && callee->native->call == ga_native_truth) ||
                                    (callee->rule && callee->rule->build == ga_call_generator)))
        return false;
    const ga_bytecode *first = call - 2 * (ptrdiff_t)call->b;
    bool is_one = first[-1].op == GA_DO_OPEN;
    for (const ga_bytecode *code = first; is_one && code < call; code += 2)
        is_one =
            code[1].op == GA_DO_NEXT &&
            (code->op == GA_DO_TEXT || (code > first && code[-2].op == GA_DO_TEXT) ||
             (code->op == GA_DO_NUMBER && (code->number == 1 || (has_limit && code == first))));
    return is_one;
}

static bool is_value_per_cell(const ga_machine *m, const ga_routine *routine,
                              const ga_object *closure, const ga_bytecode *code, int depth)
{
    const ga_slot *slot = &routine->slots[code->a];
    const ga_item *captured = closure ? &closure->items[code->a] : NULL;
    const int count = code->op == GA_DO_CALL ? code->b : 0;
    if (slot->is_assigned || !slot->name[0])
        return code->op == GA_DO_NAME;
    if (captured && captured->kind == GA_ITEM_MATRIX) /* a scalar, or a table to look up */
        return !captured->mask && (count > 0 || ga_is_scalar(ga_node_in(m, captured->node)->shape));
    if (captured && captured->kind != GA_ITEM_NOTHING)
        return captured->kind == GA_ITEM_FUNCTION && is_per_cell(m, captured, count, depth + 1);
    return makes_one_cell(&slot->callee, code) ||
           is_per_cell(m, &(ga_item){.callee = &slot->callee}, count, depth + 1);
}

static bool is_loop_range(const ga_bytecode *range)
{
    return range[1].op == GA_DO_STORE && range[2].op == GA_DO_ENTER && range[1].b;
}

static bool is_per_cell(const ga_machine *m, const ga_item *function, int count, int depth)
{
    const ga_routine *routine = function->callee->routine;
    if (!routine)
        return ga_is_per_cell(function->callee, count);
    for (const ga_bytecode *code = routine->code; code < routine->code + routine->count; code++) {
        const ga_opcode op = code->op;
        if (depth == DEEPEST_CALLS || op == GA_DO_MARK || op == GA_DO_JOIN || op == GA_DO_PART ||
            op == GA_DO_CLOSURE || op == GA_DO_SHOW ||
            (op == GA_DO_UNARY && (code->a == '\'' || code->a == GA_TOKEN_DOT_QUOTE)) ||
            (op == GA_DO_RANGE && !is_loop_range(code)) ||
            ((op == GA_DO_NAME || op == GA_DO_CALL) &&
             !is_value_per_cell(m, routine, function->object, code, depth)))
            return false;
    }
    return true;
}

/* As on a GPU in MATLAB, the arguments expand. */
static ga_shape common_shape(ga_machine *m, ga_invocation *in)
{
    ga_builder *b = &m->builder;
    ga_shape all = {1, 1, GA_FLOAT64};
    for (int i = 1; i < in->count; i++) {
        if (in->args[i].kind == GA_ITEM_TEXT)
            ga_refuse(b, "arrayfun takes no options here, since cell arrays are not supported.");
        const ga_shape own = ga_shape_of(b, ga_cells_of(m, &in->args[i]));
        if ((own.rows != all.rows && own.rows != 1 && all.rows != 1) ||
            (own.cols != all.cols && own.cols != 1 && all.cols != 1))
            ga_refuse(b, "The arguments of arrayfun are %s and %s, which do not match.",
                      ga_size_of(all).text, ga_size_of(own).text);
        all = (ga_shape){all.rows == 1 ? own.rows : all.rows, all.cols == 1 ? own.cols : all.cols,
                         GA_FLOAT64};
    }
    return all;
}

static void call_for_all(ga_machine *m, ga_invocation *in, ga_shape shape, int wanted)
{
    ga_builder *b = &m->builder;
    const ga_shape outer = m->cells;
    m->cells = shape;
    ga_call_item(m, in->args, in->count - 1, wanted, NULL);
    m->cells = outer;
    for (int i = 0; i < wanted && ga_is_running(m); i++) {
        ga_item *result = &m->top[-1 - i];
        const ga_shape own = ga_shape_of(b, ga_cells_of(m, result));
        if (own.rows != shape.rows || own.cols != shape.cols)
            result->node = ga_add_expanded(b, result->node, shape.rows, shape.cols);
        in->results[i] = *result;
    }
}

static ga_item cell_of(ga_machine *m, ga_item *matrix, int64_t row, int64_t col)
{
    const ga_shape shape = ga_shape_of(&m->builder, matrix->node);
    ga_item at[] = {ga_matrix_item(ga_number(m, shape.rows == 1 ? 1 : (double)row + 1)),
                    ga_matrix_item(ga_number(m, shape.cols == 1 ? 1 : (double)col + 1))};
    return ga_index_item(m, matrix, (ga_indices){"", at, 2, NULL});
}

static void call_for_each(ga_machine *m, ga_invocation *in, ga_shape shape, int wanted)
{
    ga_builder *b = &m->builder;
    ga_item *results = m->top;
    if (!b->is_script)
        ga_refuse_without_script(b);
    if (m->stack_end - m->top < in->count + GA_SPARE_ITEMS / 2)
        ga_refuse(b, "arrayfun has too many arguments.");
    for (int i = 0; i < wanted; i++)
        *m->top++ = (ga_item){.kind = GA_ITEM_BRACKETS};
    for (int64_t cell = 0; cell < ga_shape_cells(shape) && ga_is_running(m); cell++) {
        ga_item *callee = m->top;
        for (int i = 0; i < in->count; i++) {
            const ga_item own =
                i ? cell_of(m, &in->args[i], cell % shape.rows, cell / shape.rows) : in->args[0];
            *m->top++ = own;
        }
        ga_call_item(m, callee, in->count - 1, in->wanted, NULL);
        for (int i = 0; i < wanted && ga_is_running(m) && m->top[-1].kind != GA_ITEM_NOTHING;
             i++, m->top--) {
            if (!ga_is_scalar(ga_shape_of(b, ga_cells_of(m, m->top - 1))))
                ga_refuse(b, "The function in arrayfun must give one number for each cell.");
            ga_item at = ga_matrix_item(ga_number(m, (double)cell + 1));
            ga_assign_part(m, &results[i], (ga_indices){"", &at, 1, NULL}, m->top - 1);
        }
        m->top = callee;
        ga_end_pass(m);
        m->has_stopped |= (m->is_preview || m->setup.is_rehearsal) && cell > GA_REHEARSED_PASSES;
    }
    for (int i = 0; i < wanted && ga_is_running(m) &&
                    (results[i].kind == GA_ITEM_MATRIX || ga_is_empty(shape));
         i++) {
        const ga_id cells = ga_reshape(b, ga_cells_of(m, &results[i]), shape.rows, shape.cols);
        in->results[i] = results[i];
        in->results[i].node = cells;
    }
}

void ga_native_arrayfun(ga_machine *m, ga_invocation *in)
{
    const int wanted = (int)ga_max(in->wanted, 1);
    if (in->args[0].kind != GA_ITEM_FUNCTION)
        ga_refuse(&m->builder, "arrayfun takes a function first, such as @(x) x + 1 or @sin.");
    const ga_shape shape = common_shape(m, in);
    if (!ga_is_running(m))
        return;
    const bool is_at_once = !ga_is_empty(shape) && is_per_cell(m, in->args, in->count - 1, 0);
    (is_at_once ? call_for_all : call_for_each)(m, in, shape, wanted);
}
