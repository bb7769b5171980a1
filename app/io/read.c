/* Opens a file, tells its format from its content, and hands it to that format's reader. */
#include "core/matrix.h"
#include "io/formats.h"
#include "io/npy_header.h"
#include "platform/file.h"

#include <ctype.h>
#include <errno.h>
#include <strings.h>

/* A zip archive begins with the name of its first member. */
static bool is_zip_of(ga_span content, const char *member)
{
    const ga_span head = ga_span_head(content, 512);
    return ga_span_starts(content, "PK\3\4") &&
           memmem(head.begin, (size_t)ga_span_size(head), member, strlen(member));
}

static bool is_npy(ga_span content)
{
    return ga_span_starts(content, GA_NPY_MAGIC);
}

static bool is_npz(ga_span content)
{
    return is_zip_of(content, ".npy");
}

static bool is_workbook(ga_span content)
{
    return ga_span_starts(content, "\xD0\xCF\x11\xE0") || is_zip_of(content, ".xml") ||
           is_zip_of(content, "xl/") || is_zip_of(content, "_rels/") ||
           is_zip_of(content, "opendocument.spreadsheet");
}

static bool is_compressed(ga_span content)
{
    return ga_span_starts(content, "PK\3\4") || ga_span_starts(content, "\x1F\x8B") ||
           ga_span_starts(content, "\3757zXZ") || ga_span_starts(content, "\x28\xB5\x2F\xFD");
}

static bool is_matrix_market(ga_span content)
{
    static const char banner[] = "MatrixMarket";
    ga_span_take(&content, "\xEF\xBB\xBF");
    while (content.begin < content.end && isspace((unsigned char)*content.begin))
        content.begin++;
    const bool has_mark = ga_span_take(&content, "%%") || ga_span_take(&content, "%");
    return has_mark && ga_span_size(content) >= (int64_t)strlen(banner) &&
           strncasecmp(content.begin, banner, strlen(banner)) == 0;
}

/* Version 4 has no signature. It opens with five 32-bit numbers, in either byte order: a type code
 * below 5000, rows, columns, whether it is complex, and the length of its name. */
static bool is_mat_version_4(ga_span content)
{
    uint32_t head[5];
    if (ga_span_size(content) < (int64_t)sizeof head)
        return false;
    memcpy(head, content.begin, sizeof head);
    const bool swapped = head[4] > UINT16_MAX;
    for (size_t i = 0; swapped && i < GA_COUNT(head); i++)
        head[i] = __builtin_bswap32(head[i]);
    return head[0] < 5000 && head[3] <= 1 && head[4] >= 2 && head[4] <= GA_NAME_SIZE;
}

static bool is_mat(ga_span content)
{
    return ga_span_starts(content, "MATLAB 5.0 MAT") || ga_span_starts(content, "MATLAB 7.3 MAT") ||
           is_mat_version_4(content);
}

static bool is_hdf5(ga_span content)
{
    return ga_span_starts(content, "\x89HDF");
}

typedef struct input_format {
    bool (*matches)(ga_span content);
    ga_status (*read)(const ga_source *, ga_matrix **, ga_error *);
    const char *name, *remedy; /* for a format that has no reader */
} input_format;

/* The first match counts. What matches none is text. */
static const input_format formats[] = {
    {is_npy, ga_npy_read, NULL, NULL},
    {is_npz, NULL, "a NumPy .npz archive", "Unzip it and open one of its .npy files."},
    {is_workbook, NULL, "a binary spreadsheet (an Excel or OpenDocument workbook)",
     "Save the sheet as CSV."},
    {is_compressed, NULL, "a compressed file", "Unpack it first."},
    {is_matrix_market, NULL, "a Matrix Market file",
     "Convert it to .npy, for example with scipy.io.mmread and numpy.save."},
    {is_mat, NULL, "a MATLAB .mat file",
     "Save the matrix with writematrix or save -ascii -double."},
    {is_hdf5, NULL, "an HDF5 file", "Save the matrix as .npy or CSV."},
};

static ga_status read_by_content(const ga_source *source, ga_matrix **matrix, ga_error *error)
{
    if (source->content.begin == source->content.end)
        return ga_refuse(source, error, "The file is empty.");
    for (const input_format *format = formats; format < formats + GA_COUNT(formats); format++) {
        if (!format->matches(source->content))
            continue;
        if (format->read)
            return format->read(source, matrix, error);
        return ga_refuse(source, error, "This is %s, which gpuarith does not read. %s",
                         format->name, format->remedy);
    }
    GA_TRY(ga_text_read(source, matrix, error));
    (*matrix)->is_from_text = true;
    return GA_OK;
}

static ga_status check_options(const ga_read_options *options, ga_error *error)
{
    if (options->decimal && options->decimal != '.' && options->decimal != ',')
        return ga_fail(error, GA_BAD_INPUT, "The decimal mark must be '.' or ','.");
    const unsigned char separator = (unsigned char)options->separator;
    if (separator && (separator > '~' || isalnum(separator) || strchr("\"+-.\r\n", separator)))
        return ga_fail(error, GA_BAD_INPUT,
                       "The separator must be a blank, a tab, or punctuation that is not part of "
                       "a number.");
    if (options->skip_lines < 0)
        return ga_fail(error, GA_BAD_INPUT, "The number of lines to skip cannot be negative.");
    return GA_OK;
}

static bool keep_waiting(const void *observer)
{
    return ga_progress(observer, "Reading", -1);
}

ga_status ga_read(const char *path, const ga_read_options *options, const ga_observer *observer,
                  ga_matrix **matrix, ga_error *error)
{
    *matrix = NULL;
    ga_source source = {.name = path, .options = GA_READ_OPTIONS_INIT, .observer = observer};
    ga_options_copy(&source.options, options);
    GA_TRY(check_options(&source.options, error));

    ga_file_content file;
    const int cause = ga_file_load(path, keep_waiting, observer, &file);
    if (cause == ECANCELED)
        return ga_fail_cancelled(error);
    if (cause != 0)
        return ga_fail(error, cause == ENOMEM ? GA_NO_MEMORY : GA_FILE_ERROR, "Cannot read %s: %s.",
                       path, strerror(cause));

    source.content = (ga_span){file.bytes, file.bytes + file.size};
    const ga_status status = read_by_content(&source, matrix, error);
    ga_file_unload(&file);
    if (status != GA_OK) {
        ga_matrix_release(*matrix);
        *matrix = NULL;
    }
    return status;
}
