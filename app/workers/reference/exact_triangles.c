/* LU and Cholesky. With F = L⁻¹·E·U⁻¹, an error E moves L by L times the lower part of F, and U by
 * the upper part times U. Elimination's own error is that of the sums in L·U, as in a solve. */
#include "reference/factored.h"

enum { LONGEST_RUN = 256, PROJECTIONS = 4, MOST_MOVED_ROWS = 10000 };
enum { LEFT_INVERSE, RIGHT_INVERSE, LIFTED_U, DEVIATIONS, TERM_LENGTHS };
enum { UPPER = GA_ON_DIAGONAL | GA_ABOVE_DIAGONAL };

static ga_table squares_of(ga_algebra *al, ga_table a)
{
    const ga_table squares = ga_real_zeros(al, a.rows, a.cols);
    GA_EACH_CELL (squares, i, j)
        ga_put(&squares, i, j, ga_square(ga_at(&a, i, j)));
    return squares;
}

/* Sets the deviations of the residual, in units of u, and the inverses. A pivot that rounding could
 * make zero is lifted, so that its column is loose and not infinite. */
static void prepare(ga_factored *s, ga_table a, ga_table l, ga_table u)
{
    ga_algebra *al = &s->al;
    const ga_table terms = ga_real_zeros(al, s->m, s->n);
    ga_add_product(al, terms, 1, squares_of(al, l), squares_of(al, u));
    const ga_table deviations = s->kept[DEVIATIONS] = ga_real_zeros(al, s->m, s->n);
    GA_EACH_CELL (deviations, i, j) {
        const double run = (double)ga_min(ga_min(i, j), LONGEST_RUN);
        const double size = sqrt(creal(ga_at(&terms, i, j)) + ga_square(ga_at(&a, i, j)));
        ga_put(&terms, i, j, size);
        ga_put(&deviations, i, j, GA_ROUNDING_NOISE * sqrt(run / 3 + 2) * size);
    }
    s->kept[TERM_LENGTHS] = ga_column_lengths(al, terms);
    const ga_table lifted = s->kept[LIFTED_U] = ga_copy(al, u);
    for (int64_t i = 0; i < lifted.rows; i++) {
        const double least = GA_LEAST_GAP * s->roundoff * creal(ga_at(&deviations, i, i));
        if (cabs(ga_at(&lifted, i, i)) <= least)
            ga_put(&lifted, i, i, least > 0 ? least : 1);
    }
    s->kept[RIGHT_INVERSE] = ga_inverse(al, ga_block(al, lifted, 0, 0, s->k, s->k));
    s->kept[LEFT_INVERSE] = s->asked.method == GA_CHOLESKY
                                ? ga_adjoint(al, s->kept[RIGHT_INVERSE])
                                : ga_inverse(al, ga_block(al, l, 0, 0, s->k, s->k));
}

static ga_table own_noise(ga_factored *s)
{
    const ga_table noise = ga_noise(&s->al, s->m, s->n, s->u);
    GA_EACH_CELL (noise, i, j)
        ga_put(&noise, i, j, ga_at(&noise, i, j) * creal(ga_at(&s->kept[DEVIATIONS], i, j)));
    return noise;
}

static ga_table divide_both_ways(ga_factored *s, ga_table error)
{
    ga_algebra *al = &s->al;
    return ga_product(al,
                      ga_product(al, s->kept[LEFT_INVERSE], ga_block(al, error, 0, 0, s->k, s->k)),
                      s->kept[RIGHT_INVERSE]);
}

static double no_deviation(const ga_factored *s, int which, int64_t row, int64_t col)
{
    (void)s, (void)which, (void)row, (void)col;
    return 0;
}

/* ---- LU -------------------------------------------------------------------------------------- */

static void split(ga_factored *s, ga_table both, ga_table factors[2])
{
    ga_algebra *al = &s->al;
    factors[0] = ga_triangle_of(al, ga_block(al, both, 0, 0, s->m, s->k), GA_BELOW_DIAGONAL);
    ga_add_block(al, factors[0], 0, 0, ga_identity(al, s->k));
    factors[1] = ga_triangle_of(al, ga_block(al, both, 0, 0, s->k, s->n), UPPER);
}

