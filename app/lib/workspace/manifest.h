/* A ga_workspace to JSON and back, by the tables in schema.c. */
#ifndef GA_WORKSPACE_MANIFEST_H
#define GA_WORKSPACE_MANIFEST_H

#include "core/format.h"
#include "io/numpy/npy_header.h"
#include "io/progress.h"
#include "wire/fields.h"

#include <jansson.h>
#include <zip.h>

#define GA_MANIFEST_NAME "manifest.json"
#define GA_WORKSPACE_FORMAT "gpuarith-workspace"
/* A new key needs no new version, as readers pass over what they do not know. */
enum { GA_WORKSPACE_VERSION = 1, GA_MOST_TEXT = 1 << 20, GA_MOST_ITEMS = 100000 };
#define GA_MOST_MANIFEST_BYTES ((size_t)1 << 30)

extern const ga_schema ga_workspace_schema, ga_shape_schema;

/* For a JSON object that serves as a set of matrices. */
#define ga_matrix_key(matrix) ga_text("%p", (const void *)(matrix))

/* A matrix that goes into the archive, and its name there. */
typedef struct ga_member {
    char name[GA_NAME_SIZE + sizeof ".npy"];
    const ga_matrix *matrix; /* borrowed */
} ga_member;

typedef struct ga_members {
    ga_member *items;
    size_t count;
    json_t *places; /* from a matrix's address to the first item that holds it */
} ga_members;

/* Takes every named matrix, and of the history's what fits `history_bytes`. `bare_runs` counts the
 * runs that lose cells. The caller frees `members`, whatever the outcome. */
ga_status ga_members_choose(const ga_workspace *workspace, int64_t history_bytes,
                            ga_members *members, size_t *bare_runs, ga_error *error);
const ga_member *ga_members_find(const ga_members *members, const ga_matrix *matrix); /* or NULL */
void ga_members_free(ga_members *members);

/* The caller frees `*text`. */
ga_status ga_manifest_text(const ga_workspace *workspace, const ga_members *members, char **text,
                           ga_error *error);

/* All that a workspace which was read points to. */
typedef struct ga_workspace_storage {
    void **blocks;
    size_t block_count;
    ga_matrix **matrices;
    size_t matrix_count;
} ga_workspace_storage;

typedef struct ga_decoder {
    const ga_source *source; /* for messages */
    ga_workspace_storage *storage;
    /* Gives the matrix of a member, which `storage` then has. */
    ga_status (*load)(void *context, const char *member, ga_matrix **matrix, ga_error *error);
    void *context;
    char place[256]; /* of the value that is being read: "history[2].request" */
} ga_decoder;

/* Fills a struct of zeros, and checks each value by itself. */
ga_status ga_manifest_decode(ga_decoder *decoder, const json_t *object, const ga_schema *schema,
                             void *record, ga_error *error);

/* Checks the values against each other. The message is a sentence without the file's name. */
ga_status ga_workspace_check(const ga_workspace *workspace, ga_error *error);

#define ga_refuse_damaged(source, error, ...)                                                      \
    ga_refuse(source, error, "The workspace is damaged: " __VA_ARGS__)

/* archive.c: the members of a workspace's zip archive, which may have been packed again by another
 * tool. */
typedef struct ga_archive {
    const ga_source *source;
    zip_t *zip;
    ga_meter meter;
    double unpacked, expected; /* bytes, for the meter */
} ga_archive;

/* On success, the caller gives `zip` to zip_discard. */
ga_status ga_archive_open(const ga_source *source, ga_archive *archive, ga_error *error);
ga_status ga_archive_manifest(ga_archive *archive, json_t **manifest, ga_error *error);
/* On failure it may leave a matrix in `*matrix`, which the caller releases. */
ga_status ga_archive_matrix(ga_archive *archive, const char *name, ga_shape shape,
                            ga_matrix **matrix, ga_error *error);

#endif
