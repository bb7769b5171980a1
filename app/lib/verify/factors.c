/* A result that is itself a factor. Many may be right, so it is judged by what defines them: by its
 * residual and its form together, and along with the other factors that came from the same run. */
#include "core/error.h"
#include "core/format.h"
#include "core/matrix.h"
#include "run/job.h"
#include "verify/findings.h"

#include <string.h>

/* A less careful method, such as Jacobi's, may have so many times the usual error, and as much more
 * as LAPACK's own tests allow: 30n·u. */
enum { LENIENCY = 8, ROUNDINGS_PER_ROW = 30 };

ga_status ga_add_factors(const ga_job *job, const ga_matrix *const factors[GA_FACTORS],
                         ga_job *with_factors, ga_error *error)
{
    *with_factors = *job;
    const size_t count = (size_t)job->graph.leaf_count + GA_FACTORS;
    if (!(with_factors->leaves = calloc(count, sizeof(ga_matrix *))))
        return ga_fail_memory(error, count * sizeof(ga_matrix *));
    for (int32_t i = 0; i < job->graph.leaf_count; i++)
        with_factors->leaves[i] = job->leaves[i];
    for (int which = 0; which < GA_FACTORS; which++)
        if (factors[which])
            with_factors->leaves[with_factors->graph.leaf_count++] = (ga_matrix *)factors[which];
    return GA_OK;
}

static ga_status ask(const ga_verdict_context *ctx, const ga_finding *finding, uint32_t traits,
                     ga_facts *facts)
{
    const ga_reference_source *references = ctx->references;
    const ga_role role = ctx->usual.facts.role;
    ga_query query = {
        .kind = GA_FACTOR_TEST, .model.traits = traits, .factorisation = role.factorisation};
    const ga_matrix *factors[GA_FACTORS];
    memcpy(factors, references->companions[finding->side], sizeof factors);
    memcpy(query.is_turned, references->is_turned, sizeof query.is_turned);
    query.is_turned[role.factor] = role.is_turned;
    factors[role.factor] = ga_result_of(ctx, finding);
    for (int which = 0; which < GA_FACTORS; which++) {
        if (factors[which] && ga_shape_cells(ga_matrix_shape(factors[which])) == 0)
            factors[which] = NULL;
        if (factors[which])
            query.factors[which] = ga_matrix_shape(factors[which]);
    }
    if (finding->side == 1)
        ga_allow_printed_cells(ctx, &query);
    query.relative_slack += ctx->half ? ga_dtype_roundoff(ctx->half) : 0;
    query.model = ga_model_in(ctx, query.model);
    return references->test_factors(references->context, &query, factors, facts, ctx->error);
}

static bool is_held_in_single(const ga_matrix *result)
{
    for (int64_t i = 0; i < result->rows * result->cols; i++) {
        const ga_scalar cell = ga_cell_of(result, i);
        if (ga_round_float32(cell.re) != cell.re || ga_round_float32(cell.im) != cell.im)
            return false;
    }
    return true;
}

static void name_flaw(const ga_verdict_context *ctx, ga_finding *finding, const ga_facts *facts)
{
    static const char *const flaws[GA_FLAW_COUNT] = {
        [GA_MISFIT] = "The factors do not fit the matrix",
        [GA_NOT_ORTHONORMAL] = "The vectors are not orthonormal",
        [GA_NOT_UNIT] = "The eigenvectors do not have length 1",
        [GA_DEPENDENT] = "The eigenvectors are not independent. Is one repeated?",
        [GA_NOT_TRIANGULAR] = "A factor does not have its triangular form",
        [GA_NO_PERMUTATION] = "The pivots are no permutation",
        [GA_BAD_PIVOTS] = "The pivots are not the largest",
        [GA_POOR_FIT] = "The system has many solutions, but this is none of them"};
    const ga_matrix *result = ga_result_of(ctx, finding);
    const double u = ga_dtype_roundoff(result->dtype);
    const double error = facts->backward_error;
    const double allowed = facts->backward_allowed;
    const double lenient = fmin(
        LENIENCY * allowed + ROUNDINGS_PER_ROW * (double)ga_min(result->rows, result->cols) * u,
        GA_LOOSE_SHARE / 2);
    const char *flaw = flaws[facts->flaw];
    const ga_verdict verdict = error <= lenient ? GA_IMPRECISE : GA_WRONG;
    if (error > lenient && error <= allowed / u * ga_dtype_roundoff(GA_FLOAT32) &&
        error <= GA_LOOSE_SHARE && is_held_in_single(result))
        ga_name_cause(finding, GA_IMPRECISE, GA_CAUSE_FLOAT32,
                      "It was computed or stored in float32.");
    else if (ga_ran_in_tf32(ctx, finding) && error <= GA_LOOSE_SHARE)
        ga_name_cause(finding, GA_IMPRECISE, GA_CAUSE_TF32,
                      "Its products ran in TF32, which keeps about three digits.");
    else if (isinf(error))
        ga_name_cause(finding, verdict, 0, "%s%s", flaw, strchr(flaw, '?') ? "" : ".");
    else
        ga_name_cause(finding, verdict, 0, "%s: the error is %s, where rounding explains %s.", flaw,
                      ga_figure_text(error), ga_figure_text(allowed));
}

ga_status ga_judge_as_factor(ga_verdict_context *ctx, ga_finding *finding)
{
    const ga_role role = ctx->usual.facts.role;
    ga_tally *tally = &finding->usual;
    const bool is_in_doubt = ga_tally_fails(tally) || tally->undecided > 0;
    /* Cells that each pass a wide allowance may still be far from orthogonal. */
    const bool is_foreign = ctx->references->given && finding->side == 1;
    if (role.factorisation == 0 || role.are_values || !ctx->references->test_factors ||
        (!is_in_doubt && (!is_foreign || role.is_uncertain)))
        return GA_OK;
    ga_facts facts = {0};
    GA_TRY(ask(ctx, finding, 0, &facts));
    const bool passes = facts.backward_error <= facts.backward_allowed;
    if (facts.backward_allowed == 0 || (unsigned)facts.flaw >= GA_FLAW_COUNT ||
        (passes && !is_in_doubt && tally->relative_allowance <= facts.backward_allowed))
        return GA_OK;
    ctx->has_other_choices |= passes && is_in_doubt;
    tally->beyond = tally->undecided = 0;
    tally->relative_allowance = finding->checked = facts.backward_allowed;
    tally->relative_error = facts.backward_error;
    if (passes && is_in_doubt)
        tally->max_error = fmax(facts.backward_error, facts.backward_allowed / 64) * tally->largest;
    finding->lenient = *tally;
    finding->is_settled = true;
    finding->verdict = GA_ROUNDING;
    if (!passes)
        name_flaw(ctx, finding, &facts);
    if (finding->verdict != GA_WRONG || !(facts.backward_error <= GA_LOOSE_SHARE / 2))
        return GA_OK;
    GA_TRY(ask(ctx, finding, GA_THOROUGH | GA_LENIENT, &facts));
    if (facts.backward_error <= facts.backward_allowed)
        ga_name_cause(finding, GA_IMPRECISE, 0,
                      "A less careful step before the factorisation, such as a long sum in order, "
                      "explains its error.");
    return GA_OK;
}
