/* LAPACK and cuSOLVER multiply by the reciprocals of pivots, so a pivot near either end of the
 * type's range spoils a factorisation. It is then done again, with each column of both sides
 * scaled by a power of two. That changes neither the choice of pivots nor any rounding. */
#ifndef GA_RUNTIME_BALANCE_H
#define GA_RUNTIME_BALANCE_H

#include "core/dtype.h"

typedef struct ga_balance {
    double least_pivot;  /* the reciprocal is the greatest */
    int lowest, highest; /* the exponent of a column's largest cell is brought between these */
} ga_balance;

static inline ga_balance ga_balance_for(ga_dtype dtype)
{
    const ga_balance single = {0x1p-126, 32, 112};
    const ga_balance wide = {0x1p-1022, 256, 896};
    return ga_computes_in_single(dtype) ? single : wide;
}

#endif
