#include "core/dtype.h"
#include "core/error.h"
#include "core/matrix.h"
#include "run/job.h"
#include "speed/speed.h"
#include "verify/session_verify.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Both runs tend to have the same thing to say. */
typedef struct note_filter {
    const ga_observer *observer;
    char said[4096];
} note_filter;

static bool forward_progress(void *filter, const char *stage, double fraction)
{
    return ga_progress(((note_filter *)filter)->observer, stage, fraction);
}

static void note_once(void *context, const char *sentence)
{
    note_filter *filter = context;
    if (!strstr(filter->said, sentence))
        ga_note(filter->observer, "%s", sentence);
    ga_append(filter->said, sizeof filter->said, "%s", sentence);
}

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
        ga_append(runs[i]->label, sizeof runs[i]->label, " (%s)",
                  same_device ? (i ? "second run" : "first run") : runs[i]->device);
}

/* Zeros would read as GA_IDENTICAL, and as results without error. */
static void mark_unjudged(ga_comparison *c)
{
    c->is_unjudged = true;
    c->verdict = c->verdicts[0] = c->verdicts[1] = GA_UNDECIDED;
    c->max_difference = c->max_error[0] = c->max_error[1] = NAN;
    c->closer = -1;
    GA_SAY(c->headline, "The results were not checked.");
    GA_SAY(c->detail, "Either may be wrong, so no speed-up is given.");
    GA_SAY(c->sentence, "%s %s", c->headline, c->detail);
    c->roofline = ga_roofline_of(c->runs[0], c->runs[1]);
}

static ga_status run_both(ga_session *session, const ga_job *job,
                          const ga_run_options *const options[2], const ga_observer *observer,
                          ga_comparison **comparison, ga_error *error)
{
    ga_comparison *c = calloc(1, sizeof *c);
    ga_status status = c ? GA_OK : ga_fail_memory(error, sizeof *c);
    /* The second is usually the GPU, whose absence is best found before the CPU has toiled. */
    for (int i = 1; i >= 0 && status == GA_OK; i--)
        status = ga_session_run(session, job, options[i], true, observer, &c->runs[i], error);
    if (status != GA_OK) {
        ga_comparison_free(c);
        return status;
    }
    separate_labels(c->runs);
    mark_unjudged(c);
    *comparison = c;
    return GA_OK;
}

static ga_status judge_both(ga_session *session, const ga_job *job, ga_comparison *comparison,
                            const ga_observer *observer, ga_error *error)
{
    ga_comparison judged = {.runs = {comparison->runs[0], comparison->runs[1]}};
    const ga_status status = ga_session_verify(session, job, NULL, observer, &judged, error);
    if (status != GA_OK) {
        ga_matrix_release(judged.reference);
        ga_matrix_release(judged.allowed);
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
    note_filter filter = {.observer = observer};
    const ga_observer filtered = {forward_progress, note_once, &filter};
    const ga_run_options *const options[2] = {first, second};
    return run_both(session, job, options, &filtered, comparison, error);
}

static bool is_result_of(const ga_job *job, const ga_matrix *result)
{
    const ga_shape shape = ga_graph_result(&job->graph)->shape;
    return result && result->rows == shape.rows && result->cols == shape.cols &&
           result->dtype == shape.dtype;
}

ga_status ga_comparison_judge(ga_session *session, const ga_job *job, ga_comparison *comparison,
                              const ga_observer *observer, ga_error *error)
{
    if (!comparison->is_unjudged)
        return ga_fail(error, GA_BAD_INPUT, "This comparison has its verdict already.");
    if (!is_result_of(job, comparison->runs[0]->result) ||
        !is_result_of(job, comparison->runs[1]->result))
        return ga_fail(error, GA_BAD_INPUT, "This comparison does not hold that job's results.");
    GA_TRY(ga_require_memory(reference_bytes(job), "Holding the reference", error));
    note_filter filter = {.observer = observer};
    const ga_observer filtered = {forward_progress, note_once, &filter};
    return judge_both(session, job, comparison, &filtered, error);
}

ga_status ga_compare(ga_session *session, const ga_job *job, const ga_run_options *first,
                     const ga_run_options *second, const ga_observer *observer,
                     ga_comparison **comparison, ga_error *error)
{
    *comparison = NULL;
    GA_TRY(ga_require_memory(results_bytes(job) + reference_bytes(job),
                             "Holding two results and their reference", error));
    note_filter filter = {.observer = observer};
    const ga_observer filtered = {forward_progress, note_once, &filter};
    const ga_run_options *const options[2] = {first, second};
    GA_TRY(run_both(session, job, options, &filtered, comparison, error));
    const ga_status status = judge_both(session, job, *comparison, &filtered, error);
    if (status != GA_OK) {
        ga_comparison_free(*comparison);
        *comparison = NULL;
    }
    return status;
}

void ga_comparison_free(ga_comparison *comparison)
{
    if (!comparison)
        return;
    ga_run_record_free(comparison->runs[0]);
    ga_run_record_free(comparison->runs[1]);
    ga_matrix_release(comparison->reference);
    ga_matrix_release(comparison->allowed);
    free(comparison);
}
