/* What only the lab can see of a kernel's faults, on top of the verdict on its result. */
#include "core/dtype.h"
#include "core/format.h"
#include "core/matrix.h"
#include "lab/experiment.h"
#include "verify/verify.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A damaged buffer, as the worker names it. */
static const char *name_of(const ga_experiment *e, int32_t buffer, ga_shape *shape)
{
    const ga_planner planner = {.job = e->job};
    const char *name = NULL;
    const ga_node *node = NULL;
    for (size_t i = 0; (node = ga_planner_input_at(&planner, i, &name)); i++)
        if (node->leaf.index == buffer)
            break;
    *shape = (node ? node : ga_graph_result(&e->job->graph))->shape;
    return node ? name : "the result";
}

/* The digits stay: they describe the result, which a stray write may leave right. */
static void mark_wrong(ga_comparison *c, ga_cause cause, const char *fault)
{
    c->verdict = c->verdicts[1] = GA_WRONG;
    c->cause = cause;
    c->undecided_cells = c->step_column = c->step_length = 0;
    c->detail[0] = '\0';
    GA_PRINT(c->headline, "The kernel is wrong: it %s.", fault);
}

static void tell_stray(const ga_experiment *e, ga_damage stray, ga_comparison *c)
{
    ga_shape shape;
    const char *name = name_of(e, stray.buffer, &shape);
    const bool was_right = c->verdicts[1] == GA_ROUNDING;
    mark_wrong(c, GA_CAUSE_OUT_OF_BOUNDS, "writes out of bounds");
    GA_APPEND(c->detail,
              "It wrote %s outside %s, one of them at index %" PRId64
              "; the indices end at %" PRId64 ". Is a bounds test missing?%s",
              ga_count_text(stray.count, "cell"), name, stray.first, shape.rows * shape.cols - 1,
              was_right ? " The result itself is right." : "");
}

static void tell_change(const ga_experiment *e, ga_damage changed, ga_comparison *c)
{
    ga_shape shape;
    const char *name = name_of(e, changed.buffer, &shape);
    mark_wrong(c, GA_CAUSE_INPUT_CHANGED, "writes into an input");
    GA_APPEND(c->detail,
              "It changed %s of %s, the first at index %" PRId64 " (row %" PRId64
              ", column %" PRId64 "). To work in place, bind that parameter to out:%s.",
              ga_count_text(changed.count, "cell"), name, changed.first,
              changed.first / shape.cols + 1, changed.first % shape.cols + 1, name);
}

/* Cells that still hold the poison. A rare int32 result is rightly -1 there. */
static int64_t count_unwritten(const ga_comparison *c, int64_t *first)
{
    static const uint32_t poison[4] = {~0U, ~0U, ~0U, ~0U};
    const ga_matrix *result = c->runs[1]->result;
    const size_t size = ga_dtype_size(result->dtype);
    int64_t count = 0;
    for (int64_t i = result->rows * result->cols; i-- > 0;) {
        if (memcmp((const char *)result->cells + (size_t)i * size, poison, size) != 0 ||
            (ga_dtype_is_integer(result->dtype) &&
             ga_cell_load(c->reference->cells, GA_FLOAT64, i).re == -1))
            continue;
        *first = i;
        count++;
    }
    return count;
}

static void tell_unwritten(const ga_experiment *e, int64_t unwritten, int64_t first,
                           ga_comparison *c)
{
    const ga_launch_shape *shape = &e->plan->shape;
    const double across = (double)shape->grid[0] * shape->block[0];
    const double down = (double)shape->grid[1] * shape->block[1];
    const bool is_short = shape->is_linear
                              ? across < (double)(shape->rows * shape->cols)
                              : across < (double)shape->cols || down < (double)shape->rows;
    char fault[2 * GA_TEXT_SIZE];
    GA_PRINT(fault, "leaves %s unwritten",
             unwritten == shape->rows * shape->cols ? "the whole result"
                                                    : ga_count_text(unwritten, "cell"));
    mark_wrong(c, GA_CAUSE_UNWRITTEN, fault);
    c->right_digits[1] = 0;
    c->worst_row = first / shape->cols;
    c->worst_col = first % shape->cols;
    GA_APPEND(c->detail,
              "The first is at index %" PRId64 " (row %" PRId64 ", column %" PRId64 "). %s", first,
              c->worst_row + 1, c->worst_col + 1,
              unwritten == shape->rows * shape->cols
                  ? "If the kernel adds to its result, have that zeroed first."
              : is_short ? "The grid has fewer threads than that needs. Is it rounded down?"
                         : "Check the index, and the bounds test.");
}

