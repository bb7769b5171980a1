#include "ui/model/recent_files.h"

#include <QFileInfo>
#include <QSettings>

namespace
{

constexpr char key[] = "recentFiles";
constexpr int mostFiles = 9; // each has a digit in the menu

} // namespace

void rememberFile(const QString &path)
{
    const QString absolute = QFileInfo(path).absoluteFilePath();
    QStringList paths = recentFiles();
    paths.removeAll(absolute);
    paths.prepend(absolute);
    QSettings().setValue(key, QStringList(paths.mid(0, mostFiles)));
}

QStringList recentFiles()
{
    return QSettings().value(key).toStringList();
}

void forgetFile(const QString &path)
{
    QStringList paths = recentFiles();
    if (paths.removeAll(QFileInfo(path).absoluteFilePath()) > 0)
        QSettings().setValue(key, paths);
}

void forgetRecentFiles()
{
    QSettings().remove(key);
}
