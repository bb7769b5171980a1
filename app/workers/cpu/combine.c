/* Finds the values that need not be stored even in a tile's register: those inside a chain of
 * arithmetic, and the products and squared differences that a sum takes. */
#include "cpu/interpreter.h"

typedef struct combiner {
    ga_tile_program *program;
    int uses[GA_MOST_VALUES];
    bool is_needed[GA_MOST_VALUES];
} combiner;

static bool is_op(const ga_value *value, ga_op op)
{
    return value->kind == GA_COMPUTED && value->op == op;
}

/* The link for a value whose running argument is the first, or else the second. GA_LINK_START if it
 * is no arithmetic. */
static ga_link_op link_for(const ga_value *value, bool runs_first)
{
    if (is_op(value, GA_OP_SUBTRACT))
        return runs_first ? GA_LINK_SUBTRACT : GA_LINK_SUBTRACT_FROM;
    if (is_op(value, GA_OP_DIVIDE))
        return runs_first ? GA_LINK_DIVIDE : GA_LINK_DIVIDE_INTO;
    return is_op(value, GA_OP_ADD)        ? GA_LINK_ADD
           : is_op(value, GA_OP_MULTIPLY) ? GA_LINK_MULTIPLY
                                          : GA_LINK_START;
}

/* One quick operation on cells that are there already costs no more than fetching its result. */
static bool may_absorb(const combiner *c, int index)
{
    const ga_value *values = c->program->values;
    const ga_value *value = &values[index];
    return link_for(value, true) != GA_LINK_START &&
           (c->uses[index] == 1 ||
            (value->op != GA_OP_DIVIDE && values[value->a].kind != GA_COMPUTED &&
             values[value->b].kind != GA_COMPUTED));
}

static bool is_absorbed_product(const combiner *c, int index)
{
    return is_op(&c->program->values[index], GA_OP_MULTIPLY) && may_absorb(c, index);
}

static ga_planned_link plan_link(const combiner *c, ga_link_op op, int operand)
{
    const ga_value *value = &c->program->values[operand];
    return is_absorbed_product(c, operand)
               ? (ga_planned_link){op, (int16_t)value->a, (int16_t)value->b}
               : (ga_planned_link){op, (int16_t)operand, -1};
}

/* Follows the arguments that can be absorbed, and so finds the links from last to first. */
static bool make_chain(combiner *c, ga_value *result)
{
    ga_tile_program *p = c->program;
    ga_planned_link links[GA_MOST_LINKS];
    int count = 0;
    for (const ga_value *value = result;;) {
        const bool runs_first = value->a == value->b || !may_absorb(c, value->b) ||
                                is_absorbed_product(c, value->b) ||
                                (may_absorb(c, value->a) && !is_absorbed_product(c, value->a));
        const int running = runs_first ? value->a : value->b;
        links[count++] =
            plan_link(c, link_for(value, runs_first), runs_first ? value->b : value->a);
        if (!may_absorb(c, running) || value->a == value->b || count == GA_MOST_LINKS - 1) {
            links[count++] = plan_link(c, GA_LINK_START, running);
            break;
        }
        value = &p->values[running];
    }
    if ((count == 2 && links[0].factor < 0) || p->link_count + count > GA_MOST_VALUES)
        return false;
    result->chain = ga_chain_loop_for(result->dtype);
    result->first_link = p->link_count;
    result->link_count = count;
    while (count-- > 0) {
        p->links[p->link_count++] = links[count];
        c->is_needed[links[count].operand] = true;
        if (links[count].factor >= 0)
            c->is_needed[links[count].factor] = true;
    }
    return true;
}

/* Short rows that are reduced are transposed first, from a register. */
static bool sum_pairs(combiner *c, ga_value *sum)
{
    const ga_tile_program *p = c->program;
    const ga_value *terms = &p->values[sum->a];
    if (sum->reduction != GA_REDUCE_SUM || !is_op(terms, GA_OP_MULTIPLY) ||
        (p->axes == GA_ACROSS && p->cols < GA_SHORTEST_FOLD))
        return false;
    const bool is_distance = terms->a == terms->b && is_op(&p->values[terms->a], GA_OP_SUBTRACT);
    const ga_value *last = is_distance ? &p->values[terms->a] : terms;
    const ga_folds *folds =
        &(is_distance ? ga_folds_of_distances : ga_folds_of_products)[terms->dtype];
    /* Only the second may repeat a cell along each row, and only if the rows are summed. */
    const bool swaps = !(p->values[last->a].varies & GA_ACROSS);
    const int pair[2] = {swaps ? last->b : last->a, swaps ? last->a : last->b};
    if (!folds->columns || !(p->values[pair[0]].varies & GA_ACROSS) ||
        (p->axes != GA_ACROSS && !(p->values[pair[1]].varies & GA_ACROSS)))
        return false;
    sum->of_pairs = folds;
    for (int i = 0; i < 2; i++)
        c->is_needed[sum->pair[i] = pair[i]] = true;
    return true;
}

static bool combine(combiner *c, ga_value *value)
{
    if (c->program->is_naive)
        return false;
    if (value->kind == GA_REDUCED)
        return sum_pairs(c, value);
    return link_for(value, true) != GA_LINK_START && ga_chain_loop_for(value->dtype) &&
           make_chain(c, value);
}

int ga_combine_values(ga_tile_program *p)
{
    combiner c = {.program = p};
    for (const ga_value *value = p->values; value < p->values + p->count; value++) {
        c.uses[value->a] += value->kind != GA_LOADED;
        c.uses[value->b] += value->kind == GA_COMPUTED;
    }
    for (int i = 0; i < p->store_count; i++) {
        c.uses[p->stores[i].value]++;
        c.is_needed[p->stores[i].value] = true;
    }
    p->link_count = 0;
    int kept = 0;
    for (int i = p->count - 1; i >= 0; i--) {
        ga_value *value = &p->values[i];
        if (i < p->count - 1 && !c.is_needed[i])
            continue;
        if (!combine(&c, value)) {
            c.is_needed[value->a] |= value->kind != GA_LOADED;
            c.is_needed[value->b] |= value->kind == GA_COMPUTED;
        }
        kept += i < p->count - 1 && value->spans == ga_walked_axes(p) &&
                (value->kind == GA_COMPUTED || p->cols < p->shortest_row);
    }
    return kept;
}