/* A NaN that was only copied still shows where it came from. */
static void tell_nan(bool was_poisoned, ga_comparison *c)
{
    const ga_matrix *result = c->runs[1]->result;
    const int64_t worst = c->worst_row * result->cols + c->worst_col;
    uint32_t word = 0;
    memcpy(&word, (const char *)result->cells + (size_t)worst * ga_dtype_size(result->dtype),
           sizeof word);
    const ga_scalar value = ga_cell_load(result->cells, result->dtype, worst);
    const bool is_shared = word == GA_SHARED_POISON_WORD;
    const bool is_guard = word / 256 == GA_GUARD_WORD / 256;
    if (!is_shared && !is_guard && !isnan(value.re) && !isnan(value.im))
        return;
    mark_wrong(c, is_guard ? GA_CAUSE_OUT_OF_BOUNDS : GA_CAUSE_NAN,
               is_shared  ? "reads shared memory before it is written"
               : is_guard ? "reads out of bounds"
                          : "gives NaN where a number is right");
    c->right_digits[1] = 0;
    GA_APPEND(c->detail, "That shows at row %" PRId64 ", column %" PRId64 ". ", c->worst_row + 1,
              c->worst_col + 1);
    if (is_shared || is_guard)
        GA_APPEND(c->detail,
                  is_shared ? "Is a __syncthreads() missing?" : "Check the index into the inputs.");
    else
        GA_APPEND(c->detail,
                  "NaN is what a kernel finds outside a matrix%s in shared memory that nobody has "
                  "written yet (is a __syncthreads() missing?)%s.",
                  was_poisoned ? "," : " and",
                  was_poisoned ? ", and in a result that was not zeroed first" : "");
}

static void add_findings(const ga_experiment *e, const ga_launch_outcome *outcome, ga_comparison *c)
{
    const bool was_poisoned = ((const ga_launch_plan *)e->plan)->launch.start == GA_START_POISONED;
    const bool is_wrong = c->verdicts[1] == GA_WRONG;
    int64_t first = 0;
    const int64_t unwritten = was_poisoned && is_wrong ? count_unwritten(c, &first) : 0;
    if (outcome->stray.count > 0)
        tell_stray(e, outcome->stray, c);
    else if (outcome->changed.count > 0)
        tell_change(e, outcome->changed, c);
    else if (unwritten > 0)
        tell_unwritten(e, unwritten, first, c);
    else if (is_wrong)
        tell_nan(was_poisoned, c);
    else if (c->verdicts[1] == GA_IMPRECISE && e->spec.fast_math && c->cause != GA_CAUSE_FAST_MATH)
        GA_APPEND(c->detail, " Fast math is on.");
    GA_PRINT(c->sentence, "%s%s%s", c->headline, c->detail[0] ? " " : "", c->detail);
}

ga_status ga_experiment_judge(const ga_experiment *e, ga_run_record *other,
                              const ga_launch_outcome *outcome, ga_comparison **comparison,
                              ga_error *error)
{
    ga_comparison *c = *comparison = calloc(1, sizeof *c);
    if (!c) {
        ga_run_record_free(other);
        ga_run_record_free(outcome->record);
        return ga_fail_memory(error, sizeof *c);
    }
    c->runs[0] = other;
    c->runs[1] = outcome->record;
    GA_TRY(ga_session_verify(e->session, e->job, NULL, true, e->observer, c, error));
    add_findings(e, outcome, c);
    return GA_OK;
}
