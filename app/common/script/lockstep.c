/* Branches and loops in a function that runs for all cells at once, as the threads of a warp do.
 * Cells that jump ahead wait at their target while the others catch up, and an assignment changes
 * only the cells that are at work. Where no mask is set, all are. */
#include "script/machine.h"

#include <float.h>

static ga_item *active_of(const ga_machine *m)
{
    return &m->call->masks[m->call->routine->count];
}

static void add_cells(ga_machine *m, ga_item *mask, ga_id more)
{
    *mask = ga_logical_item(
        mask->kind == GA_ITEM_NOTHING ? more : ga_binary(&m->builder, GA_OP_MAX, mask->node, more));
}

static ga_id among_active(ga_machine *m, ga_id cells)
{
    const ga_item *active = active_of(m);
    return active->kind == GA_ITEM_NOTHING
               ? cells
               : ga_binary(&m->builder, GA_OP_MULTIPLY, active->node, cells);
}

static void park(ga_machine *m, int32_t target, ga_id cells)
{
    if (target < m->call->routine->count)
        add_cells(m, &m->call->masks[target], cells);
}

/* No cell is at work, so those that wait nearest go on. */
static int32_t resume(ga_machine *m)
{
    ga_activation *call = m->call;
    int32_t at = call->at + 1;
    while (at < call->routine->count && call->masks[at].kind == GA_ITEM_NOTHING)
        at++;
    const ga_item waiting = call->masks[at];
    call->masks[at] = (ga_item){0};
    *active_of(m) = waiting;
    return at;
}

int32_t ga_jump_cells(ga_machine *m, int32_t target)
{
    ga_item *active = active_of(m);
    if (active->kind == GA_ITEM_NOTHING)
        return target;
    if (target > m->call->at) {
        park(m, target, active->node);
        return resume(m);
    }
    ga_item any = ga_logical_item(ga_reduce(&m->builder, GA_REDUCE_MAX, GA_BOTH, active->node));
    return ga_is_true(m, &any) ? target : resume(m);
}

int32_t ga_branch_cells(ga_machine *m, ga_item *condition, int32_t target)
{
    ga_builder *b = &m->builder;
    if (ga_is_scalar(ga_shape_of(b, ga_cells_of(m, condition))))
        return ga_is_true(m, condition) ? m->call->at + 1 : ga_jump_cells(m, target);
    const ga_id holds = ga_nonzero(m, condition);
    park(m, target, among_active(m, ga_test(b, GA_OP_EQUAL, holds, ga_number(m, 0))));
    *active_of(m) = ga_logical_item(among_active(m, holds));
    return m->call->at + 1;
}

void ga_rejoin_cells(ga_machine *m)
{
    ga_item *waiting = &m->call->masks[m->call->at];
    if (waiting->kind == GA_ITEM_NOTHING)
        return;
    add_cells(m, active_of(m), waiting->node);
    *waiting = (ga_item){0};
}

ga_item ga_cells_at_work(const ga_machine *m)
{
    const ga_activation *call = m->call;
    while (call && !call->masks)
        call = call->caller;
    return call ? call->masks[call->routine->count] : (ga_item){0};
}

/* Whether it may fail, or never end, in a cell that should not have come this way. */
static bool is_risky(const ga_activation *call, const ga_bytecode *code)
{
    return code->op == GA_DO_CALL && (call->slots[code->a].kind != GA_ITEM_NOTHING ||
                                      call->routine->slots[code->a].callee.routine);
}

void ga_decide_cells(ga_machine *m, const ga_item *left, bool deciding, int32_t target)
{
    const ga_activation *call = m->call;
    int32_t at = call->at;
    while (at < target && !is_risky(call, &call->routine->code[at]))
        at++;
    ga_item goes_on = deciding ? ga_apply_unary(m, '~', *left) : *left;
    if (at < target)
        ga_branch_cells(m, &goes_on, target);
}

ga_item ga_range_per_cell(ga_machine *m, ga_id first, ga_id step, ga_id last)
{
    ga_builder *b = &m->builder;
    const ga_id span =
        ga_binary(b, GA_OP_SUBTRACT, ga_cast(b, last, GA_FLOAT64), ga_cast(b, first, GA_FLOAT64));
    const ga_id steps = ga_binary(b, GA_OP_DIVIDE, span, ga_cast(b, step, GA_FLOAT64));
    const ga_id slack = ga_number(m, 1 + 4 * DBL_EPSILON); /* 0:0.1:0.3 includes its end */
    const ga_id moves = ga_test(b, GA_OP_UNEQUAL, step, ga_number(m, 0));
    const ga_id passes =
        ga_choose(b, moves, ga_binary(b, GA_OP_MULTIPLY, steps, slack), ga_number(m, -1));
    ga_object *object = ga_add_object(m, 3, 0);
    for (int i = 0; object && i < 3; i++)
        object->items[i] = ga_matrix_item((ga_id[]){first, step, passes}[i]);
    return (ga_item){.kind = GA_ITEM_RANGES, .object = object};
}

ga_item ga_pass_cells(ga_machine *m, const ga_item *ranges, int64_t pass, int32_t exit)
{
    ga_builder *b = &m->builder;
    const ga_item *parts = ranges->object->items;
    const ga_id count = ga_number(m, (double)pass);
    ga_item goes_on = ga_logical_item(ga_test(b, GA_OP_AT_MOST, count, parts[2].node));
    ga_branch_cells(m, &goes_on, exit);
    const ga_id way = ga_binary(b, GA_OP_MULTIPLY, count, parts[1].node);
    return ga_matrix_item(ga_binary(b, GA_OP_ADD, parts[0].node, way));
}
