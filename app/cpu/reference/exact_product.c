/* Products: in float64 for single precision, and in double-double for double precision and int32.
 */
#include "cpu/cpu.h"
#include "cpu/reference/reference.h"

#include <cblas.h>
#include <float.h>
#include <stdlib.h>

enum { BAND = 16, STRIP = 512, ROWS_PER_REPORT = 256 };

/* Rounding units beyond one per term: for the last product, and for the split variant, whose
 * factors keep 22 bits. */
#define EXTRA_ROUNDINGS 14

typedef struct sizes {
    int64_t m, n, k;
} sizes;

static void add_plain(sizes s, const double *a, const double *b, double factor, double *c)
{
    if (a && b && c)
        cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)s.m, (int)s.n, (int)s.k, factor,
                    a, (int)s.k, b, (int)s.n, 1, c, (int)s.n);
}

/* The rounding error of each product and each sum is found exactly and collected in `low`. */
GA_FOR_EACH_FMA_ISA static void add_block(sizes s, int64_t rows, int64_t cols, const double *a,
                                          const double *b, double sign, double *restrict high,
                                          double *restrict low)
{
    for (int64_t k = 0; k < s.k; k++) {
        for (int64_t i = 0; i < rows; i++) {
            const double x = sign * a[i * s.k + k];
            for (int64_t j = 0; j < cols; j++) {
                const double term = x * b[k * s.n + j];
                const double before = high[i * s.n + j];
                const double sum = before + term;
                const double added = sum - before;
                low[i * s.n + j] +=
                    (before - (sum - added)) + (term - added) + fma(x, b[k * s.n + j], -term);
                high[i * s.n + j] = sum;
            }
        }
    }
}

static void add_compensated(const ga_evaluation *e, sizes s, const double *a, const double *b,
                            double sign, double *high, double *low)
{
    const bool is_large = (double)s.m * (double)s.n * (double)s.k > 1e5;
    const int64_t stride = s.n * s.k > 1 << 16 ? ROWS_PER_REPORT : s.m;
    for (int64_t first = 0; first < s.m; first += stride) {
        ga_progress(e->observer, "Computing the reference", (double)first / (double)s.m);
        const int64_t end = ga_min(first + stride, s.m);
#pragma omp parallel for collapse(2) schedule(static) if (is_large)
        for (int64_t j = 0; j < s.n; j += STRIP)
            for (int64_t i = first; i < end; i += BAND)
                add_block(s, ga_min(BAND, end - i), ga_min(STRIP, s.n - j), a + i * s.k, b + j,
                          sign, high + i * s.n + j, low + i * s.n + j);
    }
}

void ga_table_multiply(const ga_evaluation *e, const ga_table *a, const ga_table *b, double sign,
                       const ga_table *c)
{
    const sizes s = {a->rows, b->cols, a->cols};
    for (int a_part = GA_RE; a_part <= GA_IM && a->planes[a_part]; a_part++) {
        for (int b_part = GA_RE; b_part <= GA_IM && b->planes[b_part]; b_part++) {
            const double factor = a_part == GA_IM && b_part == GA_IM ? -sign : sign;
            double *high = c->planes[a_part == b_part ? GA_RE : GA_IM];
            double *low = c->planes[a_part == b_part ? GA_RE_LOW : GA_IM_LOW];
            if (low)
                add_compensated(e, s, a->planes[a_part], b->planes[b_part], factor, high, low);
            else
                add_plain(s, a->planes[a_part], b->planes[b_part], factor, high);
            add_plain(s, a->planes[GA_RE_LOW + a_part], b->planes[b_part], factor, low);
            add_plain(s, a->planes[a_part], b->planes[GA_RE_LOW + b_part], factor, low);
        }
    }
}

/* Replaces the real plane by size_weight · |cell| + error_weight · error. */
static void weigh(const ga_table *table, double size_weight, double error_weight)
{
    double *const *planes = table->planes;
#pragma omp parallel for schedule(static) if (table->rows * table->cols > GA_FEW_CELLS)
    for (int64_t i = 0; i < table->rows * table->cols; i++) {
        const double size =
            planes[GA_IM] ? hypot(planes[GA_RE][i], planes[GA_IM][i]) : fabs(planes[GA_RE][i]);
        planes[GA_RE][i] = size_weight * size;
        if (planes[GA_ERROR] && error_weight > 0)
            planes[GA_RE][i] += error_weight * planes[GA_ERROR][i];
        if (planes[GA_IM])
            planes[GA_IM][i] = 0;
    }
}

/* |A|·eB + eA·(|B| + eB) goes to the errors, and (|A| + eA)·(|B| + eB) to `reach`. */
static void bound(const ga_table *a, const ga_table *b, double *errors, double *reach)
{
    const sizes s = {a->rows, b->cols, a->cols};
    weigh(a, 1, 0);
    weigh(b, 1, 1);
    add_plain(s, a->planes[GA_RE], b->planes[GA_ERROR], 1, errors);
    add_plain(s, a->planes[GA_ERROR], b->planes[GA_RE], 1, errors);
    if (a->planes[GA_ERROR])
        weigh(a, 1, 1);
    add_plain(s, a->planes[GA_RE], b->planes[GA_RE], 1, reach);
}

