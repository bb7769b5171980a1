/* Indexing arrays, and assigning to them. Three indices pick rows and columns of the stack or, if
 * those rows are not evenly spaced, a view. With fewer, the pages count as lying side by side. */
#include "script/pages.h"

#include <inttypes.h>

static const char *const units[] = {"row", "column", "page"};

static bool is_first_or_all(const ga_machine *m, const ga_item *index)
{
    const ga_node *node = ga_node_in(m, index->node);
    return index->kind == GA_ITEM_COLON ||
           (index->kind == GA_ITEM_MATRIX && node->is_known && node->value.re == 1);
}

bool ga_involves_pages(const ga_item *source, const ga_indices *indices)
{
    return source->more_pages || indices->count > 2 ||
           ga_any_has_pages(indices->items, indices->count);
}

static void drop_further_indices(ga_machine *m, ga_indices *indices)
{
    for (; indices->count > GA_DIMENSIONS; indices->count--)
        if (!is_first_or_all(m, &indices->items[indices->count - 1]))
            ga_refuse(&m->builder,
                      "%s has %d indices here, but more than three dimensions are not supported.",
                      indices->name, indices->count);
    for (int i = 0; indices->count > 1 && i < indices->count; i++)
        if (indices->items[i].more_pages)
            indices->items[i] = ga_in_one_column(m, indices->items[i]);
}

/* Turns a single known index within the array into three, which need no copy of it. */
static bool splits_in_three(ga_machine *m, ga_dims dims, ga_indices *indices, ga_item three[3])
{
    const ga_item *index = indices->items;
    if (indices->count != 1 || index->kind != GA_ITEM_MATRIX || index->is_logical || index->mask)
        return false;
    const ga_node *node = ga_node_in(m, index->node);
    if (!node->is_known || !ga_is_whole_list(m, index->node) || node->value.re < 1 ||
        node->value.re > (double)ga_dims_cells(dims))
        return false;
    int64_t rest = (int64_t)node->value.re - 1;
    for (int i = 0; i < GA_DIMENSIONS; rest /= dims.of[i++])
        three[i] = ga_matrix_item(ga_number(m, (double)(rest % dims.of[i] + 1)));
    *indices = (ga_indices){indices->name, three, GA_DIMENSIONS, NULL};
    return true;
}

static bool have_same_dims(ga_machine *m, ga_item *a, ga_item *b)
{
    const ga_dims first = ga_dims_of(m, a);
    const ga_dims second = ga_dims_of(m, b);
    return first.of[0] == second.of[0] && first.of[1] == second.of[1] &&
           first.of[2] == second.of[2];
}

/* Pages of one row would lie side by side as a row, whose parts are rows too. */
static ga_item as_matrix(ga_machine *m, ga_item item, int index_count)
{
    const bool is_row = item.more_pages && ga_dims_of(m, &item).of[GA_ROWS] == 1;
    return !item.more_pages             ? item
           : is_row && index_count == 1 ? ga_in_one_column(m, item)
                                        : ga_side_by_side(m, item);
}

/* ---- Three indices --------------------------------------------------------------------------- */

static ga_dims counts_of(const ga_selection picked[GA_DIMENSIONS])
{
    return (ga_dims){{picked[GA_ROWS].count, picked[GA_COLS].count, picked[GA_PAGES].count}};
}

static bool are_runs(const ga_selection picked[GA_DIMENSIONS])
{
    return !picked[GA_ROWS].list && !picked[GA_COLS].list && !picked[GA_PAGES].list;
}

static int64_t place_box(ga_dims dims, const ga_selection picked[GA_DIMENSIONS], ga_dims *strides)
{
    int64_t offset = 0;
    *strides = ga_strides_of(dims);
    for (int i = 0; i < GA_DIMENSIONS; i++) {
        offset += picked[i].first * strides->of[i];
        strides->of[i] *= picked[i].step;
    }
    return offset;
}

