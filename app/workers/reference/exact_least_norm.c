/* The shortest of many solutions, X = A⁺·B. At a constant rank, errors move it by
 * A⁺·(dB − dA·X) + A⁺·A⁺ᴴ·dAᴴ·R + (I − A⁺·A)·dAᴴ·A⁺ᴴ·X, where R is the residual (Golub and
 * Pereyra). A⁺ is W·T·Qᴴ, where Q spans the columns of A, and W its rows. */
#include "reference/factored.h"

enum { Q_ADJOINT, W, W_TIMES_T, RESIDUAL, MULTIPLIERS, LENGTHS };
/* Another solution may be this much longer than the shortest. A far longer one fits only by luck.
 */
enum { LONGEST_SOLUTION = 64 };

static ga_table times_inverse(ga_factored *s, ga_table b)
{
    return ga_product(&s->al, s->kept[W_TIMES_T], ga_product(&s->al, s->kept[Q_ADJOINT], b));
}

static ga_table null_part(ga_factored *s, ga_table x)
{
    ga_algebra *al = &s->al;
    const ga_table part = ga_copy(al, x);
    ga_add_product(al, part, -1, s->kept[W], ga_product(al, ga_adjoint(al, s->kept[W]), x));
    return part;
}

static ga_table first_of_q(ga_algebra *al, ga_dense_call *call, int64_t count)
{
    call->routine = GA_ORGQR;
    call->cols = call->count = (int)count;
    ga_lapack_try(al, call);
    return ga_from_columns(al, call, call->a, call->rows, call->rows, count);
}

/* It is in doubt if a pivot is near the tolerance, or if the errors of A could lift one over it.
 * Where pivots are dropped, other libraries may drop more: NumPy up to max(m, n)·eps. */
static int64_t rank_of(ga_factored *s, ga_table r, const int64_t *pivots)
{
    const double tolerance = ga_rank_tolerance((ga_shape){s->m, s->n, s->node->shape.dtype});
    const bool drops = r.rows > 0 && cabs(ga_at(&r, r.rows - 1, r.rows - 1)) <= tolerance;
    const double theirs = fmin(4 * (double)ga_max(s->m, s->n) * s->roundoff, 4 * sqrt(s->roundoff));
    const double safe = fmax(2 * tolerance, drops ? theirs : 0);
    int64_t rank = 0;
    for (int64_t i = 0; i < r.rows; i++) {
        const double pivot = cabs(ga_at(&r, i, i));
        double error = 0;
        for (int64_t row = 0; s->a.planes[GA_SPREAD] && row < s->m; row++)
            error = hypot(error, s->a.planes[GA_SPREAD][row * s->n + pivots[i] - 1]);
        error = error > 0 ? error / s->kept[LENGTHS].planes[GA_RE][pivots[i] - 1] : 0;
        s->is_void |= pivot + error > tolerance / 3 && pivot - error < safe;
        rank += rank == i && pivot > tolerance;
    }
    return rank;
}

static void start(ga_factored *s, ga_table a)
{
    ga_algebra *al = &s->al;
    const double *lengths = (s->kept[LENGTHS] = ga_column_lengths(al, a)).planes[GA_RE];
    const ga_table scaled = ga_zeros(al, s->m, s->n);
    GA_EACH_CELL (scaled, i, j)
        ga_put(&scaled, i, j, lengths[j] > 0 ? ga_at(&a, i, j) / lengths[j] : 0);
    ga_dense_call columns = ga_lapack_call(al, GA_GEQP3, scaled, 0);
    ga_lapack_try(al, &columns);
    const ga_table r = ga_from_columns(al, &columns, columns.a, s->m, s->k, s->n);
    const int64_t rank = rank_of(s, r, columns.pivots);
    const ga_table equations = ga_zeros(al, s->n, rank);
    GA_EACH_CELL (equations, j, i)
        if (i <= j)
            ga_put(&equations, columns.pivots[j] - 1, i,
                   conj(ga_at(&r, i, j)) * lengths[columns.pivots[j] - 1]);
    s->kept[Q_ADJOINT] = ga_adjoint(al, first_of_q(al, &columns, rank));
    ga_dense_call rows = ga_lapack_call(al, GA_GEQRF, equations, 0);
    ga_lapack_try(al, &rows);
    const ga_table t = ga_triangle_of(al, ga_from_columns(al, &rows, rows.a, s->n, rank, rank),
                                      GA_ON_DIAGONAL | GA_ABOVE_DIAGONAL);
    s->kept[W] = first_of_q(al, &rows, rank);
    s->kept[W_TIMES_T] = ga_product(al, s->kept[W], ga_adjoint(al, ga_inverse(al, t)));
    const ga_table x = s->factors[GA_SECOND_FACTOR] = times_inverse(s, s->b);
    s->kept[RESIDUAL] = ga_copy(al, s->b);
    ga_add_product(al, s->kept[RESIDUAL], -1, a, x);
    s->kept[MULTIPLIERS] = ga_product(al, ga_adjoint(al, s->kept[Q_ADJOINT]),
                                      ga_product(al, ga_adjoint(al, s->kept[W_TIMES_T]), x));
    s->has_choices = rank < s->n;
}

