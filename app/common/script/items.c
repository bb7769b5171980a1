/* Reading items as matrices. */
#include "script/label_parts.h"
#include "script/pages.h"

#include <math.h>
#include <string.h>

static void refuse_kind(ga_machine *m, const ga_item *item)
{
    static const char *const faults[] = {
        [GA_ITEM_NOTHING] = "This has no value.",
        [GA_ITEM_COLON] = "A colon by itself can only be an index.",
        [GA_ITEM_TEXT] =
            "This needs a matrix or a number. Text can only be printed, or be an option.",
        [GA_ITEM_FUNCTION] = "This needs a matrix or a number, not a function. Call it with ( ).",
        [GA_ITEM_OBJECT] = "This needs a matrix or a number, not a device or a generator."};
    ga_refuse(&m->builder, "%s", faults[item->kind < GA_COUNT(faults) ? item->kind : 0]);
}

typedef struct counted {
    ga_id node, mask, cells;
} counted;

static void take_count(ga_machine *m, ga_item *item, void *context)
{
    (void)m;
    const counted *c = context;
    if (item->kind == GA_ITEM_MATRIX && item->node == c->node && item->mask == c->mask) {
        item->node = c->cells;
        item->mask = 0;
    }
}

/* The variable that it came from gets the cells too, so that its mask is counted once. */
static void count_masked(ga_machine *m, ga_item *item)
{
    ga_builder *b = &m->builder;
    const ga_shape shape = ga_shape_of(b, item->node);
    ga_item mask = ga_logical_item(item->mask);
    ga_selection picked = {.list = ga_find_positions(m, &mask)};
    const int64_t count = ga_shape_of(b, picked.list).rows;
    const ga_shape result = {shape.rows == 1 ? 1 : count, shape.rows == 1 ? count : 1, shape.dtype};
    picked.list = ga_reshape(b, picked.list, result.rows, result.cols);
    const ga_id offsets = ga_offsets_of(m, shape, &picked, 1);
    counted c = {
        item->node, item->mask,
        ga_add_binary(b, (ga_node){.kind = GA_NODE_GATHER, .shape = result}, item->node, offsets)};
    picked.count = count;
    ga_label_gathered(m, c.cells, c.node, (ga_indexed){&picked, &mask, 1});
    take_count(m, item, &c);
    ga_visit_items(m, false, take_count, &c);
}

ga_id ga_cells_of(ga_machine *m, ga_item *item)
{
    if (item->kind == GA_ITEM_BRACKETS)
        *item = ga_matrix_item(ga_add_filled(&m->builder, (ga_shape){0, 0, GA_FLOAT64}, 0));
    if (item->kind != GA_ITEM_MATRIX) {
        refuse_kind(m, item);
        *item = ga_matrix_item(0);
    }
    if (item->more_pages) {
        ga_refuse(&m->builder,
                  "This needs a matrix, not a %s array. Pick one page, as in A(:, :, 1).",
                  ga_dims_size(ga_dims_of(m, item)).text);
        *item = ga_matrix_item(0);
    }
    if (item->mask)
        count_masked(m, item);
    return item->node;
}

ga_id ga_converted(ga_machine *m, const ga_item *item)
{
    ga_builder *b = &m->builder;
    const bool is_single = b->source->dtype != GA_DTYPE_AUTO &&
                           ga_computes_in_single(b->source->dtype) &&
                           !ga_node_in(m, item->node)->is_known;
    return item->is_logical ? ga_cast(b, item->node, is_single ? GA_FLOAT32 : GA_FLOAT64)
                            : item->node;
}

ga_id ga_numbers_of(ga_machine *m, ga_item *item)
{
    ga_cells_of(m, item);
    return ga_converted(m, item);
}

ga_shape ga_item_shape(ga_machine *m, ga_item *item)
{
    if (item->kind == GA_ITEM_TEXT)
        return (ga_shape){item->text[0] != '\0',
                          ga_text_column(item->text, (int32_t)strlen(item->text)) - 1, GA_FLOAT64};
    if (item->kind == GA_ITEM_BRACKETS)
        return (ga_shape){0, 0, GA_FLOAT64};
    if (item->kind == GA_ITEM_FUNCTION || item->kind == GA_ITEM_OBJECT)
        return (ga_shape){1, 1, GA_FLOAT64};
    return ga_shape_of(&m->builder, ga_cells_of(m, item));
}

