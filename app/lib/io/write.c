/* Picks the writer by the path's extension, and replaces the file only once it has succeeded. */
#include "core/matrix.h"
#include "io/formats.h"
#include "io/old_file.h"

#include <ctype.h>
#include <errno.h>
#include <strings.h>

typedef struct output_format {
    const char *extension;
    int (*write)(const ga_sink *, const ga_matrix *);
    bool has_labels;
    double most_bytes; /* of cells; 0 for no limit */
} output_format;

static const output_format formats[] = {
    {".csv", ga_csv_write, true, 0},
    {".tsv", ga_tsv_write, true, 0},
    {".npy", ga_npy_write, false, 0},
    {".mtx", ga_mtx_write, false, 0},
    {".mat", ga_mat_write, false, GA_MAT_MOST_BYTES},
};

static ga_status find_format(const char *path, const output_format **format, ga_error *error)
{
    const char *extension = strrchr(path, '.');
    char known[128] = "";
    for (size_t i = 0; i < GA_COUNT(formats); i++) {
        *format = &formats[i];
        if (extension && strcasecmp(extension, formats[i].extension) == 0)
            return GA_OK;
        const char *joint = i + 1 < GA_COUNT(formats) ? ", " : " or ";
        ga_append(known, sizeof known, "%s%s", i > 0 ? joint : "", formats[i].extension);
    }
    return ga_fail(error, GA_BAD_INPUT,
                   "Cannot write %s: the name must end in %s, which chooses the format.", path,
                   known);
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

static ga_status replace(const char *path, const char *name, const output_format *format,
                         const ga_matrix *matrix, const ga_old_file *old,
                         const ga_observer *observer, ga_error *error)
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
    const output_format *format = NULL;
    GA_TRY(find_format(path, &format, error));
    char text[GA_TEXT_SIZE];
    if (format->most_bytes > 0 && (double)ga_matrix_bytes(matrix) > format->most_bytes)
        return ga_fail(error, GA_BAD_INPUT,
                       "Cannot write %s: a %s file holds less than %s. Use .npy.", path,
                       format->extension, ga_format_bytes(format->most_bytes, text));
    name = name ? name : "A";
    if (!isalpha((unsigned char)name[0]) || strlen(name) >= GA_NAME_SIZE)
        return ga_fail(error, GA_BAD_INPUT, "'%s' cannot name a matrix.", name);
    ga_old_file old;
    ga_status status =
        ga_old_file_open(path, name, format->write == ga_mat_write, observer, &old, error);
    if (status == GA_OK)
        status = replace(path, name, format, matrix, &old, observer, error);
    ga_file_unload(&old.content);
    GA_TRY(status);
    if (old.kept > 0)
        ga_note(observer, "%s keeps its %zu other variable%s beside %s.", path, old.kept,
                ga_plural_s((int64_t)old.kept), name);
    if (!format->has_labels && (matrix->row_labels || matrix->col_labels))
        ga_note(observer, "%s has no labels: only .csv and .tsv keep them.", path);
    return GA_OK;
}

ga_status ga_write_check(const char *path, ga_error *error)
{
    const output_format *format = NULL;
    GA_TRY(find_format(path, &format, error));
    GA_TRY(outcome(ga_draft_check(path), path, error));
    ga_old_file old;
    const ga_status status =
        ga_old_file_open(path, NULL, format->write == ga_mat_write, NULL, &old, error);
    ga_file_unload(&old.content);
    return status;
}

ga_status ga_write_csv_fd(int fd, const ga_matrix *matrix, ga_error *error)
{
    return outcome(ga_csv_write(&(ga_sink){fd, .meter = &(ga_meter){0}}, matrix), "the output",
                   error);
}
