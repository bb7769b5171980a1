/* Calibrating the verdicts on solves and inverses, which this file's own loops compute. */
#include "judging.h"

enum { SIDES = 2, LARGEST = 120 };

typedef enum data {
    NORMAL,
    POSITIVE,
    TINY,
    HUGE_VALUES,
    NEARLY_SINGULAR, /* half of the digits are lost */
    GRADED,
    HILBERT,
    DATA_KINDS
} data;
enum { RANDOM_KINDS = NEARLY_SINGULAR };

typedef enum algorithm { ELIMINATION, FUSED_ELIMINATION, ROTATIONS, UNPIVOTED } algorithm;

static double draw(data kind, bool is_single, double place)
{
    const double values[DATA_KINDS] = {normal(),
                                       uniform(),
                                       normal() * (is_single ? 1e-15 : 1e-150),
                                       normal() * (is_single ? 1e15 : 1e150),
                                       1 + normal() * (is_single ? 1e-3 : 1e-8),
                                       normal() * pow(10, 8 * uniform() - 4),
                                       1 / (place + 1)};
    return values[kind];
}

/* B is the identity for an inverse. */
static problem pose(bool inverts, data kind, bool is_single, int64_t rows, int64_t cols)
{
    ga_matrix *a = zeros(rows, cols, is_single ? GA_FLOAT32 : GA_FLOAT64);
    ga_matrix *b = zeros(rows, inverts ? rows : SIDES, a->dtype);
    for (int64_t row = 0; row < rows; row++) {
        for (int64_t col = 0; col < cols; col++)
            put(a, row, col, draw(kind, is_single, (double)(row + col)));
        for (int64_t col = 0; col < b->cols; col++)
            put(b, row, col, inverts ? row == col : normal());
    }
    return problem_of(inverts ? "inv(A)" : "A \\ B", a, b, GA_CHECK_AUTO);
}

/* [A B], on its way to a triangle. */
typedef struct tableau {
    algorithm algorithm;
    bool is_single;
    int64_t rows, width;
    double cells[2 * LARGEST][2 * LARGEST];
} tableau;

static double plus_product(const tableau *t, double sum, double x, double y)
{
    return rounded(t->is_single, t->algorithm == FUSED_ELIMINATION
                                     ? fma(x, y, sum)
                                     : sum + rounded(t->is_single, x * y));
}

/* Zeroes the cell of `row` in column k against row k. */
static void clear_cell(tableau *t, int64_t k, int64_t row)
{
    double *upper = t->cells[k];
    double *lower = t->cells[row];
    const double radius = t->algorithm == ROTATIONS ? hypot(upper[k], lower[k]) : upper[k];
    const double c = rounded(t->is_single, upper[k] / radius);
    const double s = rounded(t->is_single, lower[k] / radius);
    for (int64_t col = k; col < t->width; col++) {
        const double above = upper[col];
        if (t->algorithm == ROTATIONS)
            upper[col] = plus_product(t, rounded(t->is_single, c * above), s, lower[col]);
        lower[col] = plus_product(t, rounded(t->is_single, c * lower[col]), -s, above);
    }
}

static void pivot(tableau *t, int64_t k)
{
    int64_t best = k;
    for (int64_t row = k; row < t->rows; row++)
        best = fabs(t->cells[row][k]) > fabs(t->cells[best][k]) ? row : best;
    for (int64_t col = 0; col < t->width; col++) {
        const double held = t->cells[k][col];
        t->cells[k][col] = t->cells[best][col];
        t->cells[best][col] = held;
    }
}

static ga_matrix *compute(const problem *p, algorithm way, bool is_single)
{
    static tableau t;
    const int64_t n = p->a->cols;
    t.algorithm = way, t.is_single = is_single, t.rows = p->a->rows, t.width = n + p->b->cols;
    for (int64_t row = 0; row < t.rows; row++)
        for (int64_t col = 0; col < t.width; col++)
            t.cells[row][col] =
                rounded(is_single, col < n ? get(p->a, row, col) : get(p->b, row, col - n));
    for (int64_t k = 0; k < n; k++) {
        if (way != UNPIVOTED)
            pivot(&t, k);
        for (int64_t row = k + 1; row < t.rows; row++)
            clear_cell(&t, k, row);
    }
    ga_matrix *x = zeros(n, p->b->cols, p->a->dtype);
    for (int64_t col = 0; col < x->cols; col++) {
        for (int64_t row = n - 1; row >= 0; row--) {
            double sum = t.cells[row][n + col];
            for (int64_t k = row + 1; k < n; k++)
                sum = plus_product(&t, sum, -t.cells[row][k], get(x, k, col));
            put(x, row, col, rounded(is_single, sum / t.cells[row][row]));
        }
    }
    return x;
}

