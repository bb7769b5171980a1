/* Singular values, of a matrix that is not wide. With C = Uᴴ·(A·V − U·S), the values move by the
 * diagonal of C. Its Hermitian part, over the values' differences, turns U and V together; the
 * rest, over their sums, turns them apart. */
#include "reference/factored.h"

enum { FIRST_COLUMNS, ADJOINT };
/* A correction of the vectors must be so small that its square does not count. */
#define REFINED_GAP 0x1p-22

/* LAPACK's bdsqr neglects a cell that is below so many roundings of its neighbours. */
static double neglected(const ga_factored *s)
{
    return fmax(10, pow(s->roundoff, -1.0 / 8));
}

static void start(ga_factored *s, ga_table a)
{
    ga_algebra *al = &s->al;
    const int64_t wanted = s->asked.is_full && s->asked.has_all ? s->m : s->n;
    ga_dense_call call = ga_lapack_call(al, GA_GESVD, a, wanted);
    ga_lapack_try(al, &call);
    const ga_table u = s->factors[GA_FIRST_FACTOR] =
        ga_from_columns(al, &call, call.left, s->m, s->m, wanted);
    const ga_table v = s->factors[GA_THIRD_FACTOR] =
        ga_adjoint(al, ga_from_columns(al, &call, call.right, s->n, s->n, s->n));
    const ga_table values = s->factors[GA_SECOND_FACTOR] = ga_zeros(al, s->n, 1);
    for (int64_t i = 0; i < values.rows; i++)
        ga_put(&values, i, 0, ((const double *)call.values)[i]);
    s->norm = ga_has_cells(&values) ? values.planes[GA_RE][0] : 0;
    ga_turn_columns(al, v, u);
    s->kept[FIRST_COLUMNS] = wanted == s->n ? u : ga_block(al, u, 0, 0, s->m, s->n);
    s->kept[ADJOINT] = ga_adjoint(al, s->kept[FIRST_COLUMNS]);
    s->is_void = call.info > 0;
    s->has_choices = s->asked.has_all;
    s->is_plain = !s->asked.has_all;
    ga_allow_for_jacobi(s);
}

typedef struct defects {
    ga_table mixed;   /* C */
    ga_table outside; /* the residual of a tall matrix, of which only what U does not span counts */
    ga_table of_u, of_v; /* I − UᴴU and I − VᴴV */
    double least_gap;
    bool is_noise; /* a column of U whose value is zero is then loose, and else left alone */
} defects;

static void change_vectors(ga_factored *s, const defects *d, ga_table changes[GA_FACTORS])
{
    ga_algebra *al = &s->al;
    const ga_table u = s->kept[FIRST_COLUMNS];
    const ga_table v = s->factors[GA_THIRD_FACTOR];
    const double *values = s->factors[GA_SECOND_FACTOR].planes[GA_RE];
    const ga_table left = ga_zeros(al, s->n, s->n);
    const ga_table right = ga_zeros(al, s->n, s->n);
    GA_EACH_CELL (right, i, j) {
        const double complex there = ga_at(&d->mixed, i, j);
        const double complex back = conj(ga_at(&d->mixed, j, i));
        const double gap = values[j] - values[i];
        const double sum = values[j] + values[i];
        const double complex together = (there + back) * ga_over_gap(s, gap, d->least_gap);
        const double complex apart = (there - back) * ga_over_gap(s, sum, d->least_gap);
        ga_put(&left, i, j, (ga_at(&d->of_u, i, j) + together + apart) / 2);
        ga_put(&right, i, j, (ga_at(&d->of_v, i, j) + together - apart) / 2);
    }
    const ga_table of_u = ga_product(al, u, left);
    if (s->m > s->n) {
        const ga_table outside = ga_copy(al, d->outside);
        ga_add_product(al, outside, -1, u, ga_product(al, s->kept[ADJOINT], d->outside));
        if (al->status == GA_OK)
            GA_EACH_CELL (outside, i, j)
                if (values[j] > d->least_gap || (d->is_noise && d->least_gap > 0))
                    ga_add_to(&of_u, i, j, ga_at(&outside, i, j) / fmax(values[j], d->least_gap));
    }
    changes[GA_THIRD_FACTOR] = ga_product(al, v, right);
    ga_hold_phases(al, v, changes[GA_THIRD_FACTOR], u, of_u);
    changes[GA_FIRST_FACTOR] = ga_complete_change(al, s->factors[GA_FIRST_FACTOR], of_u, d->of_u);
}

