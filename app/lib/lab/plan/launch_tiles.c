/* The blocks of a launch as a chequerboard, however many they are. */
#include "core/dtype.h"
#include "gpuarith.h"

typedef struct board {
    ga_box window;
    void (*visit)(void *user, ga_box part);
    void *user;
} board;

/* A power of two, so that zooming splits tiles rather than shifts them. */
static int64_t blocks_for(int64_t places, int64_t block)
{
    int64_t blocks = 1;
    while (blocks * block < places)
        blocks *= 2;
    return blocks;
}

static ga_box overlap(ga_box a, ga_box b)
{
    const int64_t top = ga_max(a.top, b.top);
    const int64_t left = ga_max(a.left, b.left);
    return (ga_box){top, left, ga_min(a.top + a.rows, b.top + b.rows) - top,
                    ga_min(a.left + a.cols, b.left + b.cols) - left};
}

static void show(const board *b, ga_box box)
{
    const ga_box part = overlap(box, b->window);
    if (part.rows > 0 && part.cols > 0)
        b->visit(b->user, part);
}

static void tile_plane(const board *b, int64_t high, int64_t wide)
{
    const ga_box w = b->window;
    for (int64_t y = w.top / high; y * high < w.top + w.rows; y++)
        for (int64_t x = w.left / wide; x * wide < w.left + w.cols; x++)
            if ((x + y) % 2 == 1)
                show(b, (ga_box){y * high, x * wide, high, wide});
}

/* A tile is `length` places in row order, and the last one ends at `end`. */
static void tile_line(const board *b, int64_t width, int64_t length, int64_t end)
{
    const ga_box w = b->window;
    for (int64_t row = w.top, rows = 1; row < w.top + w.rows; row += rows) {
        const int64_t start = row * width;
        const int64_t first = start / length;
        rows = ga_max(1, (ga_min((first + 1) * length, end) - start) / width);
        const int64_t stop = ga_min(start + w.left + w.cols, end);
        if (start >= end)
            return;
        for (int64_t tile = (start + w.left) / length | 1; tile * length < stop; tile += 2)
            show(b,
                 (ga_box){row, tile * length - start, rows, ga_min(length, end - tile * length)});
    }
}

void ga_launch_tiles(const ga_launch_map *map, ga_box window, int64_t rows, int64_t cols,
                     void (*visit)(void *user, ga_box part), void *user, int64_t blocks[2])
{
    const ga_launch_shape *s = &map->shape;
    board b = {overlap(window, (ga_box){0, 0, map->rows, map->cols}), visit, user};
    rows = ga_min(rows, map->rows);
    cols = ga_min(cols, map->cols);
    if (s->is_linear) {
        blocks[0] = blocks_for(rows > 1 ? rows * map->cols : cols, s->block[0]);
        blocks[1] = 1;
        tile_line(&b, map->cols, blocks[0] * s->block[0], map->threads);
    } else {
        blocks[0] = blocks_for(cols, s->block[0]);
        blocks[1] = blocks_for(rows, s->block[1]);
        b.window = overlap(b.window, (ga_box){0, 0, (int64_t)s->grid[1] * s->block[1],
                                              (int64_t)s->grid[0] * s->block[0]});
        tile_plane(&b, blocks[1] * s->block[1], blocks[0] * s->block[0]);
    }
    for (int i = 0; i < 2; i++)
        blocks[i] = ga_min(blocks[i], s->grid[i]);
}
