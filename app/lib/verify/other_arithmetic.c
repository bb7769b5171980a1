/* Causes that are no mistake: other ways to do the arithmetic, and the limits of the types. */
#include "core/dtype.h"
#include "core/error.h"
#include "core/matrix.h"
#include "verify/findings.h"

#include <math.h>

enum { MOST_LOOKED_AT = 1 << 17 };
/* An error is of a kind with the worst if it uses at least this share of what that one uses. */
#define COMPARABLE (1.0 / 64)
/* A sum that is shown to be honest is worth no remark within this many allowances. */
#define ORDINARY_DRIFT 4
/* With fewer digits than these, a file's numbers are far likelier to be the data themselves,
 * unless the result was printed alike. */
enum { FEWEST_PRINTED_DIGITS = 4 };

static bool is_spread(const ga_verdict_context *ctx, const ga_matrix *result,
                      const ga_reference *reference, const ga_tally *tally)
{
    const int64_t cells = ga_checked_cells(reference);
    int64_t widened = 0;
    int64_t comparable = 0;
    for (int64_t k = 0; k < cells; k += cells / MOST_LOOKED_AT | 1) {
        const double allowed = ga_allowance_of(reference, k);
        if (!(allowed > 1.25 * ga_allowance_of(&ctx->usual, k)) || isinf(allowed))
            continue;
        const ga_scalar value = ga_cell_of(result, ga_result_index(reference, k));
        widened++;
        comparable += ga_error_of(value, reference, k) >= COMPARABLE * tally->worst_share * allowed;
    }
    return 4 * comparable >= widened;
}

ga_status ga_try_spread(const ga_verdict_context *ctx, const ga_finding *finding,
                        const ga_model *model, ga_tally *tally, bool *fits)
{
    const ga_matrix *result = ga_result_of(ctx, finding);
    ga_reference reference = {0};
    ga_status status = ga_fetch_reference(ctx, model, &reference);
    if (status == GA_OK)
        status = ga_try_result(ctx, result, model, &reference, tally);
    *fits = status == GA_OK && !ga_tally_fails(tally) && is_spread(ctx, result, &reference, tally);
    ga_reference_release(&reference);
    return status;
}

static bool is_decided(const ga_verdict_context *ctx, const ga_tally *tally)
{
    return !ga_tally_fails(tally) && ga_undecided_cells(ctx, tally) == 0;
}

ga_status ga_test_overflow(const ga_verdict_context *ctx, ga_finding *finding)
{
    const int32_t step = ctx->usual.facts.hazards[GA_MAY_OVERFLOW];
    const ga_model model = {.traits = GA_OVERFLOWS | GA_THOROUGH};
    const ga_tally *usual = &finding->usual;
    ga_tally tally;
    if (step == 0)
        return GA_OK;
    GA_TRY(ga_try_model(ctx, finding, &model, &tally));
    /* Where overflow may or may not happen, it excuses infinities and NaN, but no other numbers. */
    const bool vanishes = ctx->usual.facts.hazards[GA_MAY_VANISH] == step;
    if (ga_tally_fails(&tally) ||
        (tally.undecided > usual->undecided && usual->lost == 0 && !vanishes))
        return GA_OK;
    if (usual->relative_fault <= ga_slight_share(ctx) && usual->undecided == 0) {
        finding->verdict = GA_ROUNDING; /* as 1 ./ (1 + exp(100)) is 0 for 4e-44 */
        finding->checked = usual->relative_allowance;
        return GA_OK;
    }
    finding->undecided = ga_max(usual->beyond + usual->undecided, 1);
    finding->checked = 1;
    ga_name_cause(finding, GA_UNDECIDED, GA_CAUSE_OVERFLOW, "%s %s %s", ga_step_text(ctx, step),
                  vanishes ? "underflows" : "overflows",
                  ga_dtype_name(ctx->usual_traits
                                    ? ctx->stored
                                    : ga_node_at(ctx->references->graph, step)->shape.dtype));
    return GA_OK;
}

static bool is_long_sum(const ga_graph *graph, const ga_node *node)
{
    return ga_node_terms(graph, node) > 16 && !ga_dtype_is_integer(node->shape.dtype);
}

/* The lenient reference allows for any order, unless it had to be limited. */
static bool may_have_drifted(const ga_verdict_context *ctx, const ga_finding *finding)
{
    return (finding->verdict != GA_WRONG || ctx->is_limited) &&
           ga_last_steps(ctx->references->graph, is_long_sum, &(int32_t){0}, 1) > 0;
}

