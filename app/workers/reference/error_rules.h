/* The error rule of each element-wise operation. The values are written here again, since the
 * reference shares no arithmetic with the backends.
 *
 * RULE(id, value, slope, second slope, curve, fields of ga_error_rule...)
 *   value         in <tgmath.h> C, of x and y
 *   slopes        its derivatives by x and by y, which may also use `value`
 *   curve         a bound on what the errors ex and ey do beyond the slopes, whose own effect is
 *                 `linear`. NaN means that the errors are too large for that, and `spread` then
 *                 bounds their whole effect. `size` is |value|, and `relative` is ex / |x|. */
#ifndef GA_REFERENCE_ERROR_RULES_H
#define GA_REFERENCE_ERROR_RULES_H

/* The errors change the slopes by at most this share, which must be small. */
#define SMOOTH(share) ((share) < 0x1p-6 ? (share)*linear : NAN)
/* The second derivative is as large as the value. */
#define WAVE (ex < 0x1p-6 ? ex * (linear + size * ex) : NAN)

/* For a function with branch points at ±1, or at ±i. `is_on_cut` may look at the other part. */
#define BESIDE(along, across, is_on_cut)                                                           \
    (is_complex && fabs(across) <= ex && (is_on_cut)                                               \
         ? NAN                                                                                     \
         : SMOOTH(4 * ex / fmax(fabs(fabs(along) - 1), fabs(across))))
#define BESIDE_ONES BESIDE(creal(x), cimag(x), fabs(creal(x)) > 1)
#define BESIDE_UNITS BESIDE(cimag(x), creal(x), fabs(cimag(x)) > 1)
/* The second derivative of erf is −2x times the first. */
#define BELL (2 / sqrt(M_PI) * exp(-creal(x) * creal(x)))
#define BELL_CURVE SMOOTH(4 * ex * (magnitude(x) + ex))

/* A library function gets the 4 ulp of glibc's vector forms and of CUDA's tan. */
#define LIBRARY .roundings = {8, 32}

