/* libzip streams the members from where they lie in memory into a draft of the file. */
#include "core/format.h"
#include "core/matrix.h"
#include "io/progress.h"
#include "platform/file.h"
#include "workspace/manifest.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <zip.h>

enum { BUFFER_BYTES = 1 << 20 };

typedef struct output {
    FILE *file;
    ga_meter meter;
    double written, expected; /* bytes */
    int cause;                /* of the first failure */
    zip_error_t failure;
} output;

static zip_int64_t fail(output *out, int cause)
{
    if (out->cause == 0)
        out->cause = cause;
    zip_error_set(&out->failure, ZIP_ER_WRITE, cause);
    return -1;
}

static zip_int64_t put(output *out, const void *bytes, zip_uint64_t size)
{
    if (!ga_meter_tick(&out->meter, out->written / (out->expected + (double)size)))
        return fail(out, ECANCELED);
    out->written += (double)size;
    out->expected = out->written > out->expected ? out->written : out->expected;
    return fwrite(bytes, 1, size, out->file) == size ? (zip_int64_t)size : fail(out, errno);
}

/* To libzip, an archive that does not exist yet. Its own files would bypass the draft. */
static zip_int64_t serve(void *context, void *data, zip_uint64_t size, zip_source_cmd_t command)
{
    output *out = context;
    const zip_source_args_seek_t *seek = data;
    switch ((int)command) {
    case ZIP_SOURCE_SUPPORTS:
        return ZIP_SOURCE_SUPPORTS_WRITABLE;
    case ZIP_SOURCE_STAT:
        zip_error_set(&out->failure, ZIP_ER_READ, ENOENT);
        return -1;
    case ZIP_SOURCE_ERROR:
        return zip_error_to_data(&out->failure, data, size);
    case ZIP_SOURCE_WRITE:
        return put(out, data, size);
    case ZIP_SOURCE_SEEK_WRITE:
        return fseeko(out->file, seek->offset, seek->whence) == 0 ? 0 : fail(out, errno);
    case ZIP_SOURCE_TELL_WRITE: {
        const off_t place = ftello(out->file);
        return place >= 0 ? place : fail(out, errno);
    }
    default: /* libzip has more commands with each release, and none of them needs an action */
        return 0;
    }
}

static bool add(zip_t *archive, const char *name, const zip_buffer_fragment_t *parts, size_t count)
{
    zip_source_t *source = zip_source_buffer_fragment(archive, parts, count, 0);
    const zip_int64_t index = source ? zip_file_add(archive, name, source, 0) : -1;
    if (index < 0)
        zip_source_free(source);
    return index >= 0 &&
           zip_set_file_compression(archive, (zip_uint64_t)index, ZIP_CM_STORE, 0) == 0;
}

static bool fill(zip_t *archive, const char *manifest, const ga_members *members, output *out)
{
    const zip_buffer_fragment_t text = {(zip_uint8_t *)manifest, strlen(manifest)};
    bool is_added = add(archive, GA_MANIFEST_NAME, &text, 1);
    out->expected = (double)text.length;
    for (size_t i = 0; is_added && i < members->count; i++) {
        ga_member *member = &members->items[i];
        const zip_buffer_fragment_t parts[] = {
            {(zip_uint8_t *)member->header, sizeof member->header},
            {member->matrix->cells, ga_matrix_bytes(member->matrix)}};
        is_added = add(archive, member->name, parts, GA_COUNT(parts));
        out->expected += (double)parts[1].length;
    }
    return is_added;
}

/* Gives 0 or an errno value. */
static int write_archive(int handle, const char *manifest, const ga_members *members,
                         const ga_observer *observer)
{
    char path[GA_HANDLE_PATH_SIZE];
    output out = {fopen(ga_handle_path(handle, path), "wbe"), .meter = {observer, "Writing", 0}};
    if (!out.file)
        return errno;
    char *buffer = malloc(BUFFER_BYTES); /* libzip hands over 8 KiB at a time */
    (void)setvbuf(out.file, buffer, _IOFBF, BUFFER_BYTES);
    zip_error_init(&out.failure);
    zip_source_t *sink = zip_source_function_create(serve, &out, NULL);
    zip_t *archive = sink ? zip_open_from_source(sink, ZIP_CREATE, NULL) : NULL;
    if (!archive || !fill(archive, manifest, members, &out) || zip_close(archive) != 0) {
        fail(&out, ENOMEM); /* all that is left, unless the output has failed */
        if (archive)
            zip_discard(archive);
        else
            zip_source_free(sink);
    }
    if (fclose(out.file) != 0)
        fail(&out, errno);
    zip_error_fini(&out.failure);
    free(buffer);
    return out.cause;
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
