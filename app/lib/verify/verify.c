/* Verdicts. A result is first held to the error that correct arithmetic usually has. Only one that
 * fails costs more references: a thorough one, a lenient one, then one for each cause that could
 * explain it. */
#include "core/dtype.h"
#include "core/error.h"
#include "core/matrix.h"
#include "verify/findings.h"

#include <math.h>

/* One side is closer when its summed error is smaller by this factor. */
#define CLEARLY_CLOSER 1.05
/* A thorough reference allows no cell more than this many times what the usual one does. */
#define MOST_WIDENING 1000
#define MOST_LENIENT (2 * GA_LENIENCY)
#define MOST_LENIENT_OF_HALF 1.25 /* where the usual allowance is already near a loose one */

void ga_reference_release(ga_reference *reference)
{
    ga_matrix_release(reference->value);
    ga_matrix_release(reference->allowed);
    ga_matrix_release(reference->remainder);
    ga_matrix_release(reference->ranks);
    *reference = (ga_reference){0};
}

static ga_status try_usual(ga_verdict_context *ctx, uint32_t traits)
{
    const ga_model model = {.traits = traits};
    ga_finding *findings = ctx->findings;
    const bool are_alike = ctx->comparison->differing_cells == 0 && ctx->printing.digits == 0;
    ga_reference_release(&ctx->usual);
    GA_TRY(ga_fetch_reference(ctx, &model, &ctx->usual));
    for (ga_finding *f = findings; f < findings + 2; f++) {
        if (f->is_settled)
            continue;
        if (f->side == 1 && are_alike && !findings[0].is_settled)
            f->usual = findings[0].usual;
        else
            GA_TRY(ga_try_result(ctx, ga_result_of(ctx, f), &model, &ctx->usual, &f->usual));
    }
    return GA_OK;
}

/* Results that are not unique pass when they are right. */
static ga_status try_other_choices(ga_verdict_context *ctx)
{
    ga_finding *findings = ctx->findings;
    for (int side = 0; side < 2; side++)
        GA_TRY(ga_judge_as_factor(ctx, &findings[side]));
    const ga_facts *facts = &ctx->usual.facts;
    if ((!facts->has_choices && !facts->role.are_values) ||
        (!ga_tally_fails(&findings[0].usual) && !ga_tally_fails(&findings[1].usual)))
        return GA_OK;
    GA_TRY(ga_allow_other_choices(ctx));
    return ctx->has_other_choices || ctx->open_cells ? try_usual(ctx, 0) : GA_OK;
}

static bool has_rare_errors(const ga_graph *graph, const ga_node *node)
{
    return node->kind == GA_NODE_FFT || node->kind == GA_NODE_DETERMINANT ||
           node->kind == GA_NODE_SOLVE || node->kind == GA_NODE_INVERSE ||
           node->kind == GA_NODE_FACTOR || node->kind == GA_NODE_CONVOLVE ||
           node->kind == GA_NODE_ZOOM || ga_node_terms(graph, node) > 0;
}

static bool may_pass_thorough(const ga_verdict_context *ctx, const ga_tally *tally)
{
    return tally->beyond > 0 && tally->worst_share < MOST_WIDENING &&
           ga_last_steps(ctx->references->graph, has_rare_errors, &(int32_t){0}, 1) > 0;
}

static bool needs_trace(const ga_verdict_context *ctx, const ga_tally *tally)
{
    if (ctx->references->has_loops && tally->nans == 0 && !ga_tally_fails(tally))
        return ga_undecided_cells(ctx, tally) > 0; /* it takes longer than the reference itself */
    return tally->undecided > 0 || tally->relative_allowance > ctx->usual.loose ||
           tally->nans == ga_checked_cells(&ctx->usual);
}

static ga_status trace(ga_verdict_context *ctx, uint32_t traits)
{
    const ga_query query = {GA_TRACE, ga_model_in(ctx, (ga_model){.traits = traits}),
                            .sample = ctx->sample};
    ga_reference answer = {0};
    const ga_status status =
        ctx->references->ask(ctx->references->context, &query, NULL, &answer, ctx->error);
    ctx->trace = answer.facts;
    ga_reference_release(&answer);
    return status;
}

