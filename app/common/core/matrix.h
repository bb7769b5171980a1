/* The inside of a matrix. */
#ifndef GA_CORE_MATRIX_H
#define GA_CORE_MATRIX_H

#include "gpuarith.h"
#include "platform/memory.h"

#include <stdatomic.h>

/* A matrix of at least this many bytes lives in shared memory; a smaller one travels by copy. */
#define GA_SHARED_BYTES ((size_t)128 * 1024)

struct ga_matrix {
    atomic_int references;
    int64_t rows, cols;
    int64_t pages; /* that share the rows; 0 stands for 1 */
    ga_dtype dtype;
    uint64_t version;
    bool is_from_text;     /* so its values are only as exact as they were printed */
    ga_dtype widened_from; /* the half type that its file had; else GA_DTYPE_AUTO */
    int photo_bits; /* of a sample in the picture that it was read or computed from; else 0 */
    void *cells;
    ga_shared shared; /* `data` is NULL when the cells are on the heap */
    /* NULL, or one string per row or column. The matrix frees the strings and the arrays. */
    char **row_labels, **col_labels;
};

/* Exact for every shape that ga_shape_check accepts. */
double ga_shape_bytes(ga_shape shape);
/* Refuses an unknown type, an empty shape, and one of more than 2^53 bytes. */
ga_status ga_shape_check(ga_shape shape, ga_error *error);
ga_status ga_shape_check_any(ga_shape shape, ga_error *error); /* accepts an empty one too */

static inline int64_t ga_shape_cells(ga_shape shape)
{
    return shape.rows * shape.cols;
}

/* ga_matrix_create for a shape that is empty, or that ga_shape_check has accepted. */
ga_status ga_matrix_create_any(ga_shape shape, const void *cells, ga_matrix **matrix,
                               ga_error *error);
void ga_copy_bytes(void *to, const void *from, int64_t bytes);     /* on several threads */
bool ga_matrix_has_shape(const ga_matrix *matrix, ga_shape shape); /* false for NULL */
size_t ga_matrix_bytes(const ga_matrix *matrix);
bool ga_matrix_is_shared_with_others(const ga_matrix *matrix);
/* ga_matrix_set_labels for a matrix that nobody else has seen yet. */
ga_status ga_matrix_relabel(ga_matrix *matrix, const char *const *rows, const char *const *cols,
                            ga_error *error);

/* Refuses a value that a cell of the type cannot hold. Rounding to float32 is no reason. */
ga_status ga_cell_check(ga_dtype dtype, ga_scalar value, ga_error *error);

/* Refuses a block that is empty or reaches outside the shape. */
ga_status ga_area_check(ga_shape shape, ga_area block, ga_error *error);
ga_area ga_area_whole(const ga_matrix *matrix);

#endif
