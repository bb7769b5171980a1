#include "workspace/manifest.h"

#include "core/format.h"
#include "core/matrix.h"
#include "io/zip.h"

#include <math.h>
#include <stdlib.h>

enum {
    MOST_DEFLATION = 1032,
    MOST_HEADER = 16384,
    JSON_VALUE_BYTES = 256 /* the most that Jansson allocates for a value, beyond its text */
};

typedef struct zip_member {
    ga_archive *archive;
    const char *name;
    zip_file_t *file;
    int64_t size;
    ga_span ahead; /* has been unpacked, but not taken */
} zip_member;

/* Sizes that the file cannot hold are those of a damaged index, or of members that overlap. */
static ga_status check_index(ga_archive *archive, ga_error *error)
{
    double packed = 0;
    for (zip_int64_t i = zip_get_num_entries(archive->zip, 0); i-- > 0;) {
        zip_stat_t entry;
        if (zip_stat_index(archive->zip, (zip_uint64_t)i, 0, &entry) != 0)
            continue;
        packed += (double)entry.comp_size;
        archive->expected += (double)entry.size;
        const double growth = entry.comp_method == ZIP_CM_STORE ? 1 : MOST_DEFLATION;
        if (packed > (double)ga_span_size(archive->source->content) ||
            (double)entry.size > growth * (double)entry.comp_size)
            return ga_refuse_damaged(archive->source, error,
                                     "%s claims more bytes than the file holds.", entry.name);
    }
    return GA_OK;
}

ga_status ga_archive_open(const ga_source *source, ga_archive *archive, ga_error *error)
{
    if (ga_span_size(source->content) == 0)
        return ga_refuse(source, error, "The file is empty.");
    if (!ga_span_starts(source->content, "PK"))
        return ga_refuse(source, error, "This is not a workspace, which is a zip archive.");
    *archive = (ga_archive){source, ga_zip_open(source->content),
                            .meter = {source->observer, "Reading", 0}};
    if (!archive->zip)
        return ga_refuse(
            source, error,
            "The workspace is cut off or damaged: its zip archive has no valid index.");
    const ga_status status = check_index(archive, error);
    if (status != GA_OK)
        zip_discard(archive->zip);
    return status;
}

static ga_status refuse_member(const zip_member *m, zip_error_t *cause, ga_error *error)
{
    return ga_refuse_damaged(m->archive->source, error, "%s cannot be unpacked (%s).", m->name,
                             zip_error_code_zip(cause) ? zip_error_strerror(cause)
                                                       : "it is not as long as it says");
}

static ga_status open_member(ga_archive *archive, const char *name, zip_member *m, ga_error *error)
{
    zip_stat_t entry;
    if (zip_stat(archive->zip, name, 0, &entry) != 0)
        return ga_refuse_damaged(archive->source, error, "%s is missing.", name);
    *m = (zip_member){archive, name, zip_fopen(archive->zip, name, 0), .size = (int64_t)entry.size};
    return m->file ? GA_OK : refuse_member(m, zip_get_error(archive->zip), error);
}

static ga_status unpack(void *context, char *data, size_t bytes, ga_error *error)
{
    zip_member *m = context;
    ga_archive *archive = m->archive;
    if (!ga_meter_tick(&archive->meter, archive->unpacked / fmax(archive->expected, 1)))
        return ga_fail_cancelled(error);
    const size_t held = (size_t)ga_span_size(ga_span_head(m->ahead, (int64_t)bytes));
    if (held > 0) {
        memcpy(data, m->ahead.begin, held);
        m->ahead.begin += held;
    }
    archive->unpacked += (double)(bytes - held);
    return zip_fread(m->file, data + held, bytes - held) == (int64_t)(bytes - held)
               ? GA_OK
               : refuse_member(m, zip_file_get_error(m->file), error);
}

/* The checksum is tested on reading past the end. */
static ga_status close_member(zip_member *m, ga_status status, ga_error *error)
{
    char more = 0;
    if (status == GA_OK && zip_fread(m->file, &more, 1) != 0)
        status = refuse_member(m, zip_file_get_error(m->file), error);
    zip_fclose(m->file);
    return status;
}

