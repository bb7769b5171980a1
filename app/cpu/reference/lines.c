/* Nodes that are evaluated on demand. */
#include "cpu/reference/reference.h"

static void read_stored(const ga_evaluation *e, int32_t id, ga_line line, ga_bounded *cells)
{
    const ga_node *node = &e->graph->nodes[id];
    const int64_t step = line.row_step * node->shape.cols + line.col_step;
    int64_t index = line.row * node->shape.cols + line.col;
    for (int i = 0; i < line.count; i++, index += step) {
        if (e->tables[id].planes[GA_RE]) {
            cells[i] = ga_table_get(&e->tables[id], index);
            continue;
        }
        const ga_dtype stored = e->written[id].shape.dtype;
        ga_scalar value = node->kind == GA_NODE_CONSTANT
                              ? node->value
                              : ga_cell_load(e->leaves[node->leaf.index], stored, index);
        if (stored != node->shape.dtype)
            value = (ga_scalar){ga_round_float32(value.re), ga_round_float32(value.im)};
        cells[i].re = value.re; /* field by field: a copy through a temporary stalls */
        cells[i].im = value.im;
        cells[i].error = 0;
    }
}

void ga_evaluate_expanded(const ga_evaluation *e, int32_t id, ga_line line, ga_bounded *cells)
{
    const ga_shape shape = e->graph->nodes[id].shape;
    if (shape.rows == 1)
        line.row = line.row_step = 0;
    if (shape.cols == 1)
        line.col = line.col_step = 0;
    ga_evaluate_line(e, id, line, cells);
}

static void evaluate_map(const ga_evaluation *e, const ga_node *node, ga_line line,
                         ga_bounded *cells)
{
    ga_bounded others[GA_LINE_CELLS];
    double shortcuts[GA_LINE_CELLS];
    const bool has_second = node->arg_count == 2 && node->args[1] != node->args[0];
    const ga_bounded *second = has_second ? others : cells;
    const ga_dtype from = e->graph->nodes[node->args[0]].shape.dtype;
    const int doubted = e->model == GA_MODEL_USUAL ? 0 : line.count;
    ga_evaluate_expanded(e, node->args[0], line, cells);
    if (has_second)
        ga_evaluate_expanded(e, node->args[1], line, others);
    for (int i = 0; i < doubted; i++)
        shortcuts[i] = ga_fast_math_error(node->op, from, cells[i], second[i]);
    ga_apply(node->op, from, node->shape.dtype, cells, second, line.count);
    for (int i = 0; i < doubted; i++)
        cells[i].error += ga_is_finite(cells[i]) ? shortcuts[i] : 0;
}

static bool is_sum(const ga_evaluation *e, int32_t id)
{
    const ga_node *node = &e->graph->nodes[id];
    return node->kind == GA_NODE_MAP && (node->op == GA_OP_ADD || node->op == GA_OP_SUBTRACT) &&
           !e->tables[id].planes[GA_RE];
}

/* Evaluates a term of a sum, which may be a sum itself. Adds the magnitudes of its own terms to
 * `reach`, and returns their number. */
static int evaluate_terms(const ga_evaluation *e, int32_t id, ga_line line, ga_bounded *cells,
                          double *reach)
{
    const ga_node *node = &e->graph->nodes[id];
    if (!is_sum(e, id)) {
        ga_evaluate_expanded(e, id, line, cells);
        for (int i = 0; i < line.count; i++)
            reach[i] += (double)ga_magnitude(cells[i]);
        return 1;
    }
    ga_bounded others[GA_LINE_CELLS];
    int terms = evaluate_terms(e, node->args[0], line, cells, reach);
    terms += evaluate_terms(e, node->args[1], line, others, reach);
    ga_apply(node->op, node->shape.dtype, node->shape.dtype, cells, others, line.count);
    return terms;
}

/* Three or more terms may be added in any order, with other partial sums than the written ones. */
static void evaluate_sum(const ga_evaluation *e, int32_t id, ga_line line, ga_bounded *cells)
{
    double reach[GA_LINE_CELLS] = {0};
    const int terms = evaluate_terms(e, id, line, cells, reach);
    const double unit =
        (terms - 1) * GA_MARGIN * ga_dtype_roundoff(e->graph->nodes[id].shape.dtype);
    for (int i = 0; i < line.count; i++)
        cells[i].error += ga_is_finite(cells[i]) && isfinite(reach[i]) ? unit * reach[i] : 0;
}

