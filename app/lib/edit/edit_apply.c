/* Carrying out an edit. All that can fail or be stopped comes before the matrix changes. */
#include "core/dtype.h"
#include "core/error.h"
#include "edit/edit.h"

#include <stdlib.h>

static ga_status make_series(const ga_edit *edit, ga_meter *meter, ga_matrix **tile,
                             ga_error *error)
{
    const ga_area block = edit->written;
    ga_recipe ramp = GA_RECIPE_INIT;
    ramp.kind = GA_RECIPE_RAMP;
    ramp.shape = (ga_shape){block.rows, block.rows == 1 ? block.cols : 1, edit->shape.dtype};
    ramp.start = edit->start;
    ramp.step = edit->step;
    GA_TRY(ga_recipe_check(&ramp, (char[GA_RECIPE_TEXT_SIZE]){0}, error));
    return ga_matrix_generate(&ramp, meter->observer, tile, error);
}

static ga_status make_tile(const ga_edit *edit, const ga_matrix *matrix, ga_meter *meter,
                           ga_matrix **tile, ga_error *error)
{
    if (edit->written.rows == 0)
        return GA_OK;
    switch (edit->source) {
    case GA_TILE_OWN:
        return ga_area_take(matrix, edit->own, meter, tile, error);
    case GA_TILE_SERIES:
        return make_series(edit, meter, tile, error);
    case GA_TILE_CELLS:
    case GA_TILE_SAVED:
        break;
    }
    return ga_cells_fit(edit->cells, matrix, edit->written, meter, tile, error);
}

static ga_status make_inverse(const ga_edit *edit, const ga_matrix *matrix, ga_meter *meter,
                              ga_edit **inverse, ga_error *error)
{
    *inverse = malloc(sizeof **inverse);
    if (!*inverse)
        return ga_fail_memory(error, sizeof **inverse);
    const ga_area lost = edit->lost;
    **inverse = (ga_edit){.shape = ga_edit_outcome(edit),
                          .lost = edit->written,
                          .rows = {edit->rows.at, -edit->rows.count},
                          .cols = {edit->cols.at, -edit->cols.count},
                          .written = lost,
                          .source = GA_TILE_SAVED};
    if (lost.rows == 0)
        return GA_OK;
    GA_TRY(ga_area_take(matrix, lost, meter, &(*inverse)->cells, error));
    /* Other rows and columns that go were put in by an edit, and have empty labels. */
    ga_matrix *saved = (*inverse)->cells;
    const ga_splice none = {0, 0};
    if (matrix->row_labels && lost.row == edit->rows.at && lost.rows == -edit->rows.count)
        GA_TRY(ga_labels_splice(matrix->row_labels + lost.row, lost.rows, none, NULL,
                                &saved->row_labels, error));
    if (matrix->col_labels && lost.col == edit->cols.at && lost.cols == -edit->cols.count)
        GA_TRY(ga_labels_splice(matrix->col_labels + lost.col, lost.cols, none, NULL,
                                &saved->col_labels, error));
    return GA_OK;
}

/* The rows or columns on one side of a splice. */
typedef struct stretch {
    int64_t from, to, count;
} stretch;

static stretch stretch_of(ga_splice splice, int64_t count, bool is_after)
{
    if (!is_after)
        return (stretch){0, 0, splice.at};
    const int64_t from = splice.at + ga_max(-splice.count, 0);
    return (stretch){from, from + splice.count, count - from};
}

