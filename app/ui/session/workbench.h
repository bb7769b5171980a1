#pragma once

#include "ui/common/engine.h"
#include "ui/session/history.h"
#include "ui/session/kernel_runner.h"
#include "ui/session/workspace.h"

#include <QImage>
#include <QItemSelectionModel>
#include <QSet>

#include <map>

// Everything that the window shows and does, without a widget. Slow actions return at once;
// Engine's signals tell how they go.
class Workbench : public QObject
{
    Q_OBJECT

public:
    explicit Workbench(qint64 historyBudget = History::defaultBudget);

    Engine &engine() { return m_engine; }
    Engine &painter() { return m_painter; } // remakes pictures, which must not wait for a check
    Workspace &workspace() { return m_workspace; }
    History &history() { return m_history; }
    OpenScript &script() { return m_script; }
    KernelRunner &kernels() { return m_kernels; }
    QItemSelectionModel &matrixSelection() { return m_matrixSelection; }
    QItemSelectionModel &runSelection() { return m_runSelection; }

    const ga_device_list *devices() const { return m_devices.get(); } // null until found
    const NamedMatrix *currentMatrix() const;
    const Run *currentRun() const;
    const Sweeps &sweeps() const { return m_sweeps; }
    bool hasDevice(const QString &id) const;
    bool canRun() const { return m_devices && !m_engine.isBusy(); }

    // A run whose verdict takes longer than this is shown without it.
    void setVerdictWait(int ms) { m_verdictWaitMs = ms; }

    void findDevices();
    void add(NamedMatrix entry); // selects it, and renames a matrix that is in its way
    // Without a name, it takes the next free letter.
    void open(const QString &path, const QString &name = {}, const ReadChoices &choices = {});
    void save(const QString &name, const Matrix &matrix, const QString &path);
    void replace(std::vector<NamedMatrix> matrices, std::deque<Run> runs, Sweeps sweeps = {});
    void keep(Sweep sweep); // the oldest of many makes room
    // These two follow ga_workspace_device_check.
    void distrust(const RunRequest &fromFile);
    bool admits(const QStringList &choices);

    void renameScript(const QString &before, const QString &after); // in its variables and runs
    // Where a variable of the run is listed, unless something else has taken its place.
    QModelIndex findVariable(const Run &run, const QString &name) const;

    // A finished run's request runs on its own inputs, and any other on the workspace's.
    void run(const RunRequest &request);
    void runKernel(KernelTask task, const RunRequest &request);
    // Renames the user's matrices whose names the expression uses, as they would hide its
    // functions.
    void freeNamesIn(const QString &expression);
    // Makes an example's or a lesson's inputs, and renames the user's matrices that are in its way.
    void makeInputs(const char *const (&recipes)[3], const QString &expression,
                    const std::function<void()> &then);
    // Takes from `settings` whatever the example leaves open. A script must have been opened.
    void runExample(const ga_example &example, const RunRequest &settings);
    void exportRun(const Run &run, const QString &path); // .html, .json or .csv
    void exportPicture(const QImage &picture, const QString &path);
    // Those of a run's inputs whose names now stand for other cells, or for none.
    QStringList changedInputs(const Run &run) const;

signals:
    void devicesFound();
    void deviceAdded(const QString &id); // before it is listed
    void matrixAdded();
    void matrixCreated(); // and added; it is waiting to be typed into
    void replaced();
    void sweepKept();
    void saved(const QString &path);
    void refused(const QString &reason);
    void exampleChosen(const RunRequest &request);
    void evaluated(const QString &text); // without a comparison, as it only names numbers
    void scriptStarted();
    void scriptEnded(); // on the devices, whatever came of it
    void scriptFailed(const RunRequest &request, const ga_error &error); // unless it was stopped
    void runChosen();  // currentRun() is a new run, or one picked from the history
    void runChecked(); // currentRun() has its verdict now, or will get none

private:
    // A run's wait for its verdict.
    struct Check {
        Run unjudged;
        bool isExample = false, isShown = false;
        LatestTask task;
    };

    void makeRoomFor(const QString &name);
    void startRun(const RunRequest &request, bool isExample);
    void startCheck(Run run, Job job, bool isExample);
    void finishCheck(quint64 number, Run run);
    void finishRun(Run run, bool isExample);
    void startEvaluation(const QString &text);
    QModelIndex putResults(const Run &run, bool isDisposable); // returns the result's place
    QModelIndex putVariables(const Run &run);

    Workspace m_workspace;
    History m_history;
    Sweeps m_sweeps;
    OpenScript m_script;
    QItemSelectionModel m_matrixSelection{&m_workspace};
    QItemSelectionModel m_runSelection{&m_history};
    std::shared_ptr<ga_device_list> m_devices;
    QSet<QByteArray> m_namedByFiles; // devices
    int m_verdictWaitMs = 400;
    quint64 m_lastCheck = 0;
    std::map<quint64, Check> m_checks; // by their numbers
    Engine m_painter;
    Engine m_engine;
    KernelRunner m_kernels{m_engine};
};
