#ifndef __clang__
#pragma GCC optimize("no-tree-vectorize", "no-loop-unroll-and-jam")
#endif

#include "cpu/loops.h"

#define LOOPS ga_plain_loops
#define LOOP_ATTRIBUTES
#define VECTOR_CELLS(Out, X) 1
#define VECTORISE
#include "cpu/loops.inc"

// NOLINTBEGIN(bugprone-macro-parentheses): an argument is a type
/* Taking several rows at a time saves most loads and stores of the running results. */
#define FOLD_ROWS(count, X, value)                                                                 \
    for (; row + (count) <= in->rows; row += (count))                                              \
        for (int64_t i = 0; i < in->cols; i++) {                                                   \
            double x = totals.values[i];                                                           \
            for (int below = 0; below < (count); below++) {                                        \
                const double y = ((const X *)ga_view_from(*in->a, row + below, 0).data)[i];        \
                x = (value);                                                                       \
            }                                                                                      \
            totals.values[i] = x;                                                                  \
        }

#define FOLD_LOOP(name, X, value)                                                                  \
    static void name(ga_totals totals, const ga_arguments *in)                                     \
    {                                                                                              \
        int64_t row = 0;                                                                           \
        FOLD_ROWS(4, X, value)                                                                     \
        FOLD_ROWS(1, X, value)                                                                     \
    }
// NOLINTEND(bugprone-macro-parentheses)

#define FOLD_LOOPS(id, kind, merge, result, start, step, ...)                                      \
    FOLD_LOOP(fold_##id##f, float, step)                                                           \
    FOLD_LOOP(fold_##id, double, step)                                                             \
    FOLD_LOOP(whole_fold_##id, int32_t, step)
GA_REDUCTION_ROWS(FOLD_LOOPS)

#define FOLD_ENTRIES(id, ...)                                                                      \
    [GA_REDUCE_##id] = {                                                                           \
        [GA_FLOAT32] = fold_##id##f, [GA_FLOAT64] = fold_##id, [GA_INT32] = whole_fold_##id},
ga_fold_loop *const ga_plain_folds[GA_REDUCTION_COUNT][GA_DTYPE_COUNT] = {
    GA_REDUCTION_ROWS(FOLD_ENTRIES)};
