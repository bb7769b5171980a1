/* Element types, and single cells of them. */
#ifndef GA_CORE_DTYPE_H
#define GA_CORE_DTYPE_H

#include "core/dtype_rows.h"
#include "core/half_bits.h"
#include "gpuarith.h"

GA_BEGIN_C

#define GA_PLUS_ONE(...) +1 // NOLINT(bugprone-macro-parentheses): a term of a sum
/* The size of an array that is indexed by ga_dtype. */
enum { GA_DTYPE_COUNT = 1 GA_DTYPE_ROWS(GA_PLUS_ONE) };

extern const ga_dtype_info ga_dtype_table[GA_DTYPE_COUNT];

/* ga_dtype_info_of, for a type that is known to be valid or GA_DTYPE_AUTO. */
static inline const ga_dtype_info *ga_type(ga_dtype dtype)
{
    return &ga_dtype_table[dtype];
}

bool ga_dtype_is_valid(ga_dtype dtype);
ga_dtype ga_dtype_wide(ga_dtype dtype); /* float64 or complex128 */
/* What a matrix of type `from` becomes under --dtype `wanted`: complex stays complex. */
ga_dtype ga_dtype_converted(ga_dtype from, ga_dtype wanted);

static inline ga_dtype ga_dtype_real(ga_dtype dtype)
{
    return ga_type(dtype)->real;
}

static inline ga_dtype ga_dtype_complex(ga_dtype dtype)
{
    return ga_type(dtype)->as_complex;
}

static inline bool ga_dtype_is_integer(ga_dtype dtype)
{
    return ga_type(dtype)->is_integer;
}

static inline bool ga_dtype_is_half(ga_dtype dtype)
{
    return dtype == GA_FLOAT16 || dtype == GA_BFLOAT16;
}

static inline double ga_dtype_roundoff(ga_dtype dtype)
{
    return ga_type(dtype)->roundoff;
}

/* Otherwise it computes in float64. This says nothing of how its cells are stored. */
static inline bool ga_computes_in_single(ga_dtype dtype)
{
    return ga_type(dtype)->computes_in == GA_FLOAT32;
}

/* Not a plain cast: GCC 12 drops two of those when it vectorises them side by side. */
static inline double ga_round_float32(double value)
{
    const volatile float narrow = (float)value;
    return narrow;
}

static inline uint8_t ga_round_logical(double value)
{
    return value != 0;
}

/* These round half away from zero and saturate, as MATLAB does. NaN becomes 0. */
uint8_t ga_round_uint8(double value);
int32_t ga_round_int32(double value);
int64_t ga_round_int64(long double value);

static inline ga_scalar ga_int64_scalar(int64_t value)
{
    const int64_t low = (int64_t)((uint64_t)value & 0x7FF); /* the rest fits a double */
    const double high = (double)(value - low);
    const ga_scalar cell = {(double)value, (high - (double)value) + (double)low};
    return cell;
}

/* The real part of a cell of this type, with all the digits of an int64. */
static inline long double ga_real_part(ga_dtype dtype, ga_scalar cell)
{
    return dtype == GA_INT64 ? (long double)cell.re + cell.im : cell.re;
}

/* Whether the type holds the number once it is rounded, so that an integer does not saturate. */
bool ga_is_in_range(ga_dtype dtype, long double value);
/* The cell of type `to` that is nearest to a cell of type `from`. */
ga_scalar ga_cell_convert(ga_dtype from, ga_dtype to, ga_scalar cell);
void ga_cell_store(void *cells, ga_dtype dtype, int64_t index, ga_scalar value);
/* Copies `count` numbers, from number `first` and `step` apart, out of cells of this type. A
 * complex cell is two numbers. */
void ga_numbers_load(const void *cells, ga_dtype dtype, int64_t first, int64_t step, int count,
                     double *to);

static inline ga_scalar ga_round_to_type(ga_dtype dtype, ga_scalar value)
{
    if (dtype == GA_INT64)
        return ga_int64_scalar(ga_round_int64(ga_real_part(dtype, value)));
#define GA_ROUND(id, name, matlab_class, Part, parts, store, Cell, load, ...)                      \
    if (dtype == (id)) {                                                                           \
        value.re = load(store(value.re));                                                          \
        value.im = (parts) == 2 ? load(store(value.im)) : 0;                                       \
    }
    GA_DTYPE_ROWS(GA_ROUND)
#undef GA_ROUND
    return value;
}

/* Unlike a switch, a chain of conditions is moved out of the caller's loop. */
static inline ga_scalar ga_cell_load(const void *cells, ga_dtype dtype, int64_t index)
{
    ga_scalar cell = {0, 0};
    if (dtype == GA_INT64)
        return ga_int64_scalar(((const int64_t *)cells)[index]);
#define GA_LOAD(id, name, matlab_class, Part, parts, store, Cell, load, ...)                       \
    if (dtype == (id)) {                                                                           \
        cell.re = load(((const Part *)cells)[(parts)*index]);                                      \
        cell.im = (parts) == 2 ? load(((const Part *)cells)[2 * index + 1]) : 0;                   \
        return cell;                                                                               \
    }
    GA_DTYPE_ROWS(GA_LOAD)
#undef GA_LOAD
    return cell;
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
