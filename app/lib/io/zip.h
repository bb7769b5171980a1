/* Zip archives, which hold NumPy's arrays, workspaces and workbooks. */
#ifndef GA_IO_ZIP_H
#define GA_IO_ZIP_H

#include "io/progress.h"
#include "io/span.h"

struct zip;
/* Borrows the content until zip_discard. NULL if it has no valid index. */
struct zip *ga_zip_open(ga_span content);

/* A member that is being written. */
typedef struct ga_zip_part {
    const char *name;
    int64_t size;
    bool is_deflated;
    ga_span ahead; /* its first bytes */
    /* Gives the next bytes, which last until the next call, or none at the end. False without
     * memory. It is NULL if `ahead` is all. */
    bool (*next)(void *context, ga_span *bytes);
    void *context;
    struct ga_zip_output *output; /* room for the writer */
} ga_zip_part;

/* Gives 0 or an errno value: ECANCELED when the meter's observer said stop. */
int ga_zip_pack(int handle, ga_zip_part *parts, size_t count, ga_meter *meter);

#endif
