/* A template. LOOPS: the table to define. LOOP_ATTRIBUTES: for each real-valued loop. */
#include "cpu/complex_math.h"

// NOLINTBEGIN(bugprone-macro-parentheses): some arguments are types
#define MAP_LOOP(attributes, name, Out, X, Y, value)                                               \
    attributes static bool name(void *restrict out, const void *a, const void *b, int count)       \
    {                                                                                              \
        for (int i = 0; i < count; i++) {                                                          \
            const X x = ((const X *)a)[i];                                                         \
            const Y y = ((const Y *)b)[i];                                                         \
            (void)x, (void)y;                                                                      \
            ((Out *)out)[i] = (value);                                                             \
        }                                                                                          \
        return false;                                                                              \
    }

/* `value` is a whole number of type Wide. */
#define SATURATING_LOOP(name, Wide, X, value)                                                      \
    LOOP_ATTRIBUTES static bool name(void *restrict out, const void *a, const void *b, int count)  \
    {                                                                                              \
        int saturated = 0;                                                                         \
        for (int i = 0; i < count; i++) {                                                          \
            const Wide x = ((const X *)a)[i];                                                      \
            const Wide y = ((const X *)b)[i];                                                      \
            (void)y;                                                                               \
            const Wide exact = (value);                                                            \
            const Wide held = exact > INT32_MAX   ? INT32_MAX                                      \
                              : exact < INT32_MIN ? INT32_MIN                                      \
                                                  : exact;                                         \
            saturated |= held != exact;                                                            \
            ((int32_t *)out)[i] = (int32_t)held;                                                   \
        }                                                                                          \
        return saturated;                                                                          \
    }

/* Taking several rows at a time saves most loads and stores of the running results. */
#define FOLD_ROWS(count, X, value)                                                                 \
    for (; row + (count) <= rows; row += (count))                                                  \
        for (int i = 0; i < width; i++) {                                                          \
            double x = results[i];                                                                 \
            for (int below = 0; below < (count); below++) {                                        \
                const double y = ((const X *)cells)[(row + below) * stride + i];                   \
                x = (value);                                                                       \
            }                                                                                      \
            results[i] = x;                                                                        \
        }

#define FOLD_LOOP(name, X, value)                                                                  \
    LOOP_ATTRIBUTES static void name(double *restrict results, const void *cells, int64_t rows,    \
                                     int64_t stride, int width, double scale)                      \
    {                                                                                              \
        (void)scale;                                                                               \
        int64_t row = 0;                                                                           \
        FOLD_ROWS(4, X, value)                                                                     \
        FOLD_ROWS(1, X, value)                                                                     \
    }
// NOLINTEND(bugprone-macro-parentheses)

/* Unlike fmin and fmax, these vectorise. They skip NaN all the same. */
#define SMALLER(x, y) ((y) < (x) || isnan(x) ? (y) : (x))
#define LARGER(x, y) ((y) > (x) || isnan(x) ? (y) : (x))

#define REAL float
#define MAKE CMPLXF
#define F(name) name##f
#include "cpu/loops_floating.inc"

#define REAL double
#define MAKE CMPLX
#define F(name) name
#include "cpu/loops_floating.inc"

static inline double nearest(double x)
{
    return isnan(x) ? 0 : round(x);
}

MAP_LOOP(LOOP_ATTRIBUTES, widen, double, float, float, x)
MAP_LOOP(LOOP_ATTRIBUTES, narrow, float, double, double, (float)x)
MAP_LOOP(, z_widen, double complex, float complex, float complex, x)
MAP_LOOP(, z_narrow, float complex, double complex, double complex, (float complex)x)

SATURATING_LOOP(int_negate, int64_t, int32_t, -x)
SATURATING_LOOP(int_abs, int64_t, int32_t, x < 0 ? -x : x)
SATURATING_LOOP(int_add, int64_t, int32_t, x + y)
SATURATING_LOOP(int_subtract, int64_t, int32_t, x - y)
SATURATING_LOOP(int_multiply, int64_t, int32_t, (x) * (y))
SATURATING_LOOP(int_divide, double, int32_t, nearest(x / y))
SATURATING_LOOP(int_from_single, double, float, nearest(x))
SATURATING_LOOP(int_from_double, double, double, nearest(x))
MAP_LOOP(LOOP_ATTRIBUTES, int_imag, int32_t, int32_t, int32_t, 0)
MAP_LOOP(LOOP_ATTRIBUTES, int_min, int32_t, int32_t, int32_t, y < x ? y : x)
MAP_LOOP(LOOP_ATTRIBUTES, int_max, int32_t, int32_t, int32_t, y > x ? y : x)
FOLD_LOOP(int_fold_sum, int32_t, x + y)
FOLD_LOOP(int_fold_min, int32_t, SMALLER(x, y))
FOLD_LOOP(int_fold_max, int32_t, LARGER(x, y))

