/* Calibrating the verdicts: results that other correct programs would give must pass, and planted
 * faults must not. The products and sums here are computed by this file's own loops. */
#include "judging.h"

enum { ROWS = 12, COLS = 12, LONGEST = 3000 };

typedef enum data {
    NORMAL,
    POSITIVE,
    TINY,
    HUGE_VALUES,
    CONSTANT,
    CANCELLING,
    GRADED,
    DATA_KINDS
} data;
enum { RANDOM_KINDS = CONSTANT };
typedef enum order { FORWARD, BACKWARD, FUSED, EIGHT_LANES, PAIRWISE, ORDERS } order;

static double draw(data kind, bool is_single, int64_t k, bool is_left)
{
    switch (kind) {
    case POSITIVE:
        return uniform();
    case TINY: /* the products underflow */
        return normal() * (is_single ? 1e-20 : 1e-155);
    case HUGE_VALUES:
        return normal() * (is_single ? 1e16 : 1e150);
    case CONSTANT:
        return 0.1;
    case CANCELLING:
        return (is_left && k % 2 ? -1 : 1) * (1000 + normal() / 1000);
    case GRADED:
        return normal() * pow(10, 8 * uniform() - 4);
    default:
        return normal();
    }
}

static problem pose(const char *expression, data kind, ga_dtype dtype, int64_t inner)
{
    ga_matrix *a = zeros(ROWS, inner, dtype);
    ga_matrix *b = zeros(inner, COLS, dtype);
    for (int64_t i = 0; i < ROWS * inner; i++) {
        put(a, i / inner, i % inner, draw(kind, dtype == GA_FLOAT32, i % inner, true));
        put(b, i % inner, i / inner, draw(kind, dtype == GA_FLOAT32, i % inner, false));
    }
    return problem_of(expression, a, b, GA_CHECK_AUTO);
}

/* How some program computes the problem. */
typedef struct method {
    order order;
    bool is_single;
    double (*factor)(double); /* NULL, or what it does to each factor */
    int64_t dropped;          /* last terms that it leaves out */
    bool is_sum;              /* sum(A, 2), else A * B */
} method;

static double sum_terms(const method *m, const double *x, const double *y, int64_t count)
{
    if (m->order == PAIRWISE && count > 1)
        return rounded(m->is_single,
                       sum_terms(m, x, y, count / 2) +
                           sum_terms(m, x + count / 2, y + count / 2, count - count / 2));
    double lanes[8] = {0};
    for (int64_t i = 0; i < count; i++) {
        const int64_t k = m->order == BACKWARD ? count - 1 - i : i;
        double *sum = &lanes[m->order == EIGHT_LANES ? i % 8 : 0];
        if (m->order == FUSED)
            *sum =
                m->is_single ? fmaf((float)x[k], (float)y[k], (float)*sum) : fma(x[k], y[k], *sum);
        else
            *sum = rounded(m->is_single, *sum + rounded(m->is_single, x[k] * y[k]));
    }
    for (int lane = 1; lane < 8; lane++)
        lanes[0] = rounded(m->is_single, lanes[0] + lanes[lane]);
    return lanes[0];
}

static ga_matrix *solve(const problem *p, method m)
{
    static double x[LONGEST];
    static double y[LONGEST];
    ga_matrix *result = zeros(ROWS, m.is_sum ? 1 : COLS, p->a->dtype);
    for (int64_t i = 0; i < result->rows * result->cols; i++) {
        for (int64_t k = 0; k < p->a->cols; k++) {
            x[k] = rounded(m.is_single, get(p->a, i / result->cols, k));
            y[k] = m.is_sum ? 1 : rounded(m.is_single, get(p->b, k, i % result->cols));
            x[k] = m.factor ? m.factor(x[k]) : x[k];
            y[k] = m.factor ? m.factor(y[k]) : y[k];
        }
        put(result, 0, i, sum_terms(&m, x, y, p->a->cols - m.dropped));
    }
    return result;
}

static const int64_t lengths[] = {1, 2, 3, 7, 33, 200, 1000, LONGEST};

static void correct_results_pass(void **state)
{
    (void)state;
    int counts[GA_UNDECIDED + 1] = {0};
    for (int n = 0; n < DATA_KINDS * 2 * 2 * (int)GA_COUNT(lengths); n++) {
        const data kind = (data)(n / 4 % DATA_KINDS);
        const ga_dtype dtype = n % 2 ? GA_FLOAT32 : GA_FLOAT64;
        problem p =
            pose(n / 2 % 2 ? "sum(A, 2)" : "A * B", kind, dtype, lengths[n / 4 / DATA_KINDS]);
        for (order way = FORWARD; way < ORDERS; way++) {
            const ga_comparison r =
                judge(&p, solve(&p, (method){way, dtype == GA_FLOAT32, NULL, 0, n / 2 % 2}));
            counts[r.verdict]++;
            const bool is_excused = r.verdict == GA_UNDECIDED
                                        ? kind == CANCELLING
                                        : r.verdict == GA_IMPRECISE && (int)kind >= RANDOM_KINDS;
            if ((r.cause && r.cause != GA_CAUSE_IN_ORDER) ||
                (r.verdict != GA_ROUNDING && !is_excused))
                fail_msg("Case %d, order %d: %s", n, way, r.sentence);
        }
        drop(&p);
    }
    print_counts(counts);
}

static double chop_to_tf32(double x)
{
    int exponent = 0;
    const double fraction = frexp(x, &exponent);
    return ldexp(trunc(fraction * 2048), exponent - 11);
}

