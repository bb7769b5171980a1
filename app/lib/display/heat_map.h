/* The inside of a heat map. Each cell gets a one-byte rank that grows with how much its colour
 * stands out, so the cell that a block of cells should show is simply the one of highest rank. A
 * pyramid of such maxima lets a picture read a few entries per pixel, however large the surface. */
#ifndef GA_DISPLAY_HEAT_MAP_H
#define GA_DISPLAY_HEAT_MAP_H

#include "display/scale.h"
#include "display/surface.h"

enum { GA_RANKS = 256, GA_MAX_LEVELS = 64 };

typedef struct ga_level {
    int64_t rows, cols;
    int64_t block_rows, block_cols; /* cells per entry */
    uint8_t *ranks;
} ga_level;

struct ga_heat_map {
    ga_surface surface;
    ga_scale scale;
    uint32_t rank_colour[GA_RANKS];
    int level_count;
    ga_level levels[GA_MAX_LEVELS];
    ga_trace *tree; /* only of a single row or column */
};

ga_status ga_heat_map_add_tree(ga_heat_map *map, const ga_observer *observer, ga_error *error);

typedef struct ga_cell_range {
    int64_t first, end;
} ga_cell_range;

/* One direction of a picture, measured in the entries of a level. */
typedef struct ga_pixel_axis {
    double start, step;
    int64_t pixels, entries;
} ga_pixel_axis;

/* Where entries outnumber pixels, each entry belongs to exactly one pixel. */
ga_cell_range ga_pixel_span(const ga_pixel_axis *along, int64_t pixel);

#endif
