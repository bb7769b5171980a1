#include "edit/blocks.h"

#include "core/dtype.h"
#include "core/error.h"

#include <stdlib.h>
#include <string.h>

/* A block where it lies in memory. Sizes are in bytes, but for `rows`. */
typedef struct layout {
    char *start;
    int64_t rows, width, stride;
} layout;

typedef struct transfer {
    layout to, from;
    int64_t piece_bytes;
} transfer;

static layout layout_of(const ga_matrix *matrix, ga_area block)
{
    const int64_t size = (int64_t)ga_dtype_size(matrix->dtype);
    return (layout){(char *)matrix->cells + (block.row * matrix->cols + block.col) * size,
                    block.rows, block.cols * size, matrix->cols * size};
}

static layout as_one_row(layout whole_rows)
{
    return (layout){whole_rows.start, 1, whole_rows.rows * whole_rows.width, 0};
}

/* Writes one period from `phase` on, and then doubles what it has written. */
static void repeat(char *to, int64_t bytes, const char *from, int64_t period, int64_t phase)
{
    if (bytes >= (int64_t)GA_SHARED_BYTES)
        ga_memory_prefault(to, (size_t)bytes, true);
    const int64_t head = ga_min(bytes, period - phase);
    memcpy(to, from + phase, (size_t)head);
    if (head == bytes)
        return;
    memcpy(to + head, from, (size_t)ga_min(bytes - head, phase));
    for (int64_t done = period; done < bytes; done *= 2)
        memcpy(to + done, to, (size_t)ga_min(done, bytes - done));
}

static void copy_piece(void *context, int64_t piece)
{
    const transfer *work = context;
    const layout to = work->to;
    const layout from = work->from;
    const int64_t first = piece * work->piece_bytes;
    int64_t left = ga_min(work->piece_bytes, to.rows * to.width - first);
    int64_t row = first / to.width;
    int64_t offset = first % to.width;
    for (int64_t from_row = row % from.rows; left > 0; row++, offset = 0) {
        const int64_t bytes = ga_min(left, to.width - offset);
        repeat(to.start + row * to.stride + offset, bytes, from.start + from_row * from.stride,
               from.width, offset ? offset % from.width : 0);
        left -= bytes;
        from_row = from_row + 1 < from.rows ? from_row + 1 : 0;
    }
}

ga_status ga_area_copy(ga_matrix *to, ga_area block, const ga_matrix *from, ga_area tile,
                       ga_meter *meter, ga_error *error)
{
    const int64_t cells = block.rows * block.cols;
    if (cells == 0)
        return GA_OK;
    transfer work = {layout_of(to, block), layout_of(from, tile),
                     GA_EDIT_PIECE_CELLS * (int64_t)ga_dtype_size(to->dtype)};
    /* Or a tall, thin matrix would be copied a cell at a time. */
    if (block.cols == to->cols && tile.cols == to->cols && tile.cols == from->cols) {
        work.to = as_one_row(work.to);
        work.from = as_one_row(work.from);
    }
    return ga_meter_run(meter, 0, 1, ga_ceil_div(cells, GA_EDIT_PIECE_CELLS), copy_piece, &work,
                        error);
}

ga_status ga_area_take(const ga_matrix *from, ga_area block, ga_meter *meter, ga_matrix **taken,
                       ga_error *error)
{
    GA_TRY(ga_matrix_create(block.rows, block.cols, from->dtype, NULL, taken, error));
    const ga_status status = ga_area_copy(*taken, ga_area_whole(*taken), from, block, meter, error);
    if (status != GA_OK) {
        ga_matrix_release(*taken);
        *taken = NULL;
    }
    return status;
}

ga_status ga_labels_splice(char *const *labels, int64_t count, ga_splice splice, char *const *added,
                           char ***copy, ga_error *error)
{
    if (!labels)
        return GA_OK;
    count += splice.count;
    *copy = calloc((size_t)count, sizeof **copy);
    if (!*copy)
        return ga_fail_memory(error, (size_t)count * sizeof **copy);
    for (int64_t i = 0; i < count; i++) {
        const char *label = NULL;
        if (i < splice.at)
            label = labels[i];
        else if (i >= splice.at + splice.count)
            label = labels[i - splice.count];
        else if (added)
            label = added[i - splice.at];
        (*copy)[i] = strdup(label ? label : "");
        if (!(*copy)[i])
            return ga_fail_memory(error, (size_t)count * sizeof **copy);
    }
    return GA_OK;
}
