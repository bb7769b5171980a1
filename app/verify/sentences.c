/* A comparison in words. */
#include "core/dtype.h"
#include "core/error.h"
#include "core/format.h"
#include "core/matrix.h"
#include "verify/findings.h"

#include <inttypes.h>
#include <string.h>

#define SAY(field, ...) ga_append(field, sizeof(field), __VA_ARGS__)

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
    c->sentence[0] = c->headline[0] = c->detail[0] = '\0';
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
    const char *stop = strstr(c->sentence, ". ");
    const bool runs_long = stop && (c->verdict == GA_WRONG || c->verdict == GA_IMPRECISE);
    SAY(c->headline, "%.*s", runs_long ? (int)(stop + 1 - c->sentence) : (int)sizeof c->headline,
        c->sentence);
    SAY(c->detail, "%s", runs_long ? stop + 2 : "");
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
