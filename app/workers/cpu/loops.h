/* The inner loops of the CPU's own operations. loops.inc is compiled twice: with SIMD, and as the
 * plain scalar code of the naive variant. */
#ifndef GA_CPU_LOOPS_H
#define GA_CPU_LOOPS_H

#include "cpu/cpu.h"

/* out[i] = op(a[i], b[i]). Returns whether an int32 result saturated. */
typedef bool ga_map_loop(void *out, const void *a, const void *b, int count);

/* Folds `rows` rows of `width` real numbers, each times `scale`, into as many running
 * totals. */
typedef void ga_fold_loop(double *results, const void *cells, int64_t rows, int64_t stride,
                          int width, double scale);

typedef struct ga_loops {
    ga_map_loop *map[GA_OP_COUNT][GA_DTYPE_COUNT];     /* by the type of the first argument */
    ga_map_loop *cast[GA_DTYPE_COUNT][GA_DTYPE_COUNT]; /* from, to */
    ga_fold_loop *fold[GA_REDUCTION_COUNT][GA_DTYPE_COUNT];
} ga_loops;

extern const ga_loops ga_simd_loops, ga_plain_loops;

static inline const ga_loops *ga_loops_for(const ga_task *task)
{
    return task->variant == GA_NAIVE ? &ga_plain_loops : &ga_simd_loops;
}

#endif
