/* Writes an .xlsx workbook with a sheet for each matrix. Labels are strings, so that a spreadsheet
 * takes none for a number, a date or a formula. */
#include "io/text/write.h"
#include "core/dtype.h"
#include "core/format.h"
#include "core/matrix.h"
#include "core/number.h"
#include "io/formats.h"
#include "io/zip.h"

#include <errno.h>
#include <math.h>
#include <strings.h>

#define XML "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n"
#define SCHEMAS "http://schemas.openxmlformats.org/"
#define MAIN "xmlns=\"" SCHEMAS "spreadsheetml/2006/main\""
#define RELATION SCHEMAS "officeDocument/2006/relationships"
#define RELATIONSHIPS XML "<Relationships xmlns=\"" SCHEMAS "package/2006/relationships\">"
#define CONTENT "application/vnd.openxmlformats-officedocument.spreadsheetml."

enum { PIECE_BYTES = 1 << 18, LINE_SIZE = 512, USUAL_WIDTH = 12, MOST_WIDTH = 60 };
enum { TYPES, ROOT_RELATIONSHIPS, WORKBOOK, BOOK_RELATIONSHIPS, STYLES, FIXED_PARTS };

static void put_span(ga_text_buffer *buffer, ga_span text)
{
    const size_t size = (size_t)ga_span_size(text);
    if (size > 0 && ga_text_reserve(buffer, size)) {
        memcpy(buffer->bytes + buffer->size, text.begin, size);
        buffer->size += size;
    }
}

static void put(ga_text_buffer *buffer, const char *text)
{
    put_span(buffer, ga_span_of(text));
}

static void put_escaped(ga_text_buffer *buffer, ga_span text)
{
    for (const char *at = text.begin; at < text.end; at++) {
        const ga_span rest = {at, text.end};
        const bool is_control = (unsigned char)*at < ' ' && *at != '\t' && *at != '\n';
        if (is_control || (ga_span_starts(rest, "_x") && ga_span_size(rest) > 6 && at[6] == '_')) {
            put(buffer, ga_text("_x%04X_", *at));
        } else if (ga_span_starts(rest, "\xEF\xBF\xBE") || ga_span_starts(rest, "\xEF\xBF\xBF")) {
            put(buffer, "\uFFFD"); /* XML has no place for these two */
            at += 2;
        } else if (strchr("<>&\"", *at)) {
            put(buffer, ga_text("&#%d;", *at));
        } else {
            put_span(buffer, (ga_span){at, at + 1});
        }
    }
}

/* ---- A sheet --------------------------------------------------------------------------------- */

typedef struct sheet_writer {
    const ga_matrix *matrix;
    char part[GA_TEXT_SIZE];
    int64_t row; /* the next, of the sheet, from 0 */
    char row_number[GA_TEXT_SIZE];
    bool is_done;
    ga_text_buffer *buffer;
} sheet_writer;

static int64_t sheet_rows(const ga_matrix *matrix)
{
    return matrix->cols == 0 ? 0 : matrix->rows + (matrix->col_labels != NULL);
}

static void open_cell(const sheet_writer *w, int64_t col)
{
    put(w->buffer, "<c r=\"");
    put(w->buffer, ga_column_letters(col + 1, (char[GA_LETTERS_SIZE]){0}));
    put(w->buffer, w->row_number);
}

static void put_string(const sheet_writer *w, int64_t col, const char *text, bool is_label)
{
    if (!text || !text[0])
        return;
    open_cell(w, col);
    put(w->buffer, is_label ? "\" s=\"1" : "");
    put(w->buffer, "\" t=\"inlineStr\"><is><t xml:space=\"preserve\">");
    put_escaped(w->buffer, ga_span_of(text));
    put(w->buffer, "</t></is></c>");
}

/* A cell's number is a finite float64. NaN becomes #N/A, which spreads through formulas as it does,
 * and the rest become text, in the form that Excel's complex functions take. */
