#include "ui/session/kernel_runner.h"

#include "ui/session/request.h"

namespace
{

struct Result {
    Run run; // with cells only if it was judged
    std::shared_ptr<const ga_trials> trials;
};

const char *titleOf(KernelTask task)
{
    switch (task) {
    case KernelTask::Stress:
        return "Stressing the kernel";
    case KernelTask::Blocks:
        return "Trying block shapes";
    case KernelTask::Run:
        break;
    }
    return "Running the kernel";
}

KernelOutcome outcomeFor(KernelTask task, const RunRequest &request)
{
    KernelOutcome outcome;
    outcome.task = task;
    outcome.request = request;
    outcome.request.inputs.reset();
    return outcome;
}

ga_status perform(const Call &call, KernelTask task, const RunRequest &request,
                  const std::vector<NamedMatrix> &inputs, Result &result)
{
    if (Job job; task == KernelTask::Run && !request.expression.trimmed().isEmpty())
        return performRun(call, request, inputs, result.run, job);
    const Request asked(request, inputs);
    asked.printInto(result.run.printed);
    if (task == KernelTask::Run) {
        ga_comparison *none = nullptr;
        return ga_request_perform(call.session, asked.get(), nullptr, call.observer, &none,
                                  call.error);
    }
    return (task == KernelTask::Stress ? ga_kernel_stress : ga_kernel_try_blocks)(
        call.session, asked->kernel, asked->job, call.observer, into(result.trials, ga_trials_free),
        call.error);
}

} // namespace

void KernelRunner::start(KernelTask task, const RunRequest &request,
                         const std::vector<NamedMatrix> &inputs,
                         const std::function<void(Run)> &keep)
{
    m_outcome = outcomeFor(task, request);
    m_isRunning = true;
    m_engine.attempt<Result>(
        titleOf(task),
        [task, request, inputs](const Call &call, Result &result) {
            const ga_status status = perform(call, task, request, inputs, result);
            // A crash, even within a stress, ends the worker. The next starts while the user reads.
            if (status != GA_NO_DEVICE)
                ga_session_warm_up(call.session, qUtf8Printable(request.devices[1]));
            return status;
        },
        [this, keep, started = *m_outcome](Result result, const ga_error &error) {
            m_outcome = started;
            m_outcome->error = error;
            m_outcome->printed = result.run.printed;
            m_outcome->trials = result.trials;
            if (error.status == GA_OK && result.run.cells) {
                m_outcome->comparison = result.run.comparison;
                keep(std::move(result.run));
            }
            m_isRunning = false;
            emit changed();
            if (error.status != GA_OK && error.status != GA_CANCELLED)
                emit failed(error.status, error.message);
        });
    emit changed();
}

void KernelRunner::recall(const Run &run)
{
    if (m_isRunning)
        return;
    m_outcome = outcomeFor(KernelTask::Run, run.request);
    m_outcome->comparison = run.comparison;
    m_outcome->printed = run.printed;
    emit changed();
}

void KernelRunner::forget()
{
    if (m_isRunning)
        return;
    m_outcome.reset();
    emit changed();
}
