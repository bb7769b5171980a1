/* Rearranging arrays, expanding them to one another, and joining them. */
#include "script/pages.h"

#include "expr/lexer.h"

#include <inttypes.h>

bool ga_any_has_pages(const ga_item *items, int count)
{
    for (int i = 0; i < count; i++)
        if (items[i].more_pages)
            return true;
    return false;
}

ga_dims ga_dims_of(ga_machine *m, ga_item *item)
{
    const int64_t pages = (int64_t)item->more_pages + 1;
    const ga_shape shape =
        item->more_pages ? ga_shape_of(&m->builder, item->node) : ga_item_shape(m, item);
    return (ga_dims){{pages ? shape.rows / pages : item->count, shape.cols, pages}};
}

ga_size_text ga_dims_size(ga_dims dims)
{
    ga_size_text size = ga_size_of((ga_shape){dims.of[GA_ROWS], dims.of[GA_COLS], GA_FLOAT64});
    if (dims.of[GA_PAGES] != 1)
        GA_APPEND(size.text, "×%" PRId64, dims.of[GA_PAGES]);
    return size;
}

ga_item ga_stacked(ga_item item)
{
    item.more_pages = 0;
    return item;
}

static ga_id reshaped_by_rows(ga_machine *m, ga_id id, int64_t rows, int64_t cols)
{
    ga_builder *b = &m->builder;
    if (ga_node_in(m, id)->kind == GA_NODE_RESHAPE)
        id = ga_node_in(m, id)->args[0];
    const ga_shape shape = ga_shape_of(b, id);
    if (shape.rows == rows && shape.cols == cols)
        return id;
    return ga_add_unary(b, (ga_node){.kind = GA_NODE_RESHAPE, .shape = {rows, cols, shape.dtype}},
                        id);
}

ga_item ga_relaid(ga_machine *m, ga_item item, ga_dims dims)
{
    const int64_t pages = dims.of[GA_PAGES];
    if (pages != 1 && !m->builder.is_script)
        ga_refuse_without_script(&m->builder);
    if (pages > INT32_MAX)
        ga_refuse(&m->builder, "An array has at most %d pages.", INT32_MAX);
    if (!ga_is_running(m))
        return ga_matrix_item(0);
    item.node = reshaped_by_rows(m, item.node, dims.of[GA_ROWS] * pages, dims.of[GA_COLS]);
    item.more_pages = (int32_t)(pages - 1);
    item.count = dims.of[GA_ROWS];
    return item;
}

/* ---- Views ----------------------------------------------------------------------------------- */

ga_dims ga_strides_of(ga_dims dims)
{
    return (ga_dims){{dims.of[GA_COLS], 1, dims.of[GA_ROWS] * dims.of[GA_COLS]}};
}

ga_strided_view ga_view_for(ga_dims dims, int64_t offset, ga_dims strides)
{
    const int64_t rows = dims.of[GA_ROWS];
    const int64_t row_stride = strides.of[rows > 1 ? GA_ROWS : GA_PAGES];
    const int64_t jump = dims.of[GA_PAGES] > 1 ? strides.of[GA_PAGES] - rows * row_stride : 0;
    return (ga_strided_view){offset,  row_stride, dims.of[GA_COLS] > 1 ? strides.of[GA_COLS] : 1,
                             GA_DOWN, rows,       jump};
}

typedef struct loop {
    int64_t size, stride;
} loop;

/* From the outermost, without those of one turn, and with those merged that go on in step. */
static int list_loops(ga_dims dims, ga_dims strides, loop loops[GA_DIMENSIONS])
{
    static const int order[] = {GA_PAGES, GA_ROWS, GA_COLS};
    int count = 0;
    for (int i = 0; i < GA_DIMENSIONS; i++) {
        const loop own = {dims.of[order[i]], strides.of[order[i]]};
        if (own.size > 1 && count > 0 && loops[count - 1].stride == own.size * own.stride)
            loops[count - 1] = (loop){loops[count - 1].size * own.size, own.stride};
        else if (own.size > 1)
            loops[count++] = own;
    }
    return count;
}

