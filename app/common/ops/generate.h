/* The cells of the matrices that a script makes on its device. Both C and CUDA compile this, and
 * give the same bits: each cell depends on its position alone, and comes from correctly rounded
 * operations in a fixed order. */
#ifndef GA_OPS_GENERATE_H
#define GA_OPS_GENERATE_H

#include <math.h>
#include <stdint.h>
#include <string.h>

#ifdef __CUDACC__
#define GA_EVERYWHERE static __device__ __forceinline__
#else
#define GA_EVERYWHERE static inline __attribute__((always_inline))
#endif

/* The SplitMix64 generator, read at any position, so that threads need no shared state. */
GA_EVERYWHERE uint64_t ga_random_bits(uint64_t key, uint64_t position)
{
    uint64_t bits = key + (position + 1) * 0x9E3779B97F4A7C15U;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31);
}

/* Rounding must not take a range past its end. */
GA_EVERYWHERE double ga_range_cell(double first, double step, double last, int64_t index)
{
#ifdef __CUDACC__
    const double value = first + __dmul_rn((double)index, step); /* not contracted */
#else
    const double value = first + (double)index * step;
#endif
    return (step > 0 ? value > last : value < last) ? last : value;
}

#define REAL float
#define BITS uint32_t
#define FRACTION_BITS 23
#define LOG_TERMS 5
#define ANGLE_TERMS 4
#define F(name) name##f
#include "ops/generate.inc"

#define REAL double
#define BITS uint64_t
#define FRACTION_BITS 52
#define LOG_TERMS 10
#define ANGLE_TERMS 8
#define F(name) name
#include "ops/generate.inc"

#endif
