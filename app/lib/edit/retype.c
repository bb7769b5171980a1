/* Converting for an edit, which refuses what ga_matrix_convert would only note. */
#include "core/convert.h"
#include "core/dtype.h"
#include "core/error.h"
#include "core/format.h"
#include "edit/blocks.h"

static ga_status retype(const ga_matrix *from, ga_dtype dtype, ga_meter *meter, ga_conversion *work,
                        ga_error *error)
{
    GA_TRY(ga_conversion_begin(from, dtype, meter->observer, work, error));
    return ga_meter_run(meter, 0, 1, work->pieces, ga_convert_piece, work, error);
}

static ga_status refuse_cell(const ga_conversion *work, int64_t index, const ga_matrix *target,
                             ga_area corner, const char *advice, ga_error *error)
{
    const ga_matrix *from = work->from;
    ga_error cause = {0};
    ga_cell_check(work->to->dtype, ga_cell_load(from->cells, from->dtype, index), &cause);
    const char *place = ga_place_text(corner.row + index / from->cols,
                                      corner.col + index % from->cols, ga_rows_of_pages(target));
    return ga_fail(error, GA_BAD_INPUT, "R%s: %s %s", place + 1, cause.message, advice);
}

static ga_status finish(ga_conversion *work, ga_status status, ga_matrix **made)
{
    *made = status == GA_OK ? ga_matrix_retain(work->to) : NULL;
    ga_matrix_release(work->to);
    return status;
}

ga_status ga_cells_fit(const ga_matrix *cells, const ga_matrix *target, ga_area corner,
                       ga_meter *meter, ga_matrix **fitted, ga_error *error)
{
    if (cells->dtype == target->dtype) {
        *fitted = ga_matrix_retain(cells);
        return GA_OK;
    }
    ga_conversion work;
    ga_status status = retype(cells, target->dtype, meter, &work, error);
    if (status == GA_OK && work.first_unfit != INT64_MAX)
        status = refuse_cell(&work, work.first_unfit, target, corner, "Convert the matrix first.",
                             error);
    return finish(&work, status, fitted);
}

ga_status ga_matrix_retype(const ga_matrix *matrix, ga_dtype dtype, const ga_observer *observer,
                           ga_matrix **converted, ga_error *error)
{
    const ga_splice none = {0, 0};
    ga_conversion work;
    ga_status status = retype(matrix, dtype, &(ga_meter){observer, "Converting", 0}, &work, error);
    if (status == GA_OK && work.first_complex != INT64_MAX)
        status =
            refuse_cell(&work, work.first_complex, matrix, ga_area_whole(matrix),
                        "Take the real parts with real(), or the magnitudes with abs().", error);
    if (status == GA_OK)
        status = ga_labels_splice(matrix->row_labels, matrix->rows, none, NULL,
                                  &work.to->row_labels, error);
    if (status == GA_OK)
        status = ga_labels_splice(matrix->col_labels, matrix->cols, none, NULL,
                                  &work.to->col_labels, error);
    if (status == GA_OK)
        ga_conversion_note(&work);
    return finish(&work, status, converted);
}
