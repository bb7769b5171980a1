/* From the text on the clipboard to cells. */
#include "core/array.h"
#include "core/dtype.h"
#include "core/matrix.h"
#include "io/formats.h"
#include "io/text/encoding.h"
#include "io/text/table.h"

#include <ctype.h>
#include <inttypes.h>

/* Cells that are gathered row by row. */
typedef struct pasted_cells {
    ga_source source;
    ga_meter meter;
    ga_scalar *values;
    int64_t count, rows, cols;
    bool is_complex;
} pasted_cells;

/* The cell's column in its row, from 1, if it were added now. */
static int64_t next_column(const pasted_cells *pasted)
{
    return pasted->count - pasted->rows * pasted->cols + 1;
}

enum { CELLS_PER_TICK = 4096 };

/* `at` is the place in the text, for progress. */
static ga_status add_cell(pasted_cells *pasted, ga_scalar value, const char *at, ga_error *error)
{
    const ga_span text = pasted->source.content;
    if (pasted->count % CELLS_PER_TICK == 0 &&
        !ga_meter_tick(&pasted->meter, (double)(at - text.begin) / (double)ga_span_size(text)))
        return ga_fail_cancelled(error);
    ga_scalar *values = ga_array_grow(pasted->values, (size_t)pasted->count, sizeof *values);
    if (!values)
        return ga_fail_memory(error, 2 * (size_t)pasted->count * sizeof *values);
    pasted->values = values;
    pasted->is_complex |= value.im != 0;
    values[pasted->count++] =
        pasted->source.is_int64 ? ga_int64_of_text(at, text.end, value.re) : value;
    return GA_OK;
}

static ga_status end_row(pasted_cells *pasted, int64_t line, ga_error *error)
{
    const int64_t found = next_column(pasted) - 1;
    if (pasted->rows > 0 && found != pasted->cols)
        return ga_refuse_at(&pasted->source, line, 0, error,
                            "Row %" PRId64 " has %" PRId64 " cell%s, but the first has %" PRId64
                            ".",
                            pasted->rows + 1, found, ga_plural_s(found), pasted->cols);
    pasted->cols = found;
    pasted->rows++;
    return GA_OK;
}

/* ---- MATLAB's [1 2; 3 4] --------------------------------------------------------------------- */

/* With numbers only: arithmetic is refused, never taken for two cells. */

enum { MAX_NUMBER_BYTES = 400 };
static const char white[] = " \t\r\n";

/* Where the first row begins if the text is "[1 2; 3 4]" or "A = [1 2; 3 4];", else NULL. */
static const char *literal_start(const char *text)
{
    text += strspn(text, white);
    const char *after_name = text;
    while (isalnum((unsigned char)*after_name) || *after_name == '_')
        after_name++;
    after_name += strspn(after_name, " ");
    if (*after_name == '=')
        text = after_name + 1 + strspn(after_name + 1, white);
    return *text == '[' ? text + 1 : NULL;
}

static bool is_continuation(const char *at)
{
    return strncmp(at, "...", 3) == 0;
}

static ga_status read_number(pasted_cells *pasted, const char **at, int64_t line, ga_error *error)
{
    ga_span word = {*at, *at};
    while (!strchr(" \t\r\n,;]%", *word.end) && !is_continuation(word.end))
        word.end++;
    *at = word.end;
    char text[MAX_NUMBER_BYTES];
    const bool fits = ga_span_size(word) < MAX_NUMBER_BYTES;
    if (fits)
        *(char *)mempcpy(text, word.begin, (size_t)ga_span_size(word)) = '\0';
    ga_scalar value;
    if (fits && ga_parse_scalar(text, &value, NULL) == GA_OK)
        return add_cell(pasted, value, word.begin, error);
    if (fits && ga_cell_parse(word, '.').is_out_of_range)
        return ga_refuse_at(&pasted->source, line, next_column(pasted), error,
                            "'%s' is beyond float64's range.", ga_excerpt(word));
    if (word.begin == word.end)
        return ga_refuse_at(&pasted->source, line, next_column(pasted), error,
                            "A number is missing before the comma.");
    return ga_refuse_at(&pasted->source, line, next_column(pasted), error,
                        "'%s' is not a number. Between the brackets, write plain numbers such as "
                        "-1.5 or 1+2i, without blanks inside.",
                        ga_excerpt(word));
}