static void put_number(const sheet_writer *w, int64_t col, ga_scalar value)
{
    const ga_dtype dtype = w->matrix->dtype;
    const bool is_complex = ga_dtype_is_complex(dtype);
    char text[GA_TEXT_SIZE];
    ga_format_scalar(value,
                     is_complex          ? GA_COMPLEX128
                     : dtype == GA_INT64 ? dtype
                                         : GA_FLOAT64,
                     0, text);
    if (is_complex || isinf(value.re)) {
        put_string(w, col, text, false);
        return;
    }
    open_cell(w, col);
    put(w->buffer, isnan(value.re) ? "\" t=\"e" : dtype == GA_LOGICAL ? "\" t=\"b" : "");
    put(w->buffer, "\"><v>");
    put(w->buffer, isnan(value.re) ? "#N/A" : text);
    put(w->buffer, "</v></c>");
}

static void put_row(sheet_writer *w)
{
    const ga_matrix *matrix = w->matrix;
    const int64_t row = w->row++ - (matrix->col_labels != NULL);
    const int64_t margin = matrix->row_labels != NULL;
    GA_PRINT(w->row_number, "%lld", (long long)w->row);
    put(w->buffer, ga_text("<row r=\"%s\">", w->row_number));
    put_string(w, 0, ga_matrix_row_label(matrix, row), true);
    for (int64_t col = 0; col < matrix->cols; col++) {
        if (row < 0)
            put_string(w, margin + col, ga_label_in_file(matrix, col), true);
        else
            put_number(w, margin + col, ga_matrix_get(matrix, row, col));
    }
    put(w->buffer, "</row>");
}

static void put_width(const sheet_writer *w, int64_t col, size_t characters)
{
    char line[LINE_SIZE];
    GA_PRINT(line, "<col min=\"%d\" max=\"%d\" width=\"%d\" customWidth=\"1\"/>", (int)col + 1,
             (int)col + 1, (int)ga_min(ga_max((int64_t)characters + 3, USUAL_WIDTH), MOST_WIDTH));
    put(w->buffer, line);
}

/* Wide enough for the labels. */
static void put_widths(const sheet_writer *w)
{
    const ga_matrix *matrix = w->matrix;
    size_t longest = 0;
    put(w->buffer, "<cols>");
    for (int64_t row = 0; matrix->row_labels && row < matrix->rows; row++) {
        const char *label = matrix->row_labels[row];
        longest = label && strlen(label) > longest ? strlen(label) : longest;
    }
    if (matrix->row_labels)
        put_width(w, 0, longest);
    for (int64_t col = 0; col < matrix->cols; col++) {
        const char *label = ga_matrix_col_label(matrix, col);
        put_width(w, col + (matrix->row_labels != NULL), label ? strlen(label) : 0);
    }
    put(w->buffer, "</cols>");
}

static void put_head(const sheet_writer *w)
{
    const ga_matrix *matrix = w->matrix;
    put(w->buffer, XML "<worksheet " MAIN ">");
    if (sheet_rows(matrix) > 0) {
        const int64_t cols = matrix->cols + (matrix->row_labels != NULL);
        put(w->buffer, ga_text("<dimension ref=\"A1:%s%lld\"/>",
                               ga_column_letters(cols, (char[GA_LETTERS_SIZE]){0}),
                               (long long)sheet_rows(matrix)));
        put_widths(w);
    }
    put(w->buffer, "<sheetData>");
}

static bool next_piece(void *context, ga_span *bytes)
{
    sheet_writer *w = context;
    ga_text_buffer *buffer = w->buffer;
    buffer->size = 0;
    if (w->row == 0 && !w->is_done)
        put_head(w);
    while (w->row < sheet_rows(w->matrix) && !buffer->has_failed) {
        put_row(w);
        if (buffer->size >= PIECE_BYTES)
            break;
    }
    if (w->row == sheet_rows(w->matrix) && !w->is_done) {
        put(buffer, "</sheetData></worksheet>");
        w->is_done = true;
    }
    *bytes =
        buffer->bytes ? (ga_span){buffer->bytes, buffer->bytes + buffer->size} : ga_span_of("");
    return !buffer->has_failed;
}

