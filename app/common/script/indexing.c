/* Reading indices, and the cells that they pick. A run of positions is a slice, which costs
 * nothing. Any other list is a gather. */
#include "script/label_parts.h"
#include "script/pages.h"

#include <inttypes.h>
#include <math.h>

static ga_selection run_of(int64_t first, int64_t step, ga_shape shape)
{
    const int64_t count = ga_shape_cells(shape);
    const int64_t last = first + (count - 1) * step;
    return (ga_selection){
        shape, count, count > 0 ? ga_max(first, last) + 1 : 0, first, count > 1 ? step : 1,
        0,     false};
}

static ga_id plus(ga_machine *m, ga_id x, double y)
{
    return ga_binary(&m->builder, GA_OP_ADD, x, ga_number(m, y));
}

ga_id ga_find_positions(ga_machine *m, ga_item *mask)
{
    ga_builder *b = &m->builder;
    const ga_shape shape = ga_shape_of(b, ga_cells_of(m, mask));
    const ga_node count = ga_learn(b, ga_count_true(m, ga_nonzero(m, mask)));
    const ga_shape found = {ga_is_running(m) ? (int64_t)count.value.re : 1, 1, GA_FLOAT64};
    if (ga_is_scalar(shape))
        return ga_add_filled(b, found, 0);
    ga_id tested = ga_nonzero(m, mask);
    if (ga_dtype_is_integer(ga_shape_of(b, tested).dtype))
        tested = ga_cast(b, tested, GA_FLOAT32);
    return ga_add_unary(b, (ga_node){.kind = GA_NODE_FIND, .shape = found},
                        ga_is_vector(shape) ? tested : ga_transpose(b, tested, false));
}

/* The greatest of indices on the device, which takes a wait. Inf if one is no index. */
static double highest_of(ga_machine *m, ga_id list)
{
    ga_builder *b = &m->builder;
    if (!b->is_script)
        return ga_refuse_without_script(b);
    const ga_holding *holding = ga_hold(m, list);
    if (!holding || holding->highest > 0)
        return holding ? (double)holding->highest : 1;
    const ga_id cells = ga_cast(b, list, GA_FLOAT64);
    const ga_id one = ga_number(m, 1);
    const ga_id nearest = ga_binary(b, GA_OP_MAX, ga_unary(b, GA_OP_ROUND, cells), one);
    const ga_id is_index = ga_test(b, GA_OP_EQUAL, cells, nearest);
    const ga_id checked = ga_choose(b, is_index, cells, ga_number(m, INFINITY));
    const double highest = ga_learn(b, ga_reduce(b, GA_REDUCE_MAX, GA_BOTH, checked)).value.re;
    if (highest < 0x1p53 && ga_is_running(m))
        ga_hold(m, list)->highest = (int64_t)highest;
    return highest;
}

static ga_selection select_listed(ga_machine *m, ga_id list, double highest)
{
    ga_builder *b = &m->builder;
    const ga_shape shape = ga_shape_of(b, list);
    if (!b->is_script)
        ga_refuse_without_script(b);
    return (ga_selection){shape, ga_shape_cells(shape), (int64_t)fmin(highest, 0x1p62),
                          .list = plus(m, ga_cast(b, list, GA_FLOAT64), -1)};
}

static ga_selection select_masked(ga_machine *m, ga_item *mask, int64_t size)
{
    ga_builder *b = &m->builder;
    const ga_shape shape = ga_shape_of(b, mask->node);
    const ga_id positions = ga_find_positions(m, mask);
    const int64_t count = ga_shape_of(b, positions).rows;
    const ga_shape found = ga_is_scalar(shape) ? (ga_shape){count, count, GA_FLOAT64}
                           : shape.rows == 1   ? (ga_shape){1, count, GA_FLOAT64}
                                               : (ga_shape){count, 1, GA_FLOAT64};
    if (count == 0 || count == ga_shape_cells(shape))
        return run_of(0, 1, found);
    const ga_id list = ga_reshape(b, positions, found.rows, found.cols);
    const double highest = ga_shape_cells(shape) <= size ? 1 : highest_of(m, plus(m, list, 1));
    return (ga_selection){found, count, (int64_t)highest, .list = list};
}

