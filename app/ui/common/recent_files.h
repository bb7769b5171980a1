// The files and workspaces that were last opened or saved, kept between starts.
#pragma once

#include <QObject>
#include <QStringList>

void rememberFile(const QString &path);
QStringList recentFiles(); // absolute paths, the latest first
void forgetFile(const QString &path);
void forgetRecentFiles();

class RecentFilesNotifier : public QObject
{
    Q_OBJECT

public:
    static RecentFilesNotifier *instance();

signals:
    void changed();
};
