#include "io/mtx/header.h"

#include "io/text/cell.h"
#include "io/text/encoding.h"

#include <inttypes.h>
#include <math.h>
#include <strings.h>

static bool is_line_end(char c)
{
    return c == '\n' || c == '\r';
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\f' || c == '\v';
}

static ga_span take_line(ga_mtx_cursor *cursor)
{
    ga_span *rest = &cursor->rest;
    while (rest->begin < rest->end && is_blank(*rest->begin))
        rest->begin++;
    const char *begin = rest->begin;
    while (rest->begin < rest->end && !is_line_end(*rest->begin))
        rest->begin++;
    const ga_span line = {begin, rest->begin};
    ga_span_take(rest, "\r");
    ga_span_take(rest, "\n");
    cursor->line++;
    return line;
}

bool ga_mtx_next_line(ga_mtx_cursor *cursor, ga_span *line)
{
    while (cursor->rest.begin < cursor->rest.end) {
        *line = take_line(cursor);
        if (line->begin < line->end && *line->begin != '%')
            return true;
    }
    return false;
}

ga_span ga_mtx_next_word(ga_span *line)
{
    while (line->begin < line->end && is_blank(*line->begin))
        line->begin++;
    const char *begin = line->begin;
    while (line->begin < line->end && !is_blank(*line->begin))
        line->begin++;
    return (ga_span){begin, line->begin};
}

int64_t ga_mtx_count(ga_span word)
{
    /* Some programs print every number as a real one. */
    const ga_cell cell = ga_cell_parse(word, '.');
    const double value = cell.value.re;
    const bool is_count = cell.kind == GA_CELL_REAL && !cell.is_grouped && value >= 0 &&
                          value <= 0x1p53 && value == floor(value);
    return is_count ? (int64_t)value : -1;
}

static bool is_word(ga_span word, const char *text)
{
    return ga_span_size(word) == (int64_t)strlen(text) &&
           strncasecmp(word.begin, text, strlen(text)) == 0;
}

/* Leaves the rest of the first line that is not blank in `words`. The mark counts anywhere in it,
 * as a file with a damaged banner would read well, and wrongly, as a table. */
static bool take_banner(ga_mtx_cursor *cursor, ga_span *words)
{
    do
        *words = take_line(cursor);
    while (words->begin == words->end && cursor->rest.begin < cursor->rest.end);
    static const char mark[] = "%MatrixMarket";
    for (; words->begin < words->end; words->begin++) {
        if (is_word(ga_span_head(*words, sizeof mark - 1), mark)) {
            words->begin += sizeof mark - 1;
            return true;
        }
    }
    return false;
}

bool ga_is_mtx(ga_span text)
{
    ga_span words;
    return take_banner(&(ga_mtx_cursor){ga_span_head(text, 4096), 0}, &words);
}

/* The place of the banner's next word among `choices`, which spaces separate. */
static ga_status choose(const ga_source *source, int64_t line, ga_span *words, const char *choices,
                        int *choice, ga_error *error)
{
    char text[GA_EXCERPT_SIZE];
    ga_text_excerpt(ga_mtx_next_word(words), text);
    ga_span rest = {choices, choices + strlen(choices)};
    for (*choice = 0; rest.begin < rest.end; ++*choice)
        if (is_word(ga_mtx_next_word(&rest), text))
            return GA_OK;
    return ga_refuse_at(source, line, 0, error,
                        "The Matrix Market banner has '%s' where one of these belongs: %s.", text,
                        choices);
}

static ga_status parse_sizes(const ga_source *source, ga_mtx_cursor *cursor, ga_mtx_header *header,
                             ga_error *error)
{
    ga_span line;
    if (!ga_mtx_next_line(cursor, &line))
        return ga_refuse(source, error, "The file is cut off before the line with its sizes.");
    header->rows = ga_mtx_count(ga_mtx_next_word(&line));
    header->cols = ga_mtx_count(ga_mtx_next_word(&line));
    const double n = (double)header->rows;
    header->entries = header->has_positions ? (double)ga_mtx_count(ga_mtx_next_word(&line))
                      : header->symmetry == GA_GENERAL
                          ? n * (double)header->cols
                          : n * (header->symmetry == GA_SKEW ? n - 1 : n + 1) / 2;
    if (header->rows < 0 || header->cols < 0 || header->entries < 0 ||
        ga_span_size(ga_mtx_next_word(&line)) > 0)
        return ga_refuse_at(
            source, cursor->line, 0, error, "This line must give the numbers of %s.",
            header->has_positions ? "rows, columns and entries" : "rows and columns");
    if (header->symmetry != GA_GENERAL && header->rows != header->cols)
        return ga_refuse_at(source, cursor->line, 0, error,
                            "The banner declares a symmetry, but %" PRId64 "×%" PRId64
                            " is not square.",
                            header->rows, header->cols);
    return GA_OK;
}

ga_status ga_mtx_header_parse(const ga_source *source, ga_mtx_cursor *cursor, ga_mtx_header *header,
                              ga_error *error)
{
    ga_span words;
    take_banner(cursor, &words);
    int layout = 0;
    int field = 0;
    int symmetry = 0;
    GA_TRY(choose(source, cursor->line, &words, "matrix", &layout, error));
    GA_TRY(choose(source, cursor->line, &words, "array coordinate", &layout, error));
    GA_TRY(choose(source, cursor->line, &words,
                  "pattern complex real double integer unsigned-integer", &field, error));
    GA_TRY(choose(source, cursor->line, &words, "general symmetric skew-symmetric hermitian",
                  &symmetry, error));
    *header =
        (ga_mtx_header){layout == 1, field < 2 ? 2 * field : 1, .symmetry = (ga_symmetry)symmetry};
    if (header->numbers == 0 && !header->has_positions)
        return ga_refuse_at(source, cursor->line, 0, error,
                            "A pattern needs the coordinate format.");
    return parse_sizes(source, cursor, header, error);
}
