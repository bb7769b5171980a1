/* The file that a write replaces, and the variables in it that must not be lost. */
#ifndef GA_IO_OLD_FILE_H
#define GA_IO_OLD_FILE_H

#include "io/source.h"
#include "platform/file.h"

typedef struct ga_old_file {
    ga_file_content content;
    ga_span before, after; /* the variables to keep on either side of the new one */
    size_t kept;           /* how many those are */
} ga_old_file;

/* Refuses a file that holds variables which writing `name` would lose. Only a .mat file keeps any.
 * `name` is NULL while it is not known. On any outcome, the caller unloads `old->content`. */
ga_status ga_old_file_open(const char *path, const char *name, bool writes_mat,
                           const ga_observer *observer, ga_old_file *old, ga_error *error);

#endif
