#include "cpu/reference/reference.h"
#include "platform/memory.h"

static size_t plane_bytes(const ga_table *table)
{
    return (size_t)(table->rows * table->cols) * sizeof(double);
}

ga_status ga_table_create(ga_shape shape, bool is_exact, ga_table *table, ga_error *error)
{
    const bool is_complex = ga_dtype_is_complex(shape.dtype);
    const bool has_low = !is_exact && !ga_dtype_is_single(shape.dtype);
    const bool wanted[GA_PLANES] = {true, is_complex, has_low, has_low && is_complex, !is_exact};
    *table = (ga_table){shape.rows, shape.cols, {NULL}};
    double bytes = 0;
    for (int plane = 0; plane < GA_PLANES; plane++)
        bytes += wanted[plane] ? (double)plane_bytes(table) : 0;
    GA_TRY(ga_require_memory(bytes, "The high-precision reference", error));
    for (int plane = 0; plane < GA_PLANES; plane++) {
        table->planes[plane] = wanted[plane] ? ga_pages_alloc(plane_bytes(table)) : NULL;
        if (wanted[plane] && !table->planes[plane]) {
            ga_table_free(table);
            return ga_fail_memory(error, bytes);
        }
    }
    return GA_OK;
}

void ga_table_free(ga_table *table)
{
    for (int plane = 0; plane < GA_PLANES; plane++) {
        ga_pages_free(table->planes[plane], plane_bytes(table));
        table->planes[plane] = NULL;
    }
}

static double read_plane(const ga_table *table, int plane, int64_t index)
{
    return table->planes[plane] ? table->planes[plane][index] : 0;
}

/* Adding a low part of zero would turn -0 into 0, and one beside an infinity is meaningless. */
static long double join(double high, double low)
{
    return low != 0 && isfinite(low) ? (long double)high + low : high;
}

ga_bounded ga_table_get(const ga_table *table, int64_t index)
{
    return (ga_bounded){join(read_plane(table, GA_RE, index), read_plane(table, GA_RE_LOW, index)),
                        join(read_plane(table, GA_IM, index), read_plane(table, GA_IM_LOW, index)),
                        read_plane(table, GA_ERROR, index)};
}

static double low_part(long double value)
{
    return isfinite((double)value) ? (double)(value - (double)value) : 0;
}

void ga_table_set(const ga_table *table, int64_t index, ga_bounded cell)
{
    const double values[GA_PLANES] = {(double)cell.re, (double)cell.im, low_part(cell.re),
                                      low_part(cell.im), cell.error};
    for (int plane = 0; plane < GA_PLANES; plane++)
        if (table->planes[plane])
            table->planes[plane][index] = values[plane];
}
