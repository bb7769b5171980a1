/* Writing text that all cores format, in pieces that reach the file in order. */
#ifndef GA_IO_TEXT_WRITE_H
#define GA_IO_TEXT_WRITE_H

#include "io/formats.h"

typedef struct ga_text_buffer {
    char *bytes;
    size_t size, capacity;
    bool has_failed;
} ga_text_buffer;

/* Makes room for `extra` bytes after `size`. A failure is reported when the buffer is written. */
bool ga_text_reserve(ga_text_buffer *buffer, size_t extra);

/* Appends the text of cells [first, end), in the order that the format has them. */
typedef void ga_text_formatter(const void *context, int64_t first, int64_t end,
                               ga_text_buffer *buffer);
int ga_text_write_pieces(const ga_sink *sink, int64_t cells, ga_text_formatter *format,
                         const void *context);

/* Of a matrix with column labels. An empty first one would be read as the corner above row labels.
 */
const char *ga_label_in_file(const ga_matrix *matrix, int64_t col);

#endif
