#pragma once

#include "ui/session/run.h"

enum class KernelTask { Run, Stress, Blocks };

// What came of a task: a failure, a stop, a comparison, trials or, unchecked, none of these.
struct KernelOutcome {
    KernelTask task = KernelTask::Run;
    RunRequest request; // without inputs
    ga_error error{};
    Comparison comparison; // without its matrices
    std::shared_ptr<const ga_trials> trials;
    QString printed;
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
    void forget();

signals:
    void changed();
    void failed(ga_status status, const QString &message);

private:
    Engine &m_engine;
    std::optional<KernelOutcome> m_outcome;
    bool m_isRunning = false;
};
