/* Nodes that are evaluated on demand: reading those that are stored, and rearranging. */
#include "reference/reference.h"

enum { MOST_NEIGHBOURS = 2 }; /* on each side of a doubtful offset; with more, any value may come */
/* The deviation that stands for taking a neighbour, as a share of what that may change. */
#define NEIGHBOUR_NOISE (1.0L / 4)

static void read_stored(const ga_evaluation *e, const ga_node *node, ga_line line,
                        ga_bounded *cells, ga_replicas *replicas)
{
    const ga_table table = ga_state_of(e, node)->table;
    for (int i = 0; i < line.count; i++)
        cells[i] = ga_table_get(&table, ga_line_index(line, table.cols, i));
    for (int i = 0; replicas && i < line.count; i++) {
        const int64_t index = ga_line_index(line, table.cols, i);
        ga_table_get_replicas(&table, index, &replicas[i]);
        const double noise =
            isinf(cells[i].error) ? INFINITY : ga_table_read(&table, GA_NOISE, index);
        if (noise == 0)
            continue;
        /* Equal outputs of a transform share no noise unless they are the same bin. */
        const int64_t bin = node->kind != GA_NODE_FFT ? 0
                            : node->axes == GA_DOWN   ? index / table.cols
                            : node->axes == GA_ACROSS ? index % table.cols
                                                      : index;
        const ga_seed seed = {ga_id_of(e, node), index, ga_group_of(cells[i]) + (uint64_t)bin};
        ga_replicas_add_noise(&replicas[i], &e->lanes, seed, noise);
    }
}

void ga_evaluate_expanded(const ga_evaluation *e, int32_t id, ga_line line, ga_bounded *cells,
                          ga_replicas *replicas)
{
    const ga_shape shape = e->graph->nodes[id].shape;
    const int count = line.count;
    if (shape.rows == 1)
        line.row = line.row_step = 0;
    if (shape.cols == 1)
        line.col = line.col_step = 0;
    if (line.row_step == 0 && line.col_step == 0)
        line.count = 1;
    ga_evaluate_line(e, id, line, cells, replicas);
    for (int i = line.count; i < count; i++)
        cells[i] = cells[0];
    for (int i = line.count; replicas && i < count; i++)
        replicas[i] = replicas[0];
}

/* The cell at the likeliest offset. If rounding may move that a little, the allowance covers the
 * cells nearby. */
static ga_bounded gathered_cell(const ga_evaluation *e, const ga_node *node, int64_t index,
                                ga_replicas *replicas)
{
    const int32_t source = node->args[0];
    const int64_t cols = e->graph->nodes[source].shape.cols;
    const int64_t count = e->graph->nodes[source].shape.rows * cols;
    const int64_t width = e->graph->nodes[node->args[1]].shape.cols;
    const ga_bounded offset =
        ga_evaluate_cell(e, node->args[1], index / width, index % width, NULL);
    const int64_t at = (int64_t)fminl(fmaxl(roundl(offset.re), 0), count - 1);
    const long double reach = floorl(offset.error + 0.5L);
    const bool is_near = reach <= MOST_NEIGHBOURS && fabsl(roundl(offset.re) - at) <= reach;
    ga_bounded cell = ga_evaluate_cell(e, source, at / cols, at % cols, replicas);
    if (is_near && reach == 0)
        return cell;
    long double jump = is_near ? 0 : INFINITY;
    for (int64_t k = is_near ? ga_max(at - (int64_t)reach, 0) : count; k < count && k <= at + reach;
         k++) {
        const ga_bounded other = ga_evaluate_cell(e, source, k / cols, k % cols, NULL);
        const long double gap = hypotl(other.re - cell.re, other.im - cell.im);
        jump = isfinite(gap) ? fmaxl(jump, gap + other.error) : INFINITY;
    }
    cell.error = jump;
    if (replicas && isinf(jump))
        replicas->spread = INFINITY;
    else if (replicas)
        ga_replicas_add_noise(replicas, &e->lanes, (ga_seed){ga_id_of(e, node), index, index},
                              NEIGHBOUR_NOISE * jump);
    return cell;
}

static ga_bounded rearranged_cell(const ga_evaluation *e, const ga_node *node, int64_t row,
                                  int64_t col, ga_replicas *replicas)
{
    const int32_t *args = node->args;
    const ga_shape first = e->graph->nodes[args[0]].shape;
    const int64_t index = row * node->shape.cols + col;
    switch (node->kind) {
    case GA_NODE_RESHAPE:
        return ga_evaluate_cell(e, args[0], index / first.cols, index % first.cols, replicas);
    case GA_NODE_VIEW: {
        const int64_t at = ga_view_offset(node->view, row, col);
        return ga_evaluate_cell(e, args[0], at / first.cols, at % first.cols, replicas);
    }
    case GA_NODE_DIAGONAL:
        if (replicas)
            ga_replicas_clear(replicas, ga_dtype_is_complex(first.dtype));
        return row == col ? ga_evaluate_cell(e, args[0], row, 0, replicas) : (ga_bounded){0, 0, 0};
    case GA_NODE_GATHER:
        return gathered_cell(e, node, index, replicas);
    case GA_NODE_SAMPLE:
        return ga_evaluate_cell(e, args[0], e->sample->rows[row], col, replicas);
    case GA_NODE_JOIN:
        if (row >= first.rows)
            return ga_evaluate_cell(e, args[1], row - first.rows, col, replicas);
        return col >= first.cols ? ga_evaluate_cell(e, args[1], row, col - first.cols, replicas)
                                 : ga_evaluate_cell(e, args[0], row, col, replicas);
    case GA_NODE_RESIZE:
        return ga_resized_cell(e, node, row, col, replicas);
    case GA_NODE_CONSTANT: /* ga_evaluate_line does these a line at a time */
    case GA_NODE_LEAF:
    case GA_NODE_GENERATE:
    case GA_NODE_MAP:
    case GA_NODE_TRANSPOSE:
    case GA_NODE_SLICE:
    case GA_NODE_PRODUCT: /* and these are stored */
    case GA_NODE_REDUCE:
    case GA_NODE_FFT:
    case GA_NODE_ZOOM:
    case GA_NODE_CONVOLVE:
    case GA_NODE_SOLVE:
    case GA_NODE_INVERSE:
    case GA_NODE_DETERMINANT:
    case GA_NODE_SCAN:
    case GA_NODE_SORT:
    case GA_NODE_TALLY:
    case GA_NODE_FACTOR:
    case GA_NODE_FIND:
    case GA_NODE_STORE: /* and these have no cells */
    case GA_NODE_SCATTER:
    case GA_NODE_PAIR:
        break;
    }
    return (ga_bounded){NAN, 0, 0};
}