static ga_status make_spliced(const ga_edit *edit, const ga_matrix *old, ga_meter *meter,
                              ga_matrix **made, ga_error *error)
{
    const ga_shape shape = ga_edit_outcome(edit);
    GA_TRY(ga_matrix_create(shape.rows, shape.cols, shape.dtype, NULL, made, error));
    const ga_matrix *saved = edit->source == GA_TILE_SAVED ? edit->cells : NULL;
    GA_TRY(ga_labels_splice(old->row_labels, old->rows, edit->rows,
                            saved ? saved->row_labels : NULL, &(*made)->row_labels, error));
    GA_TRY(ga_labels_splice(old->col_labels, old->cols, edit->cols,
                            saved ? saved->col_labels : NULL, &(*made)->col_labels, error));
    (*made)->version = old->version;
    (*made)->pages = old->pages;
    (*made)->photo_bits = old->photo_bits;
    if (edit->written.rows == shape.rows && edit->written.cols == shape.cols)
        return GA_OK;
    for (int corner = 0; corner < 4; corner++) {
        const stretch rows = stretch_of(edit->rows, old->rows, corner / 2);
        const stretch cols = stretch_of(edit->cols, old->cols, corner % 2);
        GA_TRY(ga_area_copy(*made, (ga_area){rows.to, cols.to, rows.count, cols.count}, old,
                            (ga_area){rows.from, cols.from, rows.count, cols.count}, meter, error));
    }
    return GA_OK;
}

static ga_status write_edit(const ga_edit *edit, const ga_matrix *tile, ga_meter *meter,
                            ga_matrix **matrix, ga_error *error)
{
    ga_matrix *target = NULL;
    ga_status status = GA_OK;
    if (ga_edit_is_in_place(edit, *matrix)) {
        target = ga_matrix_retain(*matrix);
        meter->observer = NULL; /* it must not be left half written */
    } else {
        meter->stage = "Copying";
        status = make_spliced(edit, *matrix, meter, &target, error);
    }
    meter->stage = "Writing";
    if (status == GA_OK && tile)
        status = ga_area_copy(target, edit->written, tile, ga_area_whole(tile), meter, error);
    if (status != GA_OK) {
        ga_matrix_release(target);
        return status;
    }
    target->version++;
    ga_matrix_release(*matrix);
    *matrix = target;
    return GA_OK;
}

static ga_status check_pages(const ga_edit *edit, const ga_matrix *matrix, ga_error *error)
{
    const int64_t rows = ga_matrix_page_rows(matrix);
    const ga_area written = edit->written;
    if (ga_matrix_pages(matrix) == 1)
        return GA_OK;
    if (edit->source == GA_TILE_CELLS && written.rows > 0 && edit->cells->rows > 1 &&
        written.row % rows + written.rows > rows &&
        (written.row % rows > 0 || written.rows % rows > 0 || edit->rows.count > 0))
        return ga_fail(error, GA_BAD_INPUT,
                       "The cells reach past the last row of the page, and a page cannot grow by "
                       "itself.");
    if (edit->rows.count != 0)
        return ga_fail(error, GA_BAD_INPUT,
                       "All pages have the same rows, so one cannot gain or lose any. Change them "
                       "all with an expression, such as A(2, :, :) = [].");
    if (edit->source == GA_TILE_OWN && edit->own.row / rows != written.row / rows)
        return ga_fail(error, GA_BAD_INPUT, "There is no row above to fill from.");
    return GA_OK;
}

ga_status ga_edit_apply(const ga_edit *edit, ga_matrix **matrix, const ga_observer *observer,
                        ga_edit **inverse, ga_error *error)
{
    *inverse = NULL;
    const ga_shape shape = ga_matrix_shape(*matrix);
    if (shape.rows != edit->shape.rows || shape.cols != edit->shape.cols ||
        shape.dtype != edit->shape.dtype)
        return ga_fail(error, GA_BAD_INPUT,
                       "The edit was not made: the matrix has changed its size or type since.");
    GA_TRY(check_pages(edit, *matrix, error));
    ga_meter meter = {observer, "Preparing", 0};
    ga_matrix *tile = NULL;
    ga_status status = make_tile(edit, *matrix, &meter, &tile, error);
    meter.stage = "Keeping the old cells";
    if (status == GA_OK)
        status = make_inverse(edit, *matrix, &meter, inverse, error);
    if (status == GA_OK)
        status = write_edit(edit, tile, &meter, matrix, error);
    ga_matrix_release(tile);
    if (status != GA_OK) {
        ga_edit_free(*inverse);
        *inverse = NULL;
    }
    return status;
}