/* With GA_ACROSS, the node has a row for each page. */
static ga_id add_view(ga_machine *m, ga_id id, ga_dims dims, int64_t offset, ga_dims strides,
                      int axis)
{
    ga_builder *b = &m->builder;
    const ga_shape from = ga_shape_of(b, id);
    const int64_t *of = dims.of;
    const int64_t rows = axis == GA_DOWN ? of[GA_PAGES] * of[GA_ROWS] : of[GA_PAGES];
    const int64_t cols = axis == GA_DOWN ? of[GA_COLS] : of[GA_ROWS] * of[GA_COLS];
    ga_node node = {.kind = GA_NODE_VIEW, .shape = {rows, cols, from.dtype}};
    loop loops[GA_DIMENSIONS];
    const int count = list_loops(dims, strides, loops);
    const bool is_whole = offset == 0 && rows * cols == ga_shape_cells(from);
    if (ga_is_empty(node.shape))
        return ga_add_filled(b, node.shape, 0);
    if (is_whole && (count == 0 || (count == 1 && loops[0].stride == 1)))
        return reshaped_by_rows(m, id, rows, cols);
    if (is_whole && count == 2 && loops[0].stride == 1 && loops[1].stride == loops[0].size)
        return reshaped_by_rows(
            m, ga_transpose(b, reshaped_by_rows(m, id, loops[1].size, loops[0].size), false), rows,
            cols);
    if (ga_is_scalar(from))
        return ga_add_expanded(b, id, rows, cols);
    node.view = axis == GA_DOWN
                    ? ga_view_for(dims, offset, strides)
                    : (ga_strided_view){offset,
                                        strides.of[GA_PAGES],
                                        strides.of[GA_COLS],
                                        GA_ACROSS,
                                        of[GA_COLS],
                                        strides.of[GA_ROWS] - of[GA_COLS] * strides.of[GA_COLS]};
    return b->is_script ? ga_add_unary(b, node, id) : ga_refuse_without_script(b);
}

ga_item ga_viewed(ga_machine *m, ga_item item, ga_dims dims, int64_t offset, ga_dims strides)
{
    item.node = add_view(m, item.node, dims, offset, strides, GA_DOWN);
    return ga_relaid(m, item, dims);
}

static ga_dims picked_from(ga_dims dims, int rows, int cols, int pages)
{
    return (ga_dims){{dims.of[rows], dims.of[cols], dims.of[pages]}};
}

/* Refuses what is neither an array nor a matrix, and counts a mask. */
static ga_dims dims_of_cells(ga_machine *m, ga_item *item)
{
    if (!item->more_pages)
        ga_cells_of(m, item);
    return ga_dims_of(m, item);
}

ga_item ga_permuted(ga_machine *m, ga_item item, int rows, int cols, int pages)
{
    const ga_dims dims = dims_of_cells(m, &item);
    return ga_viewed(m, item, picked_from(dims, rows, cols, pages), 0,
                     picked_from(ga_strides_of(dims), rows, cols, pages));
}

/* Column order is the row order of the transposed pages. */
ga_item ga_reshaped(ga_machine *m, ga_item item, ga_dims dims)
{
    const ga_dims from = dims_of_cells(m, &item);
    const int64_t rows = dims.of[GA_ROWS];
    const int64_t cols = dims.of[GA_COLS];
    if (from.of[GA_ROWS] == rows && from.of[GA_COLS] == cols)
        return ga_relaid(m, item, dims);
    if (from.of[GA_ROWS] == rows && from.of[GA_PAGES] == 1)
        return ga_viewed(m, item, dims, 0, (ga_dims){{from.of[GA_COLS], 1, cols}});
    if (from.of[GA_ROWS] == rows && dims.of[GA_PAGES] == 1)
        return ga_side_by_side(m, item);
    return ga_viewed(m, ga_permuted(m, item, GA_COLS, GA_ROWS, GA_PAGES), dims, 0,
                     (ga_dims){{1, rows, rows * cols}});
}