// clang-format off
#define GA_ERROR_RULES(RULE)                                                                       \
    RULE(CAST,     x,            1,  0, 0, .roundings = {1, 1})                                    \
    RULE(NEGATE,   -x,          -1,  0, 0, .roundings = {0, 0})                                    \
    RULE(REAL,     creal(x),     1,  0, 0, .roundings = {0, 0})                                    \
    RULE(IMAG,     cimag(x),     is_complex ? CMPLXL(0, -1) : 0, 0, 0, .roundings = {0, 0})        \
    RULE(CONJ,     conj(x),      1,  0, 0, .roundings = {0, 0})                                    \
    RULE(COMPLEX,  ga_complex(creal(x), creal(y)), 1, CMPLXL(0, 1), 0,                             \
         .roundings = {0, 0}, .zero = GA_ZERO_IF_BOTH)                                             \
    RULE(ADD,      x + y,        1,  1, 0, .roundings = {1, 1}, .zero = GA_ZERO_IF_BOTH)           \
    RULE(SUBTRACT, x - y,        1, -1, 0, .roundings = {1, 1}, .zero = GA_ZERO_IF_BOTH)           \
    RULE(MULTIPLY, x * y,        y,  x, ex * ey, .roundings = {1, 3})                              \
    RULE(SCALE,    x * creal(y), y,  x, ex * ey, .roundings = {1, 1})                              \
    RULE(DIVIDE,   x / y, reciprocal(y), -value * reciprocal(y), SMOOTH(2 * ey / magnitude(y)),    \
         .roundings = {1, 10}, .spread = quotient_spread, .zero = GA_ZERO_IF_FIRST)                \
    RULE(UNSCALE,  x / creal(y), reciprocal(y), -value * reciprocal(y),                            \
         SMOOTH(2 * ey / magnitude(y)),                                                            \
         .roundings = {2, 2}, .spread = quotient_spread, .zero = GA_ZERO_IF_FIRST)                 \
    /* CUDA has documented 8 ulp for pow. */                                                       \
    RULE(POWER, is_complex && y == 0 ? 1 : is_complex && x == 0 && creal(y) > 0 ? 0 : pow(x, y),   \
         x == 0 ? y == 1 : y * value * reciprocal(x),                                              \
         x == 0 ? 0 : value * log(is_complex ? x : fabs(x)),                                       \
         SMOOTH((1 + magnitude(y)) * relative +                                                    \
                (ey > 0 ? ey * (fabs(log(magnitude(x))) + M_PI) : 0)),                             \
         .roundings = {16, 16}, .spread = power_spread, .fast_math = power_loss,                   \
         .zero = GA_ZERO_IF_FIRST)                                                                 \
    /* Near zero, abs turns errors of both signs into errors of one. */                            \
    RULE(ABS, fabs(x), size == 0 ? 1 : conj(x) / size, 0,                                          \
         is_complex ? ex * fmin(1, ex / size) : fmax(0, ex - size),                                \
         .roundings = {0, 6}, .has_kink = true)                                                    \
    RULE(SQRT, sqrt(x), reciprocal(value) / 2, 0, SMOOTH(relative),                                \
         .roundings = {1, 10}, .spread = root_spread)                                              \
    RULE(EXP, exp(x), value, 0, SMOOTH(ex), LIBRARY,                                               \
         .spread = exp_spread, .fast_math = exp_loss, .is_exponential = true,                      \
         .zero = GA_ZERO_NEVER)                                                                    \
    RULE(LOG, log(x), reciprocal(x), 0, SMOOTH(relative), LIBRARY,                                 \
         .spread = log_spread, .fast_math = log_loss, .by_log = 6, .zero = GA_ZERO_NEVER)          \
    RULE(LOG2, is_complex ? log(x) / M_LN2l : log2(creal(x)), reciprocal(x) / M_LN2, 0,            \
         SMOOTH(relative), LIBRARY, .spread = log2_spread, .fast_math = log_loss,                  \
         .by_log = 9, .is_exact_if_whole = true, .zero = GA_ZERO_NEVER)                            \
    RULE(LOG10, is_complex ? log(x) / M_LN10l : log10(creal(x)), reciprocal(x) / M_LN10, 0,        \
         SMOOTH(relative), LIBRARY, .spread = log_spread, .fast_math = log_loss,                   \
         .by_log = 3, .zero = GA_ZERO_NEVER)                                                       \
    RULE(LOG1P, is_complex ? complex_log1p(x) : log1p(creal(x)), reciprocal(1 + x), 0,             \
         is_complex && fabs(cimag(x)) <= ex && creal(x) < -1 ? NAN : SMOOTH(ex / magnitude(1 + x)),\
         LIBRARY, .spread = log1p_spread, .by_exp = 4, .pole = 1)                                  \
    RULE(EXPM1, is_complex ? complex_expm1(x) : expm1(creal(x)), exp(x), 0, SMOOTH(ex), LIBRARY,   \
         .spread = expm1_spread, .is_exponential = true, .by_exp = 4)                              \
    RULE(SIN, sin(x), cos(x), 0, WAVE, LIBRARY,                                                    \
         .spread = wave_spread, .fast_math = angle_loss)                                           \
    RULE(COS, cos(x), -sin(x), 0, WAVE, LIBRARY,                                                   \
         .spread = wave_spread, .fast_math = angle_loss, .zero = GA_ZERO_NEVER)                    \
    RULE(TAN, tan(x), 1 + value * value, 0, SMOOTH(2 * ex * (size + ex)), LIBRARY,                 \
         .spread = tan_spread, .fast_math = tan_loss, .zero = GA_ZERO_NEVER)                       \
    RULE(SINH, sinh(x), cosh(x), 0, WAVE, LIBRARY,                                                 \
         .spread = hyperbolic_spread, .fast_math = exp_loss, .is_exponential = true, .by_exp = 4)  \
    RULE(COSH, cosh(x), sinh(x), 0, WAVE, LIBRARY,                                                 \
         .spread = hyperbolic_spread, .fast_math = exp_loss, .is_exponential = true,               \
         .zero = GA_ZERO_NEVER)                                                                    \
    RULE(ASIN, is_complex ? asin(from_below(x)) : asin(creal(x)),                                  \
         reciprocal(sqrt(1 - x) * sqrt(1 + x)), 0, BESIDE_ONES, LIBRARY, .spread = asin_spread)    \
    RULE(ACOS, is_complex ? acos(from_below(x)) : acos(creal(x)),                                  \
         -reciprocal(sqrt(1 - x) * sqrt(1 + x)), 0, BESIDE_ONES, LIBRARY, .spread = asin_spread,   \
         .zero = GA_ZERO_NEVER)                                                                    \
    RULE(ATAN, atan(x), reciprocal(1 + x * x), 0, BESIDE_UNITS, LIBRARY,                           \
         .spread = atan_spread, .pole = 1)                                                         \
    RULE(ASINH, asinh(x), reciprocal(sqrt(1 + x * x)), 0, BESIDE_UNITS, LIBRARY,                   \
         .spread = asinh_spread)                                                                   \
    RULE(ACOSH, acosh(x), reciprocal(sqrt(x - 1) * sqrt(x + 1)), 0,                                \
         BESIDE(creal(x), cimag(x), creal(x) < 1), LIBRARY, .spread = acosh_spread,                \
         .zero = GA_ZERO_NEVER)                                                                    \
    RULE(ATANH, atanh(x), reciprocal((1 - x) * (1 + x)), 0, BESIDE_ONES, LIBRARY,                  \
         .spread = atanh_spread, .pole = 1)                                                        \
    RULE(ATAN2, atan2(creal(x), creal(y)), y / (x * x + y * y), -x / (x * x + y * y),              \
         creal(y) < 0 && ex > 0 && magnitude(x) <= ex                                              \
             ? NAN                                                                                 \
             : SMOOTH(4 * (ex + ey) / fmax(magnitude(x), magnitude(y))),                           \
         LIBRARY, .spread = atan2_spread, .zero = GA_ZERO_NEVER)                                   \
    RULE(HYPOT, hypot(creal(x), creal(y)), size == 0 ? 1 : x / size, size == 0 ? 1 : y / size,     \
         (ex + ey) * fmin(1, (ex + ey) / size), .roundings = {6, 6}, .has_kink = true,             \
         .is_exact_if_whole = true, .zero = GA_ZERO_IF_BOTH)                                       \
    RULE(ERF, erf(creal(x)), BELL, 0, BELL_CURVE, LIBRARY, .spread = erf_spread)                   \
    /* CUDA documents 5 ulp, and SciPy takes 1 − erf(x) up to x = 1. */                            \
    RULE(ERFC, erfc(creal(x)), -BELL, 0, BELL_CURVE, .roundings = {20, 20}, .spread = erf_spread,  \
         .by_exp = 4, .zero = GA_ZERO_NEVER)                                                       \
    RULE(TANH, tanh(x), 1 - value * value, 0, SMOOTH(2 * ex * (size + ex)), LIBRARY,               \
         .spread = tanh_spread, .fast_math = tanh_loss, .by_exp = 4)
