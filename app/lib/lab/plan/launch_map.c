/* Where the threads of a launch lie, under the standard mapping. */
#include "core/dtype.h"
#include "core/format.h"
#include "lab/plan/occupancy.h"

#include <inttypes.h>
#include <math.h>

enum { X, Y };
#define MOST_CELLS (INT64_C(1) << 46) /* so that an idle thread's index cannot overflow */

/* How many threads the grid has along an axis. */
static int64_t extent(const ga_launch_shape *shape, int axis)
{
    return (int64_t)shape->grid[axis] * shape->block[axis];
}

static bool is_possible(const ga_launch_shape *s)
{
    return s->rows > 0 && s->cols > 0 && s->rows <= MOST_CELLS / s->cols && s->grid[X] > 0 &&
           s->grid[Y] > 0 && s->grid[Y] <= GA_MAX_GRID_Y && s->block[X] > 0 && s->block[Y] > 0 &&
           s->block[X] <= GA_MAX_BLOCK_THREADS / s->block[Y] &&
           (!s->is_linear || extent(s, Y) == 1) && extent(s, Y) <= INT64_MAX / 2 / s->cols;
}

static ga_place_kind kind_beyond(const ga_launch_shape *shape)
{
    return shape->is_looping ? GA_PLACE_LOOPED : GA_PLACE_UNCOVERED;
}

/* A row holds an odd number of blocks, or a block holds whole rows: either gives a chequerboard. */
static int64_t fold_width(int64_t places, int64_t block)
{
    int64_t width = (int64_t)ceil(sqrt((double)places));
    if (width > block)
        return (width / block | 1) * block;
    while (block % width != 0)
        width++;
    return width;
}

/* The places from `first` up to `end` in row order: the rest of a row, whole rows, and the start of
 * one. Returns how many of these there are. */
static size_t boxes_of_run(int64_t width, int64_t first, int64_t end, ga_box boxes[3])
{
    size_t count = 0;
    while (first < end) {
        const int64_t left = first % width;
        const int64_t rows = left == 0 ? ga_max(1, (end - first) / width) : 1;
        const int64_t cols = ga_min(width - left, end - first);
        boxes[count++] = (ga_box){first / width, left, rows, cols};
        first += rows * cols;
    }
    return count;
}

static void add_area(ga_launch_map *map, ga_place_kind kind, ga_box box)
{
    if (box.rows > 0 && box.cols > 0)
        map->areas[map->area_count++] = (ga_launch_area){kind, box};
}

static void add_run(ga_launch_map *map, ga_place_kind kind, int64_t first, int64_t end)
{
    ga_box boxes[3];
    const size_t count = boxes_of_run(map->cols, first, end, boxes);
    for (size_t i = 0; i < count; i++)
        add_area(map, kind, boxes[i]);
}

/* These two return how many threads lie on a cell. */
static int64_t lay_out_line(ga_launch_map *map)
{
    const ga_launch_shape *shape = &map->shape;
    const int64_t cells = shape->rows * shape->cols;
    const int64_t places = ga_max(cells, map->threads);
    const int64_t covered = ga_min(cells, map->threads);
    map->is_folded = shape->rows == 1 || shape->cols == 1;
    map->cols = map->is_folded ? fold_width(places, shape->block[X]) : shape->cols;
    map->rows = ga_ceil_div(places, map->cols);
    add_run(map, GA_PLACE_COVERED, 0, covered);
    add_run(map, covered == cells ? GA_PLACE_IDLE : kind_beyond(shape), covered, places);
    return covered;
}

static int64_t lay_out_plane(ga_launch_map *map)
{
    const ga_launch_shape *shape = &map->shape;
    const int64_t high = extent(shape, Y);
    const int64_t wide = extent(shape, X);
    const int64_t rows = ga_min(shape->rows, high);
    const int64_t cols = ga_min(shape->cols, wide);
    map->rows = ga_max(shape->rows, high);
    map->cols = ga_max(shape->cols, wide);
    add_area(map, GA_PLACE_COVERED, (ga_box){0, 0, rows, cols});
    add_area(map, kind_beyond(shape), (ga_box){0, cols, rows, shape->cols - cols});
    add_area(map, kind_beyond(shape), (ga_box){rows, 0, shape->rows - rows, shape->cols});
    add_area(map, GA_PLACE_IDLE, (ga_box){0, cols, rows, wide - cols});
    add_area(map, GA_PLACE_IDLE, (ga_box){rows, 0, high - rows, wide});
    return rows * cols;
}

