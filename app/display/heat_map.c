/* Heat maps. Each cell gets a one-byte rank that grows with how much its colour stands out, so the
 * cell that a block of cells should show is simply the one of highest rank. A pyramid of such
 * maxima lets a picture read a few entries per pixel, however large the surface is. */
#include "core/error.h"
#include "display/surface.h"
#include "platform/threads.h"

#include <stdlib.h>

enum {
    SHADES = 254,
    INFINITY_RANK = 254,
    NAN_RANK = 255,
    STOPS = 11,
    MAX_LEVELS = 64,
    COARSEST_SIDE = 1024,
    BAND_ENTRIES = 1 << 18
};

/* Viridis and magma (van der Walt, Smith and Firing; CC0), which are perceptually uniform. */
static const uint32_t value_stops[STOPS] = {0x440154, 0x482475, 0x414487, 0x355f8d,
                                            0x2a788e, 0x21918c, 0x22a884, 0x44bf70,
                                            0x7ad151, 0xbddf26, 0xfde725};
static const uint32_t distance_stops[STOPS] = {0x000004, 0x140e36, 0x3b0f70, 0x641a80,
                                               0x8c2981, 0xb73779, 0xde4968, 0xf7705c,
                                               0xfe9f6d, 0xfecf92, 0xfcfdbf};

typedef struct level {
    int64_t rows, cols;
    int64_t block_rows, block_cols; /* cells per entry */
    uint8_t *ranks;                 /* NULL in the first level, which is the surface itself */
} level;

struct ga_heat_map {
    ga_surface surface;
    double low, high;
    uint8_t shade_rank[SHADES];
    uint32_t rank_colour[NAN_RANK + 1];
    int level_count;
    level levels[MAX_LEVELS];
};

/* ---- The scale ----------------------------------------------------------------------------- */

const char *ga_heat_map_label(const ga_heat_map *map, double fraction, char text[GA_TEXT_SIZE])
{
    const double value = map->low * (1 - fraction) + map->high * fraction;
    const double size = fabs(value);
    double digits = 3;
    if (map->high > map->low)
        digits = fmax(digits, ceil(log10(size / (map->high - map->low))) + 2);
    if (size < 1e7) /* all of its whole part is shorter than an exponent */
        digits = fmax(digits, floor(log10(size)) + 1);
    ga_format_scalar((ga_scalar){value, 0}, GA_FLOAT64, (int)fmin(digits, 17), text);
    return text;
}

uint32_t ga_heat_map_colour(const ga_heat_map *map, double fraction)
{
    const uint32_t *stops = map->surface.other ? distance_stops : value_stops;
    const double position = fmin(fmax(fraction, 0), 1) * (STOPS - 1);
    const int64_t stop = ga_min((int64_t)position, STOPS - 2);
    uint32_t colour = 0xff000000U;
    for (int shift = 0; shift < 24; shift += 8) {
        const double from = (stops[stop] >> shift) & 0xff;
        const double to = (stops[stop + 1] >> shift) & 0xff;
        colour |= (uint32_t)lround(from + (to - from) * (position - (double)stop)) << shift;
    }
    return colour;
}

static inline int shade_of(const ga_heat_map *map, double value)
{
    /* Halved, because high - low itself may overflow. */
    const double fraction = (value / 2 - map->low / 2) / (map->high / 2 - map->low / 2);
    if (isnan(fraction)) /* the scale is a single value */
        return map->surface.other ? 0 : SHADES / 2;
    if (fraction <= 0)
        return 0;
    /* Upwards, so that no difference, however small, has the shade of none. */
    return fraction >= 1 ? SHADES - 1 : 1 + (int)(fraction * (SHADES - 1));
}

/* Ranks the shades outwards from the most ordinary one. */
static void rank_shades(ga_heat_map *map, int ordinary)
{
    int below = ordinary;
    int above = ordinary + 1;
    for (int rank = 0; rank < SHADES; rank++) {
        const bool down = above == SHADES || (below >= 0 && ordinary - below <= above - ordinary);
        const int shade = down ? below-- : above++;
        map->shade_rank[shade] = (uint8_t)rank;
        map->rank_colour[rank] = ga_heat_map_colour(map, (double)shade / (SHADES - 1));
    }
    map->rank_colour[INFINITY_RANK] = GA_INFINITY_COLOUR;
    map->rank_colour[NAN_RANK] = GA_NAN_COLOUR;
}

/* ---- The pyramid --------------------------------------------------------------------------- */

typedef struct span {
    int64_t first, end;
} span;

static inline uint8_t cell_rank(const ga_heat_map *map, int64_t index)
{
    const double value = ga_surface_at(map->surface, index);
    if (isfinite(value))
        return map->shade_rank[shade_of(map, value)];
    return isnan(value) ? NAN_RANK : INFINITY_RANK;
}

static inline uint8_t highest_rank(const ga_heat_map *map, const level *from, span rows, span cols)
{
    uint8_t highest = 0;
    for (int64_t row = rows.first; row < rows.end; row++) {
        for (int64_t i = row * from->cols + cols.first; i < row * from->cols + cols.end; i++) {
            const uint8_t rank = from->ranks ? from->ranks[i] : cell_rank(map, i);
            highest = rank > highest ? rank : highest;
        }
    }
    return highest;
}

typedef struct level_work {
    const ga_heat_map *map;
    const level *from, *to;
    const ga_observer *observer;
    int64_t band_rows, bands;
} level_work;

