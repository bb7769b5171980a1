/* Branches and loops in a function that runs for all cells at once, as the threads of a warp do.
 * Cells that jump ahead wait at their target while the others catch up, and an assignment changes
 * only the cells that are at work. Where no mask is set, all are. */
#include "script/machine.h"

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
