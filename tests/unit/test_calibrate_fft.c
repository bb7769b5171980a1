/* Calibrating the verdicts on Fourier transforms, which this file's own loops compute. */
#include "judging.h"

#include <complex.h>

enum { COLS = 2, LONGEST = 4096, LONGEST_PLAIN = 256 };

typedef enum data {
    NORMAL,
    POSITIVE,
    TINY,
    HUGE_VALUES,
    CONSTANT,
    TONE,
    CHIRP,
    IMPULSE,
    GRADED,
    DATA_KINDS
} data;
enum { RANDOM_KINDS = CONSTANT };

typedef enum algorithm { IN_TIME, IN_FREQUENCY, PLAIN_SUM, ALGORITHMS } algorithm;

typedef struct method {
    algorithm algorithm;
    bool is_single, fuses;
    double (*twiddle)(double); /* NULL, or what it does to each sine and cosine */
    double sign;               /* of the exponent */
} method;

static double draw(data kind, bool is_single, double i, double length)
{
    const double values[DATA_KINDS] = {normal(),
                                       uniform(),
                                       normal() * (is_single ? 1e-39 : 1e-310),
                                       normal() * (is_single ? 1e30 : 1e300),
                                       0.1,
                                       cos(2 * M_PI * 3 * i / length),
                                       cos(M_PI * i * i / length),
                                       i == 1,
                                       normal() * pow(10, 8 * uniform() - 4)};
    return values[kind];
}

static problem pose(const char *expression, data kind, bool is_single, int64_t length)
{
    ga_matrix *a = zeros(length, COLS, is_single ? GA_FLOAT32 : GA_FLOAT64);
    for (int64_t row = 0; row < length; row++)
        for (int64_t col = 0; col < COLS; col++)
            put(a, row, col, draw(kind, is_single, (double)row, (double)length));
    return problem_of(expression, a, NULL, GA_CHECK_AUTO);
}

static double complex stored(const method *m, double complex x)
{
    return CMPLX(rounded(m->is_single, creal(x)), rounded(m->is_single, cimag(x)));
}

/* x · e^(±2πi·k/n), with the angle in the working precision. */
static double complex turned(const method *m, double complex x, int64_t k, int64_t n)
{
    const double angle = rounded(m->is_single, m->sign * 2 * M_PI * (double)(k % n) / (double)n);
    const double c = m->twiddle ? m->twiddle(cos(angle)) : rounded(m->is_single, cos(angle));
    const double s = m->twiddle ? m->twiddle(sin(angle)) : rounded(m->is_single, sin(angle));
    const double complex across = stored(m, CMPLX(-cimag(x) * s, creal(x) * s));
    if (m->fuses)
        return stored(m, CMPLX(fma(creal(x), c, creal(across)), fma(cimag(x), c, cimag(across))));
    return stored(m, stored(m, x * c) + across);
}

/* In place. `spare` has room for n cells too. */
static void transform(const method *m, double complex *x, int64_t n, double complex *spare)
{
    const int64_t half = n / 2;
    if (m->algorithm == PLAIN_SUM || n % 2) {
        for (int64_t k = 0; k < n; k++) {
            spare[k] = 0;
            for (int64_t i = 0; i < n; i++)
                spare[k] = stored(m, spare[k] + turned(m, x[i], i * k, n));
        }
        memcpy(x, spare, (size_t)n * sizeof *x);
        return;
    }
    const bool in_time = m->algorithm == IN_TIME;
    for (int64_t i = 0; i < half; i++) {
        spare[i] = in_time ? x[2 * i] : stored(m, x[i] + x[half + i]);
        spare[half + i] = in_time ? x[2 * i + 1] : turned(m, stored(m, x[i] - x[half + i]), i, n);
    }
    transform(m, spare, half, x);
    transform(m, spare + half, half, x);
    for (int64_t i = 0; i < half; i++) {
        const double complex odd = in_time ? turned(m, spare[half + i], i, n) : spare[half + i];
        x[in_time ? i : 2 * i] = in_time ? stored(m, spare[i] + odd) : spare[i];
        x[in_time ? half + i : 2 * i + 1] = in_time ? stored(m, spare[i] - odd) : odd;
    }
}

static ga_matrix *compute(const problem *p, method m, bool goes_back)
{
    static double complex x[LONGEST];
    static double complex spare[LONGEST];
    const int64_t n = p->a->rows;
    ga_matrix *result = zeros(n, COLS, goes_back ? p->a->dtype : ga_dtype_complex(p->a->dtype));
    for (int64_t col = 0; col < COLS; col++) {
        for (int64_t i = 0; i < n; i++)
            x[i] = stored(&m, get(p->a, i, col));
        method pass = m;
        for (int count = 0; count <= goes_back; count++) {
            transform(&pass, x, n, spare);
            pass.sign = -pass.sign;
        }
        for (int64_t i = 0; i < n; i++) {
            const double complex y = goes_back ? stored(&m, x[i] / (double)n) : x[i];
            ga_cell_store(result->cells, result->dtype, i * COLS + col,
                          (ga_scalar){creal(y), cimag(y)});
        }
    }
    return result;
}

