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
         .spread = log_spread, .fast_math = log_loss, .zero = GA_ZERO_NEVER)                       \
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
