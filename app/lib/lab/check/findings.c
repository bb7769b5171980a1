/* The verdict on one launch, with what only the lab can see of its faults. */
#include "core/dtype.h"
#include "core/format.h"
#include "core/matrix.h"
#include "lab/check/experiment.h"
#include "lab/source/cuda_tokens.h"
#include "run/run.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void ga_blame(ga_comparison *c, ga_verdict verdict, ga_cause cause, const char *headline,
              const char *format, ...)
{
    char detail[sizeof c->detail];
    va_list arguments;
    va_start(arguments, format);
    char whole[4 * sizeof detail]; /* the arguments may point into the comparison */
    (void)vsnprintf(whole, sizeof whole, format, arguments);
    va_end(arguments);
    GA_PRINT(detail, "%s", whole);
    c->verdict = c->verdicts[1] = verdict;
    c->cause = cause;
    c->undecided_cells = c->step_column = c->step_length = 0;
    c->parting[0] = '\0';
    if (headline != c->headline)
        GA_PRINT(c->headline, "%s", headline);
    GA_PRINT(c->detail, "%s", detail);
    GA_PRINT(c->sentence, "%s%s%s", c->headline, detail[0] ? " " : "", detail);
}

const char *ga_fault_in(const ga_comparison *c)
{
    const char *colon = strstr(c->headline, "wrong: ");
    return colon ? c->sentence + (colon - c->headline) + strlen("wrong: ") : c->detail;
}

int32_t ga_judged_result(const ga_case *inputs, const ga_comparison *c)
{
    int32_t index = inputs->plan->result_count - 1;
    while (index > 0 && strcmp(inputs->plan->results[index].name, c->runs[1]->result_name) != 0)
        index--;
    return index;
}

static void tell_stray(const ga_launch_plan *plan, ga_damage stray, ga_comparison *c)
{
    ga_blame(c, GA_WRONG, GA_CAUSE_OUT_OF_BOUNDS, "The kernel is wrong: it writes out of bounds.",
             "It wrote %s outside %s, one of them at index %" PRId64 "; the indices end at %" PRId64
             ". Is a bounds test missing?%s",
             ga_count_text(stray.count, "cell"), plan->uses[stray.buffer].name, stray.first,
             plan->launch.buffers[stray.buffer].cells - 1,
             c->verdicts[1] == GA_ROUNDING ? " The result itself is right." : "");
}

static void tell_change(const ga_launch_plan *plan, ga_damage changed, ga_comparison *c)
{
    const ga_buffer_use *use = &plan->uses[changed.buffer];
    ga_blame(c, GA_WRONG, GA_CAUSE_INPUT_CHANGED, "The kernel is wrong: it writes into an input.",
             "It changed %s of %s, the first at index %" PRId64 " (row %" PRId64 ", column %" PRId64
             "). To work in place, bind that parameter to out:%s.",
             ga_count_text(changed.count, "cell"), use->name, changed.first,
             changed.first / use->cols + 1, changed.first % use->cols + 1, use->name);
}

/* Cells that still hold the poison, unless that happens to be their right value. */
static int64_t count_unwritten(const ga_matrix *result, uint64_t unset, const ga_comparison *c,
                               int64_t *first)
{
    const uint64_t poison[2] = {unset, unset};
    const size_t size = ga_dtype_size(result->dtype);
    const ga_matrix *reference = c->reference;
    int64_t count = 0;
    if (!reference || reference->rows != result->rows || reference->cols != result->cols)
        return 0;
    for (int64_t i = result->rows * result->cols; i-- > 0;) {
        if (memcmp((const char *)result->cells + (size_t)i * size, poison, size) != 0)
            continue;
        const double right = ga_cell_load(reference->cells, reference->dtype, i).re;
        if (right == ga_cell_load(result->cells, result->dtype, i).re ||
            (isnan(right) && (!c->is_sampled || ga_dtype_is_integer(result->dtype))))
            continue;
        *first = i;
        count++;
    }
    return count;
}

static void tell_unwritten(const ga_launch_plan *plan, const ga_matrix *result, int64_t unwritten,
                           int64_t first, ga_comparison *c)
{
    const ga_launch_shape *shape = &plan->plan.shape;
    const double across = (double)shape->grid[0] * shape->block[0];
    const double down = (double)shape->grid[1] * shape->block[1];
    const bool is_short =
        across > 0 &&
        (shape->is_linear ? across < (double)(shape->rows * shape->cols)
                          : across < (double)shape->cols || down < (double)shape->rows);
    const bool is_all = unwritten == result->rows * result->cols;
    char headline[sizeof c->headline];
    GA_PRINT(headline, "The kernel is wrong: it leaves %s%s%s unwritten.",
             is_all ? "the whole result" : ga_count_text(unwritten, "cell"),
             plan->result_count == 1 ? ""
             : is_all                ? " "
                                     : " of ",
             plan->result_count == 1 ? "" : c->runs[1]->result_name);
    c->right_digits[1] = 0;
    c->worst_row = first / result->cols;
    c->worst_col = first % result->cols;
    ga_blame(c, GA_WRONG, GA_CAUSE_UNWRITTEN, headline,
             "The first is at index %" PRId64 " (%s). %s", first,
             ga_place_text(c->worst_row, c->worst_col, c->page_rows),
             is_all     ? "If the kernel adds to its result, have that zeroed first."
             : is_short ? "The grid has fewer threads than that needs. Is it rounded down?"
                        : "Check the index, and the bounds test.");
}