/* The rows of the stack that two selections pick. They are a list unless they are evenly spaced. */
static ga_selection stacked_rows(ga_machine *m, ga_dims dims,
                                 const ga_selection picked[GA_DIMENSIONS])
{
    const ga_selection rows = picked[GA_ROWS];
    const ga_selection pages = picked[GA_PAGES];
    const int64_t height = dims.of[GA_ROWS];
    const int64_t count = rows.count * pages.count;
    const int64_t step = rows.count > 1 ? rows.step : pages.step * height;
    ga_selection all = {{count, 1, GA_FLOAT64},
                        count,
                        count ? (pages.highest - 1) * height + rows.highest : 0,
                        pages.first * height + rows.first,
                        count > 1 ? step : 1,
                        0,
                        false};
    if (count == 0 || (!rows.list && !pages.list &&
                       (pages.count == 1 || rows.count * step == pages.step * height)))
        return all;
    const ga_id offsets = ga_offsets_of(m, (ga_shape){dims.of[GA_PAGES], height, GA_FLOAT64},
                                        (ga_selection[]){pages, rows}, 2);
    all.list = ga_relaid(m, ga_matrix_item(offsets), (ga_dims){{count, 1, 1}}).node;
    return all;
}

static bool is_box(ga_dims dims, const ga_selection picked[GA_DIMENSIONS])
{
    ga_dims strides;
    place_box(dims, picked, &strides);
    return are_runs(picked) && ga_dims_cells(counts_of(picked)) > 0 &&
           ga_view_for(counts_of(picked), 0, strides).jump != 0;
}

static ga_item index_box(ga_machine *m, ga_item *source, const ga_indices *indices)
{
    const ga_dims dims = ga_dims_of(m, source);
    ga_selection picked[GA_DIMENSIONS];
    ga_dims strides;
    for (int i = 0; i < GA_DIMENSIONS; i++)
        picked[i] = ga_select(m, indices, i, dims.of[i], units[i]);
    const int64_t offset = place_box(dims, picked, &strides);
    if (!ga_is_running(m))
        return ga_matrix_item(0);
    if (is_box(dims, picked))
        return ga_viewed(m, *source, counts_of(picked), offset, strides);
    ga_item part = *source;
    part.node =
        ga_pick(m, source->node, (ga_selection[]){stacked_rows(m, dims, picked), picked[GA_COLS]});
    return ga_relaid(m, part, counts_of(picked));
}

/* ---- Reading --------------------------------------------------------------------------------- */

static ga_item index_by_one(ga_machine *m, ga_item *source, ga_indices indices)
{
    ga_item *index = indices.items;
    const bool has_shape = index->kind == GA_ITEM_MATRIX && !index->is_logical;
    const ga_dims dims = has_shape ? ga_dims_of(m, index) : (ga_dims){{0}};
    if (index->kind == GA_ITEM_COLON)
        return ga_in_one_column(m, *source);
    ga_item matrix = as_matrix(m, *source, 1);
    *index = has_shape ? ga_stacked(*index) : as_matrix(m, *index, 1);
    const ga_item part = ga_index_item(m, &matrix, indices);
    return has_shape && ga_is_running(m) ? ga_relaid(m, part, dims) : part;
}

ga_item ga_index_array(ga_machine *m, ga_item *source, ga_indices indices)
{
    ga_item three[GA_DIMENSIONS];
    if (!source->more_pages)
        ga_cells_of(m, source);
    drop_further_indices(m, &indices);
    if (indices.count == 0 || !ga_is_running(m))
        return *source;
    source->symmetric = 0;
    if (indices.count == GA_DIMENSIONS ||
        splits_in_three(m, ga_dims_of(m, source), &indices, three))
        return index_box(m, source, &indices);
    if (indices.count == 1)
        return index_by_one(m, source, indices);
    ga_item matrix = as_matrix(m, *source, 2);
    return ga_index_item(m, &matrix, indices);
}

/* ---- Assigning ------------------------------------------------------------------------------- */

static int list_long_sizes(ga_dims dims, int64_t sizes[GA_DIMENSIONS])
{
    int count = 0;
    for (int i = 0; i < GA_DIMENSIONS; i++)
        if (dims.of[i] != 1)
            sizes[count++] = dims.of[i];
    return count;
}

static bool fits(ga_dims value, ga_dims part)
{
    int64_t given[GA_DIMENSIONS] = {0};
    int64_t wanted[GA_DIMENSIONS] = {0};
    list_long_sizes(value, given);
    list_long_sizes(part, wanted);
    return (given[0] == wanted[0] && given[1] == wanted[1] && given[2] == wanted[2] &&
            ga_dims_cells(value) == ga_dims_cells(part)) ||
           ga_dims_cells(value) + ga_dims_cells(part) == 0;
}

