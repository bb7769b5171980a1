#include "core/error.h"

ga_status ga_request_perform(ga_session *session, const ga_request *request, const ga_job *job,
                             const ga_observer *observer, ga_comparison **comparison,
                             ga_error *error)
{
    /* The first side is the yardstick: the variant and the budget are for the second. */
    ga_run_options first = *request->run;
    first.device = request->first_device ? request->first_device : "cpu";
    first.variant = NULL;
    first.memory = 0;
    *comparison = NULL;
    switch (request->command) {
    case GA_COMMAND_COMPARE:
        return (request->defers_verdict ? ga_compare_runs : ga_compare)(
            session, job, &first, request->run, observer, comparison, error);
    case GA_COMMAND_JUDGE:
        if (request->given_count > 0)
            return ga_judge_outputs(session, job, request->givens, request->given_count, observer,
                                    comparison, error);
        return request->given ? ga_judge(session, job, request->given, observer, comparison, error)
                              : ga_fail(error, GA_BAD_INPUT, "There is no result to judge.");
    case GA_COMMAND_KERNEL:
        return ga_kernel_compare(session, request->kernel, request->job, observer, comparison,
                                 error);
    case GA_COMMAND_DEVICES:
    case GA_COMMAND_RUN:
    case GA_COMMAND_SWEEP:
    case GA_COMMAND_DOCTOR:
        break;
    }
    return ga_fail(error, GA_BAD_INPUT, "Only compare, judge and kernel give a comparison.");
}
