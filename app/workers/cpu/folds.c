/* The SIMD loops of reductions. Their order of operations is written out, so it is the same for
 * every instruction set and every alignment. */

/* Jamming an outer loop into a loop over one vector keeps that from being vectorised. */
#ifndef __clang__
#pragma GCC optimize("no-loop-unroll-and-jam")
#endif

#include "cpu/loops.h"

#include <assert.h>
#include <math.h>
#include <string.h>

enum { FRACTION_BITS = DBL_MANT_DIG - 1, BIAS = DBL_MAX_EXP - 1, EXPONENT_MASK = 2 * BIAS + 1 };

static inline double power_of_two(uint64_t biased_exponent)
{
    const uint64_t bits = biased_exponent << FRACTION_BITS;
    double x = 0;
    memcpy(&x, &bits, sizeof x);
    return x;
}

/* Like frexp, but it vectorises. A finite number other than 0 becomes 2^-51 or more, and under 4.
 */
static inline double split(double x, int64_t *exponent)
{
    uint64_t bits = 0;
    memcpy(&bits, &x, sizeof bits);
    const int64_t field = ga_min((int64_t)(bits >> FRACTION_BITS & EXPONENT_MASK), 2 * BIAS - 1);
    *exponent += field - BIAS;
    return x * power_of_two((uint64_t)(2 * BIAS - field));
}

/* In two halves, since 2^exponent may be out of range. */
GA_FOR_EACH_ISA static void apply_exponents(double *restrict values, const int64_t *exponents,
                                            int count)
{
    for (int i = 0; i < count; i++) {
        const uint64_t both = (uint64_t)(ga_max(-2000, ga_min(exponents[i], 2000)) + 2 * BIAS);
        values[i] = values[i] * power_of_two(both / 2) * power_of_two(both - both / 2);
    }
}

void ga_apply_exponents(ga_totals totals, int count)
{
    apply_exponents(totals.values, totals.exponents, count);
}

// NOLINTBEGIN(bugprone-macro-parentheses): some arguments are types
/* What a fold takes from the cells x of `a` and y of `b`, and how it combines that. */
#define CELL(Total, x, y) (Total)(x)
#define SQUARE(Total, x, y) ((Total)(x) * (Total)(x))
#define PRODUCT(Total, x, y) (Total)((x) * (y))
#define DISTANCE(Total, x, y) (Total)(((x) - (y)) * ((x) - (y)))
#define ADD(total, term) ((total) + (term))
#define MULTIPLY(total, term) ((total) * (term))
#define LESSER(total, term) ((term) < (total) ? (term) : (total))
#define GREATER(total, term) ((term) > (total) ? (term) : (total))

#define ROW_OF(X, view, row) ((const X *)((view).data + (row) * (view).row_stride))

enum { LANES = GA_VECTOR_CELLS, HALF = GA_SHORTEST_FOLD };
#define EACH_LANE(count) _Pragma("omp simd") for (int i = 0; i < (count); i++)

#define TAKE_COLUMN(col, count, X, Total, term, combine, splits)                                   \
    {                                                                                              \
        Total total = (Total)values[col];                                                          \
        _Pragma("GCC unroll 8") for (int64_t below = row; below < row + (count); below++)          \
        {                                                                                          \
            const Total next = term(Total, ROW_OF(X, a, below)[col], ROW_OF(X, b, below)[col]);    \
            total = combine(total, next);                                                          \
        }                                                                                          \
        values[col] = (splits) ? split(total, &totals.exponents[col]) : total;                     \
    }

/* Taking several rows at a time saves most loads and stores of the totals. The processor does not
 * see such short streams coming, so it is told of the next. */
#define TAKE_ROWS(count, X, Total, term, combine, splits)                                          \
    for (; row + (count) <= rows; row += (count)) {                                                \
        int64_t at = 0;                                                                            \
        for (; ahead != 0 && at + LANES <= cols; at += LANES) {                                    \
            for (int below = 0; below < (count); below++)                                          \
                for (size_t line = 0; line < sizeof(X) / 4; line++)                                \
                    __builtin_prefetch(                                                            \
                        (const char *)(ROW_OF(X, a, row + below) + at) + ahead + 64 * line, 0, 2); \
            EACH_LANE(LANES) TAKE_COLUMN(at + i, count, X, Total, term, combine, splits)           \
        }                                                                                          \
        _Pragma("omp simd") for (int64_t i = at; i < cols; i++)                                    \
            TAKE_COLUMN(i, count, X, Total, term, combine, splits)                                 \
    }