/* The line of the first `name[...] +=`, `*name +=`, or the same with ++ or -; else 0. */
static int line_of_update(const char *source, int first_line, const char *name)
{
    const char *counted = source;
    int line = 1;
    for (ga_cuda_token t = ga_cuda_token_at(source), before = t; *t.begin;
         before = t, t = ga_cuda_token_after(t)) {
        for (; counted < t.begin; counted++)
            line += *counted == '\n';
        if (line > first_line && ga_cuda_token_is(t, "__global__"))
            break;
        if (line < first_line || !ga_cuda_token_is(t, name))
            continue;
        ga_cuda_token next = ga_cuda_token_after(t);
        if (ga_cuda_token_is(next, "["))
            next = ga_cuda_token_after(ga_cuda_token_closing(next));
        else if (!ga_cuda_token_is(before, "*"))
            continue;
        if (ga_cuda_token_is_among(next, "+ -") &&
            (next.begin[1] == '=' || next.begin[1] == next.begin[0]))
            return line;
    }
    return 0;
}

/* Threads that keep step lose the same updates in every launch, so the result does not vary. */
void ga_blame_lost_update(const ga_experiment *e, const ga_case *inputs, ga_comparison *c)
{
    const ga_build *build = (const ga_build *)e->program;
    const ga_function *kernel = e->program->chosen;
    const ga_user_launch *launch = &inputs->plan->launch;
    double threads = 1;
    for (size_t i = 0; i < GA_COUNT(launch->grid); i++)
        threads *= (double)launch->grid[i] * launch->block[i];
    /* After a test such as threadIdx.x == 0, only one thread of each block writes. */
    const bool has_tests = strstr(build->files[0]->text, "== 0") != NULL;
    for (size_t i = 0; !kernel->is_launcher && i < kernel->parameter_count; i++) {
        const int32_t buffer = launch->arguments[i].buffer;
        if (!kernel->parameters[i]->is_pointer || buffer < 0 ||
            inputs->plan->uses[buffer].result != ga_judged_result(inputs, c))
            continue;
        const int64_t cells = launch->buffers[buffer].cells;
        const int line =
            line_of_update(build->files[0]->text, kernel->line, kernel->parameters[i]->name);
        const double writers = has_tests ? threads / launch->block[0] : threads - launch->block[0];
        if (line > 0 && writers >= 4 * (double)cells)
            ga_blame(c, GA_WRONG, GA_CAUSE_RACE, "The kernel is wrong: it probably has a race.",
                     "%s, line %d: %s update %s with no atomic operation. Use atomicAdd. %s",
                     build->file_name, line, ga_count_text((int64_t)threads, "thread"),
                     ga_count_text(cells, "cell"), c->detail);
    }
}

static bool starts_unset(const ga_launch_plan *plan, int32_t result)
{
    for (int32_t i = 0; i < plan->launch.buffer_count; i++)
        if (plan->uses[i].result == result)
            return plan->launch.buffers[i].is_unset && !plan->launch.buffers[i].is_input;
    return false;
}

static void add_findings(const ga_experiment *e, const ga_case *inputs,
                         const ga_launch_outcome *outcome, ga_comparison *c)
{
    const ga_launch_plan *plan = inputs->plan;
    const ga_inspection *seen = &outcome->inspection;
    const int32_t judged = ga_judged_result(inputs, c);
    const ga_examination *trace = outcome->trace;
    int64_t first = 0;
    const int64_t unwritten =
        c->verdicts[1] != GA_ROUNDING && outcome->unset && starts_unset(plan, judged)
            ? count_unwritten(outcome->results[judged], outcome->unset, c, &first)
            : 0;
    if (seen->stray.count > 0 && seen->stray.buffer < plan->launch.buffer_count)
        tell_stray(plan, seen->stray, c);
    else if (seen->changed.count > 0 && seen->changed.buffer < plan->launch.buffer_count)
        tell_change(plan, seen->changed, c);
    else if (c->verdicts[1] == GA_WRONG && trace && trace->defect_count > 0)
        ga_blame(c, GA_WRONG, GA_CAUSE_CUDA_ERROR, "The kernel is wrong: a call of CUDA failed.",
                 "%s", trace->defects[0]->sentence);
    else if (unwritten > 0)
        tell_unwritten(plan, outcome->results[judged], unwritten, first, c);
    else if (c->verdicts[1] == GA_IMPRECISE && e->spec.fast_math && c->cause != GA_CAUSE_FAST_MATH)
        ga_blame(c, c->verdict, c->cause, c->headline, "%s Fast math is on.", c->detail);
    if (c->cause == GA_CAUSE_UNWRITTEN && !ga_is_given(e->spec.grid) &&
        !e->program->has_host_code && !plan->plan.shape.is_linear)
        ga_blame(c, c->verdict, c->cause, c->headline,
                 "%s The grid is the lab's own, with x for the columns: give another if x is for "
                 "the rows.",
                 c->detail);
}

