/* Filling a matrix from binary numbers of any type, byte order and layout. */
#ifndef GA_IO_ARRAY_LOAD_H
#define GA_IO_ARRAY_LOAD_H

#include "io/source.h"

/* A type of number that files hold, by NumPy's name, and the cell type that it becomes. */
typedef struct ga_npy_type {
    const char *code, *name; /* "i8", "int64" */
    int part_size;           /* bytes of a real number, or of half a complex one */
    ga_dtype dtype;
    /* Converts one part from this machine's byte order; false if that changed its value. */
    bool (*convert)(const void *part, void *cell_part);
} ga_npy_type;

/* NULL if it is not numeric. What it becomes depends on the source's options. */
const ga_npy_type *ga_npy_type_find(const ga_source *source, const char *code);
bool ga_npy_type_is_kept(const ga_npy_type *type); /* its `dtype` has the same bits */

/* Numbers as a file holds them. A complex one is its real part, then its imaginary part. */
typedef struct ga_array {
    int64_t rows, cols; /* the rows of all pages */
    const ga_npy_type *type;
    bool is_complex;
    bool is_swapped; /* not in this machine's byte order */
    bool is_column_major;
    int64_t pages; /* as in a ga_variable */
    ga_page_axis page_axis;
} ga_array;

/* Takes the sizes of a file's array, once `page_axis` is set. False if there are more than three,
 * or too many pages. */
bool ga_array_set_extents(ga_array *array, int dimensions, const int64_t *extents);

ga_shape ga_array_shape(const ga_array *array); /* of the matrix that it becomes */
double ga_array_bytes(const ga_array *array);
/* Makes one cell of that matrix from one of the array's numbers. False if its value changed. */
bool ga_array_convert_cell(const ga_array *array, const char *from, char *to, size_t cell_size);

/* Both make the matrix, and note any value that changes. `data` holds all of the array. */
ga_status ga_array_load(const ga_source *source, const ga_array *array, const char *data,
                        ga_matrix **matrix, ga_error *error);
/* `next` fills `data` with the array's next `bytes`. */
typedef ga_status ga_array_supplier(void *context, char *data, size_t bytes, ga_error *error);
ga_status ga_array_stream(const ga_source *source, const ga_array *array, ga_array_supplier *next,
                          void *context, ga_matrix **matrix, ga_error *error);

#endif
