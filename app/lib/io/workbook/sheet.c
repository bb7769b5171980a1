/* Spells a sheet as a spreadsheet saves it as CSV, but with stored values in place of shown ones.
 * Strings are quoted, which is how the table finder tells a label such as 2020 from data. */
#include "core/dtype.h"
#include "core/number.h"
#include "io/text/cell.h"
#include "io/text/encoding.h"
#include "io/text/fields.h"
#include "io/workbook/book.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>

enum {
    START_BYTES = 1 << 20,
    START_ROWS = 600,  /* more than the table finder's sample */
    MOST_GROWTH = 16,  /* of the text over the XML, as a short cell can name a long string */
    MOST_SPARSITY = 64 /* places of a large sheet for each of its cells */
};

typedef enum cell_type { NUMBER, SHARED_STRING, STRING, BOOLEAN, FAILURE } cell_type;

typedef struct sheet_reader {
    ga_xml xml;
    ga_book *book;
    const ga_source *source;
    ga_sheet_glance *glance; /* if only that is wanted */
    bool is_start;
    ga_sheet_text *text;

    int64_t row, col; /* of the cell at hand, from 1 */
    cell_type type;
    ga_style style;
    bool is_in_data, is_in_value, has_formula, has_value;
    ga_string_state string;
    ga_text_buffer value;

    int64_t last_row, last_col; /* of the last cell that was spelled */
    int64_t width, cells, filled_rows;
} sheet_reader;

static ga_status refuse_cell(const sheet_reader *r, const char *cause)
{
    return ga_refuse_at(r->source, r->row, r->col, r->xml.error, "The workbook is damaged: %s.",
                        cause);
}

static ga_status put(sheet_reader *r, ga_span text)
{
    return ga_book_append(r->book, &r->text->lines, text, r->xml.error);
}

static ga_status put_repeated(sheet_reader *r, char character, int64_t count)
{
    for (; count > 0; count--)
        GA_TRY(put(r, (ga_span){&character, &character + 1}));
    return GA_OK;
}

/* One cell far from the others would make a vast table of empty cells. */
static ga_status check_size(const sheet_reader *r)
{
    const int64_t places = r->row * r->width;
    if (places > GA_UNPACKING_GRACE && places > MOST_SPARSITY * r->cells)
        return ga_refuse_at(r->source, r->row, r->col, r->xml.error,
                            "Up to here the sheet spans %" PRId64 " rows and %" PRId64
                            " columns, but nearly all of that is empty. Clear the cells that lie "
                            "far from the table.",
                            r->row, r->width);
    const int64_t size = (int64_t)r->text->lines.size;
    if (size > GA_UNPACKING_GRACE + places + MOST_GROWTH * r->xml.done)
        return ga_package_refuse_size(&r->book->package, (double)size, r->xml.error);
    return GA_OK;
}

static ga_status move_to_cell(sheet_reader *r)
{
    if (r->row < r->last_row || (r->row == r->last_row && r->cells > 0 && r->col <= r->last_col))
        return refuse_cell(r, "its cells are out of order");
    r->filled_rows += r->row > r->last_row;
    r->cells++;
    r->width = ga_max(r->width, r->col);
    GA_TRY(check_size(r));
    GA_TRY(put_repeated(r, '\n', r->row - r->last_row));
    GA_TRY(put_repeated(r, GA_SHEET_SEPARATOR, r->col - (r->row > r->last_row ? 1 : r->last_col)));
    r->last_row = r->row;
    r->last_col = r->col;
    return GA_OK;
}

/* ---- Values ---------------------------------------------------------------------------------- */

/* A character that XML cannot hold is written as _x000D_, and so is the _ of such a text itself. */
static char take_character(ga_span *text)
{
    const char *at = text->begin;
    if (*at == '_' && ga_span_size(*text) >= 7 && ga_span_starts(*text, "_x00") && at[6] == '_' &&
        at[4] >= '0' && at[4] < '8' && isxdigit((unsigned char)at[5])) {
        text->begin += 7;
        return (char)strtol(at + 4, NULL, 16);
    }
    return *text->begin++;
}