static ga_status parse(const ga_source *source, const char *text, size_t size, json_t **manifest,
                       ga_error *error)
{
    double values = 1;
    for (size_t i = 0; i < size; i++)
        values += text[i] == ',' || text[i] == '[' || text[i] == '{';
    GA_TRY(ga_require_memory((double)size + values * JSON_VALUE_BYTES, "The workspace's manifest",
                             error));
    ga_span rest = {text, text + size};
    ga_span_take(&rest, "\xEF\xBB\xBF"); /* which an editor may have added */
    json_error_t cause;
    *manifest = json_loadb(rest.begin, (size_t)ga_span_size(rest), JSON_REJECT_DUPLICATES, &cause);
    return *manifest ? GA_OK
                     : ga_refuse_damaged(source, error, "line %d of its manifest is not JSON (%s).",
                                         cause.line, cause.text);
}

ga_status ga_archive_manifest(ga_archive *archive, json_t **manifest, ga_error *error)
{
    if (zip_name_locate(archive->zip, GA_MANIFEST_NAME, 0) < 0)
        return ga_refuse(archive->source, error,
                         "This is not a workspace: the zip archive has no " GA_MANIFEST_NAME ".");
    zip_member m;
    GA_TRY(open_member(archive, GA_MANIFEST_NAME, &m, error));
    const size_t size = (size_t)m.size;
    ga_status status =
        size > GA_MOST_MANIFEST_BYTES
            ? ga_refuse_damaged(archive->source, error, "its manifest is larger than %s.",
                                ga_bytes_text(GA_MOST_MANIFEST_BYTES))
            : ga_require_memory((double)size, "The workspace's manifest", error);
    char *text = status == GA_OK ? malloc(size + 1) : NULL;
    if (status == GA_OK)
        status = text ? unpack(&m, text, size, error) : ga_fail_memory(error, size);
    status = close_member(&m, status, error);
    if (status == GA_OK)
        status = parse(archive->source, text, size, manifest, error);
    free(text);
    return status;
}

static ga_status read_array(zip_member *m, char head[MOST_HEADER], ga_shape shape,
                            ga_matrix **matrix, ga_error *error)
{
    const size_t head_size = m->size < MOST_HEADER ? (size_t)m->size : MOST_HEADER;
    GA_TRY(unpack(m, head, head_size, error));
    char name[sizeof error->message / 2];
    GA_PRINT(name, "%s:%s", m->archive->source->name, m->name);
    const ga_source npy = {
        name, {head, head + head_size}, .options.keeps_types = true, .handle = -1};
    if (!ga_span_starts(npy.content, GA_NPY_MAGIC))
        return ga_refuse_damaged(m->archive->source, error, "%s is not a .npy file.", m->name);

    ga_array array;
    m->ahead = npy.content;
    GA_TRY(ga_npy_open(&npy, m->size, &array, &m->ahead.begin, error));
    if (array.rows != shape.rows || array.cols != shape.cols || array.type->dtype != shape.dtype ||
        (!ga_npy_type_is_kept(array.type) && shape.dtype != GA_LOGICAL) ||
        ga_array_bytes(&array) != (double)(m->size - (m->ahead.begin - head)))
        return ga_refuse_damaged(m->archive->source, error,
                                 "%s does not have the size and type that the manifest gives it.",
                                 m->name);
    if (array.rows > 0 && array.cols > 0)
        return ga_array_stream(&npy, &array, unpack, m, matrix, error);
    GA_TRY(ga_matrix_create_any(shape, NULL, matrix, error));
    (*matrix)->pages = array.pages;
    return GA_OK;
}

ga_status ga_archive_matrix(ga_archive *archive, const char *name, ga_shape shape,
                            ga_matrix **matrix, ga_error *error)
{
    zip_member m;
    GA_TRY(open_member(archive, name, &m, error));
    char head[MOST_HEADER];
    return close_member(&m, read_array(&m, head, shape, matrix, error), error);
}
