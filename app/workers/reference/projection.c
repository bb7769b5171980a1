/* The exact result times a column of random weights. (A·B)·v is A·(B·v), so this takes one pass
 * over each matrix, and a fault in any cell of a row shows in that row's sum. */
#include "expr/sampling.h"
#include "reference/reference.h"

#include <stdlib.h>

typedef long double complex number;

static void add_directly(const ga_evaluation *e, int32_t id, ga_shape shape, const number *column,
                         number factor, number *sums)
{
#pragma omp parallel for schedule(static) if (shape.rows * shape.cols > GA_FEW_CELLS)
    for (int64_t row = 0; row < shape.rows; row++) {
        long double re = 0;
        long double im = 0;
        for (int64_t first = 0; first < shape.cols; first += GA_LINE_CELLS) {
            ga_bounded cells[GA_LINE_CELLS];
            const int count = (int)ga_min(GA_LINE_CELLS, shape.cols - first);
            ga_evaluate_expanded(e, id, (ga_line){row, first, 0, 1, count}, cells, NULL);
            for (int i = 0; i < count; i++) {
                const number weight = column[first + i];
                re += cells[i].re * creall(weight) - cells[i].im * cimagl(weight);
                im += cells[i].re * cimagl(weight) + cells[i].im * creall(weight);
            }
        }
        sums[row] += factor * CMPLXL(re, im);
    }
}

/* sums += factor · node · column, with the node expanded to `shape`. */
static ga_status add(const ga_evaluation *e, int32_t id, ga_shape shape, const number *column,
                     number factor, number *sums)
{
    const ga_node *nodes = e->graph->nodes;
    const ga_node *node = &nodes[id];
    if (!ga_node_follows(node, GA_NODE_PRODUCT)) {
        add_directly(e, id, shape, column, factor, sums);
        return GA_OK;
    }
    const int32_t *args = node->args;
    if (node->kind == GA_NODE_PRODUCT) {
        const ga_shape right = nodes[args[1]].shape;
        number *inner = calloc((size_t)right.rows, sizeof *inner);
        ga_status status = inner ? add(e, args[1], right, column, 1, inner)
                                 : ga_fail_memory(e->error, (size_t)right.rows * sizeof *inner);
        if (inner && status == GA_OK)
            status = add(e, args[0], nodes[args[0]].shape, inner, factor, sums);
        free(inner);
        return status;
    }
    if (node->arg_count == 1)
        return add(e, args[0], shape, column, node->op == GA_OP_NEGATE ? -factor : factor, sums);
    if (node->op == GA_OP_ADD || node->op == GA_OP_SUBTRACT) {
        GA_TRY(add(e, args[0], shape, column, factor, sums));
        return add(e, args[1], shape, column, node->op == GA_OP_ADD ? factor : -factor, sums);
    }
    const int scaled = ga_node_follows(&nodes[args[1]], GA_NODE_PRODUCT);
    const ga_bounded cell = ga_evaluate_cell(e, args[!scaled], 0, 0, NULL);
    const number scalar = CMPLXL(cell.re, cell.im);
    const bool divides = node->op == GA_OP_DIVIDE || node->op == GA_OP_UNSCALE;
    return add(e, args[scaled], shape, column, divides ? factor / scalar : factor * scalar, sums);
}

ga_status ga_reference_projection(const ga_evaluation *e, void *output)
{
    if (!ga_graph_is_projectable(e->graph))
        return ga_fail(e->error, GA_BAD_INPUT, "This expression has no cheap projection.");
    const ga_shape shape = ga_graph_result(e->graph)->shape;
    const size_t count = (size_t)(shape.cols + shape.rows);
    number *weights = NULL;
    GA_TRY(ga_allocate(weights, count, e->error));
    number *sums = weights + shape.cols;
    for (int64_t col = 0; col < shape.cols; col++)
        weights[col] = ga_projection_weight(col);
    const ga_status status = add(e, e->graph->count - 1, shape, weights, 1, sums);
    for (int64_t row = 0; row < shape.rows; row++)
        ga_cell_store(output, ga_dtype_wide(shape.dtype), row,
                      (ga_scalar){(double)creall(sums[row]), (double)cimagl(sums[row])});
    free(weights);
    return status;
}
