/* What int64 needs beyond long double, which holds each of its values but not every step on the way
 * to one. */
#include "reference/elementwise.h"

/* Whether long double has rounded the result of an operation. */
static bool is_rounded(ga_op op, long double x, long double y, long double value)
{
    if (op == GA_OP_MULTIPLY || op == GA_OP_DIVIDE)
        return (op == GA_OP_MULTIPLY ? fmal(x, y, -value) : fmal(value, y, -x)) != 0;
    y = op == GA_OP_SUBTRACT ? -y : y;
    return (op == GA_OP_ADD || op == GA_OP_SUBTRACT) && (value - x != y || value - y != x);
}

ga_bounded ga_refine_int64(ga_op op, ga_bounded x, ga_bounded y, ga_bounded result)
{
    const bool is_power = op == GA_OP_POWER && fabsl(result.re) < 0x1p64;
    if (is_power && x.re == rintl(x.re) && y.re == rintl(y.re) && y.re >= 0 && y.re <= 64) {
        result.re = 1;
        for (int i = 0; i < (int)y.re; i++)
            result.re *= x.re;
    } else if (is_power) { /* which is worked out in float64 */
        result.error += 4 * DBL_EPSILON * fabsl(result.re);
    } else if (fabsl(result.re - rintl(result.re)) == 0.5 &&
               is_rounded(op, x.re, y.re, result.re)) {
        result.error += 0.5; /* MATLAB rounds twice, and so may go the other way */
    }
    return result;
}

/* Each factor is cut into two halves of 32 bits, so that the sums of their products fit 128. */
static long double exact_dot(const ga_table *a, const ga_table *b, int64_t row, int64_t col,
                             int64_t terms)
{
    const int64_t unit = INT64_C(1) << 32;
    __int128 sums[3] = {0};
    for (int64_t k = 0; k < terms; k++) {
        const int64_t x = ((const int64_t *)a->planes[GA_RE])[row * a->cols + k];
        const int64_t y = ((const int64_t *)b->planes[GA_RE])[k * b->cols + col];
        sums[0] += (__int128)(x % unit) * (y % unit);
        sums[1] += (__int128)(x % unit * (y / unit)) + (__int128)(x / unit * (y % unit));
        sums[2] += (__int128)(x / unit * (y / unit));
    }
    /* With the carries passed up, the parts can no longer cancel beyond what long double holds. */
    sums[1] += sums[0] / unit;
    sums[2] += sums[1] / unit;
    return (long double)sums[2] * 0x1p64L + (long double)(sums[1] % unit * unit + sums[0] % unit);
}

/* A table whose only plane holds int64 instead of float64. */
static ga_status copy_as_int64(const ga_evaluation *e, const ga_table *from, ga_table *to)
{
    GA_TRY(ga_table_create((ga_shape){from->rows, from->cols, GA_FLOAT64}, 0, 0, to, e->error));
    for (int64_t i = 0; i < ga_table_cells(from); i++)
        ((int64_t *)to->planes[GA_RE])[i] = ga_round_int64(ga_table_join(from, GA_RE, i));
    return GA_OK;
}

ga_status ga_multiply_int64(const ga_evaluation *e, const ga_table *left, const ga_table *right,
                            int64_t terms, const ga_table *out)
{
    ga_table a = {0};
    ga_table b = {0};
    ga_status status = copy_as_int64(e, left, &a);
    if (status == GA_OK)
        status = copy_as_int64(e, right, &b);
    const int64_t cells = status == GA_OK ? ga_table_cells(out) : 0;
#pragma omp parallel for schedule(static) if (cells * terms > GA_FEW_CELLS)
    for (int64_t i = 0; i < cells; i++)
        ga_table_set(out, i,
                     (ga_bounded){exact_dot(&a, &b, i / out->cols, i % out->cols, terms), 0, 0});
    ga_tables_free(&a, &b);
    return status;
}
