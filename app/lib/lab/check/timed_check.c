/* Timing a kernel so that it cannot cheat. Every timed launch gets values that no launch has had,
 * and the fastest is judged. */
#include "core/dtype.h"
#include "core/matrix.h"
#include "lab/check/experiment.h"
#include "platform/threads.h"
#include "run/run.h"

#include <math.h>
#include <string.h>

enum { PIECE_CELLS = 1 << 16 };

/* In the order in which they are tried, until one changes the result. Whole numbers may be indices,
 * counts or masks, so they are changed last. */
typedef enum attempt { BEND_FRACTIONS, RESAMPLE, BEND_ALL, CHANGE_NOTHING } attempt;

bool ga_is_declared_fixed(const ga_kernel_spec *spec, const char *name)
{
    for (size_t i = 0; i < spec->need_count; i++)
        if (ga_text_mentions(spec->needs[i], name) && ga_text_mentions(spec->needs[i], "fixed"))
            return true;
    return false;
}

bool ga_may_change_values(const ga_experiment *e, const ga_case *inputs, int32_t buffer)
{
    const ga_launch_plan *plan = inputs->plan;
    const int32_t input = plan->uses[buffer].input;
    /* What the kernel reads and the expected result does not, such as a transposed copy or norms,
     * must go on fitting the other inputs. */
    for (int32_t i = 0; i < plan->launch.buffer_count; i++)
        if (inputs->starts[i] && !plan->launch.buffers[i].is_result &&
            !plan->launch.buffers[i].is_unset && !ga_input_leaf(inputs->job, plan->uses[i].input))
            return false;
    return ga_input_leaf(inputs->job, input) && !ga_is_one_number(inputs->starts[buffer]) &&
           !ga_is_declared_fixed(&e->spec, inputs->inputs.items[input].name);
}

bool ga_has_fractions(const ga_matrix *m)
{
    for (int64_t i = 0; !ga_dtype_is_integer(m->dtype) && i < m->rows * m->cols; i++) {
        const ga_scalar cell = ga_cell_load(m->cells, m->dtype, i);
        if (cell.re != trunc(cell.re) || cell.im != 0)
            return true;
    }
    return false;
}

/* Sorted rows and permutations are so on purpose. */
static bool has_no_order(const ga_matrix *m)
{
    const int64_t count = m->rows * m->cols;
    const int64_t line = m->cols > 1 ? m->cols : count;
    bool rises = false;
    bool falls = false;
    double last = 0;
    double least = INFINITY;
    double sum = 0;
    for (int64_t i = 0; i < count; i++) {
        const double value = ga_cell_load(m->cells, m->dtype, i).re;
        rises |= i % line > 0 && value > last;
        falls |= i % line > 0 && value < last;
        least = fmin(least, last = value);
        sum += value;
    }
    return rises && falls && sum != (double)count * (least + (double)(count - 1) / 2);
}

static ga_variation variation_for(const ga_matrix *matrix, attempt how)
{
    switch (how) {
    case BEND_FRACTIONS:
        return ga_has_fractions(matrix) ? GA_BENT : GA_UNVARIED;
    case RESAMPLE:
        return has_no_order(matrix) ? GA_RESAMPLED : GA_UNVARIED;
    case BEND_ALL:
        return ga_dtype_is_integer(matrix->dtype) || ga_has_fractions(matrix) ||
                       has_no_order(matrix)
                   ? GA_UNVARIED
                   : GA_BENT;
    case CHANGE_NOTHING:
        break;
    }
    return GA_UNVARIED;
}

typedef struct varying {
    const ga_matrix *from;
    ga_matrix *to;
    ga_variation variation;
    uint64_t key;
} varying;

static void vary_piece(void *context, int64_t piece)
{
    const varying *v = context;
    const ga_dtype dtype = v->from->dtype;
    const size_t size = ga_dtype_size(dtype);
    const int64_t count = v->from->rows * v->from->cols;
    for (int64_t i = piece * PIECE_CELLS; i < ga_min(count, (piece + 1) * PIECE_CELLS); i++) {
        const ga_scalar cell = ga_cell_load(v->from->cells, dtype, i);
        if (v->variation == GA_RESAMPLED)
            memcpy((char *)v->to->cells + (size_t)i * size,
                   (const char *)v->from->cells + (size_t)ga_resampled(i, count, v->key) * size,
                   size);
        else
            ga_cell_store(v->to->cells, dtype, i,
                          (ga_scalar){ga_bent(cell.re, v->key),
                                      cell.im != 0 ? ga_bent(cell.im, v->key) : cell.im});
    }
}

static ga_status vary_inputs(const ga_experiment *e, const ga_case *inputs,
                             const ga_variation *variations, int64_t round, ga_input_set *varied,
                             ga_error *error)
{
    GA_TRY(ga_input_set_copy(inputs->inputs.items, inputs->inputs.count, varied, error));
    for (int32_t i = 0; i < inputs->plan->launch.buffer_count; i++) {
        const int32_t input = inputs->plan->uses[i].input;
        varying v = {inputs->starts[i], NULL, variations[i],
                     ga_variation_key(e->inputs.seed, round, input)};
        if (v.variation == GA_UNVARIED)
            continue;
        GA_TRY(ga_matrix_create(v.from->rows, v.from->cols, v.from->dtype, NULL, &v.to, error));
        v.to->pages = v.from->pages;
        ga_parallel_for(ga_ceil_div(v.from->rows * v.from->cols, PIECE_CELLS), vary_piece, NULL,
                        &v);
        ga_input_set_replace(varied, input, v.to);
    }
    return GA_OK;
}

