#pragma once

#include "ui/session/workbench.h"

#include <QFileSystemWatcher>
#include <QTimer>

#include <map>

// Knows which file each matrix was read from, also once it is edited, and sees that file change.
class FileWatcher : public QObject
{
    Q_OBJECT

public:
    explicit FileWatcher(Workbench &bench);

    const Source *sourceOf(const QString &name) const;         // null for a matrix from no file
    const QStringList &outdated() const { return m_outdated; } // the names of matrices
    void ignoreChanges();                                      // until the files change again

signals:
    void changed();

private:
    struct Watched {
        QString origin;
        Source source;
        Source ignored{}; // a later state of the file
    };

    void follow();
    void check();

    const Workspace &m_workspace;
    std::map<QString, Watched> m_watched;
    QStringList m_outdated;
    QFileSystemWatcher m_system;
    QTimer m_pause;
};
