/* Solves and inverses: X = Z·B for a float64 inverse Z, refined with residuals in double-double.
 * The bound is the first-order effect of a factorisation's backward error, column by column. */
#include "cpu/reference/reference.h"

#include <stdlib.h>

enum { REFINEMENTS = 2 };

typedef struct problem {
    ga_table a, b, inverse, residual;
    double *column_errors, *weights; /* per column and per row of X, in one allocation */
} problem;

/* Leaves B − A·X in the residual, with its two parts renormalised. */
static void find_residual(const ga_evaluation *e, const problem *p, const ga_table *x)
{
    const int64_t cells = p->b.rows * p->b.cols;
    for (int64_t i = 0; i < cells; i++)
        ga_table_set(&p->residual, i, ga_table_get(&p->b, i));
    ga_table_multiply(e, &p->a, x, -1, &p->residual);
    for (int64_t i = 0; i < cells; i++)
        ga_table_set(&p->residual, i, ga_table_get(&p->residual, i));
}

/* What a row of the inverse makes of a residual whose cells are at most 1. Usually their signs are
 * unrelated to its own, or all the same. */
static double weight_of(const problem *p, ga_model model, int64_t row)
{
    const ga_line_norms z = ga_line_norms_of(&p->inverse, GA_ACROSS, row);
    return model == GA_MODEL_USUAL ? fmin(z.sum.size, 2 * z.length.size + z.net) : z.sum.size;
}

/* Bounds each column's residual, given that A changes by `change` in the infinity norm. Returns
 * whether all stay clear of the ends of the type's range, where elimination may overflow. */
static bool bound_residuals(const problem *p, ga_dtype dtype, const ga_table *x, double a_size,
                            double change)
{
    const double backward = ga_factorisation_error(&p->a, dtype);
    /* What least squares leaves unexplained feeds back through the inverse a second time. */
    double leak = 0;
    if (p->a.rows > p->a.cols) {
        const ga_norms by_cols = ga_matrix_norm(&p->a, GA_DOWN);
        leak =
            (backward * by_cols.size + by_cols.error) * ga_matrix_norm(&p->inverse, GA_DOWN).size;
    }
    const double headroom = ga_largest_of(dtype) / (16 * (double)p->a.rows);
    bool is_moderate = true;
#pragma omp parallel for reduction(&& : is_moderate) if (x->rows * x->cols > GA_FEW_CELLS)
    for (int64_t j = 0; j < x->cols; j++) {
        const ga_norms b = ga_line_norms_of(&p->b, GA_DOWN, j).largest;
        const double x_size = ga_line_norms_of(x, GA_DOWN, j).largest.size;
        p->column_errors[j] = change * x_size + backward * b.size + b.error +
                              leak * ga_line_norms_of(&p->residual, GA_DOWN, j).largest.size +
                              (double)p->a.rows * ga_smallest_of(dtype) * (1 + x_size);
        if (!(a_size < headroom && x_size < headroom && a_size * x_size + b.size < headroom &&
              a_size * headroom > 1))
            p->column_errors[j] = INFINITY;
        is_moderate = is_moderate && isfinite(p->column_errors[j]);
    }
    return is_moderate;
}

/* Returns the condition number, or 0 if overflow may have a hand in the result. */
static double bound(const problem *p, ga_model model, ga_dtype dtype, const ga_table *x)
{
    const ga_norms a = ga_matrix_norm(&p->a, GA_ACROSS);
    const double change = ga_factorisation_error(&p->a, dtype) * a.size + a.error;
    const bool is_moderate = bound_residuals(p, dtype, x, a.size, change);
    double gain = 0;
#pragma omp parallel for reduction(max : gain) if (p->a.rows * p->a.cols > GA_FEW_CELLS)
    for (int64_t i = 0; i < x->rows; i++) {
        p->weights[i] = weight_of(p, model, i);
        gain = fmax(gain, isfinite(change) ? change * p->weights[i] : INFINITY);
    }
#pragma omp parallel for schedule(static) if (x->rows * x->cols > GA_FEW_CELLS)
    for (int64_t i = 0; i < x->rows * x->cols; i++) {
        ga_bounded cell = ga_table_get(x, i);
        cell.error = p->weights[i / x->cols] / (1 - gain) * p->column_errors[i % x->cols];
        if (!(gain < 0.5) || isnan(cell.error))
            cell.error = INFINITY;
        ga_table_set(x, i, ga_settle(cell, dtype, 1));
    }
    return is_moderate ? a.size * ga_matrix_norm(&p->inverse, GA_ACROSS).size : 0;
}

ga_status ga_tabulate_system(const ga_evaluation *e, const ga_node *node, ga_table *a, ga_table *b)
{
    GA_TRY(ga_tabulate(e, node->args[0], a));
    if (node->kind == GA_NODE_SOLVE)
        return ga_tabulate(e, node->args[1], b);
    GA_TRY(ga_table_create(node->shape, true, b, e->error));
    for (int64_t i = 0; i < b->rows; i++)
        b->planes[GA_RE][i * b->cols + i] = 1;
    return GA_OK;
}

static ga_status set_up(const ga_evaluation *e, const ga_node *node, problem *p)
{
    GA_TRY(ga_tabulate_system(e, node, &p->a, &p->b));
    GA_TRY(ga_table_create((ga_shape){p->b.rows, p->b.cols, node->shape.dtype}, false, &p->residual,
                           e->error));
    const size_t count = (size_t)(p->b.cols + p->a.cols);
    p->column_errors = calloc(count, sizeof(double));
    if (!p->column_errors)
        return ga_fail_memory(e->error, count * sizeof(double));
    p->weights = p->column_errors + p->b.cols;
    return ga_table_invert(&p->a, &p->inverse, e->error);
}

ga_status ga_reference_solve(const ga_evaluation *e, const ga_node *node, const ga_table *out)
{
    problem p = {0};
    const ga_status status = set_up(e, node, &p);
    if (status == GA_OK && p.inverse.planes[GA_RE]) {
        ga_table_multiply(e, &p.inverse, &p.b, 1, out);
        for (int round = 0; round < REFINEMENTS; round++) {
            find_residual(e, &p, out);
            ga_table_multiply(e, &p.inverse, &p.residual, 1, out);
        }
        const double condition = bound(&p, e->model, node->shape.dtype, out);
        if (node == ga_graph_result(e->graph))
            e->facts->condition = condition;
    } else if (status == GA_OK) {
        for (int64_t i = 0; i < out->rows * out->cols; i++)
            ga_table_set(out, i, (ga_bounded){NAN, 0, INFINITY});
    }
    ga_table_free(&p.a);
    ga_table_free(&p.b);
    ga_table_free(&p.inverse);
    ga_table_free(&p.residual);
    free(p.column_errors);
    return status;
}