ga_item ga_side_by_side(ga_machine *m, ga_item item)
{
    const ga_dims dims = dims_of_cells(m, &item);
    item.node = add_view(m, item.node, picked_from(dims, GA_PAGES, GA_COLS, GA_ROWS), 0,
                         picked_from(ga_strides_of(dims), GA_PAGES, GA_COLS, GA_ROWS), GA_ACROSS);
    return ga_stacked(item);
}

ga_item ga_in_one_column(ga_machine *m, ga_item item)
{
    return ga_reshaped(m, item, (ga_dims){{ga_dims_cells(dims_of_cells(m, &item)), 1, 1}});
}

ga_item ga_lines_along(ga_machine *m, ga_item item, int dimension)
{
    const ga_dims dims = dims_of_cells(m, &item);
    if (dimension == GA_PAGES)
        return ga_relaid(m, item,
                         (ga_dims){{dims.of[GA_PAGES], dims.of[GA_ROWS] * dims.of[GA_COLS], 1}});
    return dimension == GA_ROWS ? ga_side_by_side(m, item) : ga_stacked(item);
}

ga_item ga_from_lines(ga_machine *m, ga_item lines, ga_dims before, int dimension)
{
    const ga_shape shape = ga_shape_of(&m->builder, ga_cells_of(m, &lines));
    before.of[dimension] = dimension == GA_COLS ? shape.cols : shape.rows;
    if (ga_dims_cells(before) != ga_shape_cells(shape))
        return lines;
    return dimension == GA_ROWS ? ga_reshaped(m, lines, before) : ga_relaid(m, lines, before);
}

/* ---- Cell by cell ---------------------------------------------------------------------------- */

ga_dims ga_expand_together(ga_machine *m, ga_item *items, int count)
{
    ga_dims all = {{1, 1, 1}};
    for (ga_item *item = items; item < items + count; item++) {
        const ga_dims own = item->kind == GA_ITEM_MATRIX ? ga_dims_of(m, item) : all;
        const ga_dims before = all;
        for (int i = 0; i < GA_DIMENSIONS; i++) {
            if (own.of[i] != all.of[i] && own.of[i] != 1 && all.of[i] != 1)
                ga_refuse(&m->builder,
                          "The shapes %s and %s do not match. Cell by cell, each of their sizes "
                          "must be equal, or one.",
                          ga_dims_size(before).text, ga_dims_size(own).text);
            all.of[i] = all.of[i] == 1 ? own.of[i] : all.of[i];
        }
    }
    for (ga_item *item = items; item < items + count; item++) {
        const ga_dims own = item->kind == GA_ITEM_MATRIX ? ga_dims_of(m, item) : all;
        const int64_t rows = own.of[GA_ROWS] * own.of[GA_PAGES];
        ga_dims strides = ga_strides_of(own);
        for (int i = 0; i < GA_DIMENSIONS; i++)
            strides.of[i] *= own.of[i] != 1;
        if (rows != 1 &&
            (own.of[GA_ROWS] != all.of[GA_ROWS] || own.of[GA_PAGES] != all.of[GA_PAGES]))
            *item =
                ga_viewed(m, *item, (ga_dims){{all.of[GA_ROWS], own.of[GA_COLS], all.of[GA_PAGES]}},
                          0, strides);
        item->more_pages = 0;
    }
    return all;
}

ga_item ga_restacked(ga_machine *m, ga_item item, ga_dims dims)
{
    const int64_t rows = dims.of[GA_ROWS] * dims.of[GA_PAGES];
    if (item.kind != GA_ITEM_MATRIX || !ga_is_running(m))
        return item;
    const ga_shape shape = ga_shape_of(&m->builder, ga_cells_of(m, &item));
    if (shape.rows != rows || shape.cols != dims.of[GA_COLS])
        item.node = ga_add_expanded(&m->builder, item.node, rows, dims.of[GA_COLS]);
    return ga_relaid(m, item, dims);
}

static bool is_one_number(ga_machine *m, ga_item *item)
{
    return ga_dims_cells(ga_dims_of(m, item)) == 1;
}

