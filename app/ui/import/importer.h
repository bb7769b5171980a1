#pragma once

#include "ui/session/reading.h"
#include "ui/session/workbench.h"

#include <QTemporaryFile>

#include <deque>

// A file on its way to becoming a matrix.
struct Import {
    Reading reading;
    QString name{};             // by default, as nameFor() has it
    bool replaces = false;      // the matrix of that name, unless it has been edited
    bool isAlwaysAsked = false; // even if its format leaves nothing open
    std::shared_ptr<QTemporaryFile> pasted{};
    QString fault{};         // that loading met with these choices
    qint64 faultyColumn = 0; // if leaving it out is worth a try
};

// The files that wait for the user's choices, of which the first is the current one. Previews have
// an engine of their own, so they do not wait for a run. Loading does, or it would spoil the run's
// timings.
class Importer : public QObject
{
    Q_OBJECT

public:
    explicit Importer(Workbench &bench) : m_bench(bench) {}

    void ask(Import import);  // unless its format leaves nothing open
    void load(Import import); // and asks only if that fails

    const Import &current() const { return m_waiting.front(); }
    const Preview &preview() const { return m_preview; }
    int othersWaiting() const { return static_cast<int>(m_waiting.size()) - 1; }
    bool isAsking() const { return m_isAsking; }
    bool isLoading() const { return m_isLoading; }
    bool isPreviewing() const { return !m_previews.isIdle(); }
    QString fault() const;

    void choose(const ReadChoices &choices);
    // Several variables are named after themselves. `forAll` passes the choices to the others.
    void accept(const QString &name, const QList<QByteArray> &variables, bool forAll);
    void skip();
    void cancel(); // all that wait

    // The variable's own name or, without one, the file's, if that is free. Else a letter.
    QString nameFor(const Import &import, const QByteArray &variable) const;

signals:
    void asked();   // about a new current file, whose preview is there
    void changed(); // the preview, the fault, the number waiting, or whether it is loading
    void finished();

private:
    using Outcome = std::function<void(Import import, ga_status status)>;

    void refresh();
    void takePreview(Preview preview);
    void next();
    std::weak_ptr<Engine::Task> start(Import import, const Outcome &ended);
    void loadUnasked(Import import);
    void place(const Import &import, NamedMatrix entry);

    Workbench &m_bench;
    std::deque<Import> m_waiting;
    Preview m_preview;
    bool m_isAsking = false;
    bool m_isLoading = false;
    LatestTask m_task; // the current file's preview, or its load
    Engine m_previews;
};
