#ifndef GA_IO_MATLAB_FRAMES_H
#define GA_IO_MATLAB_FRAMES_H

#include "io/source.h"

bool ga_is_mat(ga_span content);
/* How far the last variable of such a file reaches past its end. */
double ga_mat_missing_bytes(ga_span content);
/* Finds the `index`th variable of a file that has no bytes missing. False unless the file is one
 * whose variables can be copied into what ga_mat_write writes, and has exactly `count` of them.
 * `before` and `after` are all the others; with `index` equal to `count`, all are before. */
bool ga_mat_split(ga_span content, size_t count, size_t index, ga_span *before, ga_span *after);
/* Unpacks the variable, if it is compressed. The file must have no bytes missing. */
ga_status ga_mat_test_checksum(const ga_source *source, size_t index, ga_error *error);

#endif
