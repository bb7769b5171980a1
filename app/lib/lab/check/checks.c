/* The launches that make up one verdict. Memory that a kernel must not read holds another poison in
 * each. Where a result is wrong, further launches change one thing at a time, to find its cause. */
#include "core/dtype.h"
#include "core/format.h"
#include "core/matrix.h"
#include "lab/check/experiment.h"
#include "platform/threads.h"

#include <math.h>
#include <string.h>

enum { REPEATS = 3 };
#define LAUNCHING_MS 2000.0 /* for one case, beyond the launches with each poison */
#define GROSS_SHARE 0.01    /* of a cell: far more than another order of summation changes */

typedef struct check {
    ga_experiment *e;
    const ga_case *inputs;
    ga_evidence *evidence;
    ga_error *error;
} check;

static const struct {
    ga_cause cause;
    const char *headline, *advice;
} regions[GA_REGION_COUNT] = {
    [GA_GUARD_ZONES] = {GA_CAUSE_OUT_OF_BOUNDS, "The kernel is wrong: it reads out of bounds.",
                        "Its result depends on what lies outside its matrices. Check the index "
                        "into the inputs."},
    [GA_SHARED_MEMORY] = {GA_CAUSE_UNINITIALISED,
                          "The kernel is wrong: it reads shared memory before it is written.",
                          "Is a __syncthreads() missing, or a first value?"},
    [GA_UNSET_RESULTS] =
        {GA_CAUSE_UNINITIALISED, "The kernel is wrong: it reads its result before writing it.",
         "The result is not zeroed first. If the kernel adds to it, have it zeroed."},
    [GA_UNSET_SCRATCH] = {GA_CAUSE_UNINITIALISED,
                          "The kernel is wrong: it reads scratch memory before writing it.",
                          "If that should start as zeros, bind it to zeros:CELLS."}};

void ga_evidence_free(ga_evidence *evidence)
{
    ga_outcome_free(&evidence->outcome);
    ga_comparison_free(evidence->comparison);
    evidence->comparison = NULL;
}

static ga_poisoning everywhere(ga_poison poison)
{
    return (ga_poisoning){{poison, poison, poison, poison}};
}

void ga_start_afresh(ga_experiment *e)
{
    e->has_launched = false;
    if (e->program->has_host_code)
        ga_link_end(e->link);
}

bool ga_have_same_bits(const ga_launch_outcome *a, const ga_launch_outcome *b)
{
    for (int i = 0; i < GA_MAX_KERNEL_RESULTS && a->results[i]; i++)
        if (!ga_matrix_has_shape(b->results[i], ga_matrix_shape(a->results[i])) ||
            memcmp(a->results[i]->cells, b->results[i]->cells, ga_matrix_bytes(a->results[i])) != 0)
            return false;
    return true;
}

static bool does_damage(const ga_launch_outcome *outcome)
{
    return outcome->inspection.stray.count > 0 || outcome->inspection.changed.count > 0;
}

static bool is_within_allowance(const ga_launch_outcome *outcome, const ga_comparison *c)
{
    const ga_matrix *result = outcome->results[0];
    const bool is_complex = ga_dtype_is_complex(result->dtype);
    if (c->verdicts[1] != GA_ROUNDING || c->is_sampled || outcome->results[1] || !c->reference ||
        !ga_matrix_has_shape(result, ga_matrix_shape(c->runs[1]->result)) ||
        ga_dtype_is_integer(result->dtype))
        return false;
    for (int64_t i = 0; i < result->rows * result->cols; i++) {
        const ga_scalar cell = ga_cell_load(result->cells, result->dtype, i);
        const ga_scalar right = ga_cell_load(c->reference->cells, c->reference->dtype, i);
        const double error =
            is_complex ? hypot(cell.re - right.re, cell.im - right.im) : fabs(cell.re - right.re);
        if (!(error <= ((const double *)c->allowed->cells)[i] && isfinite(error)))
            return false;
    }
    return true;
}

bool ga_repeats(const ga_launch_outcome *outcome, const ga_evidence *evidence)
{
    return !does_damage(outcome) && (ga_have_same_bits(outcome, &evidence->outcome) ||
                                     is_within_allowance(outcome, evidence->comparison));
}

/* By more than rounding could, in the result that the comparison is about. */
static bool differ(const check *k, const ga_launch_outcome *a, const ga_launch_outcome *b)
{
    const ga_comparison *c = k->evidence->comparison;
    const int32_t index = ga_judged_result(k->inputs, c);
    const ga_matrix *first = a->results[index];
    const bool has_allowance =
        ga_matrix_has_shape(c->allowed, (ga_shape){first->rows, first->cols, GA_FLOAT64});
    for (int64_t i = 0; i < first->rows * first->cols; i++) {
        const double x = ga_cell_load(first->cells, first->dtype, i).re;
        const double y = ga_cell_load(b->results[index]->cells, first->dtype, i).re;
        const double allowed = has_allowance ? ((const double *)c->allowed->cells)[i] : NAN;
        const double gap = isnan(allowed)
                               ? GROSS_SHARE * (1 + fabs(x))
                               : 4 * allowed + 64 * ga_dtype_roundoff(first->dtype) * fabs(x);
        if (isfinite(x) && isfinite(y) ? fabs(x - y) > gap
                                       : isnan(x) != isnan(y) || (x != y && !isnan(x)))
            return true;
    }
    return false;
}