/* The archive needs the size first. Formatting twice takes little time beside deflating. */
static int measure(sheet_writer w, ga_meter *meter, int64_t *size)
{
    for (ga_span bytes; !w.is_done; *size += ga_span_size(bytes)) {
        if (!ga_meter_tick(meter, 0))
            return ECANCELED;
        if (!next_piece(&w, &bytes))
            return ENOMEM;
    }
    return 0;
}

/* ---- The package ----------------------------------------------------------------------------- */

static const struct {
    const char *name, *head, *tail;
} fixed[FIXED_PARTS] = {
    [TYPES] = {"[Content_Types].xml",
               XML "<Types xmlns=\"" SCHEMAS "package/2006/content-types\">"
                   "<Default Extension=\"rels\" "
                   "ContentType=\"application/vnd.openxmlformats-package.relationships+xml\"/>"
                   "<Default Extension=\"xml\" ContentType=\"application/xml\"/>"
                   "<Override PartName=\"/xl/workbook.xml\" "
                   "ContentType=\"" CONTENT "sheet.main+xml\"/>"
                   "<Override PartName=\"/xl/styles.xml\" ContentType=\"" CONTENT "styles+xml\"/>",
               "</Types>"},
    [ROOT_RELATIONSHIPS] = {"_rels/.rels",
                            RELATIONSHIPS "<Relationship Id=\"rId1\" Type=\"" RELATION
                                          "/officeDocument\" Target=\"xl/workbook.xml\"/>",
                            "</Relationships>"},
    [WORKBOOK] = {"xl/workbook.xml", XML "<workbook " MAIN " xmlns:r=\"" RELATION "\"><sheets>",
                  "</sheets></workbook>"},
    [BOOK_RELATIONSHIPS] = {"xl/_rels/workbook.xml.rels",
                            RELATIONSHIPS "<Relationship Id=\"rId0\" Type=\"" RELATION
                                          "/styles\" Target=\"styles.xml\"/>",
                            "</Relationships>"},
    /* The second style is the labels': bold, and text even when it is edited. */
    [STYLES] = {"xl/styles.xml",
                XML "<styleSheet " MAIN "><fonts count=\"2\">"
                    "<font><sz val=\"11\"/><name val=\"Calibri\"/></font>"
                    "<font><b/><sz val=\"11\"/><name val=\"Calibri\"/></font></fonts>"
                    "<fills count=\"2\"><fill><patternFill patternType=\"none\"/></fill>"
                    "<fill><patternFill patternType=\"gray125\"/></fill></fills>"
                    "<borders count=\"1\"><border><left/><right/><top/><bottom/><diagonal/>"
                    "</border></borders><cellStyleXfs count=\"1\">"
                    "<xf numFmtId=\"0\" fontId=\"0\" fillId=\"0\" borderId=\"0\"/></cellStyleXfs>"
                    "<cellXfs count=\"2\">"
                    "<xf numFmtId=\"0\" fontId=\"0\" fillId=\"0\" borderId=\"0\" xfId=\"0\"/>"
                    "<xf numFmtId=\"49\" fontId=\"1\" fillId=\"0\" borderId=\"0\" xfId=\"0\" "
                    "applyNumberFormat=\"1\" applyFont=\"1\"/></cellXfs><cellStyles count=\"1\">"
                    "<cellStyle name=\"Normal\" xfId=\"0\" builtinId=\"0\"/></cellStyles>",
                "</styleSheet>"}};

static void declare_sheet(ga_text_buffer texts[FIXED_PARTS], const char *name, size_t number,
                          const char *part)
{
    char line[LINE_SIZE];
    GA_PRINT(line, "<Override PartName=\"/%s\" ContentType=\"" CONTENT "worksheet+xml\"/>", part);
    put(&texts[TYPES], line);
    GA_PRINT(line, "<Relationship Id=\"rId%zu\" Type=\"" RELATION "/worksheet\" Target=\"%s\"/>",
             number, part + strlen("xl/"));
    put(&texts[BOOK_RELATIONSHIPS], line);
    ga_print(line, GA_SHEET_NAME_LENGTH + 1, "%s", name);
    put(&texts[WORKBOOK], "<sheet name=\"");
    put_escaped(&texts[WORKBOOK], ga_span_of(line));
    put(&texts[WORKBOOK], ga_text("\" sheetId=\"%zu\" r:id=\"rId%zu\"/>", number, number));
}