ga_status ga_test_order(const ga_verdict_context *ctx, ga_finding *finding)
{
    ga_tally tally;
    if (!may_have_drifted(ctx, finding))
        return GA_OK;
    GA_TRY(ga_try_model(ctx, finding, &(ga_model){.traits = GA_IN_ORDER}, &tally));
    if (!is_decided(ctx, &tally) || tally.summed_error > finding->usual.summed_error / 2)
        return GA_OK;
    finding->undecided = 0;
    finding->checked = fmax(tally.relative_allowance, finding->usual.relative_allowance);
    if (finding->usual.worst_share < ORDINARY_DRIFT)
        finding->verdict = GA_ROUNDING;
    else
        ga_name_cause(
            finding, GA_IMPRECISE, GA_CAUSE_IN_ORDER,
            "It is what adding the terms one by one, in order, gives: so long a sum drifts. "
            "Add in blocks, pairwise or in a wider type.");
    return GA_OK;
}

/* A program that adds in several lanes, or in no fixed order, drifts too, though no replay can
 * reproduce it. */
ga_status ga_test_drift(const ga_verdict_context *ctx, ga_finding *finding)
{
    const ga_model model = {.traits = GA_THOROUGH | GA_DRIFTS};
    ga_tally tally;
    const bool has_sums = may_have_drifted(ctx, finding);
    if (!has_sums &&
        !(ctx->references->has_loops && (finding->verdict != GA_WRONG || ctx->is_limited)))
        return GA_OK;
    GA_TRY(ga_try_model(ctx, finding, &model, &tally));
    if (is_decided(ctx, &tally) && !has_sums)
        ga_name_cause(finding, GA_IMPRECISE, GA_CAUSE_IN_ORDER,
                      "It errs no more than roundings do that go one way, pass after pass, as when "
                      "small terms are added to a large total. Use a wider type for that total.");
    else if (is_decided(ctx, &tally))
        ga_name_cause(finding, GA_IMPRECISE, GA_CAUSE_IN_ORDER,
                      "It errs no more than adding these terms in order does: in a long run their "
                      "roundings go one way. Add in blocks, pairwise or in a wider type.");
    return GA_OK;
}

ga_status ga_test_flushing(const ga_verdict_context *ctx, ga_finding *finding)
{
    ga_tally tally;
    if (ctx->usual.facts.hazards[GA_MAY_UNDERFLOW] == 0 &&
        !ga_has_inputs(ctx->references, FP_SUBNORMAL, MOST_LOOKED_AT))
        return GA_OK;
    const ga_model model = {.traits = GA_FLUSHES | GA_THOROUGH};
    GA_TRY(ga_try_model(ctx, finding, &model, &tally));
    if (!ga_tally_fails(&tally) && finding->usual.lost == 0)
        ga_name_cause(finding, GA_IMPRECISE, GA_CAUSE_FLUSH_TO_ZERO,
                      "It has subnormal numbers flushed to zero, as fast math does.");
    return GA_OK;
}

static bool has_shortcut(const ga_graph *graph, const ga_node *node)
{
    (void)graph;
    const ga_dtype dtype = node->shape.dtype;
    if (node->kind != GA_NODE_MAP || ga_dtype_is_complex(dtype) || ga_dtype_is_integer(dtype))
        return false;
    return node->op == GA_OP_DIVIDE || node->op == GA_OP_SQRT ||
           (ga_computes_in_single(dtype) && ga_op_has(node->op, GA_APPROXIMATED));
}

ga_status ga_test_fast_math(const ga_verdict_context *ctx, ga_finding *finding)
{
    const ga_model model = {.traits = GA_FAST_MATH | GA_FLUSHES | GA_THOROUGH};
    ga_tally tally;
    bool fits = false;
    if (!ga_last_steps(ctx->references->graph, has_shortcut, &(int32_t){0}, 1))
        return GA_OK;
    GA_TRY(ga_try_spread(ctx, finding, &model, &tally, &fits));
    if (!fits || !is_decided(ctx, &tally))
        return GA_OK;
    finding->checked =
        ga_cancels(ctx) ? finding->checked : fmin(tally.relative_allowance, ctx->usual.loose);
    ga_name_cause(finding, GA_IMPRECISE, GA_CAUSE_FAST_MATH,
                  "Its errors are those of fast math: approximate functions, or division by way "
                  "of a reciprocal.");
    return GA_OK;
}

