#pragma once

#include "ui/session/run.h"

enum class KernelTask { Run, Stress, Sanitize, Blocks, Tune };

using Trials = std::shared_ptr<const ga_trials>;
using Examination = std::shared_ptr<const ga_examination>;

// What came of a task, with what earlier ones have shown of the same kernel, launch and shapes.
struct KernelOutcome {
    KernelTask task = KernelTask::Run;
    RunRequest request; // without inputs
    QStringList shapes; // of those
    ga_error error{};
    Comparison comparison; // without its matrices
    Trials stress;
    Examination examination; // by the sanitizer, or of a whole program
    Trials candidates;       // blocks or tunings, of this task only
    QString printed;

    // A copy, with the verdict that the stress and the sanitizer leave it.
    Comparison concluded(const ga_comparison &judged) const;
    bool wantsSanitizer() const;
};

// Launches kernels on an engine, and keeps the latest outcome. A kernel that fails is an outcome,
// not a failure of the engine, since its explanation belongs where a verdict would stand.
class KernelRunner : public QObject
{
    Q_OBJECT

public:
    explicit KernelRunner(Engine &engine) : m_engine(engine) {}

    bool isRunning() const { return m_isRunning; }
    const KernelOutcome *outcome() const { return m_outcome ? &*m_outcome : nullptr; }

    // `inputs` are for a request that has none of its own. `keep` gets a run that was judged.
    void start(KernelTask task, const RunRequest &request, const std::vector<NamedMatrix> &inputs,
               const std::function<void(Run)> &keep);
    void recall(const Run &run); // makes it the outcome
    void show(KernelOutcome outcome);
    void forget();

signals:
    void changed();
    void revised(const Comparison &before); // into the outcome's, by a stress or the sanitizer
    void failed(ga_status status, const QString &message);

private:
    KernelOutcome outcomeFor(KernelTask task, const RunRequest &request,
                             const std::vector<NamedMatrix> &inputs) const;
    void finish(KernelOutcome outcome, Run run, const std::function<void(Run)> &keep);

    Engine &m_engine;
    std::optional<KernelOutcome> m_outcome;
    bool m_isRunning = false;
};
