/* What the library and gpuarith-worker-mat say to each other. matio runs in that process, so that a
 * damaged file cannot take the user's work with it, a slow read can be stopped, and neither a
 * program's start nor MATLAB is burdened with HDF5. Both are of one release and on one machine, so
 * structs travel as they are.
 *
 *   library: one byte, with the file's handle
 *   worker:  a ga_mat_entry for each variable, then one without a name
 *   library: the index of one, as an int64_t
 *   worker:  its ga_mat_entry again, now with any fault; then its numbers, column by column */
#ifndef GA_WIRE_MAT_PROTOCOL_H
#define GA_WIRE_MAT_PROTOCOL_H

#include "gpuarith.h"

typedef struct ga_mat_entry {
    char name[GA_NAME_SIZE];
    char class_name[32]; /* as MATLAB has it: "double", "sparse double", "cell" */
    char type[8];        /* NumPy's code for one part of a number; empty if it is not numeric */
    int32_t is_complex;
    int32_t dimensions;
    int64_t extents[8];
    char fault[256]; /* matio's message */
} ga_mat_entry;

#endif
