/* A template. LOOPS: the table to define. LOOP_ATTRIBUTES: for each real-valued loop. */
#include "cpu/complex_math.h"
#include "ops/generic_math.h"

#include <assert.h>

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

/* `value` is a whole number, in int64_t or double. */
#define SATURATING_LOOP(name, Wide, X, value)                                                      \
    LOOP_ATTRIBUTES static bool name(void *restrict out, const void *a, const void *b, int count)  \
    {                                                                                              \
        int saturated = 0;                                                                         \
        for (int i = 0; i < count; i++) {                                                          \
            const Wide x = ((const X *)a)[i];                                                      \
            const Wide y = ((const X *)b)[i];                                                      \
            (void)x, (void)y;                                                                      \
            const __typeof__((value) + x) exact = (value);                                         \
            const __typeof__(exact) held = exact > INT32_MAX   ? INT32_MAX                         \
                                           : exact < INT32_MIN ? INT32_MIN                         \
                                                               : exact;                            \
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
                const double y = scale * ((const X *)cells)[(row + below) * stride + i];           \
                x = (value);                                                                       \
            }                                                                                      \
            results[i] = x;                                                                        \
        }

#define FOLD_LOOP(name, X, value)                                                                  \
    LOOP_ATTRIBUTES static void name(double *restrict results, const void *cells, int64_t rows,    \
                                     int64_t stride, int width, double scale)                      \
    {                                                                                              \
        int64_t row = 0;                                                                           \
        FOLD_ROWS(4, X, value)                                                                     \
        FOLD_ROWS(1, X, value)                                                                     \
    }
// NOLINTEND(bugprone-macro-parentheses)

/* The types of a result and of a second argument, by signature. */
#define REAL_OUT_SAME FLOAT
#define REAL_OUT_TO_REAL FLOAT
#define REAL_OUT_BY_REAL FLOAT
#define REAL_OUT_TO_COMPLEX Z
#define COMPLEX_OUT_SAME Z
#define COMPLEX_OUT_TO_REAL FLOAT
#define COMPLEX_OUT_BY_REAL Z
#define COMPLEX_OUT_TO_COMPLEX Z
#define SECOND_SAME Z
#define SECOND_TO_REAL Z
#define SECOND_BY_REAL FLOAT
#define SECOND_TO_COMPLEX Z

#define FLOAT float
#define F(name) name##f
#include "cpu/loops_floating.inc"

#define FLOAT double
#define F(name) name
#include "cpu/loops_floating.inc"

static inline double nearest(double x)
{
    return isnan(x) ? 0 : round(x);
}

#define WHOLE_LOOP(id, name, title, arguments, signature, flags, real, complex_value, whole, cuda) \
    SATURATING_LOOP(whole_##id, int64_t, int32_t, whole)
GA_OP_ROWS(WHOLE_LOOP)

MAP_LOOP(LOOP_ATTRIBUTES, widen, double, float, float, x)
MAP_LOOP(LOOP_ATTRIBUTES, narrow, float, double, double, (float)x)
MAP_LOOP(, z_widen, double complex, float complex, float complex, x)
MAP_LOOP(, z_narrow, float complex, double complex, double complex, (float complex)x)
SATURATING_LOOP(int_from_single, double, float, nearest(x))
SATURATING_LOOP(int_from_double, double, double, nearest(x))

#define FOLD_LOOPS(id, kind, merge, result, start, step, ...)                                      \
    FOLD_LOOP(fold_##id##f, float, step)                                                           \
    FOLD_LOOP(fold_##id, double, step)                                                             \
    FOLD_LOOP(whole_fold_##id, int32_t, step)
GA_REDUCTION_ROWS(FOLD_LOOPS)

#define MAP_ENTRIES(id, ...)                                                                       \
    [GA_OP_##id] = {[GA_FLOAT32] = real_##id##f,                                                   \
                    [GA_FLOAT64] = real_##id,                                                      \
                    [GA_INT32] = whole_##id,                                                       \
                    [GA_COMPLEX64] = complex_##id##f,                                              \
                    [GA_COMPLEX128] = complex_##id},
#define FOLD_ENTRIES(id, ...)                                                                      \
    [GA_REDUCE_##id] = {                                                                           \
        [GA_FLOAT32] = fold_##id##f, [GA_FLOAT64] = fold_##id, [GA_INT32] = whole_fold_##id},
static_assert(GA_DTYPE_COUNT == 6, "Give the new type its loops.");

// clang-format off
const ga_loops LOOPS = {
    .map = {GA_OP_ROWS(MAP_ENTRIES)},
    .fold = {GA_REDUCTION_ROWS(FOLD_ENTRIES)},
    .cast = {
        [GA_FLOAT32] = {[GA_FLOAT64] = widen, [GA_INT32] = int_from_single,
                        [GA_COMPLEX64] = z_from_singlef, [GA_COMPLEX128] = z_from_single},
        [GA_FLOAT64] = {[GA_FLOAT32] = narrow, [GA_INT32] = int_from_double,
                        [GA_COMPLEX64] = z_from_doublef, [GA_COMPLEX128] = z_from_double},
        [GA_INT32] = {[GA_FLOAT32] = real_from_intf, [GA_FLOAT64] = real_from_int},
        [GA_COMPLEX64] = {[GA_COMPLEX128] = z_widen},
        [GA_COMPLEX128] = {[GA_COMPLEX64] = z_narrow}}};
// clang-format on
