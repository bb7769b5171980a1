/* Eigenvalues. With M = V⁻¹·(A·V − V·D), the values move by the diagonal of M, and vector j by
 * M(i, j) / (λj − λi) of vector i. Within a run of equal values the basis is left as it is: any is
 * right there, which `vary` shows. */
#include "reference/factored.h"

#include <stdlib.h>

enum { INVERSE, CONDITIONS };
/* A correction of the vectors must be so small that its square does not count. */
#define REFINED_GAP 0x1p-22

static ga_table residual_of(ga_factored *s, ga_table v, ga_table values)
{
    const ga_table residual = ga_scaled_columns(&s->al, v, values);
    for (int plane = GA_RE; plane <= GA_IM_LOW; plane++)
        for (int64_t i = 0; residual.planes[plane] && i < ga_table_cells(&residual); i++)
            residual.planes[plane][i] *= -1;
    ga_add_product(&s->al, residual, 1, s->a, v);
    return ga_rounded(residual);
}

/* The values that were given, or else those that fit the vectors best. */
static void test_pairs(ga_factored *s, ga_factor_test *test)
{
    const ga_table v = test->given[GA_FIRST_FACTOR];
    ga_table values = test->given[GA_SECOND_FACTOR];
    if (!ga_has_cells(&values)) {
        const ga_table images = ga_product(&s->al, s->a, v);
        const ga_table lengths = ga_column_lengths(&s->al, v);
        values = ga_zeros(&s->al, s->n, 1);
        GA_EACH_CELL (v, i, j)
            if (ga_has_cells(&values))
                ga_add_to(&values, j, 0,
                          conj(ga_at(&v, i, j)) * ga_at(&images, i, j) /
                              ga_square(ga_at(&lengths, 0, j)));
    }
    ga_test_residual(s, test, residual_of(s, v, values), (ga_table){0});
}

/* ---- Of a symmetric matrix ------------------------------------------------------------------- */

static void start_symmetric(ga_factored *s, ga_table a)
{
    ga_algebra *al = &s->al;
    ga_dense_call call = ga_lapack_call(al, GA_SYEVD, a, 0);
    ga_lapack_try(al, &call);
    const ga_table v = s->factors[GA_FIRST_FACTOR] =
        ga_from_columns(al, &call, call.a, s->n, s->n, s->n);
    const ga_table values = s->factors[GA_SECOND_FACTOR] = ga_zeros(al, s->n, 1);
    for (int64_t i = 0; i < values.rows; i++) {
        ga_put(&values, i, 0, ((const double *)call.values)[i]);
        s->norm = fmax(s->norm, cabs(ga_at(&values, i, 0)));
    }
    ga_turn_columns(al, v, (ga_table){0});
    s->kept[INVERSE] = ga_adjoint(al, v);
    s->is_void = call.info > 0;
    s->has_choices = s->asked.has_all;
    s->is_plain = !s->asked.has_all;
    ga_allow_for_jacobi(s);
}

static void change_symmetric(ga_factored *s, ga_table mixed, ga_table lack, double least_gap,
                             ga_table changes[GA_FACTORS])
{
    ga_algebra *al = &s->al;
    const ga_table v = s->factors[GA_FIRST_FACTOR];
    const double *values = s->factors[GA_SECOND_FACTOR].planes[GA_RE];
    const ga_table of_values = changes[GA_SECOND_FACTOR] = ga_zeros(al, s->n, 1);
    for (int64_t i = 0; i < of_values.rows; i++)
        ga_put(&of_values, i, 0, creal(ga_at(&mixed, i, i)));
    if (!s->asked.has_all)
        return;
    const ga_table turn = ga_zeros(al, s->n, s->n);
    GA_EACH_CELL (turn, i, j) {
        const double gap = values[j] - values[i];
        const double complex both = ga_at(&mixed, i, j) + conj(ga_at(&mixed, j, i));
        ga_put(&turn, i, j, (ga_at(&lack, i, j) + both * ga_over_gap(s, gap, least_gap)) / 2);
    }
    changes[GA_FIRST_FACTOR] = ga_product(al, v, turn);
    ga_hold_phases(al, v, changes[GA_FIRST_FACTOR], (ga_table){0}, (ga_table){0});
}

static void correct_symmetric(ga_factored *s, ga_table changes[GA_FACTORS])
{
    const ga_table v = s->factors[GA_FIRST_FACTOR];
    const ga_table residual = residual_of(s, v, s->factors[GA_SECOND_FACTOR]);
    change_symmetric(s, ga_product(&s->al, s->kept[INVERSE], residual),
                     s->asked.has_all ? ga_lack_of_orthogonality(&s->al, v) : (ga_table){0},
                     REFINED_GAP * s->norm, changes);
}

static void disturb_symmetric(ga_factored *s, ga_table of_a, ga_table of_b,
                              ga_table changes[GA_FACTORS])
{
    (void)of_b;
    ga_algebra *al = &s->al;
    const ga_table mixed = ga_noise(al, s->n, s->n, s->u * s->norm);
    for (int64_t i = 0; i < mixed.rows; i++)
        ga_put(&mixed, i, i, 0);
    if (ga_has_cells(&of_a))
        ga_add_product(al, mixed, 1, s->kept[INVERSE],
                       ga_product(al, of_a, s->factors[GA_FIRST_FACTOR]));
    change_symmetric(s, mixed, ga_noise_of_orthogonality(s, s->n, s->n), ga_least_gap(s), changes);
}

