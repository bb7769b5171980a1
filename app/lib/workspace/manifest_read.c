#include "core/array.h"
#include "workspace/manifest.h"

#include <errno.h>
#include <math.h>

#define refuse(d, error, format, ...)                                                              \
    ga_refuse_damaged((d)->source, error, "%s in its manifest " format ".", (d)->place, __VA_ARGS__)
#define expect(d, error, what) refuse(d, error, "must be %s", what)

static ga_status allocate(const ga_decoder *d, size_t bytes, void **block, ga_error *error)
{
    *block = ga_list_add(&d->storage->blocks, &d->storage->block_count, bytes + 1);
    return *block ? GA_OK : ga_fail_memory(error, bytes);
}

static ga_status check_text(const ga_decoder *d, const json_t *value, size_t most, ga_error *error)
{
    if (!json_is_string(value))
        return expect(d, error, "text");
    return json_string_length(value) <= most ? GA_OK
                                             : refuse(d, error, "is longer than %zu bytes", most);
}

static ga_status copy_text(const ga_decoder *d, const char *text, const char **copy,
                           ga_error *error)
{
    void *block = NULL;
    const size_t size = strlen(text) + 1;
    GA_TRY(allocate(d, size, &block, error));
    *copy = memcpy(block, text, size);
    return GA_OK;
}

static ga_status decode_number(const ga_decoder *d, const json_t *value, const ga_key *key,
                               char *at, ga_error *error)
{
    const bool is_whole = key->kind == GA_KEY_INTEGER;
    const double number = json_number_value(value);
    if (!(is_whole ? json_is_integer(value) : json_is_number(value)) || number < key->least ||
        number > key->most)
        return refuse(d, error, "must be a %snumber from %.15g to %.15g", is_whole ? "whole " : "",
                      key->least, key->most);
    if (is_whole)
        ga_key_set_integer(key, at, json_integer_value(value));
    else
        *(double *)at = number;
    return GA_OK;
}

static ga_status decode_word(const ga_decoder *d, const json_t *value, const char *const *words,
                             size_t count, int *index, ga_error *error)
{
    char known[256] = "";
    for (*index = 0; (size_t)*index < count; ++*index) {
        if (json_is_string(value) && strcmp(json_string_value(value), words[*index]) == 0)
            return GA_OK;
        GA_APPEND(known, "%s%s", *index > 0 ? ", " : "", words[*index]);
    }
    return refuse(d, error, "must be one of %s", known);
}

static ga_status decode_real(const ga_decoder *d, const json_t *value, double *real,
                             ga_error *error)
{
    static const char *const words[] = {"nan", "inf", "-inf"};
    static const double meanings[] = {NAN, INFINITY, -INFINITY};
    int index = 0;
    if (json_is_number(value))
        *real = json_number_value(value);
    else if (decode_word(d, value, words, GA_COUNT(words), &index, NULL) == GA_OK)
        *real = meanings[index];
    else
        return expect(d, error, "a number, nan, inf or -inf");
    return GA_OK;
}

static ga_status decode_seed(const ga_decoder *d, const json_t *value, uint64_t *seed,
                             ga_error *error)
{
    const char *digits = json_is_string(value) ? json_string_value(value) : "";
    errno = 0;
    *seed = strtoull(digits, NULL, 10);
    return digits[0] && !digits[strspn(digits, "0123456789")] && errno == 0
               ? GA_OK
               : expect(d, error, "the digits of a 64-bit number, in quotes");
}

