/* One result against one model of the arithmetic. */
#include "core/dtype.h"
#include "core/error.h"
#include "core/matrix.h"
#include "verify/findings.h"

#include <math.h>

/* A solution whose error is below this share of its size has a right leading digit. */
#define LEADING_DIGIT 0.1

static double roundoff_of(const ga_inquiry *q)
{
    return ga_dtype_roundoff(q->comparison->runs[1]->result->dtype);
}

static void allow_for_printing(const ga_inquiry *q, ga_reference *reference)
{
    const ga_matrix *given = q->oracle->given;
    double *allowed = reference->allowed->cells;
    long double squares = 0;
    for (int64_t i = 0; i < ga_checked_cells(reference); i++) {
        const ga_scalar x = ga_cell_of(given, ga_result_index(reference, i));
        if (!isfinite(x.re) || !isfinite(x.im))
            continue;
        const double slack =
            ga_printing_slack(q->printing, x.re) +
            (ga_dtype_is_complex(given->dtype) ? ga_printing_slack(q->printing, x.im) : 0) +
            roundoff_of(q) * hypot(x.re, x.im); /* reading the digits rounds once more */
        allowed[i] += slack;
        squares += (long double)slack * slack;
    }
    reference->facts.norm_allowed += (double)sqrtl(squares);
}

ga_status ga_consult(const ga_inquiry *q, ga_model model, ga_reference *reference)
{
    const ga_question question = {.purpose = GA_REFERENCE, .model = model, .sample = q->sample};
    GA_TRY(q->oracle->ask(q->oracle->context, &question, NULL, reference, q->error));
    reference->sample = q->sample;
    if (q->printing.digits > 0)
        allow_for_printing(q, reference);
    return GA_OK;
}

static ga_status try_residual(const ga_inquiry *q, const ga_matrix *result, ga_model model,
                              double condition, ga_tally *tally)
{
    ga_question question = {.purpose = GA_RESIDUAL, .model = model};
    if (result != q->comparison->runs[0]->result && q->printing.digits > 0) {
        question.relative_slack = pow(10, 1 - q->printing.digits) / 2;
        question.absolute_slack =
            q->printing.quantum / (ga_dtype_is_complex(result->dtype) ? 1 : 2);
    }
    ga_reference answer = {0};
    GA_TRY(q->oracle->ask(q->oracle->context, &question, result, &answer, q->error));
    const double u = ga_model_is_single(model) ? ga_dtype_roundoff(GA_FLOAT32) : roundoff_of(q);
    const bool is_singular = !(condition * u < 1); /* to this precision, so a pivot may be zero */
    if (is_singular && isinf(answer.facts.backward_error))
        return GA_OK;
    tally->backward_error = answer.facts.backward_error;
    tally->backward_allowed = answer.facts.backward_allowed;
    /* Multiplying by an inverse is accurate but not stable: its residual grows with the condition.
     */
    if (model == GA_MODEL_WORST)
        tally->backward_allowed += fmin(condition * u, sqrt(u));
    /* Bounds on the cells give up long before the arithmetic does. A solution with a small residual
     * is what correct arithmetic gives, and in doubt only if it has little to do with the true one.
     */
    if (tally->backward_error <= tally->backward_allowed &&
        tally->max_error <= (is_singular ? sqrt(u) : LEADING_DIGIT) * tally->largest)
        tally->vague = 0;
    return GA_OK;
}

ga_status ga_try_result(const ga_inquiry *q, const ga_matrix *result, ga_model model,
                        const ga_reference *reference, ga_tally *tally)
{
    const ga_facts *facts = &reference->facts;
    GA_TRY(ga_survey(result, reference, q->observer, tally, q->error));
    if (tally->vague == 0 && tally->squared_error > 0 && isfinite(facts->norm_allowed))
        tally->norm_share = (double)(sqrtl(tally->squared_error) / facts->norm_allowed);
    return facts->condition > 0 ? try_residual(q, result, model, facts->condition, tally) : GA_OK;
}

bool ga_tally_fails(const ga_tally *tally)
{
    return tally->beyond > 0 || tally->norm_share > 1 ||
           tally->backward_error > tally->backward_allowed;
}
