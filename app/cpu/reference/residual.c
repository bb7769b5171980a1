/* The backward error of someone's solution: its residual, relative to the largest of the sums
 * |A|·|x| + |b| that the residual's cells come from. A stable solver keeps that near u however
 * ill-conditioned A is, and whatever the scales of its columns. As in LAPACK's tests, float64 is
 * precise enough for the residual of a float64 solution. */
#include "cpu/reference/reference.h"

#include <string.h>

typedef struct problem {
    ga_table a, b, x, residual;
    ga_table a_sizes, x_sizes, reach; /* the last is the product of the others */
    ga_table adjoint, projected;      /* Aᴴ and Aᴴ·residual, for least squares */
    ga_dtype dtype;
} problem;

static void subtract_product(const ga_evaluation *e, const problem *p, const ga_table *left,
                             const ga_table *right)
{
    for (int64_t i = 0; i < p->b.rows * p->b.cols; i++)
        ga_table_set(&p->residual, i, ga_table_get(&p->b, i));
    ga_table_multiply(e, left, right, -1, &p->residual);
    const bool a_leads = left == &p->a;
    memset(p->reach.planes[GA_RE], 0, (size_t)(p->b.rows * p->b.cols) * sizeof(double));
    ga_table_multiply(e, a_leads ? &p->a_sizes : &p->x_sizes, a_leads ? &p->x_sizes : &p->a_sizes,
                      1, &p->reach);
}

/* The worst column of B − left·right, less what the errors of the three already explain. */
static double backward_error(const ga_evaluation *e, const problem *p, const ga_table *left,
                             const ga_table *right)
{
    subtract_product(e, p, left, right);
    const bool is_tall = p->a.rows > p->a.cols;
    if (is_tall)
        ga_table_multiply(e, &p->adjoint, &p->residual, 1, &p->projected);
    const ga_norms l = ga_matrix_norm(left, GA_ACROSS);
    const ga_norms columns = is_tall ? ga_matrix_norm(&p->a, GA_DOWN) : (ga_norms){1, 0};
    double worst = 0;
#pragma omp parallel for reduction(max : worst) if (p->b.rows * p->b.cols > GA_FEW_CELLS)
    for (int64_t j = 0; j < p->b.cols; j++) {
        const ga_norms r = ga_line_norms_of(right, GA_DOWN, j).largest;
        const ga_norms b = ga_line_norms_of(&p->b, GA_DOWN, j).largest;
        const double scale = ga_line_norms_of(&p->reach, GA_DOWN, j).largest.size + b.size;
        const double excused =
            l.error * (r.size + r.error) + l.size * r.error + b.error +
            columns.error / columns.size * scale +
            (double)p->a.rows * ga_smallest_of(p->dtype) * (1 + l.size + r.size + 1 / columns.size);
        const double left_over =
            ga_line_norms_of(is_tall ? &p->projected : &p->residual, GA_DOWN, j).largest.size /
            columns.size;
        if (!isfinite(scale))
            worst = INFINITY;
        else if (left_over > excused && isfinite(scale * columns.size))
            worst = fmax(worst, (left_over - excused) / scale);
    }
    return worst;
}

static ga_status tabulate_sizes(const ga_table *table, ga_table *sizes, ga_error *error)
{
    GA_TRY(ga_table_create((ga_shape){table->rows, table->cols, GA_FLOAT64}, true, sizes, error));
#pragma omp parallel for schedule(static) if (table->rows * table->cols > GA_FEW_CELLS)
    for (int64_t i = 0; i < table->rows * table->cols; i++)
        sizes->planes[GA_RE][i] = (double)ga_magnitude(ga_table_get(table, i));
    return GA_OK;
}

static ga_status set_up(const ga_evaluation *e, const ga_question *question, const void *solution,
                        problem *p)
{
    const ga_node *node = ga_graph_result(e->graph);
    const ga_dtype stored = e->written[e->graph->count - 1].shape.dtype;
    p->dtype = node->shape.dtype;
    GA_TRY(ga_tabulate_system(e, node, &p->a, &p->b));
    GA_TRY(ga_table_create((ga_shape){p->b.rows, p->b.cols, stored}, true, &p->residual, e->error));
    GA_TRY(ga_table_create(node->shape, false, &p->x, e->error));
    for (int64_t i = 0; i < p->x.rows * p->x.cols; i++) {
        const ga_scalar value = ga_cell_load(solution, stored, i);
        const double slack = question->relative_slack * (fabs(value.re) + fabs(value.im));
        ga_table_set(&p->x, i, (ga_bounded){value.re, value.im, slack + question->absolute_slack});
    }
    GA_TRY(tabulate_sizes(&p->a, &p->a_sizes, e->error));
    GA_TRY(tabulate_sizes(&p->x, &p->x_sizes, e->error));
    GA_TRY(
        ga_table_create((ga_shape){p->b.rows, p->b.cols, GA_FLOAT64}, true, &p->reach, e->error));
    if (p->a.rows == p->a.cols)
        return GA_OK;
    GA_TRY(ga_table_create(node->shape, true, &p->projected, e->error));
    GA_TRY(ga_table_create((ga_shape){p->a.cols, p->a.rows, stored}, true, &p->adjoint, e->error));
    for (int64_t i = 0; i < p->a.rows * p->a.cols; i++) {
        const ga_bounded cell = ga_table_get(&p->a, i);
        ga_table_set(&p->adjoint, i % p->a.cols * p->a.rows + i / p->a.cols,
                     (ga_bounded){cell.re, -cell.im, 0});
    }
    return GA_OK;
}

ga_status ga_reference_residual(const ga_evaluation *e, const ga_question *question,
                                const void *solution)
{
    const ga_node_kind kind = ga_graph_result(e->graph)->kind;
    if (kind != GA_NODE_SOLVE && kind != GA_NODE_INVERSE)
        return ga_fail(e->error, GA_BAD_INPUT, "Only a solve has a residual.");
    problem p = {0};
    const ga_status status = set_up(e, question, solution, &p);
    if (status == GA_OK) {
        const double usual = ga_factorisation_error(&p.a, p.dtype);
        const double worst = usual + 3 * (double)p.a.rows * ga_dtype_roundoff(p.dtype);
        double error = backward_error(e, &p, &p.a, &p.x);
        /* A method of inverting keeps A·X − I small or X·A − I, but not both. */
        if (kind == GA_NODE_INVERSE && error > usual)
            error = fmin(error, backward_error(e, &p, &p.x, &p.a));
        e->facts->backward_error = error;
        e->facts->backward_allowed = e->model == GA_MODEL_USUAL ? usual : worst;
    }
    ga_table *const tables[] = {&p.a,       &p.b,     &p.x,       &p.residual, &p.a_sizes,
                                &p.x_sizes, &p.reach, &p.adjoint, &p.projected};
    for (size_t i = 0; i < GA_COUNT(tables); i++)
        ga_table_free(tables[i]);
    return status;
}