static ga_selection select_known(ga_machine *m, ga_id id, const ga_node *node)
{
    ga_builder *b = &m->builder;
    const int64_t count = ga_shape_cells(node->shape);
    const bool is_range = ga_is_leaf_of(node, GA_LEAF_RANGE);
    const double first = ga_known_cell(b, node, 0).re;
    const double step = count > 1 ? ga_known_cell(b, node, 1).re - first : 1;
    bool is_run = ga_is_vector(node->shape) && step != 0;
    double highest = 0;
    for (int64_t i = 0; i < count; i = is_range && i > 0 ? ga_max(i + 1, count - 1) : i + 1) {
        const ga_scalar cell = ga_known_cell(b, node, i);
        if (cell.im != 0 || cell.re != floor(cell.re))
            ga_refuse(b, "An index must be a whole number.");
        else if (cell.re < 1)
            ga_refuse(b, "Indices count from 1.");
        highest = fmax(highest, cell.re);
        is_run &= cell.re == first + (double)i * step;
    }
    if (!ga_is_running(m))
        return run_of(0, 1, (ga_shape){1, 1, GA_FLOAT64});
    return is_run && highest < 0x1p62 ? run_of((int64_t)first - 1, (int64_t)step, node->shape)
                                      : select_listed(m, id, highest);
}

static ga_selection select_item(ga_machine *m, ga_item *item, int64_t size)
{
    ga_builder *b = &m->builder;
    if (item->kind == GA_ITEM_COLON) {
        ga_selection all = run_of(0, 1, (ga_shape){size, 1, GA_FLOAT64});
        all.is_colon = true;
        return all;
    }
    const ga_item at_work = ga_cells_at_work(m);
    if (at_work.kind != GA_ITEM_NOTHING && !ga_is_scalar(ga_item_shape(m, item))) {
        ga_item first = ga_matrix_item(ga_number(m, 1)); /* the others' indices may be anything */
        *item = ga_merged(m, at_work.node, item, &first);
    }
    const ga_id id = ga_cells_of(m, item);
    const ga_shape shape = ga_shape_of(b, id);
    if (ga_is_empty(shape))
        return run_of(0, 1, shape);
    if (item->is_logical)
        return select_masked(m, item, size);
    const ga_node node = ga_is_scalar(shape) ? ga_learn(b, id) : ga_node_of(b, id);
    if (node.is_known || ga_is_leaf_of(&node, GA_LEAF_RANGE) ||
        ga_is_leaf_of(&node, GA_LEAF_LITERAL))
        return select_known(m, id, &node);
    const double highest = ga_dtype_is_complex(shape.dtype) ? INFINITY : highest_of(m, id);
    if (isinf(highest))
        ga_refuse(b, "Every index must be a whole number, 1 or more. If these are a mask, write "
                     "logical(…).");
    return select_listed(m, id, highest);
}

ga_selection ga_select(ga_machine *m, const ga_indices *indices, int which, int64_t size,
                       const char *unit)
{
    ga_builder *b = &m->builder;
    const ga_text_range place = b->at;
    b->at = indices->spans ? indices->spans[which] : place;
    const ga_selection picked = select_item(m, &indices->items[which], size);
    if (unit && picked.highest > size)
        ga_refuse(b, "Index %" PRId64 " is past the end: %s has %" PRId64 " %s%s.", picked.highest,
                  indices->name, size, unit, size == 1 ? "" : "s");
    b->at = place;
    return ga_is_running(m) ? picked : run_of(0, 1, (ga_shape){1, 1, GA_FLOAT64});
}

static ga_id positions_of(ga_machine *m, const ga_selection *picked, int64_t rows, int64_t cols)
{
    ga_builder *b = &m->builder;
    const ga_shape shape = {rows, cols, GA_FLOAT64};
    if (picked->list)
        return ga_reshape(b, picked->list, rows, cols);
    if (ga_is_vector(shape))
        return ga_add_run(b, (double)picked->first, (double)picked->step, shape);
    return ga_reshape(b, positions_of(m, picked, rows * cols, 1), rows, cols);
}

