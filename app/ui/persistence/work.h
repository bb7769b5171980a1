// All that a workspace file keeps, and its way to and from one.
#pragma once

#include "gpuarith.h"
#include "ui/session/run.h"

#include <QMap>

#include <deque>

struct Settings {
    RunRequest request;
    Controls controls;
    std::optional<RunRequest> kernelRequest; // with the kernel that is being written
    Script script{};

    bool operator==(const Settings &other) const;
};

struct Work {
    std::vector<RunInput> matrices; // as in a run, one may lack its cells
    Settings settings;
    std::deque<Run> runs; // newest first
    Sweeps sweeps{};
};

// Work as the library's ga_workspace. It is made on the GUI thread, to which the sources belong,
// and owns all that it points to, so any thread may write it.
class WorkWriter
{
public:
    explicit WorkWriter(Work work);
    Q_DISABLE_COPY_MOVE(WorkWriter)
    ~WorkWriter() = default;

    // `stamp` is as for ga_workspace_update.
    ga_status write(const Call &call, const QString &path,
                    qint64 historyBytes = GA_DEFAULT_HISTORY_BYTES,
                    uint64_t *stamp = nullptr) const;

private:
    template <typename Value>
    const Value &keep(Value value);
    const char *keepText(const QString &text);
    const ga_workspace_matrix *describe(const RunInput &entry);
    const ga_workspace_matrix *const *describe(const std::vector<RunInput> &entries);
    const ga_workspace_request *describe(const RunRequest &request);
    const ga_workspace_run *describe(const Run &run);

    Work m_work;
    std::vector<std::shared_ptr<void>> m_kept;
    ga_workspace m_workspace{};
};

// Slow, and for the engine's thread. It uses no device.
ga_status readWork(const Call &call, const QString &path, Work &work);
