#include "reference/system.h"

#include "cpu/lapack_calls.h"
#include "reference/product.h"

#include <cblas.h>
#include <stdlib.h>

enum { TILE = 32, MOST_ROUNDS = 12 };

ga_status ga_tabulate_system(const ga_evaluation *e, const ga_node *node, int with, ga_table *a,
                             ga_table *b)
{
    GA_TRY(ga_tabulate(e, node->args[0], with, false, a));
    if (node->kind == GA_NODE_SOLVE)
        return ga_tabulate(e, node->args[1], with, false, b);
    GA_TRY(ga_table_create(e->graph->nodes[node->args[0]].shape, 0, 0, b, e->error));
    for (int64_t i = 0; i < b->rows; i++)
        b->planes[GA_RE][i * b->cols + i] = 1;
    return GA_OK;
}

/* Copies the cells of a plane to, or from, their places in column-major order. */
static void turn(const ga_table *table, double *plane, double *turned, int64_t step, double sign,
                 bool goes_back)
{
    const int64_t rows = table->rows;
    const int64_t cols = table->cols;
#pragma omp parallel for collapse(2) schedule(static) if (rows * cols > 4 * GA_FEW_CELLS)
    for (int64_t left = 0; left < cols; left += TILE) {
        for (int64_t top = 0; top < rows; top += TILE) {
            for (int64_t col = left; col < ga_min(left + TILE, cols); col++) {
                for (int64_t row = top; row < ga_min(top + TILE, rows); row++) {
                    if (goes_back)
                        plane[row * cols + col] = turned[(col * rows + row) * step];
                    else
                        turned[(col * rows + row) * step] += sign * plane[row * cols + col];
                }
            }
        }
    }
}

static int parts_of(const ga_table *table)
{
    return table->planes[GA_IM] ? 2 : 1;
}

/* LAPACK's layout. `table` may be NULL. */
static void add_as_columns(const ga_table *table, double *columns)
{
    for (int part = 0; table && part < parts_of(table); part++)
        turn(table, table->planes[part], columns + part, parts_of(table), 1, false);
}

static ga_status as_columns(const ga_table *table, ga_table *columns, ga_error *error)
{
    const ga_shape shape = {table->cols, table->rows * parts_of(table), GA_FLOAT64};
    GA_TRY(ga_table_create(shape, 0, 0, columns, error));
    add_as_columns(table, columns->planes[GA_RE]);
    return GA_OK;
}

ga_status ga_table_adjoint(const ga_table *table, ga_table *adjoint, ga_error *error)
{
    const ga_shape shape = {table->cols, table->rows,
                            table->planes[GA_IM] ? GA_COMPLEX128 : GA_FLOAT64};
    GA_TRY(ga_table_create(shape, table->planes[GA_RE_LOW] ? GA_WITH_LOW : 0, 0, adjoint, error));
    for (int plane = GA_RE; plane <= GA_IM_LOW; plane++)
        if (table->planes[plane])
            turn(table, table->planes[plane], adjoint->planes[plane], 1,
                 plane == GA_IM || plane == GA_IM_LOW ? -1 : 1, false);
    return GA_OK;
}

ga_status ga_system_open(const ga_evaluation *e, const ga_node *node, ga_system *s)
{
    *s = (ga_system){e, node, ga_dtype_wide(node->shape.dtype), .condition = INFINITY};
    GA_TRY(ga_tabulate_system(e, node, GA_WITH_LOW | GA_WITH_ERRORS, &s->a, &s->b));
    s->is_tall = s->a.rows > s->a.cols;
    GA_TRY(ga_table_norms(&s->a, GA_ACROSS, &s->a_rows, e->error));
    GA_TRY(ga_table_norms(&s->a, GA_DOWN, &s->a_cols, e->error));
    GA_TRY(ga_table_norms(&s->b, GA_DOWN, &s->b_cols, e->error));
    const size_t count = (size_t)(s->a.cols + s->b.cols);
    s->a_units = calloc(count, sizeof *s->a_units);
    s->pivots = calloc((size_t)s->a.cols, sizeof *s->pivots);
    if (!s->a_units || !s->pivots)
        return ga_fail_memory(e->error, count * sizeof *s->a_units);
    s->b_units = s->a_units + s->a.cols;
    return GA_OK;
}

