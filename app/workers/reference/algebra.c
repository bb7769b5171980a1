#include "reference/algebra.h"

#include "cpu/lapack_calls.h"
#include "ops/generate.h"
#include "reference/product.h"
#include "reference/system.h"

#include <stdlib.h>
#include <string.h>

enum { POWER_ROUNDS = 8 };

void ga_release_to(ga_algebra *al, int count)
{
    while (al->count > count)
        ga_table_free(&al->tables[--al->count]);
}

void ga_algebra_close(ga_algebra *al)
{
    ga_release_to(al, 0);
    free(al->tables);
}

ga_table ga_adopt(ga_algebra *al, ga_status status, ga_table table)
{
    al->status = al->status == GA_OK ? status : al->status;
    ga_table *tables =
        al->status == GA_OK ? realloc(al->tables, (size_t)(al->count + 1) * sizeof table) : NULL;
    if (tables)
        return (al->tables = tables)[al->count++] = table;
    if (al->status == GA_OK)
        al->status = ga_fail_memory(al->e->error, sizeof table);
    ga_table_free(&table);
    return (ga_table){0};
}

static ga_table make(ga_algebra *al, ga_shape shape, int with)
{
    ga_table table = {0};
    if (al->status != GA_OK)
        return table;
    const ga_status status = ga_table_create(shape, with, 0, &table, al->e->error);
    return ga_adopt(al, status, table);
}

ga_table ga_zeros(ga_algebra *al, int64_t rows, int64_t cols)
{
    return make(al, (ga_shape){rows, cols, al->dtype}, 0);
}

ga_table ga_real_zeros(ga_algebra *al, int64_t rows, int64_t cols)
{
    return make(al, (ga_shape){rows, cols, GA_FLOAT64}, 0);
}

static ga_table zeros_like(ga_algebra *al, ga_table a, int64_t rows, int64_t cols)
{
    return make(al, (ga_shape){rows, cols, a.planes[GA_IM] ? GA_COMPLEX128 : GA_FLOAT64},
                a.planes[GA_RE_LOW] ? GA_WITH_LOW : 0);
}

ga_table ga_identity(ga_algebra *al, int64_t n)
{
    const ga_table out = ga_zeros(al, n, n);
    for (int64_t i = 0; i < out.rows; i++)
        ga_put(&out, i, i, 1);
    return out;
}

void *ga_memory(ga_algebra *al, int64_t doubles)
{
    return ga_real_zeros(al, 1, doubles).planes[GA_RE];
}

ga_table ga_block(ga_algebra *al, ga_table a, int64_t row, int64_t col, int64_t rows, int64_t cols)
{
    const ga_table out = ga_zeros(al, rows, cols);
    const int64_t width = ga_min(out.cols, a.cols - col);
    for (int part = GA_RE; part <= GA_IM && a.planes[part] && out.planes[part]; part++)
        for (int64_t i = 0; width > 0 && i < ga_min(out.rows, a.rows - row); i++)
            memcpy(out.planes[part] + i * cols, a.planes[part] + (row + i) * a.cols + col,
                   (size_t)width * sizeof(double));
    return out;
}

ga_table ga_copy(ga_algebra *al, ga_table a)
{
    return ga_block(al, a, 0, 0, a.rows, a.cols);
}

ga_table ga_triangle_of(ga_algebra *al, ga_table a, int kept)
{
    const ga_table out = ga_copy(al, a);
    GA_EACH_CELL (out, i, j)
        if (!(kept & (i > j ? GA_BELOW_DIAGONAL : i == j ? GA_ON_DIAGONAL : GA_ABOVE_DIAGONAL)))
            ga_put(&out, i, j, 0);
    return out;
}

static ga_table gather(ga_algebra *al, ga_table a, const int64_t *rows, const int64_t *cols)
{
    const ga_table out = zeros_like(al, a, a.rows, a.cols);
    for (int plane = GA_RE; plane <= GA_IM_LOW; plane++)
        if (out.planes[plane])
            GA_EACH_CELL (out, i, j)
                out.planes[plane][i * a.cols + j] =
                    a.planes[plane][(rows ? rows[i] : i) * a.cols + (cols ? cols[j] : j)];
    return out;
}

ga_table ga_rows_of(ga_algebra *al, ga_table a, const int64_t *order)
{
    return gather(al, a, order, NULL);
}

