/* Writes CSV and TSV. While one batch of pieces is formatted, the batch before it is written, so
 * the memory in use does not grow with the matrix. */
#include "core/dtype.h"
#include "core/matrix.h"
#include "io/formats.h"
#include "io/text_label.h"
#include "platform/file.h"
#include "platform/threads.h"

#include <errno.h>
#include <stdlib.h>

enum { PIECE_CELLS = 1 << 14, PIECES_PER_THREAD = 8, MAX_BATCH = 128 };

typedef struct text_buffer {
    char *bytes;
    size_t size, capacity;
    bool has_failed;
} text_buffer;

typedef struct text_writer {
    const ga_matrix *matrix;
    char separator;
    int handle;
    int64_t batch_size, first_piece;
    text_buffer *filling, *full; /* a batch each */
    int cause;
} text_writer;

static bool reserve(text_buffer *buffer, size_t extra)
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

static void put_label(text_buffer *buffer, const char *label, char ending)
{
    label = label ? label : "";
    if (!reserve(buffer, ga_label_quoted_size(label) + 1))
        return;
    buffer->size += ga_label_quote(label, buffer->bytes + buffer->size);
    buffer->bytes[buffer->size++] = ending;
}

static char ending_of(const text_writer *writer, int64_t col)
{
    return col + 1 < writer->matrix->cols ? writer->separator : '\n';
}

static void put_header(const text_writer *writer, text_buffer *buffer)
{
    const ga_matrix *matrix = writer->matrix;
    if (matrix->row_labels)
        put_label(buffer, "", writer->separator);
    for (int64_t col = 0; col < matrix->cols; col++)
        put_label(buffer, matrix->col_labels[col], ending_of(writer, col));
}

static void format_piece(const text_writer *writer, int64_t piece, text_buffer *buffer)
{
    const ga_matrix *matrix = writer->matrix;
    if (piece == 0 && matrix->col_labels)
        put_header(writer, buffer);
    const int64_t end = ga_min((piece + 1) * PIECE_CELLS, matrix->rows * matrix->cols);
    int64_t col = piece * PIECE_CELLS % matrix->cols;
    for (int64_t cell = piece * PIECE_CELLS; cell < end; cell++) {
        if (col == 0 && matrix->row_labels)
            put_label(buffer, matrix->row_labels[cell / matrix->cols], writer->separator);
        if (!reserve(buffer, GA_TEXT_SIZE))
            return;
        buffer->size += ga_format_scalar(ga_cell_load(matrix->cells, matrix->dtype, cell),
                                         matrix->dtype, 0, buffer->bytes + buffer->size);
        buffer->bytes[buffer->size++] = ending_of(writer, col);
        col = col + 1 < matrix->cols ? col + 1 : 0;
    }
}

static void flush_full_batch(text_writer *writer)
{
    for (int64_t i = 0; i < writer->batch_size && writer->cause == 0; i++) {
        text_buffer *buffer = &writer->full[i];
        writer->cause = buffer->has_failed
                            ? ENOMEM
                            : ga_file_write(writer->handle, buffer->bytes, buffer->size);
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
    text_buffer buffer = writer->filling[task - 1];
    format_piece(writer, writer->first_piece + task - 1, &buffer);
    writer->filling[task - 1] = buffer;
}

static int write_text(int handle, const ga_matrix *matrix, char separator, ga_meter *meter)
{
    text_buffer batches[2][MAX_BATCH] = {0};
    text_writer writer = {.matrix = matrix,
                          .separator = separator,
                          .handle = handle,
                          .batch_size = ga_min(PIECES_PER_THREAD * ga_thread_count(), MAX_BATCH),
                          .filling = batches[0],
                          .full = batches[1]};
    const int64_t pieces = ga_ceil_div(matrix->rows * matrix->cols, PIECE_CELLS);
    while (writer.cause == 0 && writer.first_piece < pieces) {
        const int64_t count = ga_min(writer.batch_size, pieces - writer.first_piece);
        ga_parallel_for(1 + count, flush_or_format, NULL, &writer);
        text_buffer *emptied = writer.full;
        writer.full = writer.filling;
        writer.filling = emptied;
        writer.first_piece += count;
        if (!ga_meter_tick(meter, (double)writer.first_piece / (double)pieces))
            writer.cause = ECANCELED;
    }
    flush_full_batch(&writer);

    for (int i = 0; i < MAX_BATCH; i++) {
        free(batches[0][i].bytes);
        free(batches[1][i].bytes);
    }
    return writer.cause;
}

int ga_csv_write(int handle, const ga_matrix *matrix, ga_meter *meter)
{
    return write_text(handle, matrix, ',', meter);
}

int ga_tsv_write(int handle, const ga_matrix *matrix, ga_meter *meter)
{
    return write_text(handle, matrix, '\t', meter);
}