ga_id ga_nonzero(ga_machine *m, const ga_item *item)
{
    return item->is_logical ? item->node
                            : ga_test(&m->builder, GA_OP_UNEQUAL, item->node, ga_number(m, 0));
}

ga_id ga_count_true(ga_machine *m, ga_id mask)
{
    return ga_reduce(&m->builder, GA_REDUCE_SUM, GA_BOTH, ga_cast(&m->builder, mask, GA_FLOAT64));
}

static bool is_same(const ga_machine *m, ga_id a, ga_id b, int depth)
{
    const ga_node *x = ga_node_in(m, a);
    const ga_node *y = ga_node_in(m, b);
    if (a == b || x->kind != y->kind || x->shape.dtype != y->shape.dtype)
        return a == b;
    if (x->kind == GA_NODE_CONSTANT)
        return x->value.re == y->value.re && x->value.im == y->value.im;
    if (x->kind == GA_NODE_VIEW || x->kind == GA_NODE_RESHAPE || x->kind == GA_NODE_TRANSPOSE)
        return x->shape.rows == y->shape.rows && x->shape.cols == y->shape.cols &&
               (x->kind != GA_NODE_VIEW || !memcmp(&x->view, &y->view, sizeof x->view)) &&
               is_same(m, x->args[0], y->args[0], depth);
    return x->kind == GA_NODE_MAP && x->op == y->op && x->op != GA_OP_CAST && depth > 0 &&
           is_same(m, x->args[0], y->args[0], depth - 1) &&
           (x->arg_count == 1 || is_same(m, x->args[1], y->args[1], depth - 1));
}

bool ga_is_same_mask(const ga_machine *m, ga_id a, ga_id b)
{
    enum { DEEPEST = 4 };
    return is_same(m, a, b, DEEPEST);
}

ga_id ga_common_mask(const ga_machine *m, const ga_item *items, int count)
{
    ga_id mask = 0;
    for (const ga_item *item = items; item < items + count; item++) {
        if (item->kind != GA_ITEM_MATRIX ||
            (item->mask ? mask && !ga_is_same_mask(m, mask, item->mask)
                        : !ga_is_scalar(ga_node_in(m, item->node)->shape)))
            return 0;
        mask = item->mask ? item->mask : mask;
    }
    return mask;
}

bool ga_folds_lists(const ga_machine *m)
{
    bool is_index = false;
    for (int32_t i = 0; !m->builder.is_script && i < m->open_count; i++)
        is_index |= m->opens[i].callee->kind == GA_ITEM_MATRIX;
    return m->builder.is_script || is_index;
}

static bool is_whole(ga_scalar x)
{
    return x.im == 0 && fabs(x.re) < 0x1p40 && x.re == floor(x.re);
}

bool ga_is_whole_list(const ga_machine *m, ga_id id)
{
    const ga_node *node = ga_node_in(m, id);
    const bool is_range = ga_is_leaf_of(node, GA_LEAF_RANGE);
    if (ga_dtype_is_complex(node->shape.dtype) ||
        !(node->kind == GA_NODE_CONSTANT || is_range || ga_is_leaf_of(node, GA_LEAF_LITERAL)))
        return false;
    const int64_t count = ga_shape_cells(node->shape);
    for (int64_t i = 0; i < (is_range ? ga_min(count, 2) : count); i++)
        if (!is_whole(ga_known_cell(&m->builder, node, i)))
            return false;
    return true;
}

ga_object *ga_add_object(ga_machine *m, int32_t items, size_t more_bytes)
{
    ga_object *object = calloc(1, sizeof *object + (size_t)items * sizeof(ga_item) + more_bytes);
    if (!object) {
        ga_refuse_memory(&m->builder);
        return NULL;
    }
    object->next = m->objects;
    object->count = items;
    m->collects_at -= 1 + (int32_t)(more_bytes / sizeof(ga_node));
    return m->objects = object;
}

ga_item ga_text_item(ga_machine *m, const char *text)
{
    const size_t size = text ? strlen(text) + 1 : 0;
    ga_object *object = text ? ga_add_object(m, 0, size) : NULL;
    return (ga_item){.kind = GA_ITEM_TEXT,
                     .text = object ? memcpy(object->items, text, size) : "",
                     .object = object};
}
