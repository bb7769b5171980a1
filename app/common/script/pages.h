/* The third dimension. Graphs have none: an array's node is its pages, one below the other, and
 * its item says how many they are. Whatever needs a matrix refuses such an item (ga_cells_of), so
 * the functions here turn each use of an array into uses of matrices. */
#ifndef GA_SCRIPT_PAGES_H
#define GA_SCRIPT_PAGES_H

#include "script/natives.h"

enum { GA_ROWS, GA_COLS, GA_PAGES, GA_DIMENSIONS };
enum { GA_MOST_SIZES = 8 }; /* that a call may give, if those past the third are 1 */

typedef struct ga_dims {
    int64_t of[GA_DIMENSIONS];
} ga_dims;

static inline int64_t ga_dims_cells(ga_dims dims)
{
    return dims.of[GA_ROWS] * dims.of[GA_COLS] * dims.of[GA_PAGES];
}

/* Of `count` sizes, the last takes in all further dimensions. */
static inline int64_t ga_size_along(ga_dims dims, int64_t dimension, int64_t count)
{
    int64_t size = 1;
    for (int64_t i = dimension; i < GA_DIMENSIONS && (i == dimension || dimension == count - 1);
         i++)
        size *= dims.of[i];
    return size;
}

/* pages.c */
bool ga_any_has_pages(const ga_item *items, int count);
ga_dims ga_dims_of(ga_machine *m, ga_item *item); /* of a text too */
ga_size_text ga_dims_size(ga_dims dims);          /* "3×4×2" */
/* The same cells in row order, in another shape. */
ga_item ga_relaid(ga_machine *m, ga_item item, ga_dims dims);
ga_item ga_stacked(ga_item item); /* the matrix that its node is */
/* Cell (i, j, k) is the one at offset + i·strides[0] + j·strides[1] + k·strides[2]. */
ga_strided_view ga_view_for(ga_dims dims, int64_t offset, ga_dims strides);
ga_item ga_viewed(ga_machine *m, ga_item item, ga_dims dims, int64_t offset, ga_dims strides);
ga_dims ga_strides_of(ga_dims dims);
ga_item ga_permuted(ga_machine *m, ga_item item, int rows, int cols, int pages);
ga_item ga_reshaped(ga_machine *m, ga_item item, ga_dims dims); /* in column order */
ga_item ga_side_by_side(ga_machine *m, ga_item item);           /* A(:, :) */
ga_item ga_in_one_column(ga_machine *m, ga_item item);          /* A(:) */
/* A matrix whose columns, or for GA_COLS rows, are the array's lines along that dimension; and the
 * array again, from such a matrix with lines of any length. */
ga_item ga_lines_along(ga_machine *m, ga_item item, int dimension);
ga_item ga_from_lines(ga_machine *m, ga_item lines, ga_dims before, int dimension);
/* Replaces the items by matrices that expand to the stack of their common size, which it returns.
 */
ga_dims ga_expand_together(ga_machine *m, ga_item *items, int count);
/* For what has been computed from those. A result that has lost a size gets it back. */
ga_item ga_restacked(ga_machine *m, ga_item item, ga_dims dims);
ga_item ga_concatenated(ga_machine *m, int dimension, ga_item *items, int count);
ga_item ga_join_arrays(ga_machine *m, ga_item *items, int32_t count); /* as ga_join_items */
ga_item ga_apply_to_arrays(ga_machine *m, int token, ga_item *x, ga_item *y);

/* page_indexing.c: for an array, an index that is one, or a third index. */
bool ga_involves_pages(const ga_item *source, const ga_indices *indices);
ga_item ga_index_array(ga_machine *m, ga_item *source, ga_indices indices);
void ga_assign_to_array(ga_machine *m, ga_item *target, ga_indices indices, ga_item *value);

/* page_calls.c. The first makes the call if it has to do with pages, and says so. */
bool ga_call_with_pages(ga_machine *m, ga_item *callee, ga_invocation *in);
/* Reads a list of whole numbers; returns their count, or 0 if it is none or longer than `most`. */
int ga_read_wholes(ga_machine *m, ga_item *item, int most, int64_t *wholes);

/* natives_pages.c */
ga_native_code ga_native_cat, ga_native_permute, ga_native_page_product;

/* calls.c: as if no array had pages. */
void ga_invoke(ga_machine *m, const ga_item *callee, ga_invocation *in);
const char *ga_callee_name(const ga_callee *callee);

#endif
