/* Writes a zip archive of .npy files, as numpy.savez does. */
#ifndef GA_IO_NUMPY_ZIP_WRITE_H
#define GA_IO_NUMPY_ZIP_WRITE_H

#include "io/cell_order.h"
#include "io/numpy/npy_header.h"

/* A text or a matrix. */
typedef struct ga_zip_member {
    char name[GA_NAME_SIZE + sizeof ".npy"];
    const char *text;
    const ga_matrix *matrix;
    ga_page_axis page_axis;
    /* Room for the writer. */
    char header[GA_NPY_HEADER_SIZE];
    ga_cell_feed feed;
} ga_zip_member;

/* Gives 0 or an errno value: ECANCELED when the meter's observer said stop. */
int ga_zip_write(int handle, ga_zip_member *members, size_t count, ga_meter *meter);

#endif
