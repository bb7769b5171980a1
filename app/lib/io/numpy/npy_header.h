/* The header of NumPy's .npy format: a magic string, a version, a length and a Python dict. */
#ifndef GA_IO_NUMPY_NPY_HEADER_H
#define GA_IO_NUMPY_NPY_HEADER_H

#include "io/array_load.h"

#define GA_NPY_MAGIC "\x93NUMPY"
#define GA_NPY_NATIVE_ORDER (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? '>' : '<')

enum { GA_NPY_MAX_DIMENSIONS = 64, GA_NPY_HEADER_SIZE = 128 };

typedef struct ga_npy_header {
    char type[16];   /* "f8"; empty for a structured type */
    bool is_swapped; /* not in this machine's byte order */
    bool is_column_major;
    int dimensions;
    int64_t extent[GA_NPY_MAX_DIMENSIONS];
    ga_span data; /* everything after the header */
} ga_npy_header;

ga_status ga_npy_header_parse(const ga_source *source, ga_npy_header *header, ga_error *error);
/* Refuses what is no matrix. The source may hold only the start of `size` bytes. */
ga_status ga_npy_open(const ga_source *source, int64_t size, ga_array *array, const char **data,
                      ga_error *error);
char ga_npy_kind_of(ga_dtype dtype); /* NumPy's letter for it */
/* For cells in C's order, and this machine's byte order. */
void ga_npy_header_format(const ga_matrix *matrix, ga_page_axis axis,
                          char header[GA_NPY_HEADER_SIZE]);

#endif
