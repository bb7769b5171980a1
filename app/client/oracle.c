/* Getting references from the CPU worker. */
#include "client/job.h"
#include "client/session.h"
#include "core/dtype.h"
#include "core/error.h"
#include "core/matrix.h"
#include "verify/verify.h"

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
