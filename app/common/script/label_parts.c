#include "script/label_parts.h"

/* The positions that an index lists, in column order, for the caller to free; NULL if they cannot
 * be had. Checking the index has computed it, so the device gets no further work. */
static int32_t *read_positions(ga_machine *m, const ga_item *index, int64_t count)
{
    const ga_shape shape = index ? ga_shape_of(&m->builder, index->node) : (ga_shape){0};
    const int64_t all = ga_shape_cells(shape);
    if (all == 0 || all > GA_MOST_READ_CELLS || !m->builder.is_script || !ga_is_running(m))
        return NULL;
    ga_scalar *cells = ga_read_cells(m, index->node);
    int32_t *list = cells ? calloc((size_t)count + 1, sizeof *list) : NULL;
    for (int64_t i = 0, found = 0; list && i < all && found < count; i++) {
        const double cell = cells[i % shape.rows * shape.cols + i / shape.rows].re;
        if (!index->is_logical)
            list[found++] = cell >= 1 && cell <= INT32_MAX ? (int32_t)cell - 1 : INT32_MAX;
        else if (cell != 0)
            list[found++] = (int32_t)i;
    }
    free(cells);
    return list;
}

/* What a part has of one side of a matrix. */
typedef struct lines {
    ga_selection picked;
    const ga_item *index; /* may be NULL */
} lines;

/* False if one index picks cells from all over a matrix. */
static bool find_lines(ga_indexed part, ga_shape shape, lines sides[2])
{
    for (int side = 0; side < 2; side++) {
        const int which = part.count == 2 ? side : 0;
        sides[side] = (lines){part.picked[which], part.items ? &part.items[which] : NULL};
    }
    if (part.count == 1)
        sides[shape.cols == 1] = (lines){{.count = 1, .step = 1}, NULL};
    return part.count == 2 || ga_is_vector(shape);
}

/* False if they cannot be had. The caller frees their list. */
static bool find_positions(ga_machine *m, lines side, ga_positions *at)
{
    *at = (ga_positions){side.picked.count, side.picked.first, side.picked.step, NULL};
    if (side.picked.list)
        at->list = read_positions(m, side.index, at->count);
    return at->list || !side.picked.list;
}

static const ga_labels *picked_from(ga_machine *m, const ga_labels *labels, lines side)
{
    ga_label_pool *pool = &m->builder.labelling->pool;
    ga_positions at;
    if (!labels)
        return NULL;
    if ((side.picked.list && !ga_labels_name_any(labels)) || !find_positions(m, side, &at))
        return pool->lost;
    labels = ga_labels_pick(pool, labels, at);
    free((void *)at.list);
    return labels;
}

void ga_label_gathered(ga_machine *m, ga_id gathered, ga_id source, ga_indexed part)
{
    ga_builder *b = &m->builder;
    lines sides[2];
    if (!b->labelling || !ga_is_running(m) || !find_lines(part, ga_shape_of(b, source), sides) ||
        ga_shape_of(b, gathered).rows != sides[0].picked.count ||
        ga_shape_of(b, gathered).cols != sides[1].picked.count)
        return;
    ga_sides labels = ga_labels_of(b, source);
    for (int side = 0; side < 2; side++)
        labels.of[side] = picked_from(m, labels.of[side], sides[side]);
    ga_set_labels(b, gathered, labels);
}

/* One side of an assignment. */
typedef struct change {
    lines part;
    const ga_labels *old, *given;
    int64_t length; /* afterwards */
    bool is_whole;  /* the lines are replaced from end to end */
    bool is_scalar;
} change;

/* One cell does not name its line. It takes a name away only by having another, as when rows are
 * swapped cell by cell, so that filling a gap with a mean keeps the row's. */
static bool leaves_line_alone(const change *c, const ga_labels *before)
{
    return c->is_scalar && !c->is_whole &&
           (!ga_labels_name_any(before) || (c->length > 1 && !ga_labels_name_any(c->given)));
}

static const ga_labels *after_change(ga_machine *m, const change *c)
{
    ga_label_pool *pool = &m->builder.labelling->pool;
    ga_positions at;
    if (!c->given)
        return c->old;
    if (!find_positions(m, c->part, &at))
        return pool->lost;
    const ga_labels *before = ga_labels_pick(pool, c->old, at);
    const ga_labels *after = leaves_line_alone(c, before)
                                 ? before
                                 : (c->is_whole ? ga_labels_replace : ga_labels_combine)(
                                       pool, before, c->given, at.count);
    const ga_labels *labels = ga_labels_place(pool, c->old, c->length, at, after);
    free((void *)at.list);
    return labels;
}

ga_sides ga_labels_after_assigning(ga_machine *m, ga_id old, ga_shape shape, ga_indexed part,
                                   ga_id value)
{
    const ga_builder *b = &m->builder;
    const ga_shape from = ga_shape_of(b, value);
    const ga_sides given = ga_labels_of(b, value);
    ga_sides labels = ga_labels_of(b, old);
    if ((!given.of[0] && !given.of[1]) || !ga_is_running(m))
        return labels;
    lines sides[2];
    const bool has_lines = find_lines(part, shape, sides);
    const int64_t cells = part.picked[0].count * (part.count == 2 ? part.picked[1].count : 1);
    if (cells == 0 || cells != ga_shape_cells(from)) /* a scalar that is repeated names nothing */
        return labels;
    const bool is_turned = has_lines && from.rows != sides[0].picked.count;
    if (!has_lines || (is_turned && !ga_is_vector(from)))
        return ga_labels_mixed(b, old, value);
    for (int side = 0; side < 2; side++) {
        const change c = {sides[side],
                          labels.of[side],
                          given.of[side != is_turned],
                          ga_side_length(shape, side),
                          sides[!side].picked.count >= ga_side_length(shape, !side),
                          ga_is_scalar(from)};
        labels.of[side] = after_change(m, &c);
    }
    return labels;
}