ga_table ga_columns_of(ga_algebra *al, ga_table a, const int64_t *order)
{
    return gather(al, a, NULL, order);
}

ga_table ga_adjoint(ga_algebra *al, ga_table a)
{
    ga_table out = {0};
    if (al->status != GA_OK)
        return out;
    const ga_status status = ga_table_adjoint(&a, &out, al->e->error);
    return ga_adopt(al, status, out);
}

void ga_add_block(const ga_algebra *al, ga_table sum, int64_t row, int64_t col, ga_table term)
{
    for (int part = GA_RE; al->status == GA_OK && part <= GA_IM && term.planes[part]; part++)
        GA_EACH_CELL (term, i, j)
            sum.planes[part][(row + i) * sum.cols + col + j] +=
                term.planes[part][i * term.cols + j];
}

void ga_add_product(const ga_algebra *al, ga_table sum, double sign, ga_table a, ga_table b)
{
    if (al->status == GA_OK && ga_has_cells(&a) && ga_has_cells(&b))
        ga_table_multiply(al->e, &a, &b, a.cols, sign, &sum);
}

ga_table ga_product(ga_algebra *al, ga_table a, ga_table b)
{
    const ga_table out = ga_zeros(al, a.rows, b.cols);
    ga_add_product(al, out, 1, a, b);
    return out;
}

ga_table ga_inverse(ga_algebra *al, ga_table a)
{
    const ga_lapack *lapack = ga_lapack_for(al->dtype);
    const int n = (int)a.rows;
    const ga_dense_call factors = ga_lapack_call(al, GA_GETRF, ga_copy(al, a), 0);
    const ga_dense_call sides = ga_lapack_call(al, GA_GETRF, ga_identity(al, n), 0);
    int *pivots = (void *)factors.pivots;
    const bool is_solved = al->status == GA_OK && n > 0 &&
                           lapack->factor(n, factors.a, pivots, NULL) == 0 &&
                           lapack->solve(n, n, factors.a, pivots, sides.a) == 0;
    const ga_table out = ga_from_columns(al, &sides, sides.a, n, n, n);
    if (!is_solved)
        GA_EACH_CELL (out, i, j)
            ga_put(&out, i, j, INFINITY);
    return out;
}

ga_table ga_precise(ga_algebra *al, ga_table a)
{
    const ga_table out = make(al, (ga_shape){a.rows, a.cols, al->dtype}, GA_WITH_LOW);
    for (int plane = GA_RE; plane <= GA_IM_LOW; plane++)
        if (out.planes[plane] && a.planes[plane])
            memcpy(out.planes[plane], a.planes[plane], (size_t)ga_table_cells(&a) * sizeof(double));
    return out;
}

ga_table ga_rounded(ga_table precise)
{
    for (int part = GA_RE; part <= GA_IM && precise.planes[GA_RE_LOW + part]; part++) {
        double *high = precise.planes[part];
        double *low = precise.planes[GA_RE_LOW + part];
        for (int64_t i = 0; i < ga_table_cells(&precise); i++) {
            const double sum = high[i] + low[i];
            const double added = sum - high[i];
            low[i] = (high[i] - (sum - added)) + (low[i] - added);
            high[i] = sum;
        }
    }
    return precise;
}

ga_table ga_lack_of_orthogonality(ga_algebra *al, ga_table q)
{
    const ga_table identity = ga_identity(al, q.cols);
    const ga_table lack = q.planes[GA_RE_LOW] ? ga_precise(al, identity) : identity;
    ga_add_product(al, lack, -1, ga_adjoint(al, q), q);
    return ga_rounded(lack);
}

ga_table ga_scaled_columns(ga_algebra *al, ga_table a, ga_table factors)
{
    const ga_table out =
        make(al, (ga_shape){a.rows, a.cols, al->dtype}, a.planes[GA_RE_LOW] ? GA_WITH_LOW : 0);
    GA_EACH_CELL (out, i, j) {
        const ga_bounded x = ga_table_get(&a, i * a.cols + j);
        const ga_bounded by = ga_table_get(&factors, j);
        ga_table_set(&out, i * a.cols + j,
                     (ga_bounded){x.re * by.re - x.im * by.im, x.re * by.im + x.im * by.re, 0});
    }
    return out;
}

