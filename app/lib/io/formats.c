/* Which formats there are, and telling them by content or by extension. */
#include "io/formats.h"

#include <strings.h>

#define PREVIEWS(function) .preview = (function)
#define LISTS(function) .list = (function), .info.has_variables = true
#define WRITES(function) .write = (function), .info.is_written = true
#define TEXT .info.is_text = true
#define LABELS .info.keeps_labels = true
#define PAGES .info.keeps_pages = true
#define PICTURE .info.is_picture = true
#define MAT_BYTES (0x1p31 - 256) /* what version 5 holds in one variable, less its header */

/* A ROW for each ga_file_format, and ALSO for its other kinds of file. Binary rows are tried before
 * those of text, and the first match counts. Lists for the user have this order. */
// clang-format off
#define FORMATS(ROW, ALSO)                                                                                                                          \
    /*   format         title            extensions   matches          read              preview or list            the rest */                     \
    ROW( GA_FILE_TEXT,  "CSV",           ".csv",      NULL,            ga_text_read,     PREVIEWS(ga_text_preview), TEXT, WRITES(ga_csv_write), LABELS) \
    ALSO(GA_FILE_TEXT,  "Tab-separated", ".tsv",      NULL,            ga_text_read,     PREVIEWS(ga_text_preview), TEXT, WRITES(ga_tsv_write), LABELS) \
    ALSO(GA_FILE_TEXT,  "Text",          ".txt .dat", NULL,            ga_text_read,     PREVIEWS(ga_text_preview), TEXT)                           \
    ROW( GA_FILE_OTHER, "Python array",  "",          ga_is_bracketed, ga_brackets_read, PREVIEWS(ga_brackets_preview), TEXT)                       \
    ROW( GA_FILE_XLSX,  "Excel workbook", ".xlsx",    ga_is_workbook,  ga_xlsx_read,     LISTS(ga_xlsx_list),       PREVIEWS(ga_xlsx_preview), WRITES(ga_xlsx_write), LABELS, .admit = ga_xlsx_admit) \
    ALSO(GA_FILE_XLSX,  "Excel macros",  ".xlsm",     ga_is_workbook,  ga_xlsx_read,     PREVIEWS(ga_xlsx_preview))                                 \
    ROW( GA_FILE_NPY,   "NumPy",         ".npy",      ga_is_npy,       ga_npy_read,      PREVIEWS(ga_npy_preview),  WRITES(ga_npy_write), PAGES)    \
    ROW( GA_FILE_NPZ,   "NumPy archive", ".npz",      ga_is_zip,       ga_npz_read,      LISTS(ga_npz_list),        WRITES(ga_npz_write), PAGES)    \
    ROW( GA_FILE_MTX,   "Matrix Market", ".mtx",      ga_is_mtx,       ga_mtx_read,      PREVIEWS(ga_mtx_preview),  TEXT, WRITES(ga_mtx_write))     \
    ROW( GA_FILE_MAT,   "MATLAB",        ".mat",      ga_is_mat,       ga_mat_read,      LISTS(ga_mat_list),        WRITES(ga_mat_write), PAGES, .split = ga_mat_split, .most_bytes = MAT_BYTES) \
    ROW( GA_FILE_PNG,   "PNG picture",   ".png",      ga_is_png,       ga_png_read,      PREVIEWS(ga_png_preview),  WRITES(ga_png_write), PICTURE, .admit = ga_png_admit) \
    ROW( GA_FILE_JPEG,  "JPEG picture",  ".jpg .jpeg", ga_is_jpeg,     ga_jpeg_read,     PREVIEWS(ga_jpeg_preview), PICTURE)
// clang-format on

#define ENTRY(id, name, endings, matcher, reader, ...)                                             \
    {.info.format = (id),                                                                          \
     .info.title = (name),                                                                         \
     .info.extensions = (endings),                                                                 \
     .matches = (matcher),                                                                         \
     .read = (reader),                                                                             \
     __VA_ARGS__},
