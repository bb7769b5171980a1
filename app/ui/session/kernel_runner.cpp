#include "ui/session/kernel_runner.h"

#include "ui/common/text.h"
#include "ui/session/lessons.h"
#include "ui/session/request.h"

namespace
{

struct Result {
    Run run; // with cells only if it was judged
    KernelOutcome outcome;
};

const char *titleOf(KernelTask task, const Kernel &kernel)
{
    switch (task) {
    case KernelTask::Stress:
        return "Stressing the kernel";
    case KernelTask::Sanitize:
        return "Sanitizing";
    case KernelTask::Blocks:
        return "Trying block shapes";
    case KernelTask::Tune:
        return "Tuning";
    case KernelTask::Run:
        break;
    }
    return kernel.isProgram() ? "Running the program" : "Running the kernel";
}

template <typename Input>
QStringList shapesAmong(const std::vector<Input> &inputs, const RunRequest &request)
{
    const QSet<QString> names = wordsIn(request.expression);
    QStringList shapes;
    for (const Input &input : inputs) {
        if (input.matrix && names.contains(input.name))
            shapes << input.name + ' ' + text::shape(input.matrix.shape());
    }
    return shapes;
}

ga_status perform(const Call &call, const RunRequest &request,
                  const std::vector<NamedMatrix> &inputs, Result &result)
{
    KernelOutcome &outcome = result.outcome;
    const Request asked(request, inputs);
    const auto tryOut = [&](auto *function, Trials &trials) {
        return function(call.session, asked->kernel, asked->job, call.observer,
                        into(trials, ga_trials_free), call.error);
    };
    if (request.kernel->isProgram()) {
        asked.printInto(outcome.printed);
        return ga_program_run(call.session, asked->kernel, outcome.task == KernelTask::Sanitize,
                              call.observer, into(outcome.examination, ga_examination_free),
                              call.error);
    }
    switch (outcome.task) {
    case KernelTask::Stress:
        return tryOut(ga_kernel_stress, outcome.stress);
    case KernelTask::Blocks:
        return tryOut(ga_kernel_try_blocks, outcome.candidates);
    case KernelTask::Tune:
        return tryOut(ga_kernel_tune, outcome.candidates);
    case KernelTask::Sanitize:
        return ga_kernel_sanitize(call.session, asked->kernel, asked->job, outcome.stress.get(),
                                  call.observer, into(outcome.examination, ga_examination_free),
                                  call.error);
    case KernelTask::Run:
        break;
    }
    if (Job job; !request.expression.trimmed().isEmpty())
        return performRun(call, request, inputs, result.run, job);
    asked.printInto(result.run.printed);
    ga_comparison *none = nullptr;
    return ga_request_perform(call.session, asked.get(), nullptr, call.observer, &none, call.error);
}

} // namespace

Comparison KernelOutcome::concluded(const ga_comparison &judged) const
{
    const auto copy = copyOf(judged, judged.runs[0]->result != nullptr);
    ga_kernel_conclude(copy.get(), stress.get(), examination.get());
    return copy;
}

bool KernelOutcome::wantsSanitizer() const
{
    if (request.kernel->isProgram())
        return task == KernelTask::Run && examination && examination->verdict == GA_WRONG;
    if (examination || task == KernelTask::Sanitize)
        return false;
    return error.status == GA_DEVICE_FAILED ||
           (comparison ? ga_kernel_wants_sanitizer(comparison.get())
                       : stress && stress->verdict == GA_WRONG);
}

KernelOutcome KernelRunner::outcomeFor(KernelTask task, const RunRequest &request,
                                       const std::vector<NamedMatrix> &inputs) const
{
    const QStringList shapes =
        request.inputs ? shapesAmong(*request.inputs, request) : shapesAmong(inputs, request);
    const bool isSame = m_outcome && runAlike(m_outcome->request, request) &&
                        m_outcome->shapes == shapes && !request.kernel->isProgram() &&
                        m_outcome->request.kernel->path == request.kernel->path &&
                        m_outcome->request.devices[1] == request.devices[1];
    // A header may have been mended in another editor, so a new run then starts afresh.
    const bool isWhole = task != KernelTask::Run || !request.kernel->usesOtherFiles();
    KernelOutcome outcome = isSame && isWhole ? *m_outcome : KernelOutcome();
    outcome.task = task;
    outcome.request = request;
    outcome.request.inputs.reset();
    outcome.shapes = shapes;
    outcome.error = {};
    outcome.candidates.reset();
    if (task == KernelTask::Run)
        outcome.comparison.reset();
    return outcome;
}

void KernelRunner::start(KernelTask task, const RunRequest &request,
                         const std::vector<NamedMatrix> &inputs,
                         const std::function<void(Run)> &keep)
{
    m_outcome = outcomeFor(task, request, inputs);
    m_isRunning = true;
    m_engine.attempt<std::optional<Result>>(
        titleOf(task, *request.kernel),
        [started = *m_outcome, request, inputs](const Call &call, std::optional<Result> &result) {
            const ga_status status =
                perform(call, request, inputs, result.emplace(Result{{}, started}));
            // A crash, even within a stress, ends the worker. The next starts while the user reads.
            if (status != GA_NO_DEVICE)
                ga_session_warm_up(call.session, qUtf8Printable(request.devices[1]));
            return status;
        },
        [this, keep, started = *m_outcome](std::optional<Result> result, const ga_error &error) {
            Result ended = std::move(result).value_or(Result{{}, started});
            ended.outcome.error = error;
            finish(std::move(ended.outcome), std::move(ended.run), keep);
            if (error.status != GA_OK && error.status != GA_CANCELLED)
                emit failed(error.status, error.message);
        });
    emit changed();
}

void KernelRunner::finish(KernelOutcome outcome, Run run, const std::function<void(Run)> &keep)
{
    const Comparison before = outcome.comparison;
    const bool hasSucceeded = outcome.error.status == GA_OK;
    m_outcome = std::move(outcome);
    if (m_outcome->task == KernelTask::Run && !m_outcome->request.kernel->isProgram())
        m_outcome->printed = run.printed;
    if (hasSucceeded && run.cells) {
        m_outcome->comparison = run.comparison = m_outcome->concluded(*run.comparison);
        run.cells->comparison = m_outcome->concluded(*run.cells->comparison);
        keep(std::move(run));
    } else if (hasSucceeded && before && !m_outcome->candidates) {
        m_outcome->comparison = m_outcome->concluded(*before);
        emit revised(before);
    }
    m_isRunning = false;
    emit changed();
}

void KernelRunner::recall(const Run &run)
{
    if (m_outcome && m_outcome->comparison == run.comparison && m_outcome->task == KernelTask::Run)
        return; // with its findings
    KernelOutcome outcome;
    outcome.request = run.request;
    outcome.request.inputs.reset();
    outcome.shapes = shapesAmong(run.request.inputs.value_or(std::vector<RunInput>()), run.request);
    outcome.comparison = run.comparison;
    outcome.printed = run.printed;
    show(std::move(outcome));
}

void KernelRunner::show(KernelOutcome outcome)
{
    if (m_isRunning)
        return;
    m_outcome = std::move(outcome);
    emit changed();
}

void KernelRunner::forget()
{
    if (m_isRunning)
        return;
    m_outcome.reset();
    emit changed();
}
