#include "io/cell_order.h"

#include "core/dtype.h"
#include "core/error.h"
#include "core/matrix.h"

#include <stdlib.h>

enum { INNER = GA_AXES - 1, TILE_CELLS = 1 << 16, TILE_SIDE = 1 << 8, RUN_CELLS = 32 };

ga_cell_order ga_cell_order_of(ga_shape shape, int64_t pages, ga_page_axis axis,
                               bool is_column_major)
{
    pages = ga_max(pages, 1);
    const int64_t extents[] = {shape.rows / pages, shape.cols, pages};
    const int64_t strides[] = {shape.cols, 1, shape.rows / pages * shape.cols};
    ga_cell_order order = {{1, 1, 1}, {1, 1, 1}};
    /* From the innermost loop outwards. One that goes on where the last ended is part of that. */
    for (int i = 0, at = GA_AXES; i < GA_AXES; i++) {
        const int in_file = is_column_major ? i : INNER - i;
        const int own = axis == GA_PAGES_FIRST ? (in_file + INNER) % GA_AXES : in_file;
        if (extents[own] == 1)
            continue;
        if (at == GA_AXES || strides[own] != order.stride[at] * order.extent[at])
            order.stride[--at] = strides[own];
        order.extent[at] *= extents[own];
    }
    return order;
}

bool ga_is_matrix_order(const ga_cell_order *order)
{
    return order->extent[0] * order->extent[1] == 1;
}

ga_cell_box ga_cell_box_at(const ga_cell_order *order, int64_t done, int64_t most)
{
    ga_cell_box box = {.cells = 1};
    bool is_whole = true; /* in each loop within this one */
    for (int axis = INNER; axis >= 0; axis--) {
        const int64_t extent = order->extent[axis];
        box.count[axis] = is_whole ? ga_min(extent - done % extent, most / box.cells) : 1;
        box.first_cell += done % extent * order->stride[axis];
        box.cells *= box.count[axis];
        is_whole &= box.count[axis] == extent;
        done /= extent;
    }
    return box;
}

/* A box cut into tiles. The axes are in a new order: runs go along the first. */
typedef struct tiling {
    int64_t first_cell;
    int64_t count[GA_AXES], side[GA_AXES], cell_step[GA_AXES], item_step[GA_AXES];
    ga_run_visitor *visit;
    void *context;
} tiling;

static void visit_tile(void *context, int64_t tile)
{
    const tiling *t = context;
    int64_t first[GA_AXES];
    int64_t end[GA_AXES];
    for (int i = 0; i < GA_AXES; i++) {
        const int64_t tiles = ga_ceil_div(t->count[i], t->side[i]);
        first[i] = tile % tiles * t->side[i];
        end[i] = ga_min(first[i] + t->side[i], t->count[i]);
        tile /= tiles;
    }
    /* A longer run would evict its own cache lines before the next one uses the rest of them. */
    const int64_t most = t->cell_step[0] == t->item_step[0] ? t->side[0] : RUN_CELLS;
    for (int64_t z = first[2]; z < end[2]; z++)
        for (int64_t x = first[0]; x < end[0]; x += most)
            for (int64_t y = first[1]; y < end[1]; y++)
                t->visit(t->context, (ga_cell_run){t->first_cell + x * t->cell_step[0] +
                                                       y * t->cell_step[1] + z * t->cell_step[2],
                                                   t->cell_step[0],
                                                   x * t->item_step[0] + y * t->item_step[1] +
                                                       z * t->item_step[2],
                                                   t->item_step[0], ga_min(most, end[0] - x)});
}

/* Runs go where the matrix's cells are nearest together, and each is followed by its neighbour in
 * the file. Where that makes short runs, the two change places. */
static void choose_axes(const ga_cell_order *order, const ga_cell_box *box, int axes[GA_AXES])
{
    int near = INNER;
    for (int axis = 0; axis < INNER; axis++)
        if (box->count[axis] > 1 && order->stride[axis] < order->stride[near])
            near = axis;
    const int other = near == INNER ? INNER - 1 : INNER;
    const bool swaps = box->count[near] < ga_min(box->count[other], RUN_CELLS);
    axes[0] = swaps ? other : near;
    axes[1] = swaps ? near : other;
    axes[2] = GA_AXES - near - other;
}