ga_status ga_test_printed_inputs(const ga_verdict_context *ctx, ga_finding *finding)
{
    ga_model model = {.traits = GA_PRINTED_INPUTS | GA_THOROUGH};
    int32_t digits = 0;
    const int32_t leaves =
        ctx->references->given && finding->side == 1 ? ctx->references->graph->leaf_count : 0;
    for (int32_t i = 0; i < ga_min(leaves, GA_PRINTED_LEAVES); i++) {
        const ga_printing printing = ga_printing_of(ctx->references->leaves[i]);
        const bool is_like_result =
            (printing.quantum == ctx->printing.quantum && printing.quantum < 0.1) ||
            (printing.digits == ctx->printing.digits && printing.digits > 2);
        if ((printing.digits < FEWEST_PRINTED_DIGITS && !is_like_result) || printing.quantum == 0 ||
            printing.quantum == 1)
            continue;
        model.printing[i] = printing;
        digits = digits > 0 && digits < printing.digits ? digits : printing.digits;
    }
    ga_tally tally;
    bool fits = false;
    if (digits > 0)
        GA_TRY(ga_try_spread(ctx, finding, &model, &tally, &fits));
    if (!fits)
        return GA_OK;
    finding->undecided = ga_undecided_cells(ctx, &tally);
    finding->checked = ga_cancels(ctx) ? finding->checked : tally.relative_allowance;
    ga_name_cause(finding, finding->undecided > 0 ? GA_UNDECIDED : GA_IMPRECISE,
                  GA_CAUSE_PRINTED_INPUTS,
                  "It is right for inputs that had more than the %d digits of their text files. "
                  "Save them with %%.17g, or as .npy, to check further.",
                  digits);
    return GA_OK;
}

static ga_status test_transforms(const ga_verdict_context *ctx, ga_finding *finding)
{
    ga_tally left;
    GA_TRY(
        ga_try_model(ctx, finding, &(ga_model){.traits = GA_THOROUGH | GA_BY_TRANSFORMS}, &left));
    if (!ga_tally_fails(&left))
        ga_name_cause(
            finding, GA_IMPRECISE, GA_CAUSE_NORM_WISE,
            "It is accurate beside its largest cells, but not in its small or whole ones, "
            "as a convolution by Fourier transforms is.");
    return GA_OK;
}

/* Strassen's product, and one by way of transforms, give every cell about the error of the largest.
 * A fault among small cells has no reason to be of that very size. */
ga_status ga_test_norm_wise(const ga_verdict_context *ctx, ga_finding *finding)
{
    const ga_matrix *result = ga_result_of(ctx, finding);
    const ga_reference *reference = &ctx->lenient;
    const ga_tally *tally = &finding->lenient;
    if (finding->verdict == GA_IMPRECISE &&
        ga_node_follows(ga_graph_result(ctx->references->graph), GA_NODE_CONVOLVE))
        return test_transforms(ctx, finding);
    if (finding->verdict != GA_WRONG || tally->worst_share < 4 || ctx->half ||
        tally->backward_error > tally->backward_allowed ||
        tally->max_error > 2 * tally->largest_allowance ||
        !ga_node_follows(ga_graph_result(ctx->references->graph), GA_NODE_PRODUCT))
        return GA_OK;
    double largest = 0;
    int64_t zeros = 0;
    for (int64_t k = 0; k < ga_checked_cells(reference); k++) {
        const double error =
            ga_error_of(ga_cell_of(result, ga_result_index(reference, k)), reference, k);
        if (error <= ga_allowance_of(reference, k))
            continue;
        largest = fmax(largest, error);
        zeros += 4 * ga_error_of((ga_scalar){0, 0}, reference, k) < error; /* or next to none */
    }
    ga_finding located = *finding;
    GA_TRY(ga_test_region(ctx, &located));
    const bool is_scattered = tally->beyond >= GA_FEWEST_CELLS && !located.cause;
    if (largest < 1e-4 * tally->largest_allowance ||
        tally->largest_allowance > 1e-3 * tally->largest ||
        (!is_scattered && 4 * zeros < tally->beyond))
        return GA_OK;
    finding->checked = 2 * tally->largest_allowance / tally->largest;
    ga_name_cause(finding, GA_IMPRECISE, GA_CAUSE_NORM_WISE,
                  "It is accurate beside its largest cells, but not in its small ones, as with "
                  "Strassen's method.");
    return GA_OK;
}