/* `verdict` is what a result gets that passes, unless too little of it could be checked. */
static void pass(const ga_verdict_context *ctx, ga_finding *finding, const ga_tally *tally,
                 ga_verdict verdict)
{
    const bool is_all_nan = tally->nans == ga_checked_cells(&ctx->usual);
    finding->undecided = is_all_nan ? tally->nans : ga_undecided_cells(ctx, tally);
    finding->verdict = finding->undecided > 0 ? GA_UNDECIDED : verdict;
    finding->checked = is_all_nan ? 1 : tally->relative_allowance;
    if (ga_cancels(ctx) && finding->undecided == 0)
        finding->checked = ctx->trace.terms_share;
    else if (finding->undecided == 0 && ctx->has_jumps && finding->checked > ctx->usual.loose / 10)
        finding->checked = fmax(tally->settled_error, ga_slight_share(ctx));
    else if (finding->undecided == 0 && finding->checked > ctx->usual.loose)
        finding->checked = fmax(tally->relative_error, ga_slight_share(ctx)); /* seen directly */
    if (finding->undecided > 0 && tally->nans > 0 &&
        (is_all_nan || ga_has_inputs(ctx->references, FP_NAN, INT64_MAX)))
        finding->cause = GA_CAUSE_NAN;
}

/* Where correct arithmetic usually keeps its digits, no other method is excused for losing them. */
static ga_status fetch_lenient(ga_verdict_context *ctx, const ga_model *model)
{
    ga_reference lenient = {0};
    const ga_status status = ga_fetch_reference(ctx, model, &lenient);
    ctx->lenient = lenient;
    GA_TRY(status);
    double *allowed = ctx->lenient.allowed->cells;
    ctx->lenient.scale = ctx->usual.scale;
    for (int64_t i = 0; i < ga_checked_cells(&ctx->usual); i++) {
        const double size = ga_error_of((ga_scalar){0, 0}, &ctx->usual, i);
        const double limit = fmax((ctx->half ? MOST_LENIENT_OF_HALF : MOST_LENIENT) *
                                      ga_allowance_of(&ctx->usual, i),
                                  ctx->usual.loose / 2 * fmax(size, ctx->usual.scale));
        ctx->is_limited |= allowed[i] > limit;
        allowed[i] = fmin(allowed[i], limit);
    }
    return GA_OK;
}

/* Once most cells have lost their digits, errors no longer travel as the replicas do. A few cells
 * past their allowances then prove nothing. */
static bool is_chaotic(const ga_verdict_context *ctx, const ga_tally *tally)
{
    const int64_t cells = ga_checked_cells(&ctx->usual);
    return !ga_cancels(ctx) && 2 * tally->undecided > cells && 10 * tally->beyond <= cells &&
           tally->lost == 0 && tally->backward_error <= tally->backward_allowed;
}

static ga_status look_closer(ga_verdict_context *ctx, ga_finding *finding)
{
    /* Those that need no further reference come early, and the least specific last. */
    static ga_cause_test *const tests[] = {
        ga_test_rounding_once,  ga_test_overflow,  ga_test_order,     ga_test_flushing,
        ga_test_count,          ga_test_patterns,  ga_test_factor,    ga_test_other_step,
        ga_test_dropped_terms,  ga_test_half_sums, ga_test_precision, ga_test_fast_math,
        ga_test_printed_inputs, ga_test_norm_wise, ga_test_region,    ga_test_drift};
    enum { TESTS_THAT_EXCUSE = 3 }; /* only the first ones can still find a result right */
    const ga_model model = {.traits = GA_THOROUGH | GA_LENIENT};
    if (!ctx->lenient.value)
        GA_TRY(fetch_lenient(ctx, &model));
    GA_TRY(
        ga_try_result(ctx, ga_result_of(ctx, finding), &model, &ctx->lenient, &finding->lenient));
    if (is_chaotic(ctx, &finding->lenient)) {
        pass(ctx, finding, &finding->lenient, GA_UNDECIDED);
    } else if (ga_tally_fails(&finding->lenient)) {
        finding->verdict = GA_WRONG;
        finding->checked =
            ga_cancels(ctx) ? ctx->trace.terms_share : finding->usual.relative_allowance;
    } else {
        pass(ctx, finding, &finding->lenient, GA_IMPRECISE);
    }
    if (finding->verdict == GA_UNDECIDED && ctx->trace.lost_at == 0)
        return trace(ctx, model.traits);
    if (finding->verdict != GA_UNDECIDED && ga_ran_in_tf32(ctx, finding)) /* it needs no search */
        GA_TRY(ga_test_precision(ctx, finding));
    if (ga_explain_by_structure(ctx, finding))
        return GA_OK;
    const size_t count = ctx->references->needs_no_cause ? TESTS_THAT_EXCUSE : GA_COUNT(tests);
    for (size_t i = 0; i < count && !finding->cause; i++)
        if (finding->verdict == GA_WRONG || finding->verdict == GA_IMPRECISE)
            GA_TRY(tests[i](ctx, finding));
    return GA_OK;
}

