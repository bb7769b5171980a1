/* Getting references from the CPU worker. */
#include "core/error.h"
#include "core/matrix.h"
#include "devices/session.h"
#include "expr/sampling.h"
#include "platform/threads.h"
#include "run/run.h"
#include "verify/verify.h"

/* As ga_graph_product_work counts: float32 from about 2700², float64 from about 1350². Fixed, so
 * that a verdict does not depend on the machine. */
#define SLOW_WORK 2e10

typedef struct cpu_source {
    ga_session *session;
    const ga_job *job;
    const ga_observer *observer;
    bool *is_first; /* later questions look for a cause, which is seldom the same twice */
} cpu_source;

const char *ga_stage_of(const ga_query *query)
{
    if (query->kind == GA_PROJECTION)
        return "Projecting the result on cpu";
    if (query->kind == GA_TRACE)
        return "Tracing lost digits on cpu";
    if (query->model.traits & ~(uint32_t)GA_THOROUGH)
        return "Looking for the cause on cpu";
    if (query->kind == GA_FACTOR_TEST)
        return "Testing the factors on cpu";
    return query->kind == GA_RESIDUAL ? "Computing the residual on cpu"
                                      : "Computing the reference on cpu";
}

static ga_status ask_cpu_worker(const cpu_source *source, const ga_query *query,
                                ga_matrix **outputs, ga_error *error)
{
    ga_shape shapes[GA_MAX_OUTPUTS];
    const int count = ga_output_shapes(query, ga_graph_result(&source->job->graph)->shape, shapes);
    for (int i = ga_given_count(query); i < count; i++)
        GA_TRY(ga_matrix_create(shapes[i].rows, shapes[i].cols, shapes[i].dtype, NULL, &outputs[i],
                                error));
    ga_link *link = NULL;
    GA_TRY(ga_session_link(source->session, "cpu", &link, error));
    GA_TRY(ga_link_connect(link, source->observer, error));
    GA_PRINT(link->stage, "%s", ga_stage_of(query));
    const ga_settings settings = {.query = *query};
    ga_run_record unused = {0};
    ga_exchange exchange = {
        .link = link, .job = source->job, .outputs = outputs, .output_count = count};
    GA_TRY(ga_exchange_open(&exchange, error));
    const ga_status status = ga_exchange_run(&exchange, &settings, &unused, error);
    ga_exchange_close(&exchange);
    return status;
}

static ga_status ask(const void *source, const ga_query *query, const ga_matrix *result,
                     ga_reference *answer, ga_error *error)
{
    ga_matrix *outputs[GA_MAX_OUTPUTS] = {(ga_matrix *)result};
    const ga_status status = ask_cpu_worker(source, query, outputs, error);
    *answer = (ga_reference){.value = result ? NULL : outputs[GA_REFERENCE_VALUE],
                             .allowed = outputs[GA_REFERENCE_ALLOWED],
                             .remainder = outputs[GA_REFERENCE_REMAINDER]};
    if (outputs[GA_REFERENCE_FACTS])
        answer->facts = *(const ga_facts *)outputs[GA_REFERENCE_FACTS]->cells;
    ga_matrix_release(outputs[GA_REFERENCE_FACTS]);
    return status;
}

static ga_status recall_or_ask(const void *context, const ga_query *query, const ga_matrix *result,
                               ga_reference *answer, ga_error *error)
{
    const cpu_source *source = context;
    const bool is_first = *source->is_first && query->kind == GA_REFERENCE;
    *source->is_first &= !is_first;
    if (is_first && ga_recall_reference(source->session, source->job, query, answer))
        return GA_OK;
    GA_TRY(ask(source, query, result, answer, error));
    if (is_first)
        ga_keep_reference(source->session, source->job, query, answer);
    return GA_OK;
}

static ga_status test_factors(const void *context, const ga_query *query,
                              const ga_matrix *const factors[GA_FACTORS], ga_facts *facts,
                              ga_error *error)
{
    cpu_source source = *(const cpu_source *)context;
    ga_reference answer = {0};
    ga_job job;
    GA_TRY(ga_add_factors(source.job, factors, &job, error));
    source.job = &job;
    const ga_status status = ask(&source, query, NULL, &answer, error);
    *facts = answer.facts;
    ga_reference_release(&answer);
    free(job.leaves);
    return status;
}

static ga_status decide_on_sample(const ga_graph *graph, ga_check check, bool *wants_sample,
                                  ga_error *error)
{
    /* The other rows are checked in float64, which would miss a fault in an int64's last digits. */
    const ga_shape shape = ga_graph_result(graph)->shape;
    if (check == GA_CHECK_FULL || shape.rows <= GA_SAMPLE_ROWS || shape.dtype == GA_INT64)
        return GA_OK;
    ga_graph sampled;
    GA_TRY(ga_graph_sample(graph, GA_SAMPLE_ROWS, &sampled, error));
    const double work = ga_graph_product_work(graph);
    const double saved = work - ga_graph_product_work(&sampled);
    ga_graph_free(&sampled);
    *wants_sample = check == GA_CHECK_SAMPLE ? saved > 0 : work > SLOW_WORK && saved > work / 3;
    return GA_OK;
}

ga_status ga_session_verify(ga_session *session, const ga_job *job, const ga_matrix *given,
                            bool is_about_second, const ga_observer *observer,
                            ga_comparison *comparison, ga_error *error)
{
    const double start = ga_now_ms();
    if (job->script) {
        const ga_status status = ga_verify_script(session, job, given, observer, comparison, error);
        comparison->check_ms = ga_now_ms() - start;
        return status;
    }
    ga_graph shared; /* as the worker will have it */
    GA_TRY(ga_graph_share(&job->graph, &shared, error));
    ga_reference_source references = {.ask = recall_or_ask,
                                      .test_factors = test_factors,
                                      .context =
                                          &(cpu_source){session, job, observer, &(bool){true}},
                                      .formula = &job->source,
                                      .graph = &shared,
                                      .leaves = job->leaves,
                                      .is_about_second = is_about_second,
                                      .given = given,
                                      .has_lines = job->is_audit};
    ga_status status = decide_on_sample(&shared, job->check, &references.wants_sample, error);
    if (status == GA_OK)
        status = ga_verify(comparison, &references, observer, error);
    ga_graph_free(&shared);
    comparison->check_ms = ga_now_ms() - start;
    return status;
}
