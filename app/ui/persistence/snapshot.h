// Unsaved work as a small workspace file, which says where the cells of its larger matrices are.
#pragma once

#include "ui/persistence/document.h"

#include <map>

// One version of a matrix, and where its cells can be had again. It does not hold them.
struct Backup {
    // With an empty `file`, the entry's own source has them.
    Backup(const RunInput &entry, const QString &file);

    bool isOf(const RunInput &entry) const;
    bool isIntact() const;

    RunInput description;
    const ga_matrix *address;
    quint64 version;
    QString file;  // a workspace: the user's by its absolute path, or a part in the recovery folder
    QString stamp; // tells whether the user's file is still the same
};

using Backups = std::multimap<const Source *, Backup>; // equal matrices may share their source

// What one autosave writes. It is made on the GUI thread, and holds no matrix that is slow to copy
// but the one that it writes.
class Snapshot
{
public:
    // `saved` are in the document's file, and the last snapshot refers to `latest`. With `isIdle`,
    // it copies one of the matrices that have to wait for that.
    Snapshot(const Document &document, const Backups &saved, const Backups &latest, bool isIdle);

    ga_status write(const Call &call, const ga_recovery *folder) const;

    Backups backups;
    int delayMs = 0; // for a matrix that it leaves to a later snapshot; 0 if there is none
    QStringList warnings;

private:
    QString m_summary;
    std::map<QString, WorkWriter> m_newParts;
    std::optional<WorkWriter> m_work;
};

struct Restored {
    Work work;
    QString documentPath;
    uint64_t documentStamp = 0;
    Backups backups;
};
// Slow, and for the engine's thread.
ga_status readSnapshot(const Call &call, const ga_recovery *folder, Restored &restored);
