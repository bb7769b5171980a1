#include "core/error.h"
#include "core/format.h"
#include "core/matrix.h"
#include "run/run.h"
#include "speed/speed.h"
#include "verify/verify.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static double results_bytes(const ga_job *job)
{
    return 2 * ga_shape_bytes(ga_graph_result(&job->graph)->shape);
}

static double reference_bytes(const ga_job *job)
{
    const ga_shape result = ga_graph_result(&job->graph)->shape;
    ga_shape shapes[GA_MAX_OUTPUTS];
    double bytes = 0;
    for (int i = ga_output_shapes(&(ga_query){.kind = GA_REFERENCE}, result, shapes); i > 0; i--)
        bytes += ga_shape_bytes(shapes[i - 1]);
    return bytes;
}

/* Two runs that would have the same label are told apart by device, or else by order. */
static void separate_labels(ga_run_record *const runs[2])
{
    if (strcmp(runs[0]->label, runs[1]->label) != 0)
        return;
    const bool same_device = strcmp(runs[0]->device, runs[1]->device) == 0;
    for (int i = 0; i < 2; i++)
        GA_APPEND(runs[i]->label, " (%s)",
                  same_device ? (i ? "second run" : "first run") : runs[i]->device);
}

/* Zeros would read as GA_IDENTICAL, and as results without error. */
static void mark_unjudged(ga_comparison *c)
{
    c->is_unjudged = true;
    c->verdict = c->verdicts[0] = c->verdicts[1] = GA_UNDECIDED;
    c->max_difference = c->max_error[0] = c->max_error[1] = NAN;
    c->closer = -1;
    GA_APPEND(c->headline, "The results were not checked.");
    GA_APPEND(c->detail, "Either may be wrong, so no speed-up is given.");
    GA_APPEND(c->sentence, "%s %s", c->headline, c->detail);
    c->roofline = ga_roofline_of(c->runs[0], c->runs[1]);
}

/* Both runs tend to have the same notes, so `observer` should pass each on once. */
static ga_status run_both(ga_session *session, const ga_job *job, const ga_run_options *first,
                          const ga_run_options *second, const ga_observer *observer,
                          ga_comparison **comparison, ga_error *error)
{
    GA_TRY(ga_allocate(*comparison, 1, error));
    ga_run_record **runs = (*comparison)->runs;
    /* The second is usually the GPU, whose absence is best found before the CPU's long run. */
    GA_TRY(ga_session_run(session, job, second, true, observer, &runs[1], error));
    /* On another path, a script may assign another variable last. */
    ga_job same = *job;
    if (job->script && !job->source.outputs)
        same.source.outputs = runs[1]->result_name;
    GA_TRY(ga_session_run(session, &same, first, true, observer, &runs[0], error));
    if (job->script)
        GA_TRY(ga_show_output(*comparison, 0, error));
    separate_labels(runs);
    mark_unjudged(*comparison);
    return GA_OK;
}

static ga_status judge_both(ga_session *session, const ga_job *job, ga_comparison *comparison,
                            const ga_observer *observer, ga_error *error)
{
    ga_comparison judged = {.runs = {comparison->runs[0], comparison->runs[1]}};
    const ga_status status = ga_session_verify(session, job, NULL, false, observer, &judged, error);
    if (status != GA_OK) {
        ga_matrix_release(judged.reference);
        ga_matrix_release(judged.allowed);
        free(judged.outputs);
        free(judged.lines);
        return status;
    }
    ga_describe_speed(&judged);
    *comparison = judged;
    return GA_OK;
}

ga_status ga_compare_runs(ga_session *session, const ga_job *job, const ga_run_options *first,
                          const ga_run_options *second, const ga_observer *observer,
                          ga_comparison **comparison, ga_error *error)
{
    *comparison = NULL;
    GA_TRY(ga_require_memory(results_bytes(job), "Holding two results", error));
    ga_relay relay;
    observer = ga_relay_start(&relay, observer, GA_EACH_NOTE_ONCE);

    const ga_status status = run_both(session, job, first, second, observer, comparison, error);
    return ga_comparison_return(status, comparison);
}

ga_status ga_comparison_judge(ga_session *session, const ga_job *job, ga_comparison *comparison,
                              const ga_observer *observer, ga_error *error)
{
    if (!comparison->is_unjudged)
        return ga_fail(error, GA_BAD_INPUT, "This comparison has its verdict already.");
    const ga_shape shape = ga_graph_result(&job->graph)->shape;
    if (job->script ? !comparison->runs[0]->path || !comparison->runs[1]->path
                    : !ga_matrix_has_shape(comparison->runs[0]->result, shape) ||
                          !ga_matrix_has_shape(comparison->runs[1]->result, shape))
        return ga_fail(error, GA_BAD_INPUT, "This comparison does not hold that job's results.");
    GA_TRY(ga_require_memory(reference_bytes(job), "Holding the reference", error));
    ga_relay relay;
    observer = ga_relay_start(&relay, observer, GA_EACH_NOTE_ONCE);
    return judge_both(session, job, comparison, observer, error);
}

ga_status ga_compare(ga_session *session, const ga_job *job, const ga_run_options *first,
                     const ga_run_options *second, const ga_observer *observer,
                     ga_comparison **comparison, ga_error *error)
{
    *comparison = NULL;
    GA_TRY(ga_require_memory(results_bytes(job) + reference_bytes(job),
                             "Holding two results and their reference", error));
    ga_relay relay;
    observer = ga_relay_start(&relay, observer, GA_EACH_NOTE_ONCE);

    ga_status status = run_both(session, job, first, second, observer, comparison, error);
    if (status == GA_OK)
        status = judge_both(session, job, *comparison, observer, error);
    return ga_comparison_return(status, comparison);
}

void ga_note_pages(ga_comparison *comparison)
{
    const ga_matrix *result = comparison->runs[1]->result;
    comparison->pages = result->pages > 1 ? result->pages : 0;
    comparison->page_rows = ga_rows_of_pages(result);
}

ga_status ga_comparison_return(ga_status status, ga_comparison **comparison)
{
    if (status != GA_OK) {
        ga_comparison_free(*comparison);
        *comparison = NULL;
    }
    return status;
}

ga_status ga_comparison_copy(const ga_comparison *comparison, bool with_matrices,
                             ga_comparison **copy, ga_error *error)
{
    GA_TRY(ga_copy_items(copy, comparison, sizeof *comparison, error));
    ga_comparison *c = *copy;
    c->reference = with_matrices ? ga_matrix_retain(c->reference) : NULL;
    c->allowed = with_matrices ? ga_matrix_retain(c->allowed) : NULL;
    c->runs[0] = c->runs[1] = NULL;
    c->lines = NULL;
    ga_status status = ga_copy_items(&c->outputs, comparison->outputs,
                                     c->output_count * sizeof *c->outputs, error);
    if (status == GA_OK)
        status =
            ga_copy_items(&c->lines, comparison->lines, c->line_count * sizeof *c->lines, error);
    for (int side = 0; side < 2 && status == GA_OK; side++)
        status = ga_record_copy(comparison->runs[side], with_matrices, &c->runs[side], error);
    return ga_comparison_return(status, copy);
}

void ga_comparison_free(ga_comparison *comparison)
{
    if (!comparison)
        return;
    ga_run_record_free(comparison->runs[0]);
    ga_run_record_free(comparison->runs[1]);
    ga_matrix_release(comparison->reference);
    ga_matrix_release(comparison->allowed);
    free(comparison->outputs);
    free(comparison->lines);
    free(comparison);
}
