/* The backward error of someone's solution: its residual, relative to the largest of the sums
 * |A|·|x| + |b| that the residual's cells come from. A stable solver keeps that near u however
 * ill-conditioned A is, and whatever the scales of its columns. As in LAPACK's tests, float64 is
 * precise enough for the residual of a float64 solution. */
#include "reference/product.h"
#include "reference/system.h"

#include <stdlib.h>
#include <string.h>

typedef struct problem {
    const ga_evaluation *e;
    ga_table a, b, x, residual;
    ga_table a_sizes, x_sizes, magnitudes; /* the last is the product of the others */
    ga_table adjoint, projected;           /* Aᴴ and Aᴴ·residual, for least squares */
    ga_dtype dtype;
    bool says_little; /* the errors of A, B or X could explain almost any residual */
} problem;

enum { RIGHT_FACTOR, SIDES, MAGNITUDES, LEFT_OVER, MEASURED };

static void subtract_product(const problem *p, const ga_table *left, const ga_table *right)
{
    const size_t bytes = (size_t)ga_table_cells(&p->b) * sizeof(double);
    for (int part = GA_RE; part <= GA_IM && p->b.planes[part]; part++)
        memcpy(p->residual.planes[part], p->b.planes[part], bytes);
    ga_table_multiply(p->e, left, right, left->cols, -1, &p->residual);
    const bool a_leads = left == &p->a;
    memset(p->magnitudes.planes[GA_RE], 0, bytes);
    ga_table_multiply(p->e, a_leads ? &p->a_sizes : &p->x_sizes,
                      a_leads ? &p->x_sizes : &p->a_sizes, left->cols, 1, &p->magnitudes);
    if (p->adjoint.planes[GA_RE])
        ga_table_multiply(p->e, &p->adjoint, &p->residual, p->a.rows, 1, &p->projected);
}

/* The worst column, less what the errors of the three matrices already explain. */
static double worst_column(const problem *p, ga_line_norms *const cols[MEASURED], ga_norms left,
                           ga_norms adjoint, bool *says_little)
{
    const double underflow = (double)p->a.rows * ga_underflow_of(p->e, p->dtype);
    /* The SVD's least squares are stable only in norm, and an inverse only as a whole. */
    const bool is_inverse = ga_graph_result(p->e->graph)->kind == GA_NODE_INVERSE;
    const bool is_norm_wise = (is_inverse || p->a.rows > p->a.cols) && ga_assumes(p->e, GA_LENIENT);
    double largest = 0;
    for (int64_t j = 0; is_inverse && j < p->b.cols; j++)
        largest = fmax(largest, cols[RIGHT_FACTOR][j].largest.size);
    double worst = 0;
    for (int64_t j = 0; j < p->b.cols; j++) {
        const ga_norms r = cols[RIGHT_FACTOR][j].largest;
        const ga_norms b = cols[SIDES][j].largest;

        const double scale =
            (is_norm_wise ? left.size * fmax(r.size, largest) : cols[MAGNITUDES][j].largest.size) +
            b.size;
        const double excused = left.error * (r.size + r.error) + left.size * r.error + b.error +
                               adjoint.error / adjoint.size * scale +
                               underflow * (1 + left.size + r.size + 1 / adjoint.size);
        const double left_over = cols[LEFT_OVER][j].largest.size / adjoint.size;
        *says_little |= !(excused <= GA_LOOSE_SHARE * scale) && scale > 0;
        if (!isfinite(scale) && isfinite(b.size))
            worst = INFINITY;
        else if (left_over > excused && isfinite(scale * adjoint.size))
            worst = fmax(worst, (left_over - excused) / scale);
    }
    return worst;
}

/* Of B − left·right. */
static ga_status find_backward_error(problem *p, const ga_table *left, const ga_table *right,
                                     double *backward_error)
{
    ga_error *error = p->e->error;
    const bool is_tall = p->a.rows > p->a.cols;
    subtract_product(p, left, right);
    ga_norms left_norm;
    ga_norms adjoint_norm = {1, 0};
    GA_TRY(ga_matrix_norm(left, GA_ACROSS, &left_norm, error));
    if (is_tall)
        GA_TRY(ga_matrix_norm(&p->a, GA_DOWN, &adjoint_norm, error));
    const ga_table *tables[MEASURED] = {right, &p->b, &p->magnitudes,
                                        is_tall ? &p->projected : &p->residual};
    ga_line_norms *cols[MEASURED] = {NULL};
    ga_status status = GA_OK;
    for (int i = 0; i < MEASURED && status == GA_OK; i++)
        status = ga_table_norms(tables[i], GA_DOWN, &cols[i], error);
    if (status == GA_OK)
        *backward_error = worst_column(p, cols, left_norm, adjoint_norm, &p->says_little);
    for (int i = 0; i < MEASURED; i++)
        free(cols[i]);
    return status;
}

