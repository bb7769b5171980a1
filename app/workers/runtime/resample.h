/* Where a cell of a resized matrix falls in the original. Both backends use this, on the host and
 * in kernels, so their results agree bit for bit. */
#ifndef GA_RUNTIME_RESAMPLE_H
#define GA_RUNTIME_RESAMPLE_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __CUDACC__
#define GA_ANYWHERE __host__ __device__
#else
#define GA_ANYWHERE
#endif

/* Between cell `index` and the next. The weight of the next is 0 at the last cell. */
typedef struct ga_position {
    int64_t index;
    double weight;
} ga_position;

GA_ANYWHERE static inline ga_position ga_resample_position(int64_t cell, int64_t from, int64_t to,
                                                           bool corners)
{
    const int64_t numerator = corners ? cell * (from - 1) : (2 * cell + 1) * from - to;
    const int64_t denominator = corners ? to - 1 : 2 * to;
    ga_position position = {0, 0};
    if (numerator <= 0)
        return position;
    position.index = numerator / denominator;
    if (position.index < from - 1)
        position.weight = (double)(numerator - position.index * denominator) / (double)denominator;
    return position;
}

#endif
