/* The readers and writers. A new format is one of each, and a row in read.c and in write.c. */
#ifndef GA_IO_FORMATS_H
#define GA_IO_FORMATS_H

#include "io/progress.h"
#include "io/source.h"

/* On failure a reader may leave a matrix in `*matrix`, which the caller releases. */
ga_status ga_text_read(const ga_source *source, ga_matrix **matrix, ga_error *error);
ga_status ga_npy_read(const ga_source *source, ga_matrix **matrix, ga_error *error);

/* These return 0 or an errno value: ECANCELED when the meter's observer said stop. */
int ga_csv_write(int handle, const ga_matrix *matrix, ga_meter *meter);
int ga_tsv_write(int handle, const ga_matrix *matrix, ga_meter *meter);
int ga_npy_write(int handle, const ga_matrix *matrix, ga_meter *meter);

#endif
