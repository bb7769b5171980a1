/* A comparison in words. */
#include "core/dtype.h"
#include "core/error.h"
#include "core/format.h"
#include "core/matrix.h"
#include "verify/findings.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#define SAY(field, ...) ga_append(field, sizeof(field), __VA_ARGS__)

static void say_who(ga_comparison *c, int side, const char *fault)
{
    const char *other =
        c->verdicts[!side] == GA_ROUNDING ? "right" : ga_verdict_name(c->verdicts[!side]);
    const bool is_alone = c->runs[0]->result == c->runs[1]->result;
    if (c->verdicts[0] == c->verdicts[1] && !is_alone)
        SAY(c->sentence, "Both results are %s.", fault);
    else if (c->verdicts[!side] == GA_UNDECIDED || is_alone)
        SAY(c->sentence, "The %s is %s.", c->runs[side]->label, fault);
    else
        SAY(c->sentence, "The %s is %s; the %s is %s.", c->runs[side]->label, fault,
            c->runs[!side]->label, other);
}

/* For a result that no cause explains: the test that it failed. */
static void describe_failure(const ga_inquiry *q, const ga_finding *finding)
{
    ga_comparison *c = q->comparison;
    const ga_tally *tally = &finding->tally;
    const bool is_wrong = c->verdict == GA_WRONG;
    const char *limit = is_wrong ? "the most that rounding can explain" : "what is usual";
    const bool has_ratio = tally->worst_share >= 2 && isfinite(tally->worst_share);
    char times[GA_TEXT_SIZE];
    char all[GA_TEXT_SIZE];
    if (is_wrong && tally->beyond > 0 && ga_checked_cells(&q->reference) == 1)
        SAY(c->sentence, " Rounding cannot explain it.");
    else if (is_wrong && tally->beyond > 0)
        SAY(c->sentence, " Rounding cannot explain %s of %s%s cells.",
            ga_format_count(tally->beyond, NULL, times),
            ga_format_count(ga_checked_cells(&q->reference), NULL, all),
            c->is_sampled ? " checked" : "");
    else if (isinf(tally->backward_error))
        SAY(c->sentence, " It does not solve the system: some cells are not finite.");
    else if (tally->backward_error > tally->backward_allowed)
        SAY(c->sentence, " It %s: its residual is %s× %s.",
            is_wrong ? "does not solve the system" : "solves the system loosely",
            ga_format_figure(tally->backward_error / tally->backward_allowed, times), limit);
    else if (tally->norm_share > 1)
        SAY(c->sentence, " The norm of its error is %s× %s in a Fourier transform.",
            ga_format_figure(tally->norm_share, times), limit);
    else
        SAY(c->sentence,
            " It errs %s%s than is usual. That takes a shortcut such as fast math, rounding that "
            "mostly goes one way as in a long sum of like terms, or a fault.",
            has_ratio ? ga_format_figure(tally->worst_share, times) : "",
            has_ratio ? "× more" : "more");
}

static void describe_fault(const ga_inquiry *q, const ga_finding *finding)
{
    ga_comparison *c = q->comparison;
    const ga_run_record *run = c->runs[finding->side];
    char got[GA_TEXT_SIZE];
    char exact[GA_TEXT_SIZE];
    ga_format_scalar(ga_matrix_get(run->result, c->worst_row, c->worst_col), run->result->dtype, 0,
                     got);
    ga_format_scalar(ga_matrix_get(c->reference, c->worst_row, c->worst_col), run->result->dtype, 0,
                     exact);
    say_who(c, finding->side, ga_verdict_name(c->verdict));
    if (finding->explanation[0])
        SAY(c->sentence, " %s", finding->explanation);
    else
        describe_failure(q, finding);
    if (finding->tally.beyond > 0 || finding->cause)
        SAY(c->sentence,
            " At row %" PRId64 ", column %" PRId64 ", the %s has %s where %s is right.",
            c->worst_row + 1, c->worst_col + 1, run->label, got, exact);
}

