/* The readers and writers. A new format is one of each, and a row in read.c and in write.c. */
#ifndef GA_IO_FORMATS_H
#define GA_IO_FORMATS_H

#include "io/progress.h"
#include "io/source.h"

/* On failure a reader may leave a matrix in `*matrix`, which the caller releases. The first two
 * take text that ga_text_decode has given. */
ga_status ga_text_read(const ga_source *source, ga_matrix **matrix, ga_error *error);
ga_status ga_mtx_read(const ga_source *source, ga_matrix **matrix, ga_error *error);
ga_status ga_npy_read(const ga_source *source, ga_matrix **matrix, ga_error *error);
ga_status ga_npz_read(const ga_source *source, ga_matrix **matrix, ga_error *error);
ga_status ga_mat_read(const ga_source *source, ga_matrix **matrix, ga_error *error);
/* Picks the reader by the content. */
ga_status ga_source_read(const ga_source *source, ga_matrix **matrix, ga_error *error);
/* Leaves the list empty for a format that holds one matrix, or that is not read. */
ga_status ga_source_list(const ga_source *source, ga_variable_list *list, ga_error *error);

ga_status ga_npz_list(const ga_source *source, ga_variable_list *list, ga_error *error);
ga_status ga_mat_list(const ga_source *source, ga_variable_list *list, ga_error *error);

/* Where a writer's bytes go. */
typedef struct ga_sink {
    int handle;
    const char *name; /* of the matrix */
    ga_meter *meter;
    ga_span before, after; /* a .mat file's other variables, as they are stored */
} ga_sink;

/* These return 0 or an errno value: ECANCELED when the meter's observer said stop. */
int ga_csv_write(const ga_sink *sink, const ga_matrix *matrix);
int ga_tsv_write(const ga_sink *sink, const ga_matrix *matrix);
int ga_mtx_write(const ga_sink *sink, const ga_matrix *matrix);
int ga_npy_write(const ga_sink *sink, const ga_matrix *matrix);
int ga_mat_write(const ga_sink *sink, const ga_matrix *matrix);

/* What version 5 can hold in one variable, less room for its head. */
#define GA_MAT_MOST_BYTES (0x1p31 - 256)

#endif
