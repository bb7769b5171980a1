#pragma once

#include "ui/persistence/snapshot.h"

#include <QTimer>

// Keeps a document's unsaved work in a recovery folder, from a thread of its own. A large matrix
// is copied once per version, and only while the user and the workbench's engine are at rest.
class Autosave : public QObject
{
    Q_OBJECT

public:
    Autosave(Workbench &bench, Document &document);

    void restore(const QString &id); // a leftover, in place of the present work
    void flush();                    // returns once all is written, large matrices too
    void discard();                  // and stop for good

signals:
    void warned(const QString &sentence);

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    void schedule();
    void giveWay();
    void resume();
    void write(bool isIdle);
    void forget();
    void fail(const QString &message);

    Workbench &m_bench;
    Document &m_document;
    std::shared_ptr<ga_recovery> m_folder;
    Backups m_saved, m_latest; // as for a Snapshot
    QStringList m_warnings;
    bool m_isDue = false;
    bool m_hasFailed = false;
    bool m_isStopped = false;
    int m_delayMs = 0; // for a large matrix that has yet to be copied
    QTimer m_soon, m_atRest;
    std::weak_ptr<Engine::Task> m_largeCopy;
    Engine m_engine; // last, so that its thread has ended before the folder goes
};
