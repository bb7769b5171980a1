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

#define WHOLE uint8_t
#define LOWEST 0
#define LARGEST UINT8_MAX
#define WIDE int32_t
#define OWN(name) name##_uint8
#define WHOLE_ATTRIBUTES LOOP_ATTRIBUTES
#include "cpu/loops_whole.inc"

#define WHOLE int32_t
#define LOWEST INT32_MIN
#define LARGEST INT32_MAX
#define WIDE int64_t
#define OWN(name) name##_int32
#define WHOLE_ATTRIBUTES LOOP_ATTRIBUTES
#include "cpu/loops_whole.inc"

#define WHOLE int64_t
#define LOWEST INT64_MIN
#define LARGEST INT64_MAX
#define WIDE ga_wide
#define OWN(name) name##_int64
#define WHOLE_ATTRIBUTES /* no vector has 128-bit numbers */
#include "cpu/loops_whole.inc"

static inline int64_t saturate(ga_wide exact, int *saturated)
{
    *saturated |= exact > INT64_MAX || exact < INT64_MIN;
    return exact > INT64_MAX ? INT64_MAX : exact < INT64_MIN ? INT64_MIN : (int64_t)exact;
}

#define MIXED_LOOPS(id, name)                                                                      \
    LOOP(, 1, mixed_##id, 2, int64_t, int64_t, double,                                             \
         *result = saturate(ga_mixed_##name(x, y, false), &saturated);)                            \
    LOOP(, 1, turned_##id, 2, int64_t, double, int64_t,                                            \
         *result = saturate(ga_mixed_##name(y, x, true), &saturated);)
GA_MIXED_ROWS(MIXED_LOOPS)

MAP_LOOP(LOOP_ATTRIBUTES, widen, 1, double, float, float, x)
MAP_LOOP(LOOP_ATTRIBUTES, narrow, 1, float, double, double, (float)x)
MAP_LOOP(, z_widen, 1, double complex, float complex, float complex, x)
MAP_LOOP(, z_narrow, 1, float complex, double complex, double complex, (float complex)x)

#define MAP_ENTRIES(id, ...)                                                                       \
    [GA_OP_##id] = {[GA_FLOAT32] = real_##id##f,     [GA_FLOAT64] = real_##id,                     \
                    [GA_UINT8] = whole_##id##_uint8, [GA_INT32] = whole_##id##_int32,              \
                    [GA_INT64] = whole_##id##_int64, [GA_COMPLEX64] = complex_##id##f,             \
                    [GA_COMPLEX128] = complex_##id},
#define MIXED_ENTRIES(id, name) [GA_OP_##id] = {mixed_##id, turned_##id},
#define TO_INTEGERS(from)                                                                          \
    [GA_UINT8] = from##_uint8, [GA_INT32] = from##_int32, [GA_INT64] = from##_int64
#define FROM_INTEGER(name)                                                                         \
    [GA_FLOAT32] = to_single_##name, [GA_FLOAT64] = to_double_##name, TO_INTEGERS(from_##name)
static_assert(GA_DTYPE_COUNT == 11, "Give the new type its loops.");

// clang-format off
const ga_loops LOOPS = {
    .map = {GA_OP_ROWS(MAP_ENTRIES)},
    .mixed = {GA_MIXED_ROWS(MIXED_ENTRIES)},
    .cast = {
        [GA_FLOAT32] = {[GA_FLOAT64] = widen, TO_INTEGERS(from_single),
                        [GA_COMPLEX64] = z_from_singlef, [GA_COMPLEX128] = z_from_single},
        [GA_FLOAT64] = {[GA_FLOAT32] = narrow, TO_INTEGERS(from_double),
                        [GA_COMPLEX64] = z_from_doublef, [GA_COMPLEX128] = z_from_double},
        [GA_UINT8] = {FROM_INTEGER(uint8)},
        [GA_INT32] = {FROM_INTEGER(int32)},
        [GA_INT64] = {FROM_INTEGER(int64)},
        [GA_COMPLEX64] = {[GA_COMPLEX128] = z_widen},
        [GA_COMPLEX128] = {[GA_COMPLEX64] = z_narrow}}};
// clang-format on
