/* Cells into another type, with an account of what that changes. */
#include "core/dtype.h"
#include "core/error.h"
#include "edit/blocks.h"
#include "io/source.h"

#include <inttypes.h>
#include <math.h>

typedef struct retyping {
    const ga_matrix *from;
    ga_matrix *to;
    atomic_int_fast64_t rounded, changed; /* the latter became another number altogether */
    atomic_int_fast64_t first_unfit, first_complex; /* INT64_MAX: none */
} retyping;

static void lower(atomic_int_fast64_t *least, int64_t index)
{
    int_fast64_t seen = atomic_load(least);
    while (index < seen && !atomic_compare_exchange_weak(least, &seen, index)) {
    }
}

static bool is_same(double a, double b)
{
    return a == b || (isnan(a) && isnan(b));
}

static void retype_piece(void *context, int64_t piece)
{
    retyping *work = context;
    const ga_matrix *from = work->from;
    const ga_dtype dtype = work->to->dtype;
    const bool is_real = !ga_dtype_is_complex(dtype);
    const int64_t end = ga_min((piece + 1) * GA_EDIT_PIECE_CELLS, from->rows * from->cols);
    int64_t rounded = 0;
    int64_t changed = 0;
    for (int64_t i = piece * GA_EDIT_PIECE_CELLS; i < end; i++) {
        const ga_scalar value = ga_cell_load(from->cells, from->dtype, i);
        ga_cell_store(work->to->cells, dtype, i, value);
        const ga_scalar kept = ga_cell_load(work->to->cells, dtype, i);
        if (is_same(value.re, kept.re) && is_same(value.im, kept.im))
            continue;
        const bool fits = ga_cell_check(dtype, value, NULL) == GA_OK;
        if (!fits)
            lower(&work->first_unfit, i);
        if (is_real && value.im != 0)
            lower(&work->first_complex, i);
        if (fits || (dtype == GA_INT32 && fabs(value.re - kept.re) <= 0.5))
            rounded++;
        else
            changed++;
    }
    work->rounded += rounded;
    work->changed += changed;
}

static ga_status retype(retyping *work, ga_dtype dtype, ga_meter *meter, ga_error *error)
{
    const ga_matrix *from = work->from;
    work->first_unfit = work->first_complex = INT64_MAX;
    GA_TRY(ga_matrix_create(from->rows, from->cols, dtype, NULL, &work->to, error));
    return ga_meter_run(meter, 0, 1, ga_ceil_div(from->rows * from->cols, GA_EDIT_PIECE_CELLS),
                        retype_piece, work, error);
}

static ga_status refuse_cell(const retyping *work, int64_t index, ga_area corner,
                             const char *advice, ga_error *error)
{
    const ga_matrix *from = work->from;
    ga_error cause = {0};
    ga_cell_check(work->to->dtype, ga_cell_load(from->cells, from->dtype, index), &cause);
    return ga_fail(error, GA_BAD_INPUT, "Row %" PRId64 ", column %" PRId64 ": %s %s",
                   corner.row + index / from->cols + 1, corner.col + index % from->cols + 1,
                   cause.message, advice);
}

static ga_status hand_over(retyping *work, ga_status status, ga_matrix **made)
{
    *made = status == GA_OK ? ga_matrix_retain(work->to) : NULL;
    ga_matrix_release(work->to);
    return status;
}

ga_status ga_cells_fit(const ga_matrix *cells, ga_dtype dtype, ga_area corner, ga_meter *meter,
                       ga_matrix **fitted, ga_error *error)
{
    if (cells->dtype == dtype) {
        *fitted = ga_matrix_retain(cells);
        return GA_OK;
    }
    retyping work = {.from = cells};
    ga_status status = retype(&work, dtype, meter, error);
    if (status == GA_OK && work.first_unfit != INT64_MAX)
        status = refuse_cell(&work, work.first_unfit, corner, "Convert the matrix first.", error);
    return hand_over(&work, status, fitted);
}

static void note_count(const ga_observer *observer, ga_dtype dtype, const char *what, int64_t count)
{
    if (count > 0)
        ga_note(observer, "Converting to %s %s %" PRId64 " value%s.", ga_dtype_name(dtype), what,
                count, ga_plural_s(count));
}

ga_status ga_matrix_retype(const ga_matrix *matrix, ga_dtype dtype, const ga_observer *observer,
                           ga_matrix **converted, ga_error *error)
{
    const ga_splice none = {0, 0};
    retyping work = {.from = matrix};
    ga_status status = retype(&work, dtype, &(ga_meter){observer, "Converting", 0}, error);
    if (status == GA_OK && work.first_complex != INT64_MAX)
        status =
            refuse_cell(&work, work.first_complex, ga_area_whole(matrix),
                        "Take the real parts with real(), or the magnitudes with abs().", error);
    if (status == GA_OK)
        status = ga_labels_splice(matrix->row_labels, matrix->rows, none, NULL,
                                  &work.to->row_labels, error);
    if (status == GA_OK)
        status = ga_labels_splice(matrix->col_labels, matrix->cols, none, NULL,
                                  &work.to->col_labels, error);
    if (status == GA_OK) {
        note_count(observer, dtype, "rounded", work.rounded);
        note_count(observer, dtype,
                   dtype == GA_INT32 ? "saturated (or, for NaN, zeroed)" : "made infinite",
                   work.changed);
    }
    return hand_over(&work, status, converted);
}