/* Whether any of so many launches differs from the evidence's. A crash, as on a poisoned index, is
 * such a difference. */
static ga_status probe(const check *k, ga_poisoning poisoning, int launches, bool *differs)
{
    *differs = false;
    for (int i = 0; i < launches && !*differs; i++) {
        ga_launch_outcome outcome;
        const ga_status status =
            ga_launch_case(k->e, k->inputs, poisoning, NULL, &outcome, k->error);
        k->evidence->launches++;
        *differs = status != GA_OK || differ(k, &k->evidence->outcome, &outcome);
        ga_outcome_free(&outcome);
        if (status != GA_OK && status != GA_DEVICE_FAILED)
            return status;
    }
    return GA_OK;
}

/* The region whose poison the wrong result depends on, or GA_REGION_COUNT. */
static ga_status find_region(const check *k, ga_poison poison, ga_poisoned *region)
{
    bool differs = false;
    for (*region = 0; *region < GA_REGION_COUNT; ++*region) {
        ga_poisoning poisoning = everywhere(poison);
        poisoning.of[*region] = poison == GA_POISON_NAN ? GA_POISON_ZERO : GA_POISON_NAN;
        GA_TRY(probe(k, poisoning, 1, &differs));
        if (differs)
            break;
    }
    return GA_OK;
}

static ga_scalar worst_cell(const check *k, uint32_t *word)
{
    const ga_comparison *c = k->evidence->comparison;
    const ga_matrix *result = k->evidence->outcome.results[ga_judged_result(k->inputs, c)];
    const int64_t worst =
        ga_min(c->worst_row * result->cols + c->worst_col, result->rows * result->cols - 1);
    const size_t size = ga_dtype_size(result->dtype);
    *word = 0;
    memcpy(word, (const char *)result->cells + (size_t)worst * size,
           (size_t)ga_min((int64_t)size, sizeof *word));
    return ga_cell_load(result->cells, result->dtype, worst);
}

static void blame_region(ga_comparison *c, ga_poisoned region, bool is_nan)
{
    /* The first release named these by what shows of them. */
    const ga_cause cause =
        is_nan && region != GA_GUARD_ZONES ? GA_CAUSE_NAN : regions[region].cause;
    c->right_digits[1] = is_nan ? 0 : c->right_digits[1];
    ga_blame(c, GA_WRONG, cause, regions[region].headline, "That shows at %s. %s",
             ga_place_text(c->worst_row, c->worst_col, c->page_rows), regions[region].advice);
}

static void blame_race(ga_comparison *c)
{
    ga_blame(c, GA_WRONG, GA_CAUSE_RACE, "The kernel is wrong: it has a race.",
             "The same inputs give different results from launch to launch, as at %s. Is a barrier "
             "missing, or an atomic operation?",
             ga_place_text(c->worst_row, c->worst_col, c->page_rows));
}

/* Whether it is always the first launch that is right, and the second that is not. */
static ga_status is_right_at_first(const check *k, bool *is_so)
{
    *is_so = true;
    for (int i = 0; i < 4 && *is_so; i++) {
        ga_launch_outcome outcome;
        ga_comparison *c = NULL;
        if (i % 2 == 0)
            ga_start_afresh(k->e);
        GA_TRY(
            ga_launch_case(k->e, k->inputs, everywhere(GA_POISON_NAN), NULL, &outcome, k->error));
        const ga_status status = ga_judge_launch(k->e, k->inputs, &outcome, NULL, &c, k->error);
        *is_so = c && (c->verdicts[1] == GA_WRONG) == (i % 2 == 1);
        ga_outcome_free(&outcome);
        ga_comparison_free(c);
        GA_TRY(status);
    }
    return GA_OK;
}

