/* [1 2; 3 4] is one literal matrix; [A B; C D] joins its parts. */
#include "script/pages.h"

#include <string.h>

/* A list of indices such as [2:n 1] stays known to the host, within these limits. */
enum { MOST_LISTED = 1 << 16, MOST_COPIED = 256 };

typedef struct row_list {
    ga_id *parts;     /* of all rows, in order */
    int32_t *lengths; /* of each row */
    int32_t part_count, count;
} row_list;

static ga_item join_texts(ga_machine *m, const ga_item *items, int32_t count)
{
    size_t length = 0;
    for (int32_t i = 0; i < count - 1; i++) {
        if (items[i].kind == GA_ITEM_TEXT)
            length += strlen(items[i].text);
        else if (items[i].kind != GA_ITEM_BRACKETS)
            ga_refuse(&m->builder, "Text can only be joined with other text, in one row. Convert a "
                                   "number with num2str.");
    }
    if (length > GA_MAX_PRINTED)
        ga_refuse(&m->builder, "A text has at most 64 KiB.");
    ga_object *object = ga_is_running(m) ? ga_add_object(m, 0, length + 1) : NULL;
    char *end = object ? (char *)object->items : NULL;
    for (int32_t i = 0; end && i < count - 1; i++)
        end = items[i].kind == GA_ITEM_TEXT ? stpcpy(end, items[i].text) : end;
    return (ga_item){
        .kind = GA_ITEM_TEXT, .text = object ? (char *)object->items : "", .object = object};
}

static bool are_numbers(const ga_builder *b, const ga_id *parts, int32_t count)
{
    for (int32_t i = 0; i < count; i++)
        if (!ga_is_plain_number(b, parts[i]))
            return false;
    return count > 1;
}

/* 0 unless the parts are known whole numbers that make one row, or one column. */
static ga_id join_lists(ga_machine *m, int axis, const ga_id *parts, int32_t count)
{
    ga_builder *b = &m->builder;
    int64_t cells = 0;
    int64_t copied = 0;
    ga_dtype dtype = GA_FLOAT64;
    for (int32_t i = 0; i < count; i++) {
        const ga_node *part = ga_node_in(m, parts[i]);
        cells += ga_shape_cells(part->shape);
        copied += ga_is_leaf_of(part, GA_LEAF_RANGE) ? 1 : ga_shape_cells(part->shape);
        dtype = ga_common_dtype(b, dtype, part->shape.dtype);
        if (cells > MOST_LISTED || copied > MOST_COPIED || !ga_is_whole_list(m, parts[i]) ||
            (axis == GA_DOWN ? part->shape.cols : part->shape.rows) != 1)
            return 0;
    }
    ga_scalar *list = count > 1 && ga_folds_lists(m) ? malloc((size_t)cells * sizeof *list) : NULL;
    for (int64_t i = 0, at = 0; list && i < count; i++)
        for (int64_t k = 0; k < ga_shape_cells(ga_shape_of(b, parts[i])); k++)
            list[at++] = ga_known_cell(b, ga_node_in(m, parts[i]), k);
    const ga_id joined = list ? ga_add_cells(b, list,
                                             (ga_shape){axis == GA_DOWN ? cells : 1,
                                                        axis == GA_DOWN ? 1 : cells, dtype})
                              : 0;
    free(list);
    return joined;
}

/* An empty part that does not fit the others is left out, as [] always is. Reorders nothing, but
 * overwrites `parts`. */
static ga_id join(ga_machine *m, int axis, ga_id *parts, int32_t count)
{
    ga_builder *b = &m->builder;
    bool has_cells = false;
    ga_dtype dtype = GA_FLOAT64;
    for (int32_t i = 0; i < count; i++) {
        has_cells |= !ga_is_empty(ga_shape_of(b, parts[i]));
        dtype = ga_common_dtype(b, dtype, ga_shape_of(b, parts[i]).dtype);
    }
    int32_t kept = 0;
    for (int32_t i = 0; i < count; i++) {
        const ga_shape shape = ga_shape_of(b, parts[i]);
        if (has_cells ? !ga_is_empty(shape) : shape.rows + shape.cols > 0)
            parts[kept++] = parts[i];
    }
    const ga_id list = has_cells ? join_lists(m, axis, parts, kept) : 0;
    return ga_cast(b, list ? list : kept > 0 ? ga_join(b, axis, parts, kept) : parts[0], dtype);
}

static ga_id build(ga_machine *m, row_list *rows)
{
    ga_builder *b = &m->builder;
    const int32_t cols = rows->lengths[0];
    if (are_numbers(b, rows->parts, rows->part_count)) {
        for (int32_t row = 1; row < rows->count; row++)
            if (rows->lengths[row] != cols)
                return ga_refuse(b, "Row %d of this matrix has %d value%s, but row 1 has %d.",
                                 row + 1, rows->lengths[row], rows->lengths[row] == 1 ? "" : "s",
                                 cols);
        return ga_add_literal(b, rows->parts, rows->count, cols);
    }
    ga_id *parts = rows->parts;
    for (int32_t row = 0; row < rows->count; row++) {
        const int32_t length = rows->lengths[row];
        rows->lengths[row] = are_numbers(b, parts, length) ? ga_add_literal(b, parts, 1, length)
                                                           : join(m, GA_ACROSS, parts, length);
        parts += length;
    }
    return join(m, GA_DOWN, rows->lengths, rows->count);
}

ga_item ga_join_items(ga_machine *m, ga_item *items, int32_t count)
{
    ga_item result = ga_logical_item(0);
    bool has_cells = false;
    if (ga_any_has_pages(items, count))
        return ga_join_arrays(m, items, count);
    for (int32_t i = 0; i < count; i++) {
        if (items[i].kind == GA_ITEM_TEXT)
            return join_texts(m, items, count);
        const bool is_part = items[i].kind != GA_ITEM_ROW_END && items[i].kind != GA_ITEM_BRACKETS;
        result.is_logical &= !is_part || items[i].is_logical;
        has_cells |= is_part;
    }
    if (!has_cells)
        return (ga_item){.kind = GA_ITEM_BRACKETS};
    row_list rows = {.parts = calloc(2 * (size_t)count, sizeof(ga_id))};
    if (!rows.parts)
        return ga_matrix_item(ga_refuse_memory(&m->builder));
    rows.lengths = rows.parts + count;
    for (int32_t i = 0; i < count; i++) {
        if (items[i].kind == GA_ITEM_ROW_END) {
            rows.count++;
            continue;
        }
        rows.parts[rows.part_count++] =
            (result.is_logical ? ga_cells_of : ga_numbers_of)(m, &items[i]);
        rows.lengths[rows.count]++;
    }
    result.node = build(m, &rows);
    free(rows.parts);
    return result;
}
