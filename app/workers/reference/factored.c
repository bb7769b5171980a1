#include "reference/factored.h"

#include "ops/generate.h"

enum { LONGEST_RUN = 1024, PATTERNS = 4, PIVOT_NOISES = 3 };
enum { LARGEST_JACOBI = 512 }; /* beyond which PyTorch finds eigenvalues as LAPACK does */

double ga_roundings_of(int64_t terms)
{
    return 1 + sqrt((double)ga_min(terms, LONGEST_RUN)) / 8;
}

ga_table ga_noise_of_orthogonality(ga_factored *s, int64_t rows, int64_t cols)
{
    /* Two of a few long vectors overlap less than two that fill their space. */
    const double share = fmin(4 * (double)s->k / (double)rows + 0.25, 1);
    const ga_table lack = ga_noise(&s->al, cols, cols, s->u * sqrt(share));
    for (int64_t i = 0; i < lack.rows; i++) {
        ga_put(&lack, i, i, 2 * ga_roundings_of(rows) * creal(ga_at(&lack, i, i)));
        for (int64_t j = 0; j < i; j++)
            ga_put(&lack, i, j, conj(ga_at(&lack, j, i)));
    }
    return lack;
}

/* The other columns only stay orthogonal to the first ones, and to each other. */
ga_table ga_complete_change(ga_algebra *al, ga_table q, ga_table of_first, ga_table lack)
{
    const int64_t k = of_first.cols;
    if (q.cols == k)
        return of_first;
    const ga_table turn = ga_block(al, lack, 0, k, q.cols, q.cols - k);
    const ga_table overlap =
        ga_product(al, ga_adjoint(al, of_first), ga_block(al, q, 0, k, q.rows, q.cols - k));
    if (al->status == GA_OK)
        GA_EACH_CELL (turn, i, j)
            ga_put(&turn, i, j,
                   i < k ? ga_at(&turn, i, j) - ga_at(&overlap, i, j) : ga_at(&turn, i, j) / 2);
    const ga_table change = ga_block(al, of_first, 0, 0, q.rows, q.cols);
    ga_add_block(al, change, 0, k, ga_product(al, q, turn));
    return change;
}

static double complex weighted_sum(const ga_table *v, int64_t col)
{
    double complex sum = 0;
    for (int64_t row = 0; row < v->rows; row++)
        sum += ga_sign_weight(row) * ga_at(v, row, col);
    return sum;
}

static void scale_column(const ga_table *q, int64_t col, double complex factor)
{
    for (int64_t row = 0; row < q->rows; row++)
        ga_put(q, row, col, ga_at(q, row, col) * factor);
}

void ga_turn_columns(const ga_algebra *al, ga_table v, ga_table u)
{
    for (int64_t col = 0; al->status == GA_OK && col < v.cols; col++) {
        const double complex sum = weighted_sum(&v, col);
        const double complex phase = sum == 0 ? 1 : conj(sum) / cabs(sum);
        scale_column(&v, col, phase);
        scale_column(&u, col, phase);
    }
}

void ga_hold_phases(const ga_algebra *al, ga_table v, ga_table of_v, ga_table u, ga_table of_u)
{
    for (int64_t col = 0; al->status == GA_OK && v.planes[GA_IM] && col < v.cols; col++) {
        const double sum = creal(weighted_sum(&v, col));
        const double complex turn = sum > 0 ? CMPLX(0, -cimag(weighted_sum(&of_v, col)) / sum) : 0;
        for (int64_t row = 0; row < v.rows; row++)
            ga_add_to(&of_v, row, col, turn * ga_at(&v, row, col));
        for (int64_t row = 0; row < u.rows; row++)
            ga_add_to(&of_u, row, col, turn * ga_at(&u, row, col));
    }
}

void ga_allow_for_jacobi(ga_factored *s)
{
    const double of_eig = s->asked.method == GA_SVD ? 0 : (double)ga_min(s->n, LARGEST_JACOBI) / 16;
    if (ga_assumes(s->al.e, GA_LENIENT))
        s->u *= 1 + fmax(sqrt((double)s->n) / 2, of_eig);
}

