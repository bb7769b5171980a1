/* Moving blocks of cells and runs of labels between matrices. */
#ifndef GA_EDIT_BLOCKS_H
#define GA_EDIT_BLOCKS_H

#include "core/matrix.h"
#include "gpuarith.h"
#include "io/progress.h"

enum { GA_EDIT_PIECE_CELLS = 1 << 18 };

/* Fills `block` with repeats of `tile`. The matrices differ and have one type. */
ga_status ga_area_copy(ga_matrix *to, ga_area block, const ga_matrix *from, ga_area tile,
                       ga_meter *meter, ga_error *error);
/* A new matrix, without labels. */
ga_status ga_area_take(const ga_matrix *from, ga_area block, ga_meter *meter, ga_matrix **taken,
                       ga_error *error);

/* Rows or columns that come in at `at` or, for a negative `count`, go from there. */
typedef struct ga_splice {
    int64_t at, count;
} ga_splice;

/* Copies `count` labels, if there are any. Those that come in are `added`, or empty for NULL. The
 * caller owns `*copy` also on failure. */
ga_status ga_labels_splice(char *const *labels, int64_t count, ga_splice splice, char *const *added,
                           char ***copy, ga_error *error);

/* Converts cells that are to be written at `corner`, and refuses any that `dtype` cannot hold. */
ga_status ga_cells_fit(const ga_matrix *cells, const ga_matrix *target, ga_area corner,
                       ga_meter *meter, ga_matrix **fitted, ga_error *error);

#endif
