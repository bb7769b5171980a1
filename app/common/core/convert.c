/* Converting a whole matrix to another type. */
#include "core/dtype.h"
#include "core/error.h"
#include "core/matrix.h"
#include "platform/threads.h"

#include <inttypes.h>
#include <math.h>

enum { PIECE_CELLS = 1 << 18 };

typedef struct conversion {
    const ga_matrix *from;
    ga_matrix *to;
    int64_t pieces;
    const ga_observer *observer;
    atomic_int_fast64_t rounded, out_of_range;
} conversion;

static void convert_piece(void *context, int64_t piece)
{
    conversion *work = context;
    const ga_matrix *from = work->from;
    const ga_dtype dtype = work->to->dtype;
    const int64_t end = ga_min((piece + 1) * PIECE_CELLS, from->rows * from->cols);
    const bool narrows = ga_computes_in_single(dtype);
    int64_t rounded = 0;
    int64_t out_of_range = 0;
    for (int64_t i = piece * PIECE_CELLS; i < end; i++) {
        const ga_scalar value = ga_cell_load(from->cells, from->dtype, i);
        ga_cell_store(work->to->cells, dtype, i, value);
        if (dtype == GA_INT32) {
            const double change = fabs(value.re - ((const int32_t *)work->to->cells)[i]);
            rounded += change > 0 && change <= 0.5;
            out_of_range += !(change <= 0.5);
        } else if (narrows) {
            out_of_range += (isinf((float)value.re) && !isinf(value.re)) ||
                            (isinf((float)value.im) && !isinf(value.im));
        }
    }
    work->rounded += rounded;
    work->out_of_range += out_of_range;
}

static bool report(void *context, int64_t started)
{
    const conversion *work = context;
    return ga_progress(work->observer, "Converting", (double)started / (double)work->pieces);
}

static void note_changes(const conversion *work, const char *what, int64_t count)
{
    if (count > 0)
        ga_note(work->observer, "Converting to %s %s %" PRId64 " value%s.",
                ga_dtype_name(work->to->dtype), what, count, count == 1 ? "" : "s");
}

ga_status ga_matrix_convert(const ga_matrix *matrix, ga_dtype dtype, const ga_observer *observer,
                            ga_matrix **converted, ga_error *error)
{
    *converted = NULL;
    if (dtype == GA_INT32 && ga_dtype_is_complex(matrix->dtype))
        return ga_fail(error, GA_BAD_INPUT, "A complex matrix cannot become int32.");
    dtype = ga_dtype_converted(matrix->dtype, dtype);
    if (dtype == matrix->dtype) {
        *converted = ga_matrix_retain(matrix);
        return GA_OK;
    }
    conversion work = {.from = matrix, .observer = observer};
    work.pieces = ga_ceil_div(matrix->rows * matrix->cols, PIECE_CELLS);
    GA_TRY(ga_matrix_create(matrix->rows, matrix->cols, dtype, NULL, &work.to, error));
    if (!ga_parallel_for(work.pieces, convert_piece, report, &work)) {
        ga_matrix_release(work.to);
        return ga_fail_cancelled(error);
    }
    note_changes(&work, "rounded", work.rounded);
    note_changes(&work, dtype == GA_INT32 ? "saturated (or, for NaN, zeroed)" : "made infinite",
                 work.out_of_range);
    work.to->is_from_text = matrix->is_from_text;
    *converted = work.to;
    return GA_OK;
}
