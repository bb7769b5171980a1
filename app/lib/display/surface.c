/* The number that a surface has for each cell. */
#include "display/surface.h"

#include "core/error.h"
#include "core/format.h"

#include <float.h>
#include <math.h>
#include <string.h>

typedef struct batch {
    double re[GA_BATCH], im[GA_BATCH];
} batch;

static ga_status check_size(const ga_matrix *a, const ga_matrix *b, ga_error *error)
{
    if (!b || (a->rows == b->rows && a->cols == b->cols))
        return GA_OK;
    return ga_fail(error, GA_BAD_INPUT, "A %s matrix cannot be compared with a %s one.",
                   ga_dims_text(a->rows, a->cols), ga_dims_text(b->rows, b->cols));
}

ga_status ga_surface_check(ga_surface surface, ga_error *error)
{
    if (!surface.matrix)
        return ga_fail(error, GA_BAD_INPUT, "The surface has no matrix.");
    if ((unsigned)surface.part > GA_PART_IMAGINARY || (unsigned)surface.measure > GA_MEASURE_SHARE)
        return ga_fail(error, GA_BAD_INPUT, "The surface's part or measure is unknown.");
    const bool is_share = surface.other && surface.measure == GA_MEASURE_SHARE;
    if (surface.allowed ? surface.allowed->dtype != GA_FLOAT64 : is_share)
        return ga_fail(error, GA_BAD_INPUT, "The surface needs its allowed errors, as float64.");
    GA_TRY(check_size(surface.matrix, surface.other, error));
    return check_size(surface.matrix, surface.allowed, error);
}

ga_surface ga_comparison_surface(const ga_comparison *comparison, ga_subject subject,
                                 ga_measure measure)
{
    const bool is_first = subject == GA_FIRST_RESULT || subject == GA_FIRST_ERROR;
    ga_surface surface = {.matrix = comparison->runs[is_first ? 0 : 1]->result};
    if (subject == GA_FIRST_RESULT || subject == GA_SECOND_RESULT)
        return surface;
    const bool is_error = subject != GA_DIFFERENCE;
    surface.other = is_error ? comparison->reference : comparison->runs[0]->result;
    surface.allowed = is_error || measure == GA_MEASURE_SHARE ? comparison->allowed : NULL;
    surface.measure = measure;
    return surface;
}

/* ---- One cell ------------------------------------------------------------------------------ */

/* Unlike hypot alone, lets no infinity hide a NaN, and is quick where no square can overflow. */
static inline double magnitude(double re, double im)
{
    const double square = re * re + im * im;
    return square < 1e-290 || square > 1e290 ? hypot(re, im) : sqrt(square);
}

static inline double real_distance(double a, double b)
{
    return a == b || (isnan(a) && isnan(b)) ? 0 : fabs(a - b);
}

static inline double int64_distance(ga_scalar a, ga_scalar b)
{
    return fabs(a.re - b.re + (a.im - b.im));
}

/* As in verdicts, any two complex cells that are not finite count as equal. */
static inline double complex_distance(ga_scalar a, ga_scalar b)
{
    if (!(isfinite(a.re) && isfinite(a.im)) && !(isfinite(b.re) && isfinite(b.im)))
        return 0;
    return magnitude(a.re - b.re, a.im - b.im);
}

static inline double last_place(ga_scalar at, const ga_dtype_info *type)
{
    const double least = type->least_normal;
    double size = fabs(at.im) > fabs(at.re) ? fabs(at.im) : fabs(at.re);
    size = size > least ? size : least;
    size = size < DBL_MAX ? size : DBL_MAX;
    uint64_t bits = 0;
    memcpy(&bits, &size, sizeof bits);
    bits &= UINT64_C(0x7ff) << 52; /* leaves the power of two below it */
    memcpy(&size, &bits, sizeof size);
    return size * (2 * type->roundoff);
}

double ga_ulps(ga_scalar value, ga_scalar reference, ga_dtype dtype)
{
    const double distance = ga_dtype_is_complex(dtype) ? complex_distance(value, reference)
                            : dtype == GA_INT64        ? int64_distance(value, reference)
                                                       : real_distance(value.re, reference.re);
    if (!isfinite(distance))
        return INFINITY;
    const ga_dtype_info *type = ga_dtype_info_of(dtype);
    return type->is_integer ? distance : distance / last_place(reference, type);
}

/* ---- Batches ------------------------------------------------------------------------------- */