ga_table ga_column_lengths(ga_algebra *al, ga_table a)
{
    const ga_table out = ga_real_zeros(al, 1, a.cols);
    long double *squares = ga_memory(al, 2 * a.cols);
    if (!squares)
        return (ga_table){0};
    for (int part = GA_RE; part <= GA_IM && a.planes[part]; part++)
        GA_EACH_CELL (a, i, j)
            squares[j] +=
                (long double)a.planes[part][i * a.cols + j] * a.planes[part][i * a.cols + j];
    for (int64_t j = 0; j < a.cols; j++)
        out.planes[GA_RE][j] = isnan(squares[j]) ? INFINITY : (double)sqrtl(squares[j]);
    return out;
}

double ga_longest_column(ga_algebra *al, ga_table a)
{
    const ga_table lengths = ga_column_lengths(al, a);
    double longest = 0;
    for (int64_t j = 0; j < lengths.cols; j++)
        longest = fmax(longest, lengths.planes[GA_RE][j]);
    return longest;
}

double ga_two_norm(ga_algebra *al, ga_table a)
{
    const int mark = al->count;
    const ga_table adjoint = ga_adjoint(al, a);
    ga_table x = ga_noise(al, a.cols, 1, 1);
    double norm = ga_longest_column(al, a);
    for (int round = 0; round < POWER_ROUNDS && norm > 0; round++) {
        const double before = ga_longest_column(al, x);
        x = ga_product(al, round % 2 ? adjoint : a, x);
        norm = fmax(norm, ga_longest_column(al, x) / before);
    }
    ga_release_to(al, mark);
    return norm;
}

/* The sum of four uniform numbers is close enough to normal. */
ga_table ga_noise(ga_algebra *al, int64_t rows, int64_t cols, double deviation)
{
    const ga_table out = ga_zeros(al, rows, cols);
    const double unit = deviation * sqrt(3) / 65536 * (out.planes[GA_IM] ? M_SQRT1_2 : 1);
    for (int part = GA_RE; part <= GA_IM && out.planes[part]; part++) {
        const uint64_t key = al->key = ga_random_bits(al->key, 0);
        for (int64_t i = 0; i < ga_table_cells(&out); i++) {
            const uint64_t bits = ga_random_bits(key, (uint64_t)i + 1);
            const uint64_t pairs = (bits & 0xFFFF0000FFFFU) + (bits >> 16 & 0xFFFF0000FFFFU);
            out.planes[part][i] = unit * ((int32_t)(pairs + (pairs >> 32)) - 2 * 65535);
        }
    }
    return out;
}

ga_dense_call ga_lapack_call(ga_algebra *al, ga_dense_routine routine, ga_table a, int64_t count)
{
    const int parts = a.planes[GA_IM] ? 2 : 1;
    const bool has_right = routine == GA_GESVD || routine == GA_GEEV;
    ga_dense_call call = {routine,     parts == 2 ? GA_COMPLEX128 : GA_FLOAT64,
                          (int)a.rows, (int)a.cols,
                          (int)count,  .has_vectors = true};
    double *cells = call.a = ga_memory(al, a.rows * ga_max(a.cols, count) * parts);
    call.values = ga_memory(al, 2 * a.cols);
    call.pivots = ga_memory(al, a.cols);
    call.left = ga_memory(al, routine == GA_GESVD ? a.rows * count * parts : 0);
    call.right = ga_memory(al, has_right ? a.cols * a.cols * parts : 0);
    for (int part = 0; al->status == GA_OK && part < parts; part++)
        GA_EACH_CELL (a, i, j)
            cells[(j * a.rows + i) * parts + part] = a.planes[part][i * a.cols + j];
    return call;
}

void ga_lapack_try(ga_algebra *al, ga_dense_call *call)
{
    if (al->status == GA_OK && call->rows > 0 && call->cols > 0)
        al->status = ga_lapack_run(call, al->e->error);
}

ga_table ga_from_columns(ga_algebra *al, const ga_dense_call *call, const void *cells,
                         int64_t stride, int64_t rows, int64_t cols)
{
    const int parts = ga_dtype_is_complex(call->dtype) ? 2 : 1;
    const ga_table out = ga_zeros(al, rows, cols);
    for (int part = 0; part < parts; part++)
        GA_EACH_CELL (out, i, j)
            out.planes[part][i * cols + j] =
                ((const double *)cells)[(j * stride + i) * parts + part];
    return out;
}
