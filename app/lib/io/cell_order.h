/* The order in which a file has a matrix's cells, and moving cells between the two. */
#ifndef GA_IO_CELL_ORDER_H
#define GA_IO_CELL_ORDER_H

#include "io/progress.h"
#include "io/span.h"

enum { GA_AXES = 3, GA_BOX_CELLS = 1 << 20 };

/* Three nested loops that go through the file, the outermost first, with the steps that each takes
 * in the matrix's cells. */
typedef struct ga_cell_order {
    int64_t extent[GA_AXES], stride[GA_AXES];
} ga_cell_order;

/* `shape` has the rows of all pages. */
ga_cell_order ga_cell_order_of(ga_shape shape, int64_t pages, ga_page_axis axis,
                               bool is_column_major);
bool ga_is_matrix_order(const ga_cell_order *order); /* so the cells need no rearranging */

/* A part of those loops, whose cells are together in the file. */
typedef struct ga_cell_box {
    int64_t first_cell; /* of the matrix */
    int64_t count[GA_AXES];
    int64_t cells;
} ga_cell_box;

/* The largest that begins after `done` of the file's cells, and has at most `most`. */
ga_cell_box ga_cell_box_at(const ga_cell_order *order, int64_t done, int64_t most);

/* Evenly spaced cells of the matrix, and their places among a box's items. */
typedef struct ga_cell_run {
    int64_t cell, cell_step, item, item_step, count;
} ga_cell_run;
typedef void ga_run_visitor(void *context, ga_cell_run run);

/* Visits each cell of the box once, on all cores, in tiles that keep both sides in the cache. The
 * meter's fraction goes from `from` to `to`. */
ga_status ga_cell_box_visit(const ga_cell_order *order, const ga_cell_box *box,
                            ga_run_visitor *visit, void *context, ga_meter *meter, double from,
                            double to, ga_error *error);

/* Copies `count` values of `size` bytes. The steps are in bytes. */
void ga_copy_spaced(char *to, int64_t to_step, const char *from, int64_t from_step, int64_t count,
                    size_t size);

/* A matrix's cells, or one part of each, on their way into a file. */
typedef struct ga_cell_feed {
    const ga_matrix *matrix;
    ga_cell_order order;
    size_t offset, size; /* of what is taken from a cell */
    bool widens;         /* to float32, whose size is then `size` */
    int64_t done;
    char *buffer; /* which ga_feed_close frees */
} ga_cell_feed;

ga_cell_feed ga_feed_of(const ga_matrix *matrix, ga_page_axis axis, bool is_column_major);
/* Gives the next bytes, which last until the next call, or none at the end. False without memory.
 */
bool ga_feed_next(ga_cell_feed *feed, ga_span *bytes);
void ga_feed_close(ga_cell_feed *feed);

#endif
