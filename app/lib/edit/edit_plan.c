/* From what is asked for to the steps of an edit. */
#include "core/dtype.h"
#include "core/error.h"
#include "edit/edit.h"

#include <math.h>
#include <stdlib.h>

enum { LABEL_BYTES = 48 }; /* a pointer and a short string on the heap */

static ga_status plan_paste(const ga_edit_spec *spec, ga_edit *edit, ga_error *error)
{
    const ga_matrix *cells = spec->cells;
    if (!cells)
        return ga_fail(error, GA_BAD_INPUT, "There are no cells to paste.");
    ga_area block = spec->block;
    if (block.rows % cells->rows != 0 || block.cols % cells->cols != 0)
        block = (ga_area){block.row, block.col, cells->rows, cells->cols};
    const ga_shape shape = edit->shape;
    edit->rows = (ga_splice){shape.rows, ga_max(block.row + block.rows - shape.rows, 0)};
    edit->cols = (ga_splice){shape.cols, ga_max(block.col + block.cols - shape.cols, 0)};
    edit->written = block;
    edit->lost = (ga_area){block.row, block.col, block.rows - edit->rows.count,
                           block.cols - edit->cols.count};
    edit->cells = ga_matrix_retain(cells);
    return GA_OK;
}

static ga_status plan_fill(const ga_edit_spec *spec, ga_edit *edit, ga_error *error)
{
    edit->lost = edit->written = spec->block;
    if (spec->step == 0) {
        GA_TRY(ga_matrix_create(1, 1, edit->shape.dtype, NULL, &edit->cells, error));
        return ga_matrix_set(&edit->cells, 0, 0, spec->value, error);
    }
    if (edit->shape.dtype == GA_INT64 &&
        fabs(spec->value.re) + fabs(spec->step) * (double)(spec->block.rows * spec->block.cols) >
            0x1p53)
        return ga_fail(
            error, GA_BAD_INPUT,
            "A series stays within 2^53. Fill from 0, and add the start in an expression.");
    if (spec->value.im != 0 || !isfinite(spec->value.re) || !isfinite(spec->step))
        return ga_fail(error, GA_BAD_INPUT, "A series needs a finite, real start and step.");
    edit->source = GA_TILE_SERIES;
    edit->start = spec->value.re;
    edit->step = spec->step;
    return GA_OK;
}

static ga_status plan_repeat(ga_area block, bool is_down, ga_edit *edit, ga_error *error)
{
    edit->source = GA_TILE_OWN;
    edit->own = edit->written = block;
    int64_t *from = is_down ? &edit->own.row : &edit->own.col;
    int64_t *count = is_down ? &edit->written.rows : &edit->written.cols;
    *(is_down ? &edit->own.rows : &edit->own.cols) = 1;
    if (*count > 1) {
        *(is_down ? &edit->written.row : &edit->written.col) += 1;
        *count -= 1;
    } else if (--*from < 0) {
        return ga_fail(error, GA_BAD_INPUT, "There is no %s to fill from.",
                       is_down ? "row above" : "column on the left");
    }
    edit->lost = edit->written;
    return GA_OK;
}

static ga_status plan_splice(const ga_edit_spec *spec, ga_edit *edit, ga_error *error)
{
    const bool is_rows = spec->kind == GA_EDIT_INSERT_ROWS || spec->kind == GA_EDIT_DELETE_ROWS;
    const bool deletes = spec->kind == GA_EDIT_DELETE_ROWS || spec->kind == GA_EDIT_DELETE_COLS;
    const ga_shape shape = edit->shape;
    const ga_area lines = is_rows ? (ga_area){spec->block.row, 0, spec->block.rows, shape.cols}
                                  : (ga_area){0, spec->block.col, shape.rows, spec->block.cols};
    ga_splice *splice = is_rows ? &edit->rows : &edit->cols;
    *splice = is_rows ? (ga_splice){lines.row, lines.rows} : (ga_splice){lines.col, lines.cols};
    const char *noun = is_rows ? "row" : "column";
    if (!deletes) {
        const bool adjoins = splice->at >= 0 && splice->at <= (is_rows ? shape.rows : shape.cols);
        if (adjoins && splice->count > 0 && splice->count < INT64_C(1) << 53)
            return GA_OK;
        return ga_fail(error, GA_BAD_INPUT, "New %ss must lie in the matrix or next to it.", noun);
    }
    GA_TRY(ga_area_check(shape, lines, error));
    if (lines.rows == shape.rows && lines.cols == shape.cols)
        return ga_fail(error, GA_BAD_INPUT, "A matrix must keep at least one %s.", noun);
    splice->count = -splice->count;
    edit->lost = lines;
    return GA_OK;
}

