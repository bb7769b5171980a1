/* The types of C++ beside those of matrices. */
#include "core/dtype.h"
#include "lab/source/program.h"

#include <math.h>

bool ga_type_is_whole(ga_parameter_type type)
{
    return type.kind == GA_TYPE_SIGNED || type.kind == GA_TYPE_UNSIGNED;
}

static bool is_floating(ga_parameter_type type)
{
    return type.kind == GA_TYPE_FLOATING || type.kind == GA_TYPE_BFLOAT16;
}

bool ga_type_is_number(ga_parameter_type type)
{
    return (ga_type_is_whole(type) || is_floating(type) || type.kind == GA_TYPE_BOOL) &&
           type.size == type.part_size && type.size <= 8;
}

ga_dtype ga_dtype_of_type(ga_parameter_type type)
{
    if (type.kind == GA_TYPE_BOOL || type.kind == GA_TYPE_BFLOAT16)
        return type.kind == GA_TYPE_BOOL ? GA_LOGICAL : GA_BFLOAT16;
    const ga_dtype_info *row = NULL;
    for (size_t i = 0; (row = ga_dtype_info_at(i)); i++)
        if (row->size == (size_t)type.part_size && !row->is_complex && row->dtype != GA_LOGICAL &&
            row->dtype != GA_BFLOAT16 &&
            (row->is_integer ? ga_type_is_whole(type) : is_floating(type)))
            return row->dtype;
    return GA_DTYPE_AUTO;
}

bool ga_type_holds(ga_parameter_type type, ga_dtype dtype)
{
    const size_t size = ga_dtype_size(dtype);
    if (type.kind == GA_TYPE_VOID || ga_dtype_real(dtype) == ga_dtype_of_type(type))
        return true;
    /* Code that has no header for a type passes its bits. */
    if (ga_type_is_whole(type))
        return (size_t)type.part_size == size && (ga_dtype_is_half(dtype) || dtype == GA_LOGICAL);
    return type.kind == GA_TYPE_OTHER && ga_dtype_is_complex(dtype) && (size_t)type.size == size;
}

bool ga_type_encode(ga_parameter_type type, double value, int64_t *bits, char text[GA_TEXT_SIZE])
{
    *bits = 0;
    if (is_floating(type)) {
        const ga_dtype dtype = ga_dtype_of_type(type);
        ga_cell_store(bits, dtype, 0, (ga_scalar){value, 0});
        ga_format_scalar((ga_scalar){value, 0}, dtype, 0, text);
        return isfinite(ga_cell_load(bits, dtype, 0).re);
    }
    const int magnitude_bits =
        type.kind == GA_TYPE_BOOL ? 1 : 8 * type.size - (type.kind == GA_TYPE_SIGNED);
    const double bound = ldexp(1, (int)ga_min(magnitude_bits, 63));
    value = trunc(value) + 0.0; /* not -0 */
    ga_format_scalar((ga_scalar){value, 0}, GA_FLOAT64, 0, text);
    const bool fits = value < bound && value >= (type.kind == GA_TYPE_SIGNED ? -bound : 0);
    *bits = fits ? (int64_t)value : 0;
    return fits;
}