static const int64_t lengths[] = {8, 31, 96, LONGEST_PLAIN, LONGEST};

static void correct_results_pass(void **state)
{
    (void)state;
    int counts[GA_UNDECIDED + 1] = {0};
    for (int n = 0; n < 2 * 2 * DATA_KINDS * (int)GA_COUNT(lengths); n++) {
        const bool goes_back = n / 2 % 2;
        const data kind = (data)(n / 4 % DATA_KINDS);
        const int64_t length = lengths[n / 4 / DATA_KINDS];
        problem p = pose(goes_back ? "ifft(fft(A))" : "fft(A)", kind, n % 2, length);
        for (algorithm way = IN_TIME; way < (length > LONGEST_PLAIN ? PLAIN_SUM : ALGORITHMS);
             way++) {
            const method m = {way, n % 2, way == IN_FREQUENCY, NULL, -1};
            const ga_comparison r = judge(&p, compute(&p, m, goes_back));
            counts[r.verdict]++;
            const bool may_lose = (int)kind >= RANDOM_KINDS || way == PLAIN_SUM;
            if (r.cause || (r.verdict != GA_ROUNDING && (r.verdict != GA_IMPRECISE || !may_lose)))
                fail_msg("Case %d, algorithm %d: %s", n, way, r.sentence);
        }
        drop(&p);
    }
    print_counts(counts);
}

typedef enum fault {
    WRONG_SIGN,
    COARSE_TWIDDLES,
    DIVIDED_BY_LENGTH,
    HALF_UNWRITTEN,
    ONE_BIN_OFF,
    FAULTS
} fault;

static ga_matrix *plant(const problem *p, fault f)
{
    const method m = {IN_TIME, p->a->dtype == GA_FLOAT32, false,
                      f == COARSE_TWIDDLES ? round_to_tf32 : NULL, f == WRONG_SIGN ? 1 : -1};
    ga_matrix *result = compute(p, m, false);
    for (int64_t i = 0; i < result->rows * COLS; i++) {
        const ga_scalar x = ga_cell_load(result->cells, result->dtype, i);
        const double factor = f == DIVIDED_BY_LENGTH ? 1 / (double)result->rows
                                                     : f != HALF_UNWRITTEN || i < result->rows;
        const double offset = f == ONE_BIN_OFF && i == 7 ? 0.05 : 0;
        ga_cell_store(result->cells, result->dtype, i,
                      (ga_scalar){x.re * factor + offset, x.im * factor});
    }
    return result;
}

static void planted_faults_are_caught(void **state)
{
    static const ga_cause causes[FAULTS] = {[WRONG_SIGN] = GA_CAUSE_FFT_SIGN,
                                            [DIVIDED_BY_LENGTH] = GA_CAUSE_SCALED,
                                            [HALF_UNWRITTEN] = GA_CAUSE_UNWRITTEN};
    (void)state;
    int counts[GA_UNDECIDED + 1] = {0};
    for (int n = 0; n < 2 * 2 * (int)GA_COUNT(lengths); n++) {
        problem p = pose("fft(A)", n / 2 % 2 ? POSITIVE : NORMAL, n % 2, lengths[n / 4]);
        for (fault f = WRONG_SIGN; f < FAULTS; f++) {
            const ga_comparison r = judge(&p, plant(&p, f));
            counts[r.verdict]++;
            const bool is_slight = f == COARSE_TWIDDLES && r.verdict == GA_IMPRECISE;
            if ((r.verdict != GA_WRONG && !is_slight) ||
                (r.cause != causes[f] &&
                 (causes[f] || (r.cause != GA_CAUSE_STRIPE && r.cause != GA_CAUSE_BLOCK))))
                fail_msg("Case %d, fault %d: %s", n, f, r.sentence);
        }
        drop(&p);
    }
    print_counts(counts);
}

/* Bounds on single cells would grow by the root of the length on the way back. */
static void a_round_trip_keeps_its_digits(void **state)
{
    (void)state;
    problem p = pose("ifft(fft(A))", NORMAL, true, LONGEST);
    ga_matrix *result = zeros(LONGEST, COLS, GA_FLOAT32);
    for (int64_t i = 0; i < LONGEST * COLS; i++)
        put(result, 0, i, get(p.a, i / COLS, i % COLS) + (i % 3 ? 1e-4 : -1e-4));
    const ga_comparison r = judge(&p, result);
    assert_int_equal(r.verdict, GA_WRONG);
    assert_true(r.digits >= 5);
    drop(&p);
}

static void single_precision_is_named(void **state)
{
    (void)state;
    problem p = pose("fft(A)", NORMAL, false, LONGEST);
    const ga_comparison r = judge(&p, compute(&p, (method){IN_TIME, true, false, NULL, -1}, false));
    assert_int_equal(r.verdict, GA_IMPRECISE);
    assert_int_equal(r.cause, GA_CAUSE_FLOAT32);
    drop(&p);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(correct_results_pass),
                                       cmocka_unit_test(planted_faults_are_caught),
                                       cmocka_unit_test(a_round_trip_keeps_its_digits),
                                       cmocka_unit_test(single_precision_is_named)};
    return cmocka_run_group_tests(tests, open_session, close_session);
}
