/* The members of a workspace's zip archive, which may have been packed again by another tool. */
#ifndef GA_WORKSPACE_ARCHIVE_H
#define GA_WORKSPACE_ARCHIVE_H

#include "io/progress.h"
#include "workspace/manifest.h"

#include <zip.h>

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