static ga_status check_end(const pasted_cells *pasted, const char *at, int64_t line,
                           ga_error *error)
{
    if (*at != ']')
        return ga_refuse_at(&pasted->source, line, 0, error, "The closing ] is missing.");
    at += 1 + strspn(at + 1, " \t;");
    at += *at == '%' ? strcspn(at, "\r\n") : 0;
    at += strspn(at, white);
    if (*at)
        return ga_refuse_at(&pasted->source, line, 0, error,
                            "'%s' follows the closing ]. Paste the brackets alone.",
                            ga_excerpt(((ga_span){at, at + strcspn(at, "\r\n")})));
    return GA_OK;
}

static bool is_line_end(const char *at)
{
    return *at == '\n' || (*at == '\r' && at[1] != '\n');
}

static ga_status read_literal(pasted_cells *pasted, const char *start, ga_error *error)
{
    int64_t line = 1;
    for (const char *at = pasted->source.content.begin; at < start; at++)
        line += is_line_end(at);
    bool follows_number = false;
    bool continues = false;
    for (const char *at = start;;) {
        if (*at == '%' || is_continuation(at)) {
            continues = *at == '.';
            at += strcspn(at, "\r\n");
        } else if (!*at || *at == ']' || *at == ';' || is_line_end(at)) {
            if (!continues && next_column(pasted) > 1)
                GA_TRY(end_row(pasted, line, error));
            if (!*at || *at == ']')
                return check_end(pasted, at, line, error);
            follows_number &= continues;
            continues = false;
            line += is_line_end(at++);
        } else if (strchr(white, *at) || (*at == ',' && follows_number)) {
            follows_number &= *at++ != ',';
        } else {
            GA_TRY(read_number(pasted, &at, line, error));
            follows_number = true;
        }
    }
}

/* ---- A block from a spreadsheet -------------------------------------------------------------- */

/* Fields and numbers are read as in files, but no line or column is taken for a title, a label or a
 * margin, which would move the others to the wrong cells. */

/* Whether the line may be one cell of a spreadsheet's column. 100,200,300 and 1 200 are rows. */
static bool is_lone_cell(ga_span line, char decimal)
{
    ga_fields words = ga_fields_of(line, GA_BLANKS);
    ga_field word;
    if (ga_fields_next(&words, &word) && !words.is_done)
        return false;
    if (decimal != '.' && ga_cell_parse(word.text, ',').kind != GA_CELL_TEXT)
        return true;
    return ga_cell_parse(word.text, '.').kind != GA_CELL_TEXT &&
           (decimal || !ga_span_has(word.text, ',') || ga_span_has(word.text, '.'));
}

static bool cuts_into_numbers(ga_span line, char separator)
{
    ga_fields fields = ga_fields_of(line, separator);
    for (ga_field field; ga_fields_next(&fields, &field);) {
        if (!ga_could_be_number((ga_field){field.text, false}, separator))
            return false;
    }
    return fields.column > 1;
}

/* "1 234" on every line is two columns, unless a number would have a leading zero, a row would be
 * short, or the user names the decimal mark to say that these are formatted numbers. */
static char resolve_spaces(const ga_source *source, char line_end)
{
    int64_t counts[GA_SPACINGS] = {0};
    for (ga_span rest = source->content; rest.begin < rest.end && !counts[GA_SPACING_OTHER];) {
        const ga_span line = ga_take_line(&rest, line_end);
        counts[ga_spacing_of(line)] += line.begin < line.end;
    }
    if (counts[GA_SPACING_OTHER] > 0)
        return GA_BLANKS;
    if (counts[GA_SPACING_SURE] + counts[GA_SPACING_NONE] > 0 || source->options.decimal)
        return '\t';
    ga_source_note(source, "The spaces are read as separating columns. If they mark thousands, "
                           "paste with a decimal comma or a decimal point.");
    return GA_BLANKS;
}

static char find_separator(const ga_source *source, char line_end)
{
    if (ga_span_has(source->content, '\t'))
        return '\t';
    for (ga_span rest = source->content; rest.begin < rest.end;) {
        const ga_span line = ga_take_line(&rest, line_end);
        if (is_lone_cell(line, source->options.decimal))
            continue;
        if (cuts_into_numbers(line, ';'))
            return ';';
        if (source->options.decimal != ',' && cuts_into_numbers(line, ','))
            return ',';
        return cuts_into_numbers(line, GA_BLANKS) ? resolve_spaces(source, line_end) : '\t';
    }
    return '\t';
}

