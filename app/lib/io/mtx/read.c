/* Reads a Matrix Market file into a full matrix. */
#include "core/dtype.h"
#include "core/matrix.h"
#include "io/formats.h"
#include "io/text/encoding.h"
#include "io/text/table.h"

#include <inttypes.h>
#include <math.h>
#include <strings.h>

typedef enum mtx_symmetry { GENERAL, SYMMETRIC, SKEW, HERMITIAN } mtx_symmetry;

/* The text after the latest line that was taken. */
typedef struct mtx_cursor {
    ga_span rest;
    int64_t line;
} mtx_cursor;

typedef struct mtx_header {
    bool has_positions; /* "coordinate"; else every cell is listed, column by column */
    int numbers;        /* in an entry's value: 0 for "pattern", 2 for "complex" */
    mtx_symmetry symmetry;
    int64_t rows, cols;
    double entries;
} mtx_header;

static ga_shape shape_of(const mtx_header *header)
{
    return (ga_shape){header->rows, header->cols,
                      header->numbers == 2 ? GA_COMPLEX128 : GA_FLOAT64};
}

static bool is_line_end(char c)
{
    return c == '\n' || c == '\r';
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\f' || c == '\v';
}

static ga_span take_line(mtx_cursor *cursor)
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

/* Takes the next line that is neither blank nor a comment. False at the end. */
static bool next_line(mtx_cursor *cursor, ga_span *line)
{
    while (cursor->rest.begin < cursor->rest.end) {
        *line = take_line(cursor);
        if (line->begin < line->end && *line->begin != '%')
            return true;
    }
    return false;
}

/* Takes the line's next word, which is empty at its end. */
static ga_span next_word(ga_span *line)
{
    while (line->begin < line->end && is_blank(*line->begin))
        line->begin++;
    const char *begin = line->begin;
    while (line->begin < line->end && !is_blank(*line->begin))
        line->begin++;
    return (ga_span){begin, line->begin};
}

/* A whole number that is not negative, or -1. */
static int64_t parse_count(ga_span word)
{
    /* Some programs print every number as a real one. */
    const ga_cell cell = ga_cell_parse(word, '.');
    const double value = cell.value.re;
    const bool is_count = cell.kind == GA_CELL_REAL && !cell.is_grouped && !cell.is_percent &&
                          value >= 0 && value <= 0x1p53 && value == floor(value);
    return is_count ? (int64_t)value : -1;
}

static bool is_word(ga_span word, const char *text)
{
    return ga_span_size(word) == (int64_t)strlen(text) &&
           strncasecmp(word.begin, text, strlen(text)) == 0;
}

/* Leaves the rest of the first line that is not blank in `words`. The mark counts anywhere in it,
 * as a file with a damaged banner would read well, and wrongly, as a table. */
static bool take_banner(mtx_cursor *cursor, ga_span *words)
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
    return take_banner(&(mtx_cursor){ga_span_head(text, 4096), 0}, &words);
}

/* The place of the banner's next word among `choices`, which spaces separate. */
static ga_status choose(const ga_source *source, int64_t line, ga_span *words, const char *choices,
                        int *choice, ga_error *error)
{
    const char *text = ga_excerpt(next_word(words));
    ga_span rest = ga_span_of(choices);
    for (*choice = 0; rest.begin < rest.end; ++*choice)
        if (is_word(next_word(&rest), text))
            return GA_OK;
    return ga_refuse_at(source, line, 0, error,
                        "The Matrix Market banner has '%s' where one of these belongs: %s.", text,
                        choices);
}

static ga_status parse_sizes(const ga_source *source, mtx_cursor *cursor, mtx_header *header,
                             ga_error *error)
{
    ga_span line;
    if (!next_line(cursor, &line))
        return ga_refuse(source, error, "The file is cut off before the line with its sizes.");
    header->rows = parse_count(next_word(&line));
    header->cols = parse_count(next_word(&line));
    const double n = (double)header->rows;
    header->entries = header->has_positions ? (double)parse_count(next_word(&line))
                      : header->symmetry == GENERAL
                          ? n * (double)header->cols
                          : n * (header->symmetry == SKEW ? n - 1 : n + 1) / 2;
    if (header->rows < 0 || header->cols < 0 || header->entries < 0 ||
        ga_span_size(next_word(&line)) > 0)
        return ga_refuse_at(
            source, cursor->line, 0, error, "This line must give the numbers of %s.",
            header->has_positions ? "rows, columns and entries" : "rows and columns");
    if (header->symmetry != GENERAL && header->rows != header->cols)
        return ga_refuse_at(source, cursor->line, 0, error,
                            "The banner declares a symmetry, but %" PRId64 "×%" PRId64
                            " is not square.",
                            header->rows, header->cols);
    return GA_OK;
}

