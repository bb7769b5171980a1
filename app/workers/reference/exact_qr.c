/* QR. An error E turns Q by the part of Qᴴ·E·R⁻¹ below the diagonal, and R takes the rest.
 * Reflections are exact for columns that each moved by a few roundings of their length (Higham,
 * Accuracy and Stability of Numerical Algorithms, theorem 19.4). */
#include "reference/factored.h"

enum { LENGTHS, LIFTED_R, R_INVERSE };
enum { UPPER = GA_ON_DIAGONAL | GA_ABOVE_DIAGONAL };

static void start(ga_factored *s, ga_table a)
{
    ga_algebra *al = &s->al;
    const int64_t wanted = s->asked.is_full && s->asked.has_all ? s->m : s->k;
    const bool pivots = s->asked.pivoting != GA_NO_PIVOTS;
    ga_dense_call call = ga_lapack_call(al, pivots ? GA_GEQP3 : GA_GEQRF, a, wanted);
    ga_lapack_try(al, &call);
    const ga_table r = s->factors[GA_SECOND_FACTOR] =
        ga_triangle_of(al, ga_from_columns(al, &call, call.a, s->m, s->k, s->n), UPPER);
    call.routine = GA_ORGQR;
    call.cols = (int)wanted;
    call.count = (int)s->k;
    ga_lapack_try(al, &call);
    s->factors[GA_FIRST_FACTOR] = ga_from_columns(al, &call, call.a, s->m, s->m, wanted);
    s->order = pivots ? call.pivots : NULL;
    for (int64_t j = 0; al->status == GA_OK && pivots && j < s->n; j++)
        s->order[j]--;
    ga_set_pivots(s, s->n, false);
    const ga_table lengths = s->kept[LENGTHS] = ga_column_lengths(al, r);
    /* A column that depends on those before it leaves its column of Q loose, and not infinite. */
    const ga_table lifted = s->kept[LIFTED_R] = ga_copy(al, r);
    for (int64_t i = 0; i < lifted.rows; i++) {
        const double least =
            GA_LEAST_GAP * ga_roundings_of(s->m) * s->roundoff * lengths.planes[GA_RE][i];
        if (cabs(ga_at(&lifted, i, i)) <= least)
            ga_put(&lifted, i, i, least > 0 ? least : 1);
    }
    s->kept[R_INVERSE] = ga_inverse(al, ga_block(al, lifted, 0, 0, s->k, s->k));
    s->has_choices = true;
}

static ga_table first_columns(ga_factored *s)
{
    const ga_table q = s->factors[GA_FIRST_FACTOR];
    return q.cols == s->k ? q : ga_block(&s->al, q, 0, 0, s->m, s->k);
}

static void change(ga_factored *s, ga_table error, ga_table lack, ga_table changes[GA_FACTORS])
{
    ga_algebra *al = &s->al;
    const ga_table q = first_columns(s);
    const ga_table of_r = ga_product(al, ga_adjoint(al, q), error);
    const ga_table mixed = ga_product(al, ga_block(al, of_r, 0, 0, s->k, s->k), s->kept[R_INVERSE]);
    const ga_table turn = ga_zeros(al, s->k, s->k);
    GA_EACH_CELL (turn, i, j)
        ga_put(&turn, i, j,
               i > j   ? ga_at(&mixed, i, j)
               : i < j ? ga_at(&lack, i, j) - conj(ga_at(&mixed, j, i))
                       : CMPLX(creal(ga_at(&lack, i, i)) / 2, cimag(ga_at(&mixed, i, i))));
    const ga_table of_q = ga_product(al, q, turn);
    if (s->m > s->k) {
        ga_add_product(al, of_q, 1, error, s->kept[R_INVERSE]);
        ga_add_product(al, of_q, -1, q, mixed);
    }
    ga_add_product(al, of_r, -1, turn, s->kept[LIFTED_R]);
    changes[GA_SECOND_FACTOR] = ga_triangle_of(al, of_r, UPPER);
    changes[GA_FIRST_FACTOR] = ga_complete_change(al, s->factors[GA_FIRST_FACTOR], of_q, lack);
}

static void correct(ga_factored *s, ga_table changes[GA_FACTORS])
{
    ga_algebra *al = &s->al;
    const ga_table q = s->factors[GA_FIRST_FACTOR];
    const ga_table residual = ga_precise(al, ga_columns_of(al, s->a, s->order));
    ga_table r = s->factors[GA_SECOND_FACTOR];
    if (q.cols > s->k) { /* R gets its rows of zeros, and keeps its low parts */
        const ga_table padded = ga_precise(al, ga_zeros(al, s->m, s->n));
        for (int64_t i = 0; ga_has_cells(&padded) && i < ga_table_cells(&r); i++)
            ga_table_set(&padded, i, ga_table_get(&r, i));
        r = padded;
    }
    ga_add_product(al, residual, -1, q, r);
    change(s, ga_rounded(residual), ga_lack_of_orthogonality(al, q), changes);
}

/* In a tall matrix, the errors gather in the first rows and along the columns of Q. */
static ga_table own_noise(ga_factored *s)
{
    ga_algebra *al = &s->al;
    const double spread = fmin(4 * ga_roundings_of(s->m) / sqrt((double)s->m), 1);
    const ga_table noise = ga_noise(al, s->m, s->n, s->u * spread);
    if (s->m > s->k) {
        ga_add_block(al, noise, 0, 0, ga_noise(al, s->k, s->n, s->u / 2));
        ga_add_product(al, noise, 1, first_columns(s), ga_noise(al, s->k, s->n, s->u / 2));
    }
    GA_EACH_CELL (noise, i, j)
        ga_put(&noise, i, j, ga_at(&noise, i, j) * s->kept[LENGTHS].planes[GA_RE][j]);
    return noise;
}

