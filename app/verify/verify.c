/* Verdicts. A result is first held to the error that correct arithmetic usually has. Only one that
 * fails costs more references: the worst case, then one for each cause that could excuse it. */
#include "core/dtype.h"
#include "core/error.h"
#include "core/format.h"
#include "core/matrix.h"
#include "verify/findings.h"

#include <math.h>

/* One side is closer when its summed error is smaller by this factor. */
#define CLEARLY_CLOSER 1.05

void ga_reference_release(ga_reference *reference)
{
    ga_matrix_release(reference->value);
    ga_matrix_release(reference->allowed);
    ga_matrix_release(reference->remainder);
    *reference = (ga_reference){0};
}

static ga_status look_closer(const ga_inquiry *q, ga_finding *finding)
{
    ga_tally worst_case;
    GA_TRY(ga_try_result(q, q->comparison->runs[finding->side]->result, GA_MODEL_WORST,
                         &q->reference, &worst_case));
    /* A residual says the same at any condition number, so it leaves nothing in doubt. */
    const bool is_loose = finding->tally.backward_error > finding->tally.backward_allowed;
    finding->verdict = ga_tally_fails(&worst_case)         ? GA_WRONG
                       : worst_case.vague > 0 && !is_loose ? GA_UNDECIDED
                                                           : GA_IMPRECISE;
    if (finding->verdict != GA_IMPRECISE) {
        worst_case.summed_share =
            finding->tally.summed_share; /* stays comparable between the sides */
        finding->tally = worst_case;
    }
    return finding->verdict == GA_UNDECIDED ? GA_OK : ga_find_cause(q, finding);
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
        GA_TRY(ga_try_result(q, q->comparison->runs[side]->result, GA_MODEL_USUAL, &q->reference,
                             &finding->tally));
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
    const ga_finding *worse = q->oracle->is_about_second ? &q->findings[1] : worse_of(q->findings);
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
    if (oracle->given && oracle->given->is_from_text && q.printing.digits == 0)
        ga_note(observer,
                "The result has no number but 0. If its values are small, print them with %%g.");
    ga_status status = investigate(&q);
    if (status == GA_OK)
        status = conclude(&q);
    ga_reference_release(&q.reference);
    ga_matrix_release(q.usually_allowed);
    return status;
}
