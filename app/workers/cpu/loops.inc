/* A template. LOOPS: the table to define. LOOP_ATTRIBUTES: for each real-valued loop.
 * VECTOR_CELLS(Out, X): how many cells a loop takes at a time. VECTORISE: marks that inner loop. */
#include "cpu/complex_math.h"
#include "ops/generic_math.h"

#include <assert.h>

// NOLINTBEGIN(bugprone-macro-parentheses): some arguments are types
/* Runs `statement` for each cell. The last vector overlaps the one before it, which is
 * quicker than a scalar tail. A step of 0 repeats a cell. */
#define EACH_CELL(X, Y, a_step, b_step, statement)                                                 \
    for (int64_t row = 0; row < rows; row++) {                                                     \
        const X *xs = (const X *)(a.data + row * a.row_stride);                                    \
        const Y *ys = (const Y *)(b.data + row * b.row_stride);                                    \
        const X first_x = *xs;                                                                     \
        const Y first_y = *ys;                                                                     \
        Result *results = (Result *)(out + row * out_stride);                                      \
        for (int64_t at = 0; at < cols - width; at += width)                                       \
            CELLS(at, X, Y, a_step, b_step, statement)                                             \
        CELLS(cols - width, X, Y, a_step, b_step, statement)                                       \
    }

#define CELLS(start, X, Y, a_step, b_step, statement)                                              \
    VECTORISE for (int i = 0; i < width; i++)                                                      \
    {                                                                                              \
        const X x = (a_step) ? (xs + (start))[i] : first_x;                                        \
        const Y y = (b_step) ? (ys + (start))[i] : first_y;                                        \
        Result *result = results + (start) + i;                                                    \
        (void)x, (void)y;                                                                          \
        statement                                                                                  \
    }

#define LOOP(attributes, vector, name, arguments, Out, X, Y, statement)                            \
    attributes static bool name(char *restrict out, int64_t out_stride, const ga_arguments *in)    \
    {                                                                                              \
        typedef Out Result;                                                                        \
        enum { width = (vector) };                                                                 \
        const ga_view a = *in->a;                                                                  \
        const ga_view b = *in->b;                                                                  \
        const int64_t rows = in->rows;                                                             \
        const int64_t cols = in->cols;                                                             \
        int saturated = 0;                                                                         \
        if (cols < width || width == 1) {                                                          \
            for (int64_t row = 0; row < rows; row++)                                               \
                for (int64_t col = 0; col < cols; col++) {                                         \
                    const X x = *(const X *)ga_view_from(a, row, col).data;                        \
                    const Y y = *(const Y *)ga_view_from(b, row, col).data;                        \
                    Result *result = (Result *)(out + row * out_stride) + col;                     \
                    (void)x, (void)y;                                                              \
                    statement                                                                      \
                }                                                                                  \
        } else if ((arguments) == 2 && a.col_stride == 0) {                                        \
            EACH_CELL(X, Y, 0, 1, statement)                                                       \
        } else if ((arguments) == 2 && b.col_stride == 0) {                                        \
            EACH_CELL(X, Y, 1, 0, statement)                                                       \
        } else {                                                                                   \
            EACH_CELL(X, Y, 1, 1, statement)                                                       \
        }                                                                                          \
        return saturated;                                                                          \
    }

#define MAP_LOOP(attributes, name, arguments, Out, X, Y, value)                                    \
    LOOP(attributes, VECTOR_CELLS(Out, X), name, arguments, Out, X, Y, *result = (value);)

/* `value` is a whole number, in int64_t or double. */
#define SATURATING_LOOP(name, arguments, Wide, X, value)                                           \
    static inline int32_t name##_cell(Wide x, Wide y, int *saturated)                              \
    {                                                                                              \
        (void)x, (void)y;                                                                          \
        const __typeof__((value) + x) exact = (value);                                             \
        const __typeof__(exact) held = exact > INT32_MAX   ? INT32_MAX                             \
                                       : exact < INT32_MIN ? INT32_MIN                             \
                                                           : exact;                                \
        *saturated |= held != exact;                                                               \
        return (int32_t)held;                                                                      \
    }                                                                                              \
    MAP_LOOP(LOOP_ATTRIBUTES, name, arguments, int32_t, X, X, name##_cell(x, y, &saturated))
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
    SATURATING_LOOP(whole_##id, arguments, int64_t, int32_t, whole)
GA_OP_ROWS(WHOLE_LOOP)

MAP_LOOP(LOOP_ATTRIBUTES, widen, 1, double, float, float, x)
MAP_LOOP(LOOP_ATTRIBUTES, narrow, 1, float, double, double, (float)x)
MAP_LOOP(, z_widen, 1, double complex, float complex, float complex, x)
MAP_LOOP(, z_narrow, 1, float complex, double complex, double complex, (float complex)x)
SATURATING_LOOP(int_from_single, 1, double, float, nearest(x))
SATURATING_LOOP(int_from_double, 1, double, double, nearest(x))

#define MAP_ENTRIES(id, ...)                                                                       \
    [GA_OP_##id] = {[GA_FLOAT32] = real_##id##f,                                                   \
                    [GA_FLOAT64] = real_##id,                                                      \
                    [GA_INT32] = whole_##id,                                                       \
                    [GA_COMPLEX64] = complex_##id##f,                                              \
                    [GA_COMPLEX128] = complex_##id},
static_assert(GA_DTYPE_COUNT == 11, "Give the new type its loops.");

// clang-format off
const ga_loops LOOPS = {
    .map = {GA_OP_ROWS(MAP_ENTRIES)},
    .cast = {
        [GA_FLOAT32] = {[GA_FLOAT64] = widen, [GA_INT32] = int_from_single,
                        [GA_COMPLEX64] = z_from_singlef, [GA_COMPLEX128] = z_from_single},
        [GA_FLOAT64] = {[GA_FLOAT32] = narrow, [GA_INT32] = int_from_double,
                        [GA_COMPLEX64] = z_from_doublef, [GA_COMPLEX128] = z_from_double},
        [GA_INT32] = {[GA_FLOAT32] = real_from_intf, [GA_FLOAT64] = real_from_int},
        [GA_COMPLEX64] = {[GA_COMPLEX128] = z_widen},
        [GA_COMPLEX128] = {[GA_COMPLEX64] = z_narrow}}};
// clang-format on
