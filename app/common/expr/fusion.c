#include "expr/fusion.h"

#include <stdlib.h>

enum {
    MOST_GROUPS = 4,      /* that compute one node */
    MOST_SOURCES = 3,     /* beyond these, storing a value moves less than computing it again */
    MOST_RECOMPUTED = 12, /* operations */
    FEW_CELLS = 1 << 16,  /* whose step takes little longer than its launch */
    NEAREST_ROOTS = 64    /* nodes, among which a stored value looks for a step to share */
};

typedef struct id_set {
    int count; /* stops at one more than fit */
    int32_t ids[MOST_GROUPS];
} id_set;

typedef struct program_size {
    int instructions, operands;
} program_size;

typedef struct state {
    /* From its arguments */
    id_set sources; /* the stored matrices of its own size that its element-wise chain reads */
    int operations; /* of that chain */
    int32_t lines;  /* a reduction of short lines that it comes from, cell by cell; else -1 */
    /* From its users */
    id_set groups;             /* the roots of their groups; then those of its own */
    int stores;                /* that want it. One that must have it to itself counts twice. */
    bool is_stored;            /* one of them is in no group */
    bool is_factor_or_operand; /* they are all products, or could all read a transpose in place */
    /* Of a root */
    program_size size;
    int line_axes; /* along which its step could reduce lines */
} state;

typedef struct grouper {
    const ga_node *nodes;
    int32_t count;
    const ga_fusion *fusion;
    state *states;
    ga_grouping *groupings;
} grouper;

static bool has_id(const id_set *set, int32_t id)
{
    for (int i = 0; i < set->count && i < MOST_GROUPS; i++)
        if (set->ids[i] == id)
            return true;
    return false;
}

static void add_id(id_set *set, int32_t id)
{
    if (has_id(set, id))
        return;
    if (set->count < MOST_GROUPS)
        set->ids[set->count] = id;
    set->count += set->count <= MOST_GROUPS;
}

static void add_ids(id_set *set, const id_set *more)
{
    for (int i = 0; i < more->count && i < MOST_GROUPS; i++)
        add_id(set, more->ids[i]);
    if (more->count > MOST_GROUPS)
        set->count = more->count;
}

static bool has_size(ga_shape shape, int64_t rows, int64_t cols)
{
    return shape.rows == rows && shape.cols == cols;
}

static ga_shape input_of(const grouper *g, const ga_node *node)
{
    return g->nodes[node->args[0]].shape;
}

/* The size of a group's program once it computes the node too, and no longer fetches it. An
 * argument that is new to it is fetched, and may be conjugated if it is transposed. */
static program_size size_with(const grouper *g, int32_t id, int32_t root)
{
    const ga_node *node = &g->nodes[id];
    program_size size = g->states[root].size;
    if (has_id(&g->states[id].groups, root))
        size.operands--;
    else
        size.instructions++;
    for (int i = 0; i < node->arg_count; i++) {
        const int32_t arg = node->args[i];
        if (has_id(&g->states[arg].groups, root) || (i > 0 && arg == node->args[0]))
            continue;
        size.operands++;
        size.instructions += 1 + (g->nodes[arg].kind == GA_NODE_TRANSPOSE);
    }
    return size;
}

static bool fits(program_size size)
{
    return size.instructions <= GA_MAX_INSTRUCTIONS && size.operands <= GA_MAX_OPERANDS;
}

int ga_short_lines_of(const ga_fusion *fusion, const ga_node *node, ga_shape from)
{
    const int64_t size = ga_max((int64_t)ga_dtype_size(from.dtype), GA_LEAST_HELD_BYTES);
    if (ga_is_batched(fusion, from))
        return 0;
    if (node->shape.rows == from.rows && node->shape.cols < from.cols)
        return from.cols * size <= fusion->longest_row_bytes ? GA_ACROSS : 0;
    if (node->shape.cols == from.cols && node->shape.rows < from.rows)
        return from.rows * size <= fusion->longest_column_bytes * (from.cols % 16 == 0 ? 2 : 1)
                   ? GA_DOWN
                   : 0;
    return 0;
}

static int short_lines_of(const grouper *g, const ga_node *node)
{
    return node->kind == GA_NODE_REDUCE ? ga_short_lines_of(g->fusion, node, input_of(g, node)) : 0;
}

