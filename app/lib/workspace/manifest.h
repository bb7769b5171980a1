/* A ga_workspace to JSON and back, by the tables in schema.c. */
#ifndef GA_WORKSPACE_MANIFEST_H
#define GA_WORKSPACE_MANIFEST_H

#include "workspace/members.h"
#include "workspace/schema.h"

#include <jansson.h>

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

#endif
