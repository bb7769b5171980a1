/* A workspace goes into a draft of its file, which then takes the old one's place. */
#include "core/format.h"
#include "core/matrix.h"
#include "io/numpy/zip_write.h"
#include "platform/file.h"
#include "workspace/manifest.h"

#include <errno.h>
#include <stdlib.h>

/* Gives 0 or an errno value. */
static int write_archive(int handle, const char *manifest, const ga_members *members,
                         const ga_observer *observer)
{
    ga_zip_member *all = calloc(members->count + 1, sizeof *all);
    if (!all)
        return ENOMEM;
    all[0] = (ga_zip_member){GA_MANIFEST_NAME, .text = manifest};
    for (size_t i = 0; i < members->count; i++) {
        GA_PRINT(all[i + 1].name, "%s", members->items[i].name);
        all[i + 1].matrix = members->items[i].matrix;
    }
    const int cause =
        ga_zip_write(handle, all, members->count + 1, &(ga_meter){observer, "Writing", 0});
    free(all);
    return cause;
}

static ga_status write_file(const char *path, const char *manifest, const ga_members *members,
                            uint64_t *stamp, const ga_observer *observer, ga_error *error)
{
    if (strlen(manifest) > GA_MOST_MANIFEST_BYTES)
        return ga_fail(error, GA_BAD_INPUT,
                       "Cannot write %s: its labels and history take more than %s.", path,
                       ga_bytes_text(GA_MOST_MANIFEST_BYTES));
    ga_file_draft draft;
    int cause = stamp ? ga_stamp_check(path, *stamp) : 0; /* spares the wait for a refusal */
    if (cause == 0)
        cause = ga_draft_open(path, &draft);
    if (cause == 0) {
        draft.stamp = stamp;
        cause = write_archive(draft.handle, manifest, members, observer);
        if (cause == 0)
            cause = ga_draft_commit(&draft);
        else
            ga_draft_discard(&draft);
    }
    if (stamp && (cause == 0 || cause == EEXIST))
        *stamp = ga_file_stamp(path);
    if (stamp && cause == EEXIST)
        return ga_fail(error, GA_FILE_ERROR,
                       "Cannot write %s: it has changed since it was read or last saved.", path);
    if (cause == ECANCELED)
        return ga_fail_cancelled(error);
    return cause == 0
               ? GA_OK
               : ga_fail(error, GA_FILE_ERROR, "Cannot write %s: %s.", path, strerror(cause));
}

ga_status ga_workspace_write(const char *path, const ga_workspace *workspace, int64_t history_bytes,
                             const ga_observer *observer, ga_error *error)
{
    return ga_workspace_update(path, workspace, history_bytes, NULL, observer, error);
}

ga_status ga_workspace_update(const char *path, const ga_workspace *workspace,
                              int64_t history_bytes, uint64_t *stamp, const ga_observer *observer,
                              ga_error *error)
{
    ga_workspace whole = {.size = sizeof whole};
    ga_options_copy(&whole, workspace);
    ga_error cause;
    if (ga_workspace_check(&whole, &cause) != GA_OK)
        return ga_fail(error, GA_BAD_INPUT, "Cannot write %s: %s", path, cause.message);

    ga_members members;
    size_t bare_runs = 0;
    char *manifest = NULL;
    ga_status status = ga_members_choose(&whole, history_bytes, &members, &bare_runs, error);
    if (status == GA_OK)
        status = ga_manifest_text(&whole, &members, &manifest, error);
    if (status == GA_OK)
        status = write_file(path, manifest, &members, stamp, observer, error);
    free(manifest);
    ga_members_free(&members);
    if (status == GA_OK && bare_runs > 0)
        ga_note(observer,
                "A workspace keeps up to %s of the history's cells, so %zu run%s saved with "
                "verdict and timings, but without results or earlier inputs.",
                ga_bytes_text(history_bytes), bare_runs, bare_runs == 1 ? " is" : "s are");
    return status;
}