static void start_lu(ga_factored *s, ga_table a)
{
    ga_algebra *al = &s->al;
    ga_dense_call call = ga_lapack_call(al, GA_GETRF, a, 0);
    ga_lapack_try(al, &call);
    split(s, ga_from_columns(al, &call, call.a, s->m, s->m, s->n), s->factors);
    int64_t *order = s->order = ga_memory(al, 2 * s->m); /* and then its inverse */
    if (!order)
        return;
    for (int64_t i = 0; i < s->m; i++)
        order[i] = i;
    for (int64_t i = 0; i < s->k; i++) {
        const int64_t row = order[call.pivots[i] - 1];
        order[call.pivots[i] - 1] = order[i];
        order[i] = row;
    }
    for (int64_t i = 0; i < s->m; i++)
        order[s->m + order[i]] = i;
    ga_set_pivots(s, s->m, true);
    prepare(s, ga_rows_of(al, a, order), s->factors[0], s->factors[1]);
    s->has_choices = true;
}

static void change_lu(ga_factored *s, ga_table error, ga_table changes[GA_FACTORS])
{
    ga_algebra *al = &s->al;
    const ga_table l = s->factors[GA_FIRST_FACTOR];
    const ga_table u = s->kept[LIFTED_U];
    const ga_table f = divide_both_ways(s, error);
    const ga_table of_l = changes[GA_FIRST_FACTOR] =
        ga_product(al, l, ga_triangle_of(al, f, GA_BELOW_DIAGONAL));
    const ga_table of_u = changes[GA_SECOND_FACTOR] =
        ga_product(al, ga_triangle_of(al, f, UPPER), u);
    if (s->m > s->k) {
        const ga_table rest = ga_block(al, error, s->k, 0, s->m - s->k, s->n);
        const ga_table below = ga_product(al, rest, s->kept[RIGHT_INVERSE]);
        ga_add_product(al, below, -1, ga_block(al, l, s->k, 0, s->m - s->k, s->k), f);
        ga_add_block(al, of_l, s->k, 0, below);
    } else if (s->n > s->k) {
        const ga_table rest = ga_block(al, error, 0, s->k, s->m, s->n - s->k);
        const ga_table beside = ga_product(al, s->kept[LEFT_INVERSE], rest);
        ga_add_product(al, beside, -1, f, ga_block(al, u, 0, s->k, s->k, s->n - s->k));
        ga_add_block(al, of_u, 0, s->k, beside);
    }
}

static void correct_lu(ga_factored *s, ga_table changes[GA_FACTORS])
{
    const ga_table residual = ga_precise(&s->al, ga_rows_of(&s->al, s->a, s->order));
    ga_add_product(&s->al, residual, -1, s->factors[GA_FIRST_FACTOR], s->factors[GA_SECOND_FACTOR]);
    change_lu(s, ga_rounded(residual), changes);
}

static void disturb_lu(ga_factored *s, ga_table of_a, ga_table of_b, ga_table changes[GA_FACTORS])
{
    (void)of_b;
    const ga_table error = own_noise(s);
    ga_add_block(&s->al, error, 0, 0, ga_rows_of(&s->al, of_a, s->order));
    change_lu(s, error, changes);
}

static void vary_lu(ga_factored *s)
{
    const ga_table noise = own_noise(s);
    ga_add_block(&s->al, noise, 0, 0, ga_noise(&s->al, s->m, s->n, s->inherited));
    if (s->al.status == GA_OK)
        ga_vary_pivots(s, &ga_lu_method, ga_rows_of(&s->al, noise, s->order + s->m));
}

static double distance_of_rows(const ga_table *a, int64_t i, const ga_table *b, int64_t j)
{
    double square = 0;
    for (int col = 0; col < PROJECTIONS; col++)
        square += ga_square(ga_at(a, i, col) - ga_at(b, j, col));
    return square;
}

/* The row of A that each row of a product stands for. Most are as in the reference, and the others
 * are found by random projections. */