static ga_status put_quoted(sheet_reader *r, ga_span text)
{
    ga_span rest = text;
    const bool looks_guarded = ga_span_skip(&rest, "'") > 0 && ga_span_take_any(&rest, "=+-@");
    GA_TRY(put(r, ga_span_of(looks_guarded ? "\"'" : "\""))); /* ga_label_read takes one off */
    while (text.begin < text.end) {
        const char c = take_character(&text);
        GA_TRY(put_repeated(r, (char)((unsigned char)c < ' ' ? ' ' : c), c == '"' ? 2 : 1));
    }
    return put(r, ga_span_of("\""));
}

static ga_status put_string(sheet_reader *r, ga_span text)
{
    const ga_cell cell = ga_cell_parse(text, r->source->options.decimal);
    /* A cell can hold these only as text, so that does not make them labels. */
    const bool needs_text =
        cell.kind == GA_CELL_COMPLEX || (cell.kind == GA_CELL_REAL && !isfinite(cell.value.re));
    return needs_text ? put(r, text) : put_quoted(r, text);
}

static ga_status put_number(sheet_reader *r, ga_span text)
{
    char spelled[GA_TEXT_SIZE];
    double value = 0;
    if (ga_number_parse(text.begin, text.end, '.', &value) != text.end)
        return put_string(r, text);
    r->text->zero_formulas += r->has_formula && value == 0;
    if (r->style != GA_STYLE_NUMBER &&
        ga_date_text(value, r->style, r->book->counts_from_1904, spelled))
        return put_quoted(r, ga_span_of(spelled));
    if (!ga_span_has(text, '.') || !isfinite(value)) /* a whole number keeps all its digits */
        return put(r, text);
    /* Excel stores 1.1 as 1.1000000000000001, which a label or a preview must not show. */
    const char *end = ga_number_format(value, false, 0, spelled);
    char *point = memchr(spelled, '.', (size_t)(end - spelled));
    if (point)
        *point = r->source->options.decimal;
    return put(r, (ga_span){spelled, end});
}

static ga_status put_value(sheet_reader *r, ga_span value)
{
    switch (r->type) {
    case NUMBER:
        return put_number(r, value);
    case BOOLEAN:
        return put(r, ga_span_of(ga_span_take_any(&value, "1tT") ? "1" : "0"));
    case FAILURE:
        if (ga_is_spreadsheet_error(value) && !ga_span_has(value, GA_SHEET_SEPARATOR) &&
            !ga_span_has(value, '\n'))
            return put(r, value);
        break;
    case SHARED_STRING:
    case STRING:
        break;
    }
    return put_string(r, value);
}

static ga_status find_value(sheet_reader *r, ga_span *value)
{
    const ga_book *book = r->book;
    *value = r->value.size > 0 ? (ga_span){r->value.bytes, r->value.bytes + r->value.size}
                               : ga_span_of("");
    if (r->has_formula && r->value.size == 0 && !(r->type == STRING && r->has_value)) {
        r->type = FAILURE;
        *value = ga_span_of(GA_UNCOMPUTED_FORMULA);
    }
    if (r->type != SHARED_STRING || r->value.size == 0)
        return GA_OK;
    const int64_t index = ga_xml_whole(*value);
    if (index < 0 || (size_t)index >= book->string_count)
        return refuse_cell(r, "the cell names a text that is missing");
    const char *all = book->strings.bytes ? book->strings.bytes : "";
    *value = (ga_span){all + (index > 0 ? book->string_ends[index - 1] : 0),
                       all + book->string_ends[index]};
    return GA_OK;
}

static void glance_at(sheet_reader *r, ga_span value)
{
    r->glance->has_cells = true;
    r->glance->has_numbers = r->xml.has_enough =
        r->type == BOOLEAN || r->type == FAILURE ||
        (r->style == GA_STYLE_NUMBER && ga_cell_is_number(ga_cell_parse(value, '.')));
}

