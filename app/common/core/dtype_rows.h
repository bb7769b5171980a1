/* The table of element types. A new type is a value of ga_dtype and a row here; the compiler then
 * names every switch that lacks it. */
#ifndef GA_CORE_DTYPE_ROWS_H
#define GA_CORE_DTYPE_ROWS_H

#include <float.h>

/* The last fields of ga_dtype_info, from `computes_in` on. */
#define GA_BINARY32 GA_FLOAT32, 8, 9, 0x1p-24, FLT_MAX, FLT_MIN, FLT_TRUE_MIN
#define GA_BINARY64 GA_FLOAT64, 11, 17, 0x1p-53, DBL_MAX, DBL_MIN, DBL_TRUE_MIN
#define GA_WHOLE32 GA_FLOAT64, 0, 10, 0, INT32_MAX, 1, 1
#define GA_TRUTH GA_FLOAT64, 0, 1, 0, 1, 1, 1

/* A cell is `parts` numbers of the C type `Part`. `round` gives the nearest such number to a
 * double.
 *
 * ROW(dtype, name, MATLAB class, Part, parts, round, type in CUDA, real, as complex, format) */
// clang-format off
#define GA_NUMERIC_ROWS(ROW)                                                                       \
    ROW(GA_FLOAT32, "float32", "single", float, 1, ga_round_float32, float,                        \
        GA_FLOAT32, GA_COMPLEX64, GA_BINARY32)                                                     \
    ROW(GA_FLOAT64, "float64", "double", double, 1, (double), double,                              \
        GA_FLOAT64, GA_COMPLEX128, GA_BINARY64)                                                    \
    ROW(GA_INT32, "int32", "int32", int32_t, 1, ga_round_int32, int,                               \
        GA_INT32, GA_COMPLEX128, GA_WHOLE32)                                                       \
    ROW(GA_COMPLEX64, "complex64", "single", float, 2, ga_round_float32, Complex<float>,           \
        GA_FLOAT32, GA_COMPLEX64, GA_BINARY32)                                                     \
    ROW(GA_COMPLEX128, "complex128", "double", double, 2, (double), Complex<double>,               \
        GA_FLOAT64, GA_COMPLEX128, GA_BINARY64)

/* Devices hold a logical value as a number, so it is a type only of the matrices around a run. */
#define GA_DTYPE_ROWS(ROW)                                                                         \
    GA_NUMERIC_ROWS(ROW)                                                                           \
    ROW(GA_LOGICAL, "logical", "logical", uint8_t, 1, ga_round_logical, bool,                      \
        GA_LOGICAL, GA_COMPLEX128, GA_TRUTH)
// clang-format on

#endif