static void disturb(ga_factored *s, ga_table of_a, ga_table of_b, ga_table changes[GA_FACTORS])
{
    (void)of_b;
    const ga_table error = own_noise(s);
    ga_add_block(&s->al, error, 0, 0, ga_columns_of(&s->al, of_a, s->order));
    change(s, error, ga_noise_of_orthogonality(s, s->m, s->factors[GA_FIRST_FACTOR].cols), changes);
}

static double deviation(const ga_factored *s, int which, int64_t row, int64_t col)
{
    const double size = sqrt(ga_square(ga_at(&s->factors[which], row, col)));
    return which == GA_THIRD_FACTOR ? 0 : s->u * ga_roundings_of(s->m) * size;
}

static void vary(ga_factored *s)
{
    ga_algebra *al = &s->al;
    if (s->order) {
        const ga_table lengths = ga_column_lengths(al, s->a);
        const ga_table noise = ga_noise(al, s->m, s->n, 1);
        GA_EACH_CELL (noise, i, j)
            ga_put(&noise, i, j,
                   ga_at(&noise, i, j) * (s->u * lengths.planes[GA_RE][j] + s->inherited));
        ga_vary_pivots(s, &ga_qr_method, noise);
    }
    const ga_table q = s->factors[GA_FIRST_FACTOR];
    const ga_table r = s->factors[GA_SECOND_FACTOR];
    ga_mix_columns(s, q, (ga_table){0}, s->k, q.cols);
    for (int64_t j = 0; al->status == GA_OK && j < s->k; j++) {
        const double complex phase = ga_other_phase(s, j);
        for (int64_t i = 0; i < s->m; i++)
            ga_put(&q, i, j, ga_at(&q, i, j) * phase);
        for (int64_t i = j; i < s->n; i++)
            ga_put(&r, j, i, ga_at(&r, j, i) * conj(phase));
    }
}

/* R alone has only Rᴴ·R = Aᴴ·A to go by. */
static void test_gram(ga_factored *s, ga_factor_test *test, ga_table a, ga_table r,
                      ga_table lengths)
{
    ga_algebra *al = &s->al;
    const ga_table gram = ga_product(al, ga_adjoint(al, a), a);
    ga_add_product(al, gram, -1, ga_adjoint(al, r), r);
    if (al->status != GA_OK)
        return;
    GA_EACH_CELL (gram, i, j) {
        const double first = lengths.planes[GA_RE][i];
        const double second = lengths.planes[GA_RE][j];
        const double left = cabs(ga_at(&gram, i, j)) - s->excused * (first + second);
        ga_record_flaw(test, GA_MISFIT, left <= 0 ? 0 : left / first / second);
    }
}

/* What is left of each column may not be longer than the pivot's. Libraries update those lengths
 * cheaply, which keeps half of the digits. */
static void test_pivots(ga_factored *s, ga_factor_test *test, ga_table r, ga_table lengths)
{
    for (int64_t j = 1; j < lengths.cols; j++) {
        double square = 0;
        for (int64_t i = ga_min(j, s->k - 1); i >= 0; i--) {
            square += ga_square(ga_at(&r, i, j));
            const double excess =
                sqrt(square) * (1 - 4 * sqrt(test->allowed)) - cabs(ga_at(&r, i, i)) - s->excused;
            ga_record_flaw(test, GA_BAD_PIVOTS, excess > 0 ? excess / lengths.planes[GA_RE][j] : 0);
        }
    }
}

static void test(ga_factored *s, ga_factor_test *test)
{
    ga_algebra *al = &s->al;
    const ga_table q = test->given[GA_FIRST_FACTOR];
    const bool has_pivots = ga_has_cells(&test->given[GA_THIRD_FACTOR]);
    const int64_t *order = has_pivots ? ga_given_order(s, test, s->n, false) : s->order;
    ga_table r = test->given[GA_SECOND_FACTOR];
    if ((has_pivots && !order) || (!ga_has_cells(&q) && !ga_has_cells(&r)))
        return;
    const ga_table a = ga_copy(al, ga_columns_of(al, s->a, order));
    const ga_table lengths = ga_column_lengths(al, a);
    const ga_table first = ga_block(al, q, 0, 0, s->m, s->k);
    if (ga_has_cells(&r))
        ga_test_upper(s, test, r, lengths);
    else
        r = ga_triangle_of(al, ga_product(al, ga_adjoint(al, first), a), UPPER);
    if (ga_has_cells(&q))
        ga_test_orthogonality(s, test, q);
    const bool has_form = test->error <= test->allowed;
    if (ga_has_cells(&q)) {
        ga_add_product(al, a, -1, first, ga_block(al, r, 0, 0, s->k, s->n));
        ga_test_residual(s, test, a, lengths);
    } else {
        test_gram(s, test, a, r, lengths);
    }
    if (has_pivots && al->status == GA_OK)
        test_pivots(s, test, r, lengths);
    if (order && !has_pivots && has_form && test->error > test->allowed) /* other pivots may do */
        test->is_tested = false;
}

const ga_factor_method ga_qr_method = {start, correct, disturb, deviation, vary, test};
