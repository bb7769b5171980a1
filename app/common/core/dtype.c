#include "core/dtype.h"

#include "core/error.h"

#include <math.h>
#include <string.h>

#define INFO(id, name, matlab_class, Part, parts, store, Cell, load, real_type, ...)               \
    [id] = {                                                                                       \
        id,         name, matlab_class, (parts) * sizeof(Part), (parts) == 2, .real = real_type,   \
        __VA_ARGS__},

const ga_dtype_info ga_dtype_table[GA_DTYPE_COUNT] = {
    [GA_DTYPE_AUTO] = {.name = "auto", .matlab_class = "auto"}, GA_DTYPE_ROWS(INFO)};

bool ga_dtype_is_valid(ga_dtype dtype)
{
    return dtype != GA_DTYPE_AUTO && (size_t)dtype < GA_DTYPE_COUNT;
}

const ga_dtype_info *ga_dtype_info_of(ga_dtype dtype)
{
    return ga_type(ga_dtype_is_valid(dtype) ? dtype : GA_DTYPE_AUTO);
}

const ga_dtype_info *ga_dtype_info_at(size_t index)
{
    return index < GA_DTYPE_COUNT - 1 ? &ga_dtype_table[index + 1] : NULL;
}

const char *ga_dtype_name(ga_dtype dtype)
{
    return ga_dtype_info_of(dtype)->name;
}

size_t ga_dtype_size(ga_dtype dtype)
{
    return ga_dtype_info_of(dtype)->size;
}

bool ga_dtype_is_complex(ga_dtype dtype)
{
    return ga_dtype_info_of(dtype)->is_complex;
}

ga_status ga_dtype_parse(const char *name, ga_dtype *dtype, ga_error *error)
{
    char choices[256] = "";
    for (size_t i = 0; i < GA_DTYPE_COUNT; i++) {
        const ga_dtype_info *type = &ga_dtype_table[i];
        if (strcmp(name, type->name) == 0 ||
            (!type->is_complex && strcmp(name, type->matlab_class) == 0)) {
            *dtype = type->dtype;
            return GA_OK;
        }
        if (i > 0)
            GA_APPEND(choices, "%s%s",
                      i == 1                   ? ""
                      : i + 1 < GA_DTYPE_COUNT ? ", "
                                               : " or ",
                      type->name);
    }
    return ga_fail(error, GA_BAD_INPUT, "'%s' is not a type. Choose %s.", name, choices);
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

uint8_t ga_round_uint8(double value)
{
    return (uint8_t)ga_min(ga_max(ga_round_int32(value), 0), UINT8_MAX);
}

int64_t ga_round_int64(long double value)
{
    if (isnan(value))
        return 0;
    if (value >= INT64_MAX)
        return INT64_MAX;
    return value <= INT64_MIN ? INT64_MIN : llroundl(value);
}

bool ga_is_in_range(ga_dtype dtype, long double value)
{
    const ga_dtype_info *type = ga_type(dtype);
    return !type->is_integer ||
           (value > type->lowest - 0.5L &&
            value < (dtype == GA_INT64 ? (long double)INT64_MAX : type->largest) + 0.5L) ||
           value == type->lowest;
}

ga_scalar ga_cell_convert(ga_dtype from, ga_dtype to, ga_scalar cell)
{
    if (from == to)
        return cell;
    if (from == GA_INT64 && ga_dtype_real(to) == GA_FLOAT32) /* in one rounding */
        cell.re = (float)ga_real_part(from, cell);
    if (from == GA_INT64 || to == GA_INT64)
        cell.im = 0;
    return ga_round_to_type(to, cell);
}

void ga_cell_store(void *cells, ga_dtype dtype, int64_t index, ga_scalar value)
{
    if (dtype == GA_INT64) {
        ((int64_t *)cells)[index] = ga_round_int64(ga_real_part(dtype, value));
        return;
    }
// NOLINTBEGIN(bugprone-macro-parentheses): a type and a conversion
#define STORE(id, name, matlab_class, Part, parts, store, ...)                                     \
    case id:                                                                                       \
        ((Part *)cells)[(parts)*index] = (Part)store(value.re);                                    \
        if ((parts) == 2)                                                                          \
            ((Part *)cells)[2 * index + 1] = (Part)store(value.im);                                \
        break;
    // NOLINTEND(bugprone-macro-parentheses)
    switch (dtype) {
        GA_DTYPE_ROWS(STORE)
    case GA_DTYPE_AUTO:
        break;
    }
}

void ga_numbers_load(const void *cells, ga_dtype dtype, int64_t first, int64_t step, int count,
                     double *to)
{
#define LOAD(id, name, matlab_class, Part, parts, store, Cell, load, ...)                          \
    for (int i = 0; dtype == (id) && i < count; i++)                                               \
        to[i] = load(((const Part *)cells)[first + i * step]);
    GA_DTYPE_ROWS(LOAD)
}
