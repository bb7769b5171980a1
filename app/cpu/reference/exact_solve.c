/* Solves and inverses: X = Z·B for a float64 inverse Z, refined with residuals in double-double.
 * The bound is the first-order effect of a factorisation's backward error, column by column. */
#include "cpu/reference/reference.h"

#include <stdlib.h>

enum { REFINEMENTS = 2 };

typedef struct problem {
    ga_table a, b, inverse, residual;
    double *column_errors;
} problem;

typedef struct norms {
    double size, error;
} norms;

/* The sums, or the maxima, of a row's or a column's magnitudes and errors. */
static norms measure(const ga_table *table, int axis, int64_t line, bool sums)
{
    norms total = {0, 0};
    for (int64_t i = 0; i < (axis == GA_DOWN ? table->rows : table->cols); i++) {
        const ga_bounded cell =
            ga_table_get(table, axis == GA_DOWN ? i * table->cols + line : line * table->cols + i);
        const double size = ga_is_finite(cell) ? (double)ga_magnitude(cell) : INFINITY;
        total = sums ? (norms){total.size + size, total.error + cell.error}
                     : (norms){fmax(total.size, size), fmax(total.error, cell.error)};
    }
    return total;
}

/* The 1-norm for GA_DOWN, the infinity norm for GA_ACROSS. */
static norms matrix_norm(const ga_table *table, int axis)
{
    norms largest = {0, 0};
    for (int64_t line = 0; line < (axis == GA_DOWN ? table->cols : table->rows); line++) {
        const norms next = measure(table, axis, line, true);
        largest = (norms){fmax(largest.size, next.size), fmax(largest.error, next.error)};
    }
    return largest;
}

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

static void bound(const problem *p, ga_dtype dtype, const ga_table *x)
{
    const double backward = ga_factorisation_error(&p->a, dtype);
    const norms by_rows = matrix_norm(&p->a, GA_ACROSS);
    const norms by_cols = matrix_norm(&p->a, GA_DOWN);
    const double change = backward * by_rows.size + by_rows.error;
    const double gain = change * matrix_norm(&p->inverse, GA_ACROSS).size;
    /* What least squares leaves unexplained feeds back through the inverse a second time. */
    const double leak = p->a.rows == p->a.cols ? 0
                                               : (backward * by_cols.size + by_cols.error) *
                                                     matrix_norm(&p->inverse, GA_DOWN).size;
    /* Nearer than this to the ends of the type's range, elimination may overflow on the way. */
    const double headroom = ga_largest_of(dtype) / (16 * (double)p->a.rows);
    for (int64_t j = 0; j < x->cols; j++) {
        const norms b = measure(&p->b, GA_DOWN, j, false);
        const double x_size = measure(x, GA_DOWN, j, false).size;
        p->column_errors[j] = change * x_size + backward * b.size + b.error +
                              leak * measure(&p->residual, GA_DOWN, j, false).size +
                              (double)p->a.rows * ga_smallest_of(dtype) * (1 + x_size);
        if (!(by_rows.size < headroom && by_rows.size * x_size + b.size < headroom &&
              by_rows.size * headroom > 1))
            p->column_errors[j] = INFINITY;
    }
    for (int64_t i = 0; i < x->rows; i++) {
        const double weight = measure(&p->inverse, GA_ACROSS, i, true).size / (1 - gain);
        for (int64_t j = 0; j < x->cols; j++) {
            ga_bounded cell = ga_table_get(x, i * x->cols + j);
            cell.error = weight * p->column_errors[j];
            if (!(gain < 0.5) || isnan(cell.error))
                cell.error = INFINITY;
            ga_table_set(x, i * x->cols + j, ga_settle(cell, dtype, 1));
        }
    }
}

static ga_status set_up(const ga_evaluation *e, const ga_node *node, problem *p)
{
    GA_TRY(ga_tabulate(e, node->args[0], &p->a));
    if (node->kind == GA_NODE_SOLVE) {
        GA_TRY(ga_tabulate(e, node->args[1], &p->b));
    } else {
        GA_TRY(ga_table_create(node->shape, true, &p->b, e->error));
        for (int64_t i = 0; i < p->b.rows; i++)
            p->b.planes[GA_RE][i * p->b.cols + i] = 1;
    }
    GA_TRY(ga_table_create((ga_shape){p->b.rows, p->b.cols, node->shape.dtype}, false, &p->residual,
                           e->error));
    p->column_errors = calloc((size_t)p->b.cols, sizeof(double));
    if (!p->column_errors)
        return ga_fail_memory(e->error, (size_t)p->b.cols * sizeof(double));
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
        bound(&p, node->shape.dtype, out);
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