double ga_least_gap(const ga_factored *s)
{
    /* Rounding the matrix itself splits a repeated value by several roundings of its norm. */
    return GA_LEAST_GAP * (4 * s->roundoff * s->norm + s->inherited);
}

double ga_spreading(const ga_factored *s, int64_t index)
{
    const ga_table *values = &s->factors[GA_SECOND_FACTOR];
    const double complex own = ga_at(values, index, 0);
    const double reach = 16 * (double)s->m * s->inherited * s->inherited; /* squared */
    double near = 0;
    for (int64_t i = 0; i < values->rows; i++)
        near += i != index && ga_square(ga_at(values, i, 0) - own) <= reach;
    const double zeros = ga_square(own) <= reach ? (double)(s->m - s->n) : 0; /* of a tall matrix */
    /* Roundings may have a structure of their own, as those of x + x' have, and then add up. */
    const double alike = ga_assumes(s->al.e, GA_THOROUGH) ? near / 8 : 0;
    return s->inherited * ((sqrt(near) + sqrt(near + zeros)) / 3 + alike) * ga_leniency(s->al.e);
}

void ga_set_pivots(ga_factored *s, int64_t count, bool are_rows)
{
    if (s->asked.pivoting == GA_NO_PIVOTS)
        return;
    const bool is_list = s->asked.pivoting == GA_PIVOT_LIST;
    const ga_table p = s->factors[GA_THIRD_FACTOR] = ga_zeros(&s->al, is_list ? 1 : count, count);
    for (int64_t i = 0; i < p.cols; i++) {
        if (is_list)
            ga_put(&p, 0, i, (double)s->order[i] + 1);
        else
            ga_put(&p, are_rows ? i : s->order[i], are_rows ? s->order[i] : i, 1);
    }
}

/* Choices come in pairs with opposite noise, of which one pushes a near tie over. */
void ga_vary_pivots(ga_factored *s, const ga_factor_method *method, ga_table noise)
{
    const double factor = s->al.e->model->choice % 2 ? PIVOT_NOISES : -PIVOT_NOISES;
    const ga_table moved = ga_copy(&s->al, s->a);
    GA_EACH_CELL (moved, i, j)
        ga_add_to(&moved, i, j, factor * ga_at(&noise, i, j));
    method->start(s, moved);
}

/* The first choice turns every column. The next tell near columns apart, and the rest are random.
 */
double complex ga_other_phase(const ga_factored *s, int64_t col)
{
    const int32_t choice = s->al.e->model->choice;
    const uint64_t key = ga_random_bits((uint64_t)ga_step_of(s->node), (uint64_t)choice);
    const uint64_t bits = ga_random_bits(key, (uint64_t)col);
    const bool flips = choice == 1          ? true
                       : choice <= PATTERNS ? ((uint64_t)col >> (choice - 2) ^ key) & 1
                                            : bits & 1;
    const bool is_real =
        !ga_dtype_is_complex(s->al.e->graph->nodes[s->node->args[0]].shape.dtype) &&
        (s->asked.method != GA_GENERAL_EIG ||
         cimag(ga_at(&s->factors[GA_SECOND_FACTOR], col, 0)) == 0);
    return (flips ? -1 : 1) * (is_real ? 1 : cexp(CMPLX(0, (double)(bits >> 40) * 0x1p-23)));
}

/* By a real reflection, which keeps real vectors real. */
void ga_mix_columns(ga_factored *s, ga_table q, ga_table other, int64_t first, int64_t end)
{
    const int mark = s->al.count;
    s->al.key += (uint64_t)s->al.e->model->choice;
    const double *w = ga_noise(&s->al, 1, end - first, 1).planes[GA_RE];
    double square = 0;
    for (int64_t col = first; w && col < end; col++)
        square += w[col - first] * w[col - first];
    const ga_table both[] = {q, other};
    for (const ga_table *t = both; w && square > 0 && t < both + 2; t++) {
        for (int64_t row = 0; row < t->rows; row++) {
            double complex along = 0;
            for (int64_t col = first; col < end; col++)
                along += w[col - first] * ga_at(t, row, col);
            for (int64_t col = first; col < end; col++)
                ga_add_to(t, row, col, -2 * w[col - first] / square * along);
        }
    }
    ga_release_to(&s->al, mark);
}

