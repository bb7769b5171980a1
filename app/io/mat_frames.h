#ifndef GA_IO_MAT_FRAMES_H
#define GA_IO_MAT_FRAMES_H

#include "io/source.h"

bool ga_is_mat(ga_span content);
/* How far the last variable of such a file reaches past its end. */
double ga_mat_missing_bytes(ga_span content);
/* Unpacks the variable, if it is compressed. The file must have no bytes missing. */
ga_status ga_mat_test_checksum(const ga_source *source, size_t index, ga_error *error);

#endif
