/* How the inputs of a user's kernel change from one timed launch to the next, so that no stored
 * result can pass. The GPU and the client both compute this, to the same bits. */
#ifndef GA_WIRE_VARIATION_H
#define GA_WIRE_VARIATION_H

#include <math.h>
#include <stdint.h>

#ifdef __CUDACC__
#define GA_ON_BOTH __host__ __device__
#else
#define GA_ON_BOTH
#endif

typedef enum ga_variation {
    GA_UNVARIED,
    GA_BENT,     /* each number shrinks along one curve, which keeps signs, order and symmetry */
    GA_RESAMPLED /* each cell is drawn from the matrix's own, which keeps their range */
} ga_variation;

/* The finishing steps of SplitMix64. */
static inline GA_ON_BOTH uint64_t ga_scramble(uint64_t x)
{
    x = (x ^ x >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    x = (x ^ x >> 27) * UINT64_C(0x94D049BB133111EB);
    return x ^ x >> 31;
}

static inline uint64_t ga_variation_key(uint64_t seed, int64_t round, int32_t input)
{
    return ga_scramble(ga_scramble(seed + (uint64_t)round) + (uint64_t)input);
}

/* Not a plain factor, by which a stored product could be scaled too. */
static inline GA_ON_BOTH double ga_bent(double x, uint64_t key)
{
    const double size = fabs(x);
    const double factor = 0.5 + (double)(key & 0xFFFFFF) * 0x1.8p-26;
    const double bend = 0x1p-7 + (double)(key >> 40) * 0x1p-30;
    return size < 0x1p1000 ? x * (factor + bend * (size / (1 + size))) : x;
}

static inline GA_ON_BOTH int64_t ga_resampled(int64_t cell, int64_t count, uint64_t key)
{
    return (int64_t)(ga_scramble(key + (uint64_t)cell) % (uint64_t)count);
}

#endif
