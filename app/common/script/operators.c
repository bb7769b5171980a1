/* Operators on items. */
#include "expr/lexer.h"
#include "script/pages.h"

#include <math.h>
#include <string.h>

enum { MOST_FOLDED = 16 /* cells of a literal, such as a size, in whole-number arithmetic */ };

/* ---- Indices and sizes, which the host works out --------------------------------------------- */

static ga_id fold_range(ga_machine *m, ga_op op, const ga_node *x, const ga_node *y, ga_shape shape)
{
    const ga_builder *b = &m->builder;
    double cells[2];
    for (int i = 0; i < 2; i++) {
        const double left = ga_known_cell(b, x, i).re;
        const double right = ga_known_cell(b, y, i).re;
        cells[i] = op == GA_OP_ADD        ? left + right
                   : op == GA_OP_SUBTRACT ? left - right
                                          : left * right;
    }
    const double most = fabs(cells[0]) + fabs(cells[1] - cells[0]) * (double)ga_shape_cells(shape);
    /* 0 * -1 is -0, which a range does not give. */
    if (most >= (ga_computes_in_single(shape.dtype) ? 0x1p24 : 0x1p53) ||
        (op == GA_OP_MULTIPLY && (x->is_known ? x : y)->value.re <= 0))
        return 0;
    return ga_add_run(&m->builder, cells[0], cells[1] - cells[0], shape);
}

/* 0 unless both are whole numbers, and the result is a range or a few cells. */
static ga_id fold_lists(ga_machine *m, ga_op op, ga_id x_id, ga_id y_id)
{
    ga_builder *b = &m->builder;
    const ga_node *first = ga_node_in(m, x_id);
    const ga_node *second = ga_node_in(m, y_id);
    if (op == GA_OP_DIVIDE || op == GA_OP_POWER || first->is_known == second->is_known)
        return 0;
    const ga_node x = *first;
    const ga_node y = *second;
    const ga_node *list = x.is_known ? &y : &x;
    const bool is_range = ga_is_leaf_of(list, GA_LEAF_RANGE);
    if ((!is_range && ga_shape_cells(list->shape) > MOST_FOLDED) || ga_is_scalar(list->shape) ||
        (x.is_known ? x : y).shape.dtype != GA_FLOAT64 || ga_dtype_is_integer(list->shape.dtype) ||
        !ga_is_whole_list(m, x_id) || !ga_is_whole_list(m, y_id) || !ga_folds_lists(m))
        return 0;
    if (is_range)
        return fold_range(m, op, &x, &y, list->shape);
    ga_scalar cells[MOST_FOLDED];
    for (int64_t i = 0; i < ga_shape_cells(list->shape); i++) {
        const double left = ga_known_cell(b, &x, i).re;
        const double right = ga_known_cell(b, &y, i).re;
        cells[i] = (ga_scalar){op == GA_OP_ADD        ? left + right
                               : op == GA_OP_SUBTRACT ? left - right
                                                      : left * right,
                               0};
        if (fabs(cells[i].re) >= 0x1p24)
            return 0;
    }
    return ga_add_cells(b, cells, list->shape);
}

static ga_id transposed(ga_machine *m, ga_id id, bool conjugate)
{
    ga_node node = *ga_node_in(m, id);
    const bool is_list =
        ga_is_leaf_of(&node, GA_LEAF_RANGE) || ga_is_leaf_of(&node, GA_LEAF_LITERAL);
    if (!is_list || !ga_is_vector(node.shape) || ga_dtype_is_complex(node.shape.dtype) ||
        !ga_folds_lists(m))
        return ga_transpose(&m->builder, id, conjugate);
    node.shape = (ga_shape){node.shape.cols, node.shape.rows, node.shape.dtype};
    node.leaf.index = 0;
    return ga_add_node(&m->builder, node);
}

/* ---- Operators ------------------------------------------------------------------------------- */

ga_item ga_apply_unary(ga_machine *m, int token, ga_item x)
{
    ga_builder *b = &m->builder;
    const bool transposes = token == '\'' || token == GA_TOKEN_DOT_QUOTE;
    if (x.more_pages && transposes)
        return ga_matrix_item(
            ga_refuse(b, "A %s array has no transpose. Use pagetranspose or permute.",
                      ga_dims_size(ga_dims_of(m, &x)).text));
    x.symmetric = token == '~' ? 0 : x.symmetric;
    if (transposes || !(x.mask || x.more_pages))
        ga_cells_of(m, &x);
    x.node = transposes     ? transposed(m, x.node, token == '\'')
             : token == '~' ? ga_test(b, GA_OP_EQUAL, x.node, ga_number(m, 0))
             : token == '-' ? ga_unary(b, GA_OP_NEGATE, ga_converted(m, &x))
                            : ga_converted(m, &x);
    x.is_logical = token == '~' || (transposes && x.is_logical);
    return x;
}