ga_item ga_apply_to_arrays(ga_machine *m, int token, ga_item *x, ga_item *y)
{
    const bool scales = (token == '*' && (is_one_number(m, x) || is_one_number(m, y))) ||
                        (token == '/' && is_one_number(m, y)) ||
                        (token == '\\' && is_one_number(m, x));
    if (!scales && (token == '*' || token == '/' || token == '\\' || token == '^'))
        return ga_matrix_item(ga_refuse(
            &m->builder, "%c takes matrices, not %s and %s. Write .%c to work cell by cell%s.",
            token, ga_dims_size(ga_dims_of(m, x)).text, ga_dims_size(ga_dims_of(m, y)).text, token,
            token == '*' ? ", or pagemtimes for a product of each page" : ""));
    const bool multiplies =
        token == '*' || token == '/' || token == GA_TOKEN_DOT_TIMES || token == GA_TOKEN_DOT_DIVIDE;
    const bool by_real =
        is_one_number(m, x->symmetric ? y : x) && multiplies &&
        !ga_dtype_is_complex(ga_node_in(m, (x->symmetric ? y : x)->node)->shape.dtype);
    const bool are_alike =
        x->symmetric == y->symmetric && (multiplies || token == '+' || token == '-');
    ga_item both[] = {*x, *y};
    const ga_dims dims = ga_expand_together(m, both, 2);
    ga_item result = ga_restacked(m, ga_apply_binary(m, token, &both[0], &both[1]), dims);
    result.symmetric = are_alike || by_real ? x->symmetric | y->symmetric : 0;
    return result;
}

/* ---- Joining --------------------------------------------------------------------------------- */

static ga_item join_matrices(ga_machine *m, bool is_down, const ga_item *parts, int count)
{
    ga_item *items = calloc(2 * (size_t)count + 1, sizeof *items);
    int32_t length = 0;
    for (int i = 0; items && i < count; i++) {
        items[length++] = parts[i];
        if (is_down || i == count - 1)
            items[length++].kind = GA_ITEM_ROW_END;
    }
    const ga_item joined =
        items ? ga_join_items(m, items, length) : ga_matrix_item(ga_refuse_memory(&m->builder));
    free(items);
    return joined;
}

/* To go below one another, pages become rows that go side by side. Overwrites `items`. */
ga_item ga_concatenated(ga_machine *m, int dimension, ga_item *items, int count)
{
    if (dimension != GA_PAGES && !ga_any_has_pages(items, count))
        return join_matrices(m, dimension == GA_ROWS, items, count);
    ga_dims all = {{0, 0, 1}};
    bool is_first = true;
    for (int i = 0; i < count && ga_is_running(m); i++) {
        const ga_dims own = dims_of_cells(m, &items[i]);
        if (own.of[GA_ROWS] + own.of[GA_COLS] == 0 && own.of[GA_PAGES] == 1)
            continue;
        for (int other = 0; other < GA_DIMENSIONS && !is_first; other++)
            if (other != dimension && own.of[other] != all.of[other])
                ga_refuse(
                    &m->builder,
                    "Cannot join %s and %s along dimension %d: their other sizes must be equal.",
                    ga_dims_size(all).text, ga_dims_size(own).text, dimension + 1);
        const int64_t length = own.of[dimension] + (is_first ? 0 : all.of[dimension]);
        all = own;
        all.of[dimension] = length;
        is_first = false;
        items[i] =
            dimension == GA_ROWS ? ga_lines_along(m, items[i], GA_PAGES) : ga_stacked(items[i]);
    }
    return ga_relaid(m, join_matrices(m, dimension == GA_PAGES, items, count), all);
}

ga_item ga_join_arrays(ga_machine *m, ga_item *items, int32_t count)
{
    int32_t rows = 0;
    for (int32_t first = 0, end = 0; end < count; end++) {
        if (items[end].kind != GA_ITEM_ROW_END)
            continue;
        const ga_item row = ga_concatenated(m, GA_COLS, items + first, end - first);
        items[rows++] = row;
        first = end + 1;
    }
    return rows == 1 ? items[0] : ga_concatenated(m, GA_ROWS, items, rows);
}