static void look_at_arguments(const grouper *g, int32_t id)
{
    const ga_node *node = &g->nodes[id];
    state *own = &g->states[id];
    *own = (state){.lines = short_lines_of(g, node) ? id : -1, .is_factor_or_operand = true};
    if (node->kind != GA_NODE_MAP) {
        add_id(&own->sources, id);
        return;
    }
    own->operations = 1;
    for (int i = 0; i < node->arg_count; i++) {
        const state *arg = &g->states[node->args[i]];
        if (!has_size(g->nodes[node->args[i]].shape, node->shape.rows, node->shape.cols))
            continue;
        add_ids(&own->sources, &arg->sources);
        own->operations = (int)ga_min(own->operations + arg->operations, MOST_RECOMPUTED + 1);
        own->lines = own->lines < 0 ? arg->lines : own->lines;
    }
}

/* Whether the group's step can walk over the lines that `reduction` reduces. One that walks over
 * as many cells as there are lines can be widened to them. */
static bool takes_lines(const grouper *g, int32_t root, const ga_node *reduction)
{
    const ga_grouping *group = &g->groupings[root];
    const int axes = short_lines_of(g, reduction);
    if (!(g->states[root].line_axes & axes))
        return false;
    return has_size(input_of(g, reduction), group->rows, group->cols) ||
           (group->axes == 0 && has_size(reduction->shape, group->rows, group->cols));
}

static bool may_join(const grouper *g, int32_t id, int32_t root)
{
    const ga_node *node = &g->nodes[id];
    const ga_grouping *group = &g->groupings[root];
    const int32_t lines = g->states[id].lines;
    if (!fits(size_with(g, id, root)))
        return false;
    if (node->kind == GA_NODE_REDUCE)
        return takes_lines(g, root, node);
    if (g->fusion->saves_launches && has_size(node->shape, 1, 1) &&
        group->rows * group->cols <= FEW_CELLS)
        return true;
    /* Any other smaller value is computed once for each line, but never for each cell that it
     * expands to. */
    return has_size(node->shape, group->rows, group->cols) ||
           (group->axes == GA_ACROSS && has_size(node->shape, group->rows, 1)) ||
           (group->axes == GA_DOWN && has_size(node->shape, 1, group->cols)) ||
           (lines >= 0 && takes_lines(g, root, &g->nodes[lines]));
}

/* Storing a value reads its sources and writes it, and then each step reads it. */
static bool is_worth_recomputing(const grouper *g, int32_t id)
{
    const state *own = &g->states[id];
    const int steps = own->groups.count;
    const int sources = own->sources.count;
    return g->fusion->recomputes && g->nodes[id].kind == GA_NODE_MAP && own->lines < 0 &&
           steps <= MOST_GROUPS && sources <= MOST_SOURCES && own->operations <= MOST_RECOMPUTED &&
           steps * sources <= sources + 1 + steps;
}

static bool join(const grouper *g, int32_t id)
{
    const ga_node *node = &g->nodes[id];
    const id_set *groups = &g->states[id].groups;
    if (g->states[id].is_stored || groups->count == 0 ||
        (groups->count > 1 && !is_worth_recomputing(g, id)))
        return false;
    for (int i = 0; i < groups->count; i++)
        if (!may_join(g, id, groups->ids[i]))
            return false;
    for (int i = 0; i < groups->count; i++)
        g->states[groups->ids[i]].size = size_with(g, id, groups->ids[i]);
    if (node->kind == GA_NODE_REDUCE) {
        const ga_shape from = input_of(g, node);
        const int axes = g->states[groups->ids[0]].line_axes = short_lines_of(g, node);
        g->groupings[groups->ids[0]] = (ga_grouping){false, from.rows, from.cols, axes, 0};
    }
    return true;
}

static bool may_store_beside(const grouper *g, int32_t id, int32_t root)
{
    const ga_node *node = &g->nodes[id];
    const ga_grouping *group = &g->groupings[root];
    return g->nodes[root].kind == GA_NODE_MAP && !group->is_absorbed && group->axes == 0 &&
           has_size(node->shape, group->rows, group->cols);
}

/* A value that is stored becomes a second result: of the one step that reads it or, if none does,
 * of any later step over as many cells. */
static bool join_as_result(const grouper *g, int32_t id)
{
    state *own = &g->states[id];
    if (!g->fusion->saves_launches || g->nodes[id].kind != GA_NODE_MAP || own->is_stored ||
        own->stores > 1 || own->groups.count > 1 || own->lines >= 0)
        return false;
    const int32_t first = own->groups.count ? own->groups.ids[0] : id + 1;
    const int64_t end = own->groups.count ? first + 1 : ga_min(g->count, id + NEAREST_ROOTS);
    for (int32_t root = first; root < end; root++) {
        program_size size = size_with(g, id, root);
        size = (program_size){size.instructions + 1, size.operands + 1};
        if (!may_store_beside(g, id, root) || !fits(size))
            continue;
        own->groups = (id_set){1, {root}};
        g->states[root].size = size;
        g->states[root].line_axes = 0;
        g->groupings[id].stored_by = root;
        return true;
    }
    return false;
}