/* The last of `texts` is for the pieces of each sheet in turn. */
static int write_parts(const ga_sink *sink, ga_text_buffer *texts, sheet_writer *sheets,
                       ga_zip_part *parts)
{
    for (int i = 0; i < FIXED_PARTS; i++)
        put(&texts[i], fixed[i].head);
    for (size_t i = 0; i < sink->piece_count; i++) {
        sheet_writer *w = &sheets[i];
        ga_zip_part *part = &parts[FIXED_PARTS + i];
        *w = (sheet_writer){sink->pieces[i].matrix, .buffer = &texts[FIXED_PARTS]};
        GA_PRINT(w->part, "xl/worksheets/sheet%zu.xml", i + 1);
        declare_sheet(texts, sink->pieces[i].name, i + 1, w->part);
        *part = (ga_zip_part){w->part, .is_deflated = true, .next = next_piece, .context = w};
        const int cause = measure(*w, sink->meter, &part->size);
        if (cause != 0)
            return cause;
    }
    for (int i = 0; i < FIXED_PARTS; i++) {
        put(&texts[i], fixed[i].tail);
        if (texts[i].has_failed)
            return ENOMEM;
        parts[i] = (ga_zip_part){fixed[i].name, (int64_t)texts[i].size, true,
                                 .ahead = {texts[i].bytes, texts[i].bytes + texts[i].size}};
    }
    return ga_zip_pack(sink->handle, parts, FIXED_PARTS + sink->piece_count, sink->meter);
}

int ga_xlsx_write(const ga_sink *sink, const ga_matrix *matrix)
{
    (void)matrix;
    ga_text_buffer texts[FIXED_PARTS + 1] = {0};
    sheet_writer *sheets = calloc(sink->piece_count, sizeof *sheets);
    ga_zip_part *parts = calloc(FIXED_PARTS + sink->piece_count, sizeof *parts);
    const int cause = sheets && parts ? write_parts(sink, texts, sheets, parts) : ENOMEM;
    for (size_t i = 0; i < GA_COUNT(texts); i++)
        free(texts[i].bytes);
    free(parts);
    free(sheets);
    return cause;
}

static bool loses_digits(const ga_matrix *matrix)
{
    for (int64_t i = 0; matrix->dtype == GA_INT64 && i < matrix->rows * matrix->cols; i++) {
        if (ga_cell_load(matrix->cells, GA_INT64, i).im != 0)
            return true;
    }
    return false;
}

ga_status ga_xlsx_admit(const char *path, const ga_input *all, const ga_input *m,
                        const ga_observer *observer, ga_error *error)
{
    const ga_matrix *matrix = m->matrix;
    if (sheet_rows(matrix) > GA_SHEET_ROWS ||
        matrix->cols + (matrix->row_labels != NULL) > GA_SHEET_COLS)
        return ga_fail(error, GA_BAD_INPUT,
                       "Cannot write %s: %s is %s, and a sheet has %d rows and %d columns, labels "
                       "included. Use .csv or .npy.",
                       path, m->name, ga_size_text(matrix), GA_SHEET_ROWS, GA_SHEET_COLS);
    if (strpbrk(m->name, "[]:*?/\\"))
        return ga_fail(error, GA_BAD_INPUT, "'%s' cannot name a sheet.", m->name);
    for (const ga_input *other = all; other < m; other++) {
        if (strncasecmp(other->name, m->name, GA_SHEET_NAME_LENGTH) == 0)
            return ga_fail(error, GA_BAD_INPUT,
                           "Cannot write %s: %s and %s would be the same sheet, whose name has at "
                           "most %d characters and ignores their case.",
                           path, other->name, m->name, GA_SHEET_NAME_LENGTH);
    }
    if (loses_digits(matrix))
        ga_note(observer, "%s has every digit of %s, but a spreadsheet will round it to float64.",
                path, m->name);
    return GA_OK;
}