static ga_id offsets_at(ga_machine *m, ga_shape shape, ga_id rows, ga_id cols)
{
    ga_builder *b = &m->builder;
    return ga_binary(b, GA_OP_ADD,
                     ga_binary(b, GA_OP_MULTIPLY, rows, ga_number(m, (double)shape.cols)), cols);
}

ga_id ga_offsets_of(ga_machine *m, ga_shape shape, const ga_selection *picked, int count)
{
    ga_builder *b = &m->builder;
    if (count == 2) {
        const ga_id rows = positions_of(m, &picked[0], picked[0].count, 1);
        return offsets_at(m, shape, rows, positions_of(m, &picked[1], 1, picked[1].count));
    }
    const ga_shape own = picked->list ? ga_shape_of(b, picked->list) : picked->shape;
    const ga_id positions = positions_of(m, picked, own.rows, own.cols);
    if (ga_is_vector(shape))
        return positions;
    /* The half keeps the quotient clear of whole numbers. */
    const ga_id height = ga_number(m, (double)shape.rows);
    const ga_id cols =
        ga_unary(b, GA_OP_FLOOR, ga_binary(b, GA_OP_DIVIDE, plus(m, positions, 0.5), height));
    const ga_id rows =
        ga_binary(b, GA_OP_SUBTRACT, positions, ga_binary(b, GA_OP_MULTIPLY, cols, height));
    return offsets_at(m, shape, rows, cols);
}

static ga_id gather(ga_machine *m, ga_id source, ga_id offsets)
{
    ga_builder *b = &m->builder;
    ga_shape shape = ga_shape_of(b, offsets);
    shape.dtype = ga_shape_of(b, source).dtype;
    if (!b->is_script)
        return ga_refuse_without_script(b);
    return ga_add_binary(b, (ga_node){.kind = GA_NODE_GATHER, .shape = shape}, source, offsets);
}

/* A part of what the host knows stays known, so that sizes(1) can be a size. */
static ga_id take(ga_machine *m, ga_id source, const ga_selection *rows, const ga_selection *cols)
{
    ga_builder *b = &m->builder;
    const ga_node from = ga_node_of(b, source);
    const ga_shape shape = {rows->count, cols->count, from.shape.dtype};
    const bool is_range = ga_is_leaf_of(&from, GA_LEAF_RANGE);
    const int64_t first = rows->first * from.shape.cols + cols->first;
    if (b->is_script && !ga_is_empty(shape) &&
        (from.is_known || is_range || ga_is_leaf_of(&from, GA_LEAF_LITERAL))) {
        const ga_scalar cell = ga_known_cell(b, &from, first);
        const bool is_converted = b->source->dtype != GA_DTYPE_AUTO && cell.re == floor(cell.re) &&
                                  !ga_dtype_is_complex(shape.dtype);
        if (ga_is_scalar(shape))
            return from.is_known
                       ? source
                       : ga_add_cells(b, &cell,
                                      (ga_shape){1, 1, is_converted ? GA_FLOAT64 : shape.dtype});
        if (is_range && ga_is_whole_list(m, source))
            return ga_add_run(b, cell.re,
                              from.leaf.step * (double)(shape.rows > 1 ? rows->step : cols->step),
                              shape);
    }
    if (b->is_script && shape.rows == from.shape.rows && shape.cols == from.shape.cols &&
        rows->step == 1 && cols->step == 1)
        return source;
    return ga_take(b, source, (ga_slice){rows->first, rows->step, cols->first, cols->step, 0},
                   shape.rows, shape.cols);
}

