#include "io/npy_types.h"

#include "core/error.h"

#include <math.h>
#include <string.h>

/* The comparison is in long double, which holds every 64-bit integer. */
#define CONVERTER(name, from_type, to_type)                                                        \
    static bool name(const void *part, void *cell_part)                                            \
    {                                                                                              \
        from_type value;                                                                           \
        memcpy(&value, part, sizeof value);                                                        \
        const to_type converted = (to_type)value;                                                  \
        memcpy(cell_part, &converted, sizeof converted);                                           \
        return (long double)converted == (long double)value || isnan((double)converted);           \
    }

CONVERTER(from_int8, int8_t, double)
CONVERTER(from_int16, int16_t, double)
CONVERTER(from_int32, int32_t, int32_t)
CONVERTER(from_int64, int64_t, double)
CONVERTER(from_uint8, uint8_t, double)
CONVERTER(from_uint16, uint16_t, double)
CONVERTER(from_uint32, uint32_t, double)
CONVERTER(from_uint64, uint64_t, double)
CONVERTER(from_float32, float, float)
CONVERTER(from_float64, double, double)
CONVERTER(from_long_double, long double, double)

static bool from_bool(const void *part, void *cell_part)
{
    *(double *)cell_part = *(const uint8_t *)part != 0;
    return true;
}

/* A sign, five bits of exponent and ten of fraction. */
static bool from_float16(const void *part, void *cell_part)
{
    uint16_t bits;
    memcpy(&bits, part, sizeof bits);
    const int exponent = (bits >> 10) & 31;
    const int fraction = bits & 1023;
    float magnitude = ldexpf((float)(1024 + fraction), exponent - 25);
    if (exponent == 0)
        magnitude = ldexpf((float)fraction, -24);
    if (exponent == 31)
        magnitude = fraction ? NAN : INFINITY;
    *(float *)cell_part = bits >> 15 ? -magnitude : magnitude;
    return true;
}

static const ga_npy_type types[] = {
    {"f4", "float32", 4, GA_FLOAT32, from_float32, true},
    {"f8", "float64", 8, GA_FLOAT64, from_float64, true},
    {"i4", "int32", 4, GA_INT32, from_int32, true},
    {"c8", "complex64", 4, GA_COMPLEX64, from_float32, true},
    {"c16", "complex128", 8, GA_COMPLEX128, from_float64, true},
    {"f2", "float16", 2, GA_FLOAT32, from_float16, false},
    {"b1", "bool", 1, GA_FLOAT64, from_bool, false},
    {"i1", "int8", 1, GA_FLOAT64, from_int8, false},
    {"i2", "int16", 2, GA_FLOAT64, from_int16, false},
    {"i8", "int64", 8, GA_FLOAT64, from_int64, false},
    {"u1", "uint8", 1, GA_FLOAT64, from_uint8, false},
    {"u2", "uint16", 2, GA_FLOAT64, from_uint16, false},
    {"u4", "uint32", 4, GA_FLOAT64, from_uint32, false},
    {"u8", "uint64", 8, GA_FLOAT64, from_uint64, false},
#if __SIZEOF_LONG_DOUBLE__ == 16
    /* The file does not say which processor's long double it holds. NumPy, too, assumes its own. */
    {"f16", "longdouble", 16, GA_FLOAT64, from_long_double, false},
    {"c32", "clongdouble", 16, GA_COMPLEX128, from_long_double, false},
#endif
};

const ga_npy_type *ga_npy_type_find(const char *code)
{
    for (size_t i = 0; i < GA_COUNT(types); i++) {
        if (strcmp(types[i].code, code) == 0)
            return &types[i];
    }
    return NULL;
}
