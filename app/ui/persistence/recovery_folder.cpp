#include "ui/persistence/recovery_folder.h"

#include <QSaveFile>
#include <QUuid>

#include <algorithm>

namespace
{

const char *const summaryName = "summary.txt";
const char *const declinedName = "declined";
constexpr int longestSummary = 300;

void put(const QString &path, const QByteArray &content)
{
    QSaveFile file(path);
    if (file.open(QIODevice::WriteOnly) && file.write(content) >= 0)
        file.commit();
}

QString summaryIn(const QString &path)
{
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.read(longestSummary))
                                          : "Unsaved work";
}

} // namespace

QString RecoveryFolder::root()
{
    const QString chosen = qEnvironmentVariable("XDG_STATE_HOME");
    return (chosen.startsWith('/') ? chosen : QDir::homePath() + "/.local/state") +
           "/gpuarith/recovery";
}

// The lock lies beside the folder and comes first, so a folder in use is never seen without it.
RecoveryFolder::RecoveryFolder(const QString &id)
    : m_folder(root() + '/' + id), m_lock(m_folder.path() + ".lock")
{
    m_lock.setStaleLockTime(0); // only the death of its process frees it
    m_lock.tryLock();
}

RecoveryFolder::~RecoveryFolder()
{
    if (m_lock.isLocked() && (m_isDiscarded || !QFile::exists(snapshot())))
        m_folder.removeRecursively();
}

RecoveryFolder::Held RecoveryFolder::create()
{
    QDir().mkpath(root());
    QFile::setPermissions(root(), QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
    Held folder = claim(QUuid::createUuid().toString(QUuid::Id128));
    return folder && QDir().mkdir(folder->m_folder.path()) ? folder : nullptr;
}

RecoveryFolder::Held RecoveryFolder::claim(const QString &id)
{
    Held folder = std::make_shared<RecoveryFolder>(id);
    return folder->m_lock.isLocked() ? folder : nullptr;
}

std::vector<RecoveryFolder::Leftover> RecoveryFolder::leftovers()
{
    std::vector<Leftover> found;
    const QDir::Filters folders = QDir::Dirs | QDir::NoDotAndDotDot | QDir::NoSymLinks;
    for (const QString &id : QDir(root()).entryList(folders)) {
        const Held folder = claim(id);
        if (!folder)
            continue;
        const QFileInfo snapshot(folder->snapshot());
        const QFileInfo declined(folder->file(declinedName));
        if (declined.exists() &&
            declined.lastModified().daysTo(QDateTime::currentDateTime()) > daysKept)
            folder->discard();
        else if (snapshot.exists())
            found.push_back({id, summaryIn(folder->file(summaryName)), snapshot.lastModified(),
                             declined.exists()});
    }
    std::sort(found.begin(), found.end(),
              [](const Leftover &a, const Leftover &b) { return a.time > b.time; });
    return found;
}

void RecoveryFolder::describe(const QString &summary) const
{
    if (summaryIn(file(summaryName)) != summary)
        put(file(summaryName), summary.toUtf8());
}

void RecoveryFolder::decline() const
{
    put(file(declinedName), {});
}

void RecoveryFolder::clear() const
{
    QFile::remove(snapshot());
    keepOnly({});
}

void RecoveryFolder::keepOnly(const QStringList &parts) const
{
    for (const QString &name : QDir(m_folder.path()).entryList(QDir::Files | QDir::Hidden)) {
        if (!parts.contains(name) && name != summaryName && file(name) != snapshot())
            QFile::remove(file(name));
    }
}
