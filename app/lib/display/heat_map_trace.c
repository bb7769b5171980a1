/* Line plots. The extents of blocks of cells are the leaves of a binary tree, in which node i joins
 * nodes 2i and 2i + 1, so any run of cells is a few nodes and the loose cells at its ends. */
#include "core/error.h"
#include "display/heat_map.h"

enum { BLOCK = 64 };

static const ga_trace empty = {.low = 1, .high = 0};

static inline ga_trace join(ga_trace a, ga_trace b)
{
    return (ga_trace){a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high,
                      a.has_nan || b.has_nan, a.has_infinity || b.has_infinity,
                      a.has_unchecked || b.has_unchecked};
}

/* Of fewer than two blocks' cells. */
static ga_trace read_extent(const ga_heat_map *map, int64_t first, int64_t end)
{
    double values[2 * BLOCK];
    const int count = (int)(end - first);
    ga_surface_read(map->surface, first, count, values);
    ga_trace extent = empty;
    double low = INFINITY;
    double high = -INFINITY;
    for (int i = 0; i < count; i++) {
        if (map->surface.other && values[i] == GA_UNCHECKED) {
            extent.has_unchecked = true;
        } else if (isfinite(values[i])) {
            const double value = map->scale.is_log ? fabs(values[i]) : values[i];
            low = value < low ? value : low;
            high = value > high ? value : high;
        } else {
            *(isnan(values[i]) ? &extent.has_nan : &extent.has_infinity) = true;
        }
    }
    if (low <= high) {
        extent.low = (float)ga_scale_fraction(&map->scale, low);
        extent.high = (float)ga_scale_fraction(&map->scale, high);
    }
    return extent;
}

static int64_t leaf_count(const ga_heat_map *map)
{
    return ga_surface_cells(map->surface) / BLOCK;
}

/* Takes the blocks that begin in the piece. */
static void fill_leaves(void *context, int64_t piece, int64_t first, int64_t end)
{
    (void)piece;
    const ga_heat_map *map = context;
    for (int64_t block = ga_ceil_div(first, BLOCK); block * BLOCK < end; block++)
        map->tree[leaf_count(map) + block] = read_extent(map, block * BLOCK, (block + 1) * BLOCK);
}

ga_status ga_heat_map_add_tree(ga_heat_map *map, const ga_observer *observer, ga_error *error)
{
    const int64_t leaves = leaf_count(map);
    const size_t nodes = 2 * (size_t)leaves + 1;
    GA_TRY(ga_allocate(map->tree, nodes, error));
    GA_TRY(ga_for_pieces(leaves * BLOCK, ga_piece_size(leaves * BLOCK), fill_leaves, map, "Drawing",
                         observer, error));
    for (int64_t node = leaves - 1; node > 0; node--)
        map->tree[node] = join(map->tree[2 * node], map->tree[2 * node + 1]);
    return GA_OK;
}

static ga_trace extent_of(const ga_heat_map *map, ga_cell_range cells)
{
    int64_t left = ga_ceil_div(cells.first, BLOCK);
    int64_t right = cells.end / BLOCK;
    if (left >= right)
        return read_extent(map, cells.first, cells.end);
    ga_trace extent = join(read_extent(map, cells.first, left * BLOCK),
                           read_extent(map, right * BLOCK, cells.end));
    for (left += leaf_count(map), right += leaf_count(map); left < right; left /= 2, right /= 2) {
        if (left % 2)
            extent = join(extent, map->tree[left++]);
        if (right % 2)
            extent = join(extent, map->tree[--right]);
    }
    return extent;
}

void ga_heat_map_trace(const ga_heat_map *map, double first, double count, int32_t width,
                       ga_trace *extents)
{
    const ga_pixel_axis along = {first, count / width, width, ga_surface_cells(map->surface)};
    for (int32_t x = 0; x < width; x++)
        extents[x] = map->tree ? extent_of(map, ga_pixel_span(&along, x)) : empty;
}