/* The results as the numbers that they stand for. Release them whatever the outcome. */
static ga_status read_results(const ga_launch_plan *plan, const ga_launch_outcome *outcome,
                              ga_matrix **results, ga_error *error)
{
    for (int32_t k = 0; k < plan->launch.buffer_count; k++) {
        const int32_t index = plan->uses[k].result;
        if (index == GA_NONE)
            continue;
        const ga_matrix *held = outcome->results[index];
        if (!plan->uses[k].has_other_sign) {
            results[index] = ga_matrix_retain(held);
            continue;
        }
        GA_TRY(ga_matrix_create(held->rows, held->cols, GA_FLOAT64, NULL, &results[index], error));
        results[index]->pages = held->pages;
        double *numbers = results[index]->cells;
        for (int64_t i = 0; i < held->rows * held->cols; i++)
            numbers[i] = held->dtype == GA_UINT8 ? (double)((const int8_t *)held->cells)[i]
                                                 : (double)((const uint32_t *)held->cells)[i];
    }
    return GA_OK;
}

static ga_status judge_expression(const ga_experiment *e, const ga_case *inputs,
                                  const ga_launch_outcome *outcome, const ga_run_options *beside,
                                  ga_comparison *c, ga_error *error)
{
    GA_TRY(ga_record_copy(outcome->record, true, &c->runs[1], error));
    GA_PRINT(c->runs[1]->result_name, "%s", inputs->job->graph.result_name);
    GA_TRY(ga_matrix_convert(outcome->results[0], inputs->plan->results[0].shape.dtype, NULL,
                             &c->runs[1]->result, error));
    /* Alone, the result stands on both sides, since no other is needed for its verdict. */
    GA_TRY(beside ? ga_session_run(e->session, inputs->job, beside, true, e->observer, &c->runs[0],
                                   error)
                  : ga_record_copy(c->runs[1], true, &c->runs[0], error));
    if (beside)
        GA_PRINT(c->runs[0]->label, "built-in code");
    return ga_session_verify(e->session, inputs->job, NULL, true, e->observer, c, error);
}

/* A script's reference follows a run of it, so there is always one. */
static ga_status judge_script(const ga_experiment *e, const ga_case *inputs,
                              const ga_launch_outcome *outcome, const ga_run_options *beside,
                              ga_comparison **comparison, ga_error *error)
{
    ga_run_options on_cpu = GA_RUN_OPTIONS_INIT;
    ga_run_record *own = NULL;
    ga_job job = *inputs->job;
    on_cpu.device = "cpu";
    job.beside = beside ? beside : &on_cpu;
    job.run_labels[0] = "built-in code";
    job.run_labels[1] = "kernel";
    GA_TRY(ga_judge_outputs(e->session, &job, (const ga_matrix *const *)outcome->results,
                            (size_t)inputs->plan->result_count, e->observer, comparison, error));
    GA_TRY(ga_record_copy(outcome->record, true, &own, error));
    ga_run_record **given = &(*comparison)->runs[1];
    own->result = ga_matrix_retain((*given)->result);
    GA_PRINT(own->result_name, "%s", (*given)->result_name);
    ga_run_record_free(*given);
    *given = own;
    return GA_OK;
}

ga_status ga_judge_launch(const ga_experiment *e, const ga_case *inputs,
                          const ga_launch_outcome *outcome, const ga_run_options *beside,
                          ga_comparison **comparison, ga_error *error)
{
    *comparison = NULL;
    ga_launch_outcome read = {.record = outcome->record};
    ga_status status = read_results(inputs->plan, outcome, read.results, error);
    if (status == GA_OK)
        status = inputs->job->script ? judge_script(e, inputs, &read, beside, comparison, error)
                                     : ga_allocate(*comparison, 1, error);
    if (status == GA_OK && !inputs->job->script)
        status = judge_expression(e, inputs, &read, beside, *comparison, error);
    for (int i = 0; i < GA_MAX_KERNEL_RESULTS; i++)
        ga_matrix_release(read.results[i]);
    if (status == GA_OK)
        add_findings(e, inputs, outcome, *comparison);
    return ga_comparison_return(status, comparison);
}