static const ga_format formats[] = {FORMATS(ENTRY, ENTRY)};

/* Never called: it fails to compile for a ga_file_format that has no ROW, or two. */
#pragma GCC diagnostic error "-Wswitch"
__attribute__((unused)) static void check_rows(ga_file_format format)
{
#define CASE(id, ...) case id:
#define NOTHING(...)
    switch (format) {
        FORMATS(CASE, NOTHING)
        break;
    }
}

const ga_file_format_info *ga_file_format_at(size_t index)
{
    return index < GA_COUNT(formats) ? &formats[index].info : NULL;
}

static bool passes(const ga_file_format_info *format, ga_format_filter filter)
{
    switch (filter) {
    case GA_FORMATS_READ:
        return true;
    case GA_FORMATS_BINARY:
        return !format->is_text;
    case GA_FORMATS_WRITTEN:
        return format->is_written;
    case GA_FORMATS_WITH_LABELS:
        return format->keeps_labels;
    case GA_FORMATS_WITH_VARIABLES:
        return format->has_variables;
    case GA_FORMATS_WITH_PAGES:
        return format->keeps_pages;
    }
    return false;
}

const char *ga_file_extensions(ga_format_filter filter, const char *conjunction,
                               char text[GA_EXTENSIONS_SIZE])
{
    char all[GA_EXTENSIONS_SIZE] = "";
    for (const ga_format *format = formats; format < formats + GA_COUNT(formats); format++) {
        if (passes(&format->info, filter) && format->info.extensions[0])
            ga_append(all, sizeof all, " %s", format->info.extensions);
    }
    text[0] = '\0';
    for (const char *at = strchr(all, ' '), *next = NULL; at; at = next) {
        next = strchr(at + 1, ' ');
        if (text[0])
            ga_append(text, GA_EXTENSIONS_SIZE, "%s%s ", next ? "," : " ", next ? "" : conjunction);
        ga_append(text, GA_EXTENSIONS_SIZE, "%.*s", (int)strcspn(at + 1, " "), at + 1);
    }
    return text;
}

ga_status ga_output_format(const char *path, const ga_format **format, ga_error *error)
{
    const char *extension = strrchr(path, '.');
    for (*format = formats; extension && *format < formats + GA_COUNT(formats); ++*format) {
        if ((*format)->write && strcasecmp(extension, (*format)->info.extensions) == 0)
            return GA_OK;
    }
    char known[GA_EXTENSIONS_SIZE];
    return ga_fail(error, GA_BAD_INPUT,
                   "Cannot write %s: the name must end in %s, which chooses the format.", path,
                   ga_file_extensions(GA_FORMATS_WRITTEN, "or", known));
}

/* ---- Telling the format by the content ------------------------------------------------------- */

/* A zip archive begins with the name of its first member. */
static bool is_zip_of(ga_span content, const char *member)
{
    return ga_span_starts(content, "PK\3\4") && ga_span_find(ga_span_head(content, 512), member);
}

static bool is_open_document(ga_span content)
{
    return is_zip_of(content, "opendocument.spreadsheet");
}

/* The container of Office 97, in which later releases wrap a file that has a password. */
static bool is_compound_file(ga_span content)
{
    return ga_span_starts(content, "\xD0\xCF\x11\xE0");
}

static bool is_encrypted_workbook(ga_span content)
{
    static const char stream[] = "E\0n\0c\0r\0y\0p\0t\0e\0d\0P\0a\0c\0k\0a\0g\0e";
    return is_compound_file(content) &&
           memmem(content.begin, (size_t)ga_span_size(content), stream, sizeof stream);
}

static bool has_at(ga_span content, int64_t offset, const char *mark, size_t size)
{
    return ga_span_size(content) >= offset + (int64_t)size &&
           memcmp(content.begin + offset, mark, size) == 0;
}