static int64_t *match_rows(ga_factored *s, ga_table product, double tolerance)
{
    ga_algebra *al = &s->al;
    const ga_table weights = ga_noise(al, s->n, PROJECTIONS, 1 / sqrt((double)s->n));
    GA_EACH_CELL (weights, i, j)
        ga_put(&weights, i, j,
               ga_at(&weights, i, j) / fmax(s->kept[TERM_LENGTHS].planes[GA_RE][i], DBL_MIN));
    const ga_table theirs = ga_product(al, product, weights);
    const ga_table ours = ga_product(al, s->a, weights);
    int64_t *order = ga_memory(al, 2 * s->m);
    int64_t count = 0;
    if (!order)
        return NULL;
    int64_t *moved = order + s->m;
    for (int64_t i = 0; i < s->m; i++) {
        order[i] = s->order[i];
        if (distance_of_rows(&theirs, i, &ours, order[i]) * (double)s->m > tolerance * tolerance)
            moved[count++] = i;
    }
    for (int64_t i = 0; count <= MOST_MOVED_ROWS && i < count; i++) {
        for (int64_t j = i + 1; j < count; j++) {
            const int64_t row = order[moved[j]];
            if (distance_of_rows(&theirs, moved[i], &ours, row) <
                distance_of_rows(&theirs, moved[i], &ours, order[moved[i]])) {
                order[moved[j]] = order[moved[i]];
                order[moved[i]] = row;
            }
        }
    }
    return order;
}

/* Each column needs a row that ends there in a 1. Complex pivots are chosen by |re| + |im|. */
static void test_lower(ga_factored *s, ga_factor_test *test, ga_table l, bool is_permuted)
{
    double *has_row = ga_memory(&s->al, s->k);
    const double largest = l.planes[GA_IM] ? M_SQRT2 : 1;
    for (int64_t i = 0; has_row && i < s->m; i++) {
        int64_t last = s->k - 1;
        while (last > 0 && ga_at(&l, i, last) == 0)
            last--;
        has_row[last] += ga_at(&l, i, last) == 1 && (is_permuted || last == i);
        for (int64_t j = 0; j <= last; j++)
            ga_record_flaw(test, GA_BAD_PIVOTS, sqrt(ga_square(ga_at(&l, i, j))) - largest);
    }
    for (int64_t j = 0; has_row && j < s->k; j++)
        ga_record_flaw(test, GA_NOT_TRIANGULAR, has_row[j] > 0 ? 0 : INFINITY);
}

static void test_lu(ga_factored *s, ga_factor_test *test)
{
    ga_algebra *al = &s->al;
    ga_table given[2] = {test->given[GA_FIRST_FACTOR], test->given[GA_SECOND_FACTOR]};
    if (!s->asked.has_all)
        split(s, given[1], given);
    const bool has_pivots = ga_has_cells(&test->given[GA_THIRD_FACTOR]);
    const bool is_permuted = s->asked.has_all && s->asked.pivoting == GA_NO_PIVOTS;
    const int64_t *order = has_pivots ? ga_given_order(s, test, s->m, true) : NULL;
    if (!ga_has_cells(&given[0]) || !ga_has_cells(&given[1]) || (has_pivots && !order))
        return;
    test_lower(s, test, given[0], is_permuted);
    ga_test_upper(s, test, given[1], s->kept[TERM_LENGTHS]);
    if (!has_pivots && !is_permuted)
        order = match_rows(s, ga_product(al, given[0], given[1]), test->allowed);
    const ga_table residual = ga_copy(al, ga_rows_of(al, s->a, order));
    ga_add_product(al, residual, -1, given[0], given[1]);
    ga_test_residual(s, test, residual, s->kept[TERM_LENGTHS]);
}

const ga_factor_method ga_lu_method = {start_lu,     correct_lu, disturb_lu,
                                       no_deviation, vary_lu,    test_lu};

/* ---- Cholesky -------------------------------------------------------------------------------- */