static void describe_rounding(ga_comparison *c, int64_t cells)
{
    char difference[GA_TEXT_SIZE];
    char differing[GA_TEXT_SIZE];
    char all[GA_TEXT_SIZE];
    ga_format_figure(c->max_difference, difference);
    if (c->max_difference == 0) {
        SAY(c->sentence, "Rounding only: the results differ in nothing but the signs of zeros%s.",
            ga_dtype_is_complex(c->reference->dtype) ? " or the parts of infinities and NaN" : "");
        return;
    }
    if (cells == 1)
        SAY(c->sentence, "Rounding only: the results differ by %s.", difference);
    else
        SAY(c->sentence, "Rounding only: %s of %s cells differ%s, by at most %s.",
            ga_format_count(c->differing_cells, NULL, differing), ga_format_count(cells, NULL, all),
            c->differing_cells == 1 ? "s" : "", difference);
    if (c->closer >= 0)
        SAY(c->sentence, " The %s is closer to the exact result.", c->runs[c->closer]->label);
    else
        SAY(c->sentence, " Both are about as close to the exact result.");
}

static void describe_doubt(const ga_inquiry *q, const ga_finding *finding)
{
    ga_comparison *c = q->comparison;
    const double condition = q->reference.facts.condition;
    SAY(c->sentence,
        "Undecided: the problem is so ill-conditioned%s that rounding alone could give almost any "
        "result.",
        condition > 0 ? "" : ", or so close to overflow,");
    char figure[GA_TEXT_SIZE];
    if (condition > 0)
        SAY(c->sentence, " Its condition number is about %s.", ga_format_figure(condition, figure));
    if (finding->tally.backward_allowed > 0)
        SAY(c->sentence, " The residual is small, so the result solves a nearby problem.");
}

static void describe_coverage(const ga_inquiry *q)
{
    ga_comparison *c = q->comparison;
    const ga_facts *facts = &q->reference.facts;
    char figure[GA_TEXT_SIZE];
    if (c->is_sampled)
        SAY(c->coverage,
            "%d of %" PRId64
            " rows were checked against the reference: the first and last, %s, and "
            "others at random.",
            q->sample.count, c->reference->rows,
            q->is_projected ? "those that stand out when all cells are compared and put to a "
                              "random projection"
                            : "those in which the results differ most");
    else if (facts->condition > 0)
        SAY(c->coverage,
            "Every cell was checked, and the residual. The condition number is about %s.",
            ga_format_figure(facts->condition, figure));
    else
        SAY(c->coverage, "Every cell was checked%s.",
            isfinite(facts->norm_allowed) ? ", and the norm of the error" : "");
}

/* Two short sentences stay together, unless the first is the news. */
static void split_sentence(ga_comparison *c)
{
    const char *stop = strstr(c->sentence, ". ");
    const bool splits =
        stop && (c->verdict != GA_ROUNDING || strlen(c->sentence) >= sizeof c->headline);
    SAY(c->headline, "%.*s", splits ? (int)(stop + 1 - c->sentence) : (int)sizeof c->headline,
        c->sentence);
    SAY(c->detail, "%s", splits ? stop + 2 : "");
}

void ga_describe_verdict(const ga_inquiry *q, const ga_finding *finding)
{
    ga_comparison *c = q->comparison;
    c->sentence[0] = c->headline[0] = c->detail[0] = c->coverage[0] = '\0';
    if (c->verdict == GA_WRONG || c->verdict == GA_IMPRECISE)
        describe_fault(q, finding);
    else if (c->verdict == GA_UNDECIDED)
        describe_doubt(q, finding);
    else if (c->verdict == GA_IDENTICAL)
        SAY(c->sentence, "Identical: the %s and the %s give the same bits, and %s.",
            c->runs[0]->label, c->runs[1]->label,
            c->max_error[0] == 0 && !c->is_sampled
                ? "both equal the reference"
                : "both are within rounding of the exact result");
    else
        describe_rounding(c, c->reference->rows * c->reference->cols);
    split_sentence(c);
    describe_coverage(q);
}

const char *ga_verdict_name(ga_verdict verdict)
{
    static const char *const names[] = {"identical", "rounding", "imprecise", "wrong", "undecided"};
    return (size_t)verdict < GA_COUNT(names) ? names[verdict] : "unknown";
}

const char *ga_cause_name(ga_cause cause)
{
    static const char *const names[] = {
        NULL,       "transposed",    "scaled",      "unwritten",     "shifted",        "nan",
        "tf32",     "float32",       "resize-grid", "out-of-bounds", "input-changed",  "block",
        "stripe",   "dropped-terms", "conjugate",   "fft-sign",      "float16",        "bfloat16",
        "in-order", "flush-to-zero", "fast-math",   "norm-wise",     "printed-inputs", "overflow"};
    return (size_t)cause < GA_COUNT(names) ? names[cause] : NULL;
}
