/* Judging a result that another program computed. */
#include "core/error.h"
#include "core/format.h"
#include "core/matrix.h"
#include "run/job.h"
#include "verify/verify.h"

static ga_status check_shape(const ga_matrix *given, ga_shape wanted, ga_error *error)
{
    if (ga_dtype_is_complex(given->dtype) && !ga_dtype_is_complex(wanted.dtype))
        return ga_fail(
            error, GA_BAD_INPUT,
            "The given result is complex, but the expression's is %s. Save its real part.",
            ga_dtype_name(wanted.dtype));
    const bool is_list = given->rows == 1 || given->cols == 1;
    if (given->rows * given->cols == wanted.rows * wanted.cols &&
        (is_list || given->rows == wanted.rows))
        return GA_OK;
    return ga_fail(error, GA_BAD_INPUT, "The given result is %s, but the expression's is %s.%s",
                   ga_dims_text(given->rows, given->cols), ga_dims_text(wanted.rows, wanted.cols),
                   given->rows == wanted.cols && given->cols == wanted.rows ? " Is it transposed?"
                                                                            : "");
}

/* Gives it the expression's shape and type. Not an integer type, since rounding could hide a fault.
 */
static ga_status conform(const ga_matrix *given, ga_shape wanted, const ga_observer *observer,
                         ga_matrix **result, ga_error *error)
{
    GA_TRY(check_shape(given, wanted, error));
    ga_matrix *folded = NULL;
    if (given->rows != wanted.rows) {
        GA_TRY(
            ga_matrix_create(wanted.rows, wanted.cols, given->dtype, given->cells, &folded, error));
        if (wanted.rows > 1 && wanted.cols > 1)
            ga_note(observer, "The given result is one list of values, which is read row by row.");
    }
    const ga_status status = ga_matrix_convert(
        folded ? folded : given, ga_dtype_is_integer(wanted.dtype) ? GA_DTYPE_AUTO : wanted.dtype,
        observer, result, error);
    ga_matrix_release(folded);
    return status;
}

static ga_status judge(ga_session *session, const ga_job *job, const ga_matrix *given,
                       const ga_observer *observer, ga_comparison *comparison, ga_error *error)
{
    GA_TRY(ga_allocate(comparison->runs[1], 1, error));
    ga_run_record *theirs = comparison->runs[1];
    GA_PRINT(theirs->label, "given result");
    if (!job->script) /* so that a misfit is found before a long run */
        GA_TRY(
            conform(given, ga_graph_result(&job->graph)->shape, observer, &theirs->result, error));
    ga_run_options on_cpu = GA_RUN_OPTIONS_INIT;
    on_cpu.device = "cpu";
    GA_TRY(ga_run(session, job, &on_cpu, observer, &comparison->runs[0], error));
    GA_PRINT(theirs->result_name, "%s", comparison->runs[0]->result_name);
    if (job->script)
        GA_TRY(conform(given, ga_matrix_shape(comparison->runs[0]->result), observer,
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
