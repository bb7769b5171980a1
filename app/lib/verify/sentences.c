/* A comparison in words. */
#include "core/error.h"
#include "core/format.h"
#include "core/matrix.h"
#include "verify/findings.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* Appends to the sentence of the comparison `c`. */
#define SAY(...) GA_APPEND(c->sentence, __VA_ARGS__)

static void say_who(ga_comparison *c, int side, const char *fault)
{
    const char *other =
        c->verdicts[!side] == GA_ROUNDING ? "right" : ga_verdict_name(c->verdicts[!side]);
    const bool is_alone = c->runs[0]->result == c->runs[1]->result;
    if (c->verdicts[0] == c->verdicts[1] && !is_alone)
        SAY("Both results are %s.", fault);
    else if (c->verdicts[!side] == GA_UNDECIDED || is_alone)
        SAY("The %s is %s.", c->runs[side]->label, fault);
    else
        SAY("The %s is %s; the %s is %s.", c->runs[side]->label, fault, c->runs[!side]->label,
            other);
}

/* For a result that no cause explains: the test that it failed. */
static void describe_failure(const ga_verdict_context *ctx, const ga_finding *finding)
{
    ga_comparison *c = ctx->comparison;
    const bool is_wrong = c->verdict == GA_WRONG;
    const ga_tally *tally = is_wrong ? &finding->lenient : &finding->usual;
    const bool has_ratio = tally->worst_share >= 2 && isfinite(tally->worst_share);
    if (is_wrong && tally->beyond > 0 && ga_checked_cells(&ctx->usual) == 1)
        SAY(" Rounding cannot explain it.");
    else if (is_wrong && tally->beyond > 0)
        SAY(" Rounding cannot explain %s of %s%s cells.", ga_count_text(tally->beyond, NULL),
            ga_count_text(ga_checked_cells(&ctx->usual), NULL), c->is_sampled ? " checked" : "");
    else if (isinf(tally->backward_error))
        SAY(" It does not solve the system: some cells are not finite.");
    else if (tally->backward_error > tally->backward_allowed)
        SAY(" It %s: its residual is %s× %s.",
            is_wrong ? "does not solve the system" : "solves the system loosely",
            ga_figure_text(tally->backward_error / tally->backward_allowed),
            is_wrong ? "the most that rounding can explain" : "what is usual");
    else
        SAY(" It errs %s%s than is usual. That takes a less careful method, a long sum in an "
            "unlucky order, or a slight fault.",
            has_ratio ? ga_figure_text(tally->worst_share) : "", has_ratio ? "× more" : "more");
}

static void describe_fault(const ga_verdict_context *ctx, const ga_finding *finding)
{
    ga_comparison *c = ctx->comparison;
    const ga_run_record *run = c->runs[finding->side];
    const int32_t root = ctx->usual.facts.hazards[GA_MAY_LEAVE_DOMAIN];
    char got[GA_TEXT_SIZE];
    char exact[GA_TEXT_SIZE];
    ga_format_scalar(ga_matrix_get(ga_result_of(ctx, finding), c->worst_row, c->worst_col),
                     run->result->dtype, 0, got);
    ga_format_scalar(ga_matrix_get(c->reference, c->worst_row, c->worst_col), run->result->dtype, 0,
                     exact);
    say_who(c, finding->side, ga_verdict_name(c->verdict));
    if (finding->explanation[0])
        SAY(" %s", finding->explanation);
    else
        describe_failure(ctx, finding);
    const bool is_unexplained =
        !finding->cause || finding->cause == GA_CAUSE_BLOCK || finding->cause == GA_CAUSE_STRIPE;
    if (c->verdict == GA_WRONG && is_unexplained && !finding->is_settled)
        SAY("%s", ga_hint_on_wholes(ctx, finding));
    if (finding->cause == GA_CAUSE_NAN && root > 0)
        SAY(" Rounding can make the argument of %s negative: guard it with max(…, 0).",
            ga_step_text(ctx, root));
    if (finding->aligned && ctx->has_other_choices)
        SAY(" Its signs and its order were first made those of the reference.");
    if (finding->usual.beyond > 0 || (finding->cause && !finding->is_settled))
        SAY(" At %s, the %s has %s where %s is right.",
            ga_place_text(c->worst_row, c->worst_col, c->page_rows), run->label, got, exact);
}