static bool is_other_picture(ga_span content)
{
    return has_at(content, 0, "GIF87a", 6) || has_at(content, 0, "GIF89a", 6) ||
           has_at(content, 0, "II*\0", 4) || has_at(content, 0, "MM\0*", 4) ||
           (has_at(content, 0, "BM", 2) && has_at(content, 6, "\0\0\0\0", 4)) ||
           (has_at(content, 0, "RIFF", 4) && has_at(content, 8, "WEBP", 4)) ||
           has_at(content, 4, "ftyphei", 7) || has_at(content, 4, "ftypavif", 8);
}

static bool is_compressed(ga_span content)
{
    return ga_span_starts(content, "\x1F\x8B") || ga_span_starts(content, "\3757zXZ") ||
           ga_span_starts(content, "\x28\xB5\x2F\xFD");
}

static bool is_hdf5(ga_span content)
{
    return ga_span_starts(content, "\x89HDF");
}

static const struct {
    ga_matcher *matches;
    const char *name, *remedy;
} unread[] = {
    {is_encrypted_workbook, "an encrypted workbook", "Save it as .xlsx without a password."},
    {is_compound_file, "a binary workbook of Excel 97–2003 (.xls) or another old Office file",
     "Save it as .xlsx or CSV."},
    {is_open_document, "an OpenDocument workbook (.ods)", "Save it as .xlsx or CSV."},
    {is_other_picture, "a GIF, TIFF, BMP, WebP, HEIC or AVIF picture", "Save it as PNG."},
    {is_compressed, "a compressed file", "Unpack it first."},
    {is_hdf5, "an HDF5 file", "Save the matrix as .npy, .mat or CSV."},
};

/* Octave's own text format reads as a table with comments, but only for one plain matrix. */
static ga_status check_octave_text(const ga_source *source, ga_error *error)
{
    const ga_span text = source->content;
    if (!ga_span_starts(text, "# Created by Octave"))
        return GA_OK;
    const char *name = ga_span_find(text, "\n# name:");
    const ga_span head = ga_span_head(text, 512);
    if ((name && ga_span_find((ga_span){name + 1, text.end}, "\n# name:")) ||
        ga_span_find(head, "\n# ndims:") || ga_span_find(head, "\n# nnz:") ||
        ga_span_find(head, "\n# base,") || ga_span_find(head, "diagonal matrix") ||
        ga_span_find(head, "permutation matrix"))
        return ga_refuse(
            source, error,
            "This is Octave's own text format, which gpuarith reads only for one plain "
            "matrix. Save it with save -v7.");
    return GA_OK;
}

static const ga_format *find_format(ga_span content, bool is_text)
{
    const ga_format *fallback = NULL;
    for (const ga_format *format = formats; format < formats + GA_COUNT(formats); format++) {
        if (format->info.is_text != is_text)
            continue;
        if (!format->matches)
            fallback = format;
        else if (format->matches(content))
            return format;
    }
    return fallback;
}

ga_status ga_binary_format(const ga_source *source, const ga_format **format, ga_error *error)
{
    if (source->content.begin == source->content.end)
        return ga_refuse(source, error, "The file is empty.");
    for (size_t i = 0; i < GA_COUNT(unread); i++) {
        if (unread[i].matches(source->content))
            return ga_refuse(source, error, "This is %s, which gpuarith does not read. %s",
                             unread[i].name, unread[i].remedy);
    }
    *format = find_format(source->content, false);
    if (!source->options.variable || (*format && (*format)->list))
        return GA_OK;
    GA_TRY(check_octave_text(source, error));
    return ga_refuse(source, error, "It holds one matrix, and no variable such as '%s'.",
                     source->options.variable);
}

ga_status ga_text_format(const ga_source *text, const ga_format **format, ga_error *error)
{
    *format = find_format(text->content, true);
    return check_octave_text(text, error);
}
