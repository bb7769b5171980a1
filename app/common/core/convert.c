#include "core/convert.h"

#include "core/dtype.h"
#include "core/error.h"
#include "platform/threads.h"

#include <inttypes.h>
#include <math.h>

enum { PIECE_CELLS = 1 << 18 };

ga_status ga_conversion_begin(const ga_matrix *from, ga_dtype dtype, const ga_observer *observer,
                              ga_conversion *work, ga_error *error)
{
    const ga_shape shape = {from->rows, from->cols, dtype};
    *work = (ga_conversion){from,
                            NULL,
                            observer,
                            ga_ceil_div(from->rows * from->cols, PIECE_CELLS),
                            .first_unfit = INT64_MAX,
                            .first_complex = INT64_MAX};
    GA_TRY(ga_shape_check_any(shape, error));
    GA_TRY(ga_matrix_create_any(shape, NULL, &work->to, error));
    work->to->pages = from->pages;
    work->to->photo_bits = from->photo_bits;
    return GA_OK;
}

static void lower(atomic_int_fast64_t *least, int64_t index)
{
    int_fast64_t seen = atomic_load(least);
    while (index < seen && !atomic_compare_exchange_weak(least, &seen, index)) {
    }
}

static bool has_changed(long double before, long double after)
{
    return before != after && !(isnan(before) && isnan(after));
}

void ga_convert_piece(void *conversion, int64_t piece)
{
    ga_conversion *work = conversion;
    const ga_matrix *from = work->from;
    const ga_dtype_info type = *ga_type(work->to->dtype);
    const int64_t end = ga_min((piece + 1) * PIECE_CELLS, from->rows * from->cols);
    const double sure_to_fit = work->is_quick ? type.largest : -1;
    const bool has_int64 = from->dtype == GA_INT64 || type.dtype == GA_INT64;
    int64_t rounded = 0;
    int64_t out_of_range = 0;
    for (int64_t i = piece * PIECE_CELLS; i < end; i++) {
        const ga_scalar value = ga_cell_load(from->cells, from->dtype, i);
        ga_cell_store(work->to->cells, type.dtype, i,
                      has_int64 ? ga_cell_convert(from->dtype, type.dtype, value) : value);
        if (fabs(value.re) <= sure_to_fit && fabs(value.im) <= sure_to_fit)
            continue;
        const ga_scalar kept = ga_cell_load(work->to->cells, type.dtype, i);
        const long double before = ga_real_part(from->dtype, value);
        const long double after = ga_real_part(type.dtype, kept);
        const bool loses_part =
            ga_dtype_is_complex(from->dtype) && !type.is_complex && value.im != 0;
        if (!has_changed(before, after) && !loses_part &&
            (has_int64 || !has_changed(value.im, kept.im)))
            continue;
        const bool is_beyond = type.is_integer ? !(fabsl(before - after) <= 0.5)
                                               : (isinf(kept.re) && !isinf(value.re)) ||
                                                     (isinf(kept.im) && !isinf(value.im));
        out_of_range += is_beyond;
        rounded += !is_beyond;
        if (is_beyond || loses_part || type.is_integer)
            lower(&work->first_unfit, i);
        if (loses_part)
            lower(&work->first_complex, i);
    }
    work->rounded += work->is_quick ? 0 : rounded;
    work->out_of_range += out_of_range;
}

static void note_count(const ga_conversion *work, const char *what, int64_t count)
{
    if (count > 0)
        ga_note(work->observer, "Converting to %s %s %" PRId64 " value%s.",
                ga_dtype_name(work->to->dtype), what, count, count == 1 ? "" : "s");
}

/* A text is read as int64 only if all of it is whole numbers. */
static bool has_lost_digits(const ga_conversion *work)
{
    const ga_matrix *from = work->from;
    if (!from->is_from_text || from->dtype != GA_FLOAT64 || work->to->dtype != GA_INT64)
        return false;
    for (int64_t i = 0; i < from->rows * from->cols; i++) {
        const double size = fabs(((const double *)from->cells)[i]);
        if (size >= 0x1p53 && size < 0x1p63)
            return true;
    }
    return false;
}

void ga_conversion_note(const ga_conversion *work)
{
    if (has_lost_digits(work))
        ga_note(work->observer, "The text was read as float64, so its numbers beyond 2^53 may have "
                                "lost their last digits. They keep them only if it is read as "
                                "int64, and has nothing but whole numbers.");
    note_count(work, "rounded", work->rounded);
    note_count(work,
               ga_dtype_is_integer(work->to->dtype) ? "saturated (or, for NaN, zeroed)"
                                                    : "made infinite",
               work->out_of_range);
}

static bool report(void *context, int64_t started)
{
    const ga_conversion *work = context;
    return ga_progress(work->observer, "Converting", (double)started / (double)work->pieces);
}

ga_status ga_matrix_convert(const ga_matrix *matrix, ga_dtype dtype, const ga_observer *observer,
                            ga_matrix **converted, ga_error *error)
{
    *converted = NULL;
    if (ga_dtype_info_of(dtype)->is_integer && ga_dtype_is_complex(matrix->dtype))
        return ga_fail(error, GA_BAD_INPUT, "A complex matrix cannot become %s.",
                       ga_dtype_name(dtype));
    dtype = ga_dtype_converted(matrix->dtype, dtype);
    if (dtype == matrix->dtype) {
        *converted = ga_matrix_retain(matrix);
        return GA_OK;
    }
    ga_conversion work;
    GA_TRY(ga_conversion_begin(matrix, dtype, observer, &work, error));
    work.is_quick = !ga_dtype_is_integer(dtype); /* rounding to a float needs no note */
    if (!ga_parallel_for(work.pieces, ga_convert_piece, report, &work)) {
        ga_matrix_release(work.to);
        return ga_fail_cancelled(error);
    }
    ga_conversion_note(&work);
    work.to->is_from_text = matrix->is_from_text;
    *converted = work.to;
    return GA_OK;
}
