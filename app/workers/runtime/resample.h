/* Where a cell of a resized matrix falls in the original, as an exact fraction. Both backends use
 * this, on the host and in kernels, and take the weight of the next cell as rest / denominator in
 * the matrix's own precision, so their results agree bit for bit. */
#ifndef GA_RUNTIME_RESAMPLE_H
#define GA_RUNTIME_RESAMPLE_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __CUDACC__
#define GA_ANYWHERE __host__ __device__
#else
#define GA_ANYWHERE
#endif

/* Cell i lies at (start + i·step) / denominator − 1, which keeps the numerator positive. */
typedef struct ga_resampling {
    int64_t start, step, denominator;
    uint64_t reciprocal; /* 2⁶⁴ / denominator, from below */
    int64_t last;        /* cell of the original */
} ga_resampling;

/* index + rest / denominator */
typedef struct ga_position {
    int64_t index, rest;
} ga_position;

static inline ga_resampling ga_resampling_of(int64_t from, int64_t to, bool corners)
{
    const int64_t denominator = !corners ? 2 * to : to > 1 ? to - 1 : 1;
    const ga_resampling axis = {corners ? denominator : from + to, corners ? from - 1 : 2 * from,
                                denominator, UINT64_MAX / (uint64_t)denominator, from - 1};
    return axis;
}

/* A GPU has no integer division, and this multiplication is several times quicker than its own. */
GA_ANYWHERE static inline ga_position ga_resample_divide(const ga_resampling *axis,
                                                         int64_t numerator)
{
#ifdef __CUDA_ARCH__
    int64_t quotient = (int64_t)__umul64hi((uint64_t)numerator, axis->reciprocal);
    quotient += numerator - quotient * axis->denominator >= axis->denominator;
#else
    const int64_t quotient = numerator / axis->denominator;
#endif
    const ga_position position = {quotient, numerator - quotient * axis->denominator};
    return position;
}

/* May lie up to half a cell outside the original. */
GA_ANYWHERE static inline ga_position ga_resample_unclamped(const ga_resampling *axis, int64_t cell)
{
    ga_position position = ga_resample_divide(axis, axis->start + cell * axis->step);
    position.index--;
    return position;
}

/* The rest is 0 at the last cell, so the next is never read. */
GA_ANYWHERE static inline ga_position ga_resample_clamp(const ga_resampling *axis, ga_position at)
{
    const ga_position inside = {at.index < 0 ? 0 : at.index,
                                at.index < 0 || at.index >= axis->last ? 0 : at.rest};
    return inside;
}

GA_ANYWHERE static inline ga_position ga_resample_position(const ga_resampling *axis, int64_t cell)
{
    return ga_resample_clamp(axis, ga_resample_unclamped(axis, cell));
}

#endif
