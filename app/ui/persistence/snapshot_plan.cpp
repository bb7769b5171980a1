#include "ui/persistence/snapshot_plan.h"

#include "ui/common/text.h"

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

// Finds the backup of a matrix's very version or, failing that, of an earlier one.
class BackupIndex
{
public:
    explicit BackupIndex(const Backups &known)
    {
        for (const Backup &backup : known.saved)
            m_saved.emplace(backup.address, &backup);
        for (const Backup &backup : known.latest)
            m_latest.emplace(backup.address, &backup);
        for (const auto *backups : {&known.latest, &known.saved}) {
            for (const Backup &backup : *backups)
                m_named.emplace(backup.description.name, &backup);
        }
    }

    // The user's files go before the last snapshot's choice. That may be a copy which was made
    // just before a save, and would otherwise be kept for good.
    std::optional<Backup> find(const RunInput &entry) const
    {
        const auto isExact = [&entry](const Backup &backup) { return backup.isOf(entry); };
        if (auto saved = first(m_saved, entry.matrix.get(), isExact))
            return saved;
        if (Backup own(entry, {}); own.isIntact())
            return own;
        if (auto copy = first(m_latest, entry.matrix.get(), isExact); copy || entry.disposable)
            return copy;
        return first(m_named, entry.name, [](const Backup &) { return true; });
    }

private:
    template <typename Index, typename Test>
    static std::optional<Backup> first(const Index &index, const typename Index::key_type &key,
                                       Test suits)
    {
        for (auto [place, end] = index.equal_range(key); place != end; ++place) {
            if (suits(*place->second) && place->second->isIntact())
                return *place->second;
        }
        return std::nullopt;
    }

    std::multimap<const ga_matrix *, const Backup *> m_saved, m_latest;
    std::multimap<QString, const Backup *> m_named;
};

} // namespace

SnapshotPlan::SnapshotPlan(const Document &document, const Backups &known, bool takesLarge)
    : m_takesLarge(takesLarge)
{
    Work work = document.work();
    const BackupIndex index(known);
    m_summary = summaryOf(document.name(), work);
    for (size_t i = 0; i < work.matrices.size(); i++) {
        const RunInput &entry = work.matrices[i];
        if (entry.matrix.bytes() <= smallBytes)
            continue;
        std::optional<Backup> backup = index.find(entry);
        if (!(backup && backup->isOf(entry)) && shouldCopy(entry)) {
            backup.emplace(entry, QUuid::createUuid().toString(QUuid::Id128) + Document::extension);
            m_newParts.try_emplace(backup->file, Work{{entry}, {}, {}});
        }
        referTo(backup ? &*backup : nullptr, work, i);
        if (backup)
            m_backups.push_back(*backup);
    }
    lighten(work, historyBytes);
    setDocument(work, document.path(), document.stamp());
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
