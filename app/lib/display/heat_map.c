/* Making a heat map's pyramid. */
#include "display/heat_map.h"

#include "core/error.h"

#include <stdlib.h>

enum {
    UNCHECKED_RANK = 0,
    SHADES = GA_RANKS - 3,
    INFINITY_RANK = GA_RANKS - 2,
    NAN_RANK = GA_RANKS - 1,
    COARSEST_SIDE = 256
};

typedef struct ranking {
    const ga_heat_map *map;
    uint8_t shade_rank[SHADES];
} ranking;

static inline int shade_of(const ga_scale *scale, double value)
{
    /* Upwards, so that no difference, however small, has the shade of none. */
    const double fraction = ga_scale_fraction(scale, value);
    const bool is_above = (fraction > 0) | (!scale->is_log & (value > scale->low));
    return (int)(fraction * (SHADES - 2)) + is_above;
}

/* Ranks the shades outwards from the most ordinary one. */
static ranking rank_shades(ga_heat_map *map)
{
    ranking result = {.map = map};
    const int ordinary = shade_of(&map->scale, map->scale.ordinary);
    int below = ordinary;
    int above = ordinary + 1;
    for (int rank = UNCHECKED_RANK + 1; rank < INFINITY_RANK; rank++) {
        const bool down = above == SHADES || (below >= 0 && ordinary - below <= above - ordinary);
        const int shade = down ? below-- : above++;
        result.shade_rank[shade] = (uint8_t)rank;
        map->rank_colour[rank] = ga_scale_colour(&map->scale, (double)shade / (SHADES - 1));
    }
    map->rank_colour[UNCHECKED_RANK] = GA_UNCHECKED_COLOUR;
    map->rank_colour[INFINITY_RANK] = GA_INFINITY_COLOUR;
    map->rank_colour[NAN_RANK] = GA_NAN_COLOUR;
    return result;
}

static void rank_cells(void *context, int64_t piece, int64_t first, int64_t end)
{
    (void)piece;
    const ranking *by = context;
    const ga_scale scale = by->map->scale;
    double values[GA_BATCH];
    for (; first < end; first += GA_BATCH) {
        const int count = ga_batch_size(first, end);
        uint8_t *ranks = by->map->levels[0].ranks + first;
        ga_surface_read(by->map->surface, first, count, values);
        for (int i = 0; i < count; i++) {
            if (scale.kind == GA_SCALE_DISTANCES && values[i] == GA_UNCHECKED)
                ranks[i] = UNCHECKED_RANK;
            else if (isfinite(values[i]))
                ranks[i] = by->shade_rank[shade_of(&scale, values[i])];
            else
                ranks[i] = isnan(values[i]) ? NAN_RANK : INFINITY_RANK;
        }
    }
}

/* Fills entries of the level after `context`. Each takes in one or two rows and columns. */
static void shrink(void *context, int64_t piece, int64_t first, int64_t end)
{
    (void)piece;
    const ga_level from = ((const ga_level *)context)[0];
    const ga_level to = ((const ga_level *)context)[1];
    const int64_t tall = to.block_rows / from.block_rows;
    const int64_t wide = to.block_cols / from.block_cols;
    for (int64_t row = first / to.cols, col = first % to.cols; first < end; row++, col = 0) {
        const uint8_t *upper = from.ranks + row * tall * from.cols;
        const uint8_t *lower = from.ranks + (ga_min((row + 1) * tall, from.rows) - 1) * from.cols;
        for (; col < to.cols && first < end; col++, first++) {
            const int64_t left = col * wide;
            const int64_t right = ga_min(left + wide, from.cols) - 1;
            to.ranks[first] = (uint8_t)ga_max(ga_max(upper[left], upper[right]),
                                              ga_max(lower[left], lower[right]));
        }
    }
}

/* The short side of a thin surface keeps its entries, because a picture stretches that side. */
static int64_t shrink_factor(int64_t side, int64_t other_side)
{
    return side > COARSEST_SIDE && 2 * side > other_side ? 2 : 1;
}

static ga_status add_level(ga_heat_map *map, ga_level level, ga_piece_task *fill, void *context,
                           const ga_observer *observer, ga_error *error)
{
    const int64_t entries = level.rows * level.cols;
    level.ranks = malloc((size_t)entries);
    if (!level.ranks)
        return ga_fail_memory(error, entries);
    map->levels[map->level_count++] = level;
    return ga_for_pieces(entries, ga_piece_size(entries), fill, context, "Drawing", observer,
                         error);
}

static ga_status build(ga_heat_map *map, const ga_observer *observer, ga_error *error)
{
    const ga_matrix *matrix = map->surface.matrix;
    ranking by = rank_shades(map);
    GA_TRY(add_level(map, (ga_level){matrix->rows, matrix->cols, 1, 1, NULL}, rank_cells, &by,
                     observer, error));
    for (ga_level *from = map->levels; ga_max(from->rows, from->cols) > COARSEST_SIDE; from++) {
        const int64_t tall = shrink_factor(from->rows, from->cols);
        const int64_t wide = shrink_factor(from->cols, from->rows);
        const ga_level next = {ga_ceil_div(from->rows, tall), ga_ceil_div(from->cols, wide),
                               from->block_rows * tall, from->block_cols * wide, NULL};
        GA_TRY(add_level(map, next, shrink, from, observer, error));
    }
    const bool is_vector = matrix->rows == 1 || matrix->cols == 1;
    return is_vector ? ga_heat_map_add_tree(map, observer, error) : GA_OK;
}

ga_status ga_heat_map_create(ga_surface surface, ga_summary scale, const ga_observer *observer,
                             ga_heat_map **map, ga_error *error)
{
    *map = NULL;
    GA_TRY(ga_surface_check(surface, error));
    ga_heat_map *made = NULL;
    GA_TRY(ga_allocate(made, 1, error));
    *made = (ga_heat_map){.surface = surface, .scale = ga_scale_of(surface, scale)};
    ga_matrix_retain(surface.matrix);
    ga_matrix_retain(surface.other);
    ga_matrix_retain(surface.allowed);

    const ga_status status = build(made, observer, error);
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
    free(map->tree);
    ga_matrix_release((ga_matrix *)map->surface.matrix);
    ga_matrix_release((ga_matrix *)map->surface.other);
    ga_matrix_release((ga_matrix *)map->surface.allowed);
    free(map);
}

const char *ga_heat_map_label(const ga_heat_map *map, double fraction, char text[GA_TEXT_SIZE])
{
    return ga_scale_label(&map->scale, fraction, text);
}

uint32_t ga_heat_map_colour(const ga_heat_map *map, double fraction)
{
    return ga_scale_colour(&map->scale, fraction);
}
