/* Results whose cells are right only together (ga_structure). Each is surveyed against a copy of
 * the reference that has been fitted to it: a cell that the structure excuses becomes the
 * reference, and one that breaks it loses its allowance. */
#include "core/dtype.h"
#include "core/error.h"
#include "core/matrix.h"
#include "verify/findings.h"

#include <stdlib.h>
#include <string.h>

/* Two neighbours in a tree scan have their own errors, each of up to log2(n) roundings of the
 * largest total so far. Calibrated by test_statistics_verdicts.py. */
#define STEP_ROUNDINGS 16
/* Where blocks pass totals on along several chains, as in CUB, those part by about one more
 * rounding in so many cells. */
#define CELLS_PER_ROUNDING 0x1p17

typedef struct fitting {
    const ga_verdict_context *ctx;
    const ga_matrix *result;
    const ga_reference *given;
    double *values, *allowed; /* of the copy */
    int64_t lines, length, line_stride, stride;
    int64_t misfits, excused;
} fitting;

/* A cell's error may differ from the one before by the roundings of one step, so no term can be
 * lost in the allowance of a long sum. It may also fall to a half or less, as where a thread starts
 * from a more accurate total. */
static void fit_running_sums(fitting *f, const ga_model *model)
{
    const ga_reference *reference = f->given;
    const double u = ga_dtype_roundoff(f->result->dtype);
    const double leniency = model->traits & GA_LENIENT ? GA_LENIENCY : 1;
    const ga_printing printing = f->ctx->printing;
    for (int64_t line = 0; line < f->lines; line++) {
        ga_scalar before = {0, 0};
        double largest = ga_least_scale(f->result->dtype) / u;
        for (int64_t k = 0, at = line * f->line_stride; k < f->length; k++, at += f->stride) {
            const ga_scalar x = ga_cell_of(f->result, at);
            const ga_scalar exact = ga_cell_of(reference->value, at);
            const ga_scalar error = {x.re - exact.re, x.im - exact.im};
            if (!ga_cell_is_finite(error) || isinf(f->allowed[at]))
                break;
            const double size = fabs(exact.re) + fabs(exact.im);
            largest = size > largest ? size : largest;
            const double step =
                leniency * (STEP_ROUNDINGS + (double)k / CELLS_PER_ROUNDING) * u * largest +
                reference->facts.structure.slack +
                (printing.digits > 0 ? 4 * ga_printing_slack(printing, largest) : 0);
            const double jump = ga_gap(error, before, true);
            const double off = jump > step ? hypot(error.re, error.im) : 0;
            if (off > step + hypot(before.re, before.im) / 2) {
                f->misfits += off <= f->allowed[at];
                f->allowed[at] = fmin(f->allowed[at], off * step / jump);
            }
            before = error;
        }
    }
}

/* A place that the reference has too is taken first, so that of two equal ones the other fails. */
static void fit_line_of_places(fitting *f, int64_t line, bool *is_taken)
{
    const int64_t count = f->given->ranks->cols / 2;
    const int32_t *ranks = (const int32_t *)f->given->ranks->cells + 2 * count * line;
    const double base = f->given->facts.structure.slack;
    memset(is_taken, 0, (size_t)count);
    for (int64_t k = 0, at = line * f->line_stride; k < f->length; k++, at += f->stride) {
        const double place = f->values[at] - base;
        if (ga_cell_of(f->result, at).re == f->values[at] && place >= 0 && place < (double)count)
            is_taken[(int64_t)place] = true;
    }
    for (int64_t k = 0, at = line * f->line_stride; k < f->length; k++, at += f->stride) {
        const double x = ga_cell_of(f->result, at).re;
        const int64_t place = x - base >= 0 && x - base < (double)count ? (int64_t)(x - base) : -1;
        f->allowed[at] = 0;
        if (x == f->values[at])
            continue;
        if (place < 0 || x != floor(x) || is_taken[place] || k < ranks[2 * place] ||
            k > ranks[2 * place + 1]) {
            f->misfits++;
            continue;
        }
        is_taken[place] = true;
        f->values[at] = x;
        f->excused++;
    }
}

static ga_status fit_places(fitting *f)
{
    const ga_matrix *ranks = f->given->ranks;
    bool *is_taken = NULL;
    if (!ranks || ranks->dtype != GA_INT32 || ranks->rows != f->lines)
        return ga_fail(f->ctx->error, GA_DEVICE_FAILED, "The reference of a sort lacks its ranks.");
    GA_TRY(ga_allocate(is_taken, ranks->cols / 2 + 1, f->ctx->error));
    for (int64_t line = 0; line < f->lines; line++)
        fit_line_of_places(f, line, is_taken);
    free(is_taken);
    return GA_OK;
}