void ga_system_close(ga_system *s)
{
    ga_tables_free(&s->a, &s->b, &s->x, &s->residual, &s->adjoint, &s->factors);
    free(s->a_rows);
    free(s->a_cols);
    free(s->b_cols);
    free(s->a_units);
    free(s->pivots);
}

static void scale_columns(const ga_table *table, const ga_line_norms *cols, double *units)
{
    for (int64_t col = 0; col < table->cols; col++)
        units[col] = ga_unit_above(cols[col].largest_finite);
#pragma omp parallel for schedule(static) if (ga_table_cells(table) > 4 * GA_FEW_CELLS)
    for (int64_t row = 0; row < table->rows; row++)
        for (int plane = GA_RE; plane <= GA_IM_LOW; plane++)
            for (int64_t col = 0; table->planes[plane] && col < table->cols; col++)
                table->planes[plane][row * table->cols + col] /= units[col];
}

static ga_status factorise(ga_system *s)
{
    const ga_lapack *lapack = ga_lapack_for(s->wide);
    const int m = (int)s->a.rows;
    const int n = (int)s->a.cols;
    ga_table side = {0}; /* `fit` wants one */
    double rcond = 0;
    GA_TRY(as_columns(&s->a, &s->factors, s->e->error));
    GA_TRY(ga_table_create((ga_shape){2, m, GA_FLOAT64}, 0, 0, &side, s->e->error));
    double *cells = s->factors.planes[GA_RE];
    const int info = s->is_tall ? lapack->fit(m, n, 1, cells, side.planes[GA_RE], false, &rcond)
                                : lapack->factor(n, cells, s->pivots, &rcond);
    ga_table_free(&side);
    s->condition = info == 0 && rcond > 0 ? 1 / rcond : INFINITY;
    return info < 0 ? ga_fail_memory(s->e->error, (size_t)m * sizeof(double)) : GA_OK;
}

static void divide_by_triangle(const ga_system *s, bool is_adjoint, double *columns, int count)
{
    const int m = (int)s->a.rows;
    const int n = (int)s->a.cols;
    const double *r = s->factors.planes[GA_RE];
    const double one[2] = {1, 0};
    if (s->wide == GA_COMPLEX128)
        cblas_ztrsm(CblasColMajor, CblasLeft, CblasUpper,
                    is_adjoint ? CblasConjTrans : CblasNoTrans, CblasNonUnit, n, count, one, r, m,
                    columns, n);
    else
        cblas_dtrsm(CblasColMajor, CblasLeft, CblasUpper, is_adjoint ? CblasTrans : CblasNoTrans,
                    CblasNonUnit, n, count, 1, r, m, columns, n);
}

ga_status ga_system_apply(const ga_system *s, const ga_table *residuals, const ga_table *before,
                          const ga_table *between, ga_table *out)
{
    const int count = (int)residuals->cols;
    const ga_shape shape = {s->a.cols, count, s->wide};
    /* Aᴴ·r cancels, so a residual that has low parts needs them in that product too. */
    GA_TRY(ga_table_create(shape, s->is_tall && residuals->planes[GA_RE_LOW] ? GA_WITH_LOW : 0, 0,
                           out, s->e->error));
    if (s->is_tall)
        ga_table_multiply(s->e, &s->adjoint, residuals, s->a.rows, 1, out);
    for (int64_t i = 0; out->planes[GA_RE_LOW] && i < ga_table_cells(out); i++) {
        const ga_bounded cell = ga_table_get(out, i);
        ga_table_set(out, i, (ga_bounded){(double)cell.re, (double)cell.im, 0});
    }
    ga_table turned;
    GA_TRY(as_columns(s->is_tall ? out : residuals, &turned, s->e->error));
    double *columns = turned.planes[GA_RE];
    if (s->is_tall) {
        add_as_columns(before, columns);
        divide_by_triangle(s, true, columns, count);
        add_as_columns(between, columns);
        divide_by_triangle(s, false, columns, count);
    } else {
        ga_lapack_for(s->wide)->solve((int)s->a.cols, count, s->factors.planes[GA_RE], s->pivots,
                                      columns);
    }
    for (int part = 0; part < parts_of(out); part++)
        turn(out, out->planes[part], columns + part, parts_of(out), 1, true);
    ga_table_free(&turned);
    return GA_OK;
}

