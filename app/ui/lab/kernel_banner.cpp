#include "ui/lab/kernel_banner.h"

#include "ui/lab/generators.h"
#include "ui/lab/kernel_menu.h"
#include "ui/session/lessons.h"

#include <algorithm>

namespace
{

constexpr Badge onward{Glyph::Right, theme::Tone::Neutral};

struct Answer {
    Badge badge;
    QString headline, detail;
    const ga_comparison *judged = nullptr;
    QString footnote{};

    bool isBad() const { return badge.tone == theme::Tone::Bad; }
};

Answer answerTo(const ga_error &error, const KernelOutcome &outcome)
{
    const QString unharmed =
        "Your source and matrices are unharmed, and the next run starts afresh.";
    const QString message = QString(error.message).simplified();
    const QString subject = outcome.request.kernel->isProgram() ? "The program" : "The kernel";
    if (error.status == GA_CANCELLED)
        return {{Glyph::Stop, theme::Tone::Neutral}, "Stopped.", unharmed};
    if (error.status == GA_DEVICE_FAILED)
        return {Badge::failure, subject + " did not finish.", message + ' ' + unharmed};
    return {Badge::failure, subject + " could not be run.", message};
}

Answer answerTo(const ga_comparison &found)
{
    return {Badge::of(found.verdict), found.headline,
            (QString(found.speed) + ' ' + found.detail).trimmed(), &found,
            found.is_sampled ? found.coverage : ""};
}

Answer answerTo(const ga_trials &trials)
{
    return {Badge::of(trials.verdict), trials.headline, trials.detail};
}

Answer answerTo(const ga_examination &found)
{
    const auto *const end = found.defects + found.defect_count;
    const auto *first = std::find_if(static_cast<ga_defect *const *>(found.defects), end,
                                     [](const ga_defect *it) { return !it->is_noticed; });
    return {Badge::of(found.verdict), found.headline,
            first == end ? found.detail : (*first)->sentence};
}

// The worst that is known of the kernel, apart from its latest task.
std::optional<Answer> knownFault(const KernelOutcome &outcome)
{
    if (outcome.comparison && outcome.comparison->verdict == GA_WRONG)
        return answerTo(*outcome.comparison);
    if (outcome.examination && outcome.examination->verdict == GA_WRONG)
        return answerTo(*outcome.examination);
    if (outcome.stress && outcome.stress->verdict == GA_WRONG)
        return answerTo(*outcome.stress);
    return std::nullopt;
}

// A check that finds nothing does not clear a kernel that is known to be wrong.
Answer withKnownFault(Answer own, const KernelOutcome &outcome)
{
    std::optional<Answer> fault = knownFault(outcome);
    if (own.isBad() || !fault)
        return own;
    fault->footnote = (outcome.task == KernelTask::Stress ? "In the stress: " : "") + own.headline;
    return *fault;
}

Answer answerTo(const KernelOutcome &outcome)
{
    if (outcome.error.status != GA_OK)
        return answerTo(outcome.error, outcome);
    if (outcome.candidates)
        return answerTo(*outcome.candidates);
    if (outcome.task == KernelTask::Stress)
        return withKnownFault(answerTo(*outcome.stress), outcome);
    if (outcome.comparison &&
        (outcome.task == KernelTask::Run || outcome.examination->verdict == GA_WRONG))
        return answerTo(*outcome.comparison);
    if (outcome.task == KernelTask::Sanitize || outcome.request.kernel->isProgram())
        return withKnownFault(answerTo(*outcome.examination), outcome);
    return withKnownFault(
        {Badge::information, "The kernel ran.", "Nothing was checked, as no result is expected."},
        outcome);
}

QStringList missingInputsOf(const KernelLab &lab)
{
    return lab.function() && !lab.isMakingInputs() ? missingInputs(*lab.function(), *lab.plan())
                                                   : QStringList();
}

bool hasSuggestions(const ga_kernel_plan *plan)
{
    return plan && std::any_of(plan->bindings, plan->bindings + plan->binding_count,
                               [](const ga_binding *it) { return it->suggestion[0]; });
}

bool lacksHeader(const ga_program *program)
{
    return program &&
           std::any_of(program->diagnostics, program->diagnostics + program->diagnostic_count,
                       [](const ga_diagnostic *it) {
                           const QString message = it->message;
                           return message.contains("open source file") ||
                                  message.contains("No such file");
                       });
}

std::optional<Answer> nextStep(const KernelLab &lab)
{
    const ga_program *program = lab.compiler().program();
    const ga_kernel_plan *plan = lab.isMakingInputs() ? nullptr : lab.plan();
    if (!lab.compiler().failure().isEmpty())
        return Answer{Badge::caution, "The kernel can be edited and saved, but not compiled.",
                      lab.compiler().failure()};
    if (program && program->needs_nvcc)
        return Answer{Badge::information, "Nothing is built just because a workspace was opened.",
                      program->problem};
    if (lacksHeader(program))
        return Answer{onward, "Next, say where its headers are.",
                      "They are looked for beside the source, and in the folders under Headers."};
    const QStringList missing = missingInputsOf(lab);
    if (!missing.isEmpty() && !lab.expectation().holds())
        return Answer{onward, "Next, give it inputs: " + missing.join(", ") + '.',
                      "Make random ones, or open matrices with those names. Under Expected, say "
                      "what the right result is."};
    if (!plan || !plan->next_step[0])
        return std::nullopt;
    const QString step = plan->next_step;
    if (!lab.function())
        return Answer{onward, "Next, choose what to run, above the source.",
                      step.endsWith('.') ? step : step + '.'};
    if (!step.contains(": "))
        return Answer{onward, step, "Each has a field under Arguments."};
    return Answer{onward, step.section(": ", 0, 0) + '.',
                  "Under Expected, write " + step.section(": ", 1)};
}

Answer prospect(const KernelLab &lab)
{
    const ga_device_list *devices = lab.bench().devices();
    if (devices && !lab.gpu())
        return {Badge::information,
                "Without a GPU, a kernel is compiled and planned, but cannot run.",
                devices->no_gpu_reason};
    if (lab.subject() == KernelLab::Subject::Program)
        return {{Glyph::Run, theme::Tone::Neutral},
                "What does this program do on the GPU?",
                "Run program (Ctrl+Enter) shows its output, its launches, and the CUDA errors that "
                "it ignores."};
    return {{Glyph::Run, theme::Tone::Neutral},
            "Is this kernel right, and how fast is it?",
            "Run kernel (Ctrl+Enter) holds it against the expected result and the built-in code."};
}

} // namespace

