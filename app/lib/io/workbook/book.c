#include "io/workbook/book.h"

#include "core/array.h"

#include <strings.h>

enum { MOST_SHEETS = 4096, MOST_FORMAT_IDS = 1 << 16, UNCHECKED_BYTES = 16 << 20 };

ga_status ga_book_append(const ga_book *book, ga_text_buffer *buffer, ga_span text, ga_error *error)
{
    const size_t size = (size_t)ga_span_size(text);
    if (size == 0)
        return GA_OK;
    if (buffer->size + size > buffer->capacity) {
        if (buffer->size > UNCHECKED_BYTES)
            GA_TRY(ga_require_memory((double)buffer->size, book->package.source->name, error));
        if (!ga_text_reserve(buffer, size))
            return ga_fail_memory(error, buffer->size + size);
    }
    memcpy(buffer->bytes + buffer->size, text.begin, size);
    buffer->size += size;
    return GA_OK;
}

typedef struct book_reader {
    ga_xml xml;
    ga_book *book;
    const char *owner; /* the part whose relationships are being read */
    char main[GA_PART_NAME_SIZE], strings[GA_PART_NAME_SIZE], styles[GA_PART_NAME_SIZE];
    ga_string_state string;
    uint8_t *formats;                /* a ga_style for each id */
    bool is_in_formats, is_in_cells; /* and not among those of conditions or of named styles */
} book_reader;

static ga_status parse(book_reader *r, const char *part, ga_xml handlers)
{
    handlers.error = r->xml.error;
    r->xml = handlers;
    return ga_package_parse(&r->book->package, part, &r->xml);
}

/* ---- Relationships, which say where the parts are -------------------------------------------- */

static int folder_size(const char *part, int size)
{
    while (size > 0 && part[size - 1] != '/')
        size--;
    return size;
}

static void resolve(const char *owner, const char *target, char part[GA_PART_NAME_SIZE])
{
    ga_span rest = ga_span_of(target);
    int folder = ga_span_take(&rest, "/") ? 0 : folder_size(owner, (int)strlen(owner));
    ga_span_take(&rest, "./");
    while (ga_span_take(&rest, "../"))
        folder = folder > 0 ? folder_size(owner, folder - 1) : 0;
    ga_print(part, GA_PART_NAME_SIZE, "%.*s%s", folder, owner, rest.begin);
}

static ga_status take_relationship(ga_xml *xml, const char *name, const char **attributes)
{
    book_reader *r = (book_reader *)xml;
    const char *type = strrchr(ga_xml_attribute(attributes, "Type"), '/');
    const char *target = ga_xml_attribute(attributes, "Target");
    const char *id = ga_xml_attribute(attributes, "Id");
    if (strcmp(name, "Relationship") != 0 || !type)
        return GA_OK;
    if (strcmp(type, "/officeDocument") == 0 && !r->owner[0])
        resolve(r->owner, target, r->main);
    if (strcmp(type, "/sharedStrings") == 0)
        resolve(r->owner, target, r->strings);
    if (strcmp(type, "/styles") == 0)
        resolve(r->owner, target, r->styles);
    for (size_t i = 0; strcmp(type, "/worksheet") == 0 && i < r->book->sheet_count; i++) {
        if (strcmp(r->book->sheets[i].id, id) == 0)
            resolve(r->owner, target, r->book->sheets[i].part);
    }
    return GA_OK;
}

static ga_status read_relationships(book_reader *r, const char *owner)
{
    char part[2 * GA_PART_NAME_SIZE];
    const int folder = folder_size(owner, (int)strlen(owner));
    GA_PRINT(part, "%.*s_rels/%s.rels", folder, owner, owner + folder);
    r->owner = owner;
    return parse(r, part, (ga_xml){.start = take_relationship});
}

/* ---- The list of sheets ---------------------------------------------------------------------- */

static ga_status take_sheet(ga_xml *xml, const char *name, const char **attributes)
{
    ga_book *book = ((book_reader *)xml)->book;
    if (strcmp(name, "workbookPr") == 0)
        book->counts_from_1904 |= ga_xml_is_true(ga_xml_attribute(attributes, "date1904"));
    if (strcmp(name, "calcPr") == 0)
        book->awaits_computing = ga_xml_is_true(ga_xml_attribute(attributes, "fullCalcOnLoad"));
    if (strcmp(name, "sheet") != 0)
        return GA_OK;
    if (book->sheet_count == MOST_SHEETS)
        return ga_refuse(book->package.source, xml->error, "The workbook has more than %d sheets.",
                         MOST_SHEETS);
    ga_sheet *sheets = ga_array_grow(book->sheets, book->sheet_count, sizeof *sheets);
    if (!sheets)
        return ga_fail_memory(xml->error, book->sheet_count * sizeof *sheets);
    book->sheets = sheets;
    ga_sheet *sheet = &sheets[book->sheet_count++];
    const char *state = ga_xml_attribute(attributes, "state");
    *sheet = (ga_sheet){.is_hidden = state[0] && strcmp(state, "visible") != 0};
    GA_PRINT(sheet->name, "%s", ga_xml_attribute(attributes, "name"));
    GA_PRINT(sheet->id, "%s", ga_xml_attribute(attributes, "id"));
    return GA_OK;
}