static ga_status parse_header(const ga_source *source, mtx_cursor *cursor, mtx_header *header,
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
    static const int numbers[] = {0, 2, 1, 1, 1, 1};
    static const mtx_symmetry symmetries[] = {GENERAL, SYMMETRIC, SKEW, HERMITIAN};
    *header = (mtx_header){layout == 1, numbers[field], .symmetry = symmetries[symmetry]};
    if (header->numbers == 0 && !header->has_positions)
        return ga_refuse_at(source, cursor->line, 0, error,
                            "A pattern needs the coordinate format.");
    return parse_sizes(source, cursor, header, error);
}

ga_status ga_mtx_preview(const ga_source *source, ga_whole_preview *preview, ga_error *error)
{
    mtx_header header;
    GA_TRY(parse_header(source, &(mtx_cursor){source->content, 0}, &header, error));
    preview->shown.shape = shape_of(&header);
    return GA_OK;
}

/* ---- The entries ----------------------------------------------------------------------------- */

enum { ENTRIES_PER_TICK = 1 << 14 };

typedef struct mtx_reader {
    const ga_source *source;
    ga_error *error;
    mtx_header header;
    mtx_cursor cursor;
    ga_span line;
    int64_t words; /* taken from the line */
    ga_matrix *matrix;
    int64_t row, col;
    bool skips_diagonal;
    int64_t repeats, out_of_range;
    bool has_above, has_below; /* entries on those sides of the diagonal */
} mtx_reader;

#define REFUSE(r, ...)                                                                             \
    ga_refuse_at((r)->source, (r)->cursor.line, (r)->words, (r)->error, __VA_ARGS__)

/* Before anything is allocated. An array's entries may share lines, so they count by words. */
static ga_status check_length(mtx_reader *r)
{
    mtx_cursor cursor = r->cursor;
    ga_meter meter = {r->source->observer, "Reading", 0};
    int64_t count = 0;
    for (ga_span line; next_line(&cursor, &line);) {
        if (cursor.line % ENTRIES_PER_TICK == 0 && !ga_meter_tick(&meter, 0))
            return ga_fail_cancelled(r->error);
        count += r->header.has_positions;
        while (!r->header.has_positions && ga_span_size(next_word(&line)) > 0)
            count++;
    }
    const double held = (double)count / (r->header.has_positions ? 1 : r->header.numbers);
    /* Some releases of SciPy write the zeros on the diagonal too. */
    r->skips_diagonal = r->header.symmetry == SKEW && !r->header.has_positions;
    if (r->skips_diagonal && held == r->header.entries + (double)r->header.rows) {
        r->skips_diagonal = false;
        r->header.entries = held;
    }
    if (held == r->header.entries)
        return GA_OK;
    return ga_refuse_at(r->source, r->cursor.line, 0, r->error,
                        "%sThe sizes on this line call for %.0f entries, but %.15g follow.",
                        held < r->header.entries ? "The file is cut off. " : "", r->header.entries,
                        held);
}

static ga_status take_word(mtx_reader *r, ga_span *word)
{
    *word = next_word(&r->line);
    if (word->begin == word->end && !r->header.has_positions && next_line(&r->cursor, &r->line)) {
        r->words = 0;
        *word = next_word(&r->line);
    }
    r->words++;
    return word->begin < word->end ? GA_OK
                                   : REFUSE(r, "The line ends here, but an entry has %d numbers.",
                                            2 + r->header.numbers);
}

static ga_status take_index(mtx_reader *r, const char *noun, int64_t count, int64_t *index)
{
    ga_span word;
    GA_TRY(take_word(r, &word));
    *index = parse_count(word) - 1;
    if (*index < 0 || *index >= count)
        return REFUSE(r, "'%s' is not a %s number from 1 to %" PRId64 ".", ga_excerpt(word), noun,
                      count);
    return GA_OK;
}

static ga_status take_number(mtx_reader *r, double *value)
{
    ga_span word;
    GA_TRY(take_word(r, &word));
    const ga_cell cell = ga_cell_parse(word, '.');
    *value = cell.value.re;
    if (r->source->is_int64) /* so this is an entry's only number */
        value[1] = ga_int64_of_text(word.begin, word.end, *value).im;
    r->out_of_range += cell.is_out_of_range;
    return cell.kind == GA_CELL_REAL && !cell.is_grouped && !cell.is_percent
               ? GA_OK
               : REFUSE(r, "'%s' is not a number.", ga_excerpt(word));
}

