/* Pieces of text or of a file, and the small steps of parsing them. */
#ifndef GA_IO_SPAN_H
#define GA_IO_SPAN_H

#include "gpuarith.h"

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

static inline ga_span ga_span_of(const char *text)
{
    return (ga_span){text, text + strlen(text)};
}

static inline bool ga_span_is(ga_span span, const char *text)
{
    return ga_span_take(&span, text) && span.begin == span.end;
}

static inline const char *ga_span_find(ga_span span, const char *text)
{
    return memmem(span.begin, (size_t)ga_span_size(span), text, strlen(text));
}

static inline int64_t ga_span_count(ga_span span, char wanted)
{
    int64_t count = 0;
    for (; span.begin < span.end; span.begin++)
        count += *span.begin == wanted;
    return count;
}

/* Moves the span's start past one of `characters`, if it is there. */
static inline bool ga_span_take_any(ga_span *span, const char *characters)
{
    const bool found = span->begin < span->end && *span->begin && strchr(characters, *span->begin);
    span->begin += found;
    return found;
}

/* Likewise past all that are there, and returns their number. */
static inline int64_t ga_span_skip(ga_span *span, const char *characters)
{
    int64_t count = 0;
    while (ga_span_take_any(span, characters))
        count++;
    return count;
}

#endif