static ga_status plan(const ga_edit_spec *spec, ga_edit *edit, ga_error *error)
{
    GA_TRY(ga_shape_check(edit->shape, error));
    switch (spec->kind) {
    case GA_EDIT_PASTE:
        GA_TRY(ga_area_check(edit->shape, spec->block, error));
        return plan_paste(spec, edit, error);
    case GA_EDIT_FILL:
        GA_TRY(ga_area_check(edit->shape, spec->block, error));
        return plan_fill(spec, edit, error);
    case GA_EDIT_FILL_DOWN:
    case GA_EDIT_FILL_RIGHT:
        GA_TRY(ga_area_check(edit->shape, spec->block, error));
        return plan_repeat(spec->block, spec->kind == GA_EDIT_FILL_DOWN, edit, error);
    case GA_EDIT_INSERT_ROWS:
    case GA_EDIT_INSERT_COLS:
    case GA_EDIT_DELETE_ROWS:
    case GA_EDIT_DELETE_COLS:
        return plan_splice(spec, edit, error);
    }
    return ga_fail(error, GA_BAD_INPUT, "%d is not a kind of edit.", (int)spec->kind);
}

ga_status ga_edit_create(ga_shape shape, const ga_edit_spec *spec, ga_edit **edit, ga_error *error)
{
    ga_edit_spec known = GA_EDIT_SPEC_INIT;
    ga_options_copy(&known, spec);
    *edit = malloc(sizeof **edit);
    if (!*edit)
        return ga_fail_memory(error, sizeof **edit);
    **edit = (ga_edit){.shape = shape};
    ga_status status = plan(&known, *edit, error);
    if (status == GA_OK)
        status = ga_shape_check(ga_edit_outcome(*edit), error);
    if (status != GA_OK) {
        ga_edit_free(*edit);
        *edit = NULL;
    }
    return status;
}

void ga_edit_free(ga_edit *edit)
{
    if (edit)
        ga_matrix_release(edit->cells);
    free(edit);
}

ga_area ga_edit_area(const ga_edit *edit)
{
    if (edit->written.rows > 0)
        return edit->written;
    const ga_shape after = ga_edit_outcome(edit);
    if (edit->rows.count != 0)
        return (ga_area){ga_min(edit->rows.at, after.rows - 1), 0, ga_max(edit->rows.count, 1),
                         after.cols};
    return (ga_area){0, ga_min(edit->cols.at, after.cols - 1), after.rows,
                     ga_max(edit->cols.count, 1)};
}

static int64_t bytes_with_labels(const ga_matrix *matrix)
{
    const int64_t labels =
        (matrix->row_labels ? matrix->rows : 0) + (matrix->col_labels ? matrix->cols : 0);
    return (int64_t)ga_matrix_bytes(matrix) + labels * LABEL_BYTES;
}

int64_t ga_edit_bytes(const ga_edit *edit)
{
    return (int64_t)sizeof *edit + (edit->cells ? bytes_with_labels(edit->cells) : 0);
}

int64_t ga_edit_cost(const ga_edit *edit, const ga_matrix *matrix)
{
    enum { CACHE_LINE = 64 }; /* the least that a row costs */
    if (!ga_edit_is_in_place(edit, matrix))
        return bytes_with_labels(matrix) + (int64_t)ga_shape_bytes(ga_edit_outcome(edit));
    const int64_t row_bytes = edit->written.cols * (int64_t)ga_dtype_size(edit->shape.dtype);
    return 2 * edit->written.rows * ga_max(row_bytes, CACHE_LINE);
}