static ga_status end_cell(sheet_reader *r)
{
    ga_span value;
    GA_TRY(find_value(r, &value));
    while (value.begin < value.end && isspace((unsigned char)*value.begin))
        value.begin++;
    while (value.begin < value.end && isspace((unsigned char)value.end[-1]))
        value.end--;
    if (value.begin == value.end) /* it only has a colour or a border */
        return GA_OK;
    if (r->glance) {
        glance_at(r, value);
        return GA_OK;
    }
    r->text->formulas += r->has_formula;
    GA_TRY(move_to_cell(r));
    return put_value(r, value);
}

/* ---- Elements -------------------------------------------------------------------------------- */

static cell_type type_of(const char *code)
{
    if (!code[0] || strcmp(code, "n") == 0)
        return NUMBER;
    if (strcmp(code, "s") == 0)
        return SHARED_STRING;
    if (strcmp(code, "b") == 0)
        return BOOLEAN;
    return strcmp(code, "e") == 0 ? FAILURE : STRING; /* inline, a formula's, or an ISO date */
}

/* Without a place such as B12, a cell follows the one before. */
static ga_status start_cell(sheet_reader *r, const char **attributes)
{
    const char *place = ga_xml_attribute(attributes, "r");
    const char *digits = place;
    int64_t col = 0;
    for (; isalpha((unsigned char)*digits) && col <= GA_SHEET_COLS; digits++)
        col = 26 * col + toupper((unsigned char)*digits) - 'A' + 1;
    col = place[0] ? col : r->col + 1;
    const int64_t row = place[0] ? ga_xml_whole(ga_span_of(digits)) : r->row;
    if (row < 1 || row > GA_SHEET_ROWS || col < 1 || col > GA_SHEET_COLS)
        return ga_refuse(r->source, r->xml.error,
                         "The workbook is damaged: a cell lies outside the %d rows and %d columns "
                         "of a sheet.",
                         GA_SHEET_ROWS, GA_SHEET_COLS);
    const int64_t style = ga_max(ga_xml_whole(ga_span_of(ga_xml_attribute(attributes, "s"))), 0);
    const ga_text_buffer *styles = &r->book->styles;
    r->row = row;
    r->col = col;
    r->type = type_of(ga_xml_attribute(attributes, "t"));
    r->style = r->type == NUMBER && (size_t)style < styles->size ? (ga_style)styles->bytes[style]
                                                                 : GA_STYLE_NUMBER;
    r->has_formula = r->has_value = false;
    r->value.size = 0;
    return GA_OK;
}

static void start_row(sheet_reader *r, const char **attributes)
{
    const int64_t number = ga_xml_whole(ga_span_of(ga_xml_attribute(attributes, "r")));
    r->row = number > 0 ? number : r->row + 1;
    r->col = 0;
    r->xml.has_enough = r->is_start && r->text->lines.size > START_BYTES &&
                        r->filled_rows - r->source->options.skip_lines >
                            (r->text->lines.size > (size_t)4 * START_BYTES ? 8 : START_ROWS);
}

static ga_status take_start(ga_xml *xml, const char *name, const char **attributes)
{
    sheet_reader *r = (sheet_reader *)xml;
    if (!r->is_in_data) {
        r->is_in_data = strcmp(name, "sheetData") == 0;
    } else if (strcmp(name, "c") == 0) {
        return start_cell(r, attributes);
    } else if (strcmp(name, "v") == 0) {
        r->is_in_value = r->has_value = true;
    } else if (strcmp(name, "f") == 0) {
        r->has_formula = true;
    } else if (strcmp(name, "row") == 0) {
        start_row(r, attributes);
    } else {
        ga_string_follow(&r->string, name, true);
    }
    return GA_OK;
}