void ga_vary_vectors(ga_factored *s, ga_table v, ga_table u)
{
    const ga_table *values = &s->factors[GA_SECOND_FACTOR];
    for (int64_t first = 0, end = 1; s->al.status == GA_OK && first < v.cols; first = end++) {
        while (end < v.cols &&
               cabs(ga_at(values, end, 0) - ga_at(values, end - 1, 0)) <= ga_least_gap(s))
            end++;
        if (end - first > 1)
            ga_mix_columns(s, v, u, first, end);
        for (int64_t col = first; col < end; col++) {
            scale_column(&v, col, ga_other_phase(s, col));
            scale_column(&u, col, ga_other_phase(s, col));
        }
    }
}

/* ---- Tests of given factors ------------------------------------------------------------------ */

void ga_record_flaw(ga_factor_test *test, ga_flaw flaw, double error)
{
    test->is_tested = true;
    if (error <= test->error || isinf(test->error))
        return;
    test->error = isnan(error) ? INFINITY : error;
    test->flaw = flaw;
}

void ga_test_orthogonality(ga_factored *s, ga_factor_test *test, ga_table q)
{
    ga_record_flaw(test, GA_NOT_ORTHONORMAL,
                   ga_longest_column(&s->al, ga_lack_of_orthogonality(&s->al, q)));
}

static void test_columns(ga_factored *s, ga_factor_test *test, ga_flaw flaw, ga_table errors,
                         ga_table scales)
{
    const ga_table lengths = ga_column_lengths(&s->al, errors);
    for (int64_t j = 0; j < lengths.cols; j++) {
        const double left = lengths.planes[GA_RE][j] - s->excused;
        const double scale = ga_has_cells(&scales) ? scales.planes[GA_RE][j] : s->norm;
        ga_record_flaw(test, flaw, left > 0 ? left / scale : 0);
    }
}

void ga_test_residual(ga_factored *s, ga_factor_test *test, ga_table residual, ga_table scales)
{
    test_columns(s, test, GA_MISFIT, residual, scales);
}

void ga_test_upper(ga_factored *s, ga_factor_test *test, ga_table r, ga_table scales)
{
    test_columns(s, test, GA_NOT_TRIANGULAR, ga_triangle_of(&s->al, r, GA_BELOW_DIAGONAL), scales);
}

int64_t *ga_given_order(ga_factored *s, ga_factor_test *test, int64_t count, bool are_rows)
{
    const ga_table p = test->given[GA_THIRD_FACTOR];
    int64_t *order = ga_memory(&s->al, 3 * count); /* and how often each place and item is used */
    bool is_sound = order;
    GA_EACH_CELL (p, i, j) {
        const double complex cell = ga_at(&p, i, j);
        const bool is_list = s->asked.pivoting == GA_PIVOT_LIST;
        if (!is_sound || (!is_list && cell == 0))
            continue;
        const int64_t place = is_list || !are_rows ? j : i;
        const double item = is_list ? creal(cell) - 1 : (double)(are_rows ? j : i);
        is_sound = item >= 0 && item < (double)count && cell == (is_list ? floor(item) + 1 : 1) &&
                   order[count + place]++ == 0 && order[2 * count + (int64_t)item]++ == 0;
        order[place] = is_sound ? (int64_t)item : 0;
    }
    for (int64_t i = 0; is_sound && i < count; i++)
        is_sound = order[count + i] == 1;
    if (!is_sound)
        ga_record_flaw(test, GA_NO_PERMUTATION, INFINITY);
    return is_sound ? order : NULL;
}