#define REAL_ROW(s)                                                                                \
    {                                                                                              \
        [GA_OP_NEGATE] = real_negate##s, [GA_OP_ABS] = real_abs##s, [GA_OP_SQRT] = real_sqrt##s,   \
        [GA_OP_EXP] = real_exp##s, [GA_OP_LOG] = real_log##s, [GA_OP_SIN] = real_sin##s,           \
        [GA_OP_COS] = real_cos##s, [GA_OP_TAN] = real_tan##s, [GA_OP_TANH] = real_tanh##s,         \
        [GA_OP_IMAG] = real_imag##s, [GA_OP_ADD] = real_add##s,                                    \
        [GA_OP_SUBTRACT] = real_subtract##s, [GA_OP_MULTIPLY] = real_multiply##s,                  \
        [GA_OP_DIVIDE] = real_divide##s, [GA_OP_POWER] = real_power##s, [GA_OP_MIN] = real_min##s, \
        [GA_OP_MAX] = real_max##s, [GA_OP_COMPLEX] = real_complex##s                               \
    }
#define COMPLEX_ROW(s)                                                                             \
    {                                                                                              \
        [GA_OP_NEGATE] = z_negate##s, [GA_OP_ABS] = z_abs##s, [GA_OP_SQRT] = z_sqrt##s,            \
        [GA_OP_EXP] = z_exp##s, [GA_OP_LOG] = z_log##s, [GA_OP_SIN] = z_sin##s,                    \
        [GA_OP_COS] = z_cos##s, [GA_OP_TAN] = z_tan##s, [GA_OP_TANH] = z_tanh##s,                  \
        [GA_OP_REAL] = z_real##s, [GA_OP_IMAG] = z_imag##s, [GA_OP_CONJ] = z_conj##s,              \
        [GA_OP_ADD] = z_add##s, [GA_OP_SUBTRACT] = z_subtract##s,                                  \
        [GA_OP_MULTIPLY] = z_multiply##s, [GA_OP_DIVIDE] = z_divide##s,                            \
        [GA_OP_POWER] = z_power##s, [GA_OP_MIN] = z_min##s, [GA_OP_MAX] = z_max##s,                \
        [GA_OP_SCALE] = z_scale##s, [GA_OP_UNSCALE] = z_unscale##s                                 \
    }

// clang-format off
const ga_loops LOOPS = {
    .map = {
        [GA_FLOAT32] = REAL_ROW(f),
        [GA_FLOAT64] = REAL_ROW(),
        [GA_COMPLEX64] = COMPLEX_ROW(f),
        [GA_COMPLEX128] = COMPLEX_ROW(),
        [GA_INT32] = {[GA_OP_NEGATE] = int_negate, [GA_OP_ABS] = int_abs, [GA_OP_IMAG] = int_imag,
                      [GA_OP_ADD] = int_add, [GA_OP_SUBTRACT] = int_subtract,
                      [GA_OP_MULTIPLY] = int_multiply, [GA_OP_DIVIDE] = int_divide,
                      [GA_OP_MIN] = int_min, [GA_OP_MAX] = int_max}},
    .cast = {
        [GA_FLOAT32] = {[GA_FLOAT64] = widen, [GA_INT32] = int_from_single,
                        [GA_COMPLEX64] = z_from_singlef, [GA_COMPLEX128] = z_from_single},
        [GA_FLOAT64] = {[GA_FLOAT32] = narrow, [GA_INT32] = int_from_double,
                        [GA_COMPLEX64] = z_from_doublef, [GA_COMPLEX128] = z_from_double},
        [GA_INT32] = {[GA_FLOAT32] = real_from_intf, [GA_FLOAT64] = real_from_int},
        [GA_COMPLEX64] = {[GA_COMPLEX128] = z_widen},
        [GA_COMPLEX128] = {[GA_COMPLEX64] = z_narrow}},
    .fold = {
        [GA_FLOAT32] = {fold_sumf, fold_minf, fold_maxf, fold_squaresf},
        [GA_FLOAT64] = {fold_sum, fold_min, fold_max, fold_squares},
        [GA_INT32] = {int_fold_sum, int_fold_min, int_fold_max}}};
// clang-format on
