/* Results of whole numbers: the ways in which programs round them and keep them in range. */
#include "core/dtype.h"
#include "core/error.h"
#include "verify/findings.h"

static bool zooms_integers(const ga_graph *graph, const ga_node *node)
{
    if (node->kind != GA_NODE_ZOOM)
        return false;
    const ga_node *arg = &graph->nodes[node->args[0]];
    return arg->kind == GA_NODE_MAP && arg->op == GA_OP_CAST &&
           ga_dtype_is_integer(graph->nodes[arg->args[0]].shape.dtype);
}

ga_status ga_test_rounding_once(const ga_verdict_context *ctx, ga_finding *finding)
{
    ga_tally tally;
    if (!ctx->references->given || finding->side == 0 ||
        !ga_last_steps(ctx->references->graph, zooms_integers, &(int32_t){0}, 1))
        return GA_OK;
    GA_TRY(ga_try_model(ctx, finding, &(ga_model){.traits = GA_THOROUGH | GA_ROUNDS_ONCE}, &tally));
    /* A tie may go either way, however large a share of a dark pixel that is. */
    if (ga_tally_fails(&tally) || (ga_undecided_cells(ctx, &tally) > 0 && tally.max_error > 1))
        return GA_OK;
    finding->verdict = GA_ROUNDING;
    finding->undecided = 0;
    finding->usual = tally;
    finding->checked = fmin(tally.relative_allowance, ctx->usual.loose);
    ga_note(ctx->observer, "The given result is that of an imresize that rounds only at the end. "
                           "gpuarith rounds after each of the two passes, as MATLAB does.");
    return GA_OK;
}

/* The wrong cells, and those of them that are of each kind. */
typedef struct census {
    int64_t wrong, lower, nearer_zero, at_limit, past_limit;
} census;

static census count_wrong_cells(const ga_verdict_context *ctx, const ga_matrix *result)
{
    const ga_reference *reference = &ctx->usual;
    const double least = ga_round_to_type(ctx->stored, (ga_scalar){-INFINITY, 0}).re;
    const double most = ga_round_to_type(ctx->stored, (ga_scalar){INFINITY, 0}).re;
    census n = {0};
    for (int64_t k = 0; k < ga_checked_cells(reference); k++) {
        const ga_scalar x = ga_cell_of(result, ga_result_index(reference, k));
        const double right = ga_cell_of(reference->value, k).re;
        if (ga_is_allowed(x, reference, k))
            continue;
        const bool is_next = right == rint(right) && ga_error_of(x, reference, k) == 1;
        n.wrong++;
        n.lower += is_next && x.re < right;
        n.nearer_zero += is_next && fabs(x.re) < fabs(right);
        n.at_limit += right == most || (right == least && (least < 0 || x.re < 0));
        n.past_limit += (right == most && x.re > most) || (right == least && x.re < least);
    }
    return n;
}

const char *ga_hint_on_wholes(const ga_verdict_context *ctx, const ga_finding *finding)
{
    const bool is_integer = ga_dtype_is_integer(ctx->stored);
    if (ctx->stored == GA_LOGICAL || !(is_integer || ctx->has_jumps))
        return "";
    const census n = count_wrong_cells(ctx, ga_result_of(ctx, finding));
    const bool are_many = n.wrong >= GA_FEWEST_CELLS;
    if (is_integer && n.wrong > 0 && n.past_limit == n.wrong)
        return " It goes past the range of the integer type, which saturates here. For more "
               "range, convert with double first.";
    if (is_integer && are_many && n.at_limit == n.wrong)
        return " Each wrong cell should be at the end of its type's range, where integers "
               "saturate. Did they wrap round?";
    /* Truncation changes about half of the cells. */
    const int64_t cells = ga_checked_cells(&ctx->usual);
    if (are_many && 8 * n.wrong >= cells && n.wrong < cells &&
        ga_max(n.lower, n.nearer_zero) == n.wrong)
        return " Each wrong cell falls short by 1. Were the values truncated instead of rounded?";
    return "";
}
