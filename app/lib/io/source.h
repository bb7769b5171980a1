/* What every reader starts from: a file's bytes, and someone to tell about them. */
#ifndef GA_IO_SOURCE_H
#define GA_IO_SOURCE_H

#include "core/error.h"

#include <string.h>

/* Bytes that belong to someone else and have no terminator. */
typedef struct ga_span {
    const char *begin, *end;
} ga_span;

static inline int64_t ga_span_size(ga_span span)
{
    return span.end - span.begin;
}

static inline bool ga_span_starts(ga_span span, const char *prefix)
{
    const size_t size = strlen(prefix);
    return ga_span_size(span) >= (int64_t)size && memcmp(span.begin, prefix, size) == 0;
}

/* Moves the span's start past `prefix`, if it is there. */
static inline bool ga_span_take(ga_span *span, const char *prefix)
{
    const bool found = ga_span_starts(*span, prefix);
    if (found)
        span->begin += strlen(prefix);
    return found;
}

static inline bool ga_span_has(ga_span span, char wanted)
{
    return memchr(span.begin, wanted, (size_t)ga_span_size(span)) != NULL;
}

/* The first `size` bytes, or all if there are fewer. */
static inline ga_span ga_span_head(ga_span span, int64_t size)
{
    return ga_span_size(span) > size ? (ga_span){span.begin, span.begin + size} : span;
}

typedef struct ga_source {
    const char *name; /* for messages */
    ga_span content;
    ga_read_options options;
    const ga_observer *observer;
    int handle; /* of a regular file that holds the content; else -1 */
} ga_source;

/* A note that begins with the file's name. */
void ga_source_note(const ga_source *source, const char *format, ...) GA_PRINTF(2);

/* A GA_BAD_INPUT that begins with the file's name, and with the line and column unless 0. */
void ga_source_blame(const ga_source *source, int64_t line, int64_t column, ga_error *error,
                     const char *format, ...) GA_PRINTF(5);
#define ga_refuse_at(source, line, column, error, ...)                                             \
    (ga_source_blame(source, line, column, error, __VA_ARGS__), GA_BAD_INPUT)
#define ga_refuse(source, error, ...) ga_refuse_at(source, 0, 0, error, __VA_ARGS__)

/* ga_matrix_create, with the file's name in its message. */
ga_status ga_source_matrix(const ga_source *source, ga_shape shape, ga_matrix **matrix,
                           ga_error *error);

struct ga_file_content;
/* Unloads the source's file. Returns `status`, unless the file changed while it was read. */
ga_status ga_source_close(const ga_source *source, struct ga_file_content *file, ga_status status,
                          ga_error *error);

static inline const char *ga_plural_s(int64_t count)
{
    return count == 1 ? "" : "s";
}

#endif