/* Beside float32 a logical value becomes that at once, since a GeForce is slow in float64. */
static ga_id operand_of(ga_machine *m, const ga_item *item, const ga_item *other)
{
    const bool is_beside_single =
        !other->is_logical && ga_computes_in_single(ga_node_in(m, other->node)->shape.dtype);
    return item->is_logical && is_beside_single ? ga_cast(&m->builder, item->node, GA_FLOAT32)
                                                : ga_converted(m, item);
}

static ga_id per_cell(ga_machine *m, ga_op op, ga_id x, ga_id y)
{
    const ga_id folded = fold_lists(m, op, x, y);
    return folded ? folded : ga_binary(&m->builder, op, x, y);
}

static ga_id arithmetic(ga_machine *m, int token, ga_id x, ga_id y)
{
    ga_builder *b = &m->builder;
    const bool has_scalar = ga_is_scalar(ga_shape_of(b, x)) || ga_is_scalar(ga_shape_of(b, y));
    const bool is_per_cell = ga_is_elementwise(m);
    if (token == '+' || token == '-')
        return per_cell(m, token == '+' ? GA_OP_ADD : GA_OP_SUBTRACT, x, y);
    if (token == GA_TOKEN_DOT_TIMES || (token == '*' && (has_scalar || is_per_cell)))
        return per_cell(m, GA_OP_MULTIPLY, x, y);
    if (token == GA_TOKEN_DOT_DIVIDE || (token == '/' && is_per_cell))
        return ga_binary(b, GA_OP_DIVIDE, x, y);
    if (token == GA_TOKEN_DOT_LEFT_DIVIDE || (token == '\\' && is_per_cell))
        return ga_binary(b, GA_OP_DIVIDE, y, x);
    if (token == GA_TOKEN_DOT_POWER || is_per_cell)
        return ga_binary(b, GA_OP_POWER, x, y);
    return (token == '*'    ? ga_times
            : token == '/'  ? ga_right_divide
            : token == '\\' ? ga_left_divide
                            : ga_matrix_power)(b, x, y);
}

/* 0 if the token is no comparison or logical operator. */
static ga_id logic(ga_machine *m, int token, const ga_item *x, const ga_item *y)
{
    ga_builder *b = &m->builder;
    const bool is_short = token == GA_TOKEN_AND_THEN || token == GA_TOKEN_OR_ELSE;
    const bool needs_both = token == '&' || token == GA_TOKEN_AND_THEN;
    const ga_shape shape =
        ga_shape_of(b, ga_is_scalar(ga_shape_of(b, x->node)) ? y->node : x->node);
    if (is_short && !ga_is_scalar(shape) && !ga_is_elementwise(m))
        return ga_refuse(
            b,
            "%s takes scalars, not a %s matrix. Write %c to work cell by cell, or use any or all.",
            needs_both ? "&&" : "||", ga_size_of(shape).text, needs_both ? '&' : '|');
    if (is_short && ga_node_in(m, x->node)->is_known) /* and has left it to the right side */
        return ga_nonzero(m, y);
    if (is_short || needs_both || token == '|') {
        const ga_id left = ga_nonzero(m, x);
        const ga_id right = ga_nonzero(m, y);
        const ga_dtype dtype =
            ga_common_dtype(b, ga_shape_of(b, left).dtype, ga_shape_of(b, right).dtype);
        const ga_id first = ga_cast(b, left, dtype);
        return ga_binary(b, needs_both ? GA_OP_MULTIPLY : GA_OP_MAX, first,
                         ga_cast(b, right, dtype));
    }
    const ga_id left = x->is_logical ? operand_of(m, x, y) : x->node;
    const ga_id right = y->is_logical ? operand_of(m, y, x) : y->node;
    if (token == GA_TOKEN_EQUAL || token == GA_TOKEN_UNEQUAL)
        return ga_test(b, token == GA_TOKEN_EQUAL ? GA_OP_EQUAL : GA_OP_UNEQUAL, left, right);
    const bool is_turned = token == '>' || token == GA_TOKEN_AT_LEAST;
    return ga_test(b, token == '<' || token == '>' ? GA_OP_LESS : GA_OP_AT_MOST,
                   is_turned ? right : left, is_turned ? left : right);
}

