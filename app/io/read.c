/* Opens a file, tells its format from its content, and hands it to that format's reader. */
#include "core/matrix.h"
#include "io/formats.h"
#include "io/mat_frames.h"
#include "io/mtx_header.h"
#include "io/npy_header.h"
#include "io/text_encoding.h"
#include "platform/file.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>

static const char *find(ga_span text, const char *words)
{
    return memmem(text.begin, (size_t)ga_span_size(text), words, strlen(words));
}

/* A zip archive begins with the name of its first member. */
static bool is_zip_of(ga_span content, const char *member)
{
    return ga_span_starts(content, "PK\3\4") && find(ga_span_head(content, 512), member);
}

static bool is_npy(ga_span content)
{
    return ga_span_starts(content, GA_NPY_MAGIC);
}

static bool is_zip(ga_span content)
{
    return ga_span_starts(content, "PK\3\4") || ga_span_starts(content, "PK\5\6");
}

static bool is_workbook(ga_span content)
{
    if (is_zip_of(content, ".npy"))
        return false;
    return ga_span_starts(content, "\xD0\xCF\x11\xE0") || is_zip_of(content, ".xml") ||
           is_zip_of(content, "xl/") || is_zip_of(content, "_rels/") ||
           is_zip_of(content, "opendocument.spreadsheet");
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

typedef struct input_format {
    bool (*matches)(ga_span content);
    ga_status (*read)(const ga_source *, ga_matrix **, ga_error *);
    ga_status (*list)(const ga_source *, ga_variable_list *, ga_error *); /* NULL: one matrix */
    const char *name, *remedy; /* for a format that has no reader */
} input_format;

/* Octave's own text format reads as a table with comments, but only for one plain matrix. */
static bool is_intricate_octave_text(ga_span text)
{
    if (!ga_span_starts(text, "# Created by Octave"))
        return false;
    const char *name = find(text, "\n# name:");
    const ga_span head = ga_span_head(text, 512);
    return (name && find((ga_span){name + 1, text.end}, "\n# name:")) || find(head, "\n# ndims:") ||
           find(head, "\n# nnz:") || find(head, "\n# base,") || find(head, "diagonal matrix") ||
           find(head, "permutation matrix");
}

static ga_status read_text(const ga_source *source, ga_matrix **matrix, ga_error *error)
{
    ga_source text = *source;
    char *copy = NULL;
    ga_status status = ga_text_decode(source, &text.content, &copy, error);
    if (status == GA_OK && is_intricate_octave_text(text.content))
        status =
            ga_refuse(source, error,
                      "This is Octave's own text format, which gpuarith reads only for one plain "
                      "matrix. Save it with save -v7.");
    if (status == GA_OK)
        status = (ga_is_mtx(text.content) ? ga_mtx_read : ga_text_read)(&text, matrix, error);
    if (status == GA_OK)
        (*matrix)->is_from_text = true;
    free(copy);
    return status;
}

/* The first match counts. What matches none is text. */
static const input_format formats[] = {
    {is_npy, .read = ga_npy_read},
    {is_workbook, .name = "a binary spreadsheet (an Excel or OpenDocument workbook)",
     .remedy = "Save the sheet as CSV."},
    {is_zip, .read = ga_npz_read, .list = ga_npz_list},
    {is_compressed, .name = "a compressed file", .remedy = "Unpack it first."},
    {ga_is_mat, .read = ga_mat_read, .list = ga_mat_list},
    {is_hdf5, .name = "an HDF5 file", .remedy = "Save the matrix as .npy, .mat or CSV."},
    {.read = read_text},
};

static const input_format *format_of(ga_span content)
{
    const input_format *format = formats;
    while (format->matches && !format->matches(content))
        format++;
    return format;
}

ga_status ga_source_read(const ga_source *source, ga_matrix **matrix, ga_error *error)
{
    if (source->content.begin == source->content.end)
        return ga_refuse(source, error, "The file is empty.");
    const input_format *format = format_of(source->content);
    if (!format->read)
        return ga_refuse(source, error, "This is %s, which gpuarith does not read. %s",
                         format->name, format->remedy);
    if (source->options.variable && !format->list && !is_intricate_octave_text(source->content))
        return ga_refuse(source, error, "It holds one matrix, and no variable such as '%s'.",
                         source->options.variable);
    return format->read(source, matrix, error);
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

static ga_status open_source(ga_source *source, ga_file_content *file, ga_error *error)
{
    const int cause = ga_file_load(source->name, keep_waiting, source->observer, file);
    if (cause == ECANCELED)
        return ga_fail_cancelled(error);
    if (cause != 0)
        return ga_fail(error, cause == ENOMEM ? GA_NO_MEMORY : GA_FILE_ERROR, "Cannot read %s: %s.",
                       source->name, strerror(cause));
    source->content = (ga_span){file->bytes, file->bytes + file->size};
    source->handle = file->is_mapped ? file->handle : -1;
    return GA_OK;
}

/* Takes FILE:VARIABLE apart, if only the first part is a file. */
static void split_variable(ga_source *source, char file[PATH_MAX])
{
    const char *colon = strrchr(source->name, ':');
    if (!colon || !colon[1] || source->options.variable || ga_file_exists(source->name))
        return;
    ga_print(file, PATH_MAX, "%.*s", (int)(colon - source->name), source->name);
    if (!ga_file_exists(file))
        return;
    source->options.variable = colon + 1;
    source->name = file;
}

ga_status ga_read(const char *path, const ga_read_options *options, const ga_observer *observer,
                  ga_matrix **matrix, ga_error *error)
{
    *matrix = NULL;
    ga_source source = {.name = path, .options = GA_READ_OPTIONS_INIT, .observer = observer};
    ga_options_copy(&source.options, options);
    GA_TRY(check_options(&source.options, error));
    char name[PATH_MAX];
    split_variable(&source, name);
    ga_file_content file;
    GA_TRY(open_source(&source, &file, error));
    const ga_status status = ga_source_read(&source, matrix, error);
    ga_file_unload(&file);
    if (status != GA_OK) {
        ga_matrix_release(*matrix);
        *matrix = NULL;
    }
    return status;
}

ga_status ga_variables(const char *path, const ga_observer *observer, ga_variable_list **list,
                       ga_error *error)
{
    *list = NULL;
    ga_source source = {.name = path, .options = GA_READ_OPTIONS_INIT, .observer = observer};
    ga_file_content file;
    GA_TRY(open_source(&source, &file, error));
    const input_format *format = format_of(source.content);
    ga_variable_list *found = calloc(1, sizeof *found);
    const ga_status status = !found         ? ga_fail_memory(error, sizeof *found)
                             : format->list ? format->list(&source, found, error)
                                            : GA_OK;
    ga_file_unload(&file);
    if (status == GA_OK)
        *list = found;
    else
        ga_variable_list_free(found);
    return status;
}
