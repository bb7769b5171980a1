/* Writing a file of any format. An old file is replaced only once the new one is whole. */
#include "core/matrix.h"
#include "io/formats.h"
#include "io/variables.h"
#include "platform/file.h"

#include <ctype.h>
#include <errno.h>

enum { PIECE_BYTES = 8 << 20 };

/* The file that a write replaces, and the variables in it that must not be lost. */
typedef struct old_file {
    ga_file_content content;
    ga_span before, after; /* the variables to keep on either side of the new one */
    size_t kept;           /* how many those are */
} old_file;

/* What Octave's `save` writes under the name .mat unless it is told a version: text, its own
 * binary format, HDF5, or one of those compressed. */
static bool is_saved_by_octave(ga_span content)
{
    return ga_span_starts(content, "# Created by Octave") || ga_span_starts(content, "# name:") ||
           ga_span_starts(content, "Octave-1-") || ga_span_starts(content, "\x89HDF") ||
           ga_span_starts(content, "\x1F\x8B");
}

static ga_status refuse_unlisted(const char *path, const char *reason, ga_error *error)
{
    return ga_fail(error, GA_BAD_INPUT,
                   "Cannot write %s: the variables in it cannot be read, and would be lost. Choose "
                   "another file, or delete this one first. %s",
                   path, reason);
}

static ga_status keep_others(const ga_source *source, const ga_variable_list *list,
                             const char *name, const ga_format *format, old_file *old,
                             ga_error *error)
{
    size_t index = 0;
    while (name && index < list->count && strcmp(list->variables[index]->name, name) != 0)
        index++;
    old->kept = list->count - (index < list->count);
    if (old->kept == 0 || (format->split && format->split(source->content, list->count, index,
                                                          &old->before, &old->after)))
        return GA_OK;
    return ga_fail(error, GA_BAD_INPUT,
                   "Cannot write %s: it holds %zu other variable%s, such as %s, which would be "
                   "lost. Choose another file, or delete this one first. Variables are kept only "
                   "in a .mat file of version 5 to 7 without objects.",
                   source->name, old->kept, ga_plural_s((int64_t)old->kept),
                   list->variables[index == 0]->name);
}

/* Refuses a file that holds variables which writing `name` would lose. `name` is NULL while it is
 * not known. On any outcome, the caller unloads `old->content`. */
static ga_status open_old(const char *path, const char *name, const ga_format *format,
                          const ga_observer *observer, old_file *old, ga_error *error)
{
    *old = (old_file){0};
    if (!ga_file_is_regular(path))
        return GA_OK;
    const ga_observer quiet = {observer ? observer->progress : NULL, NULL,
                               observer ? observer->user : NULL};
    ga_source source = {.name = path, .options = GA_READ_OPTIONS_INIT, .observer = &quiet};
    const int cause = ga_source_load(&source, &old->content);
    if (cause != 0)
        return format->split ? refuse_unlisted(path, strerror(cause), error) : GA_OK;
    if (format->info.format == GA_FILE_MAT && is_saved_by_octave(source.content))
        return refuse_unlisted(path, "In Octave, save it with save -v7.", error);
    const ga_format *found = NULL;
    if (ga_binary_format(&source, &found, NULL) != GA_OK || !found || !found->list)
        return GA_OK;

    ga_variable_list list = {0};
    ga_error fault;
    ga_status status = found->list(&source, &list, &fault);
    if (status == GA_CANCELLED)
        status = ga_fail_cancelled(error);
    else if (status != GA_OK)
        status = refuse_unlisted(path, fault.message, error);
    else if (name || list.count > 1) /* a single one may be the one to replace */
        status = keep_others(&source, &list, name, format, old, error);
    ga_variable_list_clear(&list);
    return status;
}