static void fill_band(void *context, int64_t band)
{
    const level_work *work = context;
    const level *from = work->from;
    const level *to = work->to;
    const int64_t tall = to->block_rows / from->block_rows;
    const int64_t wide = to->block_cols / from->block_cols;
    const int64_t end = ga_min((band + 1) * work->band_rows, to->rows);
    for (int64_t row = band * work->band_rows; row < end; row++) {
        const span rows = {row * tall, ga_min((row + 1) * tall, from->rows)};
        for (int64_t col = 0; col < to->cols; col++) {
            const span cols = {col * wide, ga_min((col + 1) * wide, from->cols)};
            to->ranks[row * to->cols + col] = highest_rank(work->map, from, rows, cols);
        }
    }
}

static bool report_bands(void *context, int64_t started)
{
    const level_work *work = context;
    return ga_progress(work->observer, "Drawing", (double)started / (double)work->bands);
}

/* The short side of a thin surface keeps its entries, because a picture stretches that side. */
static int64_t shrink_factor(int64_t side, int64_t other_side)
{
    return side > COARSEST_SIDE && 2 * side > other_side ? 2 : 1;
}

static ga_status add_levels(ga_heat_map *map, const ga_observer *observer, ga_error *error)
{
    for (const level *from = map->levels; ga_max(from->rows, from->cols) > COARSEST_SIDE; from++) {
        const int64_t tall = shrink_factor(from->rows, from->cols);
        const int64_t wide = shrink_factor(from->cols, from->rows);
        level *to = &map->levels[map->level_count++];
        *to = (level){ga_ceil_div(from->rows, tall), ga_ceil_div(from->cols, wide),
                      from->block_rows * tall, from->block_cols * wide, NULL};
        to->ranks = malloc((size_t)(to->rows * to->cols));
        if (!to->ranks)
            return ga_fail_memory(error, to->rows * to->cols);

        const int64_t band_rows = ga_ceil_div(BAND_ENTRIES, to->cols);
        level_work work = {map, from, to, observer, band_rows, ga_ceil_div(to->rows, band_rows)};
        if (!ga_parallel_for(work.bands, fill_band, report_bands, &work))
            return ga_fail_cancelled(error);
    }
    return GA_OK;
}

ga_status ga_heat_map_create(ga_surface surface, ga_summary scale, const ga_observer *observer,
                             ga_heat_map **map, ga_error *error)
{
    *map = NULL;
    GA_TRY(ga_surface_check(surface, error));
    ga_heat_map *made = malloc(sizeof *made);
    if (!made)
        return ga_fail_memory(error, sizeof *made);
    *made = (ga_heat_map){
        .surface = {ga_matrix_retain(surface.matrix), ga_matrix_retain(surface.other)},
        .low = surface.other || scale.finite == 0 ? 0 : scale.min,
        .high = scale.finite == 0 ? 0 : scale.max,
        .level_count = 1,
        .levels = {{surface.matrix->rows, surface.matrix->cols, 1, 1, NULL}}};
    rank_shades(made, surface.other ? 0 : shade_of(made, scale.mean));

    const ga_status status = add_levels(made, observer, error);
    if (status == GA_OK)
        *map = made;
    else
        ga_heat_map_free(made);
    return status;
}

void ga_heat_map_free(ga_heat_map *map)
{
    if (!map)
        return;
    for (int i = 0; i < map->level_count; i++)
        free(map->levels[i].ranks);
    ga_matrix_release((ga_matrix *)map->surface.matrix);
    ga_matrix_release((ga_matrix *)map->surface.other);
    free(map);
}

/* ---- Pictures ------------------------------------------------------------------------------ */

/* One direction of a picture, measured in the entries of a level. */
typedef struct axis {
    double start, step;
    int64_t pixels, entries;
} axis;

static inline int64_t clamp_entry(double position, int64_t least, int64_t most)
{
    if (position >= (double)most)
        return most;
    return position > (double)least ? (int64_t)position : least;
}

/* Where entries outnumber pixels, each entry belongs to exactly one pixel. */
static inline span pixel_span(const axis *along, int64_t pixel)
{
    const double offset = along->step < 1 ? 0.5 : 0;
    const int64_t first =
        clamp_entry(along->start + ((double)pixel + offset) * along->step, 0, along->entries - 1);
    if (along->step < 1)
        return (span){first, first + 1};
    const double end = along->start + (double)(pixel + 1) * along->step;
    const bool last = pixel + 1 == along->pixels;
    return (span){first, clamp_entry(last ? ceil(end) : end, first + 1, along->entries)};
}

/* The coarsest level whose entries are no larger than a pixel. */
static const level *level_for(const ga_heat_map *map, double rows_per_pixel, double cols_per_pixel)
{
    const level *chosen = &map->levels[map->level_count - 1];
    while ((double)chosen->block_rows > fmax(rows_per_pixel, 1) ||
           (double)chosen->block_cols > fmax(cols_per_pixel, 1))
        chosen--;
    return chosen;
}

void ga_heat_map_draw(const ga_heat_map *map, ga_region region, int32_t width, int32_t height,
                      uint32_t *pixels)
{
    const level *from = level_for(map, region.rows / height, region.cols / width);
    const double tall = (double)from->block_rows;
    const double wide = (double)from->block_cols;
    const axis down = {region.top / tall, region.rows / tall / height, height, from->rows};
    const axis across = {region.left / wide, region.cols / wide / width, width, from->cols};
    for (int64_t y = 0; y < height; y++) {
        const span rows = pixel_span(&down, y);
        for (int64_t x = 0; x < width; x++)
            *pixels++ = map->rank_colour[highest_rank(map, from, rows, pixel_span(&across, x))];
    }
}