/* The largest finite magnitude in a weighed table; infinite if some cell has no bound. */
static double largest_finite(const ga_table *table)
{
    double largest = 0;
#pragma omp parallel for reduction(max : largest) if (table->rows * table->cols > GA_FEW_CELLS)
    for (int64_t i = 0; i < table->rows * table->cols; i++) {
        const double size = table->planes[GA_RE][i];
        if (table->planes[GA_ERROR] && isinf(table->planes[GA_ERROR][i]))
            largest = INFINITY;
        largest = size > largest && isfinite(size) ? size : largest;
    }
    return largest;
}

/* An infinite or NaN result is certain unless overflow had a hand in it, or complex arithmetic,
 * where each library has its own way. */
static bool has_vague_infinities(const ga_table *a, const ga_table *b, ga_dtype dtype)
{
    const double reach = largest_finite(a) * largest_finite(b) * (double)a->cols;
    return ga_dtype_is_complex(dtype) || !(reach < ga_largest_of(dtype));
}

static void settle_all(ga_model model, const ga_table *out, const double *reach,
                       const ga_inheritance *inheritance, ga_dtype dtype, int64_t terms,
                       bool is_vague)
{
    const double u = ga_dtype_roundoff(dtype) * (ga_dtype_is_complex(dtype) ? 3 : 1);
    const double roundings = (double)(terms + EXTRA_ROUNDINGS);
    const double underflow = 3 * roundings * ga_smallest_of(dtype);
#pragma omp parallel for schedule(static) if (out->rows * out->cols > GA_FEW_CELLS)
    for (int64_t i = 0; i < out->rows * out->cols; i++) {
        ga_bounded cell = ga_table_get(out, i);
        if (inheritance->rows)
            cell.error =
                ga_usually_inherited(inheritance, i / out->cols, i % out->cols, cell, reach[i]);
        if (!ga_is_finite(cell))
            cell.error = is_vague ? INFINITY : 0;
        else if (dtype != GA_INT32)
            cell.error += ga_summing_error(model, roundings, u, reach[i], cell) + underflow;
        /* Whether a partial sum overflows depends on the order. */
        if (isnan(cell.error) || (ga_is_finite(cell) && reach[i] > ga_largest_of(dtype)))
            cell.error = INFINITY;
        ga_table_set(out, i, ga_settle(cell, dtype, 0));
    }
}

/* TF32 has float32's range and 11 significant bits. Where the device's value could have gone either
 * way, at a tie or because it has an error of its own, so may this one. */
static long double to_tf32(long double value, bool chops, double *error)
{
    const double near = (double)value;
    if (near == 0 || !isfinite(near))
        return value;
    const double unit = ldexp(1, (int)ga_max(ilogb(near), FLT_MIN_EXP - 1) - 10);
    const double units = near / unit;
    if (*error > 0 || (!chops && fabs(units - trunc(units)) == 0.5))
        *error += unit;
    return (chops ? trunc(units) : round(units)) * unit;
}

static ga_status tabulate_factor(const ga_evaluation *e, int32_t id, ga_table *table)
{
    const ga_shape shape = e->graph->nodes[id].shape;
    const bool chops = e->model == GA_MODEL_TF32_CHOPPED;
    if ((e->model != GA_MODEL_TF32 && !chops) || !ga_dtype_is_single(shape.dtype))
        return ga_tabulate(e, id, table);
    GA_TRY(ga_table_create(shape, false, table, e->error));
#pragma omp parallel for schedule(static) if (shape.rows * shape.cols > GA_FEW_CELLS)
    for (int64_t i = 0; i < shape.rows * shape.cols; i++) {
        ga_bounded cell = ga_evaluate_cell(e, id, i / shape.cols, i % shape.cols);
        cell.re = to_tf32(cell.re, chops, &cell.error);
        cell.im = to_tf32(cell.im, chops, &cell.error);
        ga_table_set(table, i, cell);
    }
    return GA_OK;
}

ga_status ga_reference_product(const ga_evaluation *e, const ga_node *node, const ga_table *out)
{
    ga_table a = {0};
    ga_table b = {0};
    ga_table reach = {0};
    ga_inheritance inheritance = {0};
    const int64_t inner = e->graph->nodes[node->args[0]].shape.cols;
    if (ga_max(inner, ga_max(out->rows, out->cols)) > INT32_MAX)
        return ga_fail(e->error, GA_BAD_INPUT,
                       "The reference for a product takes at most %d rows or columns.", INT32_MAX);
    ga_status status = tabulate_factor(e, node->args[0], &a);
    if (status == GA_OK)
        status = tabulate_factor(e, node->args[1], &b);
    if (status == GA_OK)
        status =
            ga_table_create((ga_shape){out->rows, out->cols, GA_FLOAT64}, true, &reach, e->error);
    if (status == GA_OK && e->model == GA_MODEL_USUAL && (a.planes[GA_ERROR] || b.planes[GA_ERROR]))
        status = ga_inheritance_create(&a, &b, &inheritance, e->error);
    if (status == GA_OK) {
        ga_table_multiply(e, &a, &b, 1, out);
        bound(&a, &b, out->planes[GA_ERROR], reach.planes[GA_RE]);
        settle_all(e->model, out, reach.planes[GA_RE], &inheritance, node->shape.dtype, inner,
                   has_vague_infinities(&a, &b, node->shape.dtype));
    }
    ga_table_free(&a);
    ga_table_free(&b);
    ga_table_free(&reach);
    free(inheritance.rows);
    return status;
}