typedef struct table {
    pasted_cells *pasted;
    char line_end, separator, decimal;
    ga_evidence point, comma;
    ga_occurrences counts[GA_COUNTED_KINDS];
    ga_span grouped; /* the first cell with thousands marks; `begin` is NULL while there is none */
} table;

/* The first line that proves a mark decides. */
static ga_status find_decimal(table *t, ga_error *error)
{
    const ga_source *source = &t->pasted->source;
    ga_span rest = source->content;
    for (int64_t line = 1; rest.begin < rest.end && t->point.proofs + t->comma.proofs == 0;
         line++) {
        ga_fields fields = ga_fields_of(ga_take_line(&rest, t->line_end), t->separator);
        for (ga_field field; ga_fields_next(&fields, &field);)
            ga_evidence_add((ga_placed_cell){field.text, line, fields.column}, &t->point,
                            &t->comma);
    }
    t->decimal = t->comma.proofs > 0 && t->point.proofs == 0 ? ',' : '.';
    if (t->point.proofs + t->comma.proofs > 0)
        t->point.ambiguous = t->comma.ambiguous = (ga_placed_cell){0};
    if (t->comma.ambiguous.line > 0)
        return ga_refuse(source, error,
                         "'%s' is ambiguous: its comma may be the decimal mark, or mark "
                         "thousands. Paste with a decimal comma or a decimal point.",
                         ga_excerpt(t->comma.ambiguous.text));
    return GA_OK;
}

static ga_status read_field(table *t, ga_span field, int64_t line, ga_error *error)
{
    const ga_cell cell = ga_cell_parse(field, t->decimal);
    const int64_t column = next_column(t->pasted);
    ga_count_cell(t->counts, cell, line);
    if (cell.is_grouped && !t->grouped.begin)
        t->grouped = field;
    if (cell.kind != GA_CELL_TEXT)
        return add_cell(t->pasted, cell.value, field.begin, error);
    const char *advice = "";
    if (ga_cell_is_number(ga_cell_parse(field, ga_other_decimal(t->decimal))))
        advice = t->decimal == '.' ? " The decimal mark is taken to be the point."
                                   : " The decimal mark is taken to be the comma.";
    else if ((line == 1 || column == 1) && !ga_is_spreadsheet_error(field))
        advice = " A table with labels can be pasted as a new matrix.";
    return ga_refuse_at(&t->pasted->source, line, column, error, "'%s' is not a number.%s",
                        ga_excerpt(field), advice);
}

static void note_guesses(const table *t)
{
    const ga_source *source = &t->pasted->source;
    if (t->decimal == ',' && !source->options.decimal)
        ga_source_note(source, "The comma in '%s' is read as the decimal mark.",
                       ga_excerpt(t->comma.first_proof));
    if (t->point.ambiguous.line > 0)
        ga_source_note(source,
                       "The point in '%s' is read as the decimal mark. If it marks thousands, "
                       "paste with a decimal comma.",
                       ga_excerpt(t->point.ambiguous.text));
    if (t->grouped.begin)
        ga_source_note(source, "Thousands marks, as in '%s', are ignored.", ga_excerpt(t->grouped));
    ga_note_count(source, GA_OUT_OF_RANGE_CELLS,
                  (ga_occurrences){t->counts[GA_OUT_OF_RANGE_CELLS].count, 0});
    ga_note_count(source, GA_BARE_EXPONENTS, t->counts[GA_BARE_EXPONENTS]);
    ga_note_count(source, GA_PERCENTAGES, (ga_occurrences){t->counts[GA_PERCENTAGES].count, 0});
    const int64_t empty = t->counts[GA_EMPTY_CELLS].count + t->counts[GA_MISSING_CELLS].count;
    if (empty > 0)
        ga_source_note(source, "Read %" PRId64 " empty or missing cell%s as NaN.", empty,
                       ga_plural_s(empty));
}