static void find_residual(const ga_system *s, bool is_first)
{
    const ga_table *r = &s->residual;
#pragma omp parallel for schedule(static) if (ga_table_cells(r) > GA_FEW_CELLS)
    for (int64_t i = 0; i < ga_table_cells(r); i++)
        ga_table_set(r, i, ga_table_get(&s->b, i));
    if (is_first)
        return;
    ga_table_multiply(s->e, &s->a, &s->x, s->a.cols, -1, r);
#pragma omp parallel for schedule(static) if (ga_table_cells(r) > GA_FEW_CELLS)
    for (int64_t i = 0; i < ga_table_cells(r); i++) /* so that the high part alone is accurate */
        ga_table_set(r, i, ga_table_get(r, i));
}

/* Each round of refinement multiplies the error by about κ·2⁻⁵³. Going through Aᴴ·A starts κ times
 * worse. They go on until the error is far below what the node's own type may have. */
static int count_rounds(const ga_system *s)
{
    const double gain = fmin(64 * 0x1p-53 * s->condition, 0.5);
    const double first = (s->is_tall ? s->condition : 1) * 0x1p-53;
    const double wanted = ga_dtype_roundoff(s->node->shape.dtype) / 1024;
    return (int)fmin(1 + fmax(ceil(log(wanted / first) / log(gain)), 0), MOST_ROUNDS);
}

static ga_status refine(const ga_system *s, bool is_first)
{
    ga_table change = {0};
    find_residual(s, is_first);
    const ga_status status = ga_system_apply(s, &s->residual, NULL, NULL, &change);
#pragma omp parallel for schedule(static) if (ga_table_cells(&s->x) > GA_FEW_CELLS)
    for (int64_t i = 0; i < (status == GA_OK ? ga_table_cells(&s->x) : 0); i++) {
        const ga_bounded x = ga_table_get(&s->x, i);
        const ga_bounded step = ga_table_get(&change, i);
        if (is_first || ga_is_finite(step))
            ga_table_set(&s->x, i, (ga_bounded){x.re + step.re, x.im + step.im, 0});
    }
    ga_table_free(&change);
    return status;
}

ga_status ga_system_solve(ga_system *s)
{
    ga_error *error = s->e->error;
    const ga_dtype dtype = s->node->shape.dtype;
    for (int64_t col = 0; col < s->a.cols; col++)
        if (isinf(s->a_cols[col].largest.size))
            return GA_OK;
    scale_columns(&s->a, s->a_cols, s->a_units);
    scale_columns(&s->b, s->b_cols, s->b_units);
    GA_TRY(factorise(s));
    if (isinf(s->condition))
        return GA_OK;
    if (s->is_tall)
        GA_TRY(ga_table_adjoint(&s->a, &s->adjoint, error));
    GA_TRY(ga_table_create((ga_shape){s->a.cols, s->b.cols, dtype}, GA_WITH_LOW, 0, &s->x, error));
    GA_TRY(ga_table_create((ga_shape){s->b.rows, s->b.cols, dtype}, GA_WITH_LOW, 0, &s->residual,
                           error));
    for (int round = 0; round < count_rounds(s); round++)
        GA_TRY(refine(s, round == 0));
    if (s->is_tall)
        find_residual(s, false);
    else
        ga_table_free(&s->residual);
    return GA_OK;
}