/* Returns whether the cell had a value already. */
static bool add_to_cell(const mtx_reader *r, int64_t index, ga_scalar value)
{
    const ga_scalar before = ga_cell_load(r->matrix->cells, r->matrix->dtype, index);
    const bool is_repeat = before.re != 0 || before.im != 0;
    ga_cell_store(r->matrix->cells, r->matrix->dtype, index,
                  is_repeat ? (ga_scalar){before.re + value.re, before.im + value.im} : value);
    return is_repeat;
}

static ga_status store(mtx_reader *r, ga_scalar value)
{
    const mtx_symmetry symmetry = r->header.symmetry;
    const bool is_repeat = add_to_cell(r, r->row * r->matrix->cols + r->col, value);
    r->repeats += is_repeat;
    if (r->row == r->col && symmetry == SKEW && (value.re != 0 || value.im != 0))
        return REFUSE(r, "A skew-symmetric matrix has zeros on its diagonal.");
    if (r->row == r->col || symmetry == GENERAL)
        return GA_OK;
    r->has_above |= r->row < r->col;
    r->has_below |= r->row > r->col;
    if (is_repeat && r->has_above && r->has_below)
        return REFUSE(r,
                      "Both triangles are listed, but a symmetric file lists one. Change the last "
                      "word of its first line to 'general'.");
    add_to_cell(r, r->col * r->matrix->cols + r->row,
                (ga_scalar){symmetry == SKEW ? 0 - value.re : value.re,
                            symmetry == SYMMETRIC || (r->source->is_int64 && symmetry != SKEW)
                                ? value.im
                                : 0 - value.im});
    return GA_OK;
}

static ga_status read_entry(mtx_reader *r)
{
    const mtx_header *h = &r->header;
    if (h->has_positions) {
        next_line(&r->cursor, &r->line);
        r->words = 0;
        GA_TRY(take_index(r, "row", h->rows, &r->row));
        GA_TRY(take_index(r, "column", h->cols, &r->col));
    } else if (++r->row == h->rows) {
        r->col++;
        r->row = h->symmetry == GENERAL ? 0 : r->col + r->skips_diagonal;
    }
    double parts[2] = {1, 0};
    for (int i = 0; i < h->numbers; i++)
        GA_TRY(take_number(r, &parts[i]));
    if (h->has_positions && ga_span_size(next_word(&r->line)) > 0)
        return REFUSE(r, "The line goes on, but an entry has %d numbers.", 2 + h->numbers);
    return store(r, (ga_scalar){parts[0], parts[1]});
}

ga_status ga_mtx_read(const ga_source *source, ga_matrix **matrix, ga_error *error)
{
    mtx_reader r = {source, error, .cursor = {source->content, 0}};
    const mtx_header *h = &r.header;
    GA_TRY(parse_header(source, &r.cursor, &r.header, error));
    const ga_shape shape = shape_of(h);
    char purpose[512];
    ga_print(purpose, sizeof purpose, "%s: As a full matrix, %" PRId64 "×%" PRId64, source->name,
             h->rows, h->cols);
    GA_TRY(ga_require_memory(ga_shape_bytes(shape), purpose, error));
    GA_TRY(check_length(&r));
    GA_TRY(ga_source_matrix(source, shape, matrix, error));
    r.matrix = *matrix;
    r.row = r.skips_diagonal ? 0 : -1; /* just before an array's first entry */
    ga_meter meter = {source->observer, "Reading", 0};
    for (int64_t i = 0; i < (int64_t)h->entries; i++) {
        if (i % ENTRIES_PER_TICK == 0 && !ga_meter_tick(&meter, (double)i / h->entries))
            return ga_fail_cancelled(error);
        GA_TRY(read_entry(&r));
    }
    if (r.repeats > 0)
        ga_source_note(source, "Added up %" PRId64 " entr%s for a cell that had one already.",
                       r.repeats, r.repeats == 1 ? "y" : "ies");
    ga_note_count(source, GA_OUT_OF_RANGE_CELLS, (ga_occurrences){r.out_of_range, 0});
    if (h->numbers == 0)
        ga_source_note(source, "It lists only positions; those cells are read as 1.");
    return GA_OK;
}
