/* The manifest's keys, as tables that drive both its writing and its reading. */
#ifndef GA_WORKSPACE_SCHEMA_H
#define GA_WORKSPACE_SCHEMA_H

#include "gpuarith.h"

#define GA_MANIFEST_NAME "manifest.json"
#define GA_WORKSPACE_FORMAT "gpuarith-workspace"
/* A new key needs no new version, as readers pass over what they do not know. */
enum { GA_WORKSPACE_VERSION = 1, GA_MOST_TEXT = 1 << 20, GA_MOST_ITEMS = 100000 };
#define GA_MOST_MANIFEST_BYTES ((size_t)1 << 30)

typedef enum ga_key_kind {
    GA_KEY_TEXT,    /* const char * */
    GA_KEY_CHARS,   /* char[size] */
    GA_KEY_LETTER,  /* char; "" for 0 */
    GA_KEY_FLAG,    /* bool */
    GA_KEY_INTEGER, /* int32_t or int64_t, from `least` to `most` */
    GA_KEY_SEED,    /* uint64_t, as a string of digits, since JSON readers round such numbers */
    GA_KEY_AMOUNT,  /* double, from `least` to `most` */
    GA_KEY_REAL,    /* any double: a number, "nan", "inf" or "-inf" */
    GA_KEY_WORD,    /* an enumeration, by its name among `words` */
    GA_KEY_CELLS,   /* ga_matrix *, by the name of its member of the archive */
    GA_KEY_STRUCT,  /* as `schema` says */
    GA_KEY_POINTER  /* to such a struct */
} ga_key_kind;

typedef enum ga_key_form {
    GA_FORM_ONE,
    GA_FORM_ARRAY,   /* of `count` values */
    GA_FORM_SAMPLES, /* the first of an array of `count`; an int64_t at `count_offset` counts them
                      */
    GA_FORM_LIST,    /* a pointer to values, counted by a size_t at `count_offset` */
    GA_FORM_SETTINGS /* the same for ga_setting, which become one object */
} ga_key_form;

typedef struct ga_schema ga_schema;

typedef struct ga_key {
    const char *name;
    ga_key_kind kind;
    size_t offset, size; /* the size of one value */
    ga_key_form form;
    size_t count, count_offset;
    bool is_needed; /* any other is zero when it is absent or null */
    double least, most;
    const char *const *words; /* NULL ends */
    const ga_schema *schema;
} ga_key;

struct ga_schema {
    const ga_key *keys;
    size_t count;
    size_t size;
    bool is_sized; /* the struct begins with its size, and an older caller's may be shorter */
};

extern const ga_schema ga_workspace_schema, ga_shape_schema;

#endif