static void start_group(const grouper *g, int32_t id)
{
    const ga_node *node = &g->nodes[id];
    const bool is_map = node->kind == GA_NODE_MAP;
    const ga_shape walked = is_map ? node->shape : input_of(g, node);
    state *own = &g->states[id];
    own->size = size_with(g, id, id);
    own->groups = (id_set){1, {id}};
    own->line_axes = is_map ? GA_BOTH : short_lines_of(g, node);
    g->groupings[id] = (ga_grouping){false, walked.rows, walked.cols, 0, 0};
}

static void place(const grouper *g, int32_t id)
{
    const ga_node *node = &g->nodes[id];
    const bool has_group =
        node->kind == GA_NODE_MAP || (node->kind == GA_NODE_REDUCE && g->fusion->into_reductions &&
                                      !has_size(input_of(g, node), 1, 1));
    if (has_group && (g->states[id].stores ? join_as_result : join)(g, id))
        g->groupings[id].is_absorbed = true;
    else if (has_group)
        start_group(g, id);
    for (int i = 0; i < node->arg_count; i++) {
        state *arg = &g->states[node->args[i]];
        if (node->kind == GA_NODE_STORE && i == 0)
            arg->stores += node->in_place ? 2 : 1;
        else
            arg->is_stored |= !has_group;
        if (has_group)
            add_ids(&arg->groups, &g->states[id].groups);
    }
}

/* A step that reduces reads along lines, so a transposed operand would not suit it. */
static bool reads_transposed(const grouper *g, int32_t id)
{
    const id_set *groups = &g->states[id].groups;
    if (g->nodes[id].kind != GA_NODE_MAP)
        return g->nodes[id].kind == GA_NODE_PRODUCT && g->nodes[id].pages <= 1;
    for (int i = 0; i < groups->count; i++)
        if (g->nodes[groups->ids[i]].kind != GA_NODE_MAP || g->groupings[groups->ids[i]].axes)
            return false;
    return g->fusion->transposes;
}

bool ga_fuses_view(const ga_fusion *fusion, const ga_node *nodes, const ga_node *view)
{
    const ga_shape whole = nodes[view->args[0]].shape;
    return fusion && fusion->views &&
           (llabs(view->view.col_stride) <= 1 || view->shape.cols == 1) &&
           ga_max(whole.rows * whole.cols, view->shape.rows * view->shape.cols) < 1 << 28;
}

static bool reads_view(const grouper *g, const ga_node *user, int arg)
{
    const ga_node *node = &g->nodes[user->args[arg]];
    const ga_strided_view view = node->view;
    if (user->kind == GA_NODE_STORE)
        return arg == 1;
    if (user->kind != GA_NODE_PRODUCT || user->pages <= 1)
        return g->states[user - g->nodes].groups.count > 0 &&
               (user->kind == GA_NODE_MAP || user->kind == GA_NODE_REDUCE) &&
               ga_fuses_view(g->fusion, g->nodes, node);
    /* Each page, transposed */
    return view.axis == GA_DOWN && view.run == ga_node_page_rows(g->nodes, user, arg) &&
           view.row_stride == 1 && view.col_stride == view.run &&
           view.jump == view.run * (node->shape.cols - 1);
}

static void absorb_transposes(const grouper *g, int32_t count)
{
    for (int32_t id = 0; id < count; id++)
        for (int i = 0; i < g->nodes[id].arg_count; i++)
            g->states[g->nodes[id].args[i]].is_factor_or_operand &=
                g->nodes[g->nodes[id].args[i]].kind == GA_NODE_VIEW
                    ? reads_view(g, &g->nodes[id], i)
                    : reads_transposed(g, id);
    for (int32_t id = 0; id < count - 1; id++)
        if (g->nodes[id].kind == GA_NODE_TRANSPOSE || g->nodes[id].kind == GA_NODE_VIEW)
            g->groupings[id].is_absorbed = g->states[id].is_factor_or_operand;
}

bool ga_group_nodes(const ga_graph *graph, const ga_fusion *fusion, ga_grouping *groupings)
{
    const grouper g = {graph->nodes, graph->count, fusion,
                       calloc((size_t)graph->count, sizeof(state)), groupings};
    if (!g.states)
        return false;
    for (int32_t id = 0; id < graph->count; id++)
        look_at_arguments(&g, id);
    for (int32_t id = graph->count - 1; id >= 0; id--)
        place(&g, id);
    absorb_transposes(&g, graph->count);
    free(g.states);
    return true;
}
