/* The five cell types, and single cells of them. */
#ifndef GA_CORE_DTYPE_H
#define GA_CORE_DTYPE_H

#include "gpuarith.h"

GA_BEGIN_C

bool ga_dtype_is_valid(ga_dtype dtype);
ga_dtype ga_dtype_real(ga_dtype dtype);    /* the type of its real part */
ga_dtype ga_dtype_complex(ga_dtype dtype); /* the complex type that holds it */
ga_dtype ga_dtype_wide(ga_dtype dtype);    /* float64 or complex128 */
/* What a matrix of type `from` becomes under --dtype `wanted`: complex stays complex. */
ga_dtype ga_dtype_converted(ga_dtype from, ga_dtype wanted);

/* Rounds half away from zero and saturates, as MATLAB does. NaN becomes 0. */
int32_t ga_round_int32(double value);
void ga_cell_store(void *cells, ga_dtype dtype, int64_t index, ga_scalar value);

/* float32 or complex64. */
static inline bool ga_dtype_is_single(ga_dtype dtype)
{
    return dtype == GA_FLOAT32 || dtype == GA_COMPLEX64;
}

/* u: 2^-24 or 2^-53; 0 for int32. */
static inline double ga_dtype_roundoff(ga_dtype dtype)
{
    if (dtype == GA_INT32)
        return 0;
    return ga_dtype_is_single(dtype) ? 0x1p-24 : 0x1p-53;
}

static inline ga_scalar ga_cell_load(const void *cells, ga_dtype dtype, int64_t index)
{
    const float *singles = (const float *)cells;
    const double *doubles = (const double *)cells;
    ga_scalar cell = {0, 0};
    if (dtype == GA_INT32) {
        cell.re = ((const int32_t *)cells)[index];
    } else if (dtype == GA_COMPLEX64 || dtype == GA_COMPLEX128) {
        cell.re = dtype == GA_COMPLEX64 ? singles[2 * index] : doubles[2 * index];
        cell.im = dtype == GA_COMPLEX64 ? singles[2 * index + 1] : doubles[2 * index + 1];
    } else {
        cell.re = dtype == GA_FLOAT32 ? singles[index] : doubles[index];
    }
    return cell;
}

/* Not a plain cast: GCC 12 drops two of those when it vectorises them side by side. */
static inline double ga_round_float32(double value)
{
    const volatile float narrow = (float)value;
    return narrow;
}

static inline int64_t ga_min(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t ga_max(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static inline int64_t ga_ceil_div(int64_t a, int64_t b)
{
    return (a + b - 1) / b;
}

GA_END_C
#endif