static ga_status investigate(ga_verdict_context *ctx)
{
    ga_finding *findings = ctx->findings;
    uint32_t traits = 0;
    if (ctx->references->wants_sample)
        GA_TRY(ga_choose_sample(ctx));
    findings[1].side = 1;
    GA_TRY(try_usual(ctx, traits));
    if (ga_tally_fails(&findings[1].usual) && ga_recognise_half(ctx))
        GA_TRY(try_usual(ctx, traits));
    GA_TRY(try_other_choices(ctx));
    if (may_pass_thorough(ctx, &findings[0].usual) || may_pass_thorough(ctx, &findings[1].usual))
        GA_TRY(try_usual(ctx, traits = GA_THOROUGH));
    if ((!findings[0].is_settled && needs_trace(ctx, &findings[0].usual)) ||
        (!findings[1].is_settled && needs_trace(ctx, &findings[1].usual)))
        GA_TRY(trace(ctx, traits));
    for (int side = 0; side < 2; side++) {
        const bool repeats =
            side == 1 && ctx->comparison->differing_cells == 0 && !ctx->references->given;
        ga_matrix *aligned = findings[side].aligned;
        if (repeats)
            findings[1] = findings[0];
        findings[side].side = side;
        findings[side].aligned = aligned;
        if (repeats || findings[side].is_settled)
            continue;
        if (ga_tally_fails(&findings[side].usual))
            GA_TRY(look_closer(ctx, &findings[side]));
        else
            pass(ctx, &findings[side], &findings[side].usual, GA_ROUNDING);
    }
    if (ctx->is_narrower_than_inputs && !findings[1].cause &&
        (findings[1].verdict == GA_ROUNDING || findings[1].verdict == GA_IMPRECISE))
        ga_name_half_storage(ctx, &findings[1]);
    return GA_OK;
}

/* Where rounding has no bound, there are no shares to compare. */
static int closer_of(const ga_finding findings[2])
{
    const bool has_shares = findings[0].usual.summed_share + findings[1].usual.summed_share > 0;
    for (int side = 0; side < 2; side++) {
        const ga_tally *own = &findings[side].usual;
        const ga_tally *other = &findings[!side].usual;
        if (has_shares ? own->summed_share * CLEARLY_CLOSER < other->summed_share
                       : findings[side].verdict == GA_ROUNDING &&
                             own->max_error * CLEARLY_CLOSER < other->max_error)
            return side;
    }
    return -1;
}

/* The tally that a verdict quotes. */
static const ga_tally *tally_of(const ga_finding *finding)
{
    return finding->verdict == GA_WRONG && finding->lenient.beyond > 0 ? &finding->lenient
                                                                       : &finding->usual;
}

bool ga_verdict_is_worse(ga_verdict verdict, ga_verdict other)
{
    static const int severity[] = {[GA_IDENTICAL] = 0,
                                   [GA_ROUNDING] = 1,
                                   [GA_UNDECIDED] = 2,
                                   [GA_IMPRECISE] = 3,
                                   [GA_WRONG] = 4};
    return severity[verdict] > severity[other];
}

static const ga_finding *worse_of(const ga_finding findings[2])
{
    if (findings[0].verdict != findings[1].verdict)
        return &findings[ga_verdict_is_worse(findings[1].verdict, findings[0].verdict)];
    return &findings[ga_tally_is_worse(tally_of(&findings[1]), tally_of(&findings[0]))];
}

/* The whole digits that a relative error leaves, up to those that the type has. */
static int32_t digits_of(double relative, ga_dtype dtype)
{
    const double most =
        ga_dtype_is_integer(dtype) ? ga_type(dtype)->digits : -log10(ga_dtype_roundoff(dtype));
    return relative < 1 ? (int32_t)fmin(-log10(relative), most) : 0;
}

/* The worst cell of a wrong result counts against its own size, however small that is beside
 * the others, as far as its allowance lets that be checked. */
static double relative_error_of(const ga_verdict_context *ctx, const ga_finding *finding)
{
    const ga_tally *tally = &finding->usual;
    if (ga_cancels(ctx))
        return tally->worst_share * ctx->trace.terms_share;
    if (tally->beyond == 0 || finding->verdict != GA_WRONG)
        return tally->relative_error;
    const ga_scalar exact = ga_cell_of(ctx->comparison->reference, tally->worst);
    const double allowed = tally->worst_error / tally->worst_share;
    return fmax(tally->relative_error,
                tally->worst_error / fmax(hypot(exact.re, exact.im), allowed / GA_LOOSE_SHARE));
}