/* Gives the call, for A with its diagonal moved by so many deviations. Its factor is Rᴴ. */
static ga_dense_call try_cholesky(ga_factored *s, ga_table a, double deviations)
{
    const ga_table moved = ga_copy(&s->al, ga_adjoint(&s->al, a));
    const double share = s->roundoff * ga_roundings_of(s->n);
    for (int64_t i = 0; i < moved.rows; i++)
        ga_add_to(&moved, i, i,
                  deviations * (share * cabs(ga_at(&moved, i, i)) + s->excused / GA_LEAST_GAP));
    ga_dense_call call = ga_lapack_call(&s->al, GA_POTRF, moved, 0);
    ga_lapack_try(&s->al, &call);
    return call;
}

static void start_cholesky(ga_factored *s, ga_table a)
{
    ga_algebra *al = &s->al;
    const ga_dense_call call = try_cholesky(s, a, 0);
    const ga_table r = s->factors[GA_SECOND_FACTOR] = ga_triangle_of(
        al, ga_adjoint(al, ga_from_columns(al, &call, call.a, s->n, s->n, s->n)), UPPER);
    s->is_void = call.info > 0;
    if (s->asked.has_all) {
        const int mark = al->count;
        const int earliest = try_cholesky(s, a, -GA_LEAST_GAP).info;
        s->third_error = earliest == try_cholesky(s, a, GA_LEAST_GAP).info ? 0 : (double)s->n;
        ga_release_to(al, mark);
        const ga_table p = s->factors[GA_THIRD_FACTOR] = ga_zeros(al, 1, 1);
        if (ga_has_cells(&p))
            ga_put(&p, 0, 0, call.info);
    }
    if (!s->is_void)
        prepare(s, a, ga_adjoint(al, r), r);
}

/* Only the upper triangle of the error counts. */
static ga_table mirrored(ga_table error)
{
    GA_EACH_CELL (error, i, j)
        if (i >= j)
            ga_put(&error, i, j, i > j ? conj(ga_at(&error, j, i)) : creal(ga_at(&error, i, i)));
    return error;
}

static void change_cholesky(ga_factored *s, ga_table error, ga_table changes[GA_FACTORS])
{
    const ga_table f = ga_triangle_of(&s->al, divide_both_ways(s, mirrored(error)), UPPER);
    for (int64_t i = 0; i < f.rows; i++)
        ga_put(&f, i, i, creal(ga_at(&f, i, i)) / 2);
    changes[GA_SECOND_FACTOR] = ga_product(&s->al, f, s->kept[LIFTED_U]);
}

static void correct_cholesky(ga_factored *s, ga_table changes[GA_FACTORS])
{
    const ga_table r = s->factors[GA_SECOND_FACTOR];
    const ga_table residual = ga_precise(&s->al, s->a);
    ga_add_product(&s->al, residual, -1, ga_adjoint(&s->al, r), r);
    change_cholesky(s, ga_rounded(residual), changes);
}

static void disturb_cholesky(ga_factored *s, ga_table of_a, ga_table of_b,
                             ga_table changes[GA_FACTORS])
{
    (void)of_b;
    const ga_table error = own_noise(s);
    ga_add_block(&s->al, error, 0, 0, of_a);
    change_cholesky(s, error, changes);
}

/* Each cell of the residual counts against the roots of its two cells of the diagonal. */
static void test_cholesky(ga_factored *s, ga_factor_test *test)
{
    ga_algebra *al = &s->al;
    const ga_table r = test->given[GA_SECOND_FACTOR];
    if (!ga_has_cells(&r))
        return;
    const ga_table roots = ga_column_lengths(al, s->factors[GA_SECOND_FACTOR]);
    ga_test_upper(s, test, r, roots);
    const ga_table residual = ga_copy(al, s->a);
    ga_add_product(al, residual, -1, ga_adjoint(al, r), r);
    GA_EACH_CELL (residual, i, j) {
        const double root = roots.planes[GA_RE][i];
        if (i == j)
            ga_record_flaw(test, GA_MISFIT, cabs(ga_at(&r, i, i) - cabs(ga_at(&r, i, i))) / root);
        if (i <= j)
            ga_record_flaw(test, GA_MISFIT,
                           (sqrt(ga_square(ga_at(&residual, i, j))) - s->excused) / root /
                               roots.planes[GA_RE][j]);
    }
}

const ga_factor_method ga_cholesky_method = {
    start_cholesky, correct_cholesky, disturb_cholesky, no_deviation, NULL, test_cholesky};