/* ---- Shared strings -------------------------------------------------------------------------- */

void ga_string_follow(ga_string_state *state, const char *element, bool starts)
{
    if (strcmp(element, "rPh") == 0)
        state->is_in_guide = starts;
    state->is_in_text = starts && !state->is_in_guide && strcmp(element, "t") == 0;
}

static ga_status start_in_string(ga_xml *xml, const char *name, const char **attributes)
{
    (void)attributes;
    ga_string_follow(&((book_reader *)xml)->string, name, true);
    return GA_OK;
}

static ga_status take_string_text(ga_xml *xml, ga_span piece)
{
    const book_reader *r = (book_reader *)xml;
    return r->string.is_in_text ? ga_book_append(r->book, &r->book->strings, piece, xml->error)
                                : GA_OK;
}

static ga_status end_in_string(ga_xml *xml, const char *name)
{
    book_reader *r = (book_reader *)xml;
    ga_book *book = r->book;
    ga_string_follow(&r->string, name, false);
    if (strcmp(name, "si") != 0)
        return GA_OK;
    size_t *ends = ga_array_grow(book->string_ends, book->string_count, sizeof *ends);
    if (!ends)
        return ga_fail_memory(xml->error, 2 * book->string_count * sizeof *ends);
    book->string_ends = ends;
    ends[book->string_count++] = book->strings.size;
    return GA_OK;
}

/* ---- Styles ---------------------------------------------------------------------------------- */

static void follow_styles(book_reader *r, const char *name, bool starts)
{
    if (strcmp(name, "numFmts") == 0)
        r->is_in_formats = starts;
    if (strcmp(name, "cellXfs") == 0)
        r->is_in_cells = starts;
}

static ga_status start_in_styles(ga_xml *xml, const char *name, const char **attributes)
{
    book_reader *r = (book_reader *)xml;
    const int64_t id = ga_xml_whole(ga_span_of(ga_xml_attribute(attributes, "numFmtId")));
    const bool is_known = id >= 0 && id < MOST_FORMAT_IDS;
    follow_styles(r, name, true);
    if (r->is_in_formats && is_known)
        r->formats[id] = ga_style_of_code(ga_xml_attribute(attributes, "formatCode"));
    if (!r->is_in_cells || strcmp(name, "xf") != 0)
        return GA_OK;
    const char style = (char)(is_known ? r->formats[id] : GA_STYLE_NUMBER);
    return ga_book_append(r->book, &r->book->styles, (ga_span){&style, &style + 1}, xml->error);
}

static ga_status end_in_styles(ga_xml *xml, const char *name)
{
    follow_styles((book_reader *)xml, name, false);
    return GA_OK;
}

static ga_status read_styles(book_reader *r)
{
    GA_TRY(ga_allocate(r->formats, MOST_FORMAT_IDS, r->xml.error));
    for (int id = 0; id <= UINT8_MAX; id++)
        r->formats[id] = ga_style_of_id(id);
    const ga_status status =
        parse(r, r->styles, (ga_xml){.start = start_in_styles, .end = end_in_styles});
    free(r->formats);
    return status;
}

/* ---- The whole ------------------------------------------------------------------------------- */

ga_status ga_book_open(const ga_source *source, ga_book *book, ga_error *error)
{
    *book = (ga_book){.sheets = NULL};
    book_reader r = {.xml.error = error, .book = book, .main = "xl/workbook.xml"};
    GA_TRY(ga_package_open(source, &book->package, error));
    if (ga_package_has(&book->package, "_rels/.rels"))
        GA_TRY(read_relationships(&r, ""));
    const char *extension = strrchr(r.main, '.');
    if (extension && strcasecmp(extension, ".bin") == 0)
        return ga_refuse(source, error,
                         "This is an Excel binary workbook (.xlsb), which gpuarith does not read. "
                         "Save it as .xlsx.");
    GA_TRY(parse(&r, r.main, (ga_xml){.start = take_sheet}));
    if (book->sheet_count == 0)
        return ga_refuse(source, error,
                         "This is an Office document without sheets, and not a workbook.");
    GA_TRY(read_relationships(&r, r.main));
    /* Some programs name parts that they have not written, since no cell needs them. */
    if (ga_package_has(&book->package, r.strings))
        GA_TRY(parse(&r, r.strings,
                     (ga_xml){start_in_string, end_in_string, .text = take_string_text}));
    return ga_package_has(&book->package, r.styles) ? read_styles(&r) : GA_OK;
}

void ga_book_close(ga_book *book)
{
    ga_package_close(&book->package);
    free(book->sheets);
    free(book->strings.bytes);
    free(book->string_ends);
    free(book->styles.bytes);
}