static ga_id index_cells(ga_machine *m, ga_id source, const ga_indices *indices)
{
    ga_builder *b = &m->builder;
    const ga_shape shape = ga_shape_of(b, source);
    const int64_t cells = ga_shape_cells(shape);
    ga_selection picked = ga_select(m, indices, 0, cells, "cell");
    if (!ga_is_running(m))
        return 0;
    if (picked.is_colon)
        return ga_reshape(b, source, cells, 1);
    /* A vector keeps its direction. */
    if (ga_is_vector(shape) && !ga_is_scalar(shape) && ga_is_vector(picked.shape))
        picked.shape = (ga_shape){shape.rows == 1 ? 1 : picked.count,
                                  shape.rows == 1 ? picked.count : 1, GA_FLOAT64};
    const ga_shape result = picked.shape;
    if (picked.count == 0)
        return ga_add_filled(b, (ga_shape){result.rows, result.cols, shape.dtype}, 0);
    if (picked.list) {
        picked.list = ga_reshape(b, picked.list, result.rows, result.cols);
        const ga_id listed = gather(m, source, ga_offsets_of(m, shape, &picked, 1));
        ga_label_gathered(m, listed, source, (ga_indexed){&picked, indices->items, 1});
        return listed;
    }
    const ga_shape one = {1, 1, GA_FLOAT64};
    const ga_selection row = run_of(picked.count == 1 ? picked.first % shape.rows : 0, 1, one);
    const ga_selection col = run_of(picked.count == 1 ? picked.first / shape.rows : 0, 1, one);
    if (picked.count == 1)
        return take(m, source, &row, &col);
    if (result.cols == 1)
        return take(m, ga_reshape(b, source, cells, 1), &picked, &col);
    return ga_reshape(b, take(m, ga_reshape(b, source, 1, cells), &row, &picked), result.rows,
                      result.cols);
}

ga_id ga_pick(ga_machine *m, ga_id source, const ga_selection picked[2])
{
    if ((!picked[0].list && !picked[1].list) || picked[0].count * picked[1].count == 0)
        return take(m, source, &picked[0], &picked[1]);
    return gather(m, source, ga_offsets_of(m, ga_shape_of(&m->builder, source), picked, 2));
}

static ga_id index_rows_and_columns(ga_machine *m, ga_id source, const ga_indices *indices)
{
    ga_builder *b = &m->builder;
    const ga_shape shape = ga_shape_of(b, source);
    ga_selection picked[2] = {ga_select(m, indices, 0, shape.rows, "row")};
    picked[1] = ga_select(m, indices, 1, shape.cols, "column");
    if (ga_is_elementwise(m) && picked[0].count * picked[1].count > 1) { /* a pair for each cell */
        const ga_id rows = positions_of(m, &picked[0], picked[0].shape.rows, picked[0].shape.cols);
        const ga_id cols = positions_of(m, &picked[1], picked[1].shape.rows, picked[1].shape.cols);
        return gather(m, source, offsets_at(m, shape, rows, cols));
    }
    const ga_id part = ga_pick(m, source, picked);
    if (part != source && ga_node_in(m, part)->kind == GA_NODE_GATHER)
        ga_label_gathered(m, part, source, (ga_indexed){picked, indices->items, 2});
    return part;
}

bool ga_masks_whole(ga_machine *m, ga_shape shape, ga_indices indices)
{
    if (indices.count != 1 || !indices.items->is_logical)
        return false;
    const ga_shape mask = ga_shape_of(&m->builder, ga_cells_of(m, indices.items));
    return mask.rows == shape.rows && mask.cols == shape.cols && ga_shape_cells(shape) > 1;
}

ga_item ga_index_item(ga_machine *m, ga_item *source, ga_indices indices)
{
    if (ga_involves_pages(source, &indices))
        return ga_index_array(m, source, indices);
    const ga_id id = ga_cells_of(m, source);
    ga_item result = *source;
    if (indices.count == 0 && !m->builder.is_script)
        ga_refuse(&m->builder, "%s is a matrix, so it takes one index or two.", indices.name);
    if (ga_masks_whole(m, ga_shape_of(&m->builder, id), indices))
        result.mask = indices.items->node;
    else if (indices.count > 0)
        result.node = (indices.count == 1 ? index_cells : index_rows_and_columns)(m, id, &indices);
    return result;
}
