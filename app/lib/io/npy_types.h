/* NumPy's numeric types, and the cell type that each becomes. */
#ifndef GA_IO_NPY_TYPES_H
#define GA_IO_NPY_TYPES_H

#include "gpuarith.h"

enum { GA_NPY_MAX_PART_SIZE = 16 };

typedef struct ga_npy_type {
    const char *code, *name; /* "i8", "int64" */
    int part_size;           /* bytes of a real number, or of half a complex one */
    ga_dtype dtype;
    /* Converts one part from this machine's byte order; false if that changed its value. */
    bool (*convert)(const void *part, void *cell_part);
    bool is_kept; /* `dtype` has the same bits */
} ga_npy_type;

const ga_npy_type *ga_npy_type_find(const char *code); /* NULL if it is not numeric */

#endif
