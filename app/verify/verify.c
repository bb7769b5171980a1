/* Verdicts. A result is first held to the error that correct arithmetic usually has. Only one that
 * fails costs more references: the worst case, then one for each cause that could excuse it. */
#include "core/dtype.h"
#include "core/error.h"
#include "core/format.h"
#include "core/matrix.h"
#include "verify/findings.h"

#include <math.h>
#include <string.h>

/* One side is closer when its summed error is smaller by this factor. */
#define CLEARLY_CLOSER 1.05
/* A model explains a result when it accounts for at least this share of the error. */
#define EXPLAINED_SHARE 0.6

typedef struct inquiry {
    ga_comparison *comparison;
    const ga_oracle *oracle;
    const ga_observer *observer;
    ga_error *error;
    ga_reference reference; /* the usual one, until a result fails it; then the worst case */
    ga_finding findings[2];
    ga_printing printing; /* of a given result */
} inquiry;

void ga_reference_release(ga_reference *reference)
{
    ga_matrix_release(reference->value);
    ga_matrix_release(reference->allowed);
    ga_matrix_release(reference->remainder);
    *reference = (ga_reference){0};
}

static const ga_matrix *result_of(const inquiry *q, const ga_finding *finding)
{
    return q->comparison->runs[finding->side]->result;
}

static ga_status consult(const inquiry *q, ga_model model, ga_reference *reference)
{
    GA_TRY(q->oracle->compute(q->oracle->context, model, reference, q->error));
    const ga_matrix *given = q->oracle->given;
    const double u = ga_dtype_roundoff(q->comparison->runs[1]->result->dtype);
    double *allowed = reference->allowed->cells;
    for (int64_t i = 0; q->printing.digits > 0 && i < given->rows * given->cols; i++) {
        const ga_scalar x = ga_cell_of(given, i);
        const double im_slack =
            ga_dtype_is_complex(given->dtype) ? ga_printing_slack(q->printing, x.im) : 0;
        if (isfinite(x.re) && isfinite(x.im)) /* reading the digits rounds once more */
            allowed[i] += ga_printing_slack(q->printing, x.re) + im_slack + u * hypot(x.re, x.im);
    }
    return GA_OK;
}

/* Whether the result lies within what `model` allows, and its summed error from that reference. */
static ga_status try_model(const inquiry *q, const ga_finding *finding, ga_model model, bool *fits,
                           double *summed_error)
{
    ga_reference reference = {0};
    ga_tally tally = {0};
    ga_status status = consult(q, model, &reference);
    if (status == GA_OK)
        status = ga_survey(result_of(q, finding), &reference, q->observer, &tally, q->error);
    ga_reference_release(&reference);
    *fits = status == GA_OK && tally.beyond == 0 && tally.vague <= finding->tally.vague;
    *summed_error = tally.summed_error;
    return status;
}

static void name_cause(ga_finding *finding, ga_verdict verdict, ga_cause cause, const char *text)
{
    finding->verdict = verdict;
    finding->cause = cause;
    ga_print(finding->explanation, sizeof finding->explanation, "%s", text);
}

static ga_status test_for_tf32(const inquiry *q, ga_finding *finding)
{
    /* In a long sum the tensor cores' drift can hide the rounding of the factors. */
    const bool is_known = strstr(q->comparison->runs[finding->side]->variant, "tf32");
    for (ga_model model = GA_MODEL_TF32; model <= GA_MODEL_TF32_CHOPPED && !finding->cause;
         model++) {
        bool fits = false;
        double left = 0;
        GA_TRY(try_model(q, finding, model, &fits, &left));
        if (fits && (is_known || left < (1 - EXPLAINED_SHARE) * finding->tally.summed_error))
            name_cause(
                finding, GA_IMPRECISE, GA_CAUSE_TF32,
                "It is the product of factors that were cut to TF32, which keeps about three "
                "digits where float32 keeps seven.");
    }
    return GA_OK;
}

static bool holds_only_float32(const inquiry *q, const ga_finding *finding)
{
    const ga_matrix *result = result_of(q, finding);
    if (result->dtype != ga_dtype_wide(result->dtype))
        return false;
    const double *numbers = result->cells;
    for (size_t i = 0; i < ga_matrix_bytes(result) / sizeof *numbers; i++) {
        const double slack = ga_printing_slack(q->printing, numbers[i]);
        if (fabs(numbers[i] - (float)numbers[i]) > slack + 0x1p-53 * fabs(numbers[i]))
            return false;
    }
    return true;
}

