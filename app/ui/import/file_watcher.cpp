#include "ui/import/file_watcher.h"

#include <QFileInfo>
#include <QSet>

constexpr int pauseMs = 250; // lets a program finish writing

FileWatcher::FileWatcher(Workbench &bench) : m_workspace(bench.workspace())
{
    m_pause.setSingleShot(true);
    m_pause.setInterval(pauseMs);
    connect(&m_pause, &QTimer::timeout, this, &FileWatcher::check);
    connect(&m_system, &QFileSystemWatcher::fileChanged, &m_pause, qOverload<>(&QTimer::start));
    connect(&m_system, &QFileSystemWatcher::directoryChanged, this, [this] {
        if (!m_pause.isActive()) // or a busy folder would put the check off for ever
            m_pause.start();
    });
    connect(&m_workspace, &Workspace::changed, this, &FileWatcher::follow);
}

const Source *FileWatcher::sourceOf(const QString &name) const
{
    const auto found = m_watched.find(name);
    return found == m_watched.end() ? nullptr : &found->second.source;
}

void FileWatcher::ignoreChanges()
{
    for (auto &[name, watched] : m_watched)
        watched.ignored = Source::ofFile(watched.source.path);
    check();
}

void FileWatcher::follow()
{
    std::map<QString, Watched> now;
    for (const NamedMatrix &entry : m_workspace.entries()) {
        const auto before = m_watched.find(entry.name);
        const bool isKnown = before != m_watched.end() && before->second.origin == entry.origin;
        if (!entry.source->path.isEmpty())
            now[entry.name] = {entry.origin, *entry.source,
                               isKnown ? before->second.ignored : Source()};
        else if (isKnown && entry.source->isEdited)
            now[entry.name] = before->second;
    }
    m_watched = std::move(now);
    check();
}

// An editor that replaces a file ends the watch on it, so its folder is watched too, and the watch
// on the file is renewed here.
void FileWatcher::check()
{
    QSet<QString> wanted;
    m_outdated.clear();
    for (const auto &[name, watched] : m_watched) {
        const QFileInfo file(watched.source.path);
        if (file.isFile() && !watched.source.isInFile() && !watched.ignored.isInFile())
            m_outdated << name;
        wanted << file.filePath() << file.path();
    }
    for (const QString &path : m_system.files() + m_system.directories()) {
        if (!wanted.remove(path))
            m_system.removePath(path);
    }
    for (const QString &path : std::as_const(wanted)) {
        if (QFileInfo::exists(path))
            m_system.addPath(path);
    }
    emit changed();
}