static const int64_t sizes[] = {2, 5, 13, 40, LARGEST};

static void correct_results_pass(void **state)
{
    enum { SOLVE, INVERSE, LEAST_SQUARES, TASKS };
    (void)state;
    int counts[GA_UNDECIDED + 1] = {0};
    for (int n = 0; n < 2 * TASKS * DATA_KINDS * (int)GA_COUNT(sizes); n++) {
        const int task = n / 2 % TASKS;
        const data kind = (data)(n / 2 / TASKS % DATA_KINDS);
        const int64_t size = sizes[n / 2 / TASKS / DATA_KINDS];
        problem p =
            pose(task == INVERSE, kind, n % 2, task == LEAST_SQUARES ? 2 * size : size, size);
        for (algorithm way = task == LEAST_SQUARES ? ROTATIONS : ELIMINATION; way < UNPIVOTED;
             way++) {
            const ga_comparison r = judge(&p, compute(&p, way, n % 2));
            counts[r.verdict]++;
            if (r.cause || r.verdict == GA_WRONG ||
                (r.verdict != GA_ROUNDING && (int)kind < RANDOM_KINDS))
                fail_msg("Case %d, algorithm %d: %s", n, way, r.sentence);
        }
        drop(&p);
    }
    print_counts(counts);
}

typedef enum fault { ONE_OFF, ONE_NAN, ROWS_SWAPPED, DOUBLED, TINY_PIVOT, FAULTS } fault;

static ga_matrix *plant(const problem *p, fault f)
{
    ga_matrix *x = compute(p, f == TINY_PIVOT ? UNPIVOTED : ELIMINATION, p->a->dtype == GA_FLOAT32);
    double largest = 0;
    for (int64_t i = 0; i < x->rows * x->cols; i++) {
        largest = fmax(largest, fabs(get(x, i / x->cols, i % x->cols)));
        put(x, 0, i, get(x, i / x->cols, i % x->cols) * (f == DOUBLED ? 2 : 1));
    }
    if (f == ONE_OFF || f == ONE_NAN)
        put(x, 1, 1, get(x, 1, 1) + (f == ONE_NAN ? NAN : largest / 5));
    for (int64_t col = 0; f == ROWS_SWAPPED && col < x->cols; col++) {
        const double held = get(x, 0, col);
        put(x, 0, col, get(x, 1, col));
        put(x, 1, col, held);
    }
    return x;
}

static void planted_faults_are_caught(void **state)
{
    (void)state;
    int counts[GA_UNDECIDED + 1] = {0};
    for (int n = 0; n < 2 * 2 * (int)GA_COUNT(sizes); n++) {
        const bool inverts = n / 2 % 2;
        problem p = pose(inverts, NORMAL, n % 2, sizes[n / 4], sizes[n / 4]);
        ga_job_free(p.job);
        put(p.a, 0, 0, n % 2 ? 1e-6 : 1e-14);
        p = problem_of(inverts ? "inv(A)" : "A \\ B", p.a, p.b, GA_CHECK_AUTO);
        for (fault f = ONE_OFF; f < FAULTS; f++) {
            const ga_comparison r = judge(&p, plant(&p, f));
            counts[r.verdict]++;
            if (r.verdict != GA_WRONG)
                fail_msg("Case %d, fault %d: %s", n, f, r.sentence);
        }
        drop(&p);
    }
    print_counts(counts);
}

static void a_hopeless_condition_is_undecided_unless_the_residual_is_large(void **state)
{
    (void)state;
    problem p = pose(false, HILBERT, false, 14, 14);
    ga_comparison r = judge(&p, compute(&p, ROTATIONS, false));
    assert_int_equal(r.verdict, GA_UNDECIDED);
    assert_non_null(strstr(r.sentence, "Its condition number is about"));
    r = judge(&p, plant(&p, ONE_OFF));
    assert_int_equal(r.verdict, GA_WRONG);
    assert_non_null(strstr(r.sentence, "It does not solve the system: its residual is"));
    assert_int_equal(r.cause, GA_CAUSE_NONE);
    drop(&p);
}

static void single_precision_is_named(void **state)
{
    (void)state;
    problem p = pose(false, NORMAL, false, LARGEST, LARGEST);
    const ga_comparison r = judge(&p, compute(&p, ELIMINATION, true));
    assert_int_equal(r.verdict, GA_IMPRECISE);
    assert_int_equal(r.cause, GA_CAUSE_FLOAT32);
    drop(&p);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(correct_results_pass), cmocka_unit_test(planted_faults_are_caught),
        cmocka_unit_test(a_hopeless_condition_is_undecided_unless_the_residual_is_large),
        cmocka_unit_test(single_precision_is_named)};
    return cmocka_run_group_tests(tests, open_session, close_session);
}