/* `unexplained` stands for dAᴴ·R, and `astray` for dAᴴ·A⁺ᴴ·X. */
static ga_table change(ga_factored *s, ga_table explained, ga_table unexplained, ga_table astray)
{
    ga_algebra *al = &s->al;
    const ga_table inverse = s->kept[W_TIMES_T];
    const ga_table of_x = null_part(s, astray);
    if (inverse.cols < s->m)
        ga_add_product(al, explained, 1, ga_adjoint(al, inverse), unexplained);
    ga_add_product(al, of_x, 1, inverse, explained);
    return of_x;
}

static void correct(ga_factored *s, ga_table changes[GA_FACTORS])
{
    ga_algebra *al = &s->al;
    const ga_table x = s->factors[GA_SECOND_FACTOR];
    const ga_table adjoint = ga_adjoint(al, s->a);
    const ga_table residual = ga_precise(al, s->b);
    ga_add_product(al, residual, -1, s->a, x);
    const ga_table explained = ga_product(al, s->kept[Q_ADJOINT], ga_rounded(residual));
    ga_add_product(al, residual, -1, s->a, ga_product(al, s->kept[W_TIMES_T], explained));
    const ga_table unexplained = ga_precise(al, ga_zeros(al, x.rows, x.cols));
    ga_add_product(al, unexplained, 1, adjoint, ga_rounded(residual));
    const ga_table surplus = ga_precise(al, x);
    ga_add_product(al, surplus, -1, adjoint, s->kept[MULTIPLIERS]);
    const ga_table astray = ga_copy(al, ga_rounded(surplus));
    GA_EACH_CELL (astray, i, j)
        ga_put(&astray, i, j, -ga_at(&astray, i, j));
    changes[GA_SECOND_FACTOR] = change(s, explained, ga_rounded(unexplained), astray);
}

/* For each column of X: the length of B's and of the terms of A·X together. */
static ga_table sizes_of(ga_factored *s, ga_table x)
{
    const ga_table terms = ga_copy(&s->al, x);
    GA_EACH_CELL (terms, i, j)
        ga_put(&terms, i, j, ga_at(&x, i, j) * s->kept[LENGTHS].planes[GA_RE][i]);
    const ga_table sizes = ga_column_lengths(&s->al, terms);
    ga_add_block(&s->al, sizes, 0, 0, ga_column_lengths(&s->al, s->b));
    return sizes;
}

/* Noise with a deviation of `by_row`(i) · `by_col`(j). The first may have no cells. */
static ga_table noise_of(ga_factored *s, int64_t rows, double deviation, ga_table by_row,
                         ga_table by_col)
{
    const ga_table noise = ga_noise(&s->al, rows, by_col.cols, deviation);
    GA_EACH_CELL (noise, i, j)
        ga_put(&noise, i, j,
               ga_at(&noise, i, j) * by_col.planes[GA_RE][j] *
                   (ga_has_cells(&by_row) ? by_row.planes[GA_RE][i] : 1));
    return noise;
}

