/* Moving tiles of cells between layouts. */
#ifndef GA_CPU_TILES_H
#define GA_CPU_TILES_H

#include "cpu/cpu.h"

#define GA_INLINED static inline __attribute__((always_inline))

typedef struct ga_tile {
    int64_t row, col, rows, cols;
} ga_tile;

/* Where cells lie. A stride of 0 repeats a row or a column. */
typedef struct ga_view {
    char *data;
    int64_t row_stride, col_stride; /* in bytes */
} ga_view;

static inline ga_view ga_view_from(ga_view view, int64_t row, int64_t col)
{
    view.data += row * view.row_stride + col * view.col_stride;
    return view;
}

static inline ga_view ga_view_transposed(ga_view view)
{
    return (ga_view){view.data, view.col_stride, view.row_stride};
}

static inline bool ga_view_is_dense(ga_view view, int64_t rows, int64_t cols, int64_t size)
{
    return (cols == 1 || view.col_stride == size) && (rows == 1 || view.row_stride == cols * size);
}

/* The length of the fewest equal pieces of at most about `most`, as a multiple of `unit`. */
static inline int64_t ga_even_piece(int64_t length, int64_t most, int64_t unit)
{
    const int64_t piece = ga_ceil_div(length, ga_ceil_div(length, most));
    return ga_min(length, ga_ceil_div(piece, unit) * unit);
}

/* Copies rows×cols cells of `size` bytes. */
void ga_copy_tile(ga_view to, ga_view from, int64_t rows, int64_t cols, int64_t size);

/* Asks for the cells to be brought into the second-level cache, unless they lie far apart. */
void ga_prefetch_tile(ga_view cells, int64_t rows, int64_t cols);

/* Copies bytes that nothing will read soon, and meanwhile prefetches as many at `wanted`. Other
 * threads see them only after a fence. */
void ga_write_past_cache(char *to, const char *from, int64_t bytes, const char *wanted);

#endif