static void count_digits(const ga_verdict_context *ctx, const ga_finding *worse)
{
    ga_comparison *c = ctx->comparison;
    const ga_dtype dtype = ctx->stored;
    c->cancels = ga_cancels(ctx);
    c->digits = digits_of(worse->checked, dtype);
    for (int side = 0; side < 2; side++) {
        const ga_finding *finding = &ctx->findings[side];
        const bool has_numbers = finding->usual.nans < ga_checked_cells(&ctx->usual);
        c->right_digits[side] = has_numbers ? digits_of(relative_error_of(ctx, finding), dtype) : 0;
    }
    if (worse->verdict == GA_IMPRECISE)
        c->digits = (int32_t)ga_min(c->digits, c->right_digits[worse->side]);
}

static void blame_step(const ga_verdict_context *ctx, const ga_finding *worse)
{
    ga_comparison *c = ctx->comparison;
    const int32_t step = worse->cause == GA_CAUSE_OVERFLOW
                             ? ctx->usual.facts.hazards[GA_MAY_OVERFLOW]
                         : worse->cause == GA_CAUSE_NAN ? ctx->usual.facts.hazards[GA_MAKES_NAN]
                                                        : ctx->trace.lost_at;
    const ga_node *node = ga_node_at(ctx->references->graph, step);
    c->undecided_cells = worse->verdict == GA_UNDECIDED ? worse->undecided : 0;
    c->step_column = c->step_length = 0;
    if (c->undecided_cells == 0 || !node)
        return;
    const char *text = ctx->references->formula->text;
    c->step_column = ga_text_column(text, node->place.start);
    c->step_length = ga_text_column(text + node->place.start, node->place.length) - 1;
    if (ctx->references->has_lines) {
        c->parting_line = ga_moment_of_step(ctx, step).line;
        c->parting_pass = ga_moment_of_step(ctx, step).pass;
    }
}

static ga_status conclude(const ga_verdict_context *ctx)
{
    ga_comparison *c = ctx->comparison;
    const ga_finding *worse =
        ctx->references->is_about_second ? &ctx->findings[1] : worse_of(ctx->findings);
    const ga_tally *tally = tally_of(worse);
    const ga_reference *shown = tally == &worse->lenient ? &ctx->lenient : &ctx->usual;
    GA_TRY(ga_spread_sample(ctx, shown->value, &c->reference));
    GA_TRY(ga_spread_sample(ctx, shown->allowed, &c->allowed));
    ga_note_pages(c);
    c->reference->pages = c->allowed->pages = c->pages;
    c->is_sampled = ctx->sample.count > 0;
    c->verdict =
        worse->verdict == GA_ROUNDING && c->differing_cells == 0 ? GA_IDENTICAL : worse->verdict;
    c->cause = worse->cause;
    c->worst_row = tally->worst / c->reference->cols;
    c->worst_col = tally->worst % c->reference->cols;
    c->closer = ctx->has_other_choices ? -1 : closer_of(ctx->findings);
    for (int side = 0; side < 2; side++) {
        const ga_finding *finding = &ctx->findings[side];
        c->verdicts[side] = finding->verdict;
        c->wrong_cells[side] = finding->verdict == GA_WRONG ? tally_of(finding)->beyond : 0;
        c->max_error[side] = finding->usual.max_error;
    }
    count_digits(ctx, worse);
    blame_step(ctx, worse);
    ga_describe_verdict(ctx, worse);
    return GA_OK;
}

static bool jumps(const ga_graph *graph, const ga_node *node)
{
    (void)graph;
    if (node->kind == GA_NODE_SORT || node->kind == GA_NODE_TALLY)
        return node->statistic.gives_places || node->statistic.has_edges;
    return node->kind == GA_NODE_MAP && (ga_op_has(node->op, GA_JUMPS) || node->op == GA_OP_MOD ||
                                         node->op == GA_OP_REM || node->op == GA_OP_ATAN2);
}

ga_status ga_verify(ga_comparison *comparison, const ga_reference_source *references,
                    const ga_observer *observer, ga_error *error)
{
    ga_verdict_context ctx = {
        .comparison = comparison, .references = references, .observer = observer, .error = error};
    ctx.printing =
        ga_allow_printing(references->given, comparison->runs[1]->result->dtype, observer);
    ctx.half = ga_coarsest_half(references->graph);
    ctx.stored = ga_graph_result(references->graph)->shape.dtype;
    ctx.has_jumps = ga_last_steps(references->graph, jumps, &(int32_t){0}, 1) > 0;
    ga_survey_difference(comparison);
    ga_status status = investigate(&ctx);
    if (status == GA_OK)
        status = conclude(&ctx);
    ga_reference_release(&ctx.usual);
    ga_reference_release(&ctx.lenient);
    ga_matrix_release(ctx.findings[0].aligned);
    ga_matrix_release(ctx.findings[1].aligned);
    free(ctx.open_cells);
    return status;
}
