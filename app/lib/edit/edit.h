/* Every edit has the same three steps: set aside one block, insert or delete rows and columns, and
 * write another block. Its inverse is the same steps backwards. */
#ifndef GA_EDIT_EDIT_H
#define GA_EDIT_EDIT_H

#include "edit/blocks.h"

typedef enum ga_tile_source {
    GA_TILE_CELLS = 0,
    GA_TILE_SAVED, /* `cells` as an edit set them aside, with the labels of what it deleted */
    GA_TILE_OWN,   /* `own`, a block of the edited matrix */
    GA_TILE_SERIES
} ga_tile_source;

struct ga_edit {
    ga_shape shape; /* before */
    ga_area lost;   /* counted as before; may be empty */
    ga_splice rows, cols;
    ga_area written; /* counted as after; may be empty */

    /* What is repeated over `written`. */
    ga_tile_source source;
    ga_matrix *cells;
    ga_area own;
    double start, step;
};

static inline ga_shape ga_edit_outcome(const ga_edit *edit)
{
    return (ga_shape){edit->shape.rows + edit->rows.count, edit->shape.cols + edit->cols.count,
                      edit->shape.dtype};
}

/* Whether it can write into the matrix itself. */
static inline bool ga_edit_is_in_place(const ga_edit *edit, const ga_matrix *matrix)
{
    return edit->rows.count == 0 && edit->cols.count == 0 &&
           !ga_matrix_is_shared_with_others(matrix);
}

#endif
