/* The table of element types. A new type is a value of ga_dtype and a row here; the compiler then
 * names every switch that lacks it. */
#ifndef GA_CORE_DTYPE_ROWS_H
#define GA_CORE_DTYPE_ROWS_H

#include <float.h>

/* The last fields of ga_dtype_info, from `computes_in` on. */
// clang-format off
#define GA_BINARY16 GA_FLOAT32, 5, 5, 0x1p-11, 65504, 0x1p-14, 0x1p-24, -65504
#define GA_BRAIN16 GA_FLOAT32, 8, 4, 0x1p-8, 0x1.FEp127, 0x1p-126, 0x1p-133, -0x1.FEp127
#define GA_BINARY32 GA_FLOAT32, 8, 9, 0x1p-24, FLT_MAX, FLT_MIN, FLT_TRUE_MIN, -FLT_MAX
#define GA_BINARY64 GA_FLOAT64, 11, 17, 0x1p-53, DBL_MAX, DBL_MIN, DBL_TRUE_MIN, -DBL_MAX
#define GA_WHOLE(digits, lowest, largest)                                                          \
    GA_FLOAT64, 0, digits, 0, largest, 1, 1, lowest, .is_integer = true

/* A cell is `parts` numbers of the C type `Part`. `store` gives the nearest such number to a
 * double, and `load` gives its value.
 *
 * ROW(dtype, name, MATLAB class, Part, parts, store, type in CUDA, load, real, as complex,
 *     format) */
#define GA_FLOATING_ROWS(ROW)                                                                      \
    ROW(GA_FLOAT32, "float32", "single", float, 1, ga_round_float32, float, (double),              \
        GA_FLOAT32, GA_COMPLEX64, GA_BINARY32)                                                     \
    ROW(GA_FLOAT64, "float64", "double", double, 1, (double), double, (double),                    \
        GA_FLOAT64, GA_COMPLEX128, GA_BINARY64)                                                    \
    ROW(GA_COMPLEX64, "complex64", "single", float, 2, ga_round_float32, Complex<float>, (double), \
        GA_FLOAT32, GA_COMPLEX64, GA_BINARY32)                                                     \
    ROW(GA_COMPLEX128, "complex128", "double", double, 2, (double), Complex<double>, (double),     \
        GA_FLOAT64, GA_COMPLEX128, GA_BINARY64)

#define GA_HALF_ROWS(ROW)                                                                          \
    ROW(GA_FLOAT16, "float16", "half", uint16_t, 1, ga_float16_bits, Float16, ga_float16_value,    \
        GA_FLOAT16, GA_COMPLEX64, GA_BINARY16)                                                     \
    ROW(GA_BFLOAT16, "bfloat16", "bfloat16", uint16_t, 1, ga_bfloat16_bits, Bfloat16,              \
        ga_bfloat16_value, GA_BFLOAT16, GA_COMPLEX64, GA_BRAIN16)

#define GA_INTEGER_ROWS(ROW)                                                                       \
    ROW(GA_UINT8, "uint8", "uint8", uint8_t, 1, ga_round_uint8, Byte, (double),                    \
        GA_UINT8, GA_COMPLEX128, GA_WHOLE(3, 0, UINT8_MAX))                                        \
    ROW(GA_INT32, "int32", "int32", int32_t, 1, ga_round_int32, int, (double),                     \
        GA_INT32, GA_COMPLEX128, GA_WHOLE(10, INT32_MIN, INT32_MAX))                               \
    ROW(GA_INT64, "int64", "int64", int64_t, 1, ga_round_int64, Index, (double),                   \
        GA_INT64, GA_COMPLEX128, GA_WHOLE(19, -0x1p63, 0x1p63))

/* Those that the GPU's own kernels are compiled for. */
#define GA_NUMERIC_ROWS(ROW) GA_FLOATING_ROWS(ROW) GA_INTEGER_ROWS(ROW)

/* Devices hold a logical value as a number, so it is a type only of the matrices around a run. */
#define GA_DTYPE_ROWS(ROW)                                                                         \
    GA_FLOATING_ROWS(ROW) GA_HALF_ROWS(ROW) GA_INTEGER_ROWS(ROW)                                   \
    ROW(GA_LOGICAL, "logical", "logical", uint8_t, 1, ga_round_logical, bool, (double),            \
        GA_LOGICAL, GA_COMPLEX128, GA_WHOLE(1, 0, 1))
// clang-format on

#endif
