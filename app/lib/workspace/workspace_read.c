#include "core/array.h"
#include "core/matrix.h"
#include "platform/file.h"
#include "workspace/manifest.h"

#include <errno.h>
#include <inttypes.h>

/* What ga_workspace_read hands out. */
typedef struct owned_workspace {
    ga_workspace workspace;
    ga_workspace_storage storage;
} owned_workspace;

typedef struct loader {
    ga_archive archive;
    ga_workspace_storage *storage;
    const json_t *arrays; /* of the manifest */
    json_t *loaded;       /* from a member's name to its index in the storage */
} loader;

static ga_status check_version(const ga_source *source, const json_t *manifest, ga_error *error)
{
    const char *format = json_string_value(json_object_get(manifest, "format"));
    if (!format || strcmp(format, GA_WORKSPACE_FORMAT) != 0)
        return ga_refuse(source, error,
                         "This is not a workspace: its manifest is another program's.");
    const double version = json_number_value(json_object_get(manifest, "version"));
    if (version > GA_WORKSPACE_VERSION)
        return ga_refuse(source, error,
                         "This workspace has format version %.15g, and gpuarith " GA_VERSION
                         " reads up to version %d. Open it with a newer gpuarith.",
                         version, GA_WORKSPACE_VERSION);
    return version >= 1 ? GA_OK
                        : ga_refuse_damaged(source, error, "its manifest has no format version.");
}

static ga_status declared_shape(const loader *r, const char *member, ga_shape *shape,
                                ga_error *error)
{
    ga_decoder decoder = {.source = r->archive.source};
    GA_PRINT(decoder.place, "arrays[\"%.100s\"]", member);
    *shape = (ga_shape){0};
    return ga_manifest_decode(&decoder, json_object_get(r->arrays, member), &ga_shape_schema, shape,
                              error);
}

static ga_status check_memory(const loader *r, ga_error *error)
{
    double bytes = 0;
    const char *member = NULL;
    const json_t *array = NULL;
    json_object_foreach((json_t *)r->arrays, member, array)
    {
        ga_shape shape;
        GA_TRY(declared_shape(r, member, &shape, error));
        bytes += ga_shape_bytes(shape);
    }
    if (bytes > r->archive.expected)
        return ga_refuse_damaged(r->archive.source, error,
                                 "its manifest declares more cells than the file holds.");
    char purpose[sizeof error->message / 2];
    GA_PRINT(purpose, "Opening %s", r->archive.source->name);
    return ga_require_memory(bytes, purpose, error);
}

static ga_status take_labels(const loader *r, const char *member, const char *key, int64_t count,
                             char ***labels, ga_error *error)
{
    const json_t *list = json_object_get(json_object_get(r->arrays, member), key);
    if (!list || json_is_null(list))
        return GA_OK;
    bool is_sound = json_array_size(list) == (size_t)count;
    if (is_sound && count > 0 && !(*labels = calloc((size_t)count, sizeof **labels)))
        return ga_fail_memory(error, (size_t)count * sizeof **labels);
    for (size_t i = 0; is_sound && i < (size_t)count; i++) {
        const json_t *label = json_array_get(list, i);
        is_sound = json_is_string(label) || json_is_null(label);
        if (json_is_string(label) && !((*labels)[i] = strdup(json_string_value(label))))
            return ga_fail_memory(error, json_string_length(label));
    }
    return is_sound ? GA_OK
                    : ga_refuse_damaged(r->archive.source, error,
                                        "%s of %s must be a list of %" PRId64 " texts.", key,
                                        member, count);
}