/* A value that leaves one bin must come into another. */
static void fit_counts(fitting *f)
{
    double surplus = 0;
    bool fits = true;
    for (int64_t at = 0; at < f->length; at++) {
        const ga_scalar x = ga_cell_of(f->result, at);
        surplus += x.re - f->values[at];
        fits &= ga_is_allowed(x, f->given, at) && x.re == floor(x.re);
    }
    for (int64_t at = 0; fits && at < f->length; at++) {
        const double x = ga_cell_of(f->result, at).re;
        const bool is_kept = fabs(surplus) <= f->given->facts.structure.slack;
        *(is_kept ? &f->excused : &f->misfits) += x != f->values[at];
        f->values[at] = is_kept ? x : f->values[at];
        f->allowed[at] = 0;
    }
}

static ga_status copy_of(const ga_matrix *from, ga_matrix **copy, ga_error *error)
{
    return ga_matrix_create(from->rows, from->cols, from->dtype, from->cells, copy, error);
}

static ga_status fit(fitting *f, const ga_model *model, ga_reference *fitted)
{
    const ga_structure structure = f->given->facts.structure;
    const ga_matrix *result = f->result;
    const bool is_down = structure.axes == GA_DOWN;
    f->lines = is_down ? result->cols : result->rows;
    f->length = is_down ? result->rows : result->cols;
    f->line_stride = is_down ? 1 : f->length;
    f->stride = is_down ? f->lines : 1;
    GA_TRY(copy_of(f->given->allowed, &fitted->allowed, f->ctx->error));
    f->allowed = fitted->allowed->cells;
    if (structure.kind == GA_RUNNING_SUMS) {
        fitted->value = ga_matrix_retain(f->given->value);
        fit_running_sums(f, model);
        return GA_OK;
    }
    GA_TRY(copy_of(f->given->value, &fitted->value, f->ctx->error));
    f->values = fitted->value->cells;
    if (structure.kind == GA_PLACES)
        return fit_places(f);
    fit_counts(f);
    return GA_OK;
}

ga_status ga_survey_structure(const ga_verdict_context *ctx, const ga_matrix *result,
                              const ga_model *model, const ga_reference *reference, ga_tally *tally)
{
    const int32_t kind = reference->facts.structure.kind;
    const bool is_coarse = model->traits & (GA_ALL_SINGLE | GA_NARROW_RESULTS | GA_VALUES_ONLY);
    if (kind == GA_NO_STRUCTURE || reference->sample.count > 0 ||
        (kind == GA_RUNNING_SUMS && is_coarse))
        return ga_survey(result, reference, ctx->observer, tally, ctx->error);
    fitting f = {.ctx = ctx, .result = result, .given = reference};
    ga_reference fitted = *reference;
    fitted.value = fitted.allowed = NULL;
    ga_status status = fit(&f, model, &fitted);
    if (status == GA_OK)
        status = ga_survey(result, &fitted, ctx->observer, tally, ctx->error);
    tally->misfits = f.misfits;
    tally->excused = f.excused;
    ga_matrix_release(fitted.value);
    ga_matrix_release(fitted.allowed);
    return status;
}

static const char *fault_of_places(const ga_verdict_context *ctx, const ga_matrix *result)
{
    int64_t one_less = 0;
    for (int64_t at = 0; at < ga_checked_cells(&ctx->usual); at++)
        one_less += ga_cell_of(result, at).re + 1 == ga_cell_of(ctx->usual.value, at).re;
    return one_less == ga_checked_cells(&ctx->usual)
               ? "Each index is one too small. Does it count from 0?"
               : "Some index comes twice, or is not where ties and rounding could put it.";
}

bool ga_explain_by_structure(const ga_verdict_context *ctx, ga_finding *finding)
{
    const ga_tally *tally = finding->verdict == GA_WRONG ? &finding->lenient : &finding->usual;
    const int32_t kind = ctx->usual.facts.structure.kind;
    if (tally->misfits == 0 || tally->misfits < tally->beyond || finding->verdict == GA_UNDECIDED ||
        (kind == GA_RUNNING_SUMS && 10 * tally->misfits > ga_checked_cells(&ctx->usual)))
        return false; /* jumps everywhere are those of a lower precision */
    GA_PRINT(finding->explanation, "%s",
             kind == GA_PLACES ? fault_of_places(ctx, ga_result_of(ctx, finding))
             : kind == GA_COUNTS
                 ? "Its counts do not add up to the number of values between the "
                   "outer edges."
                 : "The difference of two neighbouring sums is not the term between "
                   "them. Is a term lost, or added twice?");
    return true;
}
