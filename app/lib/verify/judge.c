/* Judging a result that another program computed. */
#include "core/error.h"
#include "run/job.h"
#include "verify/verify.h"

static ga_status judge(ga_session *session, const ga_job *job, const ga_matrix *given,
                       const ga_observer *observer, ga_comparison *comparison, ga_error *error)
{
    GA_TRY(ga_allocate(comparison->runs[1], 1, error));
    ga_run_record *theirs = comparison->runs[1];
    GA_PRINT(theirs->label, "%s", job->beside ? job->run_labels[1] : "given result");
    if (!job->script) /* so that a misfit is found before a long run */
        GA_TRY(ga_conform(given, ga_graph_result(&job->graph)->shape, 1, observer, &theirs->result,
                          error));
    ga_run_options on_cpu = GA_RUN_OPTIONS_INIT;
    on_cpu.device = "cpu";
    GA_TRY(ga_run(session, job, job->beside ? job->beside : &on_cpu, observer, &comparison->runs[0],
                  error));
    if (job->beside)
        GA_PRINT(comparison->runs[0]->label, "%s", job->run_labels[0]);
    GA_PRINT(theirs->result_name, "%s", comparison->runs[0]->result_name);
    const ga_matrix *own = comparison->runs[0]->result;
    if (job->script)
        GA_TRY(ga_conform(given, ga_matrix_shape(own), ga_matrix_pages(own), observer,
                          &theirs->result, error));
    return ga_session_verify(session, job, given, true, observer, comparison, error);
}

ga_status ga_judge(ga_session *session, const ga_job *job, const ga_matrix *result,
                   const ga_observer *observer, ga_comparison **comparison, ga_error *error)
{
    GA_TRY(ga_allocate(*comparison, 1, error));
    const ga_status status = judge(session, job, result, observer, *comparison, error);
    return ga_comparison_return(status, comparison);
}
