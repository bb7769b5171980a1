/* Reads one array of a zip archive of .npy files, as numpy.savez writes it. */
#include "core/dtype.h"
#include "io/formats.h"
#include "io/numpy/npy_header.h"
#include "io/variables.h"
#include "io/zip.h"

#include <math.h>
#include <stdlib.h>
#include <zip.h>

enum {
    HEAD_BYTES = 16384, /* NumPy itself refuses a header of more than 10000 */
    MOST_DEFLATION = 1032
};

/* A member that is being read. Its first bytes are in `head`. */
typedef struct member {
    ga_source source; /* its content is what has not been taken from `head` */
    char head[HEAD_BYTES];
    zip_file_t *file;
    int64_t size;
} member;

bool ga_is_zip(ga_span content)
{
    return ga_span_starts(content, "PK\3\4") || ga_span_starts(content, "PK\5\6");
}

static ga_status open_archive(const ga_source *source, zip_t **archive, ga_error *error)
{
    *archive = ga_zip_open(source->content);
    if (*archive)
        return GA_OK;
    return ga_refuse(source, error,
                     "The zip archive is cut off or damaged: it has no valid index.");
}

static ga_status refuse_damage(const ga_source *source, zip_error_t *cause, ga_error *error)
{
    return ga_refuse(source, error, "The array cannot be unpacked: %s.",
                     zip_error_code_zip(cause) ? zip_error_strerror(cause) : "it is cut off");
}

/* On any outcome, the caller closes `m->file` if there is one. */
static ga_status open_member(const ga_source *source, zip_t *archive, const char *name, member *m,
                             ga_error *error)
{
    char file_name[sizeof((ga_variable *)NULL)->name + 4];
    ga_print(file_name, sizeof file_name, "%s.npy", name);
    zip_stat_t entry;
    m->source = *source;
    m->file =
        zip_stat(archive, file_name, 0, &entry) == 0 ? zip_fopen(archive, file_name, 0) : NULL;
    if (!m->file)
        return refuse_damage(source, zip_get_error(archive), error);
    const int64_t got = zip_fread(m->file, m->head, sizeof m->head);
    if (got < 0)
        return refuse_damage(source, zip_file_get_error(m->file), error);
    m->source.content = (ga_span){m->head, m->head + got};
    const int64_t packed =
        (int64_t)fmin((double)entry.comp_size, (double)ga_span_size(source->content));
    m->size = (int64_t)fmin((double)entry.size, entry.comp_method == ZIP_CM_STORE ? (double)packed
                                                : entry.comp_method == ZIP_CM_DEFLATE
                                                    ? (double)packed * MOST_DEFLATION
                                                    : 0x1p62);
    return ga_is_npy(m->source.content)
               ? GA_OK
               : ga_refuse(source, error, "Its member %s is not a .npy file.", file_name);
}

static void describe(const ga_source *source, zip_t *archive, ga_variable *variable)
{
    member m;
    ga_npy_header header;
    ga_print(variable->description, sizeof variable->description, "unreadable");
    if (open_member(source, archive, variable->name, &m, NULL) == GA_OK &&
        ga_npy_header_parse(&m.source, &header, NULL) == GA_OK) {
        const ga_npy_type *type = ga_npy_type_find(source, header.type);
        ga_variable_describe(variable, type ? type->name : "non-numeric", header.dimensions,
                             header.extent);
        ga_array array = {.type = type, .page_axis = source->options.pages};
        variable->is_matrix = type &&
                              ga_array_set_extents(&array, header.dimensions, header.extent) &&
                              array.rows > 0 && array.cols > 0;
        if (variable->is_matrix) {
            variable->shape = ga_array_shape(&array);
            variable->pages = array.pages;
        }
    }
    if (m.file)
        zip_fclose(m.file);
}

static ga_status list_members(const ga_source *source, zip_t *archive, ga_variable_list *list,
                              ga_error *error)
{
    const int64_t count = zip_get_num_entries(archive, 0);
    /* A workspace's runs keep arrays too, which are none of its matrices. */
    const bool hides_history =
        !source->options.variable && zip_name_locate(archive, "manifest.json", 0) >= 0;
    for (int64_t i = 0; i < count; i++) {
        const char *name = zip_get_name(archive, (zip_uint64_t)i, 0);
        const int length = name ? (int)strlen(name) - 4 : 0;
        if (length <= 0 || strcmp(name + length, ".npy") != 0 ||
            (hides_history && strchr(name, '/')))
            continue;
        ga_variable variable = {0};
        ga_print(variable.name, sizeof variable.name, "%.*s", length, name);
        describe(source, archive, &variable);
        GA_TRY(ga_variable_add(list, &variable, error));
    }
    if (list->count == 0)
        return ga_refuse(source, error,
                         "This is a compressed file with no .npy in it. Unpack it first.");
    if (!source->options.variable && zip_name_locate(archive, "format.npy", 0) >= 0 &&
        zip_name_locate(archive, "shape.npy", 0) >= 0 &&
        zip_name_locate(archive, "data.npy", 0) >= 0)
        return ga_refuse(source, error,
                         "This is a sparse matrix of SciPy's. Save it with scipy.io.mmwrite, or "
                         "save its toarray().");
    return GA_OK;
}

ga_status ga_npz_list(const ga_source *source, ga_variable_list *list, ga_error *error)
{
    zip_t *archive = NULL;
    GA_TRY(open_archive(source, &archive, error));
    const ga_status status = list_members(source, archive, list, error);
    zip_discard(archive);
    return status;
}

static ga_status unpack(void *context, char *data, size_t bytes, ga_error *error)
{
    member *m = context;
    const size_t held = (size_t)ga_min((int64_t)bytes, ga_span_size(m->source.content));
    memcpy(data, m->source.content.begin, held);
    m->source.content.begin += held;
    return zip_fread(m->file, data + held, bytes - held) == (int64_t)(bytes - held)
               ? GA_OK
               : refuse_damage(&m->source, zip_file_get_error(m->file), error);
}

static ga_status read_member(member *m, ga_matrix **matrix, ga_error *error)
{
    ga_array array;
    GA_TRY(ga_npy_open(&m->source, m->size, &array, &m->source.content.begin, error));
    GA_TRY(ga_array_stream(&m->source, &array, unpack, m, matrix, error));
    /* The checksum is tested when the end is reached. */
    int64_t got = 1;
    while (got > 0)
        got = zip_fread(m->file, m->head, sizeof m->head);
    return got == 0 ? GA_OK : refuse_damage(&m->source, zip_file_get_error(m->file), error);
}

ga_status ga_npz_read(const ga_source *source, ga_matrix **matrix, ga_error *error)
{
    zip_t *archive = NULL;
    GA_TRY(open_archive(source, &archive, error));
    ga_variable_list list = {0};
    member m = {.file = NULL};
    size_t index = 0;
    ga_status status = list_members(source, archive, &list, error);
    if (status == GA_OK)
        status = ga_variable_choose(source, &list, &index, error);
    if (status == GA_OK)
        status = open_member(source, archive, list.variables[index]->name, &m, error);
    if (status == GA_OK)
        status = read_member(&m, matrix, error);
    if (m.file)
        zip_fclose(m.file);
    ga_variable_list_clear(&list);
    zip_discard(archive);
    return status;
}
