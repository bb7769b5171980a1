/* While one batch of pieces is formatted, the batch before it is written, so the memory in use does
 * not grow with the matrix. */
#include "io/text/pieces.h"

#include "core/dtype.h"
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