static ga_status find_cause(const inquiry *q, ga_finding *finding)
{
    bool fits = false;
    double unused = 0;
    if (finding->verdict == GA_WRONG)
        ga_find_pattern(result_of(q, finding), &q->reference, finding);
    if (!finding->cause && q->oracle->has_single_product)
        GA_TRY(test_for_tf32(q, finding));
    if (!finding->cause && holds_only_float32(q, finding))
        GA_TRY(try_model(q, finding, GA_MODEL_FLOAT32, &fits, &unused));
    if (fits)
        name_cause(finding, GA_IMPRECISE, GA_CAUSE_FLOAT32,
                   "It is right only to the precision of float32. Was it computed or stored in "
                   "single precision?");
    if (!finding->cause && finding->verdict == GA_WRONG && q->oracle->has_resize) {
        GA_TRY(try_model(q, finding, GA_MODEL_OTHER_GRID, &fits, &unused));
        if (fits)
            name_cause(finding, GA_WRONG, GA_CAUSE_RESIZE_GRID,
                       "It was resized on the other grid: half-pixel centres and 'corners' have "
                       "been mixed up.");
    }
    return GA_OK;
}

static ga_status look_closer(const inquiry *q, ga_finding *finding)
{
    ga_tally worst_case;
    GA_TRY(ga_survey(result_of(q, finding), &q->reference, q->observer, &worst_case, q->error));
    finding->verdict = worst_case.beyond > 0  ? GA_WRONG
                       : worst_case.vague > 0 ? GA_UNDECIDED
                                              : GA_IMPRECISE;
    if (finding->verdict != GA_IMPRECISE) {
        worst_case.summed_share =
            finding->tally.summed_share; /* stays comparable between the sides */
        finding->tally = worst_case;
    }
    return finding->verdict == GA_UNDECIDED ? GA_OK : find_cause(q, finding);
}

static ga_status investigate(inquiry *q)
{
    GA_TRY(consult(q, GA_MODEL_USUAL, &q->reference));
    for (int side = 0; side < 2; side++) {
        ga_finding *finding = &q->findings[side];
        finding->side = side;
        GA_TRY(ga_survey(result_of(q, finding), &q->reference, q->observer, &finding->tally,
                         q->error));
        finding->verdict = finding->tally.vague > 0 ? GA_UNDECIDED : GA_ROUNDING;
    }
    if (q->findings[0].tally.beyond == 0 && q->findings[1].tally.beyond == 0)
        return GA_OK;
    ga_reference_release(&q->reference);
    GA_TRY(consult(q, GA_MODEL_WORST, &q->reference));
    for (int side = 0; side < 2; side++)
        if (q->findings[side].tally.beyond > 0)
            GA_TRY(look_closer(q, &q->findings[side]));
    return GA_OK;
}

static const ga_finding *worse_of(const ga_finding findings[2])
{
    static const int gravity[] = {
        [GA_ROUNDING] = 0, [GA_UNDECIDED] = 1, [GA_IMPRECISE] = 2, [GA_WRONG] = 3};
    if (findings[0].verdict != findings[1].verdict)
        return &findings[gravity[findings[1].verdict] > gravity[findings[0].verdict]];
    return &findings[ga_tally_is_worse(&findings[1].tally, &findings[0].tally)];
}

static void conclude(const inquiry *q)
{
    ga_comparison *c = q->comparison;
    const ga_finding *worse = q->oracle->given ? &q->findings[1] : worse_of(q->findings);
    ga_survey_difference(c);
    c->reference = ga_matrix_retain(q->reference.value);
    c->allowed = ga_matrix_retain(q->reference.allowed);
    c->verdict =
        worse->verdict == GA_ROUNDING && c->differing_cells == 0 ? GA_IDENTICAL : worse->verdict;
    c->cause = worse->cause;
    c->worst_row = worse->tally.worst / c->reference->cols;
    c->worst_col = worse->tally.worst % c->reference->cols;
    c->closer = -1;
    for (int side = 0; side < 2; side++) {
        const ga_finding *finding = &q->findings[side];
        c->verdicts[side] = finding->verdict;
        c->wrong_cells[side] = finding->verdict == GA_WRONG ? finding->tally.beyond : 0;
        c->max_error[side] = finding->tally.max_error;
        if (finding->tally.summed_share * CLEARLY_CLOSER < q->findings[!side].tally.summed_share)
            c->closer = side;
    }
    ga_describe_verdict(c, worse);
}

ga_status ga_verify(ga_comparison *comparison, const ga_oracle *oracle, const ga_observer *observer,
                    ga_error *error)
{
    inquiry q = {.comparison = comparison, .oracle = oracle, .observer = observer, .error = error};
    q.printing = ga_printing_of(oracle->given);
    const int full_digits = ga_dtype_is_single(comparison->runs[1]->result->dtype) ? 7 : 15;
    char quantum[GA_TEXT_SIZE];
    if (q.printing.digits > 0 && q.printing.digits < full_digits)
        ga_note(observer,
                "The result is judged as printed with %d significant digits, or to the nearest %s.",
                q.printing.digits, ga_format_figure(q.printing.quantum, quantum));
    const ga_status status = investigate(&q);
    if (status == GA_OK)
        conclude(&q);
    ga_reference_release(&q.reference);
    return status;
}
