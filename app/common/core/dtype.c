#include "core/dtype.h"

#include "core/error.h"

#include <math.h>
#include <string.h>

static const struct {
    const char *name, *matlab_name;
    size_t size;
} dtypes[] = {
    [GA_DTYPE_AUTO] = {"auto", "auto", 0},
    [GA_FLOAT32] = {"float32", "single", 4},
    [GA_FLOAT64] = {"float64", "double", 8},
    [GA_INT32] = {"int32", "int32", 4},
    [GA_COMPLEX64] = {"complex64", "complex64", 8},
    [GA_COMPLEX128] = {"complex128", "complex128", 16},
};

bool ga_dtype_is_valid(ga_dtype dtype)
{
    return dtype >= GA_FLOAT32 && dtype <= GA_COMPLEX128;
}

const char *ga_dtype_name(ga_dtype dtype)
{
    return dtypes[ga_dtype_is_valid(dtype) ? dtype : GA_DTYPE_AUTO].name;
}

size_t ga_dtype_size(ga_dtype dtype)
{
    return dtypes[ga_dtype_is_valid(dtype) ? dtype : GA_DTYPE_AUTO].size;
}

ga_status ga_dtype_parse(const char *name, ga_dtype *dtype, ga_error *error)
{
    for (size_t i = 0; i < GA_COUNT(dtypes); i++) {
        if (strcmp(name, dtypes[i].name) == 0 || strcmp(name, dtypes[i].matlab_name) == 0) {
            *dtype = (ga_dtype)i;
            return GA_OK;
        }
    }
    return ga_fail(error, GA_BAD_INPUT,
                   "'%s' is not a type. Choose float32, float64, int32, complex64 or complex128.",
                   name);
}

bool ga_dtype_is_complex(ga_dtype dtype)
{
    return dtype == GA_COMPLEX64 || dtype == GA_COMPLEX128;
}

ga_dtype ga_dtype_real(ga_dtype dtype)
{
    if (!ga_dtype_is_complex(dtype))
        return dtype;
    return dtype == GA_COMPLEX64 ? GA_FLOAT32 : GA_FLOAT64;
}

ga_dtype ga_dtype_complex(ga_dtype dtype)
{
    return ga_dtype_is_single(dtype) ? GA_COMPLEX64 : GA_COMPLEX128;
}

ga_dtype ga_dtype_wide(ga_dtype dtype)
{
    return ga_dtype_is_complex(dtype) ? GA_COMPLEX128 : GA_FLOAT64;
}

ga_dtype ga_dtype_converted(ga_dtype from, ga_dtype wanted)
{
    if (wanted == GA_DTYPE_AUTO)
        return from;
    return ga_dtype_is_complex(from) ? ga_dtype_complex(wanted) : wanted;
}

int32_t ga_round_int32(double value)
{
    if (isnan(value))
        return 0;
    if (value >= INT32_MAX)
        return INT32_MAX;
    return value <= INT32_MIN ? INT32_MIN : (int32_t)round(value);
}

void ga_cell_store(void *cells, ga_dtype dtype, int64_t index, ga_scalar value)
{
    float *singles = cells;
    double *doubles = cells;
    switch (dtype) {
    case GA_FLOAT32:
        singles[index] = (float)value.re;
        break;
    case GA_INT32:
        ((int32_t *)cells)[index] = ga_round_int32(value.re);
        break;
    case GA_COMPLEX64:
        singles[2 * index] = (float)value.re;
        singles[2 * index + 1] = (float)value.im;
        break;
    case GA_COMPLEX128:
        doubles[2 * index] = value.re;
        doubles[2 * index + 1] = value.im;
        break;
    default:
        doubles[index] = value.re;
    }
}
