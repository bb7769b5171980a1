/* A heat map's pixels. */
#include "display/heat_map.h"

#include <string.h>

enum { STRIP = 1024 }; /* pixel columns that are drawn together */

static int64_t clamp_entry(double position, int64_t least, int64_t most)
{
    if (position >= (double)most)
        return most;
    return position > (double)least ? (int64_t)position : least;
}

ga_cell_range ga_pixel_span(const ga_pixel_axis *along, int64_t pixel)
{
    const double offset = along->step < 1 ? 0.5 : 0;
    const int64_t first =
        clamp_entry(along->start + ((double)pixel + offset) * along->step, 0, along->entries - 1);
    if (along->step < 1)
        return (ga_cell_range){first, first + 1};
    const double end = along->start + (double)(pixel + 1) * along->step;
    const bool last = pixel + 1 == along->pixels;
    return (ga_cell_range){first, clamp_entry(last ? ceil(end) : end, first + 1, along->entries)};
}

/* The coarsest level whose entries are no larger than a pixel. */
static const ga_level *level_for(const ga_heat_map *map, double rows_per_pixel,
                                 double cols_per_pixel)
{
    const ga_level *chosen = &map->levels[map->level_count - 1];
    while ((double)chosen->block_rows > fmax(rows_per_pixel, 1) ||
           (double)chosen->block_cols > fmax(cols_per_pixel, 1))
        chosen--;
    return chosen;
}

static inline uint8_t higher(uint8_t a, uint8_t b)
{
    return a > b ? a : b;
}

static void draw_line(const ga_heat_map *map, const ga_level *from, ga_cell_range rows,
                      const ga_cell_range *cols, int count, uint32_t *pixels)
{
    uint8_t highest[STRIP] = {0};
    for (int64_t row = rows.first; row < rows.end; row++) {
        const uint8_t *ranks = from->ranks + row * from->cols;
        for (int x = 0; x < count; x++) {
            /* Most pixels cover one or two entries, in a pattern that would defeat a branch. */
            uint8_t rank = higher(ranks[cols[x].first], ranks[cols[x].end - 1]);
            for (int64_t col = cols[x].first + 1; col < cols[x].end - 1; col++)
                rank = higher(rank, ranks[col]);
            highest[x] = higher(highest[x], rank);
        }
    }
    for (int x = 0; x < count; x++)
        pixels[x] = map->rank_colour[highest[x]];
}

void ga_heat_map_draw(const ga_heat_map *map, ga_region region, int32_t width, int32_t height,
                      uint32_t *pixels)
{
    const ga_level *from = level_for(map, region.rows / height, region.cols / width);
    const double tall = (double)from->block_rows;
    const double wide = (double)from->block_cols;
    const ga_pixel_axis down = {region.top / tall, region.rows / tall / height, height, from->rows};
    const ga_pixel_axis across = {region.left / wide, region.cols / wide / width, width,
                                  from->cols};
    for (int64_t left = 0; left < width; left += STRIP) {
        const int count = (int)ga_min(width - left, STRIP);
        ga_cell_range cols[STRIP];
        for (int x = 0; x < count; x++)
            cols[x] = ga_pixel_span(&across, left + x);
        ga_cell_range above = {-1, -1};
        for (int64_t y = 0; y < height; y++) {
            const ga_cell_range rows = ga_pixel_span(&down, y);
            uint32_t *line = pixels + y * width + left;
            if (rows.first == above.first && rows.end == above.end)
                memcpy(line, line - width, (size_t)count * sizeof *line);
            else
                draw_line(map, from, rows, cols, count, line);
            above = rows;
        }
    }
}
