/* Reading a ga_surface. Inline, because summaries and heat maps do it for every cell. */
#ifndef GA_DISPLAY_SURFACE_H
#define GA_DISPLAY_SURFACE_H

#include "core/dtype.h"
#include "core/matrix.h"
#include "gpuarith_display.h"

#include <math.h>

static inline double ga_part_distance(double a, double b)
{
    return a == b || (isnan(a) && isnan(b)) ? 0 : fabs(a - b);
}

/* Unlike hypot alone, lets no infinity hide a NaN. */
static inline double ga_magnitude(double re, double im)
{
    return isnan(re) || isnan(im) ? NAN : hypot(re, im);
}

static inline double ga_distance(ga_scalar a, ga_scalar b)
{
    const double re = ga_part_distance(a.re, b.re);
    return a.im == b.im ? re : ga_magnitude(re, ga_part_distance(a.im, b.im));
}

static inline ga_scalar ga_surface_cell(const ga_matrix *matrix, int64_t index)
{
    if (matrix->dtype == GA_FLOAT32)
        return (ga_scalar){((const float *)matrix->cells)[index], 0};
    if (matrix->dtype == GA_FLOAT64)
        return (ga_scalar){((const double *)matrix->cells)[index], 0};
    return ga_cell_load(matrix->cells, matrix->dtype, index);
}

static inline double ga_surface_at(ga_surface surface, int64_t index)
{
    const ga_scalar cell = ga_surface_cell(surface.matrix, index);
    if (surface.other)
        return ga_distance(cell, ga_surface_cell(surface.other, index));
    const ga_dtype dtype = surface.matrix->dtype;
    return dtype == GA_COMPLEX64 || dtype == GA_COMPLEX128 ? ga_magnitude(cell.re, cell.im)
                                                           : cell.re;
}

/* Refuses the distance between matrices of different sizes. */
ga_status ga_surface_check(ga_surface surface, ga_error *error);

#endif
