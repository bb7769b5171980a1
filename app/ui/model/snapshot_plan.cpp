#include "ui/model/snapshot_plan.h"

#include "ui/model/text.h"

#include <QUuid>

namespace
{

constexpr qint64 mebibyte = 1 << 20;
constexpr qint64 smallBytes = mebibyte / 4;  // up to here, a matrix is in the snapshot itself
constexpr qint64 largeBytes = 16 * mebibyte; // above this, its copy waits for a rest
constexpr qint64 mostBytes = 1024 * mebibyte;
constexpr qint64 historyBytes = 4 * mebibyte;

QString summaryOf(const QString &name, const Work &work)
{
    constexpr size_t mostNames = 5;
    QStringList names;
    for (size_t i = 0; i < std::min(work.matrices.size(), mostNames); i++)
        names << work.matrices[i].name;
    if (work.matrices.size() > mostNames)
        names << QString("%1 more").arg(work.matrices.size() - mostNames);
    const auto runs = static_cast<qint64>(work.runs.size());
    const std::optional<RunRequest> &written = work.settings.kernelRequest;
    return text::dotted({name, names.join(", "), written ? written->kernel->fileName : QString(),
                         runs > 0 ? text::count(runs, "run") : QString()});
}

// The backup of this very version or, failing that, of an earlier one.
std::optional<Backup> findBackup(const Backups &known, const RunInput &entry)
{
    std::optional<Backup> earlier;
    for (const auto *backups : {&known.latest, &known.saved}) {
        for (const Backup &backup : *backups) {
            if (backup.isOf(entry) && backup.isIntact())
                return backup;
            if (!earlier && backup.description.name == entry.name && backup.isIntact())
                earlier = backup;
        }
    }
    if (Backup own(entry, {}); own.isIntact())
        return own;
    return entry.disposable ? std::nullopt : earlier;
}

} // namespace

SnapshotPlan::SnapshotPlan(const Document &document, const Backups &known, bool takesLarge)
    : m_takesLarge(takesLarge)
{
    Work work = document.work();
    m_summary = summaryOf(document.name(), work);
    for (size_t i = 0; i < work.matrices.size(); i++) {
        const RunInput &entry = work.matrices[i];
        if (entry.matrix.bytes() <= smallBytes)
            continue;
        std::optional<Backup> backup = findBackup(known, entry);
        if (!(backup && backup->isOf(entry)) && shouldCopy(entry)) {
            backup.emplace(entry, QUuid::createUuid().toString(QUuid::Id128) + Document::extension);
            m_newParts.try_emplace(backup->file, Work{{entry}, {}, {}});
        }
        referTo(backup ? &*backup : nullptr, work, i);
        if (backup)
            m_backups.push_back(*backup);
    }
    lighten(work, historyBytes);
    setDocumentPath(work, document.path());
    m_snapshot.emplace(std::move(work));
}

bool SnapshotPlan::shouldCopy(const RunInput &entry)
{
    const qint64 bytes = entry.matrix.bytes();
    if (bytes <= largeBytes)
        return true;
    if (entry.disposable) // not worth a copy after every run, as Run again brings it back
        return false;
    if (bytes > mostBytes) {
        m_warnings << entry.name + " is larger than " + text::bytes(mostBytes) +
                          ", so only saving keeps it safe from a crash.";
        return false;
    }
    if (!m_takesLarge)
        m_waitingBytes = bytes;
    return std::exchange(m_takesLarge, false);
}

ga_status SnapshotPlan::write(const Call &call, const RecoveryFolder &folder) const
{
    for (const auto &[name, part] : m_newParts) {
        if (part.write(call, folder.file(name)) != GA_OK)
            return call.error->status;
    }
    folder.describe(m_summary);
    // Without the observer: to stop now would waste the parts.
    if (m_snapshot->write({nullptr, nullptr, call.error}, folder.snapshot(), historyBytes) != GA_OK)
        return call.error->status;
    QStringList parts;
    for (const Backup &backup : m_backups)
        parts << backup.file;
    folder.keepOnly(parts);
    return GA_OK;
}