static ga_status take_end(ga_xml *xml, const char *name)
{
    sheet_reader *r = (sheet_reader *)xml;
    if (r->is_in_value)
        r->is_in_value = false;
    else if (r->is_in_data && r->col > 0 && strcmp(name, "c") == 0)
        return end_cell(r);
    else if (strcmp(name, "sheetData") == 0)
        r->is_in_data = false;
    else
        ga_string_follow(&r->string, name, false);
    return GA_OK;
}

static ga_status take_text(ga_xml *xml, ga_span piece)
{
    sheet_reader *r = (sheet_reader *)xml;
    return r->is_in_value || r->string.is_in_text
               ? ga_book_append(r->book, &r->value, piece, xml->error)
               : GA_OK;
}

static ga_status parse(sheet_reader *r, const ga_sheet *sheet, ga_error *error)
{
    r->xml = (ga_xml){take_start, take_end, take_text, .error = error};
    r->last_row = r->last_col = 1;
    const ga_status status =
        sheet->part[0] ? ga_package_parse(&r->book->package, sheet->part, &r->xml) : GA_OK;
    free(r->value.bytes);
    return status;
}

ga_status ga_sheet_look(ga_book *book, const ga_sheet *sheet, ga_sheet_glance *glance,
                        ga_error *error)
{
    *glance = (ga_sheet_glance){0};
    sheet_reader r = {.book = book,
                      .source = book->package.source,
                      .glance = glance,
                      .text = &(ga_sheet_text){.share = 1}};
    return parse(&r, sheet, error);
}

/* ---- Giving all lines the same number of fields ---------------------------------------------- */

static int64_t missing_separators(ga_span line, int64_t width)
{
    bool is_quoted = false;
    for (const char *at = line.begin; at < line.end; at++) {
        is_quoted ^= *at == '"';
        width -= *at == GA_SHEET_SEPARATOR && !is_quoted;
    }
    return width - 1;
}

/* In place, from the last line to the first. Those above the first cell stay blank. */
static ga_status pad_lines(const sheet_reader *r)
{
    ga_text_buffer *lines = &r->text->lines;
    size_t extra = 0;
    ga_span rest = {lines->bytes, lines->bytes + lines->size};
    const int64_t rows = r->last_row - ga_span_skip(&rest, "\n");
    while (r->cells < rows * r->width && rest.begin < rest.end)
        extra += (size_t)missing_separators(ga_take_line(&rest, '\n'), r->width);
    if (extra == 0)
        return GA_OK;
    GA_TRY(ga_require_memory((double)extra, r->source->name, r->xml.error));
    if (!ga_text_reserve(lines, extra))
        return ga_fail_memory(r->xml.error, lines->size + extra);
    char *end = lines->bytes + lines->size - 1; /* each line has its line feed */
    lines->size += extra;
    while (end && extra > 0) {
        char *before = memrchr(lines->bytes, '\n', (size_t)(end - lines->bytes));
        char *begin = before ? before + 1 : lines->bytes;
        const size_t missing = (size_t)missing_separators((ga_span){begin, end}, r->width);
        end[extra] = '\n';
        extra -= missing;
        memmove(begin + extra, begin, (size_t)(end - begin));
        memset(end + extra, GA_SHEET_SEPARATOR, missing);
        end = before;
    }
    return GA_OK;
}

ga_status ga_sheet_spell(ga_book *book, const ga_sheet *sheet, const ga_source *source,
                         bool is_start, ga_sheet_text *text, ga_error *error)
{
    *text = (ga_sheet_text){.share = 1};
    sheet_reader r = {.book = book, .source = source, .is_start = is_start, .text = text};
    GA_TRY(parse(&r, sheet, error));
    if (r.cells == 0)
        return ga_refuse(source, error, "The sheet is empty.");
    if (r.xml.has_enough)
        text->share = fmin((double)r.xml.done / (double)r.xml.all, 1);
    GA_TRY(put(&r, ga_span_of("\n")));
    return pad_lines(&r);
}
