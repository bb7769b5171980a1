/* An array as Python prints it: [[1. 2.] [3. 4.]], with or without commas and array(...). The text
 * is walked twice: to measure the matrix, and to fill it. */
#include "core/dtype.h"
#include "core/matrix.h"
#include "io/formats.h"
#include "io/text/encoding.h"
#include "io/text/table.h"

#include <ctype.h>
#include <inttypes.h>

enum { CELLS_PER_TICK = 1 << 14 };

typedef struct parser {
    const ga_source *source;
    ga_error *error;
    ga_matrix *matrix; /* NULL while measuring */
    ga_span rest;
    int64_t line, column;
    int64_t cells, out_of_range;
    ga_shape shape;
    bool is_flat;
} parser;

#define REFUSE(w, ...) ga_refuse_at((w)->source, (w)->line, (w)->column, (w)->error, __VA_ARGS__)

/* Returns the number of line ends. */
static int64_t skip_white(ga_span *text)
{
    int64_t lines = 0;
    for (; text->begin < text->end && isspace((unsigned char)*text->begin); text->begin++)
        lines += *text->begin == '\n';
    return lines;
}

static bool take(parser *w, const char *mark)
{
    w->line += skip_white(&w->rest);
    return ga_span_take(&w->rest, mark);
}

static ga_span first_word(ga_span text)
{
    const char *end = text.begin;
    while (end < text.end && !isspace((unsigned char)*end) && *end != ',' && *end != ']')
        end++;
    return (ga_span){text.begin, end};
}

bool ga_is_bracketed(ga_span text)
{
    skip_white(&text);
    if (ga_span_starts(text, "array(["))
        return true;
    if (!ga_span_take(&text, "["))
        return false;
    skip_white(&text);
    if (ga_span_starts(text, "["))
        return true;
    /* Not [Header], R's "[1] 2 3", or MATLAB's [1 2; 3 4]. */
    if (!ga_cell_is_number(ga_cell_parse(first_word(text), '.')) || ga_span_has(text, ';'))
        return false;
    const char *close = ga_span_find(text, "]");
    text.begin = close ? close + 1 : text.end;
    skip_white(&text);
    return text.begin == text.end;
}

/* NumPy pads a complex number between its parts: "1. +2.j". */
static ga_span take_number(ga_span *text)
{
    ga_span word = first_word(*text);
    ga_span after = {word.end, text->end};
    ga_span_skip(&after, " ");
    const ga_span next = first_word(after);
    const ga_span both = {word.begin, next.end};
    if (ga_span_has(next, 'j') && ga_cell_parse(both, '.').kind == GA_CELL_COMPLEX)
        word = both;
    text->begin = word.end;
    return word;
}

static ga_status refuse_abridged(const parser *w)
{
    return REFUSE(w, "'...' stands for numbers that were not printed. Save the array with "
                     "numpy.save or numpy.savetxt.");
}

static ga_status read_cell(parser *w)
{
    w->column++;
    if (w->rest.begin == w->rest.end)
        return REFUSE(w, "The closing ] is missing.");
    if (take(w, "["))
        return REFUSE(w, "The brackets are nested more deeply than in a matrix.");
    if (take(w, "..."))
        return refuse_abridged(w);
    const ga_span word = take_number(&w->rest);
    const ga_cell cell = ga_cell_parse(word, '.');
    if (!ga_cell_is_number(cell) || cell.is_grouped)
        return REFUSE(w, "'%s' is not a number.", ga_excerpt(word));
    if (w->cells % CELLS_PER_TICK == 0 && !ga_progress(w->source->observer, "Reading", -1))
        return ga_fail_cancelled(w->error);
    if (cell.kind == GA_CELL_COMPLEX)
        w->shape.dtype = GA_COMPLEX128;
    /* A mapped file that someone is rewriting can have more cells than were counted. */
    if (w->matrix && w->cells < w->matrix->rows * w->matrix->cols)
        ga_cell_store(w->matrix->cells, w->matrix->dtype, w->cells,
                      w->source->is_int64 ? ga_int64_of_text(word.begin, word.end, cell.value.re)
                                          : cell.value);
    w->cells++;
    w->out_of_range += cell.is_out_of_range;
    return GA_OK;
}

/* From after its opening bracket. */
static ga_status read_row(parser *w)
{
    while (!take(w, "]")) {
        GA_TRY(read_cell(w));
        take(w, ",");
    }
    if (w->shape.rows++ > 0 && w->column != w->shape.cols)
        return REFUSE(w, "The row has %" PRId64 " value%s, but the first has %" PRId64 ".",
                      w->column, ga_plural_s(w->column), w->shape.cols);
    w->shape.cols = w->column;
    w->column = 0;
    return GA_OK;
}

static ga_status read_rows(parser *w)
{
    do {
        GA_TRY(read_row(w));
        take(w, ",");
    } while (take(w, "["));
    if (take(w, "..."))
        return refuse_abridged(w);
    return take(w, "]") ? GA_OK : REFUSE(w, "The closing ] is missing.");
}

static ga_status read_array(parser *w)
{
    w->rest = w->source->content;
    w->line = 1;
    w->shape.dtype = GA_FLOAT64;
    const bool is_call = take(w, "array(");
    take(w, "[");
    w->is_flat = !take(w, "[");
    GA_TRY(w->is_flat ? read_row(w) : read_rows(w));
    if (w->is_flat)
        w->shape = (ga_shape){w->cells, 1, w->shape.dtype};
    const char *close = is_call ? ga_span_find(w->rest, ")") : NULL; /* after a dtype */
    w->rest.begin = close ? close + 1 : w->rest.begin;
    w->line += skip_white(&w->rest);
    if (w->rest.begin < w->rest.end)
        return REFUSE(w, "'%s' follows the closing ].", ga_excerpt(ga_take_line(&w->rest, '\n')));
    return w->cells > 0 ? GA_OK : REFUSE(w, "Found no numbers between the brackets.");
}

/* Its start alone says nothing of its shape. */
ga_status ga_brackets_preview(const ga_source *source, ga_whole_preview *preview, ga_error *error)
{
    if (preview->share < 1)
        return GA_OK;
    parser w = {.source = source, .error = error};
    GA_TRY(read_array(&w));
    preview->shown.shape = w.shape;
    return GA_OK;
}

ga_status ga_brackets_read(const ga_source *source, ga_matrix **matrix, ga_error *error)
{
    parser w = {.source = source, .error = error};
    GA_TRY(read_array(&w));
    GA_TRY(ga_source_matrix(source, w.shape, matrix, error));
    w = (parser){.source = source, .error = error, .matrix = *matrix};
    GA_TRY(read_array(&w));
    if (w.is_flat)
        ga_source_note(source, "The array has one dimension, and is read as a column.");
    ga_note_count(source, GA_OUT_OF_RANGE_CELLS, (ga_occurrences){w.out_of_range, 0});
    return GA_OK;
}