/* In [], the colons take the value's sizes in turn. */
static void fit_colons(ga_selection picked[GA_DIMENSIONS], ga_dims value)
{
    int64_t sizes[GA_DIMENSIONS] = {1, 1, 1};
    const int count = list_long_sizes(value, sizes);
    int open = 0;
    for (int i = 0; i < GA_DIMENSIONS; i++)
        open += picked[i].is_colon || picked[i].count != 1;
    const bool keeps_places = count < open && (open == GA_DIMENSIONS || value.of[GA_PAGES] == 1);
    for (int i = 0, next = 0; i < GA_DIMENSIONS; i++) {
        if (picked[i].is_colon)
            picked[i].count = picked[i].highest = keeps_places ? value.of[next] : sizes[next];
        next += picked[i].is_colon || picked[i].count != 1;
    }
}

static ga_item zeros_like(ga_machine *m, ga_item like, ga_dims dims)
{
    const ga_shape shape = {dims.of[GA_ROWS] * dims.of[GA_PAGES], dims.of[GA_COLS],
                            ga_node_in(m, like.node)->shape.dtype};
    like.node = ga_add_filled(&m->builder, shape, 0);
    return ga_relaid(m, like, dims);
}

/* A stack that only gets more pages, whole ones, may grow where it lies. */
static void grow(ga_machine *m, ga_item *target, ga_dims to,
                 const ga_selection picked[GA_DIMENSIONS])
{
    for (int i = 0; i < GA_DIMENSIONS && ga_is_running(m); i++) {
        ga_dims more = ga_dims_of(m, target);
        more.of[i] = to.of[i] - more.of[i];
        if (more.of[i] == 0 || (i == GA_PAGES && picked[GA_ROWS].highest == to.of[GA_ROWS] &&
                                !is_box(to, picked) && picked[GA_COLS].count > 0))
            continue;
        *target = ga_concatenated(m, i, (ga_item[]){*target, zeros_like(m, *target, more)}, 2);
    }
}

static void assign_box(ga_machine *m, ga_item *target, const ga_indices *indices, ga_item *value)
{
    const bool is_new = target->kind == GA_ITEM_BRACKETS;
    const ga_dims given = ga_dims_of(m, value);
    ga_dims dims = ga_dims_of(m, target);
    ga_selection picked[GA_DIMENSIONS];
    for (int i = 0; i < GA_DIMENSIONS; i++)
        picked[i] = ga_select(m, indices, i, dims.of[i], NULL);
    const bool is_bare = dims.of[GA_ROWS] + dims.of[GA_COLS] == 0 && dims.of[GA_PAGES] == 1;
    if (is_bare)
        fit_colons(picked, given);
    const ga_dims part = counts_of(picked);
    if (ga_dims_cells(given) != 1 && !fits(given, part))
        ga_refuse(&m->builder, "Cannot assign %s to a %s part of %s.", ga_dims_size(given).text,
                  ga_dims_size(part).text, indices->name);
    if (!ga_is_running(m) || ga_dims_cells(part) == 0)
        return;
    for (int i = 0; i < GA_DIMENSIONS; i++)
        dims.of[i] = ga_max(dims.of[i], picked[i].highest);
    if (is_bare && (is_new || ga_node_in(m, target->node)->shape.dtype == GA_FLOAT64)) {
        const bool is_truth = is_new && value->is_logical;
        *target =
            zeros_like(m, ga_matrix_item(is_truth ? value->node : ga_converted(m, value)), dims);
        target->is_logical = is_truth;
    } else if (ga_dims_cells(ga_dims_of(m, target)) == 0) {
        *target = zeros_like(m, *target, dims);
    }
    grow(m, target, dims, picked);
    if (ga_dims_cells(given) != 1)
        *value = ga_stacked(ga_reshaped(m, *value, part));
    *target = ga_stacked(*target);
    ga_dims strides;
    const int64_t offset = place_box(dims, picked, &strides);
    if (is_box(dims, picked))
        ga_assign_view(
            m, target, ga_view_for(part, offset, strides),
            (ga_shape){part.of[GA_ROWS] * part.of[GA_PAGES], part.of[GA_COLS], GA_FLOAT64}, value);
    else
        ga_assign_picked(m, target,
                         (ga_selection[]){stacked_rows(m, dims, picked), picked[GA_COLS]}, value);
    *target = ga_relaid(m, *target, dims);
}

