/* Tells a file's format from its content, and hands it to that format's reader. */
#include "core/matrix.h"
#include "io/formats.h"
#include "io/matlab/frames.h"
#include "io/mtx/header.h"
#include "io/numpy/npy_header.h"
#include "io/preview.h"
#include "io/text/brackets.h"
#include "io/text/encoding.h"
#include "io/text/octave.h"
#include "io/text/split.h"
#include "io/variables.h"

#include <stdlib.h>

/* A zip archive begins with the name of its first member. */
static bool is_zip_of(ga_span content, const char *member)
{
    return ga_span_starts(content, "PK\3\4") && ga_span_find(ga_span_head(content, 512), member);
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
    ga_file_format kind;
    ga_status (*read)(const ga_source *, ga_matrix **, ga_error *);
    ga_status (*list)(const ga_source *, ga_variable_list *, ga_error *);    /* NULL: one matrix */
    ga_status (*preview)(const ga_source *, ga_whole_preview *, ga_error *); /* of that one */
    const char *name, *remedy; /* for a format that has no reader */
} input_format;

static ga_status read_text(const ga_source *source, ga_matrix **matrix, ga_error *error)
{
    ga_source text = *source;
    char *copy = NULL;
    ga_status status = ga_text_decode(source, INT64_MAX, &text.content, &copy, error);
    if (status == GA_OK)
        status = ga_octave_text_check(&text, error);
    if (status == GA_OK && ga_is_bracketed(text.content))
        status = ga_brackets_read(&text, matrix, error);
    else if (status == GA_OK)
        status = (ga_is_mtx(text.content) ? ga_mtx_read : ga_text_read)(&text, matrix, error);
    if (status == GA_OK)
        (*matrix)->is_from_text = true;
    free(copy);
    return status;
}

/* The first match counts. What matches none is text. */
static const input_format formats[] = {
    {is_npy, GA_FILE_NPY, ga_npy_read, .preview = ga_npy_preview},
    {is_workbook, .name = "a binary spreadsheet (an Excel or OpenDocument workbook)",
     .remedy = "Save the sheet as CSV."},
    {is_zip, GA_FILE_NPZ, ga_npz_read, .list = ga_npz_list},
    {is_compressed, .name = "a compressed file", .remedy = "Unpack it first."},
    {ga_is_mat, GA_FILE_MAT, ga_mat_read, .list = ga_mat_list},
    {is_hdf5, .name = "an HDF5 file", .remedy = "Save the matrix as .npy, .mat or CSV."},
    {NULL, GA_FILE_TEXT, read_text, .preview = ga_text_preview},
};

static const input_format *find_format(ga_span content)
{
    const input_format *format = formats;
    while (format->matches && !format->matches(content))
        format++;
    return format;
}

static ga_status find_reader(const ga_source *source, const input_format **found, ga_error *error)
{
    if (source->content.begin == source->content.end)
        return ga_refuse(source, error, "The file is empty.");
    const input_format *format = find_format(source->content);
    if (!format->read)
        return ga_refuse(source, error, "This is %s, which gpuarith does not read. %s",
                         format->name, format->remedy);
    if (source->options.variable && !format->list) {
        GA_TRY(ga_octave_text_check(source, error));
        return ga_refuse(source, error, "It holds one matrix, and no variable such as '%s'.",
                         source->options.variable);
    }
    *found = format;
    return GA_OK;
}

ga_status ga_source_read(const ga_source *source, ga_matrix **matrix, ga_error *error)
{
    const input_format *format = NULL;
    GA_TRY(find_reader(source, &format, error));
    return format->read(source, matrix, error);
}

ga_status ga_source_list(const ga_source *source, ga_variable_list *list, ga_error *error)
{
    const input_format *format = find_format(source->content);
    return format->list ? format->list(source, list, error) : GA_OK;
}

ga_status ga_source_look(const ga_source *source, ga_whole_preview *preview, ga_error *error)
{
    const input_format *format = NULL;
    GA_TRY(find_reader(source, &format, error));
    preview->shown.format = format->kind;
    if (format->preview)
        return format->preview(source, preview, error);
    ga_variable_list *list = preview->shown.variables;
    size_t chosen = 0;
    GA_TRY(format->list(source, list, error));
    GA_TRY(ga_variable_choose(source, list, &chosen, error));
    preview->shown.shape = list->variables[chosen]->shape;
    if (list->variables[chosen]->is_matrix)
        return GA_OK;
    ga_matrix *none = NULL; /* the reader says why, before it reads a number */
    const ga_status status = format->read(source, &none, error);
    ga_matrix_release(none);
    return status;
}
