/* The table of reductions.
 *
 * ROW(id, kind, merge, result, start, step, finish, Fold)
 *   kind    see ga_reduction_kind
 *   merge   the reduction that combines the running totals of two parts
 *   result  SAME or TO_REAL, as for an element-wise operation
 *   start   the total of no cells
 *   step    the next total, from the total x and the number y
 *   finish  the result, from the total x
 *   Fold    its struct in cuda/fused/folds.cuh
 * `start`, `step` and `finish` are C, for reductions whose total is one real number. */
#ifndef GA_OPS_REDUCTION_ROWS_H
#define GA_OPS_REDUCTION_ROWS_H

// clang-format off
#define GA_REDUCTION_ROWS(ROW)                                                                     \
    ROW(SUM,  GA_ADDS,  SUM, SAME,    0,   x + y,                     x,       Sum)                \
    ROW(NORM, GA_ADDS,  SUM, TO_REAL, 0,   x + y * y,                 sqrt(x), Norm)               \
    ROW(PROD, GA_MULTIPLIES, PROD, SAME, 1, x * y,                    x,       Product)            \
    ROW(MIN,  GA_PICKS, MIN, SAME,    NAN, y < x || isnan(x) ? y : x, x,       Minimum)            \
    ROW(MAX,  GA_PICKS, MAX, SAME,    NAN, y > x || isnan(x) ? y : x, x,       Maximum)
// clang-format on

#endif
