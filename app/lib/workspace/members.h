/* The matrices that go into a workspace's archive, and their names there. */
#ifndef GA_WORKSPACE_MEMBERS_H
#define GA_WORKSPACE_MEMBERS_H

#include "gpuarith.h"
#include "io/numpy/npy_header.h"

#include <jansson.h>

typedef struct ga_member {
    char name[GA_NAME_SIZE + sizeof ".npy"];
    const ga_matrix *matrix; /* borrowed */
    char header[GA_NPY_HEADER_SIZE];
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

#endif