static void disturb(ga_factored *s, ga_table of_a, ga_table of_b, ga_table changes[GA_FACTORS])
{
    ga_algebra *al = &s->al;
    const ga_table x = s->factors[GA_SECOND_FACTOR];
    const ga_table lengths = s->kept[LENGTHS];
    const double own = s->u * ga_roundings_of(ga_max(s->m, s->n));
    const double spread = fmin(4 * own / sqrt((double)s->m), s->u);
    const ga_table explained = noise_of(s, s->kept[W].cols, own, (ga_table){0}, sizes_of(s, x));
    const ga_table unexplained =
        noise_of(s, s->n, spread, lengths, ga_column_lengths(al, s->kept[RESIDUAL]));
    const ga_table astray =
        noise_of(s, s->n, spread, lengths, ga_column_lengths(al, s->kept[MULTIPLIERS]));
    const ga_table sides = ga_block(al, of_b, 0, 0, s->m, x.cols);
    const ga_table adjoint = ga_adjoint(al, of_a);
    ga_add_product(al, sides, -1, of_a, x);
    ga_add_product(al, explained, 1, s->kept[Q_ADJOINT], sides);
    ga_add_product(al, unexplained, 1, adjoint, s->kept[RESIDUAL]);
    ga_add_product(al, astray, 1, adjoint, s->kept[MULTIPLIERS]);
    const ga_table of_x = changes[GA_SECOND_FACTOR] = change(s, explained, unexplained, astray);
    /* The last reflections err most in the first rows. */
    const ga_table x_lengths = ga_column_lengths(al, x);
    ga_add_block(al, of_x, 0, 0, noise_of(s, s->kept[W].cols, s->u / 2, (ga_table){0}, x_lengths));
    ga_add_block(al, of_x, 0, 0,
                 noise_of(s, s->n, own / sqrt((double)s->n), (ga_table){0}, x_lengths));
}

static double deviation(const ga_factored *s, int which, int64_t row, int64_t col)
{
    return s->u * cabs(ga_at(&s->factors[which], row, col));
}

static void vary(ga_factored *s)
{
    const ga_table x = s->factors[GA_SECOND_FACTOR];
    s->al.key += (uint64_t)s->al.e->model->choice;
    const ga_table noise =
        noise_of(s, s->n, 1 / sqrt((double)s->n), (ga_table){0}, ga_column_lengths(&s->al, x));
    ga_add_block(&s->al, x, 0, 0, null_part(s, noise));
}

/* Any solution that gives the same fit is right, such as MATLAB's, which has zeros instead. */
static void test(ga_factored *s, ga_factor_test *test)
{
    ga_algebra *al = &s->al;
    const ga_table x = test->given[GA_SECOND_FACTOR];
    const ga_table ours = sizes_of(s, s->factors[GA_SECOND_FACTOR]);
    const ga_table theirs = sizes_of(s, x);
    const ga_table misfit = ga_copy(al, s->b);
    ga_add_product(al, misfit, -1, s->a, x);
    const ga_table errors = ga_column_lengths(al, ga_product(al, s->kept[Q_ADJOINT], misfit));
    /* What is left unexplained comes back through the errors of A, by its condition number. */
    const ga_table weighed = ga_adjoint(al, s->kept[W_TIMES_T]);
    const double condition =
        ga_longest_column(al, ga_scaled_columns(al, weighed, s->kept[LENGTHS]));
    const ga_table left = ga_column_lengths(al, s->kept[RESIDUAL]);
    const ga_table x_lengths = ga_column_lengths(al, s->factors[GA_SECOND_FACTOR]);
    /* The QR of a wide matrix errs by rows, and so gives a short column the errors of a long one.
     */
    const double longest = s->m < s->n ? ga_longest_column(al, s->a) : 0;
    for (int64_t j = 0; j < x_lengths.cols; j++) {
        double excused = 0;
        for (int64_t i = 0; s->b.planes[GA_ERROR] && i < s->m; i++)
            excused = hypot(excused, s->b.planes[GA_ERROR][i * x.cols + j]);
        const double error =
            errors.planes[GA_RE][j] - excused - s->excused * x_lengths.planes[GA_RE][j];
        const double scale =
            fmin(theirs.planes[GA_RE][j], LONGEST_SOLUTION * ours.planes[GA_RE][j]) +
            condition * left.planes[GA_RE][j] + longest * x_lengths.planes[GA_RE][j];
        ga_record_flaw(test, GA_POOR_FIT, error <= 0 ? 0 : error / scale);
    }
}

const ga_factor_method ga_least_norm_method = {start, correct, disturb, deviation, vary, test};