static void delete_along(ga_machine *m, ga_item *target, const ga_indices *indices,
                         ga_item *nothing)
{
    const ga_dims dims = ga_dims_of(m, target);
    int along = GA_ROWS;
    int others = 0;
    for (int i = 0; i < indices->count; i++) {
        const ga_item *index = &indices->items[i];
        const bool takes_all = index->kind == GA_ITEM_COLON ||
                               (i == GA_PAGES && dims.of[i] == 1 && along != GA_PAGES &&
                                others > 0 && is_first_or_all(m, index));
        along = takes_all ? along : i;
        others += !takes_all;
    }
    if (others > 1 || indices->count < 2)
        ga_refuse(&m->builder,
                  "Only whole rows, columns or pages can be deleted, as in %s(:, :, 2) = [].",
                  indices->name);
    ga_item at[] = {{.kind = GA_ITEM_COLON}, {.kind = GA_ITEM_COLON}};
    at[along == GA_COLS] = indices->items[along];
    ga_select(m, indices, along, dims.of[along], units[along]);
    *target = ga_lines_along(m, *target, along);
    ga_assign_part(m, target, (ga_indices){indices->name, at, 2, NULL}, nothing);
    *target = ga_from_lines(m, *target, dims, along);
}

static void refuse_growth(ga_machine *m, const char *name, ga_dims dims)
{
    ga_refuse(&m->builder, "%s is %s. Give three indices to make it grow.", name,
              ga_dims_size(dims).text);
}

/* With one index or two, an array keeps its size. The order of the cells does not matter to a mask
 * and a single number. */
static void assign_as_matrix(ga_machine *m, ga_item *target, ga_indices indices, ga_item *value)
{
    const ga_dims dims = ga_dims_of(m, target);
    const bool had_pages = target->more_pages;
    const bool is_plain = indices.count == 1 && indices.items->is_logical && !value->mask &&
                          ga_dims_cells(ga_dims_of(m, value)) == 1 &&
                          have_same_dims(m, target, indices.items);
    if (value->more_pages) {
        int64_t sizes[GA_DIMENSIONS] = {1, 1, 1};
        const bool is_flat = list_long_sizes(ga_dims_of(m, value), sizes) < GA_DIMENSIONS;
        if (indices.count == 2 && !is_flat)
            ga_refuse(&m->builder, "Cannot assign %s to a part of %s that has two indices.",
                      ga_dims_size(ga_dims_of(m, value)).text, indices.name);
        *value = indices.count == 1 || !is_flat
                     ? ga_in_one_column(m, *value)
                     : ga_reshaped(m, *value, (ga_dims){{sizes[0], sizes[1], 1}});
    }
    if (had_pages && indices.count == 1 && indices.items->kind == GA_ITEM_MATRIX &&
        !indices.items->is_logical && !indices.items->more_pages &&
        ga_select(m, &indices, 0, 0, NULL).highest > ga_dims_cells(dims))
        refuse_growth(m, indices.name, dims);
    *target = is_plain ? ga_stacked(*target) : as_matrix(m, *target, indices.count);
    *indices.items = is_plain ? ga_stacked(*indices.items) : as_matrix(m, *indices.items, 1);
    ga_assign_part(m, target, indices, value);
    if (!had_pages || !ga_is_running(m))
        return;
    if (ga_dims_cells(ga_dims_of(m, target)) != ga_dims_cells(dims))
        refuse_growth(m, indices.name, dims);
    else
        *target = (is_plain ? ga_relaid : ga_reshaped)(m, *target, dims);
}

void ga_assign_to_array(ga_machine *m, ga_item *target, ga_indices indices, ga_item *value)
{
    ga_item three[GA_DIMENSIONS];
    drop_further_indices(m, &indices);
    target->symmetric = 0;
    if (indices.count == 0)
        ga_refuse(&m->builder, "%s needs an index here.", indices.name);
    if (!target->more_pages && target->kind != GA_ITEM_BRACKETS)
        ga_cells_of(m, target);
    if (!value->more_pages && value->kind != GA_ITEM_BRACKETS &&
        (indices.count > 1 || !value->mask))
        ga_cells_of(m, value);
    if (!ga_is_running(m))
        return;
    if (value->kind == GA_ITEM_BRACKETS)
        delete_along(m, target, &indices, value);
    else if (indices.count == GA_DIMENSIONS ||
             splits_in_three(m, ga_dims_of(m, target), &indices, three))
        assign_box(m, target, &indices, value);
    else
        assign_as_matrix(m, target, indices, value);
}