static ga_bounded rearranged_cell(const ga_evaluation *e, const ga_node *node, int64_t row,
                                  int64_t col)
{
    const ga_shape first = e->graph->nodes[node->args[0]].shape;
    const int64_t index = row * node->shape.cols + col;
    switch (node->kind) {
    case GA_NODE_REFOLD:
        return ga_evaluate_cell(e, node->args[0], index / first.cols, index % first.cols);
    case GA_NODE_DIAGONAL:
        return row == col ? ga_evaluate_cell(e, node->args[0], row, 0) : (ga_bounded){0, 0, 0};
    case GA_NODE_SAMPLE:
        return ga_evaluate_cell(e, node->args[0], e->sample->rows[row], col);
    case GA_NODE_JOIN:
        if (row >= first.rows)
            return ga_evaluate_cell(e, node->args[1], row - first.rows, col);
        return col >= first.cols ? ga_evaluate_cell(e, node->args[1], row, col - first.cols)
                                 : ga_evaluate_cell(e, node->args[0], row, col);
    default:
        return ga_resized_cell(e, node, row, col);
    }
}

void ga_evaluate_line(const ga_evaluation *e, int32_t id, ga_line line, ga_bounded *cells)
{
    const ga_node *node = &e->graph->nodes[id];
    if (e->tables[id].planes[GA_RE] || node->arg_count == 0) {
        read_stored(e, id, line, cells);
    } else if (is_sum(e, id) && (is_sum(e, node->args[0]) || is_sum(e, node->args[1]))) {
        evaluate_sum(e, id, line, cells);
    } else if (node->kind == GA_NODE_MAP) {
        evaluate_map(e, node, line, cells);
    } else if (node->kind == GA_NODE_TRANSPOSE) {
        const ga_line turned = {line.col, line.row, line.col_step, line.row_step, line.count};
        ga_evaluate_line(e, node->args[0], turned, cells);
        for (int i = 0; node->conjugate && i < line.count; i++)
            cells[i].im = -cells[i].im;
    } else if (node->kind == GA_NODE_SLICE) {
        const ga_slice s = node->slice;
        const ga_line within = {s.row + line.row * s.row_step,
                                s.col + line.col * s.col_step + line.row * s.skew,
                                line.row_step * s.row_step,
                                line.col_step * s.col_step + line.row_step * s.skew, line.count};
        ga_evaluate_line(e, node->args[0], within, cells);
    } else {
        for (int i = 0; i < line.count; i++)
            cells[i] = rearranged_cell(e, node, line.row + i * line.row_step,
                                       line.col + i * line.col_step);
    }
}

ga_bounded ga_evaluate_cell(const ga_evaluation *e, int32_t id, int64_t row, int64_t col)
{
    ga_bounded cell = {0, 0, 0};
    ga_evaluate_line(e, id, (ga_line){row, col, 0, 0, 1}, &cell);
    return cell;
}

void ga_evaluate_all(const ga_evaluation *e, int32_t id, ga_cell_sink *sink, const void *context)
{
    const ga_shape shape = e->graph->nodes[id].shape;
    const bool is_column = shape.cols == 1;
    const int64_t length = is_column ? shape.rows : shape.cols;
    const int64_t lines = is_column ? 1 : shape.rows;
#pragma omp parallel for collapse(2) schedule(static) if (lines * length > GA_FEW_CELLS)
    for (int64_t row = 0; row < lines; row++) {
        for (int64_t first = 0; first < length; first += GA_LINE_CELLS) {
            ga_bounded cells[GA_LINE_CELLS];
            const int count = (int)ga_min(GA_LINE_CELLS, length - first);
            const ga_line line =
                is_column ? (ga_line){first, 0, 1, 0, count} : (ga_line){row, first, 0, 1, count};
            ga_evaluate_line(e, id, line, cells);
            for (int i = 0; i < count; i++)
                sink(context, row * length + first + i, &cells[i]);
        }
    }
}

static void store_in_table(const void *table, int64_t index, const ga_bounded *cell)
{
    ga_table_set(table, index, *cell);
}

ga_status ga_tabulate(const ga_evaluation *e, int32_t id, ga_table *table)
{
    GA_TRY(ga_table_create(e->graph->nodes[id].shape, e->is_exact[id], table, e->error));
    ga_evaluate_all(e, id, store_in_table, table);
    return GA_OK;
}