static double deviation(const ga_factored *s, int which, int64_t row, int64_t col)
{
    if (which != GA_SECOND_FACTOR)
        return 0;
    return s->u * ga_roundings_of(s->n) * (s->norm + cabs(ga_at(&s->factors[which], row, col))) +
           ga_spreading(s, row);
}

static void vary_symmetric(ga_factored *s)
{
    ga_vary_vectors(s, s->factors[GA_FIRST_FACTOR], (ga_table){0});
}

static void test_symmetric(ga_factored *s, ga_factor_test *test)
{
    if (!ga_has_cells(&test->given[GA_FIRST_FACTOR]))
        return;
    ga_test_orthogonality(s, test, test->given[GA_FIRST_FACTOR]);
    if (test->error <= test->allowed)
        test_pairs(s, test);
}

const ga_factor_method ga_symmetric_eig_method = {start_symmetric,   correct_symmetric,
                                                  disturb_symmetric, deviation,
                                                  vary_symmetric,    test_symmetric};

/* ---- Of any other ---------------------------------------------------------------------------- */

typedef struct keyed {
    double key;
    int64_t index;
} keyed;

static int by_key(const void *first, const void *second)
{
    const keyed *a = first;
    const keyed *b = second;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key) : (int)(a->index - b->index);
}

/* By their keys, or else at random. */
static void reorder(ga_factored *s, bool is_random)
{
    ga_algebra *al = &s->al;
    const ga_table values = s->factors[GA_SECOND_FACTOR];
    const ga_table noise = ga_noise(al, s->n, 1, 1);
    keyed *list = ga_memory(al, 2 * s->n);
    int64_t *order = ga_memory(al, s->n);
    if (!order)
        return;
    for (int64_t i = 0; i < s->n; i++) {
        const double complex value = ga_at(&values, i, 0);
        const double key = ga_eigenvalue_key((ga_scalar){creal(value), cimag(value)});
        list[i] = !is_random                      ? (keyed){key, i}
                  : al->e->model->choice % 2 == 0 ? (keyed){noise.planes[GA_RE][i], i}
                                                  : (keyed){-(double)i, i};
    }
    qsort(list, (size_t)s->n, sizeof *list, by_key);
    for (int64_t i = 0; i < s->n; i++)
        order[i] = list[i].index;
    s->factors[GA_FIRST_FACTOR] = ga_columns_of(al, s->factors[GA_FIRST_FACTOR], order);
    s->factors[GA_SECOND_FACTOR] = ga_rows_of(al, values, order);
}

static void start_general(ga_factored *s, ga_table a)
{
    ga_algebra *al = &s->al;
    ga_dense_call call = ga_lapack_call(al, GA_GEEV, a, 0);
    ga_lapack_try(al, &call);
    const ga_table v = s->factors[GA_FIRST_FACTOR] =
        ga_from_columns(al, &call, call.right, s->n, s->n, s->n);
    const ga_table values = s->factors[GA_SECOND_FACTOR] =
        ga_from_columns(al, &call, call.values, s->n, s->n, 1);
    for (int64_t j = 0; !a.planes[GA_IM] && j < values.rows; j++) {
        const double im = values.planes[GA_IM][j] = ((const double *)call.values)[s->n + j];
        for (int64_t i = 0; im < 0 && i < s->n; i++) { /* the pair has the parts of its vectors */
            ga_put(&v, i, j - 1, CMPLX(creal(ga_at(&v, i, j - 1)), creal(ga_at(&v, i, j))));
            ga_put(&v, i, j, conj(ga_at(&v, i, j - 1)));
        }
    }
    reorder(s, false);
    ga_turn_columns(al, s->factors[GA_FIRST_FACTOR], (ga_table){0});
    s->kept[INVERSE] = ga_inverse(al, s->factors[GA_FIRST_FACTOR]);
    s->kept[CONDITIONS] = ga_column_lengths(al, ga_adjoint(al, s->kept[INVERSE]));
    s->norm = ga_two_norm(al, a);
    s->is_void = call.info > 0;
    s->has_choices = true;
}