#define COLUMNS_LOOP(name, X, Total, term, combine, splits)                                        \
    GA_FOR_EACH_ISA static void name##_columns(ga_totals totals, const ga_arguments *in)           \
    {                                                                                              \
        const ga_view a = *in->a;                                                                  \
        const ga_view b = *in->b;                                                                  \
        const int64_t rows = in->rows;                                                             \
        const int64_t cols = in->cols;                                                             \
        const int64_t ahead = in->ahead;                                                           \
        double *values = totals.values;                                                            \
        int64_t row = 0;                                                                           \
        (void)b;                                                                                   \
        TAKE_ROWS(8, X, Total, term, combine, splits)                                              \
        TAKE_ROWS(4, X, Total, term, combine, splits)                                              \
        TAKE_ROWS(2, X, Total, term, combine, splits)                                              \
        TAKE_ROWS(1, X, Total, term, combine, splits)                                              \
    }

#define TAKE_LANES(width, lanes, from, Total, term, combine)                                       \
    EACH_LANE(width)                                                                               \
    {                                                                                              \
        const Total next = term(Total, (xs + (from))[i], (ys + ((from)&moves))[i]);                \
        lanes[i] = combine(lanes[i], next);                                                        \
    }

/* The last vector of a row overlaps the one before it. */
#define TAKE_LAST(lanes, width, name, X, Total, term)                                              \
    EACH_LANE(width)                                                                               \
    {                                                                                              \
        const bool was_taken = i < (int)(-cols & ((width)-1));                                     \
        const X x = name##_unless(was_taken, (xs + cols - (width))[i]);                            \
        const X y = name##_unless(was_taken, (ys + ((cols - (width)) & moves))[i]);                \
        (void)y;                                                                                   \
        lanes[i] = name(lanes[i], term(Total, x, y));                                              \
    }

/* Leaves the row in `halves`. A long one goes into four vectors, which do not wait for each other.
 */
#define TAKE_LONG_ROW(name, X, Total, term, combine, none)                                         \
    Total p[LANES], q[LANES], r[LANES], s[LANES];                                                  \
    int64_t at = 0;                                                                                \
    EACH_LANE(LANES) p[i] = (none);                                                                \
    if (cols > 8 * LANES) {                                                                        \
        EACH_LANE(LANES) q[i] = r[i] = s[i] = (none);                                              \
        for (; at + 4 * LANES < cols; at += 4 * LANES) {                                           \
            for (size_t line = 0; ahead != 0 && line < sizeof(X); line++)                          \
                __builtin_prefetch((const char *)(xs + at) + ahead + 64 * line, 0, 2);             \
            TAKE_LANES(LANES, p, at, Total, term, combine)                                         \
            TAKE_LANES(LANES, q, at + LANES, Total, term, combine)                                 \
            TAKE_LANES(LANES, r, at + 2 * LANES, Total, term, combine)                             \
            TAKE_LANES(LANES, s, at + 3 * LANES, Total, term, combine)                             \
        }                                                                                          \
        EACH_LANE(LANES) p[i] = name(name(p[i], q[i]), name(r[i], s[i]));                          \
    }                                                                                              \
    for (; at + LANES < cols; at += LANES)                                                         \
        TAKE_LANES(LANES, p, at, Total, term, combine)                                             \
    TAKE_LAST(p, LANES, name, X, Total, term)                                                      \
    EACH_LANE(HALF) halves[i] = name(p[i], p[i + HALF]);

#define ROWS_LOOP(name, X, Total, term, combine, none)                                             \
    GA_FOR_EACH_ISA static void name##_rows(ga_totals totals, const ga_arguments *in)              \
    {                                                                                              \
        const ga_view a = *in->a;                                                                  \
        const ga_view b = *in->b;                                                                  \
        const int64_t cols = in->cols;                                                             \
        const int64_t ahead = in->ahead;                                                           \
        const int64_t moves = b.col_stride == 0 ? 0 : -1;                                          \
        for (int64_t row = 0; row < in->rows; row++) {                                             \
            X repeated[LANES];                                                                     \
            if (!moves)                                                                            \
                EACH_LANE(LANES) repeated[i] = *ROW_OF(X, b, row);                                 \
            const X *xs = ROW_OF(X, a, row);                                                       \
            const X *ys = moves ? ROW_OF(X, b, row) : repeated;                                    \
            Total halves[HALF], quarters[HALF / 2];                                                \
            if (cols >= LANES) {                                                                   \
                TAKE_LONG_ROW(name, X, Total, term, combine, none)                                 \
            } else {                                                                               \
                EACH_LANE(HALF) halves[i] = (none);                                                \
                if (cols > HALF)                                                                   \
                    TAKE_LANES(HALF, halves, 0, Total, term, combine)                              \
                TAKE_LAST(halves, HALF, name, X, Total, term)                                      \
            }                                                                                      \
            EACH_LANE(HALF / 2) quarters[i] = name(halves[i], halves[i + HALF / 2]);               \
            const Total total =                                                                    \
                name(name(quarters[0], quarters[2]), name(quarters[1], quarters[3]));              \
            totals.values[row] = name((Total)totals.values[row], total);                           \
        }                                                                                          \
    }