static void change(ga_factored *s, const defects *d, ga_table changes[GA_FACTORS])
{
    const ga_table of_values = changes[GA_SECOND_FACTOR] = ga_zeros(&s->al, s->n, 1);
    for (int64_t i = 0; i < of_values.rows; i++)
        ga_put(&of_values, i, 0, creal(ga_at(&d->mixed, i, i)));
    if (s->asked.has_all)
        change_vectors(s, d, changes);
}

/* A·V − U·S, in the precision of U. */
static ga_table residual_of(ga_factored *s, ga_table u, ga_table v)
{
    ga_algebra *al = &s->al;
    const ga_table zeros = ga_zeros(al, s->m, s->n);
    const ga_table residual = u.planes[GA_RE_LOW] ? ga_precise(al, zeros) : zeros;
    GA_EACH_CELL (residual, i, j) {
        const ga_bounded cell = ga_table_get(&u, i * u.cols + j);
        const long double value = ga_table_get(&s->factors[GA_SECOND_FACTOR], j).re;
        ga_table_set(&residual, i * s->n + j, (ga_bounded){-cell.re * value, -cell.im * value, 0});
    }
    ga_add_product(al, residual, 1, s->a, v);
    return ga_rounded(residual);
}

static void correct(ga_factored *s, ga_table changes[GA_FACTORS])
{
    ga_algebra *al = &s->al;
    const double *values = s->factors[GA_SECOND_FACTOR].planes[GA_RE];
    defects d = {.least_gap = REFINED_GAP * s->norm};
    d.outside = residual_of(s, s->factors[GA_FIRST_FACTOR], s->factors[GA_THIRD_FACTOR]);
    d.of_u = ga_lack_of_orthogonality(al, s->factors[GA_FIRST_FACTOR]);
    d.of_v = ga_lack_of_orthogonality(al, s->factors[GA_THIRD_FACTOR]);
    d.mixed = ga_product(al, s->kept[ADJOINT], d.outside);
    GA_EACH_CELL (d.mixed, i, j) /* what making both orthonormal does to the residual */
        ga_add_to(&d.mixed, i, j,
                  (values[i] * ga_at(&d.of_v, i, j) - ga_at(&d.of_u, i, j) * values[j]) / 2);
    change(s, &d, changes);
}

static void disturb(ga_factored *s, ga_table of_a, ga_table of_b, ga_table changes[GA_FACTORS])
{
    (void)of_b;
    ga_algebra *al = &s->al;
    const double own =
        s->u * s->norm * (ga_assumes(al->e, GA_THOROUGH) ? fmax(1, neglected(s) / 14) : 1);
    const double spread = fmin(4 * ga_roundings_of(s->m) / sqrt((double)s->m), 1);
    defects d = {ga_noise(al, s->n, s->n, own), .least_gap = ga_least_gap(s), .is_noise = true};
    for (int64_t i = 0; i < d.mixed.rows; i++)
        ga_put(&d.mixed, i, i, CMPLX(0, cimag(ga_at(&d.mixed, i, i))));
    const ga_table inherited = ga_product(al, of_a, s->factors[GA_THIRD_FACTOR]);
    ga_add_product(al, d.mixed, 1, s->kept[ADJOINT], inherited);
    if (s->asked.has_all && s->m > s->n) {
        d.outside = ga_noise(al, s->m, s->n, own * spread);
        ga_add_block(al, d.outside, 0, 0, ga_noise(al, s->n, s->n, own / 2));
        ga_add_block(al, d.outside, 0, 0, inherited);
    }
    if (s->asked.has_all) {
        d.of_u = ga_noise_of_orthogonality(s, s->m, s->factors[GA_FIRST_FACTOR].cols);
        d.of_v = ga_noise_of_orthogonality(s, s->n, s->n);
    }
    change(s, &d, changes);
}