static ga_status tabulate_sizes(const ga_table *table, ga_table *sizes, ga_error *error)
{
    GA_TRY(ga_table_create((ga_shape){table->rows, table->cols, GA_FLOAT64}, 0, 0, sizes, error));
#pragma omp parallel for schedule(static) if (ga_table_cells(table) > GA_FEW_CELLS)
    for (int64_t i = 0; i < ga_table_cells(table); i++)
        sizes->planes[GA_RE][i] = ga_table_size(table, i);
    return GA_OK;
}

static ga_status set_up(problem *p, const ga_query *query, const void *solution)
{
    const ga_evaluation *e = p->e;
    const ga_node *node = ga_graph_result(e->graph);
    const ga_dtype stored = e->written[e->graph->count - 1].shape.dtype;
    p->dtype = node->shape.dtype;
    GA_TRY(ga_tabulate_system(e, node, GA_WITH_ERRORS, &p->a, &p->b));
    GA_TRY(ga_table_create((ga_shape){p->b.rows, p->b.cols, stored}, 0, 0, &p->residual, e->error));
    GA_TRY(ga_table_create(node->shape, GA_WITH_ERRORS, 0, &p->x, e->error));
#pragma omp parallel for schedule(static) if (ga_table_cells(&p->x) > GA_FEW_CELLS)
    for (int64_t i = 0; i < ga_table_cells(&p->x); i++) {
        const ga_scalar value = ga_cell_load(solution, stored, i);
        const double size = fabs(value.re) + fabs(value.im);
        const double narrowing =
            ga_assumes(e, GA_NARROW_RESULTS) ? ga_narrow_spacing(e->model->narrow, size) : 0;
        const double slack = query->relative_slack * size + query->absolute_slack + narrowing;
        ga_table_set(&p->x, i, (ga_bounded){value.re, value.im, slack});
    }
    GA_TRY(tabulate_sizes(&p->a, &p->a_sizes, e->error));
    GA_TRY(tabulate_sizes(&p->x, &p->x_sizes, e->error));
    GA_TRY(ga_table_create((ga_shape){p->b.rows, p->b.cols, GA_FLOAT64}, 0, 0, &p->magnitudes,
                           e->error));
    if (p->a.rows == p->a.cols)
        return GA_OK;
    GA_TRY(ga_table_create(node->shape, 0, 0, &p->projected, e->error));
    return ga_table_adjoint(&p->a, &p->adjoint, e->error);
}

/* LAPACK's own tests allow 30 u for small systems, and the error grows about as √n. At worst it is
 * 3n·u more (Higham, Accuracy and Stability of Numerical Algorithms, theorem 9.4). */
static ga_status judge(problem *p, const ga_query *query, const void *solution)
{
    const ga_evaluation *e = p->e;
    GA_TRY(set_up(p, query, solution));
    const double u = ga_dtype_roundoff(p->dtype);
    const double usual = (30 + 4 * sqrt((double)p->a.rows)) * u;
    double error = 0;
    double other = INFINITY;
    GA_TRY(find_backward_error(p, &p->a, &p->x, &error));
    /* A method of inverting keeps A·X − I small or X·A − I, but not both. */
    if (ga_graph_result(e->graph)->kind == GA_NODE_INVERSE && error > usual)
        GA_TRY(find_backward_error(p, &p->x, &p->a, &other));
    if (p->says_little && fmin(error, other) == 0)
        return GA_OK;
    e->facts->backward_error = fmin(error, other);
    e->facts->backward_allowed =
        usual + (ga_assumes(e, GA_LENIENT) ? 3 * (double)p->a.rows * u : 0);
    return GA_OK;
}

ga_status ga_reference_residual(const ga_evaluation *e, const ga_query *query, const void *solution)
{
    const ga_node_kind kind = ga_graph_result(e->graph)->kind;
    if (kind != GA_NODE_SOLVE && kind != GA_NODE_INVERSE)
        return ga_fail(e->error, GA_BAD_INPUT, "Only a solve has a residual.");
    problem p = {.e = e};
    const ga_status status = judge(&p, query, solution);
    ga_tables_free(&p.a, &p.b, &p.x, &p.residual, &p.a_sizes, &p.x_sizes, &p.magnitudes, &p.adjoint,
                   &p.projected);
    return status;
}