static ga_status load(void *context, const char *member, ga_matrix **matrix, ga_error *error)
{
    loader *r = context;
    ga_workspace_storage *held = r->storage;
    const json_t *index = json_object_get(r->loaded, member);
    if (index) {
        *matrix = held->matrices[json_integer_value(index)];
        return GA_OK;
    }
    ga_shape shape;
    GA_TRY(declared_shape(r, member, &shape, error));
    ga_matrix **matrices = ga_array_grow(held->matrices, held->matrix_count, sizeof(ga_matrix *));
    if (!matrices)
        return ga_fail_memory(error, 2 * held->matrix_count * sizeof(ga_matrix *));
    held->matrices = matrices;
    json_object_set_new(r->loaded, member, json_integer((json_int_t)held->matrix_count));
    ga_matrix **slot = &matrices[held->matrix_count++];
    *slot = NULL;
    GA_TRY(ga_archive_matrix(&r->archive, member, shape, slot, error));

    *matrix = *slot;
    (*slot)->is_from_text =
        json_is_true(json_object_get(json_object_get(r->arrays, member), "from_text"));
    (*slot)->photo_bits = (uint8_t)json_integer_value(
        json_object_get(json_object_get(r->arrays, member), "photo_bits"));
    GA_TRY(take_labels(r, member, "row_labels", shape.rows, &(*slot)->row_labels, error));
    return take_labels(r, member, "col_labels", shape.cols, &(*slot)->col_labels, error);
}

/* One result of a run can outlive the others, as a named matrix or a later run's input. */
static void drop_partial_results(const ga_workspace *workspace)
{
    for (size_t i = 0; i < workspace->run_count; i++) {
        ga_comparison *c = (ga_comparison *)workspace->runs[i]->comparison;
        const bool lacks_reference = !c->is_unjudged && (!c->reference || !c->allowed);
        if (c->runs[0]->result && c->runs[1]->result && !lacks_reference)
            continue;
        c->runs[0]->result = c->runs[1]->result = c->reference = c->allowed = NULL;
        for (int side = 0; side < 2; side++)
            for (size_t k = 0; k < c->runs[side]->variable_count; k++)
                c->runs[side]->variables[k].matrix = NULL;
    }
}

static ga_status decode(loader *r, const json_t *manifest, ga_workspace *workspace, ga_error *error)
{
    const ga_source *source = r->archive.source;
    GA_TRY(check_version(source, manifest, error));
    r->arrays = json_object_get(manifest, "arrays");
    GA_TRY(check_memory(r, error));
    ga_decoder decoder = {source, r->storage, load, r, ""};
    GA_TRY(ga_manifest_decode(&decoder, manifest, &ga_workspace_schema, workspace, error));
    drop_partial_results(workspace);
    ga_error cause;
    return ga_workspace_check(workspace, &cause) == GA_OK
               ? GA_OK
               : ga_refuse_damaged(source, error, "%s", cause.message);
}

static ga_status read_source(const ga_source *source, owned_workspace *owned, ga_error *error)
{
    loader r = {.storage = &owned->storage};
    GA_TRY(ga_archive_open(source, &r.archive, error));
    r.loaded = json_object();
    json_t *manifest = NULL;
    ga_status status = ga_archive_manifest(&r.archive, &manifest, error);
    if (status == GA_OK)
        status = decode(&r, manifest, &owned->workspace, error);
    json_decref(manifest);
    json_decref(r.loaded);
    zip_discard(r.archive.zip);
    return status;
}

ga_status ga_workspace_read(const char *path, const ga_observer *observer, ga_workspace **workspace,
                            ga_error *error)
{
    *workspace = NULL;
    ga_file_content file;
    ga_source source = {.name = path, .observer = observer};
    const int cause = ga_source_load(&source, &file);
    if (cause == ECANCELED)
        return ga_fail_cancelled(error);
    if (cause != 0)
        return ga_fail(error, GA_FILE_ERROR, "Cannot read %s: %s.", path, strerror(cause));

    owned_workspace *owned = calloc(1, sizeof *owned);
    ga_status status =
        owned ? read_source(&source, owned, error) : ga_fail_memory(error, sizeof *owned);
    status = ga_source_close(&source, &file, status, error);
    if (status == GA_OK)
        *workspace = &owned->workspace;
    else
        ga_workspace_free((ga_workspace *)owned);
    return status;
}

void ga_workspace_free(ga_workspace *workspace)
{
    if (!workspace)
        return;
    const ga_workspace_storage *held = &((owned_workspace *)workspace)->storage;

    for (size_t i = 0; i < held->matrix_count; i++)
        ga_matrix_release(held->matrices[i]);
    ga_list_free(held->blocks, held->block_count);
    free(held->matrices);
    free(workspace);
}