int ga_sink_write(const ga_sink *sink, ga_span bytes, bool tells_fraction)
{
    const double size = (double)ga_span_size(bytes);
    int cause = 0;
    while (cause == 0 && bytes.begin < bytes.end) {
        if (!ga_meter_tick(sink->meter,
                           tells_fraction ? 1 - (double)ga_span_size(bytes) / size : -1))
            return ECANCELED;
        const ga_span piece = ga_span_head(bytes, PIECE_BYTES);
        cause = ga_file_write(sink->handle, piece.begin, (size_t)ga_span_size(piece));
        bytes.begin = piece.end;
    }
    return cause;
}

static ga_status outcome(int cause, const char *name, ga_error *error)
{
    if (cause == 0)
        return GA_OK;
    if (cause == ECANCELED)
        return ga_fail_cancelled(error);
    return ga_fail(error, cause == ENOMEM ? GA_NO_MEMORY : GA_FILE_ERROR, "Cannot write %s: %s.",
                   name, strerror(cause));
}

static ga_status replace(const char *path, const char *name, const ga_format *format,
                         const ga_matrix *matrix, const old_file *old, const ga_observer *observer,
                         ga_error *error)
{
    ga_file_draft draft;
    GA_TRY(outcome(ga_draft_open(path, &draft), path, error));
    ga_meter meter = {observer, "Writing", 0};
    const int cause =
        format->write(&(ga_sink){draft.handle, name, &meter, old->before, old->after}, matrix);
    const bool is_stale = old->kept > 0 && ga_file_has_changed(&old->content);
    if (cause == 0 && !is_stale)
        return outcome(ga_draft_commit(&draft), path, error);
    ga_draft_discard(&draft);
    return is_stale
               ? ga_fail(error, GA_FILE_ERROR,
                         "Cannot write %s: it changed while its variables were being copied.", path)
               : outcome(cause, path, error);
}

ga_status ga_write(const char *path, const char *name, const ga_matrix *matrix,
                   const ga_observer *observer, ga_error *error)
{
    const ga_format *format = NULL;
    GA_TRY(ga_output_format(path, &format, error));
    char text[GA_TEXT_SIZE];
    if (format->most_bytes > 0 && (double)ga_matrix_bytes(matrix) > format->most_bytes)
        return ga_fail(error, GA_BAD_INPUT,
                       "Cannot write %s: a %s file holds less than %s. Use .npy.", path,
                       format->info.extensions, ga_format_bytes(format->most_bytes, text));
    name = name ? name : "A";
    if (!isalpha((unsigned char)name[0]) || strlen(name) >= GA_NAME_SIZE)
        return ga_fail(error, GA_BAD_INPUT, "'%s' cannot name a matrix.", name);
    old_file old;
    ga_status status = open_old(path, name, format, observer, &old, error);
    if (status == GA_OK)
        status = replace(path, name, format, matrix, &old, observer, error);
    ga_file_unload(&old.content);
    GA_TRY(status);
    if (old.kept > 0)
        ga_note(observer, "%s keeps its %zu other variable%s beside %s.", path, old.kept,
                ga_plural_s((int64_t)old.kept), name);
    char others[GA_EXTENSIONS_SIZE];
    if (!format->info.keeps_labels && (matrix->row_labels || matrix->col_labels))
        ga_note(observer, "%s has no labels: only %s keep them.", path,
                ga_file_extensions(GA_FORMATS_WITH_LABELS, "and", others));
    return GA_OK;
}

ga_status ga_write_check(const char *path, ga_error *error)
{
    const ga_format *format = NULL;
    GA_TRY(ga_output_format(path, &format, error));
    GA_TRY(outcome(ga_draft_check(path), path, error));
    old_file old;
    const ga_status status = open_old(path, NULL, format, NULL, &old, error);
    ga_file_unload(&old.content);
    return status;
}

ga_status ga_write_csv_fd(int fd, const ga_matrix *matrix, ga_error *error)
{
    return outcome(ga_csv_write(&(ga_sink){fd, .meter = &(ga_meter){0}}, matrix), "the output",
                   error);
}
