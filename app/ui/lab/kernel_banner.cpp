#include "ui/lab/kernel_banner.h"

#include "ui/session/lessons.h"

namespace
{

struct Answer {
    Badge badge;
    QString headline, detail;
    const ga_comparison *judged = nullptr;
};

constexpr Badge information{Glyph::Information, theme::Tone::Neutral};

Answer answerToFailure(const ga_error &error)
{
    constexpr Badge bad{Glyph::Exclamation, theme::Tone::Bad};
    const QString unharmed =
        "Your source and matrices are unharmed, and the next run starts afresh.";
    const QString message = QString(error.message).simplified();
    if (error.status == GA_CANCELLED)
        return {{Glyph::Stop, theme::Tone::Neutral}, "Stopped.", unharmed};
    if (error.status == GA_DEVICE_FAILED)
        return {bad, "The kernel did not finish.", message + ' ' + unharmed};
    return {bad, "The kernel could not be run.", message};
}

Answer answerTo(const KernelOutcome &outcome)
{
    if (outcome.error.status != GA_OK)
        return answerToFailure(outcome.error);
    if (const Comparison &found = outcome.comparison)
        return {Badge::of(found->verdict), found->headline,
                (QString(found->speed) + ' ' + found->detail).trimmed(), &*found};
    if (outcome.trials)
        return {Badge::of(outcome.trials->verdict), outcome.trials->headline,
                outcome.trials->detail};
    return {information, "The kernel ran.", "Nothing was checked, as no result is expected."};
}

Answer prospect(const KernelLab &lab)
{
    const ga_device_list *devices = lab.bench().devices();
    if (const QString &failure = lab.compiler().failure(); !failure.isEmpty())
        return {{Glyph::Exclamation, theme::Tone::Doubtful},
                "The kernel can be edited and saved, but not compiled.",
                failure};
    if (devices && !lab.gpu())
        return {information, "Without a GPU, a kernel is compiled and planned, but cannot run.",
                devices->no_gpu_reason};
    return {{Glyph::Run, theme::Tone::Neutral},
            "Is this kernel right, and how fast is it?",
            "Run kernel (Ctrl+Enter) holds it against the expected result and the built-in code."};
}

} // namespace

KernelBanner::KernelBanner(const KernelLab &lab) : m_lab(lab)
{
    setObjectName("kernelBanner");
    reserveLines(1);
    connect(&lab, &KernelLab::updated, this, &KernelBanner::refresh);
    connect(&lab.bench().kernels(), &KernelRunner::changed, this, &KernelBanner::refresh);
    refresh();
}

void KernelBanner::refresh()
{
    if (!m_lab.request())
        return;
    const KernelRunner &runner = m_lab.bench().kernels();
    const KernelOutcome *outcome = runner.outcome();
    Answer answer = outcome ? answerTo(*outcome) : prospect(m_lab);
    if (runner.isRunning()) {
        answer = {{Glyph::Clock, theme::Tone::Neutral}, "Running…", "Esc stops it."};
    } else if (outcome && !runAlike(outcome->request, *m_lab.request())) {
        answer.badge = {Glyph::Clock, theme::Tone::Neutral};
        answer.headline.prepend("Before the latest change: ");
    }
    present(answer.badge, answer.headline, answer.detail, answer.judged);
    const bool isSampled = outcome && outcome->comparison && outcome->comparison->is_sampled;
    setFootnote(isSampled ? outcome->comparison->coverage : "");
}
