#include "io/old_file.h"

#include "io/formats.h"
#include "io/matlab/frames.h"
#include "io/variables.h"

#include <stdlib.h>

static bool keep_waiting(const void *observer)
{
    return ga_progress(observer, "Reading", -1);
}

/* What Octave's `save` writes under the name .mat unless it is told a version: text, its own
 * binary format, HDF5, or one of those compressed. */
static bool is_octaves(ga_span content)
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
                             const char *name, bool writes_mat, ga_old_file *old, ga_error *error)
{
    size_t index = 0;
    while (name && index < list->count && strcmp(list->variables[index]->name, name) != 0)
        index++;
    old->kept = list->count - (index < list->count);
    if (old->kept == 0 || (writes_mat && ga_mat_split(source->content, list->count, index,
                                                      &old->before, &old->after)))
        return GA_OK;
    return ga_fail(error, GA_BAD_INPUT,
                   "Cannot write %s: it holds %zu other variable%s, such as %s, which would be "
                   "lost. Choose another file, or delete this one first. Variables are kept only "
                   "in a .mat file of version 5 to 7 without objects.",
                   source->name, old->kept, ga_plural_s((int64_t)old->kept),
                   list->variables[index == 0]->name);
}

ga_status ga_old_file_open(const char *path, const char *name, bool writes_mat,
                           const ga_observer *observer, ga_old_file *old, ga_error *error)
{
    *old = (ga_old_file){0};
    if (!ga_file_is_regular(path))
        return GA_OK;
    const int cause = ga_file_load(path, keep_waiting, observer, &old->content);
    if (cause != 0)
        return writes_mat ? refuse_unlisted(path, strerror(cause), error) : GA_OK;
    if (old->content.size == 0)
        return GA_OK;
    const ga_observer quiet = {observer ? observer->progress : NULL, NULL,
                               observer ? observer->user : NULL};
    const ga_source source = {path,
                              {old->content.bytes, old->content.bytes + old->content.size},
                              GA_READ_OPTIONS_INIT,
                              &quiet,
                              old->content.is_mapped ? old->content.handle : -1};
    if (writes_mat && is_octaves(source.content))
        return refuse_unlisted(path, "In Octave, save it with save -v7.", error);

    ga_variable_list *list = calloc(1, sizeof *list);
    if (!list)
        return ga_fail_memory(error, sizeof *list);
    ga_error fault;
    ga_status status = ga_source_list(&source, list, &fault);
    if (status == GA_CANCELLED)
        status = ga_fail_cancelled(error);
    else if (status != GA_OK)
        status = refuse_unlisted(path, fault.message, error);
    else if (name || list->count > 1) /* a single one may be the one to replace */
        status = keep_others(&source, list, name, writes_mat, old, error);
    ga_variable_list_free(list);
    return status;
}
