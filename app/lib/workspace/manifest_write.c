#include "core/matrix.h"
#include "report/json.h"
#include "workspace/manifest.h"

#include <inttypes.h>
#include <math.h>

typedef struct encoder {
    const ga_members *members;
    bool has_failed; /* for lack of memory */
} encoder;

static json_t *encode_struct(encoder *e, const ga_schema *schema, const char *record);

static void set(encoder *e, json_t *object, const char *name, json_t *value)
{
    if (json_is_null(value))
        return;
    e->has_failed |= json_object_set_new(object, name, value) != 0;
}

static void append(encoder *e, json_t *array, json_t *value)
{
    e->has_failed |= json_array_append_new(array, value) != 0;
}

static json_t *encode_real(double value)
{
    if (isfinite(value))
        return json_real(value);
    return json_string(isnan(value) ? "nan" : value > 0 ? "inf" : "-inf");
}

/* Numbers are brought into their range, so that whatever is saved can be opened. */
static json_t *encode_value(encoder *e, const ga_key *key, const char *at)
{
    switch (key->kind) {
    case GA_KEY_TEXT:
        return ga_json_string(*(const char *const *)at);
    case GA_KEY_CHARS:
        return ga_json_string(at);
    case GA_KEY_LETTER:
        return json_stringn(at, (unsigned char)*at > 0 && (unsigned char)*at <= '~');
    case GA_KEY_FLAG:
        return json_boolean(*(const bool *)at);
    case GA_KEY_INTEGER: {
        const int64_t value = ga_key_integer(key, at);
        return json_integer((double)value < key->least  ? (json_int_t)key->least
                            : (double)value > key->most ? (json_int_t)key->most
                                                        : value);
    }
    case GA_KEY_SEED:
        return json_sprintf("%" PRIu64, *(const uint64_t *)at);
    case GA_KEY_AMOUNT:
        return json_real(fmin(fmax(*(const double *)at, key->least), key->most));
    case GA_KEY_REAL:
        return encode_real(*(const double *)at);
    case GA_KEY_WORD:
        return ga_json_string(
            *(const unsigned *)at < key->word_count ? key->words[*(const unsigned *)at] : NULL);
    case GA_KEY_CELLS: {
        const ga_member *member = ga_members_find(e->members, *(const ga_matrix *const *)at);
        return ga_json_string(member ? member->name : NULL);
    }
    case GA_KEY_STRUCT:
        return encode_struct(e, key->schema, at);
    case GA_KEY_POINTER:
        return encode_struct(e, key->schema, *(const char *const *)at);
    }
    return NULL;
}

static json_t *encode_values(encoder *e, const ga_key *key, const char *first, size_t count)
{
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        append(e, array, encode_value(e, key, first + i * key->size));
    return array;
}

static json_t *encode_settings(encoder *e, const ga_setting *settings, size_t count)
{
    json_t *object = json_object();
    for (size_t i = 0; i < count; i++)
        set(e, object, settings[i].key, ga_json_string(settings[i].value));
    return object;
}

static json_t *encode_key(encoder *e, const ga_key *key, const char *record)
{
    const char *at = record + key->offset;
    const void *counter = record + key->count_offset;
    switch (key->form) {
    case GA_FORM_ONE:
        return encode_value(e, key, at);
    case GA_FORM_ARRAY:
    case GA_FORM_SAMPLES:
        return encode_values(e, key, at, ga_key_count(key, record));
    case GA_FORM_LIST:
        return encode_values(e, key, *(const char *const *)at, *(const size_t *)counter);
    case GA_FORM_SETTINGS:
        return encode_settings(e, *(const ga_setting *const *)at, *(const size_t *)counter);
    }
    return NULL;
}

static void encode_keys(encoder *e, const ga_schema *schema, const char *record, json_t *object)
{
    for (const ga_key *key = schema->keys; key < schema->keys + schema->count; key++)
        if (!schema->is_sized || key->offset < *(const size_t *)record)
            set(e, object, key->name, encode_key(e, key, record));
}

static json_t *encode_struct(encoder *e, const ga_schema *schema, const char *record)
{
    if (!record)
        return json_null();
    json_t *object = json_object();
    encode_keys(e, schema, record, object);
    return object;
}

static json_t *encode_labels(encoder *e, char *const *labels, int64_t count)
{
    static const ga_key label = {.kind = GA_KEY_TEXT, .size = sizeof *labels};
    return labels ? encode_values(e, &label, (const char *)labels, (size_t)count) : json_null();
}

/* What a .npy file cannot say about its matrix, and its shape to check it by. */
static json_t *encode_arrays(encoder *e)
{
    json_t *arrays = json_object();
    for (size_t i = 0; i < e->members->count; i++) {
        const ga_member *member = &e->members->items[i];
        const ga_matrix *matrix = member->matrix;
        if (ga_members_find(e->members, matrix) != member)
            continue;
        const ga_shape shape = ga_matrix_shape(matrix);
        json_t *array = encode_struct(e, &ga_shape_schema, (const char *)&shape);
        set(e, array, "from_text", json_boolean(matrix->is_from_text));
        if (matrix->photo_bits > 0)
            set(e, array, "photo_bits", json_integer(matrix->photo_bits));
        set(e, array, "row_labels", encode_labels(e, matrix->row_labels, matrix->rows));
        set(e, array, "col_labels", encode_labels(e, matrix->col_labels, matrix->cols));
        set(e, arrays, member->name, array);
    }
    return arrays;
}

ga_status ga_manifest_text(const ga_workspace *workspace, const ga_members *members, char **text,
                           ga_error *error)
{
    encoder e = {members, false};
    json_t *manifest = json_pack("{s:s, s:i, s:s}", "format", GA_WORKSPACE_FORMAT, "version",
                                 GA_WORKSPACE_VERSION, "written_by", "gpuarith " GA_VERSION);
    encode_keys(&e, &ga_workspace_schema, (const char *)workspace, manifest);
    set(&e, manifest, "arrays", encode_arrays(&e));
    *text = e.has_failed ? NULL : json_dumps(manifest, JSON_INDENT(1));
    json_decref(manifest);
    return *text ? GA_OK
                 : ga_fail(error, GA_NO_MEMORY, "There is no memory left to write the manifest.");
}