static void summarize(ga_launch_map *map)
{
    const ga_launch_shape *s = &map->shape;
    if (s->is_linear)
        GA_APPEND(map->summary, "%s of %s", ga_count_text(s->grid[X], "block"),
                  ga_count_text(s->block[X], "thread"));
    else
        GA_APPEND(map->summary, "%d×%d blocks of %d×%d threads", s->grid[X], s->grid[Y],
                  s->block[X], s->block[Y]);
    GA_APPEND(map->summary, " over %" PRId64 "×%" PRId64 " cells", s->rows, s->cols);
    if (map->is_folded)
        GA_APPEND(map->summary, ", drawn in rows of %s", ga_count_text(map->cols, NULL));
}

static void describe(ga_launch_map *map)
{
    const ga_launch_shape *s = &map->shape;
    if (s->rows * s->cols == 1 && s->grid[X] > 1) {
        GA_APPEND(map->sentence,
                  "The result is one cell, so this cannot show how the threads share "
                  "out an input, as those of a reduction do.");
        return;
    }
    if (map->cells_beyond > 0)
        GA_APPEND(map->sentence, "The grid misses %s of %s%s",
                  ga_count_text(map->cells_beyond, NULL), ga_count_text(s->rows * s->cols, "cell"),
                  s->is_looping ? ", so its threads loop." : ", unless each thread makes several.");
    if (map->idle_threads > 0) {
        const double share = 100.0 * (double)map->idle_threads / (double)map->threads;
        GA_APPEND(map->sentence, "%s%s of %s", map->cells_beyond > 0 ? " " : "",
                  ga_count_text(map->idle_threads, NULL), ga_count_text(map->threads, "thread"));
        if (share >= 0.1 && share < 99.9)
            GA_APPEND(map->sentence, " (%s%%)", ga_figure_text(share));
        GA_APPEND(map->sentence, " %s idle, beyond the matrix.",
                  map->idle_threads == 1 ? "is" : "are");
    }
    if (!map->sentence[0])
        GA_APPEND(map->sentence,
                  "The grid fits exactly: every cell has a thread, and none is idle.");
}

bool ga_launch_map_make(const ga_launch_shape *shape, ga_launch_map *map)
{
    if (!is_possible(shape))
        return false;
    *map = (ga_launch_map){.shape = *shape, .threads = extent(shape, X) * extent(shape, Y)};
    const int64_t covered = shape->is_linear ? lay_out_line(map) : lay_out_plane(map);
    map->idle_threads = map->threads - covered;
    map->cells_beyond = shape->rows * shape->cols - covered;
    summarize(map);
    describe(map);
    return true;
}

static ga_place_kind kind_at(const ga_launch_map *map, int64_t row, int64_t col)
{
    for (size_t i = 0; i < map->area_count; i++) {
        const ga_box *box = &map->areas[i].box;
        if (row >= box->top && row < box->top + box->rows && col >= box->left &&
            col < box->left + box->cols)
            return map->areas[i].kind;
    }
    return GA_PLACE_EMPTY;
}

ga_place ga_launch_place(const ga_launch_map *map, int64_t row, int64_t col)
{
    const ga_launch_shape *s = &map->shape;
    ga_place place = {.kind = kind_at(map, row, col)};
    if (place.kind == GA_PLACE_EMPTY)
        return place;
    place.index = row * (s->is_linear ? map->cols : s->cols) + col;
    const bool is_row = map->is_folded && s->rows == 1;
    place.row = is_row ? 0 : map->is_folded ? place.index : row;
    place.col = is_row ? place.index : map->is_folded ? 0 : col;
    if (place.kind == GA_PLACE_UNCOVERED)
        return place;
    const int64_t at[2] = {s->is_linear ? place.index : col, s->is_linear ? 0 : row};
    for (int axis = X; axis <= Y; axis++) {
        place.block[axis] = (int32_t)(at[axis] % extent(s, axis) / s->block[axis]);
        place.thread[axis] = (int32_t)(at[axis] % s->block[axis]);
    }
    const int32_t rank = place.thread[Y] * s->block[X] + place.thread[X];
    place.warp = rank / GA_WARP;
    place.lane = rank % GA_WARP;
    const int64_t first = at[X] - place.thread[X];
    place.boxes[0] = (ga_box){row - place.thread[Y], first, s->block[Y], s->block[X]};
    place.box_count =
        s->is_linear ? boxes_of_run(map->cols, first, first + s->block[X], place.boxes) : 1;
    return place;
}