/* `lacks` has 1 − ‖v‖² for each vector. */
static void change_general(ga_factored *s, ga_table residual, ga_table lacks, double least_gap,
                           ga_table changes[GA_FACTORS])
{
    ga_algebra *al = &s->al;
    const ga_table v = s->factors[GA_FIRST_FACTOR];
    const ga_table values = s->factors[GA_SECOND_FACTOR];
    const ga_table of_values = changes[GA_SECOND_FACTOR] = ga_zeros(al, s->n, 1);
    if (al->status == GA_OK)
        GA_EACH_CELL (residual, i, j)
            ga_add_to(&of_values, j, 0, ga_at(&s->kept[INVERSE], j, i) * ga_at(&residual, i, j));
    if (!s->asked.has_all)
        return;
    const ga_table turn = ga_product(al, s->kept[INVERSE], residual);
    GA_EACH_CELL (turn, i, j) {
        const double complex gap = ga_at(&values, j, 0) - ga_at(&values, i, 0);
        const double square = ga_square(gap);
        ga_put(&turn, i, j,
               square > least_gap * least_gap ? ga_at(&turn, i, j) * conj(gap) / square : 0);
    }
    const ga_table of_v = changes[GA_FIRST_FACTOR] = ga_product(al, v, turn);
    for (int64_t j = 0; j < of_v.cols; j++) {
        double growth = lacks.planes[GA_RE][j] / 2;
        for (int64_t i = 0; i < s->n; i++)
            growth -= creal(conj(ga_at(&v, i, j)) * ga_at(&of_v, i, j));
        for (int64_t i = 0; i < s->n; i++)
            ga_add_to(&of_v, i, j, growth * ga_at(&v, i, j));
    }
    ga_hold_phases(al, v, of_v, (ga_table){0}, (ga_table){0});
}

static void correct_general(ga_factored *s, ga_table changes[GA_FACTORS])
{
    const ga_table v = s->factors[GA_FIRST_FACTOR];
    const ga_table values = s->factors[GA_SECOND_FACTOR];
    const ga_table lacks = ga_real_zeros(&s->al, 1, s->n);
    for (int64_t j = 0; j < lacks.cols; j++) {
        long double lack = 1;
        for (int64_t i = 0; i < s->n; i++) {
            const ga_bounded cell = ga_table_get(&v, i * s->n + j);
            lack -= cell.re * cell.re + cell.im * cell.im;
        }
        lacks.planes[GA_RE][j] = (double)lack;
    }
    change_general(s, residual_of(s, v, values), lacks, REFINED_GAP * s->norm, changes);
    for (int64_t j = 0; s->al.status == GA_OK && !s->a.planes[GA_IM] && j < s->n; j++) {
        if (values.planes[GA_IM][j] != 0) /* a real pair stays exactly real */
            continue;
        changes[GA_SECOND_FACTOR].planes[GA_IM][j] = 0;
        for (int64_t i = 0; s->asked.has_all && i < s->n; i++)
            changes[GA_FIRST_FACTOR].planes[GA_IM][i * s->n + j] = 0;
    }
}

static void disturb_general(ga_factored *s, ga_table of_a, ga_table of_b,
                            ga_table changes[GA_FACTORS])
{
    (void)of_b;
    ga_algebra *al = &s->al;
    const ga_table error = ga_noise(al, s->n, s->n, 1.5 * s->u * s->norm);
    ga_add_block(al, error, 0, 0, of_a);
    change_general(s, ga_product(al, error, s->factors[GA_FIRST_FACTOR]),
                   ga_noise(al, 1, s->n, 4 * s->u), ga_least_gap(s), changes);
}

/* Where the matrix is within rounding of lacking an eigenvector, the first order says nothing. */
static double deviation_general(const ga_factored *s, int which, int64_t row, int64_t col)
{
    if (which == GA_FIRST_FACTOR)
        return s->kept[CONDITIONS].planes[GA_RE][col] * sqrt(ga_least_gap(s) / s->norm) > 1;
    /* The QR algorithm's many sweeps each round a value again. */
    return deviation(s, which, row, col) +
           s->u * (1 + sqrt((double)s->n)) * cabs(ga_at(&s->factors[which], row, col));
}

static void vary_general(ga_factored *s)
{
    ga_vary_vectors(s, s->factors[GA_FIRST_FACTOR], (ga_table){0});
    s->al.key += (uint64_t)s->al.e->model->choice;
    reorder(s, true);
}

static double least_singular_value(ga_algebra *al, ga_table a)
{
    ga_dense_call call = ga_lapack_call(al, GA_GESVD, a, 0);
    call.has_vectors = false;
    ga_lapack_try(al, &call);
    return al->status == GA_OK ? ((const double *)call.values)[a.cols - 1] : 0;
}

/* The vectors need not be orthogonal, but about as independent as the true ones. */
static void test_general(ga_factored *s, ga_factor_test *test)
{
    const ga_table v = test->given[GA_FIRST_FACTOR];
    const ga_table lengths = ga_column_lengths(&s->al, v);
    test->allowed += 8 * sqrt((double)s->n) * s->roundoff; /* for the same sweeps */
    for (int64_t j = 0; j < lengths.cols; j++)
        ga_record_flaw(test, GA_NOT_UNIT, fabs(lengths.planes[GA_RE][j] - 1));
    if (!ga_has_cells(&v) || test->error > test->allowed)
        return;
    test_pairs(s, test);
    const double root = sqrt(s->roundoff);
    const double own = least_singular_value(&s->al, s->factors[GA_FIRST_FACTOR]);
    if (own > 16 * root && least_singular_value(&s->al, v) < own * root)
        ga_record_flaw(test, GA_DEPENDENT, INFINITY);
}

const ga_factor_method ga_general_eig_method = {start_general,     correct_general, disturb_general,
                                                deviation_general, vary_general,    test_general};
