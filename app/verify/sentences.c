/* A comparison in words. */
#include "core/dtype.h"
#include "core/error.h"
#include "core/format.h"
#include "core/matrix.h"
#include "verify/findings.h"

#include <inttypes.h>
#include <string.h>

#define SAY(field, ...) ga_append(field, sizeof(field), __VA_ARGS__)

/* Smaller ratios are within the noise of timing. */
#define NOTICEABLE_RATIO 1.05

static void say_who(ga_comparison *c, int side, const char *fault)
{
    const char *other =
        c->verdicts[!side] == GA_ROUNDING ? "right" : ga_verdict_name(c->verdicts[!side]);
    if (c->verdicts[0] == c->verdicts[1])
        SAY(c->sentence, "Both results are %s.", fault);
    else
        SAY(c->sentence, "The %s is %s; the %s is %s.", c->runs[side]->label, fault,
            c->runs[!side]->label, other);
}

static void describe_fault(ga_comparison *c, const ga_finding *finding, int64_t cells)
{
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
    else if (c->verdict == GA_WRONG)
        SAY(c->sentence, " Rounding cannot explain %" PRId64 " of %" PRId64 " cells.",
            c->wrong_cells[finding->side], cells);
    else
        SAY(c->sentence, " It errs more than is usual, though rounding that mostly goes one way, "
                         "as in a long sum of like terms, could explain it.");
    SAY(c->sentence, " At row %" PRId64 ", column %" PRId64 ", the %s has %s where %s is right.",
        c->worst_row + 1, c->worst_col + 1, run->label, got, exact);
}

static void describe_rounding(ga_comparison *c, int64_t cells)
{
    char difference[GA_TEXT_SIZE];
    ga_format_figure(c->max_difference, difference);
    if (c->max_difference == 0) {
        SAY(c->sentence, "Rounding only: the results differ in nothing but the signs of zeros%s.",
            ga_dtype_is_complex(c->reference->dtype) ? " or the parts of infinities and NaN" : "");
        return;
    }
    if (cells == 1)
        SAY(c->sentence, "Rounding only: the results differ by %s.", difference);
    else
        SAY(c->sentence, "Rounding only: %" PRId64 " of %" PRId64 " cells differ%s, by at most %s.",
            c->differing_cells, cells, c->differing_cells == 1 ? "s" : "", difference);
    if (c->closer >= 0)
        SAY(c->sentence, " The %s is closer to the exact result.", c->runs[c->closer]->label);
    else
        SAY(c->sentence, " Both are about as close to the exact result.");
}

void ga_describe_verdict(ga_comparison *c, const ga_finding *finding)
{
    const int64_t cells = c->reference->rows * c->reference->cols;
    c->sentence[0] = '\0';
    if (c->verdict == GA_WRONG || c->verdict == GA_IMPRECISE)
        describe_fault(c, finding, cells);
    else if (c->verdict == GA_UNDECIDED)
        SAY(c->sentence, "Undecided: the problem is so ill-conditioned, or so close to overflow, "
                         "that rounding alone could give almost any result.");
    else if (c->verdict == GA_IDENTICAL)
        SAY(c->sentence, "Identical: the %s and the %s give the same bits, and %s.",
            c->runs[0]->label, c->runs[1]->label,
            c->max_error[0] == 0 ? "both equal the reference"
                                 : "both are within rounding of the exact result");
    else
        describe_rounding(c, cells);
}

static void say_ratio(ga_comparison *c, double base_ms, double ms)
{
    char figure[GA_TEXT_SIZE];
    const double ratio = base_ms > ms ? base_ms / ms : ms / base_ms;
    if (ratio >= NOTICEABLE_RATIO)
        SAY(c->speed, "%s× %s", ga_format_figure(ratio, figure),
            base_ms > ms ? "faster" : "slower");
    else
        SAY(c->speed, "about as fast");
}

static bool ran_alike(const ga_run_record *a, const ga_run_record *b)
{
    return a->is_gpu == b->is_gpu && strcmp(a->device, b->device) == 0 &&
           strcmp(a->variant, b->variant) == 0 && a->tiles == b->tiles &&
           memcmp(a->block, b->block, sizeof a->block) == 0;
}

void ga_describe_speed(ga_comparison *c)
{
    c->speed[0] = '\0';
    /* The sentence is about the GPU, whichever side it is on. */
    const int side = c->runs[0]->is_gpu && !c->runs[1]->is_gpu ? 0 : 1;
    const ga_run_record *run = c->runs[side];
    const ga_run_record *base = c->runs[!side];
    if (c->verdict == GA_WRONG || run->kernel.median <= 0 || base->kernel.median <= 0)
        return;
    if (ran_alike(run, base)) {
        SAY(c->speed, "Both sides ran the same code (%s), so there is no speed-up.", run->variant);
        return;
    }
    SAY(c->speed, "The %s is ", run->label);
    say_ratio(c, base->total.median, run->total.median);
    SAY(c->speed, " %s, and ", run->is_gpu ? "with transfers" : "in total");
    say_ratio(c, base->kernel.median, run->kernel.median);
    SAY(c->speed, " for the kernel alone, against the %s (%s", base->label, base->variant);
    if (base->threads > 0)
        SAY(c->speed, ", %d thread%s", base->threads, base->threads == 1 ? "" : "s");
    SAY(c->speed, ").");
    if (run->kernel.samples == 1 || base->kernel.samples == 1)
        SAY(c->speed, " This is rough: %s timed only once.",
            run->kernel.samples == base->kernel.samples ? "each was" : "one side was");
}

const char *ga_verdict_name(ga_verdict verdict)
{
    static const char *const names[] = {"identical", "rounding", "imprecise", "wrong", "undecided"};
    return (size_t)verdict < GA_COUNT(names) ? names[verdict] : "unknown";
}

const char *ga_cause_name(ga_cause cause)
{
    static const char *const names[] = {NULL,  "transposed", "scaled",  "unwritten",  "shifted",
                                        "nan", "tf32",       "float32", "resize-grid"};
    return (size_t)cause < GA_COUNT(names) ? names[cause] : NULL;
}
