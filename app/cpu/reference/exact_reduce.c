/* Reductions, bounded for any order of summation in the result's type. */
#include "cpu/reference/reference.h"

enum { PARTS = 64 }; /* into which a single long reduction is cut, to use the threads */

typedef struct accumulator {
    ga_bounded value;
    long double reach; /* the sum of magnitudes; of squared errors, for a norm */
} accumulator;

static accumulator empty(const ga_node *node)
{
    const bool picks = node->reduce.kind == GA_REDUCE_MIN || node->reduce.kind == GA_REDUCE_MAX;
    return (accumulator){{picks ? NAN : 0, 0, 0}, 0};
}

static accumulator of_cell(const ga_node *node, ga_bounded cell)
{
    if (node->reduce.kind == GA_REDUCE_NORM)
        return (accumulator){{cell.re * cell.re + cell.im * cell.im, 0, 0},
                             (long double)cell.error * cell.error};
    return (accumulator){cell, ga_magnitude(cell) + cell.error};
}

static void merge(const ga_node *node, accumulator *total, accumulator next)
{
    const ga_reduction kind = node->reduce.kind;
    if (kind == GA_REDUCE_MIN || kind == GA_REDUCE_MAX) {
        total->value =
            ga_extreme(total->value, next.value, node->shape.dtype, kind == GA_REDUCE_MAX);
        return;
    }
    total->value.re += next.value.re;
    total->value.im += next.value.im;
    total->value.error += next.value.error;
    total->reach += next.reach;
}

/* Cells [first, end) of the argument: down column `line`, along row `line`, or of all in order. */
static accumulator gather(const ga_evaluation *e, const ga_node *node, int64_t line, int64_t first,
                          int64_t end)
{
    const ga_shape from = e->graph->nodes[node->args[0]].shape;
    const bool is_down = node->axes == GA_DOWN || (node->axes == GA_BOTH && from.cols == 1);
    accumulator total = empty(node);
    while (first < end) {
        ga_bounded cells[GA_LINE_CELLS];
        ga_line run = is_down ? (ga_line){first, line, 1, 0, 0}
                              : (ga_line){line + first / from.cols, first % from.cols, 0, 1, 0};
        run.count = (int)ga_min(GA_LINE_CELLS,
                                is_down ? end - first : ga_min(end - first, from.cols - run.col));
        ga_evaluate_line(e, node->args[0], run, cells);
        accumulator part = empty(node);
        for (int i = 0; i < run.count; i++)
            merge(node, &part, of_cell(node, cells[i]));
        merge(node, &total, part);
        first += run.count;
    }
    return total;
}

static ga_bounded conclude(ga_model model, const ga_node *node, accumulator total, int64_t count)
{
    const ga_dtype dtype = node->shape.dtype;
    ga_bounded value = total.value;
    if (node->reduce.kind == GA_REDUCE_NORM)
        return ga_settle((ga_bounded){sqrtl(value.re), 0, (double)sqrtl(total.reach)}, dtype,
                         ga_summing_error(model, (double)count, 1, 1, (ga_bounded){1, 0, 0}) + 3);
    if (node->reduce.kind != GA_REDUCE_SUM)
        return value;
    if (!ga_is_finite(value))
        value.error = isinf(value.error) ? INFINITY : 0;
    else if (total.reach > ga_largest_of(dtype) && count > 1) /* a partial sum may overflow */
        value.error = INFINITY;
    else
        value.error += ga_summing_error(model, (double)count - 1, ga_dtype_roundoff(dtype),
                                        (double)total.reach, value);
    const long double divisor = node->reduce.divisor;
    return ga_settle(
        (ga_bounded){value.re / divisor, value.im / divisor, (double)(value.error / divisor)},
        dtype, count > 1 ? 1 : 0);
}

ga_status ga_reference_reduce(const ga_evaluation *e, const ga_node *node, const ga_table *out)
{
    const ga_shape from = e->graph->nodes[node->args[0]].shape;
    const bool is_large = from.rows * from.cols > GA_FEW_CELLS;
    const int64_t outputs = out->rows * out->cols;
    const int64_t count = from.rows * from.cols / outputs;
    if (outputs > 1) {
#pragma omp parallel for schedule(static) if (is_large)
        for (int64_t line = 0; line < outputs; line++)
            ga_table_set(out, line,
                         conclude(e->model, node, gather(e, node, line, 0, count), count));
        return GA_OK;
    }
    accumulator parts[PARTS];
#pragma omp parallel for schedule(static) if (is_large)
    for (int i = 0; i < PARTS; i++)
        parts[i] = gather(e, node, 0, count * i / PARTS, count * (i + 1) / PARTS);
    for (int i = 1; i < PARTS; i++)
        merge(node, &parts[0], parts[i]);
    ga_table_set(out, 0, conclude(e->model, node, parts[0], count));
    return GA_OK;
}
