#ifndef GPUARITH_DISPLAY_H
#define GPUARITH_DISPLAY_H

#include "gpuarith.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Display --------------------------------------------------------------------------------- */

/* How far `value` is from `reference`, in units of the last place that `dtype` has there. It is 0
 * for two NaN or equal infinities, and infinite when they disagree about either. */
GA_API double ga_ulps(ga_scalar value, ga_scalar reference, ga_dtype dtype);

/* One real number per cell: the cell of `matrix` (its magnitude, if complex) or, given an `other`
 * of the same size, the distance between the two. Two NaN or equal infinities are 0 apart. */
typedef struct ga_surface {
    const ga_matrix *matrix;
    const ga_matrix *other;
} ga_surface;
GA_API double ga_surface_get(ga_surface surface, int64_t row, int64_t col);

typedef struct ga_summary {
    double min, max, mean; /* of the finite cells; NaN when there is none */
    int64_t finite, nans, infinities;
} ga_summary;
GA_API ga_status ga_summarize(ga_surface surface, const ga_observer *observer, ga_summary *summary,
                              ga_error *error);
GA_API ga_summary ga_summary_merge(ga_summary a, ga_summary b);

/* Colours are 0xAARRGGBB. These two are on no scale. */
#define GA_NAN_COLOUR 0xffff2bd6U
#define GA_INFINITY_COLOUR 0xff00e5ffU

/* A surface in colours, which draws in a time that depends on the picture's size, not the
 * surface's. It holds the surface's matrices. */
typedef struct ga_heat_map ga_heat_map;

/* The colours span `scale`, so maps that share one can be compared. Distances start at 0. */
GA_API ga_status ga_heat_map_create(ga_surface surface, ga_summary scale,
                                    const ga_observer *observer, ga_heat_map **map,
                                    ga_error *error);
GA_API void ga_heat_map_free(ga_heat_map *map);

/* The value and the colour at `fraction` of the way along the scale. The value has enough digits
 * to tell the ends apart. */
GA_API const char *ga_heat_map_label(const ga_heat_map *map, double fraction,
                                     char text[GA_TEXT_SIZE]);
GA_API uint32_t ga_heat_map_colour(const ga_heat_map *map, double fraction);

/* In cells, which may be cut by its edges. */
typedef struct ga_region {
    double top, left, rows, cols;
} ga_region;

/* Fills height×width pixels, row by row. A pixel that covers several cells shows the one that
 * stands out most: NaN, else infinity, else the largest distance or the value farthest from the
 * mean. So a single bad cell stays visible at any zoom. */
GA_API void ga_heat_map_draw(const ga_heat_map *map, ga_region region, int32_t width,
                             int32_t height, uint32_t *pixels);

#ifdef __cplusplus
}
#endif
#endif
