/* Tables that describe a struct's fields. Those of a run drive the workers' messages, workspaces,
 * JSON, CSV and the MEX function's outputs. */
#ifndef GA_WIRE_FIELDS_H
#define GA_WIRE_FIELDS_H

#include "gpuarith.h"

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
    GA_FORM_SAMPLES, /* the start of such an array, counted by an int64_t at `count_offset` */
    GA_FORM_LIST,    /* a pointer to values, counted by a size_t at `count_offset` */
    GA_FORM_SETTINGS /* the same for ga_setting, which become one object */
} ga_key_form;

typedef enum ga_key_showing {
    GA_OPTIONAL = 1,  /* null if it is empty, or no more than `least` */
    GA_FINDING = 2,   /* null in an unjudged comparison */
    GA_WHOLE = 4,     /* an amount that is shown without a fraction */
    GA_FROM_ONE = 8,  /* an index */
    GA_PER_SIDE = 16, /* an array of two, each shown with its side */
    GA_OF_SCRIPT = 32 /* left out for an expression */
} ga_key_showing;

typedef struct ga_schema ga_schema;

typedef struct ga_key {
    const char *name; /* in a workspace */
    ga_key_kind kind;
    size_t offset, size; /* the size of one value */
    ga_key_form form;
    size_t count, count_offset;
    bool is_needed; /* any other is zero when it is absent or null */
    double least, most;
    const char *const *words; /* by their values */
    size_t word_count;
    const ga_schema *schema;
    bool is_sent;     /* by a worker. The order of such keys is the protocol's. */
    bool is_paired;   /* each of its values is sent with the same one of the next key */
    const char *path; /* in JSON and MATLAB, or NULL; a * stands for that of the enclosing key */
    unsigned showing; /* bits of ga_key_showing */
} ga_key;

struct ga_schema {
    const ga_key *keys;
    size_t count;
    size_t size;
    bool is_sized; /* the struct begins with its size, and an older caller's may be shorter */
};

extern const ga_schema ga_record_schema, ga_comparison_schema;
extern const char *const ga_check_words[3];

/* How many values a key has in `record`, for any form but a list and settings. */
size_t ga_key_count(const ga_key *key, const void *record);
int64_t ga_key_integer(const ga_key *key, const void *value);
void ga_key_set_integer(const ga_key *key, void *value, int64_t integer);
/* The index of `word`, in either case, or -1. `words` may have gaps. */
int ga_word_find(const char *const *words, size_t count, const char *word);

#endif
