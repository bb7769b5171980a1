#include "io/text_encoding.h"

#include <errno.h>
#include <iconv.h>
#include <stdlib.h>

enum { BINARY_PROBE_BYTES = 4096 };

/* Converts until the input ends, the output is full or a character is invalid, and moves both
 * starts on. Returns 0 or an errno value. */
static int convert(const char *encoding, ga_span *in, char **out, size_t room)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if (converter == (iconv_t)-1)
        return errno;
    size_t left = (size_t)ga_span_size(*in);
    const int cause =
        iconv(converter, (char **)&in->begin, &left, out, &room) == (size_t)-1 ? errno : 0;
    iconv_close(converter);
    return cause;
}

/* Passes over the byte-order mark, if there is one. NULL for 8-bit text. */
static const char *take_wide_encoding(ga_span *text)
{
    static const struct {
        const char *name, *mark;
        int size;
    } marks[] = {{"UTF-32LE", "\xFF\xFE\0\0", 4},
                 {"UTF-32BE", "\0\0\xFE\xFF", 4},
                 {"UTF-16LE", "\xFF\xFE", 2},
                 {"UTF-16BE", "\xFE\xFF", 2}};
    if (ga_span_size(*text) < 4)
        return NULL;
    const char *at = text->begin;
    for (size_t i = 0; i < GA_COUNT(marks); i++) {
        if (memcmp(at, marks[i].mark, (size_t)marks[i].size) == 0) {
            text->begin += marks[i].size;
            return marks[i].name;
        }
    }
    if (at[0] && !at[1] && at[2] && !at[3])
        return "UTF-16LE";
    return !at[0] && at[1] && !at[2] && at[3] ? "UTF-16BE" : NULL;
}

ga_status ga_text_decode(const ga_source *source, ga_span *text, char **copy, ga_error *error)
{
    *text = source->content;
    const char *encoding = take_wide_encoding(text);
    if (encoding) {
        const size_t room = (size_t)ga_span_size(*text) / 2 * 3 + 1;
        GA_TRY(ga_require_memory((double)room, source->name, error));
        char *end = *copy = malloc(room);
        if (!end)
            return ga_fail_memory(error, room);
        if (convert(encoding, text, &end, room) != 0)
            return ga_refuse(source, error, "The file begins as %s text but is damaged or cut off.",
                             encoding);
        *text = (ga_span){*copy, end};
    }
    while (ga_span_take(text, "\xEF\xBB\xBF")) {
    }
    if (ga_span_has(ga_span_head(*text, BINARY_PROBE_BYTES), '\0'))
        return ga_refuse(
            source, error,
            "The file is binary, but not .npy, .npz or .mat. Save it as one of those, or as CSV.");
    if (text->begin < text->end && text->end[-1] == '\x1A') /* how DOS ends a file */
        text->end--;
    return GA_OK;
}

bool ga_text_is_utf8(ga_span text)
{
    while (text.begin < text.end && (unsigned char)*text.begin < 0x80)
        text.begin++;
    int cause = text.begin < text.end ? E2BIG : 0;
    while (cause == E2BIG) {
        char scratch[4096];
        cause = convert("UTF-8", &text, &(char *){scratch}, sizeof scratch);
    }
    return cause == 0;
}

char *ga_text_to_utf8(ga_span text)
{
    if (ga_text_is_utf8(text))
        return strndup(text.begin, (size_t)ga_span_size(text));
    const size_t room = 3 * (size_t)ga_span_size(text);
    char *converted = malloc(room + 1);
    if (!converted)
        return NULL;
    char *end = converted;
    /* Five bytes mean nothing in Windows-1252. */
    while (text.begin < text.end &&
           convert("WINDOWS-1252", &text, &end, room - (size_t)(end - converted)) != 0) {
        *end++ = '?';
        text.begin++;
    }
    *end = '\0';
    return converted;
}

const char *ga_text_excerpt(ga_span text, char excerpt[GA_EXCERPT_SIZE])
{
    ga_span head = ga_span_head(text, 40);
    while (head.end > head.begin && head.end < text.end && (*head.end & 0xC0) == 0x80)
        head.end--;
    char *converted = ga_text_to_utf8(head);
    ga_print(excerpt, GA_EXCERPT_SIZE, "%s%s", converted ? converted : "",
             head.end < text.end ? "…" : "");
    free(converted);
    for (char *at = excerpt; *at; at++) {
        if ((unsigned char)*at < ' ')
            *at = *at == '\t' ? ' ' : '?';
    }
    return excerpt;
}
