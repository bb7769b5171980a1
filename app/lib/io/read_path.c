/* From a path and options to a source, for reading it or for a preview. */
#include "io/formats.h"
#include "io/preview.h"
#include "io/text/encoding.h"
#include "platform/file.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>

typedef struct open_file {
    ga_source source;
    ga_file_content content;
    char name[PATH_MAX];
} open_file;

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
    if (options->encoding && !ga_encoding_name(options->encoding))
        return ga_fail(error, GA_BAD_INPUT, "There is no encoding number %d.",
                       (int)options->encoding);
    return GA_OK;
}

static bool keep_waiting(const void *observer)
{
    return ga_progress(observer, "Reading", -1);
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

static ga_status open_path(const char *path, const ga_read_options *options,
                           const ga_observer *observer, open_file *file, ga_error *error)
{
    ga_source *source = &file->source;
    *source = (ga_source){.name = path, .options = GA_READ_OPTIONS_INIT, .observer = observer};
    ga_options_copy(&source->options, options);
    GA_TRY(check_options(&source->options, error));
    GA_TRY(ga_encoding_resolve(&source->options, error));
    split_variable(source, file->name);
    ga_file_content *content = &file->content;
    const int cause = ga_file_load(source->name, keep_waiting, observer, content);
    if (cause == ECANCELED)
        return ga_fail_cancelled(error);
    if (cause != 0)
        return ga_fail(error, cause == ENOMEM ? GA_NO_MEMORY : GA_FILE_ERROR, "Cannot read %s: %s.",
                       source->name, strerror(cause));
    source->content = (ga_span){content->bytes, content->bytes + content->size};
    source->handle = content->is_mapped ? content->handle : -1;
    return GA_OK;
}

ga_status ga_read(const char *path, const ga_read_options *options, const ga_observer *observer,
                  ga_matrix **matrix, ga_error *error)
{
    *matrix = NULL;
    open_file file;
    GA_TRY(open_path(path, options, observer, &file, error));
    ga_status status = ga_source_read(&file.source, matrix, error);
    status = ga_source_close(&file.source, &file.content, status, error);
    if (status != GA_OK) {
        ga_matrix_release(*matrix);
        *matrix = NULL;
    }
    return status;
}

ga_status ga_read_preview(const char *path, const ga_read_options *options,
                          const ga_observer *observer, ga_preview **preview, ga_error *error)
{
    *preview = NULL;
    open_file file;
    GA_TRY(open_path(path, options, observer, &file, error));
    const ga_status status = ga_source_preview(&file.source, preview, error);
    ga_file_unload(&file.content);
    return status;
}