static void load(const ga_matrix *matrix, int64_t first, int count, batch *to)
{
    if (ga_dtype_is_complex(matrix->dtype)) {
        ga_numbers_load(matrix->cells, matrix->dtype, 2 * first, 2, count, to->re);
        ga_numbers_load(matrix->cells, matrix->dtype, 2 * first + 1, 2, count, to->im);
    } else {
        ga_numbers_load(matrix->cells, matrix->dtype, first, 1, count, to->re);
        memset(to->im, 0, (size_t)count * sizeof *to->im);
    }
}

static void read_values(ga_surface surface, int64_t first, int count, double *values)
{
    if (!ga_dtype_is_complex(surface.matrix->dtype)) {
        ga_numbers_load(surface.matrix->cells, surface.matrix->dtype, first, 1, count, values);
    } else if (surface.part == GA_PART_REAL || surface.part == GA_PART_IMAGINARY) {
        ga_numbers_load(surface.matrix->cells, surface.matrix->dtype,
                        2 * first + (surface.part == GA_PART_IMAGINARY), 2, count, values);
    } else {
        batch cells;
        load(surface.matrix, first, count, &cells);
        for (int i = 0; i < count; i++)
            values[i] = surface.part == GA_PART_PHASE ? atan2(cells.im[i], cells.re[i])
                                                      : magnitude(cells.re[i], cells.im[i]);
    }
}

static const double *allowances(ga_surface surface, int64_t first)
{
    return (const double *)surface.allowed->cells + first;
}

/* Turns absolute distances from `other` into the surface's measure. */
static void apply_measure(ga_surface surface, const batch *other, int64_t first, int count,
                          double *values)
{
    if (surface.measure == GA_MEASURE_RELATIVE) {
        for (int i = 0; i < count; i++) {
            if (values[i] > 0 && values[i] < INFINITY)
                values[i] /= magnitude(other->re[i], other->im[i]);
        }
    } else if (surface.measure == GA_MEASURE_ULP && !ga_dtype_is_integer(surface.matrix->dtype)) {
        const ga_dtype_info *type = ga_type(surface.matrix->dtype);
        for (int i = 0; i < count; i++)
            values[i] /= last_place((ga_scalar){other->re[i], other->im[i]}, type);
    } else if (surface.measure == GA_MEASURE_SHARE) {
        const double *allowed = allowances(surface, first);
        for (int i = 0; i < count; i++)
            values[i] = values[i] == 0 || allowed[i] == INFINITY ? 0 : values[i] / allowed[i];
    }
}

static bool is_any_checked(ga_surface surface, int64_t first, int count)
{
    for (int i = 0; i < count; i++) {
        if (!surface.allowed || !isnan(allowances(surface, first)[i]))
            return true;
    }
    return false;
}

static void read_distances(ga_surface surface, int64_t first, int count, double *values)
{
    batch a;
    batch b;
    load(surface.matrix, first, count, &a);
    load(surface.other, first, count, &b);
    if (ga_dtype_is_complex(surface.matrix->dtype) || ga_dtype_is_complex(surface.other->dtype)) {
        for (int i = 0; i < count; i++)
            values[i] =
                complex_distance((ga_scalar){a.re[i], a.im[i]}, (ga_scalar){b.re[i], b.im[i]});
    } else if (surface.matrix->dtype == GA_INT64 || surface.other->dtype == GA_INT64) {
        for (int i = 0; i < count; i++)
            values[i] = int64_distance(
                ga_cell_load(surface.matrix->cells, surface.matrix->dtype, first + i),
                ga_cell_load(surface.other->cells, surface.other->dtype, first + i));
    } else {
        for (int i = 0; i < count; i++)
            values[i] = real_distance(a.re[i], b.re[i]);
    }
    apply_measure(surface, &b, first, count, values);
}

void ga_surface_read(ga_surface surface, int64_t first, int count, double *values)
{
    if (!surface.other) {
        read_values(surface, first, count, values);
        return;
    }
    if (is_any_checked(surface, first, count))
        read_distances(surface, first, count, values);
    for (int i = 0; surface.allowed && i < count; i++) {
        if (isnan(allowances(surface, first)[i]))
            values[i] = GA_UNCHECKED;
    }
}

void ga_surface_read_allowed(ga_surface surface, int64_t first, int count, double *values)
{
    memcpy(values, allowances(surface, first), (size_t)count * sizeof *values);
    if (surface.measure == GA_MEASURE_ABSOLUTE)
        return;
    batch other;
    load(surface.other, first, count, &other);
    apply_measure(surface, &other, first, count, values);
}

double ga_surface_get(ga_surface surface, int64_t row, int64_t col)
{
    double value = NAN;
    if (ga_surface_check(surface, NULL) == GA_OK && row >= 0 && row < surface.matrix->rows &&
        col >= 0 && col < surface.matrix->cols)
        ga_surface_read(surface, row * surface.matrix->cols + col, 1, &value);
    return value;
}
