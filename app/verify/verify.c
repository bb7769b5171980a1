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

void ga_reference_release(ga_reference *reference)
{
    ga_matrix_release(reference->value);
    ga_matrix_release(reference->allowed);
    ga_matrix_release(reference->remainder);
    *reference = (ga_reference){0};
}

static const ga_matrix *result_of(const ga_inquiry *q, const ga_finding *finding)
{
    return q->comparison->runs[finding->side]->result;
}

/* Whether the result lies within what `model` allows, and its summed error from that reference. */
static ga_status try_model(const ga_inquiry *q, const ga_finding *finding, ga_model model,
                           bool *fits, double *summed_error)
{
    ga_reference reference = {0};
    ga_tally tally = {0};
    ga_status status = ga_consult(q, model, &reference);
    if (status == GA_OK)
        status = ga_try_result(q, finding->side, model, &reference, &tally);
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

static bool holds_only_float32(const ga_inquiry *q, const ga_finding *finding)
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

static ga_status find_cause(const ga_inquiry *q, ga_finding *finding)
{
    bool fits = false;
    double unused = 0;
    /* Where every cell is within its allowance, so is every rearrangement that might be tried. */
    if (finding->verdict == GA_WRONG && finding->tally.beyond > 0)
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

static ga_status look_closer(const ga_inquiry *q, ga_finding *finding)
{
    ga_tally worst_case;
    GA_TRY(ga_try_result(q, finding->side, GA_MODEL_WORST, &q->reference, &worst_case));
    finding->verdict = ga_tally_fails(&worst_case) ? GA_WRONG
                       : worst_case.vague > 0      ? GA_UNDECIDED
                                                   : GA_IMPRECISE;
    if (finding->verdict != GA_IMPRECISE) {
        worst_case.summed_share =
            finding->tally.summed_share; /* stays comparable between the sides */
        finding->tally = worst_case;
    }
    return finding->verdict == GA_UNDECIDED ? GA_OK : find_cause(q, finding);
}

static ga_status investigate(ga_inquiry *q)
{
    if (q->oracle->wants_sample)
        GA_TRY(ga_choose_sample(q));
    GA_TRY(ga_consult(q, GA_MODEL_USUAL, &q->reference));
    q->usually_allowed = ga_matrix_retain(q->reference.allowed);
    for (int side = 0; side < 2; side++) {
        ga_finding *finding = &q->findings[side];
        finding->side = side;
        GA_TRY(ga_try_result(q, side, GA_MODEL_USUAL, &q->reference, &finding->tally));
        finding->verdict = finding->tally.vague > 0 ? GA_UNDECIDED : GA_ROUNDING;
    }
    if (!ga_tally_fails(&q->findings[0].tally) && !ga_tally_fails(&q->findings[1].tally))
        return GA_OK;
    ga_reference_release(&q->reference);
    GA_TRY(ga_consult(q, GA_MODEL_WORST, &q->reference));
    for (int side = 0; side < 2; side++)
        if (ga_tally_fails(&q->findings[side].tally))
            GA_TRY(look_closer(q, &q->findings[side]));
    return GA_OK;
}

/* Where rounding has no bound, there are no shares to compare. */
static int closer_of(const ga_finding findings[2])
{
    const bool has_shares = findings[0].tally.summed_share + findings[1].tally.summed_share > 0;
    for (int side = 0; side < 2; side++) {
        const ga_tally *own = &findings[side].tally;
        const ga_tally *other = &findings[!side].tally;
        if (has_shares
                ? own->summed_share * CLEARLY_CLOSER < other->summed_share
                : findings[side].verdict == GA_ROUNDING &&
                      sqrtl(own->squared_error) * CLEARLY_CLOSER < sqrtl(other->squared_error))
            return side;
    }
    return -1;
}

static const ga_finding *worse_of(const ga_finding findings[2])
{
    static const int gravity[] = {
        [GA_ROUNDING] = 0, [GA_UNDECIDED] = 1, [GA_IMPRECISE] = 2, [GA_WRONG] = 3};
    if (findings[0].verdict != findings[1].verdict)
        return &findings[gravity[findings[1].verdict] > gravity[findings[0].verdict]];
    return &findings[ga_tally_is_worse(&findings[1].tally, &findings[0].tally)];
}

static ga_status conclude(const ga_inquiry *q)
{
    ga_comparison *c = q->comparison;
    const ga_finding *worse = q->oracle->given ? &q->findings[1] : worse_of(q->findings);
    ga_survey_difference(c);
    const bool is_wrong = worse->verdict == GA_WRONG && worse->tally.beyond > 0;
    GA_TRY(ga_spread_sample(q, q->reference.value, &c->reference));
    GA_TRY(ga_spread_sample(q, is_wrong ? q->reference.allowed : q->usually_allowed, &c->allowed));
    c->is_sampled = q->sample.count > 0;
    c->verdict =
        worse->verdict == GA_ROUNDING && c->differing_cells == 0 ? GA_IDENTICAL : worse->verdict;
    c->cause = worse->cause;
    c->worst_row = worse->tally.worst / c->reference->cols;
    c->worst_col = worse->tally.worst % c->reference->cols;
    c->closer = closer_of(q->findings);
    for (int side = 0; side < 2; side++) {
        const ga_finding *finding = &q->findings[side];
        c->verdicts[side] = finding->verdict;
        c->wrong_cells[side] = finding->verdict == GA_WRONG ? finding->tally.beyond : 0;
        c->max_error[side] = finding->tally.max_error;
    }
    ga_describe_verdict(q, worse);
    return GA_OK;
}

ga_status ga_verify(ga_comparison *comparison, const ga_oracle *oracle, const ga_observer *observer,
                    ga_error *error)
{
    ga_inquiry q = {
        .comparison = comparison, .oracle = oracle, .observer = observer, .error = error};
    q.printing = ga_printing_of(oracle->given);
    const int full_digits = ga_dtype_is_single(comparison->runs[1]->result->dtype) ? 7 : 15;
    char quantum[GA_TEXT_SIZE];
    if (q.printing.digits > 0 && q.printing.digits < full_digits)
        ga_note(observer,
                "The result is judged as printed with %d significant digits, or to the nearest %s.",
                q.printing.digits, ga_format_figure(q.printing.quantum, quantum));
    ga_status status = investigate(&q);
    if (status == GA_OK)
        status = conclude(&q);
    ga_reference_release(&q.reference);
    ga_matrix_release(q.usually_allowed);
    return status;
}