/* The evidence is launch `number`, from 1, which had that poison. */
static ga_status find_cause(const check *k, ga_poison poison, int number)
{
    ga_comparison *c = k->evidence->comparison;
    uint32_t word = 0;
    const ga_scalar worst = worst_cell(k, &word);
    const bool is_nan = isnan(worst.re) || isnan(worst.im);
    const bool is_unwritten = c->cause == GA_CAUSE_UNWRITTEN && strstr(c->headline, "it leaves");
    bool varies = false;
    ga_poisoned region = GA_REGION_COUNT;
    if (does_damage(&k->evidence->outcome) || c->cause == GA_CAUSE_CUDA_ERROR ||
        (is_unwritten && number == 1))
        return GA_OK;
    if (word == GA_SHARED_POISON_WORD ||
        word / 256 == GA_GUARD_WORD / 256) { /* it was only copied */
        blame_region(c, word == GA_SHARED_POISON_WORD ? GA_SHARED_MEMORY : GA_GUARD_ZONES, true);
        return GA_OK;
    }
    /* State that a kernel keeps would make launches differ too, so each of these starts afresh. */
    for (int i = 0; i < REPEATS && !varies; i++) {
        k->e->has_launched &= number > 1 || k->e->program->has_host_code;
        GA_TRY(probe(k, everywhere(poison), 1, &varies));
    }
    if (!varies && !is_unwritten)
        GA_TRY(find_region(k, poison, &region));
    bool restarts_well = false;
    if (number > 1 && (varies || is_unwritten))
        GA_TRY(is_right_at_first(k, &restarts_well));
    const bool is_steady = restarts_well || (number > 1 && !varies && !is_unwritten);
    if (region < GA_REGION_COUNT)
        blame_region(c, region, is_nan);
    else if (is_steady)
        ga_blame(c, GA_WRONG, GA_CAUSE_LATER_LAUNCH,
                 "The kernel is wrong: it is right only at first.",
                 "Does it keep a flag or a counter from launch to launch? In launch %d, on the "
                 "same inputs: %s",
                 number, ga_fault_in(c));
    else if (varies)
        blame_race(c);
    else if (!c->cause)
        ga_blame_lost_update(k->e, k->inputs, c);
    return GA_OK;
}

static void add_doubts(const ga_kernel_plan *plan, ga_comparison *c)
{
    for (size_t i = 0; i < plan->binding_count; i++)
        if (plan->bindings[i]->doubt[0])
            ga_blame(c, c->verdict, c->cause, c->headline, "%s %s", plan->bindings[i]->doubt,
                     c->detail);
}

/* Takes over the outcome. It replaces the evidence if it is the first or worse. */
static ga_status weigh(const check *k, ga_launch_outcome *outcome, const ga_run_options *beside,
                       bool is_first)
{
    ga_evidence *evidence = k->evidence;
    ga_comparison *c = NULL;
    ga_status status =
        ga_judge_launch(k->e, k->inputs, outcome, is_first ? beside : NULL, &c, k->error);
    const bool replaces =
        status == GA_OK &&
        (is_first || ga_verdict_is_worse(c->verdicts[1], evidence->comparison->verdicts[1]));
    if (replaces && !is_first && beside) {
        ga_comparison_free(c);
        status = ga_judge_launch(k->e, k->inputs, outcome, beside, &c, k->error);
    }
    if (replaces && status == GA_OK) {
        ga_evidence_free(evidence);
        evidence->outcome = *outcome;
        evidence->comparison = c;
    } else {
        ga_outcome_free(outcome);
        ga_comparison_free(c);
    }
    return status;
}

static bool is_wrong(const ga_evidence *evidence)
{
    return evidence->comparison && evidence->comparison->verdicts[1] == GA_WRONG;
}

ga_status ga_check_case(ga_experiment *e, const ga_case *inputs, const ga_run_options *beside,
                        int launches, ga_evidence *evidence, ga_error *error)
{
    const check k = {e, inputs, evidence, error};
    const double start = ga_now_ms();
    evidence->varies = false;
    for (int i = 0;
         i < launches && (i < GA_POISONED_LAUNCHES || ga_now_ms() - start < LAUNCHING_MS); i++) {
        const ga_poison poison =
            (ga_poison[]){GA_POISON_NAN, GA_POISON_HIGH, GA_POISON_LOW}[i % GA_POISONED_LAUNCHES];
        ga_launch_outcome outcome;
        if (!ga_progress(e->observer, "Launching", -1))
            return ga_fail_cancelled(error);
        GA_TRY(ga_launch_case(e, inputs, everywhere(poison), NULL, &outcome, error));
        evidence->launches++;
        const bool is_known = evidence->comparison && !is_wrong(evidence) && !does_damage(&outcome);
        const bool is_same = is_known && ga_have_same_bits(&outcome, &evidence->outcome);
        evidence->varies |= i > 0 && !is_same;
        if (is_same || (is_known && i > 0 && ga_repeats(&outcome, evidence)))
            ga_outcome_free(&outcome);
        else
            GA_TRY(weigh(&k, &outcome, beside, i == 0));
        if (is_wrong(evidence)) {
            GA_TRY(find_cause(&k, poison, i + 1));
            add_doubts(&inputs->plan->plan, evidence->comparison);
            break;
        }
    }
    return GA_OK;
}
