/* Causes that are tested by trying the result again: under another model, or with the fault undone.
 */
#include "core/dtype.h"
#include "core/error.h"
#include "core/matrix.h"
#include "verify/findings.h"

#include <math.h>
#include <string.h>

/* A model explains a result when it leaves at most this share of the error; printing leaves more.
 */
#define UNEXPLAINED_SHARE 0.4
#define UNEXPLAINED_IF_PRINTED 0.8
#define UNEXPLAINED_BY_SCALE 0.05

static const ga_matrix *result_of(const ga_inquiry *q, const ga_finding *finding)
{
    return q->comparison->runs[finding->side]->result;
}

/* Whether `result` lies within what `model` allows, and its summed error from that reference. */
static ga_status try_model(const ga_inquiry *q, const ga_finding *finding, const ga_matrix *result,
                           ga_model model, bool *fits, double *summed_error)
{
    ga_reference reference = {0};
    ga_tally tally = {0};
    ga_status status = ga_consult(q, model, &reference);
    if (status == GA_OK)
        status = ga_try_result(q, result, model, &reference, &tally);
    ga_reference_release(&reference);
    *fits = status == GA_OK && !ga_tally_fails(&tally) && tally.vague <= finding->tally.vague;
    *summed_error = tally.summed_error;
    return status;
}

static void name_cause(ga_finding *finding, ga_verdict verdict, ga_cause cause, const char *text)
{
    finding->verdict = verdict;
    finding->cause = cause;
    ga_print(finding->explanation, sizeof finding->explanation, "%s", text);
}

static ga_status test_for_tf32(const ga_inquiry *q, ga_finding *finding)
{
    /* In a long sum the tensor cores' drift can hide the rounding of the factors. */
    const bool is_known = strstr(q->comparison->runs[finding->side]->variant, "tf32");
    const double share = q->printing.digits > 0 ? UNEXPLAINED_IF_PRINTED : UNEXPLAINED_SHARE;
    for (ga_model model = GA_MODEL_TF32; model <= GA_MODEL_TF32_CHOPPED && !finding->cause;
         model++) {
        bool fits = false;
        double left = 0;
        GA_TRY(try_model(q, finding, result_of(q, finding), model, &fits, &left));
        if (fits && (is_known || left < share * finding->tally.summed_error))
            name_cause(
                finding, GA_IMPRECISE, GA_CAUSE_TF32,
                "It is the product of factors that were cut to TF32, which keeps about three "
                "digits where float32 keeps seven.");
    }
    return GA_OK;
}

static bool holds_only_float32(const ga_matrix *matrix, ga_printing printing)
{
    const double *numbers = matrix->cells;
    for (size_t i = 0; i < ga_matrix_bytes(matrix) / sizeof *numbers; i++) {
        const double slack = ga_printing_slack(printing, numbers[i]);
        if (fabs(numbers[i] - (float)numbers[i]) > slack + 0x1p-53 * fabs(numbers[i]))
            return false;
    }
    return true;
}

/* Where the right values are all float32 too, as whole numbers are, only widespread errors tell. */
static bool looks_single(const ga_inquiry *q, const ga_finding *finding)
{
    const ga_matrix *result = result_of(q, finding);
    return result->dtype == ga_dtype_wide(result->dtype) &&
           holds_only_float32(result, q->printing) &&
           (4 * finding->tally.beyond > ga_checked_cells(&q->reference) ||
            !holds_only_float32(q->reference.value, (ga_printing){0, 0}));
}

/* The factor that brings the reference nearest to the result, if it accounts for nearly all of the
 * error; else 1. Cells of like size do not count, as long sums drift by one factor. */
static double fit_factor(const ga_matrix *result, const ga_reference *reference)
{
    long double exact_squares = 0;
    long double error_squares = 0;
    long double products = 0;
    double low = INFINITY;
    double high = 0;
    for (int64_t k = 0; k < ga_checked_cells(reference); k++) {
        const ga_scalar y = ga_cell_of(reference->value, k);
        const ga_scalar x = ga_cell_of(result, ga_result_index(reference, k));
        const long double re = (long double)x.re - y.re;
        const long double im = (long double)x.im - y.im;
        exact_squares += (long double)y.re * y.re + (long double)y.im * y.im;
        error_squares += re * re + im * im;
        products += re * y.re + im * y.im;
        low = fmin(low, fabs(y.re) + fabs(y.im));
        high = fmax(high, fabs(y.re) + fabs(y.im));
    }
    const long double excess = products / exact_squares;
    const bool explains = error_squares - excess * products <
                          UNEXPLAINED_BY_SCALE * UNEXPLAINED_BY_SCALE * error_squares;
    return explains && 2 * low < high && isnormal((double)(1 + excess)) ? (double)(1 + excess) : 1;
}

/* For where the worst that rounding can do to a cell is more than the factor does. */
static ga_status test_for_scale(const ga_inquiry *q, ga_finding *finding)
{
    const ga_matrix *result = result_of(q, finding);
    if (result->dtype == GA_INT32 || result->rows * result->cols < GA_FEWEST_CELLS)
        return GA_OK;
    const double factor = fit_factor(result, &q->reference);
    if (fabs(factor - 1) < GA_LEAST_SCALING)
        return GA_OK;
    ga_matrix *undone = NULL;
    GA_TRY(ga_matrix_create(result->rows, result->cols, result->dtype, NULL, &undone, q->error));
    for (int64_t k = 0; k < ga_checked_cells(&q->reference); k++) {
        const int64_t i = ga_result_index(&q->reference, k);
        const ga_scalar x = ga_cell_of(result, i);
        ga_cell_store(undone->cells, undone->dtype, i, (ga_scalar){x.re / factor, x.im / factor});
    }
    bool fits = false;
    const ga_status status = try_model(q, finding, undone, GA_MODEL_USUAL, &fits, &(double){0});
    ga_matrix_release(undone);
    if (fits) {
        finding->verdict = GA_WRONG;
        finding->cause = GA_CAUSE_SCALED;
        ga_explain_factor(finding, factor);
    }
    return status;
}

ga_status ga_find_cause(const ga_inquiry *q, ga_finding *finding)
{
    const ga_matrix *result = result_of(q, finding);
    const bool is_wrong = finding->verdict == GA_WRONG;
    bool fits = false;
    /* Where every cell is within its allowance, so is every rearrangement that might be tried. */
    if (is_wrong && finding->tally.beyond > 0)
        ga_find_pattern(result, &q->reference, finding);
    if (!finding->cause)
        GA_TRY(test_for_scale(q, finding));
    const bool is_narrow = !finding->cause && looks_single(q, finding);
    if (!finding->cause && (is_narrow ? q->oracle->has_product : q->oracle->has_single_product))
        GA_TRY(test_for_tf32(q, finding));
    if (!finding->cause && is_narrow)
        GA_TRY(try_model(q, finding, result, GA_MODEL_FLOAT32, &fits, &(double){0}));
    if (fits)
        name_cause(finding, GA_IMPRECISE, GA_CAUSE_FLOAT32,
                   "It is right only to the precision of float32. Was it computed or stored in "
                   "single precision?");
    if (!finding->cause && is_wrong && q->oracle->has_resize) {
        GA_TRY(try_model(q, finding, result, GA_MODEL_OTHER_GRID, &fits, &(double){0}));
        if (fits)
            name_cause(finding, GA_WRONG, GA_CAUSE_RESIZE_GRID,
                       "It was resized on the other grid: half-pixel centres and 'corners' have "
                       "been mixed up.");
    }
    return GA_OK;
}