static ga_status decode_value(ga_decoder *d, const json_t *value, const ga_key *key, char *at,
                              ga_error *error)
{
    if (!value || json_is_null(value))
        return key->is_needed ? refuse(d, error, "is %s", "missing") : GA_OK;
    switch (key->kind) {
    case GA_KEY_TEXT:
        GA_TRY(check_text(d, value, GA_MOST_TEXT, error));
        return copy_text(d, json_string_value(value), (const char **)at, error);
    case GA_KEY_CHARS:
    case GA_KEY_LETTER:
        GA_TRY(check_text(d, value, key->kind == GA_KEY_CHARS ? key->size - 1 : 1, error));
        memcpy(at, json_string_value(value), json_string_length(value));
        return GA_OK;
    case GA_KEY_FLAG:
        *(bool *)at = json_is_true(value);
        return json_is_boolean(value) ? GA_OK : expect(d, error, "true or false");
    case GA_KEY_INTEGER:
    case GA_KEY_AMOUNT:
        return decode_number(d, value, key, at, error);
    case GA_KEY_SEED:
        return decode_seed(d, value, (uint64_t *)at, error);
    case GA_KEY_REAL:
        return decode_real(d, value, (double *)at, error);
    case GA_KEY_WORD:
        return decode_word(d, value, key->words, key->word_count, (int *)at, error);
    case GA_KEY_CELLS:
        GA_TRY(check_text(d, value, GA_MOST_TEXT, error));
        return d->load(d->context, json_string_value(value), (ga_matrix **)at, error);
    case GA_KEY_STRUCT:
        return ga_manifest_decode(d, value, key->schema, at, error);
    case GA_KEY_POINTER:
        GA_TRY(allocate(d, key->schema->size, (void **)at, error));
        return ga_manifest_decode(d, value, key->schema, *(void **)at, error);
    }
    return GA_OK;
}

static ga_status decode_settings(ga_decoder *d, const json_t *object, const ga_key *key,
                                 char *record, ga_error *error)
{
    if (!json_is_object(object) || json_object_size(object) > GA_MOST_ITEMS)
        return refuse(d, error, "must be an object of at most %d texts", GA_MOST_ITEMS);
    void **settings = (void **)(record + key->offset);
    GA_TRY(allocate(d, json_object_size(object) * key->size, settings, error));
    size_t *count = (size_t *)(record + key->count_offset);
    const char *name = NULL;
    const json_t *value = NULL;
    json_object_foreach((json_t *)object, name, value)
    {
        if (check_text(d, value, GA_MOST_TEXT, NULL) != GA_OK)
            continue; /* as unknown as a key can be */
        ga_setting *setting = (ga_setting *)*settings + (*count)++;
        GA_TRY(copy_text(d, name, &setting->key, error));
        GA_TRY(copy_text(d, json_string_value(value), &setting->value, error));
    }
    return GA_OK;
}

static ga_status decode_array(ga_decoder *d, const json_t *array, const ga_key *key, char *record,
                              ga_error *error)
{
    const size_t count = json_array_size(array);
    char *first = record + key->offset;
    ga_key item = *key;
    if (key->form == GA_FORM_LIST) {
        if (!json_is_array(array) || count > GA_MOST_ITEMS)
            return refuse(d, error, "must be a list of at most %d", GA_MOST_ITEMS);
        GA_TRY(allocate(d, count * key->size, (void **)first, error));
        *(size_t *)(record + key->count_offset) = count;
        first = *(char **)first;
        item.is_needed = true;
    } else {
        const size_t wanted = ga_key_count(key, record);
        if (!json_is_array(array) || count != wanted)
            return refuse(d, error, "must be a list of %zu", wanted);
    }
    const size_t end = strlen(d->place);
    for (size_t i = 0; i < count; i++) {
        ga_print(d->place + end, sizeof d->place - end, "[%zu]", i);
        GA_TRY(decode_value(d, json_array_get(array, i), &item, first + i * key->size, error));
    }
    return GA_OK;
}

ga_status ga_manifest_decode(ga_decoder *d, const json_t *object, const ga_schema *schema,
                             void *record, ga_error *error)
{
    if (!json_is_object(object))
        return expect(d, error, "an object");
    if (schema->is_sized)
        *(size_t *)record = schema->size;
    const size_t end = strlen(d->place);
    for (const ga_key *key = schema->keys; key < schema->keys + schema->count; key++) {
        ga_print(d->place + end, sizeof d->place - end, "%s%s", end > 0 ? "." : "", key->name);
        const json_t *value = json_object_get(object, key->name);
        if (key->form == GA_FORM_ONE || !value || json_is_null(value))
            GA_TRY(decode_value(d, value, key, (char *)record + key->offset, error));
        else if (key->form == GA_FORM_SETTINGS)
            GA_TRY(decode_settings(d, value, key, record, error));
        else
            GA_TRY(decode_array(d, value, key, record, error));
    }
    return GA_OK;
}
