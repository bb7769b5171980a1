/* One result against one model of the arithmetic. */
#include "core/dtype.h"
#include "core/error.h"
#include "core/format.h"
#include "core/matrix.h"
#include "verify/findings.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

/* A solution whose error is below this share of its size has a right leading digit. */
#define LEADING_DIGIT 0.1
/* A few round numbers say little of a file's format, so no fewer digits than these are assumed. */
enum { FEWEST_DIGITS = 3, FEWEST_DIGITS_OF_FEW = 6, FEW_NUMBERS = 8 };

ga_printing ga_allow_printing(const ga_matrix *given, ga_dtype dtype, const ga_observer *observer)
{
    ga_printing printing = ga_printing_of(given);
    if (given && given->is_from_text && printing.digits == 0 &&
        isfinite(ga_matrix_get(given, 0, 0).re))
        ga_note(observer,
                "The result has no number but 0. If its values are small, print them with %%g.");
    if (!given || printing.digits == 0)
        return printing;
    const int64_t count = given->rows * given->cols * (ga_dtype_is_complex(given->dtype) ? 2 : 1);
    printing.digits = (int32_t)ga_max(printing.digits,
                                      count < FEW_NUMBERS ? FEWEST_DIGITS_OF_FEW : FEWEST_DIGITS);
    if (printing.digits < ga_type(ga_dtype_is_integer(dtype) ? GA_FLOAT64 : dtype)->digits - 2)
        ga_note(observer,
                "The result is judged as printed with %d significant digits, or to the nearest %s.",
                printing.digits, ga_figure_text(printing.quantum));
    return printing;
}

static double roundoff_of(const ga_verdict_context *ctx)
{
    return ga_dtype_roundoff(ctx->comparison->runs[1]->result->dtype);
}

static void allow_for_printing(const ga_verdict_context *ctx, ga_reference *reference)
{
    const ga_matrix *given =
        ctx->findings[1].aligned ? ctx->findings[1].aligned : ctx->references->given;
    double *allowed = reference->allowed->cells;
    for (int64_t i = 0; i < ga_checked_cells(reference); i++) {
        const ga_scalar x = ga_cell_of(given, ga_result_index(reference, i));
        if (ga_cell_is_finite(x))
            allowed[i] +=
                ga_printing_slack(ctx->printing, x.re) +
                (ga_dtype_is_complex(given->dtype) ? ga_printing_slack(ctx->printing, x.im) : 0) +
                roundoff_of(ctx) * hypot(x.re, x.im); /* reading the digits rounds once more */
    }
}

ga_model ga_model_in(const ga_verdict_context *ctx, ga_model model)
{
    model.traits |= ctx->usual_traits;
    model.half = ctx->half;
    if (ga_dtype_is_half(ctx->stored))
        model.narrow = ga_narrow_of(ctx->stored);
    return model;
}

ga_status ga_fetch_reference(const ga_verdict_context *ctx, const ga_model *model,
                             ga_reference *reference)
{
    const ga_query query = {
        .kind = GA_REFERENCE, .model = ga_model_in(ctx, *model), .sample = ctx->sample};
    GA_TRY(ctx->references->ask(ctx->references->context, &query, NULL, reference, ctx->error));
    reference->sample = ctx->sample;
    reference->loose = ga_loose_share(ctx->half);
    reference->slight =
        ctx->references->has_loops && !ctx->half ? GA_SLIGHT_SHARE_OF_LOOP : ga_slight_share(ctx);
    if (model->traits & GA_VALUES_ONLY)
        return GA_OK;
    if (ctx->printing.digits > 0)
        allow_for_printing(ctx, reference);
    ga_open_cells(ctx, reference);
    return ga_find_scale(reference, ctx->stored, ctx->error);
}

void ga_allow_printed_cells(const ga_verdict_context *ctx, ga_query *query)
{
    const bool is_complex = ga_dtype_is_complex(ctx->comparison->runs[1]->result->dtype);
    if (ctx->printing.digits == 0)
        return;
    query->relative_slack = pow(10, 1 - ctx->printing.digits) / 2;
    query->absolute_slack = ctx->printing.quantum / (is_complex ? 1 : 2);
}

static ga_status try_residual(const ga_verdict_context *ctx, const ga_matrix *result,
                              const ga_model *model, double condition, ga_tally *tally)
{
    ga_query query = {.kind = GA_RESIDUAL, .model = ga_model_in(ctx, *model)};
    if (result != ctx->comparison->runs[0]->result)
        ga_allow_printed_cells(ctx, &query);
    ga_reference answer = {0};
    GA_TRY(ctx->references->ask(ctx->references->context, &query, result, &answer, ctx->error));
    const double u =
        query.model.traits & GA_ALL_SINGLE ? ga_dtype_roundoff(GA_FLOAT32) : roundoff_of(ctx);
    const bool is_singular = !(condition * u < 1); /* to this precision, so a pivot may be zero */
    if ((is_singular && isinf(answer.facts.backward_error)) || answer.facts.backward_allowed == 0)
        return GA_OK;
    tally->backward_error = answer.facts.backward_error;
    tally->backward_allowed = answer.facts.backward_allowed;
    /* Multiplying by an inverse is accurate but not stable: its residual grows with the condition.
     */
    if (model->traits & GA_LENIENT)
        tally->backward_allowed += fmin(condition * u, sqrt(u));
    /* A solution with a small residual is what correct arithmetic gives. It is in doubt only if it
     * has little to do with the true one. */
    if (tally->backward_error <= tally->backward_allowed && tally->nans == 0 &&
        tally->max_error <= (is_singular ? sqrt(u) : LEADING_DIGIT) * tally->largest) {
        tally->undecided = 0;
        if (tally->relative_allowance > GA_LOOSE_SHARE)
            tally->relative_allowance = fmax(tally->max_error / tally->largest, GA_LOOSE_SHARE);
    }
    return GA_OK;
}

ga_status ga_try_result(const ga_verdict_context *ctx, const ga_matrix *result,
                        const ga_model *model, const ga_reference *reference, ga_tally *tally)
{
    const double condition = reference->facts.condition;
    const ga_model assumed = ga_model_in(ctx, *model);
    GA_TRY(ga_survey_structure(ctx, result, &assumed, reference, tally));
    return condition > 0 ? try_residual(ctx, result, model, condition, tally) : GA_OK;
}

ga_status ga_try_model(const ga_verdict_context *ctx, const ga_finding *finding,
                       const ga_model *model, ga_tally *tally)
{
    ga_reference reference = {0};
    ga_status status = ga_fetch_reference(ctx, model, &reference);
    if (status == GA_OK)
        status = ga_try_result(ctx, ga_result_of(ctx, finding), model, &reference, tally);
    ga_reference_release(&reference);
    return status;
}

bool ga_tally_fails(const ga_tally *tally)
{
    return tally->beyond > 0 || tally->backward_error > tally->backward_allowed;
}

void ga_name_cause(ga_finding *finding, ga_verdict verdict, ga_cause cause, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(finding->explanation, sizeof finding->explanation, format, arguments);
    va_end(arguments);
    finding->verdict = verdict;
    finding->cause = cause;
}