static ga_status read_table(pasted_cells *pasted, ga_error *error)
{
    const ga_source *source = &pasted->source;
    table t = {.pasted = pasted,
               .line_end = ga_find_line_end(source->content),
               .decimal = source->options.decimal};
    t.separator = find_separator(source, t.line_end);
    if (!t.decimal)
        GA_TRY(find_decimal(&t, error));
    ga_span rest = source->content;
    for (int64_t number = 1; rest.begin < rest.end; number++) {
        const ga_span line = ga_take_line(&rest, t.line_end);
        /* Only in a single column is a blank line a row. */
        if (line.begin == line.end && (t.separator != '\t' || pasted->cols > 1))
            continue;
        ga_fields fields = ga_fields_of(line, t.separator);
        for (ga_field field; ga_fields_next(&fields, &field);)
            GA_TRY(read_field(&t, field.text, number, error));
        GA_TRY(end_row(pasted, number, error));
    }
    note_guesses(&t);
    return GA_OK;
}

/* ---- Any notation ---------------------------------------------------------------------------- */

ga_notation ga_notation_of(const char *text)
{
    return literal_start(text) ? GA_NOTATION_MATLAB : GA_NOTATION_TABS;
}

bool ga_text_is_script(const char *text)
{
    const char *literal = literal_start(text);
    const char *after = literal ? literal + strcspn(literal, "]") : NULL;
    if (after && !after[strspn(after, "]; \t\r\n")])
        return false;
    /* A table may have an equals sign or a bracket in its heading, but hardly one further down. */
    text += strspn(text, white);
    const char *below = text + strcspn(text, "\r\n");
    return strchr(text, '=') && strpbrk(below, "=(");
}

static ga_status gather(pasted_cells *pasted, const char *text, ga_error *error)
{
    const char *literal = literal_start(text);
    if (literal)
        GA_TRY(read_literal(pasted, literal, error));
    else if (text[strspn(text, " \r\n")])
        GA_TRY(read_table(pasted, error));
    return pasted->count > 0 ? GA_OK : ga_refuse(&pasted->source, error, "There are no numbers.");
}

/* A single pair of brackets is MATLAB's row. */
static bool is_python_array(const ga_source *source)
{
    const char *literal = literal_start(source->content.begin);
    return ga_is_bracketed(source->content) &&
           (!literal || literal[strspn(literal, " \t\r\n")] == '[');
}

static ga_status read_python_array(const ga_source *source, ga_matrix **cells, ga_error *error)
{
    ga_matrix *read = NULL;
    const ga_status status = ga_brackets_read(source, &read, error);
    *cells = status == GA_OK ? ga_matrix_retain(read) : NULL;
    ga_matrix_release(read);
    return status;
}

static ga_status parse(const char *text, char decimal, bool is_int64, const ga_observer *observer,
                       ga_matrix **cells, ga_error *error)
{
    *cells = NULL;
    if (decimal && decimal != '.' && decimal != ',')
        return ga_fail(error, GA_BAD_INPUT, "The decimal mark must be '.' or ','.");
    pasted_cells pasted = {.source = {.name = "Clipboard",
                                      .content = ga_span_of(text),
                                      .options = GA_READ_OPTIONS_INIT,
                                      .observer = observer,
                                      .handle = -1,
                                      .is_int64 = is_int64},
                           .meter = {observer, "Reading", 0}};
    pasted.source.options.decimal = decimal;
    if (is_python_array(&pasted.source))
        return read_python_array(&pasted.source, cells, error);
    ga_status status = gather(&pasted, text, error);
    const ga_dtype dtype = is_int64 ? GA_INT64 : pasted.is_complex ? GA_COMPLEX128 : GA_FLOAT64;
    if (status == GA_OK)
        status = ga_matrix_create(pasted.rows, pasted.cols, dtype, NULL, cells, error);
    for (int64_t i = 0; status == GA_OK && i < pasted.count; i++)
        ga_cell_store((*cells)->cells, dtype, i, pasted.values[i]);
    free(pasted.values);
    return status;
}

ga_status ga_cells_parse(const char *text, char decimal, const ga_observer *observer,
                         ga_matrix **cells, ga_error *error)
{
    return parse(text, decimal, false, observer, cells, error);
}

ga_status ga_cells_parse_for(const char *text, char decimal, ga_dtype dtype,
                             const ga_observer *observer, ga_matrix **cells, ga_error *error)
{
    GA_TRY(parse(text, decimal, false, observer, cells, error));
    if (dtype != GA_INT64 || !ga_needs_int64(*cells))
        return GA_OK;
    ga_matrix_release(*cells);
    return parse(text, decimal, true, NULL, cells, error);
}