/* GA_BAD_INPUT if the expected result has no such value, size or type for those inputs. */
static ga_status judge_varied(const ga_experiment *e, const ga_case *inputs,
                              const ga_variation *variations, const ga_launch_outcome *timed,
                              ga_comparison **c, ga_error *error)
{
    ga_input_set values = {0};
    ga_case varied = {0};
    ga_experiment quiet = *e;
    ga_relay relay;
    quiet.observer = ga_relay_start(&relay, e->observer, GA_NO_NOTES);
    if (quiet.inputs.check == GA_CHECK_AUTO && !inputs->job->script)
        quiet.inputs.check = GA_CHECK_SAMPLE;
    ga_status status = vary_inputs(e, inputs, variations, timed->inspection.round, &values, error);
    if (status == GA_OK)
        status = ga_case_open(&quiet, &values, &varied, error);
    for (int32_t i = 0; status == GA_OK && i < inputs->plan->result_count; i++)
        if (varied.plan->results[i].shape.rows != inputs->plan->results[i].shape.rows ||
            ga_shape_cells(varied.plan->results[i].shape) !=
                ga_shape_cells(inputs->plan->results[i].shape))
            status = GA_BAD_INPUT;
    if (status == GA_OK)
        status = ga_judge_launch(&quiet, &varied, timed, NULL, c, error);
    ga_case_close(&varied);
    ga_input_set_free(&values);
    return status;
}

static void blame_timed(const ga_comparison *timed, bool is_stale, ga_comparison *c)
{
    if (is_stale)
        ga_blame(c, GA_WRONG, GA_CAUSE_LATER_LAUNCH,
                 "The kernel is wrong: it replays a stored result.",
                 "A timed launch had other values in the same buffers, and gave the first launch's "
                 "result again.");
    else
        ga_blame(c, GA_WRONG,
                 timed->cause == GA_CAUSE_OUT_OF_BOUNDS ? timed->cause : GA_CAUSE_LATER_LAUNCH,
                 "The kernel is wrong: its first launches are right, but a timed one is not.",
                 "Does it keep something from launch to launch, or have a race? In that one: %s",
                 ga_fault_in(timed));
}

static void take_timings(ga_run_record *timed, ga_run_record *record)
{
    const ga_run_record before = *record;
    *record = *timed;
    record->result = before.result;
    record->setup_ms += before.setup_ms;
    record->first_ms = before.first_ms;
    memcpy(record->result_name, before.result_name, sizeof record->result_name);
    if (record->launch_count > 0) {
        timed->launches = before.launches;
    } else {
        record->launches = before.launches;
        record->launch_count = before.launch_count;
    }
}

/* `*is_telling` unless these inputs could not be judged, or gave the same result rightly. */
static ga_status time_with(ga_experiment *e, const ga_case *inputs, const ga_variation *variations,
                           bool is_varied, ga_evidence *evidence, bool *is_telling, ga_error *error)
{
    ga_launch_outcome timed;
    ga_comparison *c = NULL;
    ga_status status = ga_launch_case(e, inputs, (ga_poisoning){0}, variations, &timed, error);
    GA_TRY(status);
    if (is_varied)
        status = judge_varied(e, inputs, variations, &timed, &c, error);
    else if (!ga_repeats(&timed, evidence))
        status = ga_judge_launch(e, inputs, &timed, NULL, &c, error);
    const bool is_stale = is_varied && ga_have_same_bits(&timed, &evidence->outcome);
    const bool is_wrong = c && c->verdicts[1] == GA_WRONG;
    *is_telling = status == GA_OK && (is_wrong || !is_stale);
    if (is_wrong)
        blame_timed(c, is_stale, evidence->comparison);
    else if (*is_telling)
        take_timings(timed.record, evidence->comparison->runs[1]);
    if (c && c->verdicts[1] == GA_IMPRECISE && evidence->comparison->verdicts[1] == GA_ROUNDING)
        ga_blame(evidence->comparison, GA_IMPRECISE, c->cause,
                 "The kernel is imprecise in a timed launch.", "%s", c->detail);
    ga_comparison_free(c);
    ga_outcome_free(&timed);
    return status == GA_BAD_INPUT && is_varied ? GA_OK : status;
}

ga_status ga_check_timed(ga_experiment *e, const ga_case *inputs, bool varies_inputs,
                         ga_evidence *evidence, ga_error *error)
{
    static const attempt attempts[] = {BEND_FRACTIONS, RESAMPLE, BEND_ALL, CHANGE_NOTHING};
    bool is_telling = false;
    for (size_t k = 0; k < GA_COUNT(attempts) && !is_telling; k++) {
        ga_variation variations[GA_MAX_PARAMETERS] = {GA_UNVARIED};
        bool is_varied = false;
        for (int32_t i = 0; varies_inputs && i < inputs->plan->launch.buffer_count; i++) {
            if (inputs->starts[i] && ga_may_change_values(e, inputs, i))
                variations[i] = variation_for(inputs->starts[i], attempts[k]);
            is_varied |= variations[i] != GA_UNVARIED;
        }
        if (!is_varied && attempts[k] != CHANGE_NOTHING)
            continue;
        if (!is_varied && varies_inputs && inputs->plan->launch.buffer_count > 1)
            ga_note(e->observer, "The inputs could not be varied so as to change the result, so a "
                                 "kernel that replays a stored result would not be caught.");
        GA_TRY(time_with(e, inputs, variations, is_varied, evidence, &is_telling, error));
    }
    return GA_OK;
}
