#include "client/job.h"
#include "client/session.h"
#include "core/dtype.h"
#include "core/error.h"
#include "core/matrix.h"
#include "speed/speed.h"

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

static ga_status check_memory(const ga_job *job, ga_error *error)
{
    const ga_shape result = ga_graph_result(&job->graph)->shape;
    ga_shape shapes[GA_MAX_OUTPUTS];
    double bytes = 2 * ga_shape_bytes(result);
    for (int i = ga_output_shapes(&(ga_question){.purpose = GA_REFERENCE}, result, shapes); i > 0;
         i--)
        bytes += ga_shape_bytes(shapes[i - 1]);
    return ga_require_memory(bytes, "Holding two results and their reference", error);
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

static ga_status compare(ga_session *session, const ga_job *job,
                         const ga_run_options *const options[2], const ga_observer *observer,
                         ga_comparison *comparison, ga_error *error)
{
    GA_TRY(check_memory(job, error));
    /* The second is usually the GPU, whose absence is best found before the CPU has toiled. */
    for (int i = 1; i >= 0; i--)
        GA_TRY(
            ga_session_run(session, job, options[i], true, observer, &comparison->runs[i], error));
    separate_labels(comparison->runs);
    GA_TRY(ga_session_verify(session, job, NULL, observer, comparison, error));
    ga_describe_speed(comparison);
    return GA_OK;
}

ga_status ga_compare(ga_session *session, const ga_job *job, const ga_run_options *first,
                     const ga_run_options *second, const ga_observer *observer,
                     ga_comparison **comparison, ga_error *error)
{
    *comparison = calloc(1, sizeof **comparison);
    if (!*comparison)
        return ga_fail_memory(error, sizeof **comparison);
    note_filter filter = {.observer = observer};
    const ga_observer filtered = {forward_progress, note_once, &filter};
    const ga_run_options *const options[2] = {first, second};
    const ga_status status = compare(session, job, options, &filtered, *comparison, error);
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