typedef enum fault {
    TRANSPOSED,
    DOUBLED,
    SHIFTED,
    LAST_COLUMNS_ZERO,
    LAST_ROWS_NAN,
    LAST_CELLS_ZERO,
    ONE_NAN,
    ONE_OFF,
    DROPPED_TERM,
    LOWER_PRECISION,
    CHOPPED,
    FAULTS
} fault;

static double spoiled(const ga_matrix *right, fault f, int64_t row, int64_t col)
{
    const double value = get(right, row, col);
    const bool is_the_one = row == 5 && col == 7;
    switch (f) {
    case TRANSPOSED:
        return get(right, col, row); // NOLINT(readability-suspicious-call-argument)
    case DOUBLED:
        return 2 * value;
    case SHIFTED:
        return col > 0 ? get(right, row, col - 1) : 0;
    case LAST_COLUMNS_ZERO:
        return col < 8 ? value : 0;
    case LAST_ROWS_NAN:
        return row < 8 ? value : NAN;
    case LAST_CELLS_ZERO:
        return row * COLS + col < 128 ? value : 0;
    case ONE_NAN:
        return is_the_one ? NAN : value;
    case ONE_OFF:
        return is_the_one ? value + 1 : value;
    default:
        return value;
    }
}

static ga_matrix *plant(const problem *p, fault f)
{
    const bool is_single = p->a->dtype == GA_FLOAT32;
    method m = {FUSED, is_single || f >= LOWER_PRECISION, NULL, f == DROPPED_TERM, false};
    if (is_single && f >= LOWER_PRECISION)
        m.factor = f == CHOPPED ? chop_to_tf32 : round_to_tf32;
    ga_matrix *right = solve(p, m);
    ga_matrix *result = zeros(ROWS, COLS, right->dtype);
    for (int64_t i = 0; i < ROWS * COLS; i++)
        put(result, 0, i, spoiled(right, f, i / COLS, i % COLS));
    ga_matrix_release(right);
    return result;
}

static void planted_faults_are_caught_and_named(void **state)
{
    static const struct {
        ga_cause cause;
        const char *words;
    } expected[FAULTS] = {{GA_CAUSE_TRANSPOSED, "transposed"},
                          {GA_CAUSE_SCALED, "times 2."},
                          {GA_CAUSE_SHIFTED, "one column to the right"},
                          {GA_CAUSE_UNWRITTEN, "Columns 9 to 12 look unwritten (all zero)"},
                          {GA_CAUSE_UNWRITTEN, "Rows 9 to 12 look unwritten (all NaN)"},
                          {GA_CAUSE_UNWRITTEN, "The last 16 cells"},
                          {GA_CAUSE_NAN, "1 cell is NaN"},
                          {GA_CAUSE_NONE, "row 6, column 8"},
                          {GA_CAUSE_DROPPED_TERMS, "the last one of"}};
    (void)state;
    int count = 0;
    for (int n = 0; n < 2 * 2 * (int)GA_COUNT(lengths); n++) {
        const ga_dtype dtype = n % 2 ? GA_FLOAT32 : GA_FLOAT64;
        problem p = pose("A * B", n / 2 % 2 ? POSITIVE : NORMAL, dtype, lengths[n / 4]);
        for (fault f = TRANSPOSED; f < FAULTS; f++, count++) {
            if (f == DROPPED_TERM && lengths[n / 4] == 1) {
                count--; /* that leaves nothing, which is another fault */
                continue;
            }
            const ga_comparison r = judge(&p, plant(&p, f));
            const ga_cause precision = dtype == GA_FLOAT32 ? GA_CAUSE_TF32 : GA_CAUSE_FLOAT32;
            if (f >= LOWER_PRECISION ? r.verdict != GA_IMPRECISE || r.cause != precision
                                     : r.verdict != GA_WRONG || r.cause != expected[f].cause ||
                                           !strstr(r.sentence, expected[f].words))
                fail_msg("Case %d, fault %d: %s", n, f, r.sentence);
        }
        drop(&p);
    }
    print_message("%d faults\n", count);
}

static void the_other_resize_grid_is_named(void **state)
{
    (void)state;
    problem p = pose("resize([0 12], 1, 4)", NORMAL, GA_FLOAT64, 1);
    const double on_corners[] = {0, 4, 8, 12};
    ga_matrix *result = NULL;
    assert_int_equal(ga_matrix_create(1, 4, GA_FLOAT64, on_corners, &result, NULL), GA_OK);
    const ga_comparison r = judge(&p, result);
    assert_int_equal(r.verdict, GA_WRONG);
    assert_string_equal(ga_cause_name(r.cause), "resize-grid");
    drop(&p);
}

/* The difference of close numbers shows the rounding of the inputs, not that of the result. */
static void inputs_stored_as_float32_are_named(void **state)
{
    (void)state;
    problem p = pose("abs(A) - 1000", CANCELLING, GA_FLOAT64, COLS);
    ga_matrix *result = zeros(ROWS, COLS, GA_FLOAT64);
    for (int64_t i = 0; i < ROWS * COLS; i++)
        put(result, 0, i, fabs(rounded(true, get(p.a, i / COLS, i % COLS))) - 1000);
    assert_int_equal(judge(&p, result).cause, GA_CAUSE_FLOAT32);
    drop(&p);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(correct_results_pass),
                                       cmocka_unit_test(planted_faults_are_caught_and_named),
                                       cmocka_unit_test(inputs_stored_as_float32_are_named),
                                       cmocka_unit_test(the_other_resize_grid_is_named)};
    return cmocka_run_group_tests(tests, open_session, close_session);
}