/* A value that should be zero errs less than the others, which `rank` relies on. */
static double deviation(const ga_factored *s, int which, int64_t row, int64_t col)
{
    if (which != GA_SECOND_FACTOR)
        return 0;
    const double value = cabs(ga_at(&s->factors[which], row, col));
    const double own = ga_assumes(s->al.e, GA_THOROUGH) ? 1.4 + neglected(s) / 16 : 1.4;
    if (value <= 2 * s->roundoff * s->norm)
        return (ga_assumes(s->al.e, GA_LENIENT) ? 0.8 : 0.4) * s->roundoff * ga_roundings_of(s->m) *
                   s->norm +
               ga_spreading(s, row);
    return s->u * ga_roundings_of(s->m) * (0.6 * s->norm + own * value) + ga_spreading(s, row);
}

/* Where the values are zero, U and V each have a basis of their own. */
static void vary(ga_factored *s)
{
    const ga_table u = s->factors[GA_FIRST_FACTOR];
    int64_t rank = s->n;
    while (rank > 0 && s->factors[GA_SECOND_FACTOR].planes[GA_RE][rank - 1] <= ga_least_gap(s))
        rank--;
    ga_vary_vectors(s, s->factors[GA_THIRD_FACTOR], u);
    if (s->al.e->model->choice % 2)
        ga_mix_columns(s, u, (ga_table){0}, rank, u.cols);
}

/* The vectors of one side alone must have images that are orthogonal, and as long as the values. */
static void test_images(ga_factored *s, ga_factor_test *test, ga_table images)
{
    const ga_table gram = ga_product(&s->al, ga_adjoint(&s->al, images), images);
    const ga_table lengths = ga_column_lengths(&s->al, images);
    for (int64_t i = 0; i < lengths.cols; i++) {
        const double length = lengths.planes[GA_RE][i];
        double worst =
            fabs(length - (i < s->n ? s->factors[GA_SECOND_FACTOR].planes[GA_RE][i] : 0));
        for (int64_t j = 0; j < i; j++)
            worst = fmax(worst, cabs(ga_at(&gram, i, j)) / (length + lengths.planes[GA_RE][j]));
        ga_record_flaw(test, GA_MISFIT, worst > s->excused ? (worst - s->excused) / s->norm : 0);
    }
}

static void test(ga_factored *s, ga_factor_test *test)
{
    ga_algebra *al = &s->al;
    const ga_table u = test->given[GA_FIRST_FACTOR];
    const ga_table v = test->given[GA_THIRD_FACTOR];
    test->allowed += neglected(s) * s->roundoff;
    ga_test_orthogonality(s, test, u);
    ga_test_orthogonality(s, test, v);
    if (test->error > test->allowed)
        return;
    if (ga_has_cells(&u) && ga_has_cells(&v)) {
        ga_test_residual(s, test, residual_of(s, u, v), (ga_table){0});
    } else if (ga_has_cells(&v)) {
        test_images(s, test, ga_product(al, s->a, v));
    } else {
        const ga_table images = ga_product(al, ga_adjoint(al, s->a), u);
        const ga_table outside = ga_copy(al, s->a);
        ga_add_product(al, outside, -1, u, ga_adjoint(al, images));
        test_images(s, test, images);
        ga_test_residual(s, test, outside, (ga_table){0});
    }
}

const ga_factor_method ga_svd_method = {start, correct, disturb, deviation, vary, test};