static void describe_rounding(ga_comparison *c, int64_t cells)
{

    const char *difference = ga_figure_text(c->max_difference);
    if (c->verdicts[0] != GA_ROUNDING) { /* the verdict is about the second alone */
        SAY("Rounding only: the %s is right, where the %s is %s.", c->runs[1]->label,
            c->runs[0]->label, ga_verdict_name(c->verdicts[0]));
        return;
    }
    if (c->max_difference == 0) {
        SAY("Rounding only: the results differ in nothing but the signs of zeros%s.",
            ga_dtype_is_complex(c->reference->dtype) ? " or the parts of infinities and NaN" : "");
        return;
    }
    if (cells == 1)
        SAY("Rounding only: the results differ by %s.", difference);
    else
        SAY("Rounding only: %s of %s cells differ%s, by at most %s.",
            ga_count_text(c->differing_cells, NULL), ga_count_text(cells, NULL),
            c->differing_cells == 1 ? "s" : "", difference);
    if (c->closer >= 0)
        SAY(" The %s is closer to the exact result.", c->runs[c->closer]->label);
    else
        SAY(" Both are about as close to the exact result.");
}

/* "all 90,000 cells", "3 of 128 checked cells", "the result". */
static const char *cells_words(const ga_verdict_context *ctx, int64_t count,
                               char text[2 * GA_TEXT_SIZE])
{
    const int64_t cells = ga_checked_cells(&ctx->usual);
    if (cells == 1)
        return "its one cell";
    if (cells == 2 && count == 2)
        return "both cells";
    ga_print(text, 2 * GA_TEXT_SIZE, "%s%s %s%s cells",
             count < cells ? ga_count_text(count, NULL) : "all", count < cells ? " of" : "",
             ga_count_text(cells, NULL), ctx->sample.count > 0 ? " checked" : "");
    return text;
}

static void say_source_of_nan(const ga_verdict_context *ctx)
{
    ga_comparison *c = ctx->comparison;
    const int32_t step = ctx->usual.facts.hazards[GA_MAKES_NAN];
    char words[256];
    if (ga_name_nan_inputs(ctx->references, words, sizeof words))
        SAY(" The input has NaN in %s.", words);
    else if (step > 0)
        SAY(" The NaN comes from %s.", ga_step_text(ctx, step));
}

static void describe_doubt(const ga_verdict_context *ctx, const ga_finding *finding)
{
    ga_comparison *c = ctx->comparison;
    const double condition = ctx->usual.facts.condition;
    const ga_node *node = ga_node_at(ctx->references->graph, ctx->trace.lost_at);
    char buffer[2 * GA_TEXT_SIZE];
    const char *cells = cells_words(ctx, finding->undecided, buffer);
    if (finding->cause == GA_CAUSE_NAN) {
        SAY("Undecided: the result has NaN in %s, which checks nothing.",
            cells_words(ctx, finding->usual.nans, buffer));
        say_source_of_nan(ctx);
    } else if (finding->cause == GA_CAUSE_OVERFLOW) {
        SAY("Undecided: %s, which spoils %s. The exact result is finite; rescale, or rewrite the "
            "expression so that it stays in range.",
            finding->explanation, cells);
    } else if (finding->cause) {
        SAY("Undecided: too few digits can be checked in %s. %s", cells, finding->explanation);
    } else if (ctx->open_cells) {
        SAY("Undecided: a factorisation leaves its signs, order, basis or pivots open, and other "
            "choices change %s. Judge the factors themselves, or something that does not depend on "
            "the choice.",
            cells);
    } else if (node && ctx->trace.lost_at == ctx->usual.facts.hazards[GA_MAY_OVERFLOW]) {
        SAY("Undecided: %s overflows even the reference, so that too few digits can be checked in "
            "%s. Rescale, or rewrite the expression so that it stays in range.",
            ga_step_text(ctx, ctx->trace.lost_at), cells);
    } else if (node) {
        SAY("Undecided: the digits are lost at %s, so that too few can be checked in %s. The "
            "problem is so ill-conditioned there that rounding alone could give this result.",
            ga_step_text(ctx, ctx->trace.lost_at), cells);
    } else {
        SAY("Undecided: too few digits can be checked in %s. %s", cells,
            ctx->printing.digits > 0 ? "Print the result with more digits."
                                     : "The problem is ill-conditioned, or close to overflow.");
    }
    if (condition > 0 && !finding->cause)
        SAY(" Its condition number is about %s.", ga_figure_text(condition));
    if (finding->usual.backward_allowed > 0 && !finding->cause &&
        finding->usual.backward_error <= finding->usual.backward_allowed)
        SAY(" The residual is small, so the result solves a nearby problem.");
}