/* Taking a cell twice changes no minimum or maximum. A sum clears its bits, which vectorises where
 * a condition does not. */
#define FOLDS(name, X, Total, term, combine, none)                                                 \
    static inline Total name(Total x, Total y)                                                     \
    {                                                                                              \
        return combine(x, y);                                                                      \
    }                                                                                              \
    static inline X name##_unless(bool was_taken, X cell)                                          \
    {                                                                                              \
        __typeof__(__builtin_choose_expr(sizeof(X) == 4, (int32_t)0, (int64_t)0)) bits = 0;        \
        memcpy(&bits, &cell, sizeof bits);                                                         \
        bits &= (__typeof__(bits))(was_taken && (none) == 0) - 1;                                  \
        memcpy(&cell, &bits, sizeof bits);                                                         \
        return cell;                                                                               \
    }                                                                                              \
    COLUMNS_LOOP(name, X, Total, term, combine, false)                                             \
    ROWS_LOOP(name, X, Total, term, combine, none)

/* `Picked` holds any cell, and the infinities. */
#define FOLDS_OF_TYPE(suffix, X, Picked)                                                           \
    FOLDS(sum_##suffix, X, double, CELL, ADD, 0)                                                   \
    FOLDS(norm_##suffix, X, double, SQUARE, ADD, 0)                                                \
    FOLDS(min_##suffix, X, Picked, CELL, LESSER, INFINITY)                                         \
    FOLDS(max_##suffix, X, Picked, CELL, GREATER, -INFINITY)                                       \
    COLUMNS_LOOP(prod_##suffix, X, double, CELL, MULTIPLY, true)
// NOLINTEND(bugprone-macro-parentheses)

FOLDS_OF_TYPE(single, float, float)
FOLDS_OF_TYPE(double, double, double)
FOLDS_OF_TYPE(whole, int32_t, double)
FOLDS(dot_single, float, double, PRODUCT, ADD, 0)
FOLDS(dot_double, double, double, PRODUCT, ADD, 0)
FOLDS(distance_single, float, double, DISTANCE, ADD, 0)
FOLDS(distance_double, double, double, DISTANCE, ADD, 0)

static_assert(GA_DTYPE_COUNT == 11 && GA_REDUCTION_COUNT == 5, "Give the new row its folds.");

// clang-format off
#define BOTH(name) {name##_columns, name##_rows}
#define COLUMNS(name) {name##_columns, NULL}
#define BY_TYPE(ways, name)                                                                        \
    {[GA_FLOAT32] = ways(name##_single), [GA_FLOAT64] = ways(name##_double),                       \
     [GA_INT32] = ways(name##_whole)}

const ga_folds ga_quick_folds[GA_REDUCTION_COUNT][GA_DTYPE_COUNT] = {
    [GA_REDUCE_SUM] = BY_TYPE(BOTH, sum), [GA_REDUCE_NORM] = BY_TYPE(BOTH, norm),
    [GA_REDUCE_MIN] = BY_TYPE(BOTH, min), [GA_REDUCE_MAX] = BY_TYPE(BOTH, max),
    [GA_REDUCE_PROD] = BY_TYPE(COLUMNS, prod)};

const ga_folds ga_folds_of_products[GA_DTYPE_COUNT] = {
    [GA_FLOAT32] = BOTH(dot_single), [GA_FLOAT64] = BOTH(dot_double)};
const ga_folds ga_folds_of_distances[GA_DTYPE_COUNT] = {
    [GA_FLOAT32] = BOTH(distance_single), [GA_FLOAT64] = BOTH(distance_double)};
// clang-format on