void ga_evaluate_line(const ga_evaluation *e, int32_t id, ga_line line, ga_bounded *cells,
                      ga_replicas *replicas)
{
    const ga_node *node = &e->graph->nodes[id];
    if (e->states[id].table.planes[GA_RE]) {
        read_stored(e, node, line, cells, replicas);
    } else if (node->arg_count == 0) {
        ga_evaluate_leaf(e, node, line, cells, replicas);
    } else if (node->kind == GA_NODE_MAP) {
        (node->op == GA_OP_MERGE ? ga_evaluate_choice : ga_evaluate_map)(e, node, line, cells,
                                                                         replicas);
    } else if (node->kind == GA_NODE_TRANSPOSE) {
        const ga_line turned = {line.col, line.row, line.col_step, line.row_step, line.count};
        ga_evaluate_line(e, node->args[0], turned, cells, replicas);
        for (int i = 0; node->conjugate && i < line.count; i++) {
            cells[i].im = -cells[i].im;
            if (replicas)
                ga_replicas_conjugate(&replicas[i]);
        }
    } else if (node->kind == GA_NODE_SLICE) {
        const ga_slice s = node->slice;
        const ga_line within = {s.row + line.row * s.row_step,
                                s.col + line.col * s.col_step + line.row * s.skew,
                                line.row_step * s.row_step,
                                line.col_step * s.col_step + line.row_step * s.skew, line.count};
        ga_evaluate_line(e, node->args[0], within, cells, replicas);
    } else {
        for (int i = 0; i < line.count; i++)
            cells[i] =
                rearranged_cell(e, node, line.row + i * line.row_step, line.col + i * line.col_step,
                                replicas ? replicas + i : NULL);
    }
}

ga_bounded ga_evaluate_cell(const ga_evaluation *e, int32_t id, int64_t row, int64_t col,
                            ga_replicas *replicas)
{
    ga_bounded cell = {0, 0, 0};
    ga_evaluate_line(e, id, (ga_line){row, col, 0, 0, 1}, &cell, replicas);
    return cell;
}

/* In square tiles, which suit a transposed argument as well as a straight one. */
void ga_for_each_line(ga_shape shape, ga_line_visitor *visit, const void *context)
{
    const bool goes_down = shape.cols < GA_LINE_CELLS / 4 && shape.rows > shape.cols;
    const int64_t length = goes_down ? shape.rows : shape.cols;
    const int64_t lines = goes_down ? shape.cols : shape.rows;
    const int64_t band = lines * length < 64 * GA_FEW_CELLS && !goes_down ? 1 : 16;
#pragma omp parallel for collapse(2) schedule(static) if (lines * length > GA_FEW_CELLS)
    for (int64_t top = 0; top < lines; top += band) {
        for (int64_t first = 0; first < length; first += GA_LINE_CELLS) {
            const int count = (int)ga_min(GA_LINE_CELLS, length - first);
            for (int64_t n = top; n < ga_min(top + band, lines); n++) {
                const ga_line line =
                    goes_down ? (ga_line){first, n, 1, 0, count} : (ga_line){n, first, 0, 1, count};
                visit(context, line, ga_line_index(line, shape.cols, 0),
                      goes_down ? shape.cols : 1);
            }
        }
    }
}

typedef struct table_filler {
    const ga_evaluation *e;
    int32_t id;
    const ga_table *table;
} table_filler;

static void tabulate_line(const void *context, ga_line line, int64_t first, int64_t step)
{
    const table_filler *t = context;
    ga_bounded cells[GA_LINE_CELLS];
    ga_replicas replicas[GA_LINE_CELLS];
    ga_evaluate_line(t->e, t->id, line, cells, t->table->replicas ? replicas : NULL);
    ga_table_set_all(t->table, first, step, cells, line.count);
    for (int i = 0; t->table->replicas && i < line.count; i++)
        ga_table_set_replicas(t->table, first + i * step, &replicas[i]);
}

void ga_fill_table(const ga_evaluation *e, int32_t id, const ga_table *table)
{
    if (!ga_copy_leaf(e, id, table))
        ga_for_each_line(e->graph->nodes[id].shape, tabulate_line, &(table_filler){e, id, table});
}

ga_status ga_tabulate(const ga_evaluation *e, int32_t id, int with, bool with_replicas,
                      ga_table *table)
{
    const ga_shape shape = e->graph->nodes[id].shape;
    GA_TRY(ga_table_create(shape, e->states[id].is_exact ? 0 : with,
                           with_replicas ? e->lanes.count : 0, table, e->error));
    ga_fill_table(e, id, table);
    return GA_OK;
}
