/* Writes text, and in particular CSV and TSV. While one batch of pieces is formatted, the batch
 * before it is written, so the memory in use does not grow with the matrix. */
#include "io/text/write.h"

#include "core/dtype.h"
#include "core/matrix.h"
#include "core/number.h"
#include "io/text/fields.h"
#include "platform/file.h"
#include "platform/threads.h"

#include <errno.h>
#include <stdlib.h>

enum { PIECE_CELLS = 1 << 14, PIECES_PER_THREAD = 8, MAX_BATCH = 128 };

typedef struct text_writer {
    const ga_sink *sink;
    int64_t cells;
    ga_text_formatter *format;
    const void *context;
    int64_t batch_size, first_piece;
    ga_text_buffer *filling, *full; /* a batch each */
    int cause;
} text_writer;

bool ga_text_reserve(ga_text_buffer *buffer, size_t extra)
{
    if (buffer->size + extra <= buffer->capacity)
        return true;
    const size_t capacity = 2 * (buffer->size + extra);
    char *larger = realloc(buffer->bytes, capacity);
    if (!larger) {
        buffer->has_failed = true;
        return false;
    }
    buffer->bytes = larger;
    buffer->capacity = capacity;
    return true;
}

static void flush_full_batch(text_writer *writer)
{
    for (int64_t i = 0; i < writer->batch_size && writer->cause == 0; i++) {
        ga_text_buffer *buffer = &writer->full[i];
        writer->cause = buffer->has_failed
                            ? ENOMEM
                            : ga_file_write(writer->sink->handle, buffer->bytes, buffer->size);
        buffer->size = 0;
    }
}

static void flush_or_format(void *context, int64_t task)
{
    text_writer *writer = context;
    if (task == 0) {
        flush_full_batch(writer);
        return;
    }
    /* A copy, because neighbouring buffers share a cache line. */
    ga_text_buffer buffer = writer->filling[task - 1];
    const int64_t first = (writer->first_piece + task - 1) * PIECE_CELLS;
    writer->format(writer->context, first, ga_min(first + PIECE_CELLS, writer->cells), &buffer);
    writer->filling[task - 1] = buffer;
}

int ga_text_write_pieces(const ga_sink *sink, int64_t cells, ga_text_formatter *format,
                         const void *context)
{
    ga_text_buffer batches[2][MAX_BATCH] = {0};
    text_writer writer = {sink,
                          cells,
                          format,
                          context,
                          .batch_size = ga_min(PIECES_PER_THREAD * ga_thread_count(), MAX_BATCH),
                          .filling = batches[0],
                          .full = batches[1]};
    const int64_t pieces = ga_ceil_div(cells, PIECE_CELLS);
    while (writer.cause == 0 && writer.first_piece < pieces) {
        const int64_t count = ga_min(writer.batch_size, pieces - writer.first_piece);
        ga_parallel_for(1 + count, flush_or_format, NULL, &writer);
        ga_text_buffer *emptied = writer.full;
        writer.full = writer.filling;
        writer.filling = emptied;
        writer.first_piece += count;
        if (!ga_meter_tick(sink->meter, (double)writer.first_piece / (double)pieces))
            writer.cause = ECANCELED;
    }
    flush_full_batch(&writer);

    for (int i = 0; i < MAX_BATCH; i++) {
        free(batches[0][i].bytes);
        free(batches[1][i].bytes);
    }
    return writer.cause;
}

/* ---- CSV and TSV ----------------------------------------------------------------------------- */

typedef struct csv_writer {
    const ga_matrix *matrix;
    char separator;
} csv_writer;

const char *ga_label_in_file(const ga_matrix *matrix, int64_t col)
{
    const char *label = matrix->col_labels[col];
    return col == 0 && !matrix->row_labels && !(label && label[0]) ? "column 1" : label;
}

static void put_label(ga_text_buffer *buffer, const char *label, char ending)
{
    label = label ? label : "";
    if (!ga_text_reserve(buffer, ga_label_quoted_size(label) + 1))
        return;
    buffer->size += ga_label_quote(label, buffer->bytes + buffer->size);
    buffer->bytes[buffer->size++] = ending;
}

static char ending_of(const csv_writer *writer, int64_t col)
{
    return col + 1 < writer->matrix->cols ? writer->separator : '\n';
}

static void put_header(const csv_writer *writer, ga_text_buffer *buffer)
{
    const ga_matrix *matrix = writer->matrix;
    if (matrix->row_labels)
        put_label(buffer, "", writer->separator);
    for (int64_t col = 0; col < matrix->cols; col++)
        put_label(buffer, ga_label_in_file(matrix, col), ending_of(writer, col));
}

/* Cells [first, end), each followed by the separator. */
static char *put_cells(const csv_writer *writer, int64_t first, int64_t end, char *text)
{
    const void *cells = writer->matrix->cells;
    const ga_dtype dtype = writer->matrix->dtype;
    const char separator = writer->separator;
    for (int64_t cell = first; cell < end; cell++) {
        if (dtype == GA_FLOAT64) /* the two commonest types take a short cut */
            text = ga_number_format(((const double *)cells)[cell], false, 0, text);
        else if (dtype == GA_FLOAT32)
            text = ga_number_format(((const float *)cells)[cell], true, 0, text);
        else
            text += ga_format_scalar(ga_cell_load(cells, dtype, cell), dtype, 0, text);
        *text++ = separator;
    }
    return text;
}

static void format_cells(const void *context, int64_t first, int64_t end, ga_text_buffer *buffer)
{
    const csv_writer *writer = context;
    const ga_matrix *matrix = writer->matrix;
    if (first == 0 && matrix->col_labels)
        put_header(writer, buffer);
    for (int64_t row = first / matrix->cols; first < end; row++) {
        if (first == row * matrix->cols && matrix->row_labels)
            put_label(buffer, matrix->row_labels[row], writer->separator);
        const int64_t stop = ga_min(end, (row + 1) * matrix->cols);
        if (!ga_text_reserve(buffer, (size_t)(stop - first) * GA_TEXT_SIZE))
            return;
        char *text = put_cells(writer, first, stop, buffer->bytes + buffer->size);
        text[-1] = ending_of(writer, stop - 1 - row * matrix->cols);
        buffer->size = (size_t)(text - buffer->bytes);
        first = stop;
    }
}

int ga_csv_write(const ga_sink *sink, const ga_matrix *matrix)
{
    return ga_text_write_pieces(sink, matrix->rows * matrix->cols, format_cells,
                                &(csv_writer){matrix, ','});
}

int ga_tsv_write(const ga_sink *sink, const ga_matrix *matrix)
{
    return ga_text_write_pieces(sink, matrix->rows * matrix->cols, format_cells,
                                &(csv_writer){matrix, '\t'});
}
