#include "client/job.h"
#include "client/session.h"
#include "core/dtype.h"
#include "core/error.h"
#include "core/matrix.h"
#include "verify/verify.h"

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

typedef struct reference_source {
    ga_session *session;
    const ga_job *job;
    const ga_observer *observer;
} reference_source;

static ga_status ask_cpu_worker(const reference_source *source, ga_model model, ga_matrix **outputs,
                                ga_error *error)
{
    ga_shape shapes[GA_MAX_OUTPUTS];
    const int count =
        ga_output_shapes(GA_REFERENCE, ga_graph_result(&source->job->graph)->shape, shapes);
    for (int i = 0; i < count; i++)
        GA_TRY(ga_matrix_create(shapes[i].rows, shapes[i].cols, shapes[i].dtype, NULL, &outputs[i],
                                error));
    ga_link *link = NULL;
    GA_TRY(ga_session_link(source->session, "cpu", &link, error));
    GA_TRY(ga_link_connect(link, source->observer, error));
    ga_print(link->stage, sizeof link->stage,
             model == GA_MODEL_USUAL ? "Computing the reference on cpu"
                                     : "Looking for the cause on cpu");
    const ga_settings settings = {.purpose = GA_REFERENCE, .model = model};
    ga_run_record unused = {0};
    return ga_link_run(link, source->job, &settings, outputs, count, &unused, error);
}

static ga_status compute_reference(const void *source, ga_model model, ga_reference *reference,
                                   ga_error *error)
{
    ga_matrix *outputs[GA_MAX_OUTPUTS] = {NULL};
    const ga_status status = ask_cpu_worker(source, model, outputs, error);
    *reference = (ga_reference){outputs[GA_REFERENCE_VALUE], outputs[GA_REFERENCE_ALLOWED],
                                outputs[GA_REFERENCE_REMAINDER]};
    return status;
}

ga_status ga_session_verify(ga_session *session, const ga_job *job, const ga_matrix *given,
                            const ga_observer *observer, ga_comparison *comparison, ga_error *error)
{
    const reference_source source = {session, job, observer};
    ga_oracle oracle = {.compute = compute_reference, .context = &source, .given = given};
    for (const ga_node *node = job->graph.nodes; node <= ga_graph_result(&job->graph); node++) {
        oracle.has_single_product |=
            node->kind == GA_NODE_PRODUCT && ga_dtype_is_single(node->shape.dtype);
        oracle.has_resize |= node->kind == GA_NODE_RESIZE;
    }
    return ga_verify(comparison, &oracle, observer, error);
}

static ga_status check_memory(const ga_job *job, ga_error *error)
{
    const ga_shape result = ga_graph_result(&job->graph)->shape;
    ga_shape shapes[GA_MAX_OUTPUTS];
    double bytes = 2 * ga_shape_bytes(result);
    for (int i = ga_output_shapes(GA_REFERENCE, result, shapes); i > 0; i--)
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
    return ga_session_verify(session, job, NULL, observer, comparison, error);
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
