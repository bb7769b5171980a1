#include "ui/common/recent_files.h"

#include <QFileInfo>
#include <QSettings>

namespace
{

constexpr char key[] = "recentFiles";
constexpr int mostFiles = 9; // each has a digit in the menu

void store(const QStringList &paths)
{
    QSettings().setValue(key, paths);
    emit RecentFilesNotifier::instance()->changed();
}

} // namespace

RecentFilesNotifier *RecentFilesNotifier::instance()
{
    static RecentFilesNotifier notifier;
    return &notifier;
}

void rememberFile(const QString &path)
{
    const QString absolute = QFileInfo(path).absoluteFilePath();
    QStringList paths = recentFiles();
    paths.removeAll(absolute);
    paths.prepend(absolute);
    store(paths.mid(0, mostFiles));
}

QStringList recentFiles()
{
    return QSettings().value(key).toStringList();
}

void forgetFile(const QString &path)
{
    QStringList paths = recentFiles();
    if (paths.removeAll(QFileInfo(path).absoluteFilePath()) > 0)
        store(paths);
}

void forgetRecentFiles()
{
    store({});
}