// clang-format on

/* The operations without a rule: ga_extreme does the last two, exact_jumps.c those before, and the
 * first four are in no graph. */
#define GA_CASES_WITHOUT_RULE                                                                      \
    case GA_OP_LOAD:                                                                               \
    case GA_OP_CONSTANT:                                                                           \
    case GA_OP_REDUCE:                                                                             \
    case GA_OP_STORE:                                                                              \
    case GA_OP_FLOOR:                                                                              \
    case GA_OP_CEIL:                                                                               \
    case GA_OP_ROUND:                                                                              \
    case GA_OP_FIX:                                                                                \
    case GA_OP_SIGN:                                                                               \
    case GA_OP_REM:                                                                                \
    case GA_OP_MOD:                                                                                \
    case GA_OP_LESS:                                                                               \
    case GA_OP_AT_MOST:                                                                            \
    case GA_OP_EQUAL:                                                                              \
    case GA_OP_UNEQUAL:                                                                            \
    case GA_OP_IS_NAN:                                                                             \
    case GA_OP_IS_INF:                                                                             \
    case GA_OP_WHERE:                                                                              \
    case GA_OP_UNLESS:                                                                             \
    case GA_OP_MERGE:                                                                              \
    case GA_OP_MIN:                                                                                \
    case GA_OP_MAX

#endif