KernelBanner::KernelBanner(KernelLab &lab, const KernelMenu &menu)
    : m_lab(lab),
      m_build(makeButton({}, "Build it now", "Compiles it with nvcc, and runs nothing")),
      m_headers(makeButton({}, "Set header folders", {})),
      m_main(makeButton({}, "Choose its main", "To run the whole program as it is")),
      m_inputs(buttonFor(menu.makeInputs, "Make random inputs…")),
      m_accept(makeButton({}, "Accept all suggestions", "They are listed under Arguments")),
      m_sanitize(buttonFor(menu.sanitize, "Sanitize to find the line"))
{
    setObjectName("kernelBanner");
    reserveLines(1);
    for (QPushButton *button : {m_main, m_build, m_headers, m_inputs, m_accept, m_sanitize})
        layout()->addWidget(button);
    connect(m_build, &QPushButton::clicked, &lab, &KernelLab::trust);
    connect(m_headers, &QPushButton::clicked, &lab, &KernelLab::optionsWanted);
    connect(m_main, &QPushButton::clicked, this, [this] {
        m_lab.edit([](RunRequest &request) { request.kernel->function = Kernel::mainFunction; });
    });
    connect(m_accept, &QPushButton::clicked, this, [this] { m_lab.takeSuggestions(); });
    connect(&lab, &KernelLab::updated, this, &KernelBanner::refresh);
    connect(&lab.bench().kernels(), &KernelRunner::changed, this, &KernelBanner::refresh);
    refresh();
}

void KernelBanner::refresh()
{
    if (!m_lab.request())
        return;
    const KernelRunner &runner = m_lab.bench().kernels();
    const bool isIdle = !runner.isRunning();
    const KernelOutcome *outcome = runner.outcome();
    const bool isCurrent = outcome && runAlike(outcome->request, *m_lab.request());
    const ga_program *program = m_lab.compiler().program();
    const bool needsBuild = program && program->needs_nvcc;
    // A verdict stays until it is outdated and something else has to be done.
    const bool isAnswered = outcome && ((isCurrent && outcome->error.status != GA_BAD_INPUT) ||
                                        !m_lab.compiler().failure().isEmpty());
    const std::optional<Answer> step = isIdle && !isAnswered ? nextStep(m_lab) : std::nullopt;

    Answer answer = !isIdle   ? Answer{Badge::waiting, "Running…", "Esc stops it."}
                    : step    ? *step
                    : outcome ? answerTo(*outcome)
                              : prospect(m_lab);
    if (isIdle && !step && outcome && !isCurrent) {
        answer.badge = Badge::waiting;
        answer.headline.prepend("Before the latest change: ");
    }
    present(answer.badge, answer.headline, answer.detail, answer.judged);
    setFootnote(answer.footnote);

    m_build->setVisible(isIdle && needsBuild);
    m_headers->setVisible(step && lacksHeader(program));
    m_main->setVisible(step && program && program->is_compiled && program->has_main &&
                       m_lab.kernel().function.isEmpty() && !m_lab.expectation().holds());
    m_inputs->setVisible(step && !missingInputsOf(m_lab).isEmpty());
    m_accept->setVisible(isIdle && !m_lab.isMakingInputs() && hasSuggestions(m_lab.plan()));
    m_sanitize->setText(m_lab.kernel().isProgram() ? "Sanitize it too"
                                                   : "Sanitize to find the line");
    m_sanitize->setVisible(isIdle && isCurrent && !outcome->candidates &&
                           outcome->wantsSanitizer());
}