static void describe_digits(const ga_verdict_context *ctx, const ga_finding *finding)
{
    ga_comparison *c = ctx->comparison;
    const int32_t right = c->right_digits[finding->side];
    const char *whose = c->cancels ? " of its terms" : "";

    char cells[2 * GA_TEXT_SIZE];
    const char *digits = ga_count_text(c->digits, "digit");
    if (c->verdict == GA_WRONG && c->digits == 0)
        SAY(" The problem keeps no digit, but rounding errs less than that.");
    else if (c->verdict == GA_WRONG && right == 0)
        SAY(" No digit is right; %s%s could be checked.", digits, whose);
    else if (c->verdict == GA_WRONG && right < c->digits)
        SAY(" Only %d of the %s checked %s right.", right, digits, right == 1 ? "is" : "are");
    else if (c->verdict == GA_WRONG)
        SAY(" It is right to %s, where correct arithmetic gives more.",
            ga_count_text(right, "digit"));
    else if (c->verdict != GA_UNDECIDED)
        SAY(" Checked to %s%s.", digits, whose);
    if (c->verdict == GA_WRONG || c->verdict == GA_UNDECIDED)
        return;
    /* A residual of ten allowances is as good a zero as a backward stable method gives. */
    if (c->cancels)
        SAY(" They cancel, and the result is %s.",
            finding->usual.largest <= 10 * finding->usual.largest_allowance ? "zero within rounding"
                                                                            : "close to zero");
    if (finding->usual.infinities > 0)
        SAY(" An infinity is right in %s%s.", cells_words(ctx, finding->usual.infinities, cells),
            ctx->usual.facts.hazards[GA_MAY_OVERFLOW] ? ", by overflow" : "");
    if (finding->usual.nans == 0)
        return;
    SAY(" NaN is right in %s.", cells_words(ctx, finding->usual.nans, cells));
    say_source_of_nan(ctx);
}

static void describe_jumps(const ga_verdict_context *ctx, const ga_finding *finding)
{
    ga_comparison *c = ctx->comparison;
    char cells[2 * GA_TEXT_SIZE];
    const bool passes = c->verdict == GA_IDENTICAL || c->verdict == GA_ROUNDING;
    if (passes && finding->usual.excused > 0)
        SAY(" %s %s.",
            ctx->usual.facts.structure.kind == GA_PLACES
                ? "A tie, or one within rounding, goes another way in"
                : "Values at the edges of bins fall another way in",
            cells_words(ctx, finding->usual.excused, cells));
    if (passes && !c->cancels && ctx->has_jumps && finding->usual.undecided > 0)
        SAY(" That leaves out %s, where rounding has changed the outcome of a test.",
            cells_words(ctx, finding->usual.undecided, cells));
}

static void describe_coverage(const ga_verdict_context *ctx)
{
    ga_comparison *c = ctx->comparison;
    const double condition = ctx->usual.facts.condition;
    if (c->is_sampled)
        GA_APPEND(c->coverage,
                  "%d of %" PRId64
                  " rows were checked against the reference: the first and last, %s, and "
                  "others at random.",
                  ctx->sample.count, c->reference->rows,
                  ctx->is_projected
                      ? "those that stand out when all cells are compared and put to a "
                        "random projection"
                      : "those in which the results differ most");
    else if (condition > 0)
        GA_APPEND(c->coverage,
                  "Every cell was checked, and the residual. The condition number is about %s.",
                  ga_figure_text(condition));
    else
        GA_APPEND(c->coverage, "Every cell was checked.");
}

/* The headline is the first sentence, or both of a short verdict of `rounding`. */
static size_t headline_length(const ga_comparison *c)
{
    const char *stop = strstr(c->sentence, ". ");
    const bool splits =
        stop && (c->verdict != GA_ROUNDING || strlen(c->sentence) >= sizeof c->headline);
    return splits ? (size_t)(stop + 1 - c->sentence) : strlen(c->sentence);
}

void ga_describe_verdict(const ga_verdict_context *ctx, const ga_finding *finding)
{
    ga_comparison *c = ctx->comparison;
    c->sentence[0] = c->headline[0] = c->detail[0] = c->coverage[0] = '\0';
    if (c->verdict == GA_WRONG || c->verdict == GA_IMPRECISE)
        describe_fault(ctx, finding);
    else if (c->verdict == GA_UNDECIDED)
        describe_doubt(ctx, finding);
    else if (c->verdict == GA_IDENTICAL)
        SAY("Identical: the %s and the %s give the same bits, and %s.", c->runs[0]->label,
            c->runs[1]->label,
            c->max_error[0] == 0 && !c->is_sampled
                ? "both equal the reference"
                : "both are within rounding of the exact result");
    else if (ctx->has_other_choices && c->verdicts[0] == GA_ROUNDING)
        SAY("Rounding only: both results are right, though the answer is not unique.");
    else
        describe_rounding(c, c->reference->rows * c->reference->cols);
    const size_t length = headline_length(c);
    if (ga_result_of(ctx, finding)->dtype != GA_LOGICAL)
        describe_digits(ctx, finding);
    describe_jumps(ctx, finding);
    GA_APPEND(c->headline, "%.*s", (int)length, c->sentence);
    GA_APPEND(c->detail, "%s", c->sentence + length + (c->sentence[length] == ' '));
    describe_coverage(ctx);
}