ga_status ga_cell_box_visit(const ga_cell_order *order, const ga_cell_box *box,
                            ga_run_visitor *visit, void *context, ga_meter *meter, double from,
                            double to, ga_error *error)
{
    const int64_t item_steps[] = {box->count[1] * box->count[2], box->count[2], 1};
    tiling t = {box->first_cell, .visit = visit, .context = context};
    int axes[GA_AXES];
    choose_axes(order, box, axes);
    int64_t room = TILE_CELLS;
    int64_t tiles = 1;
    for (int i = 0; i < GA_AXES; i++) {
        t.count[i] = box->count[axes[i]];
        t.cell_step[i] = order->stride[axes[i]];
        t.item_step[i] = item_steps[axes[i]];
        t.side[i] =
            ga_min(t.count[i], i == 0 ? room / ga_min(box->count[axes[1]], TILE_SIDE) : room);
        room /= t.side[i];
        tiles *= ga_ceil_div(t.count[i], t.side[i]);
    }
    return ga_meter_run(meter, from, to, tiles, visit_tile, &t, error);
}

/* Inlined, so that `size` is a constant. */
static inline __attribute__((always_inline)) void copy_values(char *to, int64_t to_step,
                                                              const char *from, int64_t from_step,
                                                              int64_t count, size_t size)
{
    for (int64_t i = 0; i < count; i++)
        memcpy(to + i * to_step, from + i * from_step, size);
}

void ga_copy_spaced(char *to, int64_t to_step, const char *from, int64_t from_step, int64_t count,
                    size_t size)
{
    if (size == 1)
        copy_values(to, to_step, from, from_step, count, 1);
    else if (size == 2)
        copy_values(to, to_step, from, from_step, count, 2);
    else if (size == 4)
        copy_values(to, to_step, from, from_step, count, 4);
    else if (size == 8)
        copy_values(to, to_step, from, from_step, count, 8);
    else if (size == 16)
        copy_values(to, to_step, from, from_step, count, 16);
    else
        copy_values(to, to_step, from, from_step, count, size);
}

/* ---- Writing --------------------------------------------------------------------------------- */

ga_cell_feed ga_feed_of(const ga_matrix *matrix, ga_page_axis axis, bool is_column_major)
{
    return (ga_cell_feed){
        matrix, ga_cell_order_of(ga_matrix_shape(matrix), matrix->pages, axis, is_column_major),
        .size = ga_dtype_size(matrix->dtype)};
}

static void gather(void *context, ga_cell_run run)
{
    const ga_cell_feed *feed = context;
    const int64_t size = (int64_t)feed->size;
    const int64_t cell_size = (int64_t)ga_dtype_size(feed->matrix->dtype);
    for (int64_t i = 0; feed->widens && i < run.count; i++)
        ga_cell_store(
            feed->buffer, GA_FLOAT32, run.item + i * run.item_step,
            ga_cell_load(feed->matrix->cells, feed->matrix->dtype, run.cell + i * run.cell_step));
    if (!feed->widens)
        ga_copy_spaced(feed->buffer + run.item * size, run.item_step * size,
                       (const char *)feed->matrix->cells + run.cell * cell_size + feed->offset,
                       run.cell_step * cell_size, run.count, feed->size);
}

bool ga_feed_next(ga_cell_feed *feed, ga_span *bytes)
{
    const int64_t cells = feed->matrix->rows * feed->matrix->cols;
    const int64_t size = (int64_t)feed->size;
    const char *start = feed->matrix->cells;
    *bytes = (ga_span){start, start};
    if (feed->done == cells) { /* an archive may have many feeds, which it closes only at its end */
        free(feed->buffer);
        feed->buffer = NULL;
        return true;
    }
    const ga_cell_box box = ga_cell_box_at(&feed->order, feed->done, GA_BOX_CELLS);
    if (!ga_is_matrix_order(&feed->order) || feed->size != ga_dtype_size(feed->matrix->dtype)) {
        if (!feed->buffer)
            feed->buffer = malloc((size_t)(ga_min(cells, GA_BOX_CELLS) * size));
        if (!feed->buffer || ga_cell_box_visit(&feed->order, &box, gather, feed, &(ga_meter){0}, 0,
                                               1, NULL) != GA_OK)
            return false;
        start = feed->buffer;
    } else {
        start += feed->done * size;
    }
    feed->done += box.cells;
    *bytes = (ga_span){start, start + box.cells * size};
    return true;
}

void ga_feed_close(ga_cell_feed *feed)
{
    free(feed->buffer);
    feed->buffer = NULL;
    feed->done = 0;
}
