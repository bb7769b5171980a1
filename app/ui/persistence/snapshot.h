// Unsaved work as a small workspace file, which says where the cells of its larger matrices are.
#pragma once

#include "ui/persistence/recovery_folder.h"
#include "ui/persistence/work.h"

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

// Takes the cells out of the work's matrix at `index`, and refers to `backup`, which may be of an
// earlier version, or null.
void referTo(const Backup *backup, Work &work, size_t index);
// Leaves out those of the history's cells that a snapshot has no room for.
void lighten(Work &work, qint64 historyBytes);
void setDocument(Work &work, const QString &path, uint64_t stamp);

struct Restored {
    Work work;
    QString documentPath;
    uint64_t documentStamp = 0;
    std::vector<Backup> backups;
};
// Slow, and for the engine's thread.
ga_status readSnapshot(const Call &call, const RecoveryFolder &folder, Restored &restored);