static bool is_logic(int token)
{
    return token == '<' || token == '>' || token == '&' || token == '|' ||
           (token >= GA_TOKEN_EQUAL && token <= GA_TOKEN_OR_ELSE);
}

static bool keeps_mask(int token, const ga_item *x, const ga_item *y)
{
    return token != '^' && token != '\\' && token != GA_TOKEN_AND_THEN &&
           token != GA_TOKEN_OR_ELSE && !(token == '/' && y->mask) &&
           !(token == '*' && x->mask && y->mask);
}

static ga_item appended(ga_machine *m, ga_item *x, ga_item *y)
{
    ga_item parts[3] = {ga_number_text(m, x, 0), [2] = {.kind = GA_ITEM_ROW_END}};
    parts[1] = ga_number_text(m, y, 0);
    ga_item both = ga_join_items(m, parts, 3);
    both.is_string = true;
    return both;
}

ga_item ga_apply_binary(ga_machine *m, int token, ga_item *x, ga_item *y)
{
    ga_item result = ga_matrix_item(0);
    if (token == '+' && (x->is_string || y->is_string))
        return appended(m, x, y);
    if ((token == GA_TOKEN_EQUAL || token == GA_TOKEN_UNEQUAL) && x->kind == GA_ITEM_TEXT &&
        y->kind == GA_ITEM_TEXT && (x->is_string || y->is_string))
        return ga_logical_item(
            ga_number(m, (strcmp(x->text, y->text) == 0) == (token == GA_TOKEN_EQUAL)));
    if (x->more_pages || y->more_pages)
        return ga_apply_to_arrays(m, token, x, y);
    if ((x->mask || y->mask) && keeps_mask(token, x, y))
        result.mask = ga_common_mask(m, (ga_item[]){*x, *y}, 2);
    if (!result.mask) {
        ga_cells_of(m, x);
        ga_cells_of(m, y);
    }
    result.is_logical = is_logic(token);
    const ga_id left = result.is_logical ? 0 : operand_of(m, x, y);
    result.node =
        result.is_logical ? logic(m, token, x, y) : arithmetic(m, token, left, operand_of(m, y, x));
    return result;
}

ga_item ga_apply_range(ga_machine *m, ga_item *parts, int count)
{
    ga_id ids[3] = {0};
    for (int i = 0; i < count; i++) {
        ga_agree_on_clock(m, &parts[i]);
        ids[i] = ga_numbers_of(m, &parts[i]);
        if (ga_is_empty(ga_shape_of(&m->builder, ids[i])))
            return ga_matrix_item(ga_add_filled(&m->builder, (ga_shape){1, 0, GA_FLOAT64}, 0));
    }
    const ga_id step = count == 3 ? ids[1] : ga_number(m, 1);
    for (int i = 0; i < count && m->call->masks; i++)
        if (!ga_is_scalar(ga_shape_of(&m->builder, ids[i])))
            return ga_range_per_cell(m, ids[0], step, ids[count - 1]);
    return ga_matrix_item(ga_range(&m->builder, ids[0], step, ids[count - 1]));
}

ga_item ga_apply_match(ga_machine *m, ga_item *x, ga_item *y)
{
    if (x->kind != GA_ITEM_TEXT && y->kind != GA_ITEM_TEXT)
        return ga_apply_binary(m, GA_TOKEN_EQUAL, x, y);
    return ga_logical_item(ga_number(m, x->kind == y->kind && strcmp(x->text, y->text) == 0));
}

ga_item ga_merged(ga_machine *m, ga_id mask, ga_item *x, ga_item *y)
{
    ga_builder *b = &m->builder;
    const ga_id first = ga_cells_of(m, x);
    const ga_id second = ga_cells_of(m, y);
    ga_item result = ga_matrix_item(0);
    result.is_logical = x->is_logical && y->is_logical;
    result.is_clock = x->is_clock || y->is_clock;
    const ga_id left = result.is_logical ? first : operand_of(m, x, y);
    const ga_id right = result.is_logical ? second : operand_of(m, y, x);
    const ga_dtype dtype =
        ga_common_dtype(b, ga_shape_of(b, left).dtype, ga_shape_of(b, right).dtype);
    const ga_id chosen = ga_cast(b, left, dtype);
    result.node = ga_choose(b, mask, chosen, ga_cast(b, right, dtype));
    return result;
}
